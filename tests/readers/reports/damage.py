"""Random damage to a file, and what the product then says."""

import re

import detectrank
from detectrank import InputError

ODD = ("null", "[]", "{}", '""', "-1", "1e999", "9" * 30, "true", '"\\u0000"', "[[null]]", '"//["')
TOKEN = re.compile(r'"[^"]*"|\d+|</?\w+|[\w.]+')


def mutated(text, pick):
    token, at = pick.choice(list(TOKEN.finditer(text))), pick.randrange(len(text))
    return pick.choice(
        (
            text[: at + 1].encode(),
            text[:at].encode() + pick.randbytes(2) + text[at + 1 :].encode(),
            (text[: token.start()] + text[token.end() :]).encode(),
            (text[: token.start()] + '"x"' + text[token.end() :]).encode(),
            *[(text[: token.start()] + pick.choice(ODD) + text[token.end() :]).encode()] * 3,
        )
    )


def outcome(report, key):
    try:
        return detectrank.explain(report, truth=key, complete_key=True).to_json()
    except InputError as error:
        return str(error)
