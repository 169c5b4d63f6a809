"""How many findings a case can take, and so what a part of the match table adds up to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from typing import ClassVar, Protocol

from msgspec.structs import replace

from detectrank.model.matches import Match
from detectrank.model.scan import Case
from detectrank.model.scored import RunOutcome

# Where a stray lies, from its project down, and what it is about. Copies agree in this.
Alarm = tuple[str | None, str | None, int | None, str | None, Hashable]


class HowMany(Protocol):
    counts_copies: ClassVar[bool]  # whether each copy of a stray is a false alarm

    def assign(self, matches: list[Match], cases: Sequence[Case], used: set[int]) -> list[Match]:
        """Return the rows with the cases that each is credited with. `used` is kept up to date."""

    def outcomes(
        self, matches: Iterable[Match], by: Callable[[Match], Hashable]
    ) -> Callable[[Container[Hashable]], RunOutcome]:
        """Return what gives the outcome of keeping only some grades, rules or runs.

        The rows are those that flag a case or are strays; `by` gives the grade, rule or run of one.
        """


class AnyNumber:
    """Ten findings on one case are one hit, and strays of one place and weakness are one alarm."""

    counts_copies: ClassVar[bool] = False

    def assign(self, matches: list[Match], cases: Sequence[Case], used: set[int]) -> list[Match]:
        return matches

    def outcomes(
        self, matches: Iterable[Match], by: Callable[[Match], Hashable]
    ) -> Callable[[Container[Hashable]], RunOutcome]:
        flagged: dict[Hashable, set[int]] = defaultdict(set)
        strays: dict[Hashable, set[Alarm]] = defaultdict(set)
        for m in matches:
            if m.cases:
                flagged[by(m)].update(m.cases)
            else:
                strays[by(m)].add(alarm_of(m))

        def outcome(kept: Container[Hashable]) -> RunOutcome:
            cases = set().union(*(some for group, some in flagged.items() if group in kept))
            distinct = set().union(*(some for group, some in strays.items() if group in kept))
            return RunOutcome(cases, Counter(alarm[0] for alarm in distinct))

        return outcome


class OneToOne:
    """In their order, findings each take one case that is left, a vulnerable one before a safe one.

    A finding that is left with none is a stray.
    """

    counts_copies: ClassVar[bool] = True

    def assign(self, matches: list[Match], cases: Sequence[Case], used: set[int]) -> list[Match]:
        def assigned(match: Match) -> Match:
            ranked = match.candidates
            if len(ranked) > 1:
                ranked = tuple(sorted(ranked, key=lambda index: not cases[index].vulnerable))
            if (taken := _take(ranked, used)) is None:
                return replace(
                    match,
                    cases=(),
                    case_ids=(),
                    fate="repeat",
                    counts_as="stray",
                    candidates=ranked,
                )
            case = cases[taken]
            fate = "caught" if case.vulnerable else "false-alarm"
            return replace(match, cases=(taken,), case_ids=(case.id,), fate=fate, candidates=ranked)

        return [assigned(match) if match.candidates else match for match in matches]

    def outcomes(
        self, matches: Iterable[Match], by: Callable[[Match], Hashable]
    ) -> Callable[[Container[Hashable]], RunOutcome]:
        rows = list(matches)
        groups = list(map(by, rows))

        def outcome(kept: Container[Hashable]) -> RunOutcome:
            used: set[int] = set()
            strays = Counter(
                row.project
                for group, row in zip(groups, rows, strict=True)
                if group in kept and _take(row.candidates, used) is None
            )
            return RunOutcome(used, strays)

        return outcome


def counted_strays(matches: Sequence[Match], counted: float) -> list[int]:
    """Return the rows of a run's false alarms on no case. Copies are one, unless each counted."""
    if not counted:
        return []
    strays = [at for at, match in enumerate(matches) if match.counts_as == "stray"]
    if len(strays) == counted:
        return strays
    return list({alarm_of(matches[at]): at for at in strays}.values())


def alarm_of(match: Match) -> Alarm:
    """Return what the copies of one false alarm have in common."""
    return match.project, match.location, match.line, match.parameter, match.topic or match.cwes


def _take(candidates: Sequence[int], used: set[int]) -> int | None:
    """Use up the first candidate that is left, and return it."""
    for index in candidates:
        if index not in used:
            used.add(index)
            return index
    return None
