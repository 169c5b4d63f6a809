import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detectrank.methods.edits.lines import LineMap, LineRange, lines_of
from detectrank.methods.edits.renames import renamed_files


def follow(old, new, first, last=None):
    versions = (lines_of(text.replace("|", "\n").encode()) for text in (old, new))
    return LineMap(*versions).follow(first, last or first)


@pytest.mark.parametrize(
    ("old", "new", "line", "now"),
    [
        ("a|run(x)|b", "1|2|3|a|run(x)|b", 2, LineRange(5, 5, False)),
        ("a|run(x)|b", "a|1|run(x)|2|b", 2, LineRange(3, 3, False)),
        ("a|run(x)|b", "\ufeffa\r|\trun(x) \r|b\r", 2, LineRange(2, 2, False)),
        ("a|run(x)|b", "a|safe()|b", 2, LineRange(2, 2, True)),
        ("a|run(x, y)|b", "a|check()|log()|run(quote(x), y)|b", 2, LineRange(4, 4, True)),
        ("a|run(x)|b", "a|b", 2, None),
        ("a|run(x)|b", "a|one()|two()|b", 2, None),
        ("run(x)", "", 1, None),
        # The same statement in two functions, of which the first is deleted or moved.
        ("def f|run(x)||def g|run(x)", "def g|run(x)", 2, None),
        ("def f|run(x)||def g|run(x)", "def g|run(x)", 5, LineRange(2, 2, False)),
        ("def f|run(x)||def g|run(x)", "def g|run(x)||def f|run(x)", 2, LineRange(5, 5, False)),
        # It was fixed, and a new function below has the same statement.
        (
            "def f| run(x)| end||def h",
            "def f| safe()| end||def g| run(x)| end||def h| run(x)",
            2,
            LineRange(6, 6, True),
        ),
        # Alone in another function, it is no longer the code that was judged.
        ("def f|run(x)|a|b|def g|c|d", "def f|a|b|def g|c|run(x)|d", 2, LineRange(6, 6, True)),
    ],
)
def test_a_line_is_followed_changed_or_gone(old, new, line, now):
    assert follow(old, new, line) == now


def test_a_range_changes_with_any_of_its_lines():
    assert follow("a|b|c|d", "0|a|b|c|d", 2, 3) == LineRange(3, 4, False)
    assert follow("a|b|c|d", "a|b|check|c|d", 2, 3) == LineRange(2, 4, True)
    assert follow("a|b|c|d", "a|b|d", 2, 3) == LineRange(2, 2, True)


@given(st.lists(st.sampled_from(["keep", "keep", "drop", "add"]), max_size=40))
def test_each_line_that_is_kept_is_found_where_it_was_put(steps):
    old = [f"line{at}".encode() for at, step in enumerate(steps) if step != "add"]
    new = [f"line{at}".encode() for at, step in enumerate(steps) if step != "drop"]
    edit = LineMap(old, new)
    for line, text in enumerate(old, 1):
        found = edit.follow(line, line)
        if text in new:
            assert found == LineRange(new.index(text) + 1, new.index(text) + 1, False)
        else:
            assert found is None or found.changed


FEW_WORDS = st.lists(st.sampled_from([b"", b"a", b"b", b"c", b"d", b"e", b"f"]), max_size=15)


@given(FEW_WORDS, FEW_WORDS)
def test_a_line_that_is_called_unchanged_has_the_same_text(old, new):
    edit = LineMap(old, new)
    for line, text in enumerate(old, 1):
        if found := edit.follow(line, line):
            assert 1 <= found.first <= len(new)
            assert found.changed or new[found.first - 1] == text


def test_lines_are_followed_in_a_long_file_where_none_occurs_once():
    old = [b"run(%d)" % each for each in random.Random(0).choices(range(30), k=3000)]
    new = [line for at, line in enumerate(old) if at % 100]
    edit = LineMap(old, new)
    for line in range(51, 3000, 100):
        now = line - 1 - line // 100
        assert edit.follow(line, line) == LineRange(now, now, False)


def test_a_file_is_renamed_to_the_one_that_keeps_most_of_it():
    text = [f"line {number}".encode() for number in range(10)]
    gone = {"a.py": text, "b.py": [b"other", b"text"]}
    added = {"less.py": text[:6], "most.py": [*text[:9], b"new"], "b2.py": [b"text", b"x", b"y"]}
    assert renamed_files(gone, added.items()) == {"a.py": "most.py"}


def test_files_with_the_same_text_are_told_apart_by_their_paths():
    gone = {f"app{number}/views.py": [b"run(x)"] for number in range(50)}
    added = [(f"src/{path}", text) for path, text in gone.items()]
    assert renamed_files(gone, added) == {path: f"src/{path}" for path in gone}
