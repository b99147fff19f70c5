"""Matrices of partial correlations from lists of edges."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def sparse(source: NDArray[Any], target: NDArray[Any], pcor: NDArray[Any], p: int) -> Any:
    from scipy.sparse import csr_array

    own = np.arange(p)
    places = np.concatenate([source, target, own]), np.concatenate([target, source, own])
    return csr_array((np.concatenate([pcor, pcor, np.ones(p)]), places), shape=(p, p))
