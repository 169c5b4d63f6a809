"""What `explain` says."""

from collections import Counter
from collections.abc import Iterator

from detectrank.model.explanation import (
    REASON_ORDER,
    CaseAccount,
    Explanation,
    FindingAccount,
    ToolAccount,
)
from detectrank.model.scan import Case, LedgerEntry
from detectrank.render.case_words import location_of, topic_of
from detectrank.render.document import (
    DASH,
    Block,
    Document,
    Record,
    Section,
    Table,
    Text,
    capitalised,
    series,
)
from detectrank.render.fates import FATES, reason_words
from detectrank.render.numbers import amount
from detectrank.render.views import explain_logs, explain_rules
from detectrank.render.views.incidents import explanation as incidents
from detectrank.render.words import OUTCOMES, shown_name


def document(result: Explanation) -> Document:
    if any(tool.rules for tool in result.tools):
        return explain_rules.document(result)
    if result.logs:
        return explain_logs.document(result.logs, result.asked, result.notes)
    if result.key is None:
        return incidents.document(result)
    if result.asked:
        sections = [
            Section(f"{shown_name(tool)} on {series(result.asked)}", list(_answer(tool)))
            for tool in result.tools
        ]
    else:
        sections = [Section(shown_name(tool), list(_summary(tool))) for tool in result.tools]
        sections += [section for tool in result.tools for section in _lists(tool)]
    key = result.key
    policy = (
        f"Matched to {key.name} by the {key.policy} policy, line tolerance {key.line_tolerance}."
    )
    sections.append(Section("Notes", [Text(note, "note") for note in (policy, *result.notes)]))
    records = [
        *(_record(tool, each) for tool in result.tools for each in tool.cases),
        *(_record(tool, each) for tool in result.tools for each in tool.findings),
    ]
    return Document("Why cases were missed and findings did not match", sections, records)


def _answer(tool: ToolAccount) -> Iterator[Block]:
    for each in tool.cases:
        case = each.case
        truth = "vulnerable" if case.vulnerable else "safe"
        about = (
            part for part in (_wanted(case), _case_place(case)) if case.cwes or part not in case.id
        )
        subject = f"{case.id} ({', '.join((truth, *about))})"
        why = "" if each.flagged else f": {_reason(each)}"
        outcome = "a false alarm" if each.flagged and not case.vulnerable else _outcome(each)
        yield Text(f"{subject} is {outcome}{why}.", "lead")
    if tool.findings:
        yield _findings_table(tool.findings)
    yield from (Text(problem, "warning") for problem in tool.problems)


def _summary(tool: ToolAccount) -> Iterator[Block]:
    missed = [each for each in tool.cases if not each.flagged]
    near = sum(each.finding is not None for each in missed)
    yield Text(
        f"Cases missed: {len(missed):,}, of which {near:,} had a near miss. "
        f"Findings that match no case: {len(tool.findings):,}.",
        "lead",
    )
    yield from (Text(problem, "warning") for problem in tool.problems)
    reasons = Counter(reason_words(each.reason, each.case) for each in missed)
    fates = Counter(FATES[each.finding.fate] for each in tool.findings)
    rows = [("Missed case", f"{capitalised(why)}.", amount(n)) for why, n in reasons.most_common()]
    rows += [("Unmatched finding", why, amount(n)) for why, n in fates.most_common()]
    if rows:
        yield Table(("What", "Why", "Number"), rows, left=(0, 1))


def _lists(tool: ToolAccount) -> Iterator[Section]:
    """Yield the near misses, and as detail all the rest."""
    ranked = sorted(
        tool.cases, key=lambda each: (REASON_ORDER.index(each.reason), each.lines_apart)
    )
    near = [each for each in ranked if each.finding and not each.flagged]
    others = [each for each in ranked if each.flagged or not each.finding]
    if near:
        yield Section(f"Near misses of {tool.name}", [_cases_table(near)])
    if others:
        title = f"Other misses and false alarms of {tool.name}"
        yield Section(title, [_cases_table(others)], detail=True)
    if tool.findings:
        title = f"Unmatched findings of {tool.name}"
        yield Section(title, [_findings_table(tool.findings)], detail=True)


def _cases_table(cases: list[CaseAccount]) -> Table:
    rows = [
        (
            each.case.id,
            _wanted(each.case),
            _finding(each.finding) if each.finding else DASH,
            _outcome(each) if each.flagged else _reason(each),
        )
        for each in cases
    ]
    return Table(("Case", "Wants", "Closest finding", "Why"), rows, left=range(4))


def _findings_table(findings: list[FindingAccount]) -> Table:
    rows = [
        (
            _finding(each.finding),
            each.finding.fate,
            f"{each.case.id} ({_wanted(each.case)})" if each.case else DASH,
            _reason(each) if each.case else FATES[each.finding.fate],
        )
        for each in findings
    ]
    return Table(("Finding", "Fate", "Closest case", "Why"), rows, left=range(4))


def _record(tool: ToolAccount, each: CaseAccount | FindingAccount) -> Record:
    finding = each.finding or LedgerEntry("")
    return {
        "tool": tool.name,
        "incomplete": tool.incomplete,
        "about": "case" if isinstance(each, CaseAccount) else "finding",
        "outcome": _outcome(each) if isinstance(each, CaseAccount) else finding.fate,
        "reason": each.reason,
        "case": each.case.id if each.case else None,
        "case_cwe": _cwes(each.case.cwes) if each.case and each.case.cwes else None,
        "rule": finding.rule,
        "finding_cwe": _cwes(finding.cwes) if finding.cwes else None,
        "location": finding.location,
        "line": finding.line,
        "lines_apart": each.lines_apart,
    }


def _outcome(each: CaseAccount) -> str:
    return OUTCOMES[each.case.vulnerable, each.flagged]


def _reason(each: CaseAccount | FindingAccount) -> str:
    return reason_words(each.reason, each.case, each.lines_apart)


def _wanted(case: Case) -> str:
    return _cwes(case.cwes) if case.cwes else topic_of(case) or "any finding"


def _cwes(cwes: tuple[int, ...]) -> str:
    return "CWE-" + "/".join(map(str, cwes)) if cwes else "no CWE"


def _finding(entry: LedgerEntry) -> str:
    place = _place(entry.location or "no location", entry.line, entry.parameter)
    cwes = f" ({_cwes(entry.cwes)})" if entry.cwes or entry.fate == "no-cwe" else ""
    return f"{entry.rule or 'a finding'}{cwes} at {place}"


def _case_place(case: Case) -> str:
    place = _place(location_of(case) or case.category, case.line, case.parameter)
    return f"{place}-{case.end_line}" if case.end_line not in (None, case.line) else place


def _place(location: str, line: int | None, parameter: str | None) -> str:
    return location + (f":{line}" if line else f" [{parameter}]" if parameter else "")
