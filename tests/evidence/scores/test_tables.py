import polars as pl
import pytest

import detectrank
from tests.simulated import figures, score_table

WIDE = score_table(80).select("label", "fair", "good").with_row_index("id")
LONG = WIDE.unpivot(index=["id", "label"], variable_name="tool", value_name="score")


def measured(*tables):
    found = figures(detectrank.compare(*tables, replicates=100))
    return found["tools"], found["rankings"], found["tests"]


def test_a_long_table_with_ids_is_the_wide_one():
    assert measured(LONG.sample(fraction=1, shuffle=True, seed=0)) == measured(WIDE)


def test_a_long_table_of_scores_takes_its_labels_from_another():
    assert measured(LONG.drop("label"), WIDE.select("id", "label")) == measured(WIDE)


def test_labelled_tables_with_the_same_ids_are_paired():
    words = WIDE.drop("fair").with_columns(pl.col("label").cast(bool)).reverse()
    assert measured(WIDE.drop("good"), words) == measured(WIDE)


@pytest.mark.parametrize(
    "other",
    [WIDE.with_columns(pl.col("label").reverse()), WIDE.head(70), WIDE.drop("id")],
    ids=["other labels", "other ids", "no ids"],
)
def test_tables_of_other_events_are_not_paired(other):
    result = detectrank.compare(WIDE.drop("good"), other.drop("fair"), replicates=100)
    assert ([tool.name for tool in result.tools], result.tests) == (["fair", "good"], [])


def test_the_attackers_tool_does_not_make_a_table_long():
    tool = pl.when(pl.col("label") == 1).then(pl.lit("sqlmap")).otherwise(pl.lit("browser"))
    result = detectrank.compare(WIDE.with_columns(tool=tool), intervals=False)
    assert [tool.name for tool in result.tools] == ["fair", "good"]


def test_a_tool_with_one_class_is_refused():
    rows = LONG.filter((pl.col("tool") == "good") | (pl.col("label") == 1))
    with pytest.raises(detectrank.InputError, match="'fair' has rows of only one class"):
        detectrank.compare(rows)
