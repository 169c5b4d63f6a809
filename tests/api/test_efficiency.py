import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from detectrank import InputError, efficiency, efficiency_scores, limits

TEAMS = {"team": ["A", "B", "C", "D"], "cost": [1, 2, 4, 4], "found": [1, 3, 4, 2]}
COLUMNS = {"inputs": "cost", "outputs": "found"}


def test_a_small_table_gives_what_is_worked_out_on_paper():
    result = efficiency(TEAMS, **COLUMNS, returns="variable")
    a, b, c, d = result.units
    assert (d.score, d.tier, d.status) == (pytest.approx(0.375), 2, "inefficient")
    assert d.peers == pytest.approx({"A": 0.5, "B": 0.5})
    assert d.targets == d.next_tier.targets == pytest.approx({"cost": 1.5, "found": 2})
    assert d.next_tier.change == pytest.approx(-0.625)
    assert (a.peers, a.next_tier, c.super_efficiency) == ({"A": 1}, None, "infeasible")
    assert [unit.scale_efficiency for unit in (a, b, c)] == pytest.approx([2 / 3, 1, 2 / 3])
    assert [unit.returns_to_scale for unit in (a, b, c)] == ["increasing", "constant", "decreasing"]
    assert [(tier.tier, tier.units) for tier in result.tiers] == [(1, 3), (2, 1)]
    assert "Too few units" in result.warnings[0]


@pytest.mark.parametrize(
    ("orientation", "change", "weight"), [("input", -0.5, 2), ("output", 1, 4)]
)
def test_one_ratio_makes_a_tier_of_each_value(orientation, change, weight):
    units = efficiency(TEAMS, **COLUMNS, orientation=orientation).units
    assert [unit.tier for unit in units] == [2, 1, 2, 3]
    assert units[3].next_tier.change == pytest.approx(change)
    assert units[3].next_tier.peers == pytest.approx({"A": weight})


@pytest.mark.parametrize(
    "engine",
    [
        pl.DataFrame,
        pl.LazyFrame,
        pa.table,
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).set_index("team"),
        lambda columns: duckdb.from_arrow(pa.table(columns)),
    ],
)
def test_any_data_frame_gives_the_same_units(engine):
    assert efficiency(engine(TEAMS), **COLUMNS).units == efficiency(TEAMS, **COLUMNS).units


@pytest.mark.parametrize("form", ["csv", "parquet", "excel", "ndjson"])
def test_any_file_gives_the_same_units(tmp_path, form):
    path = tmp_path / "teams.xlsx" if form == "excel" else tmp_path / "teams"
    getattr(pl.DataFrame(TEAMS), f"write_{form}")(path)
    assert efficiency(path, **COLUMNS).units == efficiency(TEAMS, **COLUMNS).units


def test_scores_alone_come_from_a_table_or_from_arrays():
    expected = pytest.approx([2 / 3, 1, 2 / 3, 1 / 3])
    assert efficiency_scores(TEAMS, **COLUMNS) == expected
    assert efficiency_scores(inputs=TEAMS["cost"], outputs=np.c_[TEAMS["found"]]) == expected


def test_fewer_incidents_score_better_and_the_result_says_how():
    table = {"cost": [1, 1], "found": [1, 1], "leaks": [2, 5]}
    result = efficiency(table, **COLUMNS, less_is_better="leaks")
    assert [unit.status for unit in result.units] == ["efficient", "weakly efficient"]
    assert result.units[1].targets["leaks"] == pytest.approx(2)
    assert "'leaks', so it is treated as an input" in result.notes[0]


def test_duplicates_are_each_their_own_peer():
    units = efficiency(inputs=[1, 1, 2], outputs=[1, 1, 1]).units
    assert [unit.peers for unit in units] == [{"Unit 1": 1}, {"Unit 2": 1}, {"Unit 1": 1}]
    assert [unit.super_efficiency for unit in units] == pytest.approx([1, 1, 0.5])


@pytest.mark.parametrize("orientation", ["input", "output"])
def test_a_unit_with_no_output_scores_zero_and_comes_last(orientation):
    result = efficiency(inputs=[1, 2, 1], outputs=[0, 1, 1], orientation=orientation)
    idle = result.units[0]
    assert (idle.score, idle.tier, idle.next_tier, idle.scale_efficiency) == (0, 3, None, None)
    assert "no output" in result.warnings[-1]


def test_new_units_are_placed_and_change_nothing():
    new = {"Found": [9, 2, 1], "Cost": [5, 3, 8], "team": ["top", "middle", "bottom"]}
    result = efficiency(TEAMS, **COLUMNS, returns="variable", new=new)
    assert result.units == efficiency(TEAMS, **COLUMNS, returns="variable").units
    assert [unit.tier for unit in result.new] == [1, 2, 3]
    assert [unit.score for unit in result.new] == pytest.approx([1, 0.5, 0.125])
    assert (result.new[0].super_efficiency, result.new[0].peers) == ("infeasible", {"top": 1})


def test_svms_on_the_schools_beat_the_baseline_and_the_score_gives_the_answer_away(shared):
    path = shared / "reference" / "efficiency" / "schools-1981.csv"
    columns = {"inputs": "x1,x2,x3,x4,x5", "outputs": "y1,y2,y3"}
    honest = efficiency(path, **columns, classify=True).classifier
    assert [each.baseline for each in honest[::4]] == pytest.approx([51 / 70, 27 / 70, 27 / 70])
    assert all(each.accuracy > each.baseline for each in honest if each.kernel == "linear")
    leaked = efficiency(path, **columns, score_as_feature=True)
    assert leaked.classifier[0].accuracy > honest[0].accuracy
    assert "gives the answer away" in repr(leaked)


def test_tiers_too_small_to_cross_validate_are_said_plainly():
    result = efficiency(TEAMS, **COLUMNS, classify=True)
    assert result.classifier == []
    assert "too small to cross-validate" in result.warnings[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"inputs": [1], "outputs": [1]}, "only one"),
        ({"inputs": [1, 2], "outputs": [0, 0]}, "every output"),
        ({"inputs": [1, 2], "outputs": [1, np.nan]}, "row 2, column 'output 1'"),
        ({"inputs": [1, 2], "outputs": [1, 2, 3]}, "equally long"),
        ({"units": TEAMS, **COLUMNS, "new": {"cost": [1e12], "found": [1]}}, "too large beside 1"),
        (COLUMNS, "pass their table first"),
        ({"units": TEAMS, **COLUMNS, "returns": "crs"}, "'constant', 'variable'"),
        (
            dict.fromkeys(COLUMNS, np.ones(limits.CLASSIFIED_UNITS.most + 1)) | {"classify": True},
            "limit",
        ),
    ],
)
def test_what_cannot_be_rated_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        efficiency(**arguments)
