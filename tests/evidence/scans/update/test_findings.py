from hypothesis import given
from hypothesis import strategies as st

import detectrank
from tests.keys import cells, report, rows_by_id
from tests.scanning import sarif

KEY = """\
id,file,line,cwe,vulnerable,found_by,rules
finding-1,src/calc.py,7,CWE-78,true,A,R78
finding-9,src/db.py,20,CWE-89,false,A,R89
pentest,src/auth.py,5,CWE-287,true,,
"""


def test_a_new_tool_shares_the_marks_and_adds_only_what_is_new(write, tmp_path):
    found = ("calc.py", 7, 95), ("db.py", 20, 89), ("db.py", 20, 79), ("auth.py", 5, 287)
    scan = report(write, *((f"/ci/src/{file}", *at) for file, *at in found), tool="B")
    done = detectrank.update_key(write("key.csv", KEY), scan, out=tmp_path / "new.csv")
    assert (done.added, done.widened, done.new_tools) == (["finding-10"], ["finding-1"], ["B"])
    assert (tmp_path / "new.csv").read_text().splitlines()[1:] == [
        "finding-1,src/calc.py,7,CWE-78 CWE-95,true,A + B,R78 + R95",
        "finding-9,src/db.py,20,CWE-89,false,A + B,R89",
        "pentest,src/auth.py,5,CWE-287,true,,",
        "finding-10,src/db.py,20,CWE-79,,B,R79",
    ]


def test_a_row_that_the_user_split_stays_split(write, tmp_path):
    key = write("key.csv", KEY + "split,src/calc.py,7,CWE-95,false,B,R95\n")
    scan = report(write, ("src/calc.py", 7, 95), tool="B")
    detectrank.update_key(key, scan, out=tmp_path / "new.csv")
    assert (tmp_path / "new.csv").read_text() == key.read_text()
    assert cells(detectrank.compare(scan, truth=key))["caught"] == 0


def test_a_tolerance_joins_a_nearby_finding_to_its_row(write, tmp_path):
    scan = report(write, ("src/db.py", 22, 89), tool="B")
    detectrank.update_key(write("key.csv", KEY), scan, out=tmp_path / "new.csv", line_tolerance=2)
    row = rows_by_id(tmp_path / "new.csv")["finding-9"]
    assert (row["line"], row["end_line"], row["found_by"]) == ("20", "22", "A + B")


def test_pages_and_new_projects_get_rows(write, tmp_path):
    key = write("key.csv", "id,project,url,parameter,cwe,vulnerable\na,shop,/find,q,79,true\n")
    scan = write("zap.csv", "url,parameter,cwe\nhttp://h/find,q,79\nhttp://h/find,page,79\n")
    done = detectrank.update_key(key, [f"z@shop={scan}", f"z@blog={scan}"], out=tmp_path / "n.csv")
    rows = rows_by_id(tmp_path / "n.csv")
    added = [(rows[name]["project"], rows[name]["parameter"]) for name in done.added]
    assert added == [("blog", "page"), ("blog", "q"), ("shop", "page")]
    assert done.now_drafted


FINDINGS = st.lists(
    st.tuples(
        st.sampled_from(["app.py", "src/app.py", "-x.py"]),
        st.integers(1, 4),
        st.sampled_from([22, 23, 78, 95, 89, 915, 79]),
    ),
    max_size=8,
)


@given(FINDINGS, FINDINGS)
def test_every_finding_has_a_row_and_a_second_update_changes_nothing(tmp_path_factory, ours, more):
    folder, scans = tmp_path_factory.mktemp("update"), []
    for tool, findings in (("A", ours), ("B", more)):
        scans.append(folder / f"{tool}.sarif")
        scans[-1].write_text(sarif(("lib/main.py", 1, 79), *findings, tool=tool))
    first, second, third = (folder / f"{number}.csv" for number in range(3))
    detectrank.write_draft(detectrank.draft_key(scans[0]), first)
    first.write_text(first.read_text().replace(",,A", ",true,A"))
    detectrank.update_key(first, scans, out=second)
    assert [row["vulnerable"] for row in rows_by_id(first).values()] == [
        row["vulnerable"] for name, row in rows_by_id(second).items() if name in rows_by_id(first)
    ]
    assert detectrank.update_key(second, scans, out=third).added == []
    assert third.read_text() == second.read_text()
    second.write_text(second.read_text().replace(",,B", ",true,B"))
    assert not any(tool.findings for tool in detectrank.explain(scans, truth=second).tools)
