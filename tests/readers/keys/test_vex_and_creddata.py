import json

import pytest

from detectrank import InputError
from detectrank.readers.keys.read import read_key
from detectrank.readers.source import open_source

VERDICTS = {"exploitable": True, "in_triage": None}  # the other states of the samples are safe


def key_in(path):
    return read_key([(None, open_source(path))])


def verdicts(key):
    rows = [(case, case.vulnerable) for case in key.cases] + [(c, None) for c in key.unmarked]
    return {(c.package.name, c.package.version, c.advisories[0]): said for c, said in rows}


def openvex(*statements):
    return json.dumps({"@context": "https://openvex.dev/ns/v0.2.0", "statements": statements})


def statement(status, product, *parts, **more):
    products = [{"@id": product, "subcomponents": [{"@id": part} for part in parts]}]
    return {"vulnerability": {"name": "CVE-1"}, "products": products, "status": status, **more}


def test_published_vex_documents_give_their_statements(shared):
    folder = shared / "reference/packages"
    for name, expected in json.loads((folder / "expected.json").read_text())["vex"].items():
        rows = {tuple(row[:3]): VERDICTS.get(row[3], False) for row in expected["rows"]}
        assert verdicts(key_in(folder / name)) == rows


def test_the_latest_statement_holds(write):
    later = statement("affected", "pkg:npm/zip@1", timestamp="2024-01-01T01:00:00Z")
    earlier = statement("not_affected", "pkg:npm/zip@1", timestamp="2024-01-01T02:00:00+05:00")
    assert verdicts(key_in(write("vex", openvex(later, earlier)))) == {("zip", "1", "CVE-1"): True}


def test_a_statement_on_an_image_is_about_any_package(write):
    key = key_in(write("vex", openvex(statement("fixed", "pkg:oci/app"))))
    assert verdicts(key) == {("*", None, "CVE-1"): False}


def test_products_that_disagree_on_a_package_are_refused(write):
    statements = (statement(s, f"pkg:oci/{s}", "pkg:npm/zip@1") for s in ("affected", "fixed"))
    with pytest.raises(InputError, match="both does and does not affect"):
        key_in(write("vex", openvex(*statements)))


def test_cyclonedx_gives_a_case_for_each_version_but_none_for_a_range(write):
    versions = [{"version": "1"}, {"version": "2", "status": "unaffected"}]
    affects = [{"ref": "pkg:npm/zip", "versions": versions}]
    flaw = {"id": "CVE-1", "analysis": {"state": "exploitable"}, "affects": affects}
    text = json.dumps({"bomFormat": "CycloneDX", "vulnerabilities": [flaw]})
    assert list(verdicts(key_in(write("vex", text))).values()) == [True, False]
    with pytest.raises(InputError, match="a range of versions"):
        key_in(write("vex", text.replace('"version": "1"', '"range": "vers:npm/<2"')))


def test_creddata_has_a_case_for_each_place_in_one_project(shared):
    folder = shared / "reference/secrets"
    expected = json.loads((folder / "expected.json").read_text())["creddata"]
    key = key_in(folder / "creddata/*.csv")
    assert len(key.cases) == sum(each["distinct_places"] for each in expected.values())
    assert len({case.file for case in key.cases}) == sum(e["files"] for e in expected.values())
    assert {case.project for case in key.cases} == {None}


def test_a_line_of_creddata_is_vulnerable_if_any_value_on_it_is(write):
    rows = "1,a,3,3,F,Key\n2,a,3,3,T,Key\n3,a,3,3,X,Key\n4,a,5,9,X,Key\n"
    key = key_in(write("meta.csv", f"Id,FilePath,LineStart,LineEnd,GroundTruth,Category\n{rows}"))
    assert [(c.id, c.vulnerable, c.end_line) for c in key.cases] == [
        ("2", True, 3),
        ("4", False, 9),
    ]
