import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

import precisio

matplotlib.use("Agg")

NAMES = [f"V{number}" for number in range(1, 7)]


@pytest.fixture(scope="module")
def two_blocks():
    return precisio.blocks(precisio.simulate(model="dense", blocks=2, p=6, n=400).data)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def texts(ax):
    return [text.get_text() for text in ax.texts]


def keys(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def parts(ax):
    """The labels of the nodes of each colour."""
    colors = [str(color) for color in ax.collections[-1].get_facecolors()]
    return set(pd.Series(texts(ax)).groupby(colors).agg(frozenset))


def test_blocks_have_their_own_colours_and_a_legend(two_blocks):
    ax = two_blocks.plot()
    assert parts(ax) == set(two_blocks.nodes.groupby("block")["name"].agg(frozenset))
    assert {"positive", "negative", "block 1", "block 2"} <= set(keys(ax))
    assert keys(two_blocks.plot("matrix")) == ["block 1", "block 2"]
    assert two_blocks.plot(legend=False).get_legend() is None


def test_edges_can_carry_their_partial_correlations(two_blocks):
    values = [f"{pcor:.2f}" for pcor in two_blocks.edges["pcor"]]
    assert texts(two_blocks.plot(edge_labels=True))[: len(values)] == values
    assert sorted(texts(two_blocks.plot("matrix", edge_labels=True))) == sorted(2 * values)


@pytest.mark.parametrize(
    "groups",
    [
        ["$odd^$", "_even"] * 3,
        {"$odd^$": NAMES[::2], "_even": NAMES[1::2]},
        pd.Series(["_even", "$odd^$"] * 3, NAMES[::-1]),
    ],
)
def test_groups_go_by_position_or_by_name(two_blocks, groups):
    ax = two_blocks.plot(groups=groups, labels=range(1, 7))
    assert parts(ax) == {frozenset("135"), frozenset("246")}
    assert keys(ax)[-2:] == ["$odd^$", "_even"]
    ax.figure.canvas.draw()


def test_labels_replace_or_hide_names(two_blocks):
    assert set(texts(two_blocks.plot(labels={"V2": "two"}))) == {*NAMES, "two"} - {"V2"}
    assert set(texts(two_blocks.plot(labels=False))) == {""}


def test_a_layout_places_each_variable(two_blocks):
    def places(layout):
        ax = two_blocks.plot(layout=layout, groups=[2, 1] * 3)
        return np.array(ax.collections[-1].get_offsets())[np.argsort(texts(ax))]

    layout = np.column_stack([np.arange(1, 7), [0, 1] * 3])
    for given in (layout, dict(zip(NAMES, layout, strict=True)), pd.DataFrame(layout, NAMES)[::-1]):
        assert_allclose(places(given), (layout - [3.5, 0.5]) / 2.5)
    points = places("spring")
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    assert apart[:3, :3].max() < apart[:3, 3:].min()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layout": "tree"}, "`layout` must be"),
        ({"layout": {"V1": (0, 0)}}, "`layout` must be"),
        ({"groups": {"nobody": "a"}}, "no variable called nobody"),
        ({"labels": ["a", "b"]}, "each of the 6"),
    ],
)
def test_arguments_that_cannot_be_used_are_refused(two_blocks, options, message):
    with pytest.raises(precisio.InputError, match=message):
        two_blocks.plot(**options)


def bars(ax, labelled):
    """The ends of the bars, by the label beside each."""
    labels = [label.get_text() for label in labelled.get_yticklabels()]
    segments = [segment for lines in ax.collections for segment in lines.get_segments()]
    return {labels[round(segment[0, 1])]: list(segment[:, 0]) for segment in segments}


def test_edges_and_centralities_are_drawn_with_their_intervals(fit, comparison):
    ax = fit.plot("edges", top=2)
    edges = fit.edges.nlargest(2, "weight").itertuples()
    assert bars(ax, ax) == {f"{e.source} ~~ {e.target}": [e.lower, e.upper] for e in edges}
    assert "the 2 strongest of 5" in ax.get_title("left")
    axes = comparison.plot("centrality", group="control", labels={"=d": "D"})
    nodes = comparison.nodes.set_index("name").rename(index={"=d": "D"})
    for ax, measure in zip(axes, ["strength", "expected_influence"], strict=False):
        ends = nodes[[f"{measure}_lower_2", f"{measure}_upper_2"]]
        assert bars(ax, axes[0]) == ends.T.to_dict("list")
    assert len(precisio.simulate(p=5, n=5, groups=2).plot("centrality").get_yticks()) == 5
    ax = comparison.plot("edges")
    assert keys(ax) == ["case", "control"]
    ax.figure.canvas.draw()
