import re
from pathlib import Path

import pytest

import detectrank
from detectrank.evidence.scans.matched import match_reports
from detectrank.evidence.scans.reports import open_reports
from detectrank.model.explanation import REASON_ORDER
from detectrank.model.scan import FATE_ORDER
from detectrank.render.fates import FATES, REASONS
from detectrank.render.notes import WORDS, remedy, sentence
from tests.scanning import KEY_HEADER, sarif

SOURCE = Path(detectrank.__file__).parent


def test_every_fate_and_reason_has_its_words():
    assert (tuple(FATES), tuple(REASONS)) == (FATE_ORDER, REASON_ORDER)


def test_every_code_has_its_words():
    source = "".join(path.read_text() for path in SOURCE.rglob("*.py"))
    codes = set(re.findall(r'(?:Note|Problem)\(\s*"([a-z-]+)"', source))
    assert {"unfinished", "stops-early"} <= codes <= WORDS.keys()


@pytest.mark.parametrize("cwe", [None, 89])
def test_a_problem_is_a_code_until_it_is_worded(write, cwe):
    report, key = write("r.sarif", sarif(("z.py", 1, cwe))), KEY_HEADER + "a,a.py,1,89,true\n"
    scored, _, _ = match_reports(open_reports(report, None), {"truth": write("key.csv", key)})
    (problem,) = scored.scans[0].problems
    assert (problem.code, problem.blocking) == (
        "all-outside-key" if cwe else "all-without-cwe",
        True,
    )
    assert sentence(problem).startswith("No finding lies" if cwe else "None of its 1 finding has")
    assert remedy(problem).endswith("--accept-unmatched scores it as it is")
