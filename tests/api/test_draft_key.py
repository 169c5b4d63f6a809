import csv
import io
import json
import shutil
import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st

import detectrank
from detectrank.render.draft import draft_csv
from detectrank.render.notes import worded
from tests.scanning import EXAMPLE, counts, fates, result, sarif, score


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def marked(text, mark):
    rows = [row | {"vulnerable": mark(row)} for row in rows_of(text)]
    out = io.StringIO()
    writer = csv.DictWriter(out, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def test_findings_of_one_weakness_at_one_place_become_one_row(write):
    one = write(
        "1.sarif", sarif(("src/a.py", 5, 22), ("src/a.py", 5, 89), ("src/a.py", 7, 22), tool="A")
    )
    two = write("2.sarif", sarif(("/ci/src/a.py", 5, 23), ("/ci/lib/b.py", 1, 79), tool="B"))

    def rows(**options):
        draft = detectrank.draft_key([one, two], **options)
        return [(row.file, row.line, row.end_line, row.cwe, row.found_by) for row in draft.rows]

    assert rows() == [
        ("lib/b.py", 1, None, "CWE-79", "B"),
        ("src/a.py", 5, None, "CWE-22 CWE-23", "A + B"),
        ("src/a.py", 5, None, "CWE-89", "A"),
        ("src/a.py", 7, None, "CWE-22", "A"),
    ]
    assert rows(line_tolerance=2)[1] == ("src/a.py", 5, 7, "CWE-22 CWE-23", "A + B")


def test_an_unmarked_row_is_estimated_and_is_no_false_alarm_of_a_complete_key(cli, write):
    report = write("r.sarif", sarif(*(("src/a.py", line, 89) for line in (1, 2, 3))))
    draft = cli("key", "draft", report).out
    assert "no row is marked" in cli("explain", report, "--truth", write("k.csv", draft)).refusal
    key = write("k.csv", marked(draft, lambda row: {"1": "yes", "2": "FALSE"}.get(row["line"])))
    scored = score(report, key, complete_key=True)
    assert fates(scored) == ["caught", "false-alarm", "unmarked"]
    (tool,) = detectrank.compare(report, truth=key, complete_key=True).tools
    assert (tool.counts.tp, tool.counts.fp, tool.counts.fn) == (1.5, 1.5, 0)
    assert scored.key.pooled
    assert "relative to what any tool found" in worded(scored.notes[0])


def test_a_draft_holds_no_secret_machine_path_or_formula(cli, write):
    leak = {"RuleID": "=cmd()", "File": "/home/alice/.env", "StartLine": 1, "Secret": "hunter2"}
    leaks = write("leaks.json", json.dumps([leak, leak | {"File": "/opt/=x.py"}]))
    web = write("web.csv", "url,parameter,cwe\nhttps://u:hunter2@site.test/p?k=hunter2,k,79\n")
    run = cli("key", "draft", leaks, web)
    assert "hunter2" not in run.out + run.err
    assert [(row["file"] or row["url"], row["rules"]) for row in rows_of(run.out)] == [
        ("https://site.test/p", ""),
        (".env", "'=cmd()"),
        ("opt/=x.py", "'=cmd()"),
    ]


def test_what_is_left_out_is_said(cli, write):
    passed = result("a.py", 3, 89, kind="pass")
    run = cli("key", "draft", write("r.sarif", sarif(("a.py", 1, 89), ("a.py", 2, None), passed)))
    assert len(rows_of(run.out)) == 1
    assert "1 finding with no CWE" in run.err
    assert "--rule-map" in cli("key", "draft", write("r.sarif", sarif(("a.py", 2, None)))).refusal


def test_a_marked_key_is_never_overwritten(cli, write):
    key = write("key.csv", "hours of marking")
    assert "exists" in cli("key", "draft", EXAMPLE / "bandit.sarif", "--out", key).refusal
    assert key.read_text() == "hours of marking"


def test_projects_get_a_column(write):
    report = write("r.sarif", sarif(("app.py", 1, 89)))
    draft = detectrank.draft_key([f"@shop={report}", f"@blog={report}"])
    assert [(row.project, row.found_by) for row in draft.rows] == [
        ("blog", "Scan"),
        ("shop", "Scan"),
    ]


FINDINGS = st.tuples(
    st.sampled_from(["app.py", "home/app.py", "home/admin/app.py", "-x.py"]),
    st.integers(1, 6),
    st.sampled_from([22, 23, 36, 77, 78, 89]),
)


@given(st.lists(st.lists(FINDINGS, min_size=1), min_size=1, max_size=3), st.integers(0, 2))
def test_each_tool_flags_just_the_rows_that_credit_it(tmp_path_factory, tools, tolerance):
    folder, reports = tmp_path_factory.mktemp("draft"), []
    for number, findings in enumerate(tools):
        reports.append(folder / f"{number}.sarif")
        reports[-1].write_text(sarif(("main.py", 1, 79), *findings, tool=f"T{number}"))
    draft = detectrank.draft_key(reports, line_tolerance=tolerance)
    (folder / "key.csv").write_text(marked(draft_csv(draft), lambda _: "true"))
    for scan in score(reports, folder / "key.csv").scans:
        assert list(scan.settings[0].flagged) == [scan.name in row.found_by for row in draft.rows]


def test_from_two_real_scanners_through_a_marked_draft_to_a_ranking(cli, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE / "app", tmp_path / "app")
    monkeypatch.chdir(tmp_path)
    for command in (
        "bandit -q -r app -f json -o bandit.json --exit-zero",
        "ruff check app --isolated --select S --output-format sarif -o ruff.sarif --exit-zero",
        "ruff check app --isolated --select S --output-format json -o ruff.json --exit-zero",
    ):
        subprocess.run([sys.executable, "-m", *command.split()], check=True)
    assert cli("key", "draft", "bandit.json", "ruff.sarif", "--out", "key.csv").status == 0
    real = [
        row for row in rows_of((EXAMPLE / "key.csv").read_text()) if row["vulnerable"] == "true"
    ]

    def is_real(row):
        lines = (
            range(int(r["line"]), int(r["end_line"]) + 1) for r in real if r["file"] == row["file"]
        )
        return any(int(row["line"]) in each for each in lines)

    key = tmp_path / "key.csv"
    key.write_text(marked(key.read_text(), is_real))
    saved = cli("compare", "bandit.json", "ruff.sarif", "--truth", key, "--json").json
    for tool in saved["tools"]:
        its = [row for row in rows_of(key.read_text()) if tool["name"] in row["found_by"]]
        assert tool["counts"]["tp"] == sum(map(is_real, its)) > 0
        assert tool["counts"]["fp"] == len(its) - tool["counts"]["tp"]
    assert {place["tool"] for place in saved["rankings"][0]["order"]} >= {"Bandit", "ruff"}
    assert any("relative to what any tool found" in note for note in saved["notes"])
    assert counts(score("ruff.json", key)) == counts(score("ruff.sarif", key))
