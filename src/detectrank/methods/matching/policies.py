"""The matching policies: each is a choice of where, what and how many.

The `owasp` figures are those of the readers in OWASP's BenchmarkUtils (commit e090ef0), and
`realvuln` is the rule of Real-Vuln-Benchmark's scorer (commit cf263ea).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from detectrank.methods.matching.how_many import AnyNumber, HowMany, OneToOne
from detectrank.methods.matching.topics import ByTopic
from detectrank.methods.matching.weaknesses import ByCwe, ToolAdjustment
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


_CHECKMARX_DROPPED = """
    Blind_SQL_Injections CGI_Reflected_XSS_All_Clients CGI_Stored_XSS Client_Side_Injection
    Dynamic_SQL_Queries GWT_DOM_XSS GWT_Reflected_XSS Heuristic_2nd_Order_SQL_Injection
    Heuristic_CGI_Stored_XSS Heuristic_SQL_Injection Heuristic_Stored_XSS
    Improper_Build_Of_Sql_Mapping Potential_GWT_Reflected_XSS Potential_IO_Reflected_XSS_All_Clients
    Potential_I_Reflected_XSS_All_Clients Potential_O_Reflected_XSS_All_ClientsS
    Potential_SQL_Injection Potential_Stored_XSS Potential_UTF7_XSS SQL_Injection_Evasion_Attack
    Second_Order_SQL_Injection Stored_Command_Injection Stored_XSS Suspected_XSS UTF7_XSS
    Unprotected_Cookie
"""

_OWASP_CWES = ByCwe(
    first_only=True,
    skips_categories=("findings-table",),
    also={89: 564},
    needed_tags={"semgrep": "owasp", "spotbugs": "SECURITY"},
    tools={
        "appscan": ToolAdjustment(also={327: 328}),
        "hcl appscan": ToolAdjustment(also={327: 328}),
        "veracode": ToolAdjustment(also={327: 328}),
        "codeql": ToolAdjustment({94: 78, 335: 330}, also={327: 328}),
        "snyk": ToolAdjustment({916: 328, 23: 22}),
        "semgrep": ToolAdjustment({23: 22, 35: 22, 80: 79, 326: 327, 329: 327, 696: 327, 338: 330}),
        "bearer": ToolAdjustment({326: 327, 327: 328}),
        "zap": ToolAdjustment({264: 284}),
        "spotbugs": ToolAdjustment({23: 22, 36: 22, 326: 327}),
        "burp": ToolAdjustment(map_first=True),
        "checkmarx": ToolAdjustment(
            {77: 78, 15: 78, 23: 22, 36: 22, 338: 330},
            dropped=frozenset(_CHECKMARX_DROPPED.split()),
        ),
    },
)
POLICIES = {
    "owasp": Policy("owasp", Where((NumberedTests,), either_end=False), _OWASP_CWES),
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
