"""Tables as people produce them, through the command."""

import pytest

PANEL = pytest.approx({"recall": 0.5015, "precision": 0.3548, "f1": 0.1437}, abs=1e-4)


@pytest.fixture
def run(cli, shared, monkeypatch):
    def run(folder, command):
        monkeypatch.chdir(shared / "cases" / "misreads" / folder)
        return cli(*command.split(), "--json")

    return run


def cells(tool):
    return [tool["counts"][name] for name in ("tp", "fp", "fn", "tn")]


@pytest.mark.parametrize(
    ("folder", "arguments", "auc"),
    [
        ("zeek-log", "zeek_shift.log --score model_a", 1),
        ("late-commas", "late-commas.tsv", 1),
        ("r-scores", "r_scores.tsv", 0.88),
        ("joined-flows", "joined_flows.csv --negative Benign", 0.88),
    ],
)
def test_scores_are_read_from_their_own_column(run, folder, arguments, auc):
    (tool,) = run(folder, f"compare {arguments}").json["tools"]
    assert tool["metrics"]["auc"] == pytest.approx(auc)


def test_stray_quotes_lose_no_row(run):
    (tool,) = run("stray-quotes", "compare quotes.tsv").json["tools"]
    assert sum(cells(tool)) == 100


def test_a_large_export_from_r_is_not_shifted(run):
    tools = run("r-export-flows", "compare r_export_flows.tsv.gz").json["tools"]
    assert [cells(tool) for tool in tools if tool["name"] == "pred"] == [[1122, 186, 200, 1092]]


def test_a_field_that_the_first_json_line_lacks_counts(run):
    (tool,) = run("json-lines", "compare f.csv --truth k.jsonl").json["tools"]
    assert cells(tool)[:2] == [1, 0]


@pytest.mark.parametrize("file", ["old.csv", "remark.csv"])
def test_comments_are_no_tools(run, file):
    assert [tool["name"] for tool in run("comment-rows", f"compare {file}").json["tools"]] == [
        "A",
        "B",
    ]


@pytest.mark.parametrize("folder", ["ms-forms", "qualtrics", "worded-form"])
def test_each_export_of_a_form_gives_the_same_weights(run, folder):
    (scenario,) = run(folder, "weights *.csv").json["scenarios"]
    assert scenario["weights"] == PANEL


def test_pairs_with_signs_get_the_list_of_layouts(run):
    assert "square matrix" in run("signed-pairs", "weights signed_pairs_a.csv").refusal


def test_units_are_not_named_by_a_year(run):
    units = run("year-first", "efficiency year_first.csv --inputs cost --outputs meters").json[
        "units"
    ]
    assert {each["name"]: each["score"] for each in units} == pytest.approx(
        {"A": 1, "B": 0.9, "C": 0.5}
    )
