"""Which statements an edit bears on, though they are as they were.

An edit reaches the statements that use a variable which it sets or checks, and so on from those. A
check that can leave a function reaches all that follows it there.
"""

import re
from collections import Counter
from collections.abc import Collection, Set
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from detectrank.methods.edits.outline import (
    WORD,
    Block,
    Outline,
    Scope,
    Statement,
    words_in,
)

_IDLE = re.compile(  # it changes nothing: a docstring, a bare bracket, logging
    r'[rbu]?"|[\W]*$|(?:pass|end)$|(?:\w+\.)?(?:_?log(?:ger|ging)?|console|warnings)\.\w+\(|print\(',
    re.IGNORECASE,
)
_IMPORT = re.compile(r"(?:import|from|using|use|require)\b")
_GUARD = re.compile(
    r"\W*(?:if|elif|elsif|else|unless|assert|return|raise|throw|exit|die|abort)\b|@"
)
_CHECK = re.compile(
    r"(?:valid|check|verif|saniti|ensure|requir|escape|clean|allow|auth|guard|protect"
    r"|cpy|cat|printf|scanf|gets|free|memset)\w{0,40} ?\(",
    re.IGNORECASE,
)
_SETS_UP = re.compile(
    r"\$?(?:self\.|this\.|this->)?(\w+)(?:\.|->)(?:\w+\.)*"
    r"(?:set|add|append|put|push|insert|update|extend|remove|use|enable|disable|config|init|bind)",
    re.IGNORECASE,
)
_ASSIGNS = re.compile(r"([^=(]*?)[-+.|]?(?<![!<>]):?=(?![=>])")
_REPLACES = re.compile(r"[^=(.\[]*+(?<![-+|!<>])=(?![=>])")
_BINDS = re.compile(r"\bfor(?:each)? ?\(?([^()]{1,80}?) (?:in|of|:) |\bas \$?(\w+)")
_TARGET = re.compile(r"(?:^|[ *&$@])(?:self\.|this\.|this->)?(\w+)(\S*)$")
_MEMBER = re.compile(r"\$?(?:self\.|this\.|this->)|@\w+ ?=")
_CALLED = re.compile(r"\b(\w++) ?\(")
_FEW_NAMES = 20  # so many are quicker to search for than a text is to split
_ITSELF = frozenset({"self", "this", "cls"})


@dataclass
class Reach:
    """What some edits bear on."""

    lines: set[int] = field(default_factory=set)
    names: set[str] = field(default_factory=set)  # of functions, fields and constants that differ
    calls: set[str] = field(default_factory=set)  # the functions that are given something else


class FileEdit:
    """Two versions of a file. Statements that only one has are its edits."""

    def __init__(
        self, old: list[Block], new: list[Block], unread: Set[Block] | None = None
    ) -> None:
        """Functions that are the same in both stay `unread`, until an edit may reach them."""
        if unread is None:
            unread = {block for block in set(old).intersection(new) if block[1]}
        self._blocks, self._unread = (old, new), unread
        self.old = Outline(old, unread)
        self.new = self.old if old == new else Outline(new, unread)
        self._edited = _edits(self.old, self.new), _edits(self.new, self.old)

    @cached_property
    def own(self) -> Reach:
        """The names and calls that this file's edits change. Its lines are left empty."""
        reach = Reach()
        for edited, other in zip(self._edited, (self.new, self.old), strict=True):
            for scope, statements in edited.items():
                if scope.path in other.scopes:  # a function that is new changes nothing old
                    changed = _spread(scope, statements, set(), False, reach)
                    reach.names |= {scope.name} if scope.is_function else changed
        reach.lines.clear()
        return reach

    def lines(self, elsewhere: Reach) -> list[set[int]]:
        """Return the lines that are reached in the old version, and those in the new."""
        names, calls = self.own.names | elsewhere.names, self.own.calls | elsewhere.calls
        found, sought = [], set(names)
        for outline, edited in zip((self.old, self.new), self._edited, strict=True):
            reach, waiting = Reach(), [(outline.root, names)]
            while waiting:
                scope, outer = waiting.pop()
                changed = _spread(scope, edited.get(scope, ()), outer, scope.name in calls, reach)
                inherited = outer | changed if changed and scope.inner else outer
                waiting += ((inner, inherited) for inner in dict.fromkeys(scope.inner))
                if scope is outline.root:
                    sought |= changed
            found.append(reach.lines)
        unread = {block for block in self._unread if block[1] not in calls}
        if sought and _mentions("".join([text for text, _ in unread]), sought):
            unread = {block for block in unread if sought.isdisjoint(words_in(block[0]))}
        if len(unread) < len(self._unread):
            return FileEdit(*self._blocks, unread).lines(elsewhere)
        return found

    def is_near(self, old_line: int, new_line: int) -> bool:
        """Tell whether anything was edited in a line's own function."""
        old, new = self.old.scope_at(old_line), self.new.scope_at(new_line)
        return old.is_function and (old in self._edited[0] or new in self._edited[1])

    @property
    def has_edits(self) -> bool:
        return any(self._edited)


def _mentions(text: str, names: Set[str]) -> bool:
    if len(names) < _FEW_NAMES:
        return any(name in text for name in names)
    return not names.isdisjoint(words_in(text))


def _edits(one: Outline, other: Outline) -> dict[Scope, set[Statement]]:
    """Return the statements of one version that the other lacks, or has in another order."""
    anywhere: set[str] = set()
    found = {}
    for path, scope in one.scopes.items():
        texts, own = scope.texts, (*scope.parameters, *scope.statements)
        if (like := other.scopes.get(path)) is None:  # it may be an old one under a new name
            anywhere = anywhere or {text for each in other.scopes.values() for text in each.texts}
            differ = [at for at, text in enumerate(texts) if text not in anywhere]
        else:
            differ = [] if texts == like.texts else _differences(texts, like.texts)
        imports = _imports_in(like) if differ and like else {}
        edited = {own[at] for at in differ if not _is_idle(own[at].text, imports)}
        if edited:
            found[scope] = edited
    return found


def _differences(texts: list[str], others: list[str]) -> list[int]:
    if not (extra := Counter(texts) - Counter(others)) and len(texts) == len(others):
        return [at for at, pair in enumerate(zip(texts, others, strict=True)) if pair[0] != pair[1]]
    return [at for at, text in enumerate(texts) if text in extra]


def _is_idle(text: str, other_imports: dict[str, list[str]]) -> bool:
    """An import matters only if the other version takes a name of it from somewhere else."""
    if not _IMPORT.match(text):
        return bool(_IDLE.match(text))
    return all(other_imports.get(name, own) == own for name, own in _imported(text).items())


def _imports_in(scope: Scope) -> dict[str, list[str]]:
    texts = filter(_IMPORT.match, (each.text for each in scope.statements))
    return {name: origin for text in texts for name, origin in _imported(text).items()}


def _imported(text: str) -> dict[str, list[str]]:
    """Return the names that an import gives, each with the words that say what it stands for."""
    before, _, rest = text.rpartition("import ")
    taken, _, after = rest.partition(" from ")
    module = WORD.findall(f"{before} {after}")
    return {own[-1]: module + own for each in taken.split(",") if (own := WORD.findall(each))}


def _spread(
    scope: Scope, edited: Collection[Statement], names: Set[str], is_called: bool, reach: Reach
) -> set[str]:
    """Add what is reached in a scope, and return its variables that may have other values now.

    `names` have changed outside it, and a function that `is_called` is given something else.
    """
    if not (edited or is_called):
        text = " ".join([each.text for each in scope.statements]) if names else ""
        if names.isdisjoint(words_in(text)):
            return set()
    flow = _Flow(scope, names, reach)
    for parameter in scope.parameters:
        if is_called or parameter in edited:
            flow.changed |= _parameter(parameter.text) & flow.variables
            reach.lines.add(parameter.first)
    for statement, sets in zip(scope.statements, flow.sets, strict=True):
        flow.take(statement, sets, statement in edited)
    return flow.changed


class _Flow:
    """One pass down a scope's statements."""

    def __init__(self, scope: Scope, names: Set[str], reach: Reach) -> None:
        self._scope, self._names, self._reach = scope, names, reach
        self.sets = [_sets(each.text) for each in scope.statements]
        self.variables = (
            set().union(*(_parameter(each.text) for each in scope.parameters), *self.sets) - _ITSELF
        )
        self.changed: set[str] = set()
        self._set_by: dict[str, Statement] = {}
        self._guarded: int | None = None  # all is reached that lies deeper than this

    def take(self, statement: Statement, sets: set[str], is_edited: bool) -> None:
        text = statement.text
        if self._guarded is not None and statement.depth <= self._guarded:
            self._guarded = None
        replaces = _REPLACES.match(text) if sets else None
        used = set(WORD.findall(text, replaces.end() if replaces else 0))
        uses_names = text[0] != "@" and not self.variables.issuperset(used & self._names)
        if is_edited or uses_names or self._guarded is not None or used & self.changed:
            self._add(statement)
            self._reach.calls.update(_CALLED.findall(text))
            altered = set() if replaces else self._altered(text, sets, used)
            self.changed |= sets | altered
            if is_edited:
                self._take_edit(statement, sets, altered)
        elif replaces and statement.depth == self._scope.statements[-1].depth:  # in every case
            self.changed -= sets
        if replaces:
            self._set_by |= dict.fromkeys(sets, statement)

    def _altered(self, text: str, sets: set[str], used: set[str]) -> set[str]:
        """Return the variables that a statement checks or changes, but does not replace."""
        if not sets and (_GUARD.match(text) or _CHECK.search(text)):
            return used & self.variables
        return sets | (self.variables & {found[1]} if (found := _SETS_UP.match(text)) else set())

    def _take_edit(self, statement: Statement, sets: set[str], altered: set[str]) -> None:
        text = statement.text
        for name in altered & self._set_by.keys():  # an object may be made safe after it is made
            self._add(self._set_by[name])
        is_guard = _GUARD.match(text)
        if self._scope.is_function and (is_guard or (_CHECK.search(text) and not sets | altered)):
            self._guarded = -1
        elif is_guard and self._guarded is None:
            self._guarded = statement.depth
        if _MEMBER.match(text):
            self._reach.names |= sets

    def _add(self, statement: Statement) -> None:
        self._reach.lines.update(range(statement.first, statement.last + 1))


@lru_cache(maxsize=1 << 12)
def _parameter(text: str) -> set[str]:
    """Return the words that may be a parameter's name, as its type may stand on either side."""
    words = WORD.findall(re.split("[:=]", text)[0])
    return {word for word in words if not word[0].isupper()} or set(words[-1:])


@lru_cache(maxsize=1 << 12)
def _sets(text: str) -> set[str]:
    """Return the variables to which a statement gives a value."""
    if _IMPORT.match(text):
        return set(_imported(text))
    if bound := _BINDS.search(text):
        return set(WORD.findall(bound[1] or bound[2])) - {"const", "let", "var"}
    if _GUARD.match(text) or not (assigns := _ASSIGNS.match(text)):
        return set()
    targets = (each.strip(" {}") for each in assigns[1].partition(": ")[0][-200:].split(","))
    return {found[1] for each in targets if (found := _TARGET.search(each))}
