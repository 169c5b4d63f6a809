import pytest

from detectrank import InputError, compare
from tests.scanning import KEY_HEADER, flagged, sarif, score

SHOP, BLOG, BOTH = ("shop/cart.py", 1, 89), ("blog/post.py", 1, 79), ("lib/util.py", 1, 22)


@pytest.fixture
def keys(write):
    return [
        write("shop.csv", KEY_HEADER + "1,shop/cart.py,1,89,true\n2,lib/util.py,1,22,true\n"),
        write("blog.csv", KEY_HEADER + "1,blog/post.py,1,79,true\n2,lib/util.py,1,22,false\n"),
    ]


def test_a_tools_reports_are_pooled_and_kept_to_their_project(write, keys):
    one, two = write("1.sarif", sarif(BOTH)), write("2.sarif", sarif(BLOG))
    scored = score([f"mine@shop={one}", f"mine@blog={two}"], keys, group="project")
    assert [scan.name for scan in scored.scans] == ["mine"]
    assert flagged(scored) == ["shop/2", "blog/1"]
    assert scored.groups == [case.project for case in scored.cases] == ["shop"] * 2 + ["blog"] * 2


def test_the_project_is_worked_out_from_the_paths_or_the_files_name(write, keys):
    reports = [write("1.sarif", sarif(SHOP)), write("scan-blog.sarif", sarif(BOTH))]
    scored = score(reports, keys)
    assert ([scan.name for scan in scored.scans], flagged(scored)) == (
        ["Scan"],
        ["shop/1", "blog/2"],
    )


def test_one_report_may_cover_several_projects(write, keys):
    assert flagged(score(write("1.sarif", sarif(SHOP, BLOG)), keys)) == ["shop/1", "blog/1"]
    in_folders = write("2.sarif", sarif(("shop/lib/util.py", 1, 22), ("blog/lib/util.py", 9, 22)))
    assert flagged(score(in_folders, keys)) == ["shop/2"]
    assert flagged(score(f"@shop+blog={write('3.sarif', sarif(SHOP))}", keys)) == ["shop/1"]


def test_an_unclear_or_unknown_project_is_refused(write, keys):
    report = write("1.sarif", sarif(BOTH))
    with pytest.raises(InputError, match=r"which project.*TOOL@PROJECT=PATH"):
        score(report, keys)
    with pytest.raises(InputError, match="no project 'wiki'"):
        score(f"x@wiki={report}", keys)
    with pytest.raises(InputError, match="is ambiguous"):
        score(f"x@shop+blog={report}", keys)


def test_a_missing_report_is_never_a_silent_zero(write, keys):
    report = write("1.sarif", sarif(SHOP))
    with pytest.raises(InputError, match="no report for 'blog'"):
        score(report, keys)
    assert score(report, keys, accept_unmatched=True).scans[0].incomplete


def test_projects_may_be_a_column_or_named_keys(write, keys):
    table = "id,project,file,cwe,vulnerable\na,x,shop/cart.py,89,true\nb,y,blog/post.py,79,true\n"
    report = write("1.sarif", sarif(SHOP, BLOG))
    assert [case.project for case in score(report, write("k.csv", table)).cases] == ["x", "y"]
    assert flagged(score(report, {"s": keys[0], "b": keys[1]})) == ["s/1", "b/1"]


def test_an_at_sign_is_part_of_the_name_where_there_are_no_projects(write, keys):
    assert score(f"scan@2={write('1.sarif', sarif(SHOP))}", keys[0]).scans[0].name == "scan@2"


@pytest.mark.parametrize("options", [{"complete_key": True}, {"match": "realvuln"}])
def test_each_project_has_its_own_figures_and_winner(write, keys, options):
    stray = ("shop/other.py", 5, 89)
    reports = [
        f"a@shop={write('1.sarif', sarif(SHOP, BOTH, stray))}",
        f"a@blog={write('2.sarif', sarif(BOTH))}",
        f"b@shop+blog={write('3.sarif', sarif(SHOP, BLOG))}",
    ]
    result = compare(reports, truth=keys, weights={"recall": 1}, **options)
    parts = {part.name: (part.counts.tp, part.counts.fp) for part in result.tool("a").projects}
    assert (parts, result.tool("a").counts.fp) == ({"blog": (0, 1), "shop": (2, 1)}, 2)
    assert result.rankings[0].winners_by_project == {"blog": ["b"], "shop": ["a"]}


def test_on_a_drafted_key_the_tool_that_found_every_row_is_not_guessing(write):
    spots = [("a.py", line, 89) for line in range(1, 5)]
    rows = "".join(f"{line},a.py,{line},89,{line < 4},wide\n" for line in range(1, 5))
    key = write("key.csv", "id,file,line,cwe,vulnerable,found_by\n" + rows)
    reports = {"wide": write("1.sarif", sarif(*spots)), "narrow": write("2.sarif", sarif(spots[0]))}
    assert compare(reports, truth=key).ranking("business-critical").order[0].tool == "wide"


def rows_of_projects(*projects):
    """Return a draft of two tools, with every third row marked."""
    return [
        {"id": f"{project}{line}", "project": project, "file": "app.py", "line": line, "cwe": 89}
        | {"vulnerable": None if line % 3 else (line % 2 == 0) != (line % 5 == 0)}
        | {"found_by": "b" if line % 2 else "a", "team": f"{project}{line % 6}", "same_as": ""}
        for project in projects
        for line in range(1, 40 if project == "kept" else 23)
    ]


@pytest.mark.parametrize("case", ["draft", "grouped draft", "several places"])
def test_keeping_the_common_projects_gives_the_result_of_a_key_of_just_those(case):
    def findings(start):
        return [{"file": "app.py", "line": line, "cwe": 89} for line in range(start, 40, 2)]

    whole = rows_of_projects("dropped", "kept")
    if case == "several places":
        whole = [{k: v for k, v in row.items() if k != "found_by"} for row in whole]
        whole[0]["same_as"] = "dropped3"
    reports = {"a@kept": findings(2), "b@kept": findings(1)}
    options = {"intervals": False, "group": "team" if case == "grouped draft" else None}
    narrowed = compare(
        reports | {"a@dropped": findings(2)}, truth=whole, missing="common", **options
    )
    alone = compare(
        {name[0]: each for name, each in reports.items()},
        truth=[row for row in whole if row["project"] == "kept"],
        **options,
    )
    assert narrowed.key.estimated_rows == alone.key.estimated_rows
    assert [tool.counts for tool in narrowed.tools] == [tool.counts for tool in alone.tools]
