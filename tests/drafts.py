"""Drafts whose truth is known, to be marked in part."""

from dataclasses import dataclass, field

import numpy as np

import detectrank


@dataclass
class KnownDraft:
    rows: list[dict]  # the key's, with every mark
    findings: list[dict] = field(default_factory=list)

    @classmethod
    def of(cls, *strata, seed=0):
        """Simulate a draft. A stratum is (tools, rows, true rows), and may add a severity."""
        kinds = [
            (tools, at < true, "".join(severity) or "low")
            for tools, size, true, *severity in strata
            for at in range(size)
        ]
        draft = cls([])
        for number, at in enumerate(np.random.default_rng(seed).permutation(len(kinds))):
            tools, is_true, severity = kinds[at]
            draft.add(f"{seed}-{number}", is_true, 89, [(tool, "r", severity) for tool in tools])
        return draft

    def add(self, name, is_true, cwe, raised):
        """Add a row, with a finding for each (tool, rule, severity)."""
        place = {"file": f"{len(self.rows):06}.py", "line": 1, "cwe": cwe}
        found_by = " + ".join(sorted({tool for tool, _, _ in raised}))
        self.rows.append({"id": name, **place, "vulnerable": is_true, "found_by": found_by})
        self.findings += [
            {"tool": tool, "rule": rule, "severity": severity, **place}
            for tool, rule, severity in raised
        ]

    def key(self, marked=()):
        marked = set(marked)
        return [row if row["id"] in marked else row | {"vulnerable": None} for row in self.rows]

    def ids(self, found_by=None, is_true=None):
        return [
            row["id"]
            for row in self.rows
            if found_by in (None, row["found_by"]) and is_true in (None, row["vulnerable"])
        ]

    def pick(self, found_by, true, false):
        """Return so many true and false rows of a stratum, from all over it."""
        generator = np.random.default_rng(0)
        return [
            str(name)
            for is_true, count in ((True, true), (False, false))
            for name in generator.permutation(self.ids(found_by, is_true))[:count]
        ]

    def compare(self, marked, **options):
        return detectrank.compare(self.findings, truth=self.key(marked), **options)
