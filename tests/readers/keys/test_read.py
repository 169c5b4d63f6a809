import json

import polars as pl
import pytest

from detectrank import InputError
from detectrank.model.scan import Case
from detectrank.readers.keys.read import read_key
from detectrank.readers.source import open_source
from tests.readers.keys.samples import JULIET
from tests.scanning import KEY_HEADER, flagged, result, sarif, score

CLEAN = "id,file,line,end_line,cwe,vulnerable\na,src/é.py,3,5,89,true\nb,lib/b.py,,,79,false\n"
CASES = [
    Case("a", True, "CWE-89", (89,), "src/é.py", 3, 5),
    Case("b", False, "CWE-79", (79,), "lib/b.py"),
]


def key_of(given, group=None):
    return read_key([(None, open_source(given))], group)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").encode("cp1252"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Our key\n\nID, Path, Line, CWE, Vulnerable\na, .\\src\\é.py, 3-5, CWE-089, Yes\n,,,,\n"
        "b, lib/b.py, , cwe 79, NO\n",
        CLEAN.replace("src/", "/home/alice/app/src/").replace("lib/", "/home/alice/app/lib/"),
        CLEAN.replace("3,5,89,true", "3.0,5.0,89.0,1"),
    ],
)
def test_a_key_reads_the_same_however_it_was_saved(write, saved):
    assert key_of(write("key", saved)).cases == CASES


def test_a_key_may_be_a_workbook_parquet_or_a_frame(write, tmp_path):
    frame = pl.read_csv(write("key.csv", CLEAN))
    frame.write_excel(tmp_path / "key.xlsx")
    frame.write_parquet(tmp_path / "key.parquet")
    for given in (frame, tmp_path / "key.xlsx", tmp_path / "key.parquet"):
        assert key_of(given).cases == CASES


def test_the_hash_follows_the_cases_and_not_the_file(write):
    def digest(key):
        return score(write("r.sarif", sarif()), write("key.csv", key)).key.sha256

    header, *rows = CLEAN.splitlines()
    assert digest(CLEAN) == digest("\r\n".join([header, *rows[::-1]]).encode("utf-16"))
    assert digest(CLEAN) != digest(CLEAN.replace("false", "true"))


def test_any_column_may_give_the_groups(write):
    key = write(
        "key.csv", "id,file,cwe,vulnerable,Team\na,a.py,89,1,x\nb,b.py,89,,y\nc,c.py,79,0,X\n"
    )
    assert key_of(key, "team").groups == ["x", "x", "y"]  # the unmarked row comes last
    assert key_of(key, "category").groups == ["CWE-89", "CWE-79", "CWE-89"]
    with pytest.raises(InputError, match="no column 'owner'"):
        key_of(key, "owner")


@pytest.mark.parametrize(
    ("key", "message"),
    [
        (
            KEY_HEADER + "a,a.py,1,89,1\na,b.py,1,89,1\n",
            "row 3: the case 'a' is repeated from row 2",
        ),
        (
            "test name,real vulnerability,cwe\nBenchmarkTest01,1,89\nBenchmarkTest1,0,89\n",
            "repeated",
        ),
        (KEY_HEADER + "a,a.py,1,89,maybe\n", "'maybe' is neither true nor false"),
        (KEY_HEADER + "a,a.py,-1,89,1\n", "'-1' is not a line number"),
        (KEY_HEADER + "a,a.py,9-3,89,1\n", "the end line"),
        (KEY_HEADER + "a,a.py,1,,1\n", "column 'cwe': the cell is not a CWE"),
        (KEY_HEADER + "a,,1,89,1\n", "no file or URL"),
        ("id,file\na,a.py\n", "no header with a key's columns"),
        (sarif(), "a scanner's report"),
        ('{"results": []}', "not an answer key"),
        ("<container/>", "no cases"),
    ],
)
def test_a_bad_key_is_refused_with_its_place(write, key, message):
    with pytest.raises(InputError, match=message):
        key_of(write("key", key))


def test_a_juliet_manifest_matches_by_file_name(write):
    report = sarif(("cases/CWE89/s01/CWE89_b.java", 31, 89), ("cases/CWE78_a.java", 7, 78))
    scored = score(write("r.sarif", report), write("manifest.xml", JULIET))
    assert [(c.file, c.line, c.cwes, c.vulnerable, c.project) for c in scored.cases] == [
        ("CWE89_b.java", 31, (89,), True, None),
        ("CWE89_b.java", 60, (89,), False, None),
        ("CWE78_a.java", 7, (78,), True, None),
    ]
    assert flagged(scored) == ["CWE89_b.java:31:CWE-89", "CWE78_a.java:7:CWE-78"]


def test_sard_manifests_in_their_folders_are_one_key(write, tmp_path):
    for test, state in ((1, "bad"), (2, "good")):
        flaw = result("src/main.c", 5, None, ruleId="CWE-121")
        write(f"{test}-v1.0.0/manifest.sarif", sarif(flaw, properties={"state": state}))
    key = key_of(str(tmp_path / "*/manifest.sarif"))
    assert [(case.file, case.cwes, case.vulnerable, case.project) for case in key.cases] == [
        ("1-v1.0.0/src/main.c", (121,), True, None),
        ("2-v1.0.0/src/main.c", (121,), False, None),
    ]


def test_realvuln_keys_name_their_projects(write):
    entry = {"id": "1", "is_vulnerable": True, "file": "app.py", "acceptable_cwes": ["CWE-89"]}
    files = [
        write(f"{repo}.json", json.dumps({"repo_id": repo * 2, "findings": [entry]}))
        for repo in "ab"
    ]
    key = read_key([(None, open_source(file)) for file in files])
    assert (key.policy, [case.id for case in key.cases]) == ("realvuln", ["aa/1", "bb/1"])
