"""Where each line of a file is after an edit.

LineRange that occur once in each version are paired, and then their equal neighbours, which follows
a block that moved. `difflib` pairs what is left between those.
"""

import re
from bisect import bisect
from collections import Counter
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

_ALIKE = 0.5  # the similarity from which a line is taken for an edit of another
_WORD = re.compile(rb"\w+")
_LONGEST_BLOCK = 200  # lines
_RUN = 6  # lines
_NEAREST = 20  # the lines to each side among which an edited line is sought
_COMPARED_BYTES = 300  # of a line; a minified file has very long ones
_EXACT_PAIRS = 250_000  # in a larger stretch difflib skips frequent lines, or it would be quadratic


class LineRange(NamedTuple):
    """A range of lines in the new version, counted from 1."""

    first: int
    last: int
    changed: bool


def lines_of(content: bytes) -> list[bytes]:
    return content.removeprefix(b"\xef\xbb\xbf").splitlines()


def stripped(lines: list[bytes]) -> list[bytes]:
    """Return lines as they are compared: without the white space that editors vary."""
    return list(map(bytes.strip, lines))


class LineMap:
    """Two versions of one file. Inside it, lines count from 0."""

    def __init__(self, old: list[bytes], new: list[bytes]) -> None:
        self._written = old, new
        self._old, self._new = old, new = stripped(old), stripped(new)
        self.is_unchanged = old == new
        self._same: dict[int, int] = {}
        self._stretches: dict[int, _Stretch] = {}
        self._unique = _unique_pairs(old, new)
        self._taken = set(self._unique.values())
        self._pair_blocks()

    def follow(self, first: int, last: int) -> LineRange | None:
        """Return where a range of lines is now, or None if all of it was deleted."""
        if first == last:
            one = self._find(first - 1)
            return one and LineRange(one[0] + 1, one[0] + 1, one[1])
        last = min(last, len(self._old))
        found = [each for line in range(first - 1, last) if (each := self._find(line))]
        if not found:
            return None
        start = found[0][0]
        if found == [(start + step, False) for step in range(last - first + 1)]:
            return LineRange(start + 1, start + len(found), False)
        lines = [line + 1 for line, _ in found]
        return LineRange(min(lines), max(lines), True)

    def _pair_blocks(self) -> None:
        old, new = self._old, self._new
        same = self._same = {-1: -1, **self._unique, len(old): len(new)}
        taken = self._taken
        taken.update((-1, len(new)))
        self._grow()
        if (len(old) - len(same)) * (len(new) - len(same)) > _EXACT_PAIRS:
            # Where lines repeat, a run of them may still occur once.
            for here, there in _unique_pairs(_runs(old), _runs(new)).items():
                if here not in same and there not in taken:
                    same[here] = there
                    taken.add(there)
            self._grow()
        # A line with no neighbour that came with it may be another use of the same words.
        lone = [
            line
            for line, there in self._unique.items()
            if not (self._has_neighbour(line, there, 1) or self._has_neighbour(line, there, -1))
        ]
        taken.difference_update([same.pop(line) for line in lone])

    def _grow(self) -> None:
        """Pair the equal neighbours of the lines that are paired."""
        old, new, same, taken = self._old, self._new, self._same, self._taken
        anchors = sorted(same.items())
        for step in (1, -1):
            for here, there in anchors[:-1] if step == 1 else anchors[1:]:
                here, there = here + step, there + step
                while here not in same and there not in taken and old[here] == new[there]:
                    same[here] = there
                    taken.add(there)
                    here, there = here + step, there + step

    def _has_neighbour(self, here: int, there: int, step: int) -> bool:
        while self._same.get(here := here + step) == (there := there + step):
            if not 0 <= here < len(self._old) or self._old[here]:
                return True
        return False

    @cached_property
    def _paired(self) -> tuple[list[int], list[int]]:
        return sorted(self._same), sorted(self._taken)

    def _find(self, line: int) -> tuple[int, bool] | None:
        """Return a line's place in the new version, and whether it changed."""
        if (there := self._same.get(line)) is None:
            there = self._stretch(line).equal.get(line)
        if there is not None:
            return there, line not in self._unique and self._is_in_new_block(line, there)
        there = self._unique[line] if line in self._unique else self._stretch(line).edit_of(line)
        return None if there is None else (there, True)

    def _is_in_new_block(self, line: int, there: int) -> bool:
        """Tell whether a line's like is under a new head, such as a function's, beside its own."""
        head = _head(self._written[1], there)
        if head is None or head in self._taken:
            return False
        own = _head(self._written[0], line)
        return own in self._unique and self._unique[own] != head

    def _stretch(self, line: int) -> "_Stretch":
        """Return the unpaired lines around one, with those that took their place."""
        olds, news = self._paired
        if (at := bisect(olds, line)) not in self._stretches:
            above, below = self._same[olds[at - 1]], self._same[olds[at]]
            under_above = range(above + 1, news[bisect(news, above)])
            over_below = range(news[bisect(news, below) - 2] + 1, below)
            before = range(olds[at - 1] + 1, olds[at])
            self._stretches[at] = _Stretch(self._old, self._new, before, under_above or over_below)
        return self._stretches[at]


class _Stretch:
    """Some lines of the old version, and those that stand in their place in the new."""

    def __init__(self, old: list[bytes], new: list[bytes], before: range, after: range) -> None:
        self._old, self._new = old, new
        self.equal: dict[int, int] = {}
        self._replaced: dict[int, tuple[range, range]] = {}
        texts = old[before.start : before.stop], new[after.start : after.stop]
        matcher = SequenceMatcher(None, *texts, autojunk=len(before) * len(after) > _EXACT_PAIRS)
        for kind, start, stop, new_start, new_stop in matcher.get_opcodes():
            ours, theirs = before[start:stop], after[new_start:new_stop]
            if kind == "equal":
                self.equal.update(zip(ours, theirs, strict=True))
            elif kind == "replace":
                self._replaced |= dict.fromkeys(ours, (ours, theirs))

    def edit_of(self, line: int) -> int | None:
        """Return the line that was written in place of one, if there is any."""
        if line not in self._replaced:
            return None
        ours, theirs = self._replaced[line]
        opposite = (line - ours.start) * len(theirs) // len(ours)
        if len(ours) == len(theirs) == 1:
            return theirs[0]
        near = theirs[max(0, opposite - _NEAREST) : opposite + _NEAREST + 1]
        words = _words(self._old[line])
        alike = {there: _likeness(words, _words(self._new[there])) for there in near}
        best = max(near, key=lambda there: (alike[there], -abs(there - theirs[opposite])))
        if alike[best] >= _ALIKE:
            return best
        return theirs[opposite] if len(ours) == len(theirs) else None


def _head(lines: list[bytes], line: int) -> int | None:
    """Return the nearest line above that is indented less."""
    if depth := len(lines[line]) - len(lines[line].lstrip()):
        for above in range(line - 1, max(line - _LONGEST_BLOCK, -1), -1):
            if lines[above][:depth].strip():
                return above
    return None


def _words(line: bytes) -> list[bytes]:
    return _WORD.findall(line[:_COMPARED_BYTES])


def _likeness(old: list[bytes], new: list[bytes]) -> float:
    """Return the share of a line's words that another has, and more if it starts alike."""
    if not (kept := set(old).intersection(new)):
        return 0
    return len(kept) / len(set(old)) + _ALIKE * (old[0] == new[0] and len(kept) > 1)


def _runs(lines: list[bytes]) -> list[bytes]:
    return [b"\n".join(lines[first : first + _RUN]) for first in range(len(lines))]


def _unique_pairs(old: list[bytes], new: list[bytes]) -> dict[int, int]:
    """Return the lines, other than blank ones, that each version has just once."""
    in_old, in_new = Counter(old), Counter(new)
    places = {text: line for line, text in enumerate(new) if in_new[text] == 1 and text}
    return {
        line: places[text] for line, text in enumerate(old) if text in places and in_old[text] == 1
    }
