"""Collapse useless subtrees, then prune on estimated errors, with subtree raising."""

import math
from typing import NamedTuple

import numpy as np

from defecteval.compiling import kernel
from defecteval.learners.binning import Bins
from defecteval.learners.c45.tree import (
    LEAF,
    NO_ROOM,
    TOLERANCE,
    Rows,
    Tree,
    add_classes,
    divide,
    weight_and_errors,
)

SLACK = 0.1 + TOLERANCE  # the simpler tree wins unless it is estimated to be worse by more than this


class Confidence(NamedTuple):
    level: float
    z: float  # the normal quantile above which `level` lies


@kernel
def collapse(tree: Tree, n_nodes: int) -> None:
    """Turn into a leaf each subtree that makes no fewer training errors than its root alone."""
    errors = np.empty(n_nodes)
    for node in range(n_nodes - 1, -1, -1):
        errors[node] = own = weight_and_errors(tree.weight, node)[1]
        if tree.metric[node] != LEAF:
            errors[node] = errors[tree.left[node]] + errors[tree.left[node] + 1]
            if errors[node] >= own - 0.001:
                tree.metric[node] = LEAF


@kernel
def estimated_errors(totals: np.ndarray, node: int, confidence: Confidence) -> float:
    """A leaf's weight times the upper confidence limit of its error rate."""
    n, errors = weight_and_errors(totals, node)
    if n < TOLERANCE:
        return 0.0
    z, at_least_one = confidence.z, max(errors, 1.0)
    upper = max(n, at_least_one)
    if at_least_one + 0.5 < n:
        rate = (at_least_one + 0.5) / n
        spread = z * math.sqrt(rate * (1 - rate) / n + z * z / (4 * n * n))
        upper = n * (rate + z * z / (2 * n) + spread) / (1 + z * z / n)
    if errors >= 1:
        return upper
    faultless = n * (1 - confidence.level ** (1 / n))
    return faultless + errors * (upper - faultless)


@kernel
def prune(
    bins: Bins, y: np.ndarray, rows: Rows, confidence: Confidence, tree: Tree, n_nodes: int, additive: bool
) -> int:
    """Prune in place, bottom up; returns 0, or NO_ROOM.

    `additive` says that no value is missing. A row's path then does not depend on the other rows,
    so a raised branch is judged by sending it only the rows that it does not already hold.
    """
    estimate = np.empty(n_nodes)
    trial, trial_waiting = np.empty((1, tree.weight.shape[1])), np.empty((n_nodes + 1, 4), np.int64)
    # Per waiting node: itself, its stretch, free space, and once its children are queued their boundary.
    waiting = np.empty((n_nodes + 1, 5), np.int64)
    _queue(waiting, 0, 0, 0, len(y), len(y))
    waiting[0, 4], depth = -1, 0
    while depth >= 0:
        node, start, stop, top = waiting[depth, 0], waiting[depth, 1], waiting[depth, 2], waiting[depth, 3]
        middle, left = waiting[depth, 4], tree.left[node]
        if tree.metric[node] == LEAF:
            for label in range(tree.weight.shape[1]):
                tree.weight[node, label] = 0.0
            add_classes(y, rows, start, stop, tree.weight, node)
            estimate[node] = estimated_errors(tree.weight, node, confidence)
            depth -= 1
            continue
        if middle < 0:
            start, middle, stop = divide(bins, rows, tree.metric[node], tree.last_bin[node], start, stop, top)
            if start == NO_ROOM:
                return NO_ROOM
            waiting[depth, 4] = middle
            _queue(waiting, depth + 1, left, start, middle, max(top, stop))
            _queue(waiting, depth + 2, left + 1, middle, stop, max(top, stop))
            waiting[depth + 1, 4], waiting[depth + 2, 4] = -1, -1
            depth += 2
            continue

        for label in range(tree.weight.shape[1]):
            tree.weight[node, label] = tree.weight[left, label] + tree.weight[left + 1, label]
        lead = weight_and_errors(tree.weight, left)[0] - weight_and_errors(tree.weight, left + 1)[0]
        heavy = left if lead >= TOLERANCE else left + 1
        if additive:
            start, stop = (middle, stop) if heavy == left else (start, middle)
        _queue(trial_waiting, 0, heavy, start, stop, top)
        as_branch = _try_branch(bins, y, rows, confidence, tree, estimate, additive, trial, trial_waiting)
        if as_branch == NO_ROOM:
            return NO_ROOM
        as_leaf = estimated_errors(tree.weight, node, confidence)
        as_subtree = estimate[left] + estimate[left + 1]
        if as_leaf - as_subtree < SLACK and as_leaf - as_branch < SLACK:
            tree.metric[node], estimate[node] = LEAF, as_leaf
            depth -= 1
        elif as_branch - as_subtree < SLACK:
            tree.metric[node], tree.left[node] = tree.metric[heavy], tree.left[heavy]
            tree.threshold[node], tree.last_bin[node] = tree.threshold[heavy], tree.last_bin[heavy]
            waiting[depth, 4] = -1
        else:
            estimate[node] = as_subtree
            depth -= 1
    return 0


@kernel
def _queue(waiting: np.ndarray, at: int, node: int, start: int, stop: int, top: int) -> None:
    waiting[at, 0], waiting[at, 1], waiting[at, 2], waiting[at, 3] = node, start, stop, top


@kernel
def _try_branch(
    bins: Bins,
    y: np.ndarray,
    rows: Rows,
    confidence: Confidence,
    tree: Tree,
    estimate: np.ndarray,
    additive: bool,
    trial: np.ndarray,
    waiting: np.ndarray,
) -> float:
    """The estimated errors of the branch queued in `waiting` given the rows queued with it, or NO_ROOM."""
    total, depth = 0.0, 0
    while depth >= 0:
        node, start, stop, top = waiting[depth, 0], waiting[depth, 1], waiting[depth, 2], waiting[depth, 3]
        depth -= 1
        if additive and start == stop:
            total += estimate[node]
        elif tree.metric[node] == LEAF:
            for label in range(trial.shape[1]):
                trial[0, label] = tree.weight[node, label] if additive else 0.0
            add_classes(y, rows, start, stop, trial, 0)
            total += estimated_errors(trial, 0, confidence)
        else:
            start, middle, stop = divide(bins, rows, tree.metric[node], tree.last_bin[node], start, stop, top)
            if start == NO_ROOM:
                return NO_ROOM
            _queue(waiting, depth + 1, tree.left[node], start, middle, max(top, stop))
            _queue(waiting, depth + 2, tree.left[node] + 1, middle, stop, max(top, stop))
            depth += 2
    return total
