import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.utils.estimator_checks import check_estimator

import precisio
from precisio.estimator import BayesianGraphicalModel


def test_scikit_learn_s_checks():
    outcomes = check_estimator(BayesianGraphicalModel(), on_fail=None)
    assert [(o["check_name"], o["exception"]) for o in outcomes if o["status"] == "failed"] == []
    assert sum(o["status"] == "passed" for o in outcomes) > 30


@pytest.mark.parametrize("centered", [False, True])
def test_the_estimate_is_network_s_on_untransformed_data(table, centered):
    model = BayesianGraphicalModel(assume_centered=centered, random_state=3).fit(table)
    expected = precisio.network(table, transform="none", hidden="0", no_center=centered, seed=3)
    assert_allclose(model.precision_, expected.precision, rtol=1e-5)
    assert list(model.result_.nodes["name"]) == list(table)


def test_the_score_is_the_mean_log_density(table):
    rows = (table / table.std()).to_numpy() + 5
    model = BayesianGraphicalModel().fit(rows[:300])
    density = multivariate_normal(model.location_, model.covariance_)
    assert_allclose(model.score(rows[300:]), density.logpdf(rows[300:]).mean())


def test_skewed_two_valued_and_counting_features_stay_in_their_units():
    rng = np.random.default_rng(1)
    skewed = 1000 * rng.lognormal(size=500)
    rows = np.column_stack([skewed, skewed > 1000, np.arange(500), rng.standard_normal(500)])
    model = BayesianGraphicalModel().fit(rows)
    assert_allclose(np.diag(model.covariance_), rows.var(axis=0), rtol=0.1)
    assert_array_equal(np.argwhere(np.triu(model.precision_, 1)), [[0, 1]])


def test_more_features_than_samples():
    rows = precisio.simulate(p=20, n=15).data
    assert np.linalg.eigvalsh(BayesianGraphicalModel().fit(rows).precision_).min() > 0


def test_a_wide_table_gets_the_likeliest_precision_on_its_edges():
    rows = precisio.simulate(model="chain", p=420, n=100).data.to_numpy() * np.arange(1, 421)
    model = BayesianGraphicalModel().fit(rows)
    edges = model.result_.network.toarray() != 0
    assert_array_equal(model.precision_ != 0, edges)
    assert edges.diagonal(1).mean() > 0.9
    assert_allclose(model.covariance_[edges], np.cov(rows.T, bias=True)[edges], rtol=0.011)


def test_too_many_features_for_a_dense_matrix_are_refused():
    with pytest.raises(ValueError, match=r"precisio\.network"):
        BayesianGraphicalModel().fit(np.random.default_rng(1).normal(size=(5, 5001)))


@pytest.mark.parametrize("p", [6, 420])
def test_a_repeated_feature_is_fitted(p):
    rows = np.random.default_rng(1).normal(size=(50, p))
    rows[:, 1] = rows[:, 0]
    model = BayesianGraphicalModel(options={"draws": 40}).fit(rows)
    assert model.precision_[0, 1] < 0
    assert np.linalg.eigvalsh(model.precision_).min() > 0


def test_a_constant_feature_is_refused_by_name(table):
    with pytest.raises(ValueError, match="flat"):
        BayesianGraphicalModel().fit(table.assign(flat=0.1))


def test_missing_cells_are_fitted_and_scored(table):
    rows = (table / table.std()).to_numpy() + 5
    holed = np.where(np.random.default_rng(1).random(rows.shape) < 0.1, np.nan, rows)
    model = BayesianGraphicalModel().fit(holed)
    assert_allclose(model.covariance_, BayesianGraphicalModel().fit(rows).covariance_, atol=0.2)
    expected = [
        multivariate_normal(model.location_[seen], model.covariance_[np.ix_(seen, seen)]).logpdf(
            row[seen]
        )
        for row, seen in zip(holed[:30], ~np.isnan(holed[:30]), strict=True)
    ]
    assert_allclose(model.score_samples(holed[:30]), expected)


def test_no_n_jobs_is_one_thread(table):
    assert BayesianGraphicalModel().fit(table).result_.summary["settings"]["threads"] == 1
