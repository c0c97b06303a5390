"""Exact nearest neighbours (Euclidean), with ties, in memory linear in the number of points."""

import numpy as np
from numba import uint64
from numba.cpython.unsafe.numbers import trailing_zeros

from defecteval.compiling import kernel, reordered
from defecteval.treatments.columns import distinct_rows

BLOCK, SPAN = 256, 1024  # one tile of distances fits the processor's cache
TIE = 1e-12  # squared distances this close, relatively, are equal


class Neighbours:
    """Points among which to search. Single precision finds the candidates, and double precision decides."""

    def __init__(self, points: np.ndarray) -> None:
        distinct, position = distinct_rows(points)
        self.centre = distinct.mean(axis=0)
        centred = distinct - self.centre
        # Two points are at least as far apart as they are along any axis, so a search along the axis of
        # most spread can stop early.
        self.axis = centred[np.square(centred).sum(axis=1).argmax()]
        for _ in range(5):
            self.axis = (centred @ self.axis) @ centred
            self.axis /= np.linalg.norm(self.axis) or 1
        order = np.argsort(centred @ self.axis)
        self.points, centred, self.position = distinct[order], centred[order], order.argsort()[position]
        self.copies, self.along = np.bincount(self.position), centred @ self.axis
        self.rough = np.column_stack([centred, np.square(centred).sum(axis=1)]).astype(np.float32)

    def nearest_to(self, seekers: np.ndarray, k: int) -> np.ndarray:
        """Whether each point is among the `k` nearest of some seeker."""
        chosen = np.zeros(len(self.points), bool)
        chosen[self._pairs(np.asarray(seekers, np.float64), min(k, len(self.position)))[1]] = True
        return chosen[self.position]

    def nearest_to_another(self) -> np.ndarray:
        """Whether each point is the nearest of some other point."""
        # Copies are each other's nearest. Any other point finds itself first.
        chosen, alone = (self.copies > 1) | (len(self.points) == 1), np.flatnonzero(self.copies == 1)
        if not chosen.all():
            seeker, point = self._pairs(self.points[alone], 2)
            chosen[point[point != alone[seeker]]] = True
        return np.asarray(chosen[self.position])

    def _pairs(self, seekers: np.ndarray, k: int) -> np.ndarray:
        """Two rows of positions: of each seeker, and of each point that is as near as its k-th."""
        centred = seekers - self.centre
        along, norms = centred @ self.axis, np.square(centred).sum(axis=1)
        rough = np.column_stack([-2 * centred, np.ones(len(seekers))]).astype(np.float32)
        slack = 8 * np.finfo(np.float32).eps * rough.shape[1] * (norms + self.rough[:, -1].max())
        starts = np.arange(0, len(self.points), SPAN)
        low, high = self.along[starts], np.maximum.reduceat(self.along, starts)
        least, room, pairs = np.full((len(seekers), k), np.inf), np.empty((BLOCK * SPAN, 3)), []
        for block in np.split(np.argsort(along), np.arange(BLOCK, len(seekers), BLOCK)):
            apart, found = np.maximum(low - along[block, None], along[block, None] - high).clip(0) ** 2, []
            for span in np.argsort(apart.sum(axis=0)):
                if len(rows := block[apart[:, span] <= least[block, -1] + slack[block]]):
                    tile = rough[rows] @ self.rough[starts[span] : starts[span] + SPAN].T
                    sides = (rows, starts[span], seekers, self.points, self.copies)
                    found.append(room[: _collect(tile, *sides, slack - norms, least, room)].copy())
            every = np.concatenate(found)
            pairs.append(every[every[:, 2] <= least[every[:, 0].astype(int), -1] * (1 + TIE), :2])
        return np.concatenate(pairs).astype(int).T


@kernel
def _collect(
    tile: np.ndarray,
    rows: np.ndarray,
    start: int,
    seekers: np.ndarray,
    points: np.ndarray,
    copies: np.ndarray,
    offset: np.ndarray,
    least: np.ndarray,
    found: np.ndarray,
) -> int:
    """Note in `found` the seeker, point and distance wherever `tile` may beat the seeker's `least` distances."""
    n_found, last, width = 0, least.shape[1] - 1, uint64(tile.shape[1])
    for row, seeker in enumerate(rows):
        for first in range(uint64(0), width, uint64(64)):
            reach, stretch = np.float32(least[seeker, last] + offset[seeker]), min(width - first, uint64(64))
            within = uint64(0)
            for at in range(stretch):  # a bit for each, so that the processor takes many at once
                within |= uint64(tile[row, first + at] <= reach) << at
            while within:
                column, within = first + uint64(trailing_zeros(within)), within & (within - uint64(1))
                if tile[row, column] > least[seeker, last] + offset[seeker]:
                    continue
                point = start + np.int64(column)
                distance = _distance(seekers, seeker, points, point)
                found[n_found, 0], found[n_found, 1], found[n_found, 2] = seeker, point, distance
                n_found += 1
                for _ in range(min(copies[point], last + 1)):
                    moving = distance
                    for place in range(last + 1):
                        held = least[seeker, place]
                        least[seeker, place], moving = min(held, moving), max(held, moving)
    return n_found


@reordered
def _distance(seekers: np.ndarray, seeker: int, points: np.ndarray, point: int) -> float:
    total = 0.0
    for metric in range(points.shape[1]):
        total += (seekers[seeker, metric] - points[point, metric]) ** 2
    return total
