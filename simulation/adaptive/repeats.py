"""Recognises inputs that the student has met before, so that it counts each of them once.

An input and its negation are the same here, since the label of one gives the label of the other.
"""

import numpy as np
from numpy.typing import NDArray

from simulation.simd.compiling import compiled, inlined

type Signs = NDArray[np.int8]
type Fingerprints = NDArray[np.int64]

MAX_REMEMBERED = 2**20
"""Keeps the table within 16 MiB. Confirming a teacher takes thousands of inputs, not millions."""

_EMPTY = 0


class SeenInputs:
    """A hash table of 64-bit fingerprints, which takes 16 to 32 bytes for each distinct input.

    It starts afresh once it holds every input that exists, or `MAX_REMEMBERED`. A tiny network
    can therefore go on learning, in rounds in which each input counts once.
    """

    def __init__(self, size: int) -> None:
        self._keys = np.random.default_rng(0).integers(2**63, size=size)
        self._capacity = min(2 ** min(size - 1, 63), MAX_REMEMBERED)
        self._table = np.zeros(2, np.int64)
        self._held = 0

    def admit(self, rows: Signs) -> NDArray[np.bool_]:
        """Remember these inputs, in order, and say which of them are new."""
        fingerprints, new = np.empty(len(rows), np.int64), np.empty(len(rows), np.bool_)
        _take_fingerprints(rows, self._keys, fingerprints)
        done = 0
        while done < len(rows):
            if 2 * self._held == len(self._table):  # a fuller table would be slow to search
                self._grow()
            count, self._held = _insert(
                fingerprints[done:], self._table, self._held, self._capacity, new[done:]
            )
            done += count
        return new

    def _grow(self) -> None:
        kept = self._table[self._table != _EMPTY]
        self._table = np.zeros(2 * len(self._table), np.int64)
        _insert(kept, self._table, 0, self._capacity, np.empty(len(kept), np.bool_))


@compiled
def _take_fingerprints(rows: Signs, keys: Fingerprints, fingerprints: Fingerprints) -> None:
    """Sum, modulo 2⁶⁴, a random number for each entry that equals the first in its row."""
    for row in range(len(rows)):
        total, first = 0, rows[row, 0]
        for i in range(len(keys)):
            total += keys[i] * (rows[row, i] == first)
        fingerprints[row] = total or 1  # 0 marks an empty slot


@compiled
def _insert(
    fingerprints: Fingerprints,
    table: Fingerprints,
    held: int,
    capacity: int,
    new: NDArray[np.bool_],
) -> tuple[int, int]:
    """Fill in `new`, until the table is half full. Return how far that got, and the new `held`."""
    for row in range(len(fingerprints)):
        slot = _find(fingerprints[row], table)
        new[row] = table[slot] == _EMPTY
        table[slot] = fingerprints[row]
        held += new[row]
        if held == capacity:
            table[:], held = _EMPTY, 0
        if 2 * held == len(table):
            return row + 1, held
    return len(fingerprints), held


@inlined
def _find(fingerprint: int, table: Fingerprints) -> int:
    """The slot that holds this fingerprint, or the empty one where it belongs."""
    slot = fingerprint % len(table)
    while table[slot] != _EMPTY and table[slot] != fingerprint:
        slot = (slot + 1) % len(table)
    return slot
