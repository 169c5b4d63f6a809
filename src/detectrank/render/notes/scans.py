"""The words for the problems and notes of scanner reports, by their codes."""

from collections.abc import Callable, Sequence

from detectrank.errors import counted, listed, quoted


def _unread(files: int) -> str:
    return f"the scanner could not fully read {counted(files, 'file')}"


def _ambiguous(
    path: str, more: int, options: Sequence[tuple[str | None, str]], kind: str = "path"
) -> str:
    files = [f"{project}: {file}" if project else file for project, file in options]
    others = f" (and {more:,} more like it)" if more else ""
    return f"the {kind} {quoted(path)}{others} is ambiguous: it may be the key's {listed(files, 4)}"


def _outside_key(theirs: str | None, ours: str, some_without_cwe: bool) -> str:
    which = "finding with a CWE" if some_without_cwe else "finding"
    has = quoted(theirs) if theirs else "no location"
    examples = f"it has {has}; the key has {quoted(ours)}"
    return f"no {which} lies in a file, URL or package of the key ({examples})"


def _unused_rule_map(tools: Sequence[str], rules: Sequence[str]) -> str:
    their_rules = f"the rules {listed(rules, 3)}" if rules else "no rule"
    their_tools = f"the tools {listed(tools, 3)}" if tools else "no tool"
    return (
        f"The rule map matches no finding (the reports name {their_tools} and {their_rules}), "
        "so it changes nothing."
    )


def _no_safe_cases(complete: bool) -> str:
    hint = "" if complete else " Findings outside it are false alarms only with --complete-key."
    return f"The key has no safe cases, so there are no true negatives.{hint}"


# A problem is a clause, to follow a file's name or a project's. A note is a whole sentence.
WORDS: dict[str, Callable[..., str]] = {
    # What the scanner left out
    "unfinished": lambda: "the scanner says that it did not finish",
    "scanner-errors": lambda errors: f"the scanner reported {counted(errors, 'error')}",
    "nothing-read": lambda files: f"the scan did not run: {_unread(len(files))} of the key",
    "unread-in-key": lambda files: f"{_unread(len(files))} of the key ({listed(files, 2)})",
    "unread-outside-key": lambda files: f"{_unread(files)} outside the key",
    "missing-pages": lambda here, total: (
        f"the report holds {here:,} of {total:,} findings; "
        "export them all, or give every page the same NAME="
    ),
    "missing-projects": lambda tool, projects: (
        f"{quoted(tool)} has no report for {listed(projects)}, so all is missed there"
    ),
    # Why a report and a key do not meet
    "key-out-of-date": lambda findings: (
        f"the key looks out of date: {findings:,} findings have moved off its lines"
    ),
    "other-lines": lambda cases, lines: (
        f"it reports the weakness of {counted(cases, 'missed case')} within "
        f"{counted(lines, 'line')} of the one line that the key gives"
    ),
    "ambiguous-path": _ambiguous,
    "ambiguous-host": lambda path, more, options: (
        f"the report or the key covers several hosts, so {_ambiguous(path, more, options, 'URL')}"
    ),
    "namesake-path": lambda **values: (
        f"{_ambiguous(**values)}, but is read as another file, going by the report's other paths"
    ),
    "all-filtered": lambda policy: f"the {policy} policy leaves out every finding that has a CWE",
    "all-without-cwe": lambda findings, rules: (
        f"none of its {counted(findings, 'finding')} has a CWE (rules {listed(rules, 2)})"
    ),
    "some-without-cwe": lambda findings, rules: (
        f"{counted(findings, 'finding')} with no CWE cannot match a case "
        f"(rules {listed(rules, 2)}); --rule-map can give them one"
    ),
    "all-outside-key": _outside_key,
    "no-match": lambda: "no finding matches a case; detectrank explain shows the near misses",
    "agrees-by-chance": lambda: (
        "its CWEs agree with the key's no more than chance would have it; check that "
        "the key is for the version of the benchmark that was scanned"
    ),
    "other-benchmark": lambda sign: (
        f"the report is of another benchmark: {WORDS[sign.code](**sign.values)}"
    ),
    # The signs of another benchmark
    "other-language": lambda theirs, ours: (
        f"its findings are in {theirs} files, and the key is for {ours}"
    ),
    "other-categories": lambda: "its URLs put the tests in other categories than the key does",
    "tests-beyond-key": lambda test: f"it names tests that the key lacks, such as {quoted(test)}",
    "stops-early": lambda test: (
        f"it stops at {quoted(test)}, and its CWEs agree with the key's only by chance"
    ),
    "test-missing": lambda test: f"it has no row for {quoted(test)}",
    "test-differs": lambda test: f"it and the key disagree on what {quoted(test)} is",
    # Notes on a key and its reports
    "drafted-key": lambda: (
        "The key was drafted from the tools' findings, so recall is relative to what any tool "
        "found, and the safe cases are only those that some tool flagged."
    ),
    "unmarked-rows": lambda rows: (
        f"Left out, as neither vulnerable nor safe: {counted(rows, 'unmarked row')} of the key."
    ),
    "marked-in-order": lambda marks: (
        f"{marks:,} marks lie side by side, so they are no random sample and tell little of the "
        "other rows."
    ),
    "strata-without-marks": lambda rows: (
        f"For {counted(rows, 'row')}, no row that the same tools raised is marked yet, so the "
        "estimate there is a guess, and the intervals allow for that."
    ),
    "no-safe-cases": _no_safe_cases,
    "rule-map-unused": _unused_rule_map,
    "reports-pooled": lambda tool, reports: (
        f"{tool} is {reports} reports taken together, as they share a name."
    ),
    "by-project": lambda projects: (
        f"How sure means on another project: the {projects:,} projects were resampled whole."
    ),
    "common-projects": lambda kept, left_out, tools: (
        f"Only the {counted(kept, 'project')} that every tool has are counted. Left out: "
        f"{listed(left_out, 4)}, for want of reports from {listed(tools, 12)}."
    ),
    "missed-projects": lambda tools: (
        "Projects without a report count as all missed: "
        f"{', '.join(f'{projects:,} for {tool}' for tool, projects in tools)}."
    ),
    "runs-by-file-name": lambda tools: (
        f"Going by their files' names, reports were taken as runs of {listed(tools)}. "
        "To rank them apart, name each as NAME=PATH."
    ),
    # Notes on a draft
    "draft-without-cwe": lambda tool, findings, rules: (
        f"Left out for {tool}: {counted(findings, 'finding')} with no CWE "
        f"(rules {listed(rules, 3)}); --rule-map can give them one."
    ),
    "draft-without-place": lambda tool, findings: (
        f"Left out for {tool}: {counted(findings, 'finding')} with no file or URL."
    ),
    "draft-incomplete": lambda tool: f"The scan by {tool} is incomplete: its report lists errors.",
    # Notes on a gate
    "not-checked": lambda tools: f"In the baseline but not checked: {listed(tools)}.",
    "baseline-without-dismissed": lambda: (
        "Dismissed findings are left out, as they were in the baseline."
    ),
    "baseline-base-rate": lambda rate: (
        f"F1 is checked as counted. The baseline had --base-rate {rate:g}."
    ),
}
REMEDIES = {
    "key-out-of-date": "Bring the key up to date with detectrank key update",
    "missing-pages": "Give every page of the report",
    "other-lines": "Say with --line-tolerance how many lines off a finding may be",
    "nothing-read": "Fix that and scan again",
    "missing-projects": (
        "Add it as TOOL@PROJECT=PATH (TOOL@A+B=PATH for a report of several), or pass "
        "--missing missed to count it so, or --missing common to keep the projects that all have"
    ),
    "ambiguous-path": "Scan from the folder at which the key's paths start",
    "ambiguous-host": "Write the key's URLs with the hosts that were scanned",
    "all-filtered": "Use --match related, name the rules in --rule-map, or give a key of packages",
    "all-without-cwe": "Give --rule-map a table of rule and cwe that has these rules",
    "all-outside-key": "Check that the report and the key are of the same code",
    "other-benchmark": "Use its own key",
}
