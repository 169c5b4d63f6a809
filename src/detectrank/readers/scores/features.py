"""Telling a table's features, such as bytes and ports, from its detectors.

A feature's numbers look just like scores, so only the headings can tell.
"""

import re
from collections import Counter
from collections.abc import Sequence

from detectrank.errors import listed
from detectrank.readers.scores import headings
from detectrank.readers.tables.table import InputTable

# With this many, a table is a data set with its features, and some will have names unknown here.
_MANY = 10
_SERIES = 10  # x1 to x10 are features, but v1 and v2 are two versions of a detector

_DETECTOR = headings.words(
    "detector detection model classifier clf scanner engine tool ids nids ips waf edr av filter "
    "guard signature signatures rule rules hit hits match matches vote votes outlier "
    "likelihood relative isolation sliding bagging "
    "ensemble baseline forest iforest rf tree xgb xgboost lgbm lightgbm catboost svm ocsvm knn lof "
    "logreg bayes mlp nn dnn cnn rnn lstm bert llm autoencoder reconstruction suricata snort zeek"
)
_MEASURE = headings.words(
    "port ports sport dport dsport proto protocol service state ip addr vlan asn "
    "byte bytes byts octets packet packets pkt pkts length len size sz count counts cnt "
    "pps bps ttl tos dscp mss flags flgs iat jitter amount age cpu memory mem bandwidth "
    "throughput temperature pressure requests connections logins attempts weekday"
)
# Detectors are named for these too, so they are features only in a table that has others.
_MAYBE_MEASURE = headings.words("entropy rate ratio depth window win freq frequency code mac sp dp")
# What may follow a measure, as in "Fwd Packet Length Mean" and bytes_to_server.
_QUALIFIER = headings.words(
    "mean avg average median min max std stddev var variance sum total tot log norm scaled "
    "in out sent received recv rx tx src dst source destination fwd bwd forward backward "
    "to from client server toclient toserver orig resp per s sec second minute kb mb bulk"
)
# What may start a feature's heading, as in num_logins.
_OPENING = headings.words("feature features feat num")
_MAYBE_OPENING = headings.words("n ct nb")
# Those of KDD Cup 99, UNSW-NB15, CIC-IDS, Zeek and web logs that no rule above knows.
_PUBLISHED = re.compile(
    r"land|wrongfragment|urgent|hot|loggedin|rootshell|suattempted|is(host|guest|ftp)login|"
    r"difficulty(level)?|[sd](bytes|pkts|ttl|load|loss|win|tcpb|mean|meansz|jit|inpkt|intpkt|rate)|"
    r"tcprtt|synack|ackdat|issmipsports|(active|idle)(mean|std|max|min)|local(orig|resp)|"
    r"(id)?(orig|resp)p|httpstatus|(http)?(status|response)code|(feature|feat)\d*"
)
_NUMBERED = re.compile(r"(x|v|f|pc|pca|emb|embedding|col|column|attr|dim)\d+")


def features_among(columns: Sequence[str]) -> list[str]:
    """Return the columns whose headings say that they describe the event."""
    joined = {column: "".join(headings.parts(column)) for column in columns}
    stems = {c: found[1] for c in columns if (found := _NUMBERED.fullmatch(joined[c]))}
    sizes = Counter(stems.values())
    plain = {
        column
        for column in columns
        if sizes[stems.get(column, "")] >= _SERIES
        or _PUBLISHED.fullmatch(joined[column])
        or _names_feature(column, _MEASURE, _OPENING)
        # Beside a score, it is that of the series that was scored.
        or (joined[column] == "value" and any(map(headings.names_output, columns)))
    }
    if not plain:
        return []
    return [c for c in columns if c in plain or _names_feature(c, _MAYBE_MEASURE, _MAYBE_OPENING)]


def check_beside_features(table: InputTable, scored: Sequence[str], features: int) -> None:
    """Refuse to guess whether a column among many features is one more, or a detector."""
    unsure = [column for column in scored if not _names_detector(column)]
    if features >= _MANY and unsure:
        cause = f"the table holds features, and {listed(unsure, 4)} could be features or detectors"
        sure = [column for column in scored if column not in unsure]
        example = f", such as {listed(sure, 4)}," if sure else ""
        raise table.error(cause, f"Name each detector{example} with --score")


def _names_detector(heading: str) -> bool:
    is_named = not _DETECTOR.isdisjoint(_parts(heading))
    return is_named or headings.names_output(heading) or headings.names_alarm(heading)


def _names_feature(heading: str, measures: frozenset[str], openings: frozenset[str]) -> bool:
    # The flag in "SYN Flag Count" is TCP's, and no alarm.
    words = [word for word in _parts(heading) if word != "flag"]
    *_, last = "", *(word for word in words if word not in _QUALIFIER)
    if last not in measures and not (words[1:] and words[0] in openings):
        return False
    return not _names_detector(" ".join(words)) and not headings.names_time(heading)


def _parts(heading: str) -> list[str]:
    return headings.parts(re.sub(r"\d+", " ", heading))
