"""The paired bootstrap, on counts: a resample only says how many times each unit counts."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlpeval.scoring.decisions import NO_ENTITY, Decisions

CELLS_AT_ONCE = 2_000_000
FEWEST_UNITS_TO_GROUP = 10_000


def resampled_f1(
    systems: Sequence[Decisions], unit_starts: Sequence[int], macro: bool, resamples: int, seed: int
) -> list[NDArray[np.float64]]:
    """Each system's micro or macro F1 on the same resamples of the units, items or sentences."""
    tables = [_counts(system, unit_starts, macro) for system in systems]
    counts = sparse.hstack(tables, format="csr")
    boundaries = np.cumsum([table.shape[1] for table in tables])[:-1]
    batches = [
        [_f1(part) for part in np.split(totals, boundaries, axis=1)]
        for totals in _resampled_totals(counts, resamples, np.random.default_rng(seed))
    ]
    return [np.concatenate(scores) for scores in zip(*batches, strict=True)]


def _counts(system: Decisions, unit_starts: Sequence[int], by_class: bool) -> sparse.csr_array:
    """A row for each unit: F1's numerator for each class, then its denominator for each."""
    classes = sorted({*system.gold, *system.predicted} - {NO_ENTITY})
    code = {label: number for number, label in enumerate(classes)} | {NO_ENTITY: -1}
    gold, predicted = (
        np.array([code[label] for label in side], dtype=int)
        for side in (system.gold, system.predicted)
    )
    units = np.searchsorted(unit_starts, system.starts, side="right") - 1
    width = max(len(classes), 1) if by_class else 1

    def tally(labels: NDArray[np.int_], counted: NDArray[np.bool_]) -> sparse.csr_array:
        columns = labels[counted] if by_class else np.zeros_like(labels[counted])
        ones = np.ones(len(columns))
        return sparse.csr_array((ones, (units[counted], columns)), (len(unit_starts), width))

    hits = tally(gold, gold == predicted)
    both_sets = tally(gold, gold >= 0) + tally(predicted, predicted >= 0)
    return sparse.hstack([2 * hits, both_sets], format="csr")


def _f1(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each resample, the mean F1 of the classes that occur in it."""
    numerators, denominators = np.split(totals, 2, axis=1)
    classes = np.count_nonzero(denominators, axis=1)
    return (numerators / np.maximum(denominators, 1)).sum(axis=1) / np.maximum(classes, 1)


def _resampled_totals(
    counts: sparse.csr_array, resamples: int, rng: np.random.Generator
) -> Iterator[NDArray[np.float64]]:
    """The sum of the rows in each resample, a batch of resamples at a time."""
    units = counts.shape[0]
    shares = None
    if units >= FEWEST_UNITS_TO_GROUP:
        # Units with the same counts are interchangeable, so drawing how many there are of each
        # kind is the same as drawing the units, and far quicker when the kinds are few.
        examples, sizes = _kinds_of_row(counts)
        if len(examples) < units / 4:
            counts, shares = counts[examples], sizes / units
    batch = max(1, CELLS_AT_ONCE // max(counts.shape))
    for done in range(0, resamples, batch):
        size = min(batch, resamples - done)
        if shares is None:
            picks = rng.integers(units, size=(size, units))
            times = np.array([np.bincount(row, minlength=units) for row in picks])
        else:
            times = rng.multinomial(units, shares, size)
        yield times @ counts


def _kinds_of_row(counts: sparse.csr_array) -> tuple[NDArray[np.int_], NDArray[np.int_]]:
    """One row of each kind and how many are like it, told apart by a 64-bit hash."""
    multipliers = np.random.default_rng(0).integers(2**64, size=counts.shape[1], dtype=np.uint64)
    hashes = counts.astype(np.uint64) @ multipliers
    _, examples, sizes = np.unique(hashes, return_index=True, return_counts=True)
    return examples, sizes
