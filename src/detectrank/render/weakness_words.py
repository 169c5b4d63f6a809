"""A weakness in words: MITRE's name for it, and the question that a mark answers."""

from functools import cache
from pathlib import Path

_QUESTIONS = {
    (22, 23, 35, 36, 73): "Can outside input make this path leave the folder that was meant?",
    (77, 78, 88): "Can outside input change which command runs, or its arguments?",
    (79, 80, 116): "Can outside input reach a page without being escaped for where it lands?",
    (89, 564, 943): "Can outside input change the query itself, and not just a value in it?",
    (90,): "Can outside input change the LDAP filter itself, and not just a value in it?",
    (643,): "Can outside input change the XPath expression, and not just a value in it?",
    (94, 95, 96, 1336): "Can outside input be run as code, or as a template?",
    (113, 117): "Can outside input put a line break into this header or log?",
    (200, 209, 532): "Can someone who should not see this information get to see it?",
    (259, 321, 798): "Is this a real credential, and not a placeholder or a test's?",
    (295,): "Could an impostor's certificate be accepted here, outside a test?",
    (306, 639, 862, 863): "Can someone reach this data or action without the right to?",
    (319,): "Does something sensitive cross a network here without encryption?",
    (326, 327, 328, 916): "Does anything's security rest on this weak algorithm or key?",
    (330, 338): "Would it do harm if someone could predict this value?",
    (352,): "Can another site make a signed-in browser change something here?",
    (377, 732): "Can another user of the machine read or replace this file?",
    (400, 1333): "Can outside input make this take far too much time or memory?",
    (489,): "Can this debugging aid be on in production?",
    (501,): "Is outside input stored, unchecked, where other code will trust it?",
    (502,): "Can outside input reach a loader that builds any object it is told to?",
    (601,): "Can outside input send the user on to another site?",
    (611, 776): "Is XML from outside parsed with entities switched on?",
    (614, 1004): "Does this cookie hold something sensitive, and lack the flag?",
    (918,): "Can outside input choose which host the server calls?",
}
_QUESTION_OF = {cwe: question for cwes, question in _QUESTIONS.items() for cwe in cwes}


def weakness_name(cwe: int) -> str:
    return _names().get(cwe, f"CWE-{cwe}")


def question_of(cwe: int) -> str:
    return _QUESTION_OF.get(cwe, "")


@cache
def _names() -> dict[int, str]:
    lines = Path(__file__).with_name("cwe_names.txt").read_text("utf-8").splitlines()
    rows = (line.split(" ", 1) for line in lines if not line.startswith("#"))
    return {int(number): name for number, name in rows}
