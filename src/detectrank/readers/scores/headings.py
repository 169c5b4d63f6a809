"""What the heading of a score table's column suggests. Its cells have the last word."""

import re

from detectrank.model.names import normalise

ID = ("id", "event id", "sample id", "case id", "request id", "record id", "flow id", "uid", "uuid")
TOOL = ("tool", "tool name", "detector", "scanner", "waf")
MAYBE_TOOL = ("classifier", "model", "model name")  # or a device's, or the one under attack
# The likeliest to be the time of the event comes first.
TIME = (
    "timestamp", "@timestamp", "ts", "datetime", "event time", "time", "start time", "stime",
    "time generated", "created at", "unix time", "frame.time epoch", "frame.time", "date",
)  # fmt: skip


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SCORE = words("score scores zscore prob proba probability p logit risk rank anomaly")
_CONFIDENCE = words("confidence conf certainty")
_PREDICTION = words("pred preds predict predicted prediction predictions verdict decision hat")
_ALARM = words("blocked block alert alerted alarm flag flagged detected denied dropped fired")
_OUTPUT = _SCORE | _CONFIDENCE | _PREDICTION
_CLASS = words("label labels class y")
_TRUTH = words("truth groundtruth gt gold true actual expected ytrue ytest")
_OF_TRUTH = (
    _CLASS
    | _TRUTH
    | words(
        "target outcome attack malicious malware intrusion fraud spam phishing vulnerable benign "
        "normal anomaly anomalous type cat category is binary ground test"
    )
)
_IDENTIFIER = words("id uid uuid idx no nr num number seq")
_COUNTER = re.compile(
    r"(unnamed:?|level|indexlevel|\.\.\.)[\d.]+|c0|index|row(id|names?|num|number|index)?|n|"
    r"no\.|s\.?no\.?|sample|event|record|case|line|obs|sequence|serial|fold|seed|"
)
_MOMENT = words("timestamp ts time datetime date epoch stime ltime year month day hour")
_DURATION = words("latency latencies duration dur elapsed runtime rtt took delay")
_UNITS = words("ms us ns msec sec secs seconds millis milliseconds microseconds minutes")
_QUALIFIERS = words("utc s local unix taken spent")


def parts(heading: str) -> list[str]:
    """Return the words of a heading: those of flow_id, FlowID and "Flow ID" are the same."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def names_output(heading: str) -> bool:
    """Tell whether a heading calls its column a score or a prediction."""
    return _has(heading, _OUTPUT)


def names_alarm(heading: str) -> bool:
    """Tell whether a heading, such as "blocked", says that 1 is an alarm."""
    return _has(heading, _ALARM)


def names_confidence(heading: str) -> bool:
    """Tell whether a heading suggests confidence, as PyCaret's prediction_score does."""
    return _has(heading, _CONFIDENCE) or normalise(heading) == "predictionscore"


def names_truth(heading: str) -> bool:
    """Tell whether a heading, such as y_true, can only mean the truth."""
    return _has(heading, _TRUTH) and _OF_TRUTH.issuperset(parts(heading))


def may_name_truth(heading: str) -> bool:
    """Tell whether a heading, such as is_attack, would do for the truth and for a prediction."""
    return _has(heading, _OF_TRUTH) and not _has(heading, (_OUTPUT | _ALARM) - _OF_TRUTH)


def names_identifier(heading: str) -> bool:
    *_, last = "", *parts(heading)
    is_numbering = last in _IDENTIFIER or _COUNTER.fullmatch(normalise(heading))
    return bool(is_numbering) and not names_output(heading)


def names_time(heading: str) -> bool:
    """Tell whether a heading names a moment or a duration."""
    *_, last = "", *(word for word in parts(heading) if word not in _QUALIFIERS)
    is_timed = last in _MOMENT or last in _UNITS or _has(heading, _DURATION)
    is_scored = _has(heading, _SCORE | _CONFIDENCE) or last in _PREDICTION
    return (is_timed or normalise(heading) in map(normalise, TIME)) and not is_scored


def owner(heading: str) -> list[str]:
    """Return the words that say whose output a column is: "svm" for svm_label and svm_score."""
    return [word for word in parts(heading) if word not in _OUTPUT | _CLASS | _ALARM]


def _has(heading: str, wanted: frozenset[str]) -> bool:
    return not wanted.isdisjoint(parts(heading))
