"""Which findings flag which cases of a key.

A policy chooses three parts: `where` a finding must lie, `what` it must report, and `how_many`
findings a case can take. The `matcher` applies them and gives the match table, from which
counts, settings, checks, explanations and the ledger are all read.
"""
