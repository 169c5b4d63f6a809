"""A file as statements in functions and classes, told by its indentation in any language."""

import re
from bisect import bisect
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import groupby

from msgspec import Struct

from detectrank.methods.source_text import is_comment, strings_and_comments

WORD = re.compile(r"[^\W\d]\w*")
_BREAK = "\0"  # a line end inside a string
_IN_STRING = str.maketrans("()[]{}=,\n'`", f'\1\2\3\4\5\6\7\b{_BREAK}""')
_CONTROL = "if|elif|elsif|else|unless|for|foreach|while|switch|case|when|catch|try|begin|using|lock"
_STARTS_BLOCK = re.compile(rf"(?:{_CONTROL}|def|class|module)\b")
_ENDS_HEAD = re.compile(r"(?::|(?<![=(\[,:] )(?<![=(\[])(?<!return )\{|\bdo(?: \|.*\|)?)$")
_CLASS = re.compile(r"(?:\w+ ){0,4}?(?:class|module|namespace|impl|object|interface) (\w+)")
_FUNCTION = re.compile(
    r"\b(?:def|function|func|fn|fun|sub) (?:\([^)]*\) ?|self\.)?(\w+)"
    r"|^(?:\w+ ){0,3}(?:\w+\.)*(\w+) ?[=:] ?(?:async ?)?(?:function|\(|\w+ ?=>)(?=.*\{$)"
    rf"|^[^=(]*?(?<![\w.])(?!(?:{_CONTROL}|synchronized|function)\b)"
    r"(\w++) ?\((?!.*(?:=>|function))(?=.*\{$)"
    r"|(?:=>|\bfunction ?\([^()]*\)) ?\{$"
)
_TOP_FUNCTION = re.compile(
    r"^((?:@.*\n)*+(?:(?:async|export|pub) )*(?:def|function|func|fn) (?:\(.*?\) )?(\w+).*\n"
    r"(?:[ \t)}{].*\n|\n)*+)",
    re.MULTILINE,
)
_SIGNS = dict.fromkeys((c for c in range(128) if not f"_{c:c}".isidentifier()), " ")
# A type that a framework would convert a parameter to may be a fix. Other types change nothing.
_ANNOTATION = re.compile(r"(?<=\w): (?!(?:int|float|bool|number|UUID)\b)(?:[^=,\[]|\[[^=]*?\]+)+")
_PARAMETERS = re.compile(r"\(([^()]*)\)[^()]*$")
_LONGEST_HEAD = 2000

Block = tuple[str, str]  # some text and, if it is a function, its name


class Statement(Struct, eq=False, gc=False):
    first: int
    last: int
    depth: int
    text: str


@dataclass(eq=False)
class Scope:
    """A file, class or function. Its own statements leave out those of the scopes within it."""

    path: tuple[str, ...]  # its name, after those of the scopes around it
    depth: int
    is_function: bool
    parameters: list[Statement] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    inner: list["Scope"] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.path[-1] if self.path else ""

    @cached_property
    def texts(self) -> list[str]:
        """Its parameters and statements as they are compared, whatever their layout."""
        joined = "\n".join(each.text for each in (*self.parameters, *self.statements))
        plain = joined.replace(" ", "").replace(",)", ")").replace(",]", "]").replace(",}", "}")
        return plain.split("\n") if joined else []


def _plain_text(path: str, content: bytes) -> str:
    """Return code without its comments, and with nothing in its strings that looks like code."""
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
    return "" if _BREAK in text else strings_and_comments(path).sub(_plain, text) + "\n"


def words_in(text: str) -> list[str]:
    return text.translate(_SIGNS).split()


def blocks_of(path: str, content: bytes) -> list[Block]:
    """Return a file in pieces, each function that is not indented as one."""
    pieces = _TOP_FUNCTION.split(_plain_text(path, content))
    between = [(each, "") for each in pieces[::3]]
    functions = zip(pieces[1::3], pieces[2::3], strict=True)
    return [
        block for pair in zip(between, functions, strict=False) for block in pair if block[0]
    ] + between[-1:]


class Outline:
    def __init__(self, blocks: Iterable[Block], left_out: Container[Block] = ()) -> None:
        self.root = Scope((), -1, False)
        self.scopes = {self.root.path: self.root}
        self._starts: list[int] = []
        self._owners: list[Scope] = []
        line = 0
        for is_left_out, run in groupby(blocks, left_out.__contains__):
            text = "".join([each[0] for each in run])
            self._enter(self.root, line + 1)
            if not is_left_out:
                self._nest(text, line)
            line += text.count("\n") + text.count(_BREAK)

    def scope_at(self, line: int) -> Scope:
        at = bisect(self._starts, line)
        return self._owners[at - 1] if at else self.root

    def _nest(self, text: str, lines_above: int) -> None:
        around = [scope := self.root]
        for statement, opens_block in _statements(text, lines_above):
            while statement.depth <= scope.depth:
                around.pop()
                self._enter(scope := around[-1], statement.first)
            is_head = opens_block or statement.text.startswith(("def ", "async def "))
            if is_head and (inner := self._opened(statement, scope)):
                around.append(scope := inner)
                if opens_block:
                    continue
                statement.text = statement.text.rpartition(": ")[2]  # its body is on the same line
            scope.statements.append(statement)

    def _opened(self, head: Statement, outer: Scope) -> Scope | None:
        text = head.text[-_LONGEST_HEAD:]
        is_function = not (found := _CLASS.match(text))
        if not (found := found or _FUNCTION.search(text)):
            return None
        name = found[found.lastindex] if found.lastindex else text.replace(" ", "")
        path = *outer.path, name
        if path in self.scopes:  # an overload
            path = *outer.path, text.replace(" ", ""), name
        scope = self.scopes.setdefault(path, Scope(path, head.depth, is_function))
        if listed := _PARAMETERS.search(text):
            each = filter(None, map(str.strip, _ANNOTATION.sub("", listed[1]).split(",")))
            scope.parameters += (Statement(head.first, head.last, head.depth, p) for p in each)
        start = len(outer.statements)
        while start and outer.statements[start - 1].text[0] in "@[":  # its decorators
            start -= 1
        scope.statements += outer.statements[start:]
        self._enter(scope, min([head, *outer.statements[start:]], key=lambda s: s.first).first)
        del outer.statements[start:]
        outer.inner.append(scope)
        return scope

    def _enter(self, scope: Scope, line: int) -> None:
        self._starts.append(line)
        self._owners.append(scope)


def _plain(found: re.Match[str]) -> str:
    return _plain_piece(found[0])


@lru_cache(maxsize=1 << 12)
def _plain_piece(text: str) -> str:
    """Drop a comment, and keep a string's words from being taken for structure."""
    return "\n" * text.count("\n") if is_comment(text) else text.translate(_IN_STRING)


def _statements(text: str, lines_above: int) -> Iterator[tuple[Statement, bool]]:
    """Yield each statement with all its lines, and whether it opens a block."""
    parts: list[str] = []
    number = first = last = depth = lines_above
    for line in text.split("\n"):
        start = number + 1
        number = start + line.count(_BREAK)
        if not (words := line.strip()):
            continue
        indent = line.find(words[0])
        if parts:
            if indent > depth:
                goes_on = not _opens_block(parts)
            else:
                goes_on = indent == depth and words[0] in ("{.)]}" if len(parts) > 1 else "{.")
            if goes_on:
                parts.append(words)
                last = number
                continue
            yield Statement(first, last, depth, " ".join(parts)), indent > depth
        parts, first, last, depth = [words], start, number, indent
    if parts:
        yield Statement(first, last, depth, " ".join(parts)), False


def _opens_block(parts: list[str]) -> bool:
    end = parts[-1]
    if end[-1] in ",([\\":
        return False
    return bool(_ENDS_HEAD.search(end, max(len(end) - 60, 0)) or _STARTS_BLOCK.match(parts[0]))
