"""What the labels of flows mean: attack, benign or neither, and which kind of attack."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from detectrank.readers.scores.labels import Labelling, plain, usual_meaning

# Argus's labels in the Stratosphere captures, such as flow=From-Botnet-V42-UDP-DNS. A flow To- a
# labelled host comes from one of which nothing is known.
_STRATOSPHERE = re.compile(
    r"(?i)flow=(?:From-)?((?:To-)?(?:Botnet|Malware|Malicious|Normal|Benign|Legitimate))"
    r"(?:-V\d+(?:-\d+)?)?-?(.*)"
)
_UNLABELLED = re.compile(r"(?i)|-|\(empty\)|background|to-(botnet|mal\w+|normal|benign|legitimate)")


class Meaning(NamedTuple):
    attack: bool | None
    kind: str  # of attack, where the label tells it


def meanings(
    labels: Sequence[str], labelling: Labelling, names_attacks: bool, file: str, place: str
) -> list[Meaning]:
    """Return what each label means. With `names_attacks`, all but benign are kinds of attack."""
    parts = list(map(_parts, labels))
    said = set(map(plain, (*labelling.positive, *labelling.negative)))
    words = {
        word
        for word, _ in parts
        if plain(word) in said or not (_UNLABELLED.fullmatch(word) or labelling.is_unknown(word))
    }
    attack = {word: _usual(word, names_attacks) for word in words}
    rest = {word: usual for word, usual in attack.items() if plain(word) not in said}
    if said and set(rest.values()) == {True, False}:  # what the user says adds to what is plain
        labelling = Labelling(
            (*labelling.positive, *(word for word in rest if rest[word])),
            (*labelling.negative, *(word for word in rest if not rest[word])),
        )
    if said or None in attack.values():
        attack = dict(labelling.attacks(words, file, place))
    return [
        Meaning(attack.get(word), kind or (word if _usual(word, False) is None else ""))
        for word, kind in parts
    ]


def _parts(label: str) -> tuple[str, str]:
    """Return the word that gives a label's class, and any kind of attack after it."""
    if found := _STRATOSPHERE.fullmatch(label):
        return found[1], found[2]
    return ("Background" if label.startswith("flow=") else label), ""


def _usual(word: str, names_attacks: bool) -> bool | None:
    meaning = True if plain(word) == "botnet" else usual_meaning(word)
    return True if meaning is None and names_attacks else meaning
