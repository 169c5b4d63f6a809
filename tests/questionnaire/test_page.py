import json

import lxml.html
import polars as pl
import pytest

import detectrank
from detectrank.methods.metrics import RANKING_METRICS


def setup_of(path):
    return json.loads(lxml.html.fromstring(path.read_text()).get_element_by_id("setup").text)


@pytest.mark.parametrize("size", range(2, 9))
def test_each_pair_is_asked_once(tmp_path, size):
    page = detectrank.survey(tmp_path / "q.html", criteria=[f"c{n}" for n in range(size)])
    asked = sorted(map(sorted, setup_of(page)["pairs"]))
    assert asked == [[i, j] for i in range(size) for j in range(i + 1, size)]


def test_the_default_explains_five_metrics_and_four_scenarios(cli, tmp_path):
    assert cli("survey", "--out", tmp_path / "q.html").status == 0
    setup = setup_of(tmp_path / "q.html")
    assert [bool(each["detail"]) for each in setup["criteria"]] == [True] * 5
    assert [bool(each["story"]) for each in setup["scenarios"]] == [True] * 4


def test_every_metric_that_can_be_weighed_is_explained_and_so_are_fpr_and_auc(tmp_path):
    names = [*RANKING_METRICS, "fpr", "AUC", "False positive rate"]
    with pytest.warns(UserWarning, match="cannot weigh 'fpr', 'AUC'.* 'False positive rate',"):
        criteria = setup_of(detectrank.survey(tmp_path / "q.html", criteria=names))["criteria"]
    assert [each["name"] for each in criteria if not (each["gist"] and each["detail"])] == []


def test_the_command_warns_only_of_metrics_that_cannot_be_weighed(cli, tmp_path):
    def said(criteria):
        return cli("survey", "--out", tmp_path / "q.html", "--criteria", criteria).out

    assert "cannot weigh 'ROC AUC'," in said("recall,ROC AUC,price")
    assert "Warning" not in said("recall,specificity,price")


@pytest.mark.parametrize(
    ("criteria", "key"),
    [
        (None, "detectrank-2c5a2d186c47b5c1"),
        ("TPR,F2,delay,MCC,price", "detectrank-5e53a24dbcb595c2"),
    ],
)
def test_a_draft_has_the_name_that_the_first_release_gave_it(tmp_path, criteria, key):
    assert setup_of(detectrank.survey(tmp_path / "q.html", criteria=criteria))["key"] == key


def test_criteria_come_from_a_table_a_frame_or_a_mapping(write, tmp_path):
    meanings = {"Sensitivity": "", "price": "Costs little"}
    table = write("c.csv", "Criterion;Meaning\nSensitivity;\nprice;Costs little\n")
    frame = pl.DataFrame({"criterion": list(meanings), "meaning": list(meanings.values())})
    for given in (meanings, table, str(table), frame):
        criteria = setup_of(detectrank.survey(tmp_path / "q.html", criteria=given))["criteria"]
        assert [(each["name"], each["gist"]) for each in criteria] == [
            ("recall", "Catches the real problems"),
            ("price", "Costs little"),
        ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--criteria", "recall"], "nothing to compare"),
        (["--criteria", "recall,TPR"], "'recall' is repeated"),
        (["--scenarios", "a,,b"], "nameless"),
        (["--scenarios", "absent.csv"], "absent.csv: cannot be read"),
        (["--criteria", ",".join(map(str, range(31)))], "30 criteria"),
        (["--criteria", ",".join(map(str, range(30))), "--scenarios", "a,b,c,d,e"], "2,000 pairs"),
        (["--cr-limit", "0"], "--cr-limit"),
    ],
)
def test_a_questionnaire_that_cannot_work_is_refused(cli, tmp_path, options, cause):
    assert cause in cli("survey", "--out", tmp_path / "q.html", *options).refusal
    assert not list(tmp_path.iterdir())


def test_the_page_is_never_written_over_its_criteria(cli, write):
    table = write("c.txt", "criterion\nrecall\nprice\n")
    assert "overwrite an input" in cli("survey", "--out", table, "--criteria", table).refusal
