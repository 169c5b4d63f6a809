"""Parquet files of simulated scores that are too large to be held in memory."""

import numpy as np
import polars as pl

from benchmarks.harness import DETECTRANK, Row, process, python

PART = 10_000_000
MOST_MIB = 2e9 / 2**20
# The share of pairs of an attack and a benign event that are in the right order, ties as halves.
AUC_QUERY = """
select sum(attacks * (benign_so_far - benign / 2)) / sum(attacks) / sum(benign) from (
    select attacks, benign, sum(benign) over (order by score) as benign_so_far from (
        select score, sum(label) as attacks, count(*) - sum(label) as benign
        from read_parquet(?) group by score
    )
)
"""


def simulated(folder, seed, rows):
    """Return events with two detectors' scores, which are written a part at a time."""
    generator = np.random.default_rng(seed)
    for start in range(0, rows, PART):
        label = generator.random(PART) < 0.05
        score, other = 1 / (1 + np.exp(-generator.normal(size=(2, PART)) - 1.5 * label))
        columns = {"id": start + np.arange(PART), "label": label.astype(np.int8), "score": score}
        table = pl.DataFrame(
            columns | {"other": other, "host": generator.integers(5000, size=PART)}
        )
        table.write_parquet(folder / f"part-{start:010}.parquet")
    return pl.scan_parquet(folder / "part-*.parquet")


def run(folder, seed):
    events, path = simulated(folder, seed, 200_000_000), folder / "scores.parquet"
    for name, score, goal, repeats in (
        ("scores rounded to 3 places", pl.col("score").round(3), 0.5, 3),
        ("all scores distinct", "score", 5, 2),
    ):
        events.head(60_000_000).select("label", score).sink_parquet(path)
        query = f"import duckdb; duckdb.execute({AUC_QUERY!r}, [{str(path)!r}]).fetchall()"
        yield Row(
            f"compare command: Parquet, 60,000,000 rows, {name}",
            process([*DETECTRANK, "compare", path], repeats),
            "DuckDB, for the AUC alone",
            python(query, repeats),
            goal=goal,
            most_mib=MOST_MIB,
        )

    def timed(name, *arguments):
        cost = process([*DETECTRANK, "compare", *arguments], 1)
        return Row(f"compare command: Parquet, {name}", cost, most_mib=MOST_MIB)

    events.select("label", "score").sink_parquet(path)
    yield timed("200,000,000 rows, all scores distinct", path)
    events, two = events.head(20_000_000), "20,000,000 rows, 2 detectors"
    events.drop("id").sink_parquet(path)
    yield timed(f"{two} with the paired AUC test", path, "--score", "score", "--score", "other")
    yield timed(f"{two} in 5,000 groups", path, "--group", "host")
    events.select("id", "label", "score").sink_parquet(path)
    events.select("id", "other").reverse().sink_parquet(other := folder / "other.parquet")
    yield timed(f"{two} in two files joined on id", path, other)
