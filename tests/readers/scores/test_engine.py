import shutil

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest

import detectrank
from detectrank import limits
from tests.simulated import figures, score_table

TABLE = score_table(600, decimals=12).with_columns(
    fair=pl.col("fair").round(1),
    hard=(pl.col("good") > 1).cast(int),
    category=pl.Series(np.random.default_rng(0).choice(["web", "mail"], 600)),
)


@pytest.fixture(scope="module")
def spark():
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java"):
        pytest.skip("Spark needs a Java runtime")
    builder = sql.SparkSession.builder.master("local[2]")
    for setting, value in {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
    }.items():
        builder = builder.config(setting, value)
    yield (session := builder.getOrCreate())
    session.stop()


@pytest.fixture(params=["duckdb", "spark", "polars", "parquet"])
def in_engine(request, tmp_path):
    def put(table):
        table.write_parquet(path := str(tmp_path / "scores.parquet"))
        if request.param == "spark":
            return request.getfixturevalue("spark").read.parquet(path)
        return {"duckdb": duckdb.read_parquet, "polars": pl.scan_parquet, "parquet": str}[
            request.param
        ](path)

    return put


@pytest.fixture
def small_memory(monkeypatch):
    def shrink():
        monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 100)
        monkeypatch.setattr(limits, "SLICE_ROWS", 250)

    return shrink


def numbers(value):
    """Return every leaf of a result, rounded."""
    if isinstance(value, dict | list):
        return [
            leaf
            for each in (value.values() if isinstance(value, dict) else value)
            for leaf in numbers(each)
        ]
    return [round(value, 7) if isinstance(value, float) else value]


def test_each_file_format_and_local_frame_gives_the_same_result(tmp_path):
    TABLE.write_csv(tmp_path / "t.csv")
    TABLE.write_excel(tmp_path / "t.xlsx")
    TABLE.write_parquet(tmp_path / "t.parquet")
    TABLE.write_ndjson(tmp_path / "t.jsonl")
    expected = figures(detectrank.compare(TABLE))
    for given in (
        *tmp_path.iterdir(),
        TABLE.to_arrow(),
        pd.DataFrame(TABLE.to_dict(as_series=False)),
    ):
        assert figures(detectrank.compare(given)) == expected


def test_each_engine_gives_the_same_result(in_engine):
    assert figures(detectrank.compare(in_engine(TABLE))) == figures(detectrank.compare(TABLE))


def test_weights_and_groups_come_through_each_engine(in_engine):
    table = TABLE.with_columns(weight=np.arange(600) % 4 / 3, host=np.arange(600) % 31)
    found, expected = (
        figures(detectrank.compare(each, group="host")) for each in (in_engine(table), table)
    )
    assert numbers(found) == numbers(expected)


def test_streaming_in_slices_is_exact(in_engine, small_memory):
    table, options = (
        TABLE.with_columns(-pl.col("fair")),
        {"lower_is_suspicious": "fair", "partial_auc": 0.1},
    )
    expected = figures(detectrank.compare(table, **options))
    small_memory()
    found = figures(detectrank.compare(in_engine(table), **options))
    assert "streamed" in found["notes"].pop()
    expected["tests"] = [test for test in expected["tests"] if test["metric"] != "auc"]
    assert numbers(found) == numbers(expected)


@pytest.mark.parametrize("weight", [{}, {"weight": np.arange(6000) % 4 / 3}])
def test_a_large_table_of_tied_scores_gets_the_paired_auc_test(in_engine, monkeypatch, weight):
    table = score_table(6000, decimals=0).with_columns(**weight)
    expected = figures(detectrank.compare(table))
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 5000)
    found = figures(detectrank.compare(in_engine(table)))
    assert "delong" in [test["test"] for test in found["tests"]]
    assert numbers(found) == numbers(expected)


def test_scores_that_are_tied_only_in_the_first_rows_are_streamed(in_engine, small_memory):
    table = TABLE.select("label", good=pl.col("good").clip(0)).sort("good")
    expected = figures(detectrank.compare(table))["tools"]
    small_memory()
    found = figures(detectrank.compare(in_engine(table)))
    assert "streamed" in found["notes"].pop()
    assert numbers(found["tools"]) == numbers(expected)


@pytest.mark.parametrize("power", [1, 300])
def test_tuning_a_stream_of_weighted_and_widely_spread_scores_is_exact(small_memory, power):
    generator = np.random.default_rng(1)
    scores = generator.choice([-1, 1], 900) * 10 ** generator.uniform(-power, power, 900)
    label = generator.random(900) < np.where(scores > 0, 0.7, 0.2)
    table = pl.DataFrame({"label": label, "score": scores, "weight": np.arange(900) % 3})
    expected = figures(detectrank.tune(table, max_fpr=0.1))
    small_memory()
    assert numbers(figures(detectrank.tune(table.lazy(), max_fpr=0.1))) == numbers(expected)


@pytest.mark.parametrize("bad", [None, np.nan, np.inf])
def test_a_bad_score_in_an_engine_is_refused(in_engine, small_memory, bad):
    small_memory()
    table = TABLE.with_columns(TABLE["good"].clone().scatter(7, bad))
    with pytest.raises(detectrank.InputError, match=r"column 'good'.*(empty|NaN|infinite)"):
        detectrank.compare(in_engine(table))


def test_only_counts_leave_the_engine(monkeypatch):
    fetched, to_polars = [], pl.from_arrow
    monkeypatch.setattr(pl, "from_arrow", lambda rows: fetched.append(len(rows)) or to_polars(rows))
    relation = duckdb.sql("select i % 2 as label, i % 10 + i % 2 as score from range(1000000) t(i)")
    assert detectrank.compare(relation).tools[0].metrics["auc"] == pytest.approx(0.68)
    assert 0 < max(fetched) <= 2000


def test_a_heading_with_spaces_is_found_in_its_engine():
    relation = duckdb.sql('select i % 2 as " Label ", i % 3 as "my score " from range(60) t(i)')
    assert detectrank.compare(relation).tool("my score").metrics["auc"] == 0.5


def test_each_engine_gives_each_column_the_same_role(in_engine):
    label, flagged = pl.col("label") == 1, pl.col("good") > 1
    table = TABLE.with_row_index("X").select(
        pl.col("X").cast(int),
        label=pl.when(pl.col("X") % 50 == 0).then(pl.lit("?")).otherwise(label.cast(str)),
        is_attack=label,
        guard=pl.when(pl.col("X") % 70 > 0).then(flagged.replace_strict({True: "1", False: "0"})),
        svm_label=flagged.replace_strict({True: "blocked", False: "passed"}),
        svm_score=0.5 + (pl.col("X") % 40) / 100,
        note=pl.format("row {}", "X"),
    )
    found, expected = (
        figures(detectrank.compare(each, intervals=False)) for each in (in_engine(table), table)
    )
    assert [tool["name"] for tool in found["tools"]] == ["guard", "svm_label", "svm_score"]
    assert numbers(found) == numbers(expected)


def test_a_long_table_with_a_dot_in_a_heading_comes_through_each_engine(in_engine):
    scores = {"label": [1, 1, 0, 0] * 2, "model_v1.2": [0.9, 0.6, 0.7, 0.1, 0.9, 0.8, 0.7, 0.1]}
    table = pl.DataFrame(scores | {"tool": ["a"] * 4 + ["b"] * 4, "src.ip": ["x"] * 8})
    tools = detectrank.compare(in_engine(table), intervals=False).tools
    assert {tool.name: tool.metrics["auc"] for tool in tools} == {"a": 0.75, "b": 1}
