import pytest

from detectrank import InputError
from detectrank.readers.keys.read import read_key
from detectrank.readers.source import open_source
from tests.scanning import counts, result, sarif, score

JULIET = "CWE23_Path__tcp_01.java"


def manifest(file, lines, state):
    places = [result(file, line, None)["locations"][0] for line in lines]
    return sarif({"ruleId": "CWE-23", "locations": places}, properties={"state": state})


def lines_of(path):
    key = read_key([(None, open_source(path))])
    return [case.line for case in key.cases], [place.line for place in key.other_places]


@pytest.mark.parametrize(
    ("file", "lines", "state", "expected"),
    [
        (JULIET, [5, 9], "mixed", ([9], [5])),
        (JULIET, [5, 7, 9], "bad", ([9], [5, 7])),
        ("main.c", [5, 9], "bad", ([9], [5])),
        ("overrun.c", [5, 7, 9], "bad", ([5, 7, 9], [])),
        ("01.w_Defects/overrun.c", [5, 9], "bad", ([5, 9], [])),
    ],
)
def test_a_flow_is_one_flaw_and_a_list_is_several(write, file, lines, state, expected):
    assert lines_of(write("manifest.sarif", manifest(file, lines, state))) == expected


@pytest.mark.parametrize("lines", [[5], [9], [5, 9]])
def test_a_finding_at_the_source_or_the_sink_catches_the_flaw_once(write, lines):
    report = write("r", sarif(*((JULIET, line, 23) for line in lines)))
    scored = score(report, write("manifest.sarif", manifest(JULIET, [5, 9], "mixed")))
    assert (counts(scored)["tp"], counts(scored)["fn"]) == (1, 0)


def test_nists_own_manifest_has_one_flaw(shared):
    path = shared / "reference/scanners/more-formats/juliet-manifest.sarif"
    assert lines_of(path) == ([120], [57])


def _test_case(file):
    flaws = '<flaw line="5" name="CWE-023: Path"/><flaw line="9" name="CWE-023: Path"/>'
    return f'<testcase><file path="{file}">{flaws}</file></testcase>'


@pytest.mark.parametrize(("file", "expected"), [(JULIET, ([9], [5])), ("main.c", ([5, 9], []))])
def test_only_juliets_test_cases_have_one_flaw_each_in_xml(write, file, expected):
    assert lines_of(write("m.xml", f"<container>{_test_case(file)}</container>")) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_stray_closing_tag_is_passed_over_but_not_a_missing_end(write, encoding):
    start = f'<?xml version="1.0" encoding="{encoding}"?><container>'
    text = f"{start}{_test_case(JULIET)}\n</testcase>\n{_test_case('CWE23_b_01.java')}"
    assert lines_of(write("m.xml", f"{text}</container>".encode(encoding))) == ([9, 9], [5, 5])
    with pytest.raises(InputError, match="line 3"):
        lines_of(write("m.xml", text.encode(encoding)))
