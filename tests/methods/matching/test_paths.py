import pytest

from detectrank import InputError
from detectrank.methods.matching.where.paths import KeyFiles
from tests.scanning import KEY_HEADER, flagged, problems, sarif, score

KEY = ["app.py", "src/app.py", "src/db/users.py", "src/db/orders.py", "src/web/users.py"]


@pytest.mark.parametrize(
    "expected",
    [
        {"./src/app.py": "src/app.py", "src\\db\\..\\app.py": "src/app.py", "app.py": "app.py"},
        {"/ci/src/app.py": "src/app.py", "/ci/app.py": "app.py", "/ci/tests/app.py": None},
        {"/ci/app.py": "app.py", "/ci/tests/app.py": None},
        {"/ci/src/db/users.py": "src/db/users.py", "/usr/lib/flask/app.py": None},
        {"/one/src/db/users.py": "src/db/users.py", "/two/src/db/orders.py": "src/db/orders.py"},
        {"C:\\Work\\SRC\\db\\Users.py": "src/db/users.py"},
        {"file:///C:/my%20work/src/db/users.py": "src/db/users.py"},
        {"/work/SRC/db/users.py": None, "/work/oldsrc/db/orders.py": None},
        {"repo/src/db/users.py": "src/db/users.py", "../repo/src/db/orders.py": "src/db/orders.py"},
        {"src/db/users.py": "src/db/users.py", "vendor/src/db/orders.py": None, "orders.py": None},
        {"src/db/other.py": None, "vendor/src/db/orders.py": None},
        {"db/users.py": "src/db/users.py", "web/users.py": "src/web/users.py"},
        {"orders.py": "src/db/orders.py", "users.py": "src/db/users.py"},
        {"db/users.py": None, "src/new.py": None},
    ],
)
def test_a_reports_paths_are_resolved_together(expected):
    for paths in (list(expected), list(expected)[::-1]):
        found = KeyFiles(KEY, None).resolve(paths)
        assert {path: found.files.get(path) for path in paths} == expected
        assert not found.ambiguous


@pytest.mark.parametrize(
    "paths",
    [["users.py"], ["tests/app.py"], ["/a/src/db/users.py", "/b/src/db/users.py"]],
)
def test_an_ambiguous_path_is_not_guessed(paths):
    found = KeyFiles(KEY, None).resolve(paths)
    assert (found.files, list(found.ambiguous)) == ({}, paths)


MOUNTED = ["app.py", "src/app.py", "src/db.py"]
MONOREPO = ["src/a.js", "api/src/a.js", "api/src/b.js", "api/src/c.js", "web/src/d.js"]
TEMPLATES = ["a.json", "net/b.json", "store/c.json"]
MODULES = ["a/src/org/A.java", "b/src/org/B.java"]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        (MOUNTED, {"/src/app.py": "?"}),
        (MOUNTED, {"/src/app.py": "app.py", "/src/src/db.py": "src/db.py"}),
        (MOUNTED, {"/ci/src/app.py": "src/app.py", "/ci/lib/other.py": None}),
        (MOUNTED[1:], {"/src/app.py": "?", "/src/src/db.py": "?"}),
        (MONOREPO, {f"src/{name}.js": f"api/src/{name}.js" for name in "abc"}),
        (MONOREPO, {f"/scan/src/{name}.js": f"api/src/{name}.js" for name in "abc"}),
        (MONOREPO, {"src/a.js": "?", "src/b.js": "?"}),
        (MONOREPO, {"src/a.js": "src/a.js", "src/d.js": None}),
        (MONOREPO, {"src/b.js": "?", "src/d.js": "?"}),
        (MONOREPO, {"src/b.js": "api/src/b.js", "src/c.js": "api/src/c.js", "src/d.js": "?"}),
        (MODULES, {"org/A.java": MODULES[0], "org/B.java": MODULES[1]}),
        (TEMPLATES, {f"/scan/{file[-6:]}": file for file in TEMPLATES}),
        (TEMPLATES, {"/scan/a.json": "a.json", "/scan/b.json": "?"}),
    ],
)
def test_mounts_packages_and_bare_names_are_matched_or_left_in_doubt(key, expected):
    found = KeyFiles(key, None).resolve(list(expected))
    outcomes = dict.fromkeys(expected) | dict.fromkeys(found.ambiguous, "?") | found.files
    assert outcomes == expected


def test_an_ambiguous_path_that_would_change_a_count_is_named(write):
    key = write("key.csv", KEY_HEADER + "a,a/util.py,1,89,true\nb,b/util.py,1,89,false\n")
    report = write("r.sarif", sarif(("util.py", 1, 89)))
    with pytest.raises(InputError, match=r"'util.py' is ambiguous.*'a/util.py', 'b/util.py'"):
        score(report, key)
    assert not flagged(score(report, key, accept_unmatched=True))
    anchored = score(write("r.sarif", sarif(("util.py", 1, 89), ("a/util.py", 1, 89))), key)
    assert flagged(anchored) == ["a"]
    assert "'util.py' is ambiguous" in problems(anchored.scans[0])[0]
