"""Damaged tables give a result or one clear line. DETECTRANK_MUTATIONS sets how many are tried."""

import gzip
import io
import os
import random

import polars as pl
import pytest

from tests.simulated import score_table

TRIES = int(os.environ.get("DETECTRANK_MUTATIONS", 12))
SCORES = score_table(30).with_row_index("id").with_columns(weight=1.5, category=pl.lit("web"))
COUNTS = b"tool,tp,fp,fn,tn\na,50,10,20,90\nb,60,30,10,70\n"
CELLS = [
    b"",
    b"0",
    b"-1",
    b"1e308",
    b"1e-320",
    b"nan",
    b'"',
    b"\0",
    b"\xff",
    b"%",
    b"1,5",
    b"^a.*$",
    b"*",
    b"label",
]


def saved(method):
    getattr(SCORES, method)(buffer := io.BytesIO())
    return buffer.getvalue()


SAMPLES = {
    "scores": ("compare {}", saved("write_csv")),
    "tuned scores": (
        "tune {} --miss-cost 9 --false-alarm-cost 1 --base-rate 0.1",
        saved("write_csv"),
    ),
    "grouped scores": ("compare {} --group id", saved("write_csv")),
    "json lines": ("compare {}", saved("write_ndjson")),
    "parquet": ("compare {}", saved("write_parquet")),
    "workbook": ("compare {}", saved("write_excel")),
    "gzip": ("compare {}", gzip.compress(COUNTS, mtime=0)),
    "utf-16": ("compare {}", COUNTS.decode().encode("utf-16")),
    "counts": ("compare {} --method vikor --base-rate 0.01", COUNTS),
    "tuned counts": ("tune {} --maximize cid", COUNTS),
    "rates": ("tune {} --min-recall 0.5", b"tool,setting,fpr,fnr\na,x,0.1,0.3\na,y,0.4,0.1\n"),
    "weights": ("compare counts --weights {}", b"Scenario,Recall,MCC\nx,0.5,0.5\ny,1,3\n"),
    "criteria": (
        "compare counts --criteria {}",
        b"criterion,direction,weight,best,worst,a,b\nprice,min,0.2,0,9,1,2\n",
    ),
}


def mutated(content, chance):
    for _ in range(chance.randint(1, 3)):
        at, kind = chance.randrange(len(content) + 1), chance.randrange(5)
        if kind == 0:
            content = content[:at] + content[at + chance.choice([1, 9, 9999]) :]
        elif kind == 1:
            content = content[:at] + chance.randbytes(1) + content[at + 1 :]
        else:
            rows = [row.split(b",") for row in content.split(b"\n")]
            column, cell = chance.randrange(8), chance.choice(CELLS)
            for row in rows[1:] if kind == 2 else [chance.choice(rows)]:
                row[column % len(row)] = cell if row != [b""] else b""
            content = b"\n".join(b",".join(row) for row in rows)
    return content


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_table_gives_a_result_or_one_line(cli, write, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write("counts", COUNTS)
    command, content = SAMPLES[name]
    for seed in range(TRIES):
        write("input", mutated(content, random.Random(f"{name} {seed}")))
        run = cli(*command.format("input").split())
        assert (run.status, run.err.count("\n")) in ((0, 0), (2, 1)), (seed, run.err)
