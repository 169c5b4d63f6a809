"""Where scanners agree and differ, when there is no key to say who is right."""

from detectrank.model.draft import DraftRow
from detectrank.model.result import Value


class ToolAgreement(Value, frozen=True):
    name: str
    findings: int  # after merging repeats and aliases
    only: int  # that no other tool has


class PairAgreement(Value, frozen=True):
    first: str
    second: str
    both: int
    first_only: int
    second_only: int

    @property
    def in_common(self) -> float | None:
        """The share of their findings that both have."""
        either = self.both + self.first_only + self.second_only
        return self.both / either if either else None


class ScannerAgreement(Value, frozen=True):
    by_all: int
    resources: int  # of a configuration, on which some check fails
    resources_by_all: int  # on which a check of every tool fails, the same check or not
    tools: list[ToolAgreement]
    pairs: list[PairAgreement]
    rows: list[DraftRow]  # the distinct findings, as a draft key would list them
