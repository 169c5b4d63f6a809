import csv
import shutil
from importlib.resources import files

import pytest

import detectrank

EXAMPLES = files("detectrank") / "examples/panel"
FORM, RATED = EXAMPLES / "simulated-form.csv", EXAMPLES / "simulated-familiarity.csv"
CONSENSUS = "Consensus_Priority_Vector_For_Each_Scenario_v01.csv"
RATIOS = "Experts_Preferences_Matrix_Consistency_Ratio_v01.csv"
SAYS = "Experts_Weight_According_To_Familiarity_v01.csv"
LONG = "expert,scenario,a,b,preferred,intensity\n"


def rows(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_out_writes_the_studys_three_tables(cli, tmp_path):
    result = cli("weights", FORM, "--familiarity", RATED, "--out", tmp_path, "--json").json
    header, first, *_ = rows(tmp_path / CONSENSUS)
    assert ",".join(header) == "Scenario,Recall,Precision,F-Measure,Informedness,Markedness"
    assert first == ["Business Critical", *map(str, result["scenarios"][0]["weights"].values())]
    for name, figure in ((RATIOS, "cr"), (SAYS, "weight")):
        header, *experts = rows(tmp_path / name)
        assert header[:3] == ["Expert", "Business Critical", "Heightened Critical"]
        assert experts[4] == ["5", *(str(s["experts"][4][figure]) for s in result["scenarios"])]
    for path in detectrank.write_tables(
        detectrank.weights(FORM, familiarity=RATED), tmp_path / "py"
    ):
        assert path.read_text() == (tmp_path / path.name).read_text()


def test_out_writes_nothing_where_it_would_overwrite_an_input(cli, tmp_path):
    shutil.copy(RATED, tmp_path / SAYS)
    run = cli("weights", FORM, "--familiarity", tmp_path / SAYS, "--out", tmp_path)
    assert "overwrite an input" in run.refusal
    assert [path.name for path in tmp_path.iterdir()] == [SAYS]


def test_names_stay_text_and_apart_in_the_tables(cli, write, tmp_path):
    cli("weights", write("a.csv", LONG + "=1+1,Expert,@x,Scenario,@x,3"), "--out", tmp_path)
    assert rows(tmp_path / RATIOS) == [["Expert", "Expert (2)"], ["'=1+1", "0.0"]]
    assert rows(tmp_path / CONSENSUS)[0] == ["Scenario", "'@x", "Scenario (2)"]


def test_every_option_reaches_the_function(cli):
    options = "--cr-limit 0.5 --priorities eigenvector --scale stretched --aggregate judgments"
    options += " --equal-experts --replicates 150 --seed 4 --json"
    assert cli("weights", FORM, "--familiarity", RATED, *options.split()).json["procedure"] == {
        "cr_limit": 0.5,
        "priorities": "eigenvector",
        "scale": "stretched",
        "aggregate": "judgments",
        "by_familiarity": False,
        "replicates": 150,
        "seed": 4,
        "widened": True,
    }
    assert not cli("weights", FORM, "--no-intervals", "--json").json["scenarios"][0]["intervals"]


def test_a_saved_result_is_reported_as_it_first_was(cli, write):
    saved = write("saved.json", cli("weights", FORM, "--json").out)
    assert str(EXAMPLES) not in saved.read_text()
    assert cli("report", saved, "--json").out == saved.read_text()
    assert cli("report", saved, "--detail").out == cli("weights", FORM, "--detail").out


@pytest.mark.parametrize("saved", [CONSENSUS, "panel.json"])
def test_the_consensus_feeds_compare_unchanged(cli, write, tmp_path, saved):
    run = cli("weights", FORM, "--out", tmp_path, "--json")
    write("panel.json", run.out)
    counts = write("counts.csv", "tool,tp,fp,fn,tn\neager,95,40,5,60\ncareful,50,1,50,99\n")
    rankings = cli("compare", counts, "--weights", tmp_path / saved, "--json").json["rankings"]
    for ranking, scenario in zip(rankings, run.json["scenarios"], strict=True):
        assert ranking["scenario"] == scenario["name"]
        assert ranking["weights"] == pytest.approx(scenario["weights"])
