import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_t

import precisio


def test_scores_are_student_s_density_under_the_documented_fields(table):
    table = 3 * table / table.std()
    fit = precisio.network(table, transform="none")
    covariance = np.linalg.inv(fit.predictive_precision)
    units = fit.model["spread"].to_numpy() / np.sqrt(np.diag(covariance))
    shape = covariance * np.outer(units, units)
    law = multivariate_t(fit.model["mean"], shape, df=fit.model["degrees"][0])
    rows = table.iloc[10:30, ::-1]
    scores = precisio.predict(pickle.loads(pickle.dumps(fit)), rows).scores
    assert_allclose(scores["log_density"], law.logpdf(table.iloc[10:30]))
    assert scores.index.equals(rows.index)


def test_an_array_is_filled_in(table):
    rows = table.to_numpy(copy=True)
    fit = precisio.network(rows)
    rows[3, 1] = np.nan
    made = precisio.predict(fit, rows)
    assert made.intervals[["row", "name"]].to_numpy().tolist() == [[4, "V2"]]
    assert made.imputed.iloc[3, 1] == made.intervals["value"][0]
    with pytest.raises(precisio.InputError, match="no column 'V"):
        precisio.predict(fit, rows[:, 1:])


def test_a_network_may_be_edges_or_a_matrix():
    edges = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "pcor": [0.4, -0.3]})
    pcor = precisio.simulate(edges).pcor
    assert pcor.loc["b", "c"] == pytest.approx(-0.3)
    assert precisio.simulate(pcor, matrix="pcor").data.equals(precisio.simulate(edges).data)
    found = precisio.plan(edges, n=[10, 500], repeats=5).plan["sensitivity"]
    assert found[0] < found[1] == 1
