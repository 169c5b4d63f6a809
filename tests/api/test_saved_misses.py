"""A comparison saves the reasons that `explain` gives."""

from collections import Counter

import detectrank


def test_the_reasons_for_real_misses_are_those_of_explain(shared):
    folder = shared / "reference/scanners/owasp-python"
    reports = [folder / "bandit.sarif", folder / "bearer.json"]
    key = folder / "expectedresults-0.1.csv"
    compared = detectrank.compare(*reports, truth=key, intervals=False)
    for tool, told in zip(
        compared.tools, detectrank.explain(reports, truth=key).tools, strict=True
    ):
        saved = {
            m.case: (m.reason, None if m.finding is None else tool.ledger[m.finding], m.lines_apart)
            for m in tool.misses
        }
        assert saved == {
            each.case.id: (each.reason, each.finding, each.lines_apart)
            for each in told.cases
            if not each.flagged and each.reason != "nothing"
        }
    assert Counter(miss.reason for miss in compared.tools[1].misses)["unread"] == 315
