"""Which flows a tool flags, in few bytes, and how that differs from an earlier result."""

import zlib
from base64 import b64decode, b64encode
from functools import cached_property

import numpy as np

from detectrank.methods.flows.matching import PORT_BITS
from detectrank.model.arrays import Bools, Ints
from detectrank.model.flagged import CaseChanges, FlaggedFlows
from detectrank.model.flows import Flows
from detectrank.model.times import SECOND

_MIX = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing
_SECOND_BITS, _HASH_BITS = 28, 34  # of a flow's key, below the bit for its label


class OtherFlowsError(ValueError):
    """An earlier result was made on other flows, or its record of them is damaged."""


class FlowOrder:
    """The attack flows and then the benign ones, by time, whatever their order in the files.

    Flows that are flagged together lie close in time, so a bit for each compresses well.
    """

    def __init__(self, flows: Flows) -> None:
        self._flows = flows

    def record(self, flagged: Ints) -> FlaggedFlows:
        packed = zlib.compress(np.packbits(self._bits(flagged)).tobytes())
        return FlaggedFlows(self._checksum, b64encode(packed).decode())

    def changes(self, before: FlaggedFlows, flagged: Ints) -> CaseChanges:
        now, attacks = self._bits(flagged), np.count_nonzero(self._flows.attack)
        size = -(-len(now) // 8)
        try:
            packed = zlib.decompressobj().decompress(b64decode(before.bits), size + 1)
        except (ValueError, zlib.error) as error:
            raise OtherFlowsError from error
        if before.checksum != self._checksum or len(packed) != size:
            raise OtherFlowsError
        then = np.unpackbits(np.frombuffer(packed, np.uint8), count=len(now)).astype(bool)
        dropped, added = then & ~now, now & ~then
        return CaseChanges(
            lost=int(dropped[:attacks].sum()),
            gained=int(added[:attacks].sum()),
            new_false_alarms=int(added[attacks:].sum()),
            cleared_false_alarms=int(dropped[attacks:].sum()),
        )

    def _bits(self, flagged: Ints) -> Bools:
        bits, keys = np.zeros(len(self._ordered), bool), np.sort(self._keys[flagged])
        repeat = np.arange(len(keys)) - keys.searchsorted(keys)  # a flow may be listed twice
        bits[self._ordered.searchsorted(keys) + repeat] = True
        return bits

    @cached_property
    def _keys(self) -> Ints:
        """For each flow, one number: its label, its second, and a hash of its times and ends."""
        flows, ends = self._flows, self._flows.five_tuples
        start = flows.start - flows.start.min()
        hashed = start.astype(np.uint64)
        one = (ends.source.astype(np.int64) << PORT_BITS) + ends.source_port
        other = (ends.destination.astype(np.int64) << PORT_BITS) + ends.destination_port
        # A table may write a flow in either direction.
        for column in (flows.end - flows.start, np.minimum(one, other), np.maximum(one, other)):
            hashed *= _MIX
            hashed ^= hashed >> np.uint64(32)
            hashed += column.astype(np.uint64)
        hashed *= _MIX
        second = (start // SECOND) % (1 << _SECOND_BITS)
        keys: Ints = (flows.benign.astype(np.int64) << _SECOND_BITS | second) << _HASH_BITS
        keys |= (hashed >> np.uint64(64 - _HASH_BITS)).astype(np.int64)
        return keys

    @cached_property
    def _ordered(self) -> Ints:
        return np.sort(self._keys[self._flows.attack | self._flows.benign])

    @cached_property
    def _checksum(self) -> int:
        return zlib.crc32(self._ordered.astype("<i8", copy=False).data)
