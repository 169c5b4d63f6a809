"""Each limit is passed by a real input, in a process with little memory and time."""

import gzip
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import xlsxwriter

from detectrank import limits

MEMORY, SECONDS = 1500 * limits.MIB, 60
LIMITS = {name: each for name, each in vars(limits).items() if isinstance(each, limits.Limit)}
COUNTS = "tool,tp,fp,fn,tn\na,5,5,5,5\n"


def lines(header, row, count):
    return header + "\n" + "".join(row.format(at) + "\n" for at in range(count))


def names(count):
    return ",".join(f"c{at}" for at in range(count))


def text(arguments, content):
    def make(past):
        Path("input").write_text(content(past))
        return arguments.format(names=names(past)) if "{names}" in arguments else arguments

    return make


def many_scenarios(past):
    Path("input").write_text(lines("tool,tp,fp,fn", "t{},1,1,1", 10))
    Path("weights").write_text(lines("scenario,recall", "s{},1", past // 1_000_000 + 1))
    return "compare input --weights weights --replicates 100000"


def sparse_report(past):
    with Path("input").open("wb") as stream:
        stream.write(b'{"version": "2.1.0", "runs": [' + b" " * 4 * limits.MIB)
        stream.truncate(past)
    return "compare input"


def packed_rows(_):
    Path("input").write_bytes(gzip.compress(b"1,1\n" * 4 * limits.MIB) * 300)
    return "compare input"


def packed_workbook(past):
    with (
        zipfile.ZipFile("input", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sheet.xml", "w") as member,
    ):
        for _ in range(past // limits.MIB + 1):
            member.write(bytes(limits.MIB))
    return "compare input"


def far_cell(past):
    with xlsxwriter.Workbook("input") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["label", "score"])
        sheet.write(past // 1000, 999, 1)
    return "compare input"


def timed_rows(past):
    rows = np.arange(10**6)
    pl.DataFrame({"timestamp": rows, "label": rows % 2, "score": rows / 7}).write_parquet("part0")
    for at in range(1, past // (2 * 10**6) + 1):
        Path(f"part{at}").symlink_to("part0")
    return "compare part*"


def against_incidents(incidents, alerts):
    def make(past):
        Path("truth").write_text(incidents(past))
        return text("compare input --truth truth", alerts)(past)

    return make


def pairs(experts, criteria):
    rows = (f"{e},s,c{a},c{a + 1},c{a},2\n" for e in range(experts) for a in range(criteria - 1))
    return "expert,scenario,a,b,preferred,intensity\n" + "".join(rows)


def with_counts(make):
    def both(past):
        Path("counts").write_text(COUNTS)
        return make(past)

    return both


def with_log(make):
    def both(past):
        Path("log").write_text('{"timestamp":"2025-03-12T09:30:00Z","event_type":"flow"}\n')
        return make(past)

    return both


def source_file(past):
    Path("key").write_text("file,line,cwe,vulnerable\napp.py,1,89,true\n")
    with Path("app.py").open("wb") as stream:
        stream.truncate(past)
    return "key update key --old . --new . --out updated.csv"


def many_rules(past):
    Path("key").write_text("file,line,cwe,vulnerable\na.py,1,89,true\na.py,2,89,false\n")
    Path("input").write_text(lines("file,line,cwe,rule", "a.py,1,89,r{}", past))
    return "tune input --truth key --rules --maximize f1"


def long_line(past):
    with Path("log").open("ab") as stream:
        stream.truncate(past + 4 * limits.MIB)
    return "compare log --truth log"


FLOWS = "start,end,src_ip,src_port,dst_ip,dst_port,label,category"
UNITS = "efficiency input --inputs x --outputs y"
INPUTS = {
    "FILE_SIZE": sparse_report,
    "EXPANSION": packed_rows,
    "WORKBOOK_SIZE": packed_workbook,
    "CELLS": far_cell,
    "SPARSE_CELLS": far_cell,
    "COLUMNS": text("compare input", lambda n: f"label,{names(n)}\n1\n"),
    "TOOLS": text("compare input", lambda n: lines("tool,tp,fp,fn", "t{},1,1,1", n)),
    "SETTINGS": text(
        "tune input --max-fpr 1", lambda n: lines("tool,setting,fpr,fnr", "t,{},0,0", n)
    ),
    "REVIEW_ROWS": text(
        "key review input --source . --out page.html",
        lambda n: lines("id,file,cwe,vulnerable", "r{},a.py,89,", n),
    ),
    "KEY_ROWS": text("key next input", lambda n: lines("file,cwe,vulnerable", "a{}.py,89,", n)),
    "REVIEW_LINES": text(
        "key review input --source . --out page.html --context 200",
        lambda n: lines("file,line,cwe,vulnerable", "a.py,1{}000,89,", n // 401 + 1),
    ),
    "RULES": many_rules,
    "SCENARIOS": with_counts(
        text("compare counts --weights input", lambda n: lines("scenario,recall", "s{},1", n))
    ),
    "CRITERIA": text("survey --out page --criteria {names}", str),
    "UNITS": text(UNITS, lambda n: lines("unit,x,y", "u{0},1,1{0}", n)),
    "UNIT_COLUMNS": text(
        "efficiency input --inputs {names} --outputs y",
        lambda n: f"unit,y,{names(n)}\nu,1{',1' * n}\n",
    ),
    "UNIT_SPREAD": text(UNITS, lambda n: f"unit,x,y\na,1,1\nb,{n},1\n"),
    "CLASSIFIED_UNITS": text(UNITS + " --classify", lambda n: lines("unit,x,y", "u{0},1,1{0}", n)),
    "EXPERTS": text("weights input", lambda n: pairs(n, 2)),
    "JUDGMENTS": text("weights input --fill-missing", lambda n: pairs(n // 435 + 1, 30)),
    "QUESTIONS": text(f"survey --out page --criteria {names(30)} --scenarios a,b,c,d,e", str),
    "SOURCE_FILE": source_file,
    "LOG_LINE": with_log(long_line),
    "ATTACK_KINDS": with_log(
        text("compare log --truth input", lambda n: lines(FLOWS, "1,2,::1,1,::2,2,attack,k{}", n))
    ),
    "TIMED_CELLS": timed_rows,
    "INCIDENTS": against_incidents(
        lambda n: lines("start,end", "{0},{0}", n), lambda _: "time\n1\n"
    ),
    "STREAMS": against_incidents(
        lambda _: "start,end,stream\n1,2,s0\n", lambda n: lines("time,stream", "1,s{}", n)
    ),
    "DRAWS": text(
        "compare input --replicates 100000",
        lambda n: lines("tool,tp,fp,fn", "t{},1,1,1", n // 100_000 + 1),
    ),
    "RANKED_DRAWS": many_scenarios,
    "REPLICATES": text("compare input --replicates 100001", lambda _: COUNTS),
}


def capped(arguments):
    return subprocess.run(
        [sys.executable, "-m", "detectrank", *arguments.split()],
        capture_output=True,
        text=True,
        timeout=SECONDS,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY)),
    )


@pytest.mark.parametrize("name", LIMITS)
def test_input_past_a_limit_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = capped(INPUTS[name](LIMITS[name].most + 1))
    assert (run.returncode, run.stderr.count("\n")) == (2, 1), run.stderr
    assert f" {LIMITS[name].most:,} {LIMITS[name].unit}" in run.stderr


@pytest.mark.parametrize("name", ["TOOLS", "SETTINGS", "SCENARIOS"])
def test_input_at_a_limit_is_done(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = capped(INPUTS[name](LIMITS[name].most))
    assert (run.returncode, run.stderr) == (0, "")


def test_the_docs_state_each_limit():
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text()
    sizes = {
        name: (each.most // 2**30 or each.most // 2**20) if "bytes" in each.unit else each.most
        for name, each in LIMITS.items()
    }
    assert [name for name, size in sizes.items() if f"| {size:,} " not in page] == []
