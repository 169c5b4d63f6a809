"""The matching policies: each is a choice of where, what and how many.

`realvuln` is the rule of Real-Vuln-Benchmark's scorer (commit cf263ea).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from detectrank.methods.matching.how_many import AnyNumber, HowMany, OneToOne
from detectrank.methods.matching.owasp import OWASP_CWES
from detectrank.methods.matching.topics import ByTopic
from detectrank.methods.matching.weaknesses import ByCwe
from detectrank.methods.matching.what import What
from detectrank.methods.matching.where.index import Where
from detectrank.methods.matching.where.numbered_tests import NumberedTests
from detectrank.methods.matching.where.places import LineRule
from detectrank.model.scan import Case


@dataclass(frozen=True)
class Policy:
    name: str
    where: Where = field(default_factory=Where)
    what: What = field(default_factory=ByCwe)
    how_many: HowMany = field(default_factory=AnyNumber)
    complete_key: bool = False  # a finding that matches no case is a false alarm

    @property
    def line_tolerance(self) -> int:
        return self.where.lines.tolerance

    def for_cases(self, cases: Sequence[Case]) -> "Policy":
        """Return the policy, widened if some of these cases have no CWE."""
        with_cwes = sum([bool(case.cwes) for case in cases])
        if with_cwes == len(cases) or isinstance(self.what, ByTopic):
            return self
        return replace(self, what=ByTopic(self.what if with_cwes else None))


POLICIES = {
    "owasp": Policy("owasp", Where((NumberedTests,), either_end=False), OWASP_CWES),
    "related": Policy("related", what=ByCwe(related=True)),
    "exact": Policy("exact"),
    "realvuln": Policy(
        "realvuln",
        Where(lines=LineRule(10, nearest_only=False, needs_line=False, ranges=False)),
        ByCwe(one_finding_each=True),
        OneToOne(),
        complete_key=True,
    ),
}
