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
    def put(table, name="scores"):
        table.write_parquet(path := str(tmp_path / f"{name}.parquet"))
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
    assert "delong" in [test["test"] for test in found["tests"]]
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


def test_only_counts_leave_the_engine_where_rows_repeat(monkeypatch):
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


def test_groups_weights_and_kinds_of_attack_are_streamed(in_engine, small_memory):
    row = pl.int_range(600)
    kind = pl.when(row < 300).then(pl.lit("worm ")).when(row % 2 == 0).then(pl.lit("Worm"))
    table = TABLE.drop("category").with_columns(
        label=pl.when(pl.col("label") == 1)
        .then(kind.otherwise(pl.lit("scan")))
        .when(row % 50 > 0)
        .then(pl.lit("benign"))
        .otherwise(pl.lit("?")),
        weight=row % 4 / 3,
        host=pl.format("h{}", row // 16),  # no part has every group
    )
    options = {"group": "host", "negative": "benign", "replicates": 200}
    expected = figures(detectrank.compare(table, **options))
    small_memory()
    found = figures(detectrank.compare(in_engine(table), **options))
    assert "auc" in [test["metric"] for test in found["tests"]]
    assert numbers(found) == numbers(expected)


def test_tables_with_the_same_ids_are_paired_when_streamed(in_engine, small_memory):
    expected = figures(detectrank.compare(TABLE.select("label", "good", "fair"), replicates=200))
    table = TABLE.with_columns(id=pl.int_range(600))
    first = table.select("id", "label", "good")
    second = table.select(pl.col("id") * 1.0, "label", "fair").reverse()
    small_memory()
    result = detectrank.compare([in_engine(first, "a"), in_engine(second, "b")], replicates=200)
    found = figures(result)
    assert "delong" in [test["test"] for test in found["tests"]]
    assert numbers(found) == numbers(expected)


@pytest.mark.parametrize(
    "change",
    [
        {"label": (pl.col("label") + (pl.col("id") == 7)) % 2},
        {"id": pl.col("id").replace(7, 600)},
        {"weight": 1 + (pl.col("id") == 7)},
    ],
)
def test_streamed_tables_that_differ_in_one_event_are_not_paired(small_memory, change):
    table = TABLE.with_columns(id=pl.int_range(600), weight=1)
    first = table.select("id", "label", "weight", "good")
    second = table.select("id", "label", "weight", "fair").with_columns(**change)
    small_memory()
    assert not detectrank.compare([first.lazy(), second.lazy()], replicates=200).tests


@pytest.mark.parametrize(
    ("ids", "cause"),
    [
        ({300: None, 400: None}, r"row 302, column 'id'.* is empty"),
        ({300: 5, 400: 6}, r"row 302, column 'id'.*'5' is a repeated id"),
        ({300: 900, 400: 700}, r"row 302, column 'id'.*'900' has no label .*2 ids do not join"),
    ],
)
def test_ids_that_do_not_join_are_named_at_every_size(tmp_path, small_memory, ids, cause):
    table = TABLE.with_columns(id=pl.int_range(600))
    table.select("id", "label").write_csv(labels := tmp_path / "labels.csv")
    table.select(pl.col("id").replace(ids), "good").write_csv(scores := tmp_path / "scores.csv")
    for prepare in (lambda: None, small_memory):
        prepare()
        with pytest.raises(detectrank.InputError, match=cause):
            detectrank.compare(scores, truth=labels)


TIMED = TABLE.select(
    "label", "good", "fair", timestamp=(1_700_000_000 + pl.int_range(600) * 1000).shuffle(0)
)


def test_a_streamed_table_gets_figures_by_period(in_engine, small_memory):
    expected = figures(detectrank.compare(TIMED, replicates=200))
    small_memory()
    found = figures(detectrank.compare(in_engine(TIMED), replicates=200))
    assert len(found["tools"][0]["periods"]) == 8
    assert numbers(found) == numbers(expected)


def test_rows_keep_their_times_in_an_engine_that_shuffles_them():
    shuffled = duckdb.from_arrow(TIMED.to_arrow()).order("random()")
    found, expected = (figures(detectrank.compare(t, replicates=200)) for t in (shuffled, TIMED))
    assert numbers(found) == numbers(expected)


def test_a_streamed_join_is_tuned_on_the_earlier_periods_of_its_groups(small_memory):
    table = TIMED.with_columns(id=pl.int_range(600), host=pl.int_range(600) % 40)
    tables = [table.drop("fair"), table.select("id", "fair").reverse()]
    options = {"max_fpr": 0.3, "group": "host"}
    expected = figures(detectrank.tune(table, **options))
    small_memory()
    found = figures(detectrank.tune([each.lazy() for each in tables], **options))
    assert found["tools"][0]["held_out_later"]
    assert numbers(found) == numbers(expected)


def test_a_table_of_distinct_scores_is_read_twice(monkeypatch):
    read = []
    table = score_table(30_000, decimals=12)
    seen = pl.col("label").map_batches(
        lambda cells: read.append(len(cells)) or cells, pl.Int64, is_elementwise=True
    )
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 100)
    monkeypatch.setattr(limits, "SLICE_ROWS", 10_000)
    detectrank.compare(table.lazy().with_columns(seen), replicates=200)
    assert sum(read) // 30_000 == 2  # the rest are looks at the first rows


@pytest.mark.parametrize("cell", [{"host": ""}, {"weight": -1}, {"weight": 0}])
def test_a_streamed_table_is_refused_as_one_in_memory_is(tmp_path, small_memory, cell):
    ((column, value),) = cell.items()
    table = TABLE.with_columns(host=pl.lit("a"), weight=1)
    spoilt = pl.when(pl.int_range(600) >= (0 if value == 0 else 450)).then(pl.lit(value))
    table.with_columns(spoilt.otherwise(column).alias(column)).write_csv(tmp_path / "t.csv")
    errors = []
    for prepare in (lambda: None, small_memory):
        prepare()
        with pytest.raises(detectrank.InputError) as error:
            detectrank.compare(tmp_path / "t.csv", group="host")
        errors.append(str(error.value))
    assert errors[0] == errors[1]


@pytest.mark.parametrize(("late", "cause"), [(2, "not clear which labels"), (None, "is empty")])
def test_a_late_label_that_is_neither_0_nor_1_is_found(late, cause):
    table = pl.DataFrame({"label": [0, 1] * 2000 + [late], "score": np.linspace(0, 1, 4001)})
    with pytest.raises(detectrank.InputError, match=cause):
        detectrank.compare(table)


def test_one_detector_with_heavy_ties_is_counted_exactly(monkeypatch):
    table = score_table(450_000, decimals=1, only=1).with_columns(label=pl.col("label") == 1)
    rare = table["only"].scatter(range(0, 450_000, 9000), np.linspace(-1, 1, 50))
    table = table.with_columns(rare)
    expected = figures(detectrank.compare(table, replicates=200))
    monkeypatch.setattr(limits, "CELLS_IN_MEMORY", 100)
    monkeypatch.setattr(limits, "SLICE_ROWS", 200_000)
    assert numbers(figures(detectrank.compare(table.lazy(), replicates=200))) == numbers(expected)
    table[300_000, "only"] = None
    with pytest.raises(detectrank.InputError, match=r"row 300001.*empty"):
        detectrank.compare(table.lazy())


def test_a_long_table_without_labels_is_joined_when_streamed(small_memory):
    table = TABLE.with_columns(id=pl.int_range(600))
    long = table.unpivot(["good", "fair"], index="id", variable_name="tool", value_name="score")
    expected = figures(detectrank.compare([long, table.select("id", "label")], replicates=200))
    small_memory()
    given = [duckdb.from_arrow(long.to_arrow()), table.select("id", "label").lazy()]
    found = figures(detectrank.compare(given, replicates=200))
    assert [tool["name"] for tool in found["tools"]] == ["fair", "good"]
    assert numbers(found) == numbers(expected)
