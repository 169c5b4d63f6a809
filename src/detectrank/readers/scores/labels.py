"""Which labels mean attack. Where that is not plain, the user is asked."""

from collections.abc import Iterable

from msgspec import Struct

from detectrank.errors import InputError, listed
from detectrank.model.names import normalise

_ATTACK_WORDS = (
    "1 t yes y positive pos attack malicious malware anomaly anomalous abnormal intrusion "
    "vulnerable spam phishing fraud threat"
)
_BENIGN_WORDS = "0 f no n negative neg normal benign safe clean ham legitimate legit goodware"
_USUAL = dict.fromkeys(_ATTACK_WORDS.split(), True) | dict.fromkeys(_BENIGN_WORDS.split(), False)
_MISSING = {"nan", "na", "n/a", "<na>", "null"}
_UNKNOWN = {"unknown", "unlabeled", "unlabelled", "undetermined", "unsure", "unverified", "?"}


class Labelling(Struct, frozen=True):
    """What the user said of the labels."""

    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()

    @classmethod
    def of(cls, positive: object, negative: object) -> "Labelling":
        return cls(_spellings(positive), _spellings(negative))

    def is_unknown(self, label: str) -> bool:
        """Tell whether a label says that the truth is not known, and the user gave it no class."""
        word = plain(label)
        return word in _UNKNOWN and word not in map(plain, (*self.positive, *self.negative))

    def attacks(self, found: Iterable[str], file: str | None, place: str) -> dict[str, bool]:
        """Return whether each label that was found means attack."""
        words = {label: plain(label) for label in found}
        present = sorted({word: label for label, word in sorted(words.items())}.values())

        def refuse(cause: str, remedy: str) -> InputError:
            return InputError(
                f"{cause}: the labels are {listed(present, most=12)}",
                remedy,
                file=file,
                place=place,
            )

        said = {plain(label): True for label in self.positive}
        if both := [label for label in self.negative if plain(label) in said]:
            raise refuse(f"{listed(both)} is both --positive and --negative", "Name it once")
        said |= {plain(label): False for label in self.negative}
        rest = set(words.values()) - said.keys()
        if rest & (_MISSING | _UNKNOWN):
            remedy = "Remove those rows or, if it is a real label, name it with --negative"
            raise refuse("some labels stand for a missing value", remedy)
        if len(present) <= 1:
            raise refuse("there is only one class", "Add rows of the other class")
        if absent := [
            x for x in (*self.positive, *self.negative) if plain(x) not in words.values()
        ]:
            raise refuse(f"no row has the label {listed(absent)}", "Check its spelling")
        if self.negative and not self.positive:
            meaning = dict.fromkeys(rest, True)
        elif self.positive and not self.negative and len(rest) == 1:
            meaning = dict.fromkeys(rest, False)
        elif rest <= _USUAL.keys():
            meaning = {word: _USUAL[word] for word in rest}
        else:
            remedy = (
                "Name the attack label with --positive or, where attacks have many names, "
                "the benign one with --negative"
            )
            raise refuse("it is not clear which labels mean attack", remedy)
        return {label: (meaning | said)[word] for label, word in words.items()}


def usual_meaning(label: str) -> bool | None:
    return _USUAL.get(plain(label))


def plain(label: str) -> str:
    """Return one spelling for Attack and attack., and for 1, 1.0 and True."""
    try:
        return repr(float(label.replace(",", ".")) + 0.0).removesuffix(".0")
    except ValueError:
        word = normalise(label).removesuffix(".")
        return {"true": "1", "false": "0"}.get(word, word)


def _spellings(labels: object) -> tuple[str, ...]:
    several = labels if isinstance(labels, Iterable) and not isinstance(labels, str) else [labels]
    return tuple(str(label) for label in several if label is not None)
