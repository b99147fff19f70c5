"""Matrices of partial correlations from lists of edges."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._values import Node


def sparse(source: NDArray[Any], target: NDArray[Any], pcor: NDArray[Any], p: int) -> Any:
    from scipy.sparse import csr_array

    own = np.arange(p)
    places = np.concatenate([source, target, own]), np.concatenate([target, source, own])
    return csr_array((np.concatenate([pcor, pcor, np.ones(p)]), places), shape=(p, p))


def dense(source: NDArray[Any], target: NDArray[Any], pcor: NDArray[Any], p: int) -> Any:
    matrix = np.eye(p)
    matrix[source, target] = matrix[target, source] = pcor
    return matrix


def draw_reader(details: dict[str, Node], p: int, wide: bool) -> tuple[int, Callable[[int], Any]]:
    """The number of draws that src/analysis/results/draws.c kept, and a function that gives one."""
    sizes = np.frombuffer(details["draw_sizes"][2]).astype(np.int64)
    cells, pcor = (np.frombuffer(column[2]) for _, column in details["network_draws"][2])
    source, target = np.divmod(cells.astype(np.int64), p)
    ends = np.cumsum(sizes)

    def read(place: int) -> Any:
        rows = slice(ends[place] - sizes[place], ends[place])
        return (sparse if wide else dense)(source[rows], target[rows], pcor[rows], p)

    return len(sizes), read
