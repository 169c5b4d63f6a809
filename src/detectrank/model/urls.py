"""URLs: the parts by which they are compared, and how much of them a result may show."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from detectrank.model.random_text import SHORTEST, looks_random

Pair = tuple[str, str]  # a name in a query, and its value
HIDDEN = "*"  # stands for a token in a path
ANCHOR = "#"  # the name under which a fragment that is no path is listed with the query

_SCHEME = re.compile(r"(?:[A-Za-z][\w+.-]*://)?")
_DOTTED_HOST = r"(?:[\w-]+(?:\.[\w-]+)+|localhost|[\w-]+:\d+)(?::\d+)?(?:[/?#]|$)"
# A password may hold / ? # or @ unescaped, so it is told from a port by what follows it.
_USER = r"[^/?#:\[]*:(?!\d*(?:[/?#]|$))"
_CREDENTIALS = re.compile(
    rf"{_USER}.*?@(?={_DOTTED_HOST})"
    rf"|(?!localhost:)[\w-]*:\d*[/?#][^/?=@]+@(?={_DOTTED_HOST})"
    rf"|{_USER}.*?@(?=[^/?#@]*(?:[/?#]|$))"
    r"|[^/?#]*@"
)
_PARTS = re.compile(r"([^/?#]*)([^?#]*)\??([^#]*)#?(.*)", re.DOTALL)
_ROUTE_NAME = re.compile(
    r"(?i).*(page|view|action|route|module|controller|screen|section)(_?name)?"
    r"|act|cmd|command|component|do|func|function|handler|method|mod|mode|op|operation|option"
    r"|path|step|tab|task|template"
)
_SHORT_ROUTE_NAMES = frozenset("acmpr")
_WORD = re.compile(r"/?[A-Za-z][\w./-]{0,79}", re.ASCII)
_PLAIN_WORD = re.compile(r"[a-z][a-z_./-]{0,39}")
_SECRET_NAME = re.compile(
    r"(?i).*(token|key|secret|pass|pwd|session|auth|sig|csrf|nonce|reset|invit|verif|confirm"
    r"|activat|hook|magic|share|unsubscribe).*"
)
_DATA_NAME = re.compile(r"(?i).*(user|name|mail|login|lang|locale|sort|order|search|query|id)|[qs]")
_ISSUED_TOKEN = re.compile(
    r"(eyJ|gh[opsur]_|glpat-|xox\w-|[sr]k[_-](live|test|proj)|AKIA|bot\d+:).{8}"
    r"|.*?((?=[a-f]{0,15}\d)[\da-f]{16}|[A-Z\d]{20}|[\dA-Fa-f]{8}(-[\dA-Fa-f]{4}){3})"
)
_UNBROKEN = re.compile(rf"[A-Za-z\d]{{{SHORTEST},}}")
_JOINED = re.compile(rf"(?<![%\w])[\w-]{{{SHORTEST},}}", re.ASCII)


class Url(NamedTuple):
    """A URL without its credentials and session parameters."""

    origin: str  # the scheme and host, as written
    path: str  # as written, with any route in the fragment, and with its tokens hidden
    host: str  # one spelling for each server; empty where the URL names none
    page: str  # one spelling for each path
    tokens: tuple[str, ...]  # what is hidden in the path
    query: tuple[Pair, ...]

    def route(self, names: Container[str] = (), attacked: str | None = None) -> tuple[Pair, ...]:
        """Return the pairs of the query that choose a page: by their look, or by these names."""
        pairs = {p for p in self.query if is_route(p) or (p[0] in names and may_name_a_page(p))}
        return tuple(sorted(pair for pair in pairs if pair[0] != attacked))

    def shown(self, route: tuple[Pair, ...]) -> str:
        """Return the URL with no more of a query than this route."""
        query = "&".join(f"{name}={value}" for name, value in route if name != ANCHOR)
        anchor = "".join(f"#{value}" for name, value in route if name == ANCHOR)
        return f"{self.origin}{self.path}{query and '?'}{query}{anchor}"


@lru_cache(maxsize=1 << 14)
def parse_url(url: str) -> Url:
    """Return the parts of a URL, a path alone, or a bare host and port, which is its own page."""
    url = url.strip()
    scheme = _start(_SCHEME, url)
    url = url[len(scheme) :]
    if "@" in url:
        url = url[len(_start(_CREDENTIALS, url)) :]
    parts = _PARTS.match(url)
    assert parts  # every part of the pattern is optional
    host, path, query, fragment = parts.groups()
    pairs = parse_qsl(query)
    if fragment.startswith(("/", "!")):
        route, _, query = fragment.partition("?")
        pairs += parse_qsl(query)
        path += f"#{route}" if route.strip("!/") else ""
    elif fragment:
        pairs += parse_qsl(fragment) or [(ANCHOR, fragment)]
    is_service = not scheme and not path and ":" in host
    if not scheme and not is_service and not (path and re.search("[.:]|^localhost$", host)):
        host, path = "", host + path  # a path, perhaps without its first slash
    path, tokens = _without_tokens(re.sub(";[^/#]*", "", path))
    if is_service:
        return Url(host, "", "", host.casefold(), (), tuple(pairs))
    pages = (f"/{unquote(part).strip('/')}" for part in re.split("#!?", path, maxsplit=1))
    return Url(scheme + host, path, _server(host), "#".join(pages), tokens, tuple(pairs))


def shown_url(url: str) -> str:
    """Return a URL without credentials or tokens, and with only the route of its query."""
    parsed = parse_url(url)
    return parsed.shown(parsed.route())


def url_path(url: str) -> str:
    """Return a URL's path in one spelling, without its fragment."""
    return parse_url(url).page.partition("#")[0]


def is_route(pair: Pair) -> bool:
    """Tell a pair such as page=login, by which many applications choose what to serve."""
    name, value = pair
    if name in _SHORT_ROUTE_NAMES:
        return could_be_route(pair)
    return bool(_ROUTE_NAME.fullmatch(name) and _WORD.fullmatch(value)) and not _is_token(value)


def could_be_route(pair: Pair) -> bool:
    """Tell a plain word, under a name that suggests neither a secret nor a user's input."""
    name, value = pair
    is_plain = _PLAIN_WORD.fullmatch(value) and (name == ANCHOR or _WORD.fullmatch(name))
    return bool(is_plain) and not (_SECRET_NAME.fullmatch(name) or _DATA_NAME.fullmatch(name))


def may_name_a_page(pair: Pair) -> bool:
    """Tell any word, or a number under a route's name. A key that varies these means routes."""
    name, value = pair
    if value.isdigit():
        return name in _SHORT_ROUTE_NAMES or bool(_ROUTE_NAME.fullmatch(name.removesuffix("_id")))
    return bool(_WORD.fullmatch(value)) and not (_is_token(value) or _SECRET_NAME.fullmatch(name))


def _start(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.match(text)) else ""


def _server(host: str) -> str:
    name = re.sub(r"^www\.|:(80|443)$", "", host.casefold())
    return re.sub(r"^(127\.0\.0\.1|\[::1\])(?=:|$)", "localhost", name)


def _without_tokens(path: str) -> tuple[str, tuple[str, ...]]:
    """Return a path with `HIDDEN` for each token in it, and the tokens."""
    parts = re.split("([/.=&#])", path)
    tokens = []
    for at in range(0, len(parts), 2):
        part = parts[at]
        is_named = at and len(part) >= 8 and _SECRET_NAME.fullmatch(parts[at - 2])
        if _is_token(part) or (is_named and _is_value(part, parts[at - 1])):
            tokens.append(part)
            parts[at] = HIDDEN
    return "".join(parts), tuple(tokens)


def _is_value(part: str, after: str) -> bool:
    """Tell whether what follows a word such as "token" is its value, and not a page's name."""
    digits_inside = re.search(r"\d[A-Za-z]|^[a-z]*\d{3}", part)
    return after == "=" or (after == "/" and bool(digits_inside or re.fullmatch("[A-Z]+", part)))


def _is_token(text: str) -> bool:
    """Tell text that has a known form of token, or that was drawn at random."""
    if len(text) < SHORTEST:
        return False
    pieces = {*_UNBROKEN.findall(text), *_JOINED.findall(text)}
    return bool(_ISSUED_TOKEN.match(text)) or any(map(looks_random, pieces))
