"""AnnData and SciPy's sparse matrices."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from scipy import sparse

import precisio

anndata = pytest.importorskip("anndata")


def mean(data, **options):
    return precisio.sample(data, chains=1, warmup=10, draws=20, **options).posterior_precision


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(1)
    return rng.poisson(rng.lognormal(size=(100, 25)))


@pytest.fixture
def cells(counts):
    """Under names that would make samples of the variables."""
    obs = {"arm": pd.Categorical(["a", "b"] * 50), "mass": np.linspace(50, 90, 100) ** 2}
    return anndata.AnnData(
        sparse.csr_matrix(counts, dtype=np.float32),
        pd.DataFrame(obs, index=[f"ENSG{i}" for i in range(100)]),
        pd.DataFrame(index=[f"sample{j}" for j in range(25)]),
    )


@pytest.mark.parametrize("form", ["csr_matrix", "csc_array", "coo_array", "dok_array", "lil_array"])
def test_a_sparse_matrix_is_read_as_the_dense_one_is(counts, form):
    matrix = getattr(sparse, form)(counts)
    assert_array_equal(mean(matrix), mean(counts))
    assert_array_equal(mean(matrix.T, transpose=True), mean(counts))
    assert_array_equal(mean(matrix, group=[0, 1] * 50), mean(counts, group=[0, 1] * 50))
    covariance = np.cov(counts.T)
    expected = precisio.solve(covariance).precision
    assert_array_equal(precisio.solve(getattr(sparse, form)(covariance)).precision, expected)


def test_anndata_gives_its_x_and_its_obs(cells, counts, tmp_path):
    plain = cells.to_df().join(cells.obs).reset_index(drop=True)
    expected = mean(plain, group="arm", adjust="mass")[1]
    cells.write_h5ad(tmp_path / "cells.h5ad")
    stored = anndata.read_h5ad(tmp_path / "cells.h5ad", backed="r")
    for form in cells, cells[:, :], stored, anndata.AnnData(counts, cells.obs, cells.var):
        assert_frame_equal(mean(form, group="arm", adjust="mass")[1], expected)
    assert_frame_equal(mean(cells, group=cells.obs["arm"], adjust="mass")[1], expected)
    read = precisio.inspect(cells, drop="ENSG7")
    assert list(read.columns.query("role == 'variable'")["name"]) == list(cells.var_names)
    assert list(read.rows["name"]) == ["ENSG7"]
    with pytest.raises(precisio.InputError, match="no X"):
        precisio.inspect(anndata.AnnData(obs=cells.obs, var=cells.var))


def test_predictions_keep_the_names_of_the_observations(table, fit):
    cells = anndata.AnnData(table.rename(index=lambda row: f"cell{row}"))
    scores = precisio.predict(fit, cells).scores
    assert scores.index.equals(cells.obs_names)
    assert_array_equal(scores["log_density"], precisio.predict(fit, table).scores["log_density"])
