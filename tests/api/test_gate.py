import json

import polars as pl
import pytest

import detectrank
from tests.simulated import KEY, SCANNERS, score_table


@pytest.fixture
def gate(cli, write):
    """Gate findings on these lines against those on others. Lines 1 to 4 are vulnerable."""
    rows = "".join(f"c{line},a.py,{line},89,{line <= 4}\n" for line in range(1, 9))
    key = write("key.csv", "id,file,line,cwe,vulnerable\n" + rows)

    def report(name, lines):
        results = [
            {
                "properties": {"cwe": "CWE-89"},
                "locations": [
                    {
                        "physicalLocation": {
                            "artifactLocation": {"uri": "a.py"},
                            "region": {"startLine": line},
                        }
                    }
                ],
            }
            for line in lines
        ]
        run = {"tool": {"driver": {"name": "Scan"}}, "results": results}
        return write(name, json.dumps({"version": "2.1.0", "runs": [run]}))

    def gate(before, after, *options):
        saved = write(
            "saved.json", cli("compare", report("old.sarif", before), "--truth", key, "--json").out
        )
        return cli(
            "gate", report("new.sarif", after), "--truth", key, "--baseline", saved, *options
        )

    return gate


@pytest.mark.parametrize(
    ("after", "options", "status"),
    [
        ([1, 2, 5], "", 0),
        ([1, 5], "", 1),
        ([1], "", 1),
        ([1, 2, 5, 6], "", 1),
        ([1, 2, 3, 4, 5, 6], "", 0),
        ([1, 2, 3, 4, 5, 6], "--strict", 1),
        ([1, 3, 5], "", 0),
        ([1, 3, 5], "--strict", 1),
        ([1, 5], "--tolerance 0.25", 0),
        ([1, 2, 5], "--floor recall=0.5 --ceiling fpr=0.25", 0),
        ([1, 2, 5], "--floor Precision=0.7", 1),
        ([1, 2, 5], "--ceiling fpr=0.2", 1),
        ([1, 2, 5], "--floor auc=0", 1),
        ([1, 2, 5], "--floor luck=0", 2),
        ([1, 2, 5], "--match exact", 2),
        ([1, 2, 5], "--line-tolerance 1", 2),
    ],
)
def test_the_exit_status(gate, after, options, status):
    assert gate([1, 2, 5], after, *options.split()).status == status


def test_the_cases_lost_and_gained_are_listed(gate, tmp_path):
    (tool,) = gate([1, 2, 5], [1, 3, 6], "--json", "--markdown", tmp_path / "pr.md").json["tools"]
    changes = [
        tool[kind] for kind in ("lost", "gained", "new_false_alarms", "cleared_false_alarms")
    ]
    assert changes == [["c2"], ["c3"], ["c6"], ["c5"]]
    assert "a.py:2" in (tmp_path / "pr.md").read_text()


def test_a_baseline_from_another_key_or_without_the_tool_never_passes(write):
    baseline = detectrank.compare(SCANNERS[0], truth=KEY)
    with pytest.raises(detectrank.InputError, match="lacks the tool 'Semgrep'"):
        detectrank.gate(SCANNERS[1], truth=KEY, baseline=baseline)
    lines = KEY.read_text().splitlines()
    with pytest.raises(detectrank.InputError, match="another key"):
        detectrank.gate(
            SCANNERS[0], truth=write("less.csv", "\n".join(lines[:-1])), baseline=baseline
        )
    saved_again = write("same.csv", "\r\n".join([*lines[:-2], lines[-1], lines[-2]]))
    assert detectrank.gate(SCANNERS[0], truth=saved_again, baseline=baseline).passed


@pytest.mark.parametrize("lower", [False, True])
def test_a_detector_is_held_to_the_baselines_threshold_and_direction(lower):
    sign = -1 if lower else 1
    table = score_table(one=2 * sign, two=sign)
    baseline = detectrank.compare(table, lower_is_suspicious=lower)
    assert detectrank.gate(table, baseline=baseline).passed
    drifted = table.drop("two").with_columns(pl.col("one") - sign)
    assert not detectrank.gate(drifted, baseline=baseline).passed
    with pytest.raises(detectrank.InputError, match="other cases"):
        detectrank.gate(table.head(300), baseline=baseline)


def test_bandit_passes_whole_and_fails_partial(cli, write, shared):
    folder = shared / "reference/scanners/owasp-python"
    key = "--truth", folder / "expectedresults-0.1.csv"
    saved = write("saved.json", cli("compare", folder / "bandit.sarif", *key, "--json").out)
    assert cli("gate", folder / "bandit.json", *key, "--baseline", saved).status == 0
    partial = cli("gate", folder / "bandit-partial.json", *key, "--baseline", saved, "--json")
    assert (partial.status, len(partial.json["tools"][0]["lost"])) == (1, 114 - 102)


def test_a_detector_respelled_is_still_held_to_its_threshold():
    table = score_table(one=2)
    drifted = table.select("label", One=pl.col("one") - 5)
    assert not detectrank.gate(drifted, baseline=detectrank.compare(table)).passed


def test_strict_sees_a_detectors_lost_attack_whatever_the_tolerance():
    before, after = ({"label": [0, 1, 1, 1], "a": [0, 1, 1, last]} for last in (1, 0))
    options = {"baseline": detectrank.compare(before), "tolerance": 0.5}
    assert detectrank.gate(after, **options).passed
    assert not detectrank.gate(after, strict=True, **options).passed


@pytest.mark.parametrize(("before", "after"), [(0, 1), (1, 2), (1, 0), (1, 1)])
def test_a_key_of_only_safe_cases_gates_false_alarms(write, before, after):
    key = write("key.csv", "id,file,line,cwe,vulnerable\na,a.py,1,89,no\nb,a.py,50,89,no\n")

    def findings(alarms):
        rows = "".join(f"Scan,a.py,{line},89\n" for line in (99, 1, 50)[: alarms + 1])
        return write(f"{alarms}.csv", "tool,file,line,cwe\n" + rows)

    baseline = detectrank.compare(findings(before), truth=key)
    result = detectrank.gate(findings(after), truth=key, baseline=baseline)
    assert result.passed == (after <= before)


def checks_of(result):
    return {check.metric: check.passed for check in result.tools[0].checks}


def test_a_flood_of_false_alarms_fails(cli, shared):
    folder = shared / "cases/verdicts/gate-flood"
    options = "--weights-are-counts", "--base-rate", 0.001, "--baseline", folder / "gate_base.json"
    assert cli("gate", folder / "gate_old.csv", *options, "--strict").status == 0
    run = cli("gate", folder / "gate_new.csv", *options)
    assert run.status == 1
    assert "F1 at a base rate of 0.1% fell from 0.572 to 0.02" in " ".join(run.out.split())


def test_f1_is_checked_at_the_base_rate_that_is_given():
    before, after = (
        {"tool": ["ids"], "tp": [tp], "fp": [fp], "fn": [100 - tp], "tn": [1000 - fp]}
        for tp, fp in ((80, 1), (95, 10))
    )
    baseline = detectrank.compare(before, base_rate=0.001)
    as_counted = detectrank.gate(after, baseline=baseline)
    assert as_counted.passed
    assert "--base-rate 0.001" in as_counted.notes[0]
    rare = detectrank.gate(after, baseline=baseline, base_rate=0.001)
    assert checks_of(rare) == {"recall": True, "informedness": True, "f1": False}
    caught, alarms = 0.001 * 0.95, 0.999 * 0.01
    assert rare.tools[0].checks[-1].value == pytest.approx(2 * caught / (caught + 0.001 + alarms))


def test_a_noisy_rule_is_named_and_fails_only_if_strict(cli, shared):
    folder = shared / "cases/verdicts/gate-noisy-rule"
    options = "--truth", folder / "key.csv", "--baseline", folder / "baseline.json"
    assert cli("gate", folder / "old.csv", *options, "--strict").status == 0
    for strict, status in (((), 0), (("--strict",), 1)):
        run = cli("gate", folder / "new.csv", *options, *strict)
        assert run.status == status
        assert "does not judge: 50, from noisy" in " ".join(run.out.split())


@pytest.fixture
def findings(write):
    """Write a report of findings that are given as RULE:LINE."""

    def findings(text):
        rows = (f"Scan,a.py,89,{each.replace(':', ',')}\n" for each in text.split())
        return write(f"{text.replace(':', '-')}.csv", "tool,file,cwe,rule,line\n" + "".join(rows))

    return findings


@pytest.mark.parametrize(
    ("before", "after", "new"),
    [
        ("sql:1 sql:50 raw:60", "sql:1 sql:53 raw:63", {}),
        ("sql:1 sql:50", "sql:1 sql:80", {"sql": 1}),
        ("sql:20 sql:30 sql:45", "sql:30 sql:45 sql:60", {"sql": 1}),
        ("sql:20 sql:21 sql:22", "sql:21 sql:22 sql:23", {}),
        ("sql:20 sql:25 sql:31 raw:47 sql:60", "sql:22 sql:27 raw:44 sql:57", {}),
        ("sql:20 sql:25 sql:40", "sql:22 sql:27 sql:90", {"sql": 1}),
        ("sql:20", "sql:20 sql:20", {"sql": 1}),
        ("sql:1 sql:50", "sql:1 sql:2 sql:50", {}),
        ("sql:1 sql:50", "sql:1 raw:50", {"raw": 1}),
        ("sql:1 sql:50", "sql:1 sql:51 sql:52 raw:60 raw:61", {"raw": 2, "sql": 2}),
        ("sql:1", "sql:1 raw:9", {"raw": 1}),
    ],
)
def test_findings_that_only_moved_are_not_new(write, findings, before, after, new):
    key = write("key.csv", "file,line,cwe,vulnerable\na.py,1,89,yes\na.py,2,89,yes\na.py,9,89,\n")
    baseline = detectrank.compare(findings(before), truth=key)
    (tool,) = detectrank.gate(findings(after), truth=key, baseline=baseline).tools
    assert list(tool.new_unjudged.items()) == list(new.items())


@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [
        ("b.py:5 c.py:8", "b.py:7 c.py:10", True),
        ("b.py:5 c.py:8", "b.py:7 c.py:30", False),
        ("b.py:5 b.py:8", "c.py:5 c.py:8", True),
        ("x/b.py:5", "y/b.py:5", True),
        ("b.py:5", "c.py:5", False),
    ],
)
@pytest.mark.parametrize("complete_key", [False, True])
def test_strict_tells_a_moved_or_renamed_finding_from_one_in_its_place(
    write, before, after, passes, complete_key
):
    def report(text):
        rows = (f"Scan,89,sql,{each.replace(':', ',')}\n" for each in ("a.py:1", *text.split()))
        return write("scan.csv", "tool,cwe,rule,file,line\n" + "".join(rows))

    key = write("key.csv", "file,line,cwe,vulnerable\na.py,1,89,yes\n")
    given = {"truth": key, "complete_key": complete_key}
    baseline = detectrank.compare(report(before), **given)
    assert detectrank.gate(report(after), baseline=baseline, strict=True, **given).passed == passes


def test_strict_fails_on_a_new_finding_at_an_unmarked_row_of_a_draft(write, findings):
    rows = "a.py,1,89,yes,Scan\na.py,9,89,,Other\n"
    key = write("key.csv", f"file,line,cwe,vulnerable,found_by\n{rows}")
    baseline = detectrank.compare(findings("sql:1"), truth=key)
    result = detectrank.gate(findings("sql:1 sql:9"), truth=key, baseline=baseline, strict=True)
    assert (result.passed, result.tools[0].new_unjudged) == (False, {"sql": 1})


def test_strict_fails_on_a_finding_at_another_route_of_one_page(write):
    def report(page):
        rows = f"Z,89,r,http://shop/a\nZ,89,r,http://shop/index.php?page={page}\n"
        return write("scan.csv", f"tool,cwe,rule,url\n{rows}")

    key = write("key.csv", "url,cwe,vulnerable\n/a,89,yes\n")
    given = {"truth": key, "baseline": detectrank.compare(report("login"), truth=key)}
    passed = [detectrank.gate(report(p), strict=True, **given).passed for p in ("login", "admin")]
    assert passed == [True, False]


def test_what_a_complete_key_counts_as_a_false_alarm_is_not_unjudged(write, findings):
    given = {"truth": write("key.csv", "file,line,cwe,vulnerable\na.py,1,89,yes\n")}
    baseline = detectrank.compare(findings("sql:1"), complete_key=True, **given)
    result = detectrank.gate(findings("sql:1 raw:7"), baseline=baseline, complete_key=True, **given)
    assert (checks_of(result), result.tools[0].new_unjudged) == ({"recall": True, "f1": False}, {})


def in_format_1(result, write, metrics, **counts):
    saved = json.loads(result.to_json())
    saved["tools"][0]["counts"] |= counts
    saved["tools"][0]["metrics"] |= metrics
    return write("old.json", json.dumps(saved | {"format": 1}))


@pytest.mark.parametrize("base_rate", [None, 0.01])
@pytest.mark.parametrize("format_1", [False, True])
def test_a_drafted_key_is_not_checked_by_true_negatives(write, findings, format_1, base_rate):
    rows = "".join(f"a.py,{line},89,{line < 4},Scan\n" for line in range(1, 5))
    key = write("key.csv", "file,line,cwe,vulnerable,found_by\n" + rows)
    baseline = detectrank.compare(findings("sql:1"), truth=key)
    if format_1:
        baseline = in_format_1(baseline, write, {"fpr": 0.0, "informedness": 1 / 3})
    everything = findings("sql:1 sql:2 sql:3 sql:4")
    result = detectrank.gate(everything, truth=key, baseline=baseline, base_rate=base_rate)
    assert checks_of(result) == {"recall": True, "f1": True}


def test_an_unknown_count_that_format_1_saved_as_zero_is_not_checked(write, findings):
    key = write("key.csv", "file,line,cwe,vulnerable\na.py,1,89,yes\n")
    baseline = in_format_1(detectrank.compare(findings("sql:1"), truth=key), write, {}, fp=0)
    result = detectrank.gate(findings("sql:1"), truth=key, baseline=baseline, strict=True)
    assert (result.passed, checks_of(result)) == (True, {"recall": True})


def test_false_alarms_are_counted_where_no_metric_can_show_them(write, findings):
    key = write("key.csv", "file,line,cwe,vulnerable,found_by\na.py,1,89,no,S\na.py,2,89,no,S\n")
    baseline = detectrank.compare(findings("sql:1"), truth=key)
    assert detectrank.gate(findings("sql:2"), truth=key, baseline=baseline).passed
    result = detectrank.gate(findings("sql:1 sql:2"), truth=key, baseline=baseline)
    assert not result.passed
    assert "false alarms rose from 1 to 2" in result.to_markdown()
