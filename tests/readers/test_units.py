import pytest

from detectrank import InputError, limits
from detectrank.readers.source import open_source
from detectrank.readers.units import choose_columns, read_units

COLUMNS = choose_columns("cost", "found")


@pytest.fixture
def read(write):
    return lambda text, name=None: read_units(open_source(write("u.csv", text)), COLUMNS, name)


@pytest.mark.parametrize(
    "text",
    [
        "team,cost,found\nA,1.5,2\nB,3,4\n",
        "Spending\n\nTeam;Cost;FOUND\r\nA;1,5;2\r\n;;\r\nB;3;4\r\nTotal;4,5;6\r\n",
        "found,cost,year,team\n2,1.5,2020,A\n4,3,2020,B\n",
        "region,Name,cost,found\nnorth,A,1.5,2\nnorth,B,3,4\n",
        ",team,cost,found\n0,A,1.5,2\n1,B,3,4\n",
        ",cost,found\nA,1.5,2\nB,3,4\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_laid_out(read, text):
    units = read(text)
    assert (units.names, units.figures.tolist()) == (["A", "B"], [[1.5, 2], [3, 4]])


def test_names_are_text_or_chosen_or_made_up(read):
    assert read("id,cost,found\n007,1,2\n").names == ["007"]
    assert read("id,cost,found,site\n1,1,2,x\n", name="Site").names == ["x"]
    assert read("year,kind,team,cost,found\n2011,x,A,1,2\n2011,x,B,3,4\n").names == ["A", "B"]
    assert read("cost,found\n1,2\n3,4\n").names == ["Unit 1", "Unit 2"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("B,-1,2", "row 3, column 'cost': '-1' is negative"),
        ("B,1,", "row 3, column 'found': the cell is empty"),
        ("B,lots,2", "row 3, column 'cost': 'lots' is not a number"),
        ("B,0,2", "row 3, column 'cost': the unit has no input"),
        ("A,1,2", "row 3, column 'team': 'A' is repeated"),
        ("B,1e-17,2", "row 3, column 'cost': '1e-17' is too small"),
        ("B,1,1e300", "row 3, column 'found': '1e300' is too large"),
    ],
)
def test_a_bad_cell_is_named_by_row_and_column(read, row, message):
    with pytest.raises(InputError, match=message):
        read(f"team,cost,found\nA,1,2\n{row}\n")


def test_an_unknown_column_is_named_beside_those_there_are(read):
    with pytest.raises(InputError, match=r"no column 'found'.*'team', 'cost', 'fund'"):
        read("team,cost,fund\nA,1,2\n")


def test_too_many_units_are_refused(read):
    with pytest.raises(InputError, match="limit"):
        read("cost,found\n" + "1,2\n" * (limits.UNITS.most + 1))


def test_outputs_to_keep_low_join_the_inputs_whether_or_not_listed_as_outputs():
    columns = choose_columns('"cost, $", staff', ["found", "Leaks"], "leaks,outages")
    assert [(each.name, each.role, each.treated_as) for each in columns] == [
        ("cost, $", "input", "input"),
        ("staff", "input", "input"),
        ("leaks", "output", "input"),
        ("outages", "output", "input"),
        ("found", "output", "output"),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("", "a"), "no input"),
        (("a", "b", "b"), "no output where more is better"),
        (("a,b", "B"), "named twice"),
        (([f"x{n}" for n in range(limits.UNIT_COLUMNS.most)], "y"), "limit"),
    ],
)
def test_columns_that_make_no_model_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        choose_columns(*options)
