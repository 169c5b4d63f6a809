from itertools import chain, combinations

import numpy as np
import pytest

import detectrank
from tests.simulated import EXAMPLES
from tests.simulated_rules import Advice, advice_on_log, advice_on_scan

FLAWS, CASES = 150, 400
KEY = {
    "file": ["a.py"] * CASES,
    "line": list(range(1, CASES + 1)),
    "cwe": [89] * CASES,
    "vulnerable": [line <= FLAWS for line in range(1, CASES + 1)],
}
COSTS = {"miss_cost": 2, "alarm_cost": 0, "false_alarm_cost": 1}
RATES = {"good": (0.6, 0.02), "fair": (0.3, 0.05), "noisy": (0.02, 0.4), "idle": (0, 0.1)}


def flagged(seed, rates=RATES):
    """Each rule's lines. Those past the key's are on no case."""
    generator, lines = np.random.default_rng(seed), np.arange(1, CASES + 41)
    return {
        rule: set(lines[generator.random(len(lines)) < np.where(lines <= FLAWS, *own)].tolist())
        for rule, own in rates.items()
    }


def report(rules):
    return [
        {"file": "a.py", "line": line, "cwe": 89, "rule": rule}
        for rule, lines in rules.items()
        for line in sorted(lines)
    ]


def counts(rules, kept):
    lines = set().union(*(rules[rule] for rule in kept))
    caught = sum(line <= FLAWS for line in lines)
    return np.array([caught, sum(line <= CASES for line in lines) - caught])


@pytest.mark.parametrize("complete", [False, True])
def test_a_rules_figures_are_those_of_scans_with_it_alone_and_without_it(complete):
    rules = flagged(0)

    def scanned(names):
        given = report({name: rules[name] for name in names})
        return detectrank.compare(given, truth=KEY, complete_key=complete, intervals=False).tools[0]

    whole = scanned(rules)
    assert [each.rule for each in whole.rules][:2] == ["noisy", "idle"]
    for each in whole.rules:
        alone, rest = scanned([each.rule]), scanned(rules.keys() - {each.rule})
        assert (each.caught, each.false_alarms) == (alone.counts.tp, alone.counts.fp)
        assert each.only_caught == whole.counts.tp - rest.counts.tp
        assert each.only_false_alarms == whole.counts.fp - rest.counts.fp
        assert each.unjudged == alone.unjudged


def test_over_runs_a_rules_figures_are_means():
    runs = [flagged(seed) for seed in range(3)]
    given = {f"ai#{at}": report(rules) for at, rules in enumerate(runs)}
    for each in detectrank.compare(given, truth=KEY, intervals=False).tools[0].rules:
        mean = np.mean([counts(rules, [each.rule]) for rules in runs], 0)
        assert (each.caught, each.false_alarms) == pytest.approx(mean)


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_to_switch_off_are_the_best_of_all_sets(seed):
    rules = flagged(seed)
    (tool,) = detectrank.tune(report(rules), truth=KEY, rules=True, **COSTS).tools
    sets = chain.from_iterable(combinations(rules, size) for size in range(5))
    least = min(counts(rules, kept) @ [-2, 1] + 2 * FLAWS for kept in sets)
    assert (tool.rules_off, tool.best.total_cost) == (["idle", "noisy"], least)
    assert tool.held_out.total_cost >= least


def test_a_choice_of_rules_is_saved_and_opens_again(tmp_path):
    result = detectrank.tune(report(flagged(0)), truth=KEY, rules=True, **COSTS)
    detectrank.report(result, json=tmp_path / "saved.json")
    (tool,) = detectrank.report(tmp_path / "saved.json").tools
    assert (tool.best.setting, tool.rules_off) == ("2 rules off", ["idle", "noisy"])


def test_a_choice_among_rules_that_are_alike_is_not_credited_with_its_luck():
    rates = {f"r{n}": (0.004, 0.005) for n in range(120)}
    tools = [
        detectrank.tune(report(flagged(seed, rates)), truth=KEY, rules=True, **COSTS).tools[0]
        for seed in range(4)
    ]
    for tool in tools:
        promised = (tool.held_out or tool.best).total_cost
        assert promised > 0.93 * tool.points[0].total_cost


def test_rules_can_meet_a_target_that_no_severity_does():
    given = report(flagged(0))
    (tool,) = detectrank.tune(given, truth=KEY, rules=True, max_fpr=0.15).tools
    assert {"idle", "noisy"} <= set(tool.rules_off)
    assert max(tool.best.fpr, tool.held_out.fpr) < 0.15
    assert tool.sample_size == pytest.approx((CASES - FLAWS) * 2 / 3, abs=1)


def test_the_rules_are_written_as_a_plain_list(cli, write, tmp_path):
    rows = "".join(f"a.py,{row['line']},89,{row['rule']}\n" for row in report(flagged(0)))
    key = "".join(f"a.py,{line},89,{line <= FLAWS}\n" for line in KEY["line"])
    files = write("s.csv", f"file,line,cwe,rule\n{rows}"), "--truth"
    files += (write("key.csv", f"file,line,cwe,vulnerable\n{key}"),)
    printed = cli("tune", *files, "--maximize", "f1", "--rules-out", tmp_path / "off.txt").out
    assert (tmp_path / "off.txt").read_text().splitlines()[1:] == ["idle", "noisy"]
    assert "2 rules off" in printed
    command = "tune", *files, "--maximize", "f1", "--rules-out"
    assert cli(*command, tmp_path / "off.txt").status == 0
    own = write("disable.conf", "my-rule\n")
    assert "did not write" in cli(*command, own).refusal
    assert (tmp_path / "disable.conf").read_text() == "my-rule\n"


@pytest.mark.parametrize("truth", ["simulated-flows.csv", "simulated-incidents.csv"])
def test_a_log_with_rules_off_scores_as_one_without_their_alerts(truth, tmp_path):
    log, truth = EXAMPLES / "alerts/simulated-eve.json", EXAMPLES / "alerts" / truth
    (tool,) = detectrank.tune(log, truth=truth, rules=True, maximize="f1").tools
    assert tool.rules_off
    marks = [f'"signature_id":{rule.split(":")[1]},' for rule in tool.rules_off]
    lines = log.read_text().replace('": ', '":').splitlines(keepends=True)
    (tmp_path / "eve.json").write_text("".join(s for s in lines if not any(m in s for m in marks)))
    (rest,) = detectrank.compare(tmp_path / "eve.json", truth=truth, intervals=False).tools
    assert rest.counts.tp == tool.best.counts.tp
    assert rest.metrics["precision"] == pytest.approx(tool.best.precision)


def test_scores_have_no_rules():
    with pytest.raises(detectrank.InputError, match="--rules needs scanner reports"):
        detectrank.tune({"label": [0, 1], "score": [0.1, 0.9]}, maximize="f1", rules=True)


def test_explain_gives_the_rules_that_a_comparison_saves(cli):
    files = EXAMPLES / "scanners/semgrep.json", "--truth", EXAMPLES / "scanners/key.csv"
    rules = cli("explain", *files, "--rules", "--json").json["tools"][0]["rules"]
    assert rules == cli("compare", *files, "--json").json["tools"][0]["rules"]
    assert f"{rules[0]['rule']} raises the most" in cli("explain", *files, "--rules").out
    table = detectrank.explain(files[0], truth=files[2], rules=True).to_frame()
    assert table["false_alarms"].to_list() == [rule["false_alarms"] for rule in rules]


def test_the_luckiest_of_rules_that_all_just_fail_a_target_is_not_advised():
    # In these samples one rule's luck is enough to pass cross-validation.
    for seed in (8, 9, 20, 25):
        assert not advice_on_scan(seed, "borderline", max_fpr=0.1).is_given


def test_rules_that_meet_a_target_only_at_face_value_are_shown_as_that():
    given = report(flagged(0))
    (easy,) = detectrank.tune(given, truth=KEY, rules=True, max_fpr=0.022, confidence=0).tools
    result = detectrank.tune(given, truth=KEY, rules=True, max_fpr=0.022)
    (tool,) = result.tools
    assert (tool.best, tool.rules_off, tool.face_value.counts) == (None, [], easy.best.counts)
    assert "At face value" in repr(result)


def test_enough_rare_rules_go_to_meet_a_target_though_each_seems_clean():
    assert advice_on_scan(0, "rare", max_fpr=0.1) == Advice(is_given=True, misses_target=False)


def test_a_budget_allows_for_the_bursts_of_the_rules_that_stay_on():
    for seed in (10, 15, 22):  # where all rules together seem steady
        assert not advice_on_log(seed, is_bursty=True).misses_target
