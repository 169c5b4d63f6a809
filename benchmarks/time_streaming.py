"""Parquet files of simulated scores that are larger than the memory allowed."""

import numpy as np
import polars as pl

from benchmarks.harness import DETECTRANK, Row, process, python

ROWS, PART = 200_000_000, 10_000_000
# The share of pairs of an attack and a benign event that are in the right order, ties as halves.
AUC_QUERY = """
select sum(attacks * (benign_so_far - benign / 2)) / sum(attacks) / sum(benign) from (
    select attacks, benign, sum(benign) over (order by score) as benign_so_far from (
        select score, sum(label) as attacks, count(*) - sum(label) as benign
        from read_parquet(?) group by score
    )
)
"""


def run(folder, seed):
    for name, decimals in (("scores rounded to 4 places", 4), ("all scores distinct", None)):
        generator = np.random.default_rng(seed)
        for part in range(ROWS // PART):
            label = generator.random(PART) < 0.05
            score = 1 / (1 + np.exp(-generator.normal(size=PART) - 1.5 * label))
            score = score if decimals is None else score.round(decimals)
            table = pl.DataFrame({"label": label.astype(np.int8), "score": score})
            table.write_parquet(folder / f"part-{part:02}.parquet")
        pl.scan_parquet(folder / "part-*.parquet").sink_parquet(whole := folder / "whole.parquet")
        for rows, path in ((20_000_000, folder / "part-0[01].parquet"), (ROWS, whole)):
            cost = process([*DETECTRANK, "compare", path], 1)
            query = f"import duckdb; duckdb.execute({AUC_QUERY!r}, [{str(path)!r}]).fetchall()"
            yield Row(
                f"compare command: Parquet, {rows:,} rows, {name}",
                cost,
                "DuckDB, for the AUC alone",
                python(query, 1),
                most_mib=2e9 / 2**20,
            )
