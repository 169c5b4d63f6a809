import doctest
import inspect
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, TypedDict, Unpack

import numpy as np
import pandas as pd
import polars as pl
import pytest

import detectrank
from detectrank.api.argument_types import type_checked
from detectrank.evidence.options import Option
from detectrank.model.arguments import Array, TableInput

MATRIX = [[1, 3], [1 / 3, 1]]
UNITS = {"units": {"x": [1, 2], "y": [1, 1]}, "inputs": "x", "outputs": "y"}
FINDINGS = [{"file": "a.py", "line": 1, "cwe": 89}]
VALID = {
    "efficiency": UNITS,
    "efficiency_scores": UNITS,
    "weights": {},
    "priorities": {"matrices": MATRIX},
    "score_alternatives": {"matrix": MATRIX, "weights": [1, 1], "directions": ["max", "min"]},
    "survey": {"out": "page.html"},
    "write_tables": {"panel": detectrank.weights(MATRIX), "out": "tables"},
    "roc": {"labels": [0, 1], "scores": [0.1, 0.9]},
    "example": {},
    "compare": {},
    "tune": {},
    "gate": {},
    "explain": {"reports": FINDINGS},
    "draft_key": {"reports": FINDINGS},
    "update_key": {"key": "key.csv", "out": "new.csv"},
    "import_marks": {"exports": FINDINGS, "out": "new.csv"},
    "write_draft": {"draft": detectrank.draft_key(FINDINGS), "out": "draft.csv"},
    "next_rows": {"key": "key.csv"},
    "review_key": {"key": "key.csv", "source": ".", "out": "page.html"},
    "merge_keys": {"first": "a.csv", "second": "b.csv", "out": "both.csv"},
    "report": {"result": "saved.json"},
    "scorer": {},
}
ARGUMENTS = [
    (function, name)
    for function in VALID
    for name in inspect.signature(getattr(detectrank, function)).parameters
]
NUMBERS = {"cr_limit", "positive", "negative", "base_rate", "beta", "partial_auc", "threshold"}
NUMBERS |= {"miss_cost", "false_alarm_cost", "max_fpr", "min_recall", "confidence", "events"}
NUMBERS |= {"max_false_alarms_per_day", "stretch", "merge_within", "alarm_cost"}
NUMBERS |= {"tolerance"}
TEXTS = {"tool_costs"}
TEXTS |= {"units", "inputs", "outputs", "less_is_better", "new", "name", "sheet", "new_sheet"}
TEXTS |= {"preferences", "familiarity", "out", "title", "positive", "negative", "folder"}
TEXTS |= {"truth", "rule_map", "label", "score", "group", "lower_is_suspicious", "lower_for"}
TEXTS |= {"reports", "case", "at", "baseline", "result", "scenario"}
TEXTS |= {"key", "source", "first", "second", "base"}
TEXTS |= {"key", "old", "repo", "since", "until", "project", "exports", "into"}
TEXTS |= {"zone", "stretch", "merge_within", "check_on", "check_truth"}
TEXTS |= {"json", "csv", "markdown", "latex", "html", "charts"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("function", "name"), ARGUMENTS)
def test_a_wrong_type_is_refused_by_the_arguments_name(function, name, tmp_path):
    wrong = [object(), b"bytes", 1j, len]
    if name not in NUMBERS:
        wrong += [2.5, np.float64(2.5)]
    is_table = function in ("survey", "compare") and name in ("criteria", "scenarios", "weights")
    if name not in TEXTS and not is_table:
        wrong.append("yes")
    run = getattr(detectrank, function)
    is_starred = inspect.signature(run).parameters[name].kind == inspect.Parameter.VAR_POSITIONAL
    for value in wrong:
        with pytest.raises(detectrank.InputError, match=f"^{name} is "):
            run(value) if is_starred else run(**VALID[function] | {name: value})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("function", VALID)
def test_a_docstring_has_every_parameter_and_an_example_that_runs(function):
    run = getattr(detectrank, function)
    lines = [line.lstrip("*") for line in inspect.getdoc(run).splitlines()]
    names = list(inspect.signature(run).parameters)
    assert [line for line in lines if line in names] == names
    (example,) = doctest.DocTestFinder().find(run, globs={"detectrank": detectrank})
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed


class Options(TypedDict, total=False):
    match: Annotated[Literal["exact", "related"] | None, Option("The policy.")]
    span: Annotated[float | tuple[float, float], Option("A range.")]


@type_checked
def echo(
    *tables: TableInput | Array,
    count: int = 0,
    flag: bool = False,
    names: Sequence[str] = (),
    floor: Mapping[str, float] | None = None,
    **options: Unpack[Options],
):
    return {
        "tables": tables,
        "count": count,
        "flag": flag,
        "names": names,
        "floor": floor,
    } | options


@pytest.mark.parametrize(
    ("name", "given", "plain"),
    [
        ("count", np.int32(3), 3),
        ("flag", np.True_, True),
        ("flag", 1, True),
        ("names", pd.Index(["a"]), ["a"]),
        ("names", pl.Series(["a"]), ["a"]),
        ("names", {"a": 1}.keys(), ["a"]),
        ("floor", {np.str_("f1"): np.float32(0.5)}, {"f1": 0.5}),
        ("match", np.str_("exact"), "exact"),
        ("span", np.array([0.1, 0.2]), (0.1, 0.2)),
    ],
)
def test_other_libraries_values_arrive_as_pythons_own(name, given, plain):
    assert repr(echo(**{name: given})[name]) == repr(plain)


@pytest.mark.filterwarnings("error")
def test_bulk_data_is_passed_on_untouched():
    tables = np.ones(3), {"a": np.ones(3)}, [{"a": 1}], pl.LazyFrame({"a": [1]}), pd.Series([1])
    assert list(map(id, echo(*tables)["tables"])) == list(map(id, tables))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"count": True}, "count is True. Give an integer."),
        ({"flag": "no"}, "flag is 'no'. Give True or False."),
        ({"names": "ab"}, "names is 'ab'. Give a list (each a string)."),
        ({"names": ["a", None]}, "names is ['a', None]. Give a list (each a string)."),
        ({"match": "nope"}, "match is 'nope'. Give one of 'exact', 'related' or None."),
        ({"span": [1]}, "span is [1]. Give a number or (a number, a number)."),
        (
            {"floor": {"f1": "1"}},
            "floor is {'f1': '1'}. Give a mapping (of a string to a number) or None.",
        ),
    ],
)
def test_the_message_says_what_would_do(options, message):
    with pytest.raises(detectrank.InputError) as refusal:
        echo(**options)
    assert str(refusal.value) == message


def test_a_curves_methods_are_checked_too():
    with pytest.raises(detectrank.InputError, match=r"^mcclish is 'no'"):
        detectrank.roc([0, 1], [0, 1]).partial_auc(0.5, mcclish="no")


def test_words_in_a_decision_matrix_are_refused_by_name():
    with pytest.raises(detectrank.InputError, match=r"^matrix is"):
        detectrank.score_alternatives([["a"]], [1], ["max"])
