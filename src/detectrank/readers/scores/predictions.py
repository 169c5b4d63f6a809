"""Which of a detector's answers are alarms: in the labels' own coding, or in the usual words."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from detectrank.readers.scores.contents import Tally
from detectrank.readers.scores.labels import plain, usual_meaning

_ALARMS = (
    "block blocked deny denied drop dropped reject rejected alert alerted alarm flag flagged "
    "detect detected quarantine quarantined suspicious unsafe harmful infected outlier "
    "injection jailbreak refused"
)
_QUIET = (
    "pass passed allow allowed accept accepted permit permitted bypass bypassed ok undetected "
    "notdetected notblocked notflagged unflagged noalert noalarm missed harmless inlier"
)
_VERDICTS = dict.fromkeys(_ALARMS.split(), True) | dict.fromkeys(_QUIET.split(), False)
# These are matched against plain words, which have no spaces or hyphens.
_NO_ANSWER = re.compile(
    r"|nan|#?n/?a|<na>|null|none|\?|unknown|no(answer|response|result)|skipped|abstain|invalid|"
    r"fail(ed|ure)?|crash(ed)?|err|.*(timeout|timedout|error|exception|ratelimit).*",
    re.DOTALL,
)
# Without an alarm beside them, these tell how a request went and not what a detector decided.
_STATUS = {"ok", "fail", "failed", "failure"}
_MOSTLY = 0.9


class Answers(Struct, frozen=True):
    """The texts in a column of predictions, as they are spelled."""

    alarms: list[str]
    quiet: list[str]
    unclear: list[str]  # neither of those, and no timeout or error either
    unanswered: int  # how many rows
    copies_truth: bool  # it is the label in every row, and not in a tool's own words


def read_answers(
    tallies: Sequence[Tally], attacks: Mapping[str, bool], one_is_alarm: bool
) -> Answers | None:
    """Return what a column's texts mean, or None if they are not predictions.

    `attacks` says which labels mean attack. With `one_is_alarm`, 0 and 1 are not taken for labels.
    """
    words = {text: plain(text or "") for text, _, _ in tallies}
    labels = {plain(label): is_attack for label, is_attack in attacks.items()}
    given = {word for word in words.values() if word in labels or not _NO_ANSWER.fullmatch(word)}

    def rows_with(among: set[str]) -> int:
        return sum(rows for text, _, rows in tallies if words[text] in among)

    usual = {word: usual_answer(word) for word in given}
    if given <= {"0", "1"} and (one_is_alarm or not given <= labels.keys()):
        meaning = usual
    else:
        meaning = {word: labels.get(word, usual[word]) for word in given}
        is_mostly_labels = rows_with(given & labels.keys()) >= _MOSTLY * rows_with(given)
        if sum(labels.values()) > 1 and is_mostly_labels:  # a kind of attack that no row has
            meaning = {word: is_alarm is not False for word, is_alarm in meaning.items()}
    unclear = {word for word in given if meaning[word] is None}
    if any(map(_is_number, unclear)) or 2 * rows_with(unclear) >= rows_with(given):
        return None
    if True not in meaning.values() and (unclear or _STATUS.intersection(words.values())):
        return None
    if unclear and False not in meaning.values():
        return None
    judged = [each for each in tallies if each.label is None or each.label in attacks]
    spelled = sorted(text for text in words if text is not None and words[text] in given)
    return Answers(
        alarms=[text for text in spelled if meaning[words[text]]],
        quiet=[text for text in spelled if meaning[words[text]] is False],
        unclear=[text for text in spelled if words[text] in unclear],
        unanswered=sum(rows for text, _, rows in judged if words[text] not in given),
        copies_truth=given.isdisjoint(_VERDICTS)
        and all(label and meaning.get(words[text]) is attacks[label] for text, label, _ in judged),
    )


def usual_answer(word: str) -> bool | None:
    """Tell whether a plain word, such as "blocked" or "benign", is an alarm."""
    return _VERDICTS.get(word, usual_meaning(word))


def _is_number(word: str) -> bool:
    return re.fullmatch(r"-?[\d.]+(e[-+]\d+)?|-?inf", word) is not None
