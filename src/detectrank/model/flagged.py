"""What is kept of cases that are too many to list."""

from detectrank.model.result import Value


class FlaggedFlows(Value, frozen=True):
    """Which flows a tool flags, for the gate. It holds no address, port or time."""

    checksum: int  # of the labelled flows
    bits: str  # one for each of them, compressed with zlib, in Base64


class CaseChanges(Value, frozen=True):
    """How many cases have changed since a baseline."""

    lost: int
    gained: int
    new_false_alarms: int
    cleared_false_alarms: int


class NewFindings(Value, frozen=True):
    """What a tool raises on no case, and did not raise before."""

    unjudged: dict[str, int]  # by rule, those with the most first
    false_alarms: int
