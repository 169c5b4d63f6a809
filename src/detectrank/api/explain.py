"""Why a case was missed, or a finding did not match."""

import re
from collections.abc import Sequence
from typing import Unpack, cast

from detectrank.api.argument_types import type_checked
from detectrank.api.explain_flows import explain_flows
from detectrank.api.explain_incidents import explain_incidents, is_over_time
from detectrank.api.explain_rules import explain_rules
from detectrank.api.inputs import in_words, refuse_blocking, sentences
from detectrank.errors import InputError, listed, quoted
from detectrank.evidence.inputs import Request
from detectrank.evidence.load import load_opened, open_inputs
from detectrank.evidence.options import ExplainOptions, InputOptions
from detectrank.evidence.scans.matched import match_reports
from detectrank.methods.matching.near_misses import accounts
from detectrank.methods.matching.where.files import lines_apart
from detectrank.methods.metric_options import MetricOptions
from detectrank.model.arguments import TableInput
from detectrank.model.explanation import Explanation, ToolAccount
from detectrank.model.locations import shown_path, tidy_path
from detectrank.model.names import normalise
from detectrank.model.scan import Case
from detectrank.model.urls import shown_url


@type_checked
def explain(
    reports: TableInput,
    *,
    case: str | Sequence[str] = (),
    at: str | None = None,
    rules: bool = False,
    accept_unmatched: bool = True,
    **options: Unpack[ExplainOptions],
) -> Explanation:
    """Return each tool's misses, false alarms and unmatched findings, with their near misses.

    Parameters
    ----------
    reports
        Scanner reports, alert logs or time-stamped scores: a path, ``"NAME=PATH"``, a data frame,
        or a list or mapping of those.
    case
        Only these cases, by id or by advisory; or these incidents, by name.
    at
        Only the cases and findings at ``FILE``, ``FILE:LINE``, a URL, a package or a resource;
        or the flows and alerts at ``ADDRESS`` or ``ADDRESS:PORT``.
    rules
        Give each rule's catches and false alarms in place of all that.
    accept_unmatched
        Explain a report even if it cannot be matched to the key.

    Examples
    --------
    >>> key = [{"file": "app.py", "line": 7, "cwe": 89, "vulnerable": True}]
    >>> findings = [{"file": "app.py", "line": 9, "cwe": 89}]
    >>> (missed,) = detectrank.explain(findings, truth=key).tools[0].cases
    >>> missed.reason, missed.lines_apart
    ('other-line', 2)
    """
    if not (opened := open_inputs(reports, options.get("sheet"))):
        raise InputError("no report was given", "Name at least one scanner's report or alert log")
    case = [case] if isinstance(case, str) else case
    if rules and (case or at):
        raise InputError("--rules counts all the cases", "Leave out --case and --at")
    if rules or all(is_over_time(source) for _, source in opened):
        reading = cast(InputOptions, {**options, "accept_unmatched": accept_unmatched})
        loaded = load_opened(opened, Request(options=reading, metrics=MetricOptions()))
        if not accept_unmatched:
            refuse_blocking(loaded.problems)
        if rules:
            return explain_rules(loaded)
        return (explain_flows if loaded.has_flows else explain_incidents)(loaded, case, at)
    scored, key, policy = match_reports(opened, options)
    if not accept_unmatched:
        refuse_blocking(problem for scan in scored.scans for problem in scan.problems)
    asked = _ids(case, scored.cases)
    where, line = _place(at)

    def is_there(location: str | None) -> bool:
        names = (location, location.rpartition("@")[0]) if location else ()  # a package's too
        return any(f"/{name}".endswith(f"/{where.lstrip('/')}") for name in names if where)

    def is_asked(each: Case) -> bool:
        there = any(
            map(is_there, (each.file, each.url, each.id, each.resource, str(each.package or "")))
        )
        return each.id in asked or (there and not lines_apart(each, line))

    tools = []
    for scan in scored.scans:
        cases, findings = accounts(scan, scored.cases, key, policy)
        if asked or where:
            cases = [each for each in cases if is_asked(each.case)]
            findings = [
                each
                for each in findings
                if (each.case and is_asked(each.case))
                or (is_there(each.finding.location) and line in (None, each.finding.line))
            ]
        else:
            cases = [each for each in cases if each.flagged != each.case.vulnerable]
            findings = [each for each in findings if not each.finding.cases]
        problems = sentences(scan.problems)
        tools.append(ToolAccount(scan.name, cases, findings, problems, scan.incomplete))
    place = [f"{where}:{line}" if line else where] if where else []
    if place and not any(tool.cases or tool.findings for tool in tools):
        cause = f"there is no case or finding at {quoted(place[0])}"
        raise InputError(cause, "Write the path as the key does")
    return Explanation(
        inputs=scored.inputs,
        notes=in_words(scored.notes),
        key=scored.key,
        asked=asked + place,
        tools=tools,
    )


def _ids(asked: Sequence[str], cases: list[Case]) -> list[str]:
    ids = [case.id for case in cases]
    found = []
    for name in asked:
        same = [name] if name in ids else [i for i in ids if normalise(i) == normalise(name)]
        same = same or [
            c.id for c in cases if name.upper() in map(str.upper, c.advisories + c.reported_aliases)
        ]
        if not same:
            raise InputError(f"the key has no case {quoted(name)}", f"Its ids are {listed(ids, 3)}")
        found += same
    return found


def _place(at: str | None) -> tuple[str | None, int | None]:
    if not at:
        return None, None
    if "://" in at:
        return shown_url(at), None
    numbered = re.fullmatch(r"(.+):(\d{1,9})", at)
    path = tidy_path(numbered[1] if numbered else at)
    return shown_path(path), int(numbered[2]) if numbered else None
