import pytest

from detectrank.errors import InputError
from detectrank.readers.scenarios import read_scenarios
from tests.simulated import EXAMPLES


def test_a_column_of_remarks_is_ignored(write):
    table = write("weights.csv", "Scenario,Remarks,Recall,Precision,Owner\naudit,ask Q3,1,3,\n")
    (scenario,), _ = read_scenarios(table, ())
    assert scenario.weights == pytest.approx({"recall": 0.25, "precision": 0.75})


@pytest.mark.parametrize(
    ("heading", "cell", "said"),
    [("Presicion", "3", "unknown metric"), ("Precision", "high", "not a number")],
)
def test_a_mistyped_weight_is_not_taken_for_a_remark(write, heading, cell, said):
    table = write("weights.csv", f"Scenario,Recall,{heading}\naudit,1,{cell}\n")
    with pytest.raises(InputError, match=said):
        read_scenarios(table, ())


@pytest.mark.parametrize("name", ["form.csv", "answers/answers-simulated-1.json"])
def test_a_panels_answers_are_sent_to_the_command_that_pools_them(name):
    with pytest.raises(InputError, match="go through detectrank weights first"):
        read_scenarios(EXAMPLES / f"panel/simulated-{name}", ())


def test_a_mapping_with_two_names_of_one_metric_is_refused_as_a_table_is():
    with pytest.raises(InputError, match="names of one metric"):
        read_scenarios({"recall": 3, "sensitivity": 1, "precision": 1}, ())
