import pytest

from detectrank import InputError
from tests.scanning import flagged, sarif, score


@pytest.fixture
def flags(write):
    def flags(headings, first, second):
        key = (
            f"Id,FilePath,CWE,Vulnerable,{headings}\na,x.py,798,T,{first}\nb,x.py,798,F,{second}\n"
        )
        return flagged(score(write("r.sarif", sarif(("x.py", 23, 798))), write("key.csv", key)))

    return flags


@pytest.mark.parametrize(
    "heading", ["LineStart", "Line No", "Line No.", "lineno", "Line #", "Lines"]
)
def test_usual_headings_are_the_line(flags, heading):
    assert flags(heading, 23, 40) == ["a"]


def test_line_end_is_the_end_line(flags):
    assert flags("LineStart,LineEnd", "20,25", "40,40") == ["a"]


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [("Zeile", 23, 40), ("Start", 23, ""), ("Position", "L23-L25", "L40"), ("Issue line", 23, 40)],
)
def test_an_unknown_heading_does_not_make_the_key_file_wide(flags, heading, first, second):
    with pytest.raises(InputError, match=f"'{heading}' may hold the cases' lines"):
        flags(heading, first, second)


@pytest.mark.parametrize(
    "columns", [("Priority", 3, 5), ("n", 1, 2), ("Owner", "x", "y"), ("Zeile,line", "23,", "40,")]
)
def test_a_key_of_whole_files_may_have_other_columns(flags, columns):
    assert flags(*columns) == ["a", "b"]
