"""A scikit-learn covariance estimator. This module needs scikit-learn 1.6 or later."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from joblib import effective_n_jobs  # type: ignore[import-untyped]
from numpy.typing import ArrayLike, NDArray
from sklearn.covariance import EmpiricalCovariance, empirical_covariance
from sklearn.utils.validation import check_is_fitted, validate_data

from ._core import MAX_VARIABLES, InputError
from ._result import Result
from ._verbs import network, solve

__all__ = ["BayesianGraphicalModel"]


class BayesianGraphicalModel(EmpiricalCovariance):
    """A sparse inverse covariance from `precisio.network`, in place of `GraphicalLassoCV`.

    The data are modelled as they are: no column is transformed or left out, and the matrices are
    in the data's units. NaN is a missing cell.

    Parameters
    ----------
    prior, rule, select, envelope : optional
        As in `precisio.network`, whose default None stands for.
    assume_centered : bool, default False
        Take the means to be zero.
    n_jobs : int, optional
        The number of threads, with -1 for all processors. None is one, unless joblib is
        configured otherwise. It does not change the result.
    random_state : int or RandomState, optional
        The seed. None gives the default of `precisio.network`, so fits repeat.
    options : dict, optional
        Further keywords of `precisio.network`, such as `{"chains": 8}`.

    Attributes
    ----------
    location_ : ndarray of shape (n_features,)
    precision_ : ndarray of shape (n_features, n_features)
        The estimate, with exact zeros. Of a wide table, the likeliest with the network's edges.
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

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _validated(self, X: ArrayLike, **checks: Any) -> NDArray[np.float64]:
        data: NDArray[np.float64] = validate_data(
            self, X, dtype=np.float64, ensure_all_finite="allow-nan", **checks
        )
        return data

    def _as_it_is(self, data: NDArray[np.float64]) -> tuple[pd.DataFrame, dict[str, Any]]:
        """A table and the options under which no feature is transformed or taken for a label."""
        numbered = [f"V{j + 1}" for j in range(data.shape[1])]
        names = list(getattr(self, "feature_names_in_", numbered))
        plain = {"transform": "none", "tails": "normal", "no_checks": True, "no_transpose": True}
        # The estimate on a wide table's edges needs complete rows.
        uses = {"keep": names, "continuous": names, "exact": bool(np.isnan(data).any())}
        return pd.DataFrame(data, columns=names), plain | uses

    def _on_edges(self, data: NDArray[np.float64], result: Result) -> NDArray[np.float64]:
        """The likeliest precision matrix with no other edges. One more row of uncorrelated
        features makes sure that there is one."""
        covariance = empirical_covariance(data, assume_centered=self.assume_centered)
        scale = np.sqrt(np.diag(covariance))
        units = np.outer(scale, scale)
        correlation = (len(data) * covariance / units + np.eye(len(scale))) / (len(data) + 1)
        pattern = result.coef().toarray() != 0
        threads = result.summary["settings"]["threads"]
        return np.asarray(
            solve(correlation, pattern=pattern, threads=threads, quiet=True).precision / units
        )

    def fit(self, X: ArrayLike, y: object = None) -> "BayesianGraphicalModel":
        """Fits the model to X, of shape (n_samples, n_features), and ignores y."""
        data = self._validated(X, ensure_min_samples=2, ensure_min_features=2)
        if data.shape[1] > MAX_VARIABLES:
            raise InputError(
                f"`precision_` and `covariance_` are dense, and take up to {MAX_VARIABLES} "
                f"features, not {data.shape[1]}: precisio.network gives a sparse network of more"
            )
        names = getattr(self, "feature_names_in_", np.arange(data.shape[1]))
        constant = names[~(np.fmax.reduce(data) > np.fmin.reduce(data))]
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
            "threads": effective_n_jobs(self.n_jobs),
            "seed": seed,
            "quiet": True,
            "hidden": "0",  # the estimate is of the features alone
            "no_center": self.assume_centered,
        }
        table, reading = self._as_it_is(data)
        result = network(table, **{**options, **reading, **(self.options or {})})
        if result.summary["p"] != data.shape[1]:
            raise InputError("every feature must be used, so `options` cannot leave one out")
        self.result_ = result
        self.location_ = (
            np.zeros(data.shape[1]) if self.assume_centered else np.nanmean(data, axis=0)
        )
        wide = result.summary.get("wide")
        self.precision_ = self._on_edges(data, result) if wide else np.array(result.precision)
        self.covariance_ = np.linalg.inv(self.precision_)
        return self

    def score_samples(self, X: ArrayLike) -> NDArray[np.float64]:
        """The log density of each row's observed cells, under `location_` and `covariance_`."""
        check_is_fitted(self)
        residuals = self._validated(X, reset=False) - self.location_
        scores = np.zeros(len(residuals))
        patterns, which = np.unique(~np.isnan(residuals), axis=0, return_inverse=True)
        order = np.argsort(which.ravel(), kind="stable")
        alike = np.split(order, np.cumsum(np.bincount(which.ravel()))[:-1])
        for seen, rows in zip(patterns, alike, strict=True):
            factor = np.linalg.cholesky(self.covariance_[np.ix_(seen, seen)])
            white = np.linalg.solve(factor, residuals[np.ix_(rows, seen)].T)
            scale = np.log(np.sqrt(2 * np.pi) * np.diag(factor)).sum()
            scores[rows] = -np.square(white).sum(axis=0) / 2 - scale
        return scores

    def score(self, X_test: ArrayLike, y: object = None) -> float:
        """The mean of `score_samples`."""
        return float(self.score_samples(X_test).mean())
