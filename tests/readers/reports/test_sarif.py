import json
import random

import pytest

from detectrank import InputError
from detectrank.readers.reports.formats import read_report
from detectrank.readers.source import open_source
from tests.scanning import read, result, sarif


@pytest.mark.parametrize(
    ("rule", "given", "severity"),
    [
        ({}, {}, "warning"),
        ({"defaultConfiguration": {"level": "note"}}, {}, "note"),
        ({"defaultConfiguration": {"level": "note"}}, {"level": "error"}, "error"),
        ({"properties": {"security-severity": "8.8"}}, {"level": "note"}, "high"),
        ({"properties": {"security-severity": 9}}, {}, "critical"),
        ({}, {"level": "note", "properties": {"issue_severity": "LOW"}}, "LOW"),
    ],
)
def test_severity_is_the_tools_own_or_else_the_level(write, rule, given, severity):
    log = sarif({"ruleId": "R", **given}, rules=[{"id": "R", **rule}])
    assert read(write("r", log)).findings[0].severity == severity


def test_a_rule_is_found_by_guid_by_the_start_of_its_id_and_despite_a_stale_index(write):
    rules = [{"id": n, "guid": f"g{n}", "properties": {"cwe": c}} for n, c in (("A", 1), ("B", 2))]
    results = {"rule": {"guid": "gB"}}, {"ruleId": "B/sub"}, {"ruleId": "B", "ruleIndex": 0}
    assert [f.cwes for f in read(write("r", sarif(*results, rules=rules))).findings] == [(2,)] * 3


def test_a_suppression_counts_only_once_it_is_accepted(write):
    statuses = ("accepted", "underReview", "rejected")
    results = (result("a", 1, 1, suppressions=[{"status": status}]) for status in statuses)
    assert [f.status for f in read(write("r", sarif(*results))).findings] == [
        "suppressed",
        None,
        None,
    ]


def test_bases_that_refer_to_each_other_end(write):
    place = {"physicalLocation": {"artifactLocation": {"uri": "c.py", "uriBaseId": "B"}}}
    bases = {"A": {"uri": "a/", "uriBaseId": "B"}, "B": {"uri": "b/", "uriBaseId": "A"}}
    run = read(write("r", sarif({"locations": [place]}, originalUriBaseIds=bases)))
    assert run.findings[0].file == "a/b/c.py"


@pytest.mark.parametrize("indent", [None, 1])
def test_each_run_gives_its_own_results_and_nothing_that_resembles_them(write, indent):
    pick = random.Random(0)
    decoys = [{"ruleId": "decoy"}] * 30

    def awkward():
        text = pick.choice(("plain", '"results": [{"ruleId": 1}, {"ruleId": 2}]'))
        more = pick.choice(({}, {"message": {"text": text}}, {"x": {"results": decoys}}))
        return result(
            f"f{pick.randrange(9)}.py", pick.randrange(99), [pick.randrange(1, 9)], **more
        )

    runs = [
        {"properties": {"results": decoys}, "results": [awkward() for _ in range(size)]}
        for size in (2, 150, 0, 90)
    ]
    path = write("r", json.dumps({"runs": runs}, indent=indent))
    for run, given in zip(read_report(open_source(path)), runs, strict=True):
        places = [each["locations"][0]["physicalLocation"] for each in given["results"]]
        assert [(f.rule, list(f.cwes), f.file, f.line) for f in run.findings] == [
            (
                r["ruleId"],
                r["properties"]["cwe"],
                p["artifactLocation"]["uri"],
                p["region"]["startLine"],
            )
            for r, p in zip(given["results"], places, strict=True)
        ]


def test_a_large_file_is_read_whole_and_a_fault_in_it_is_placed(write):
    results = [result("a.py", line, 89) for line in range(20_000)]
    assert [f.line for f in read(write("r", sarif(*results))).findings] == list(range(20_000))
    results[15_000]["level"] = []
    with pytest.raises(InputError, match=r"results\[15000\].level"):
        read(write("bad", sarif(*results)))


def test_a_rule_is_found_by_a_former_id_and_by_its_guid_in_either_case(write):
    rules = [
        {"id": "A", "guid": "ab-01", "deprecatedIds": ["old", "B"], "properties": {"cwe": 1}},
        {"id": "B", "properties": {"cwe": 2}},
    ]
    log = sarif({"ruleId": "old"}, {"rule": {"guid": "AB-01"}}, {"ruleId": "B"}, rules=rules)
    assert [finding.cwes for finding in read(write("r", log)).findings] == [(1,), (1,), (2,)]


def test_the_first_location_in_a_file_counts(write):
    places = [{"physicalLocation": {"artifactLocation": {"uri": uri}}} for uri in ("a.py", "b.py")]
    log = sarif({"locations": [{"logicalLocations": [{"name": "f"}]}, *places]})
    assert read(write("r", log)).findings[0].file == "a.py"


def test_results_in_other_files_are_not_taken_for_none(write):
    elsewhere = {"results": [{"location": {"uri": "results.sarif-external-properties"}}]}
    with pytest.raises(InputError, match="external property files"):
        read(write("r", sarif(externalPropertyFileReferences=elsewhere)))
