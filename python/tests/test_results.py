import html
import lzma
import pickle
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import precisio

matplotlib.use("Agg")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_pickled_result_writes_the_same_files(fit, tmp_path):
    fit.write(tmp_path / "first")
    pickle.loads(pickle.dumps(fit)).write(tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert_array_equal(np.load(tmp_path / "first/draws.npy"), fit.draws)
    assert_allclose(pd.read_csv(tmp_path / "first/pcor.csv", index_col=0), fit.pcor)


def saved_by(release):
    """tests/command/saved/make saved these with that release."""
    with lzma.open(Path(__file__).parent / f"saved/{release}.pickle.xz") as file:
        return pickle.load(file)


def test_predict_gives_what_0_2_0_gave():
    saved = saved_by("0.2.0")
    found = precisio.predict(saved["hidden"], saved["predict"].imputed)
    pd.testing.assert_frame_equal(found.scores, saved["predict"].scores)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
@pytest.mark.parametrize(
    "verb", ["network", "analyze", "blocks", "compare", "sample", "solve", "simulate"]
)
def test_a_result_of_an_earlier_release_prints_plots_and_writes(release, verb, tmp_path):
    result = saved_by(release)[verb]
    assert result.summary["version"] == release
    assert " ".join(result.summary["findings"][0].split()[:4]) in repr(result)
    result.write(tmp_path)
    assert (tmp_path / "report.html").exists() == (verb not in {"sample", "solve", "simulate"})
    assert f"Precisio {release}" in (tmp_path / "methods.md").read_text("utf-8")
    if verb == "sample":
        written = pd.read_csv(tmp_path / "posterior-pcor.csv", index_col=0)
        assert_allclose(written, result.posterior_pcor)
        return
    assert_allclose(pd.read_csv(tmp_path / "edges.csv")["pcor"], result.edges["pcor"])
    assert_array_equal(result.coef(), result["network" if "network" in result.fields else "pcor"])
    assert len(nx.read_graphml(tmp_path / "network.graphml")) == len(result.nodes)
    for ax in np.ravel(result.plot()):
        assert set(result.nodes["name"]) <= {text.get_text() for text in ax.texts}
    for ax in np.ravel(result.plot("matrix")):
        assert ax.images[0].get_array().shape == (len(result.nodes),) * 2
    plt.close("all")


def test_a_folder_that_cannot_be_written_is_an_error(fit, tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(precisio.PrecisioError, match="file"):
        fit.write(tmp_path / "file")
    assert (tmp_path / "file").read_text() == "mine"


def test_a_result_shows_its_findings_and_fields(fit):
    assert " ".join(fit.summary["findings"][0].split()) in " ".join(repr(fit).split())
    assert fit["edges"] is fit.edges
    with pytest.raises(AttributeError, match=r"no 'differences', only .*edges"):
        _ = fit.differences


def test_a_notebook_shows_the_report_where_there_is_one(fit):
    framed = html.unescape(fit._repr_html_().split('srcdoc="')[1].split('"')[0])
    before, after = framed.split('<base href="about:srcdoc">')
    assert before + after == fit.report()
    assert precisio.sample(prior_only=True, p=2, draws=10)._repr_html_() is None


def as_wide(result):
    kind, shape, items, labels = result._node
    kept = [(name, item) for name, item in items if name not in {"network", "precision", "pcor"}]
    wide = precisio.Result((kind, shape, kept, labels), labelled=True)
    wide.summary["wide"] = True
    return wide


def test_coef_is_the_network_and_sparse_where_there_is_no_square(fit, comparison):
    assert fit.coef() is fit.network
    assert comparison.coef("control") is comparison.network[1]
    assert_array_equal(as_wide(fit).coef().toarray(), fit.network)
    assert_array_equal([m.toarray() for m in as_wide(comparison).coef()], comparison.network)


def test_some_variables_can_be_drawn_and_of_a_wide_table_those_around_the_strongest():
    circle = precisio.simulate(model="circle", p=120, n=5)
    ax = circle.plot(variables=["V1", "V2", "V3"])
    assert {text.get_text() for text in ax.texts} == {"V1", "V2", "V3"}
    assert len(ax.collections[0].get_segments()) == 2
    ax = circle.plot(variables="V9", labels=circle.nodes["name"].str.lower())
    assert {text.get_text() for text in ax.texts} == {"v7", "v8", "v9", "v10", "v11"}
    wide = as_wide(circle)
    wide.nodes.loc[49, "strength"] = 9
    *names, note = (text.get_text() for text in wide.plot(labels={"V1": "far", "V50": "hub"}).texts)
    assert set(names) == {"V48", "V49", "hub", "V51", "V52"}
    assert note == "5 of the 120 variables, around V50"
    wide.edges = wide.edges[:0]
    assert len(wide.plot(layout="spring").texts) == 2
    with pytest.raises(precisio.InputError, match="no variable called nobody"):
        circle.plot(variables=["V1", "nobody"])


def test_networkx(fit, comparison):
    graph = fit.to_networkx()
    assert list(graph) == list(fit.nodes["name"])
    apart = ~np.eye(len(graph), dtype=bool)
    assert_allclose(nx.to_numpy_array(graph, weight="pcor")[apart], fit.network.to_numpy()[apart])
    assert comparison.to_networkx().number_of_edges() == len(comparison.edges)
    cases = comparison.to_networkx("case")
    assert cases.number_of_edges() == (comparison.edges["group"] == "case").sum()
    with pytest.raises(precisio.InputError, match="not among the groups"):
        comparison.to_networkx("placebo")


def test_arviz(table, study, fit, comparison):
    draws = fit.to_arviz().posterior["precision"]
    assert_array_equal(draws.sel(row=table.columns[0], column="b, c"), fit.draws[:, :, 0, 1])
    grouped = precisio.sample(study, group="arm", save_draws=True, draws=20)
    assert_array_equal(grouped.to_arviz().posterior["precision_control"], grouped.draws[1])
    with pytest.raises(precisio.InputError, match="save_draws"):
        comparison.to_arviz()


def test_plots(fit, comparison):
    ax = fit.plot()
    assert len(ax.collections[0].get_segments()) == len(fit.edges)
    assert [text.get_text() for text in ax.texts] == list(fit.nodes["name"])  # the chain's order
    ax.figure.canvas.draw()
    ax = fit.plot("matrix")
    assert_allclose(np.triu(ax.images[0].get_array(), 1), np.triu(fit.network, 1))
    ax.figure.canvas.draw()
    assert [ax.get_title() for ax in comparison.plot()] == ["case", "control"]


def test_a_network_with_no_edges():
    empty = precisio.simulate(model="noise", p=3, n=5)
    assert nx.number_of_isolates(empty.to_networkx()) == 3
    assert len(empty.plot().texts) == 3
    assert not empty.plot("matrix").images[0].get_array().any()


def test_a_function_s_posterior_agrees_with_the_saved_draws_and_the_tables(fit):
    saved = -fit.draws[..., 1, 2] / np.sqrt(fit.draws[..., 1, 1] * fit.draws[..., 2, 2])
    kept = fit.posterior_of(lambda pcor: pcor.loc["=d", "b, c"])
    assert kept.shape == (400,)
    assert abs(kept.mean() - saved.mean()) < 0.2 * saved.std()
    assert_allclose(kept.std(), saved.std(), rtol=0.15)
    drawn = fit.posterior_of(lambda pcor: pcor.abs().sum())
    one, other = (drawn[fit.more_central[end]].to_numpy() for end in ("variable", "other"))
    assert_allclose(fit.more_central["strength"], (one > other).mean(axis=0), atol=0.08)
    assert_allclose(as_wide(fit).posterior_of(lambda pcor: abs(pcor).sum(axis=0)), drawn)
    with pytest.raises(precisio.InputError, match="keeps no draws"):
        precisio.simulate(p=3, n=5).posterior_of(np.sum)


def test_with_groups_a_function_gets_all_of_their_networks_or_one(comparison):
    both = comparison.posterior_of(lambda pcor: {g: pcor[g].iloc[0, 1] for g in pcor})
    assert both["case"].max() < 0 < both["control"].min()
    one = comparison.posterior_of(lambda pcor: pcor.iloc[0, 1], group="control")
    assert_array_equal(one, both["control"])


def test_communities_are_a_mapping_a_series_or_a_frame(table):
    labels = pd.Series(["low"] * 3 + ["high"] * 3, table.columns, name="scale")
    first = precisio.network(table, communities=labels[::-1].to_dict()).nodes
    assert list(first["community"]) == list(labels)
    assert list(first["bridge_strength"] > 0.2) == [False, False, True, True, False, False]
    members = {"low": table.columns[:3], "high": table.columns[3:]}
    for given in (labels, members, labels.to_frame(), labels.reset_index()):
        pd.testing.assert_frame_equal(precisio.network(table, communities=given).nodes, first)
    with pytest.raises(precisio.InputError, match="mapping"):
        precisio.network(table, communities=list(labels))
