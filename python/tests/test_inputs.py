import inspect
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import xarray
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import precisio

QUICK = {"chains": 1, "warmup": 10, "draws": 20}


def mean(data, **options):
    return precisio.sample(data, **QUICK, **options).posterior_precision


def test_names_are_kept_and_the_chain_is_found(table, fit):
    names = list(table)
    assert list(fit.nodes["name"]) == list(fit.pcor.index) == list(fit.pcor.columns) == names
    found = set(map(frozenset, zip(fit.edges["source"], fit.edges["target"], strict=True)))
    assert found == {frozenset(names[j : j + 2]) for j in range(len(names) - 1)}
    assert fit.nodes["degree"].dtype == np.int64


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(
    names=st.lists(st.text("aZ1,'=<é中🙂", min_size=1), min_size=3, max_size=3, unique=True),
    seed=st.integers(0, 1000),
)
def test_solve_without_a_penalty_inverts_and_keeps_any_names(names, seed):
    covariance = np.cov(np.random.default_rng(seed).standard_normal((3, 30)))
    precision = precisio.solve(pd.DataFrame(covariance, names, names), tolerance=1e-10).precision
    assert list(precision.columns) == names
    assert_allclose(precision, np.linalg.inv(covariance), atol=1e-7)


@pytest.mark.parametrize(
    "form",
    [
        np.ascontiguousarray,
        np.asfortranarray,
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
        lambda x: x.astype(">f8"),
        np.ndarray.tolist,
    ],
)
def test_any_layout_of_an_array_gives_the_table_s_result(table, form):
    result = mean(form(table.to_numpy()))
    assert isinstance(result, np.ndarray)
    assert_array_equal(result, mean(table))


def test_every_form_of_missing_value_is_missing(table):
    gaps = np.random.default_rng(2).random(table.shape) < 0.05
    expected = mean(table.mask(gaps))
    assert not np.array_equal(expected, mean(table))
    assert_array_equal(mean(table.mask(gaps).astype("Float64")), expected)
    assert_array_equal(mean(table.astype(object).mask(gaps, None)), expected)
    assert_array_equal(mean(np.ma.masked_array(table.to_numpy(), gaps)), expected)


def test_labels_of_any_type_are_left_out(table):
    labelled = table.assign(
        day=pd.date_range("2020-01-01", periods=len(table)),
        treated=np.arange(len(table)) % 2 == 0,
        x=pd.Categorical(np.arange(len(table)) ** 2 % 7),
    )
    pd.testing.assert_frame_equal(mean(labelled), mean(table))


def test_ordered_categories_are_scores(table):
    scored = table.assign(x=np.arange(len(table)) ** 2 % 7)
    ordered = scored.assign(x=pd.Categorical(scored["x"], ordered=True))
    pd.testing.assert_frame_equal(mean(ordered), mean(scored))


def test_ordered_words_keep_their_order_and_their_names(table):
    scored = table.assign(x=np.arange(len(table)) ** 2 % 3 + np.arange(len(table)) % 2)
    words = pd.Categorical.from_codes(scored["x"], ["low", "medium", "high"], ordered=True)
    ordered = scored.assign(x=words)
    pd.testing.assert_frame_equal(mean(ordered), mean(scored))
    pd.testing.assert_frame_equal(mean(ordered, where="x=high"), mean(scored, where="x=2"))


def test_genes_in_the_index_are_noticed_and_their_labels_joined(table):
    genes = table.T.add_prefix("s").rename(index=lambda name: f"gene_{name}1")
    with pytest.raises(precisio.InputError, match="no_transpose"):
        mean(genes)
    labels = pd.DataFrame({"arm": np.arange(len(table)) % 2}, index=genes.columns)
    joined = mean(genes, samples=labels[::-1], where="arm=0")
    np.testing.assert_array_equal(joined, mean(table[::2]))


def test_a_transposed_table_has_its_names_in_the_index(table):
    pd.testing.assert_frame_equal(mean(table.T.add_prefix("s"), transpose=True), mean(table))


def test_groups_come_by_name_or_beside_the_data(study):
    expected = mean(study, group="arm")
    values = study.drop(columns="arm")
    assert_array_equal(mean(study, group=study["arm"]), expected)
    assert_array_equal(mean(values.to_numpy(), group=list(study["arm"])), expected)
    with pytest.raises(precisio.InputError, match="3 labels for 400 rows"):
        mean(values, group=["a", "b", "c"])
    with pytest.raises(precisio.InputError, match="different indexes"):
        mean(values, group=study["arm"][::-1])


def test_lists_and_mappings_stand_for_texts(study):
    kept = ["b, c", "=d", "f g"]
    expected = mean(study.loc[study["arm"] == "case", kept])
    pd.testing.assert_frame_equal(mean(study, keep=kept, where={"arm": "case"}), expected)


def test_solve_takes_lists_and_matrix_options():
    covariance = np.array([[1, 0.5, 0.25], [0.5, 1, 0.5], [0.25, 0.5, 1]])
    both = precisio.solve([covariance, 2 * covariance], tolerance=1e-10).precision
    assert_allclose(both, [np.linalg.inv(covariance), np.linalg.inv(2 * covariance)], atol=1e-7)
    assert precisio.solve({"a": covariance, "b": covariance}).summary["groups"] == ["a", "b"]
    assert_allclose(precisio.solve(covariance, lambda_=0.6).precision, np.eye(3))
    assert_allclose(precisio.solve(covariance, lambda_=np.ones((3, 3))).precision, np.eye(3))
    assert_allclose(precisio.solve(covariance, pattern=np.eye(3, dtype=bool)).precision, np.eye(3))


def test_another_sampler_s_draws_go_into_network(table, fit):
    from scipy.stats import wishart

    draws = wishart(len(table), np.linalg.inv(table.cov() * len(table))).rvs(1000, 1)
    expected = precisio.network(from_draws=draws, names=table.columns)
    assert_allclose(expected.pcor, fit.pcor, atol=0.15)
    labelled = xarray.DataArray(draws[None], {"j": list(table)}, ["chain", "draw", "i", "j"])
    pd.testing.assert_frame_equal(precisio.network(labelled).edges, expected.edges)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("wine.csv", "read_csv"),
        (np.ones(5), "2 dimensions"),
        (np.ones((9, 3), complex), "complex"),
        ([[1, 2], [3]], "expected numbers"),
        (pd.DataFrame(), "."),
        (None, "."),
    ],
)
def test_bad_data_is_a_value_error(data, message):
    with pytest.raises(ValueError, match=message) as caught:
        precisio.sample(data)
    assert isinstance(caught.value, precisio.InputError)


def test_bad_options_are_named_as_keywords(table):
    with pytest.raises(precisio.InputError, match="`future_n` must be at least 1, not 0"):
        precisio.network(table, future_n=0)
    with pytest.raises(precisio.InputError, match="`covariance=True` `n=N`"):
        precisio.network(table.corr())
    with pytest.raises(TypeError, match="did you mean 'chains'"):
        precisio.network(table, chain=2)


def test_help_shows_the_defaults_that_a_run_uses(fit):
    parameters = inspect.signature(precisio.network).parameters
    for name in ("chains", "envelope", "prior", "no_center", "seed"):
        assert parameters[name].default == fit.summary["settings"][name]
        assert precisio.list_options("network").loc[name, "help"] in precisio.network.__doc__


def test_importing_loads_no_optional_package():
    code = "import precisio, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"arviz", "matplotlib", "networkx", "sklearn"}.isdisjoint(loaded)


def test_a_description_is_edited_and_taken_back():
    table = precisio.simulate(model="circle", p=5, n=60).data.assign(site=["a", "b"] * 30)
    columns = precisio.inspect(table).columns
    assert list(columns.role) == ["variable"] * 5 + ["label"]
    columns.loc[5, "role"] = "covariate"
    assert_array_equal(mean(table, columns=columns), mean(table, adjust="site"))
    table.iloc[:5, 0] = -99
    assert list(precisio.inspect(table).doubts.option) == ["na", "no-checks"]


def test_messages_name_arguments_and_their_advice_runs(table):
    coded = table.assign(sex=[0, 1] * 200)
    coded.iloc[:9, 3] = -999999
    read = precisio.inspect(coded)
    assert any("`keep` overrides" in note for note in read.summary["notes"])
    for shown in read.summary, list(read.doubts["message"]), read, precisio.analyze.__doc__:
        assert not re.search("--[a-z]", str(shown))
    with pytest.raises(precisio.InputError) as refusal:
        precisio.network(coded)
    advice = str(refusal.value).split("`")[1]
    assert precisio.inspect(coded, **eval(f"dict({advice})")).doubts.empty
