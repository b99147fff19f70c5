"""A scikit-learn covariance estimator. This module needs scikit-learn 1.6 or later."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs  # type: ignore[import-untyped]
from numpy.typing import ArrayLike
from sklearn.covariance import EmpiricalCovariance, empirical_covariance
from sklearn.utils.validation import validate_data

from ._core import InputError
from ._verbs import network

__all__ = ["BayesianGraphicalModel"]


class BayesianGraphicalModel(EmpiricalCovariance):
    """A sparse inverse covariance from `precisio.network`, in place of `GraphicalLassoCV`.

    The data are modelled as they are: no column is transformed or left out, and the matrices are
    in the data's units.

    Parameters
    ----------
    prior, rule, select, envelope : optional
        As in `precisio.network`, whose default None stands for.
    assume_centered : bool, default False
        Take the means to be zero.
    n_jobs : int, optional
        The number of threads, with -1 for all processors. It does not change the result.
    random_state : int or RandomState, optional
        The seed. None gives the default of `precisio.network`, so fits repeat.
    options : dict, optional
        Further keywords of `precisio.network`, such as `{"chains": 8}`.

    Attributes
    ----------
    location_ : ndarray of shape (n_features,)
    precision_ : ndarray of shape (n_features, n_features)
        The estimate, with exact zeros.
    covariance_ : ndarray of shape (n_features, n_features)
        Its inverse.
    result_ : precisio.Result
        The edges with their intervals, the diagnostics and the report.
    """

    def __init__(
        self,
        *,
        prior: str | None = None,
        rule: str | None = None,
        select: str | None = None,
        envelope: float | None = None,
        assume_centered: bool = False,
        n_jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(assume_centered=assume_centered)
        self.prior = prior
        self.rule = rule
        self.select = select
        self.envelope = envelope
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.options = options

    def fit(self, X: ArrayLike, y: object = None) -> "BayesianGraphicalModel":
        """Fits the model to X, of shape (n_samples, n_features), and ignores y."""
        data = validate_data(self, X, dtype=np.float64, ensure_min_samples=2, ensure_min_features=2)
        names = getattr(self, "feature_names_in_", np.arange(data.shape[1]))
        constant = names[np.ptp(data, axis=0) == 0]
        if len(constant):
            raise InputError(f"features {constant.tolist()} are constant: leave them out")
        seed = self.random_state
        if isinstance(seed, np.random.RandomState):
            seed = int(seed.randint(2**31 - 1))
        options = {
            "prior": self.prior,
            "rule": self.rule,
            "select": self.select,
            "envelope": self.envelope,
            "threads": None if self.n_jobs is None else effective_n_jobs(self.n_jobs),
            "seed": seed,
            "quiet": True,
        }
        # A covariance matrix has no column that could be taken for a label or transformed.
        covariance = empirical_covariance(data, assume_centered=self.assume_centered)
        if not self.assume_centered:
            covariance *= len(data) / (len(data) - 1)
        if hasattr(self, "feature_names_in_"):
            covariance = pd.DataFrame(covariance, columns=names)
        result = network(
            covariance,
            covariance=True,
            n=len(data),
            no_center=self.assume_centered,
            **{**options, **(self.options or {})},
        )
        if result.summary["p"] != data.shape[1]:
            raise InputError("every feature must be used, so `options` cannot leave one out")
        self.result_ = result
        self.location_ = np.zeros(data.shape[1]) if self.assume_centered else data.mean(axis=0)
        self.precision_ = np.array(result.precision)
        self.covariance_ = np.linalg.inv(self.precision_)
        return self
