"""Pictures of one network. Variables keep their places from group to group."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps, pyplot
from matplotlib.collections import LineCollection
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D

from ._core import InputError

# Told apart with any colour vision, and the same as in the report.
POSITIVE, NEGATIVE = "#0072B2", "#D55E00"
PARTS = ["#44AA99", "#DDCC77", "#AA4499", "#88CCEE", "#332288", "#999933", "#CC6677", "#117733"]
GROUPS = ["#332288", "#44AA99", "#CC6677", "#999933", "#88CCEE", "#AA4499"]
PLAIN, ALONE = "#C3C9D2", "#FFFFFF"

# As many variables as the report draws around one.
MOST_NEIGHBOURS = 60

Picker = Callable[[Any, str], list[Any]]
"""Takes an argument's values and its name, and gives those of the variables that are drawn."""


@dataclass
class Scene:
    """What all panels share, with the variables in the order in which they are drawn."""

    names: list[str]
    labels: list[str]
    colors: list[str]
    key: dict[str, str]
    points: Any
    ring: bool
    faint: bool
    edge_labels: bool

    @property
    def text_style(self) -> dict[str, Any]:
        return {"fontsize": min(9, 360 / len(self.names)), "parse_math": False}


def make_axes(count: int) -> list[Any]:
    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    figure = pyplot.figure(figsize=(5.5 * columns, 6 * rows), layout="constrained")
    return [figure.add_subplot(rows, columns, k + 1) for k in range(count)]


def _neighbourhood(centre: str, edges: pd.DataFrame) -> list[str]:
    """The variable, its neighbours and theirs, by the strongest edges."""
    found = [centre]
    ends = edges.sort_values("weight", ascending=False, kind="stable")[["source", "target"]]
    for _ in range(2):
        touching = ends[ends.isin(found).any(axis="columns")].to_numpy().ravel()
        found = list(dict.fromkeys([*found, *touching]))[:MOST_NEIGHBOURS]
    return found


def nodes_to_draw(nodes: pd.DataFrame, edges: pd.DataFrame, variables: Any) -> pd.DataFrame:
    if variables is None:
        return nodes
    names = [variables] if isinstance(variables, str) else list(set(map(str, variables)))
    if unknown := sorted(set(names) - set(nodes["name"])):
        raise InputError(f"`variables` has no variable called {', '.join(unknown)}")
    if not names:
        raise InputError("`variables` must name at least one")
    return nodes[nodes["name"].isin(names if len(names) > 1 else _neighbourhood(names[0], edges))]


def edges_among(nodes: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    return edges[edges["source"].isin(nodes["name"]) & edges["target"].isin(nodes["name"])]


def _ends(names: list[str], edges: pd.DataFrame) -> list[Any]:
    return [pd.Index(names).get_indexer(pd.Index(edges[end])) for end in ("source", "target")]


def _by_variable(names: list[str], drawn: list[str], values: Any, argument: str) -> list[Any]:
    """A value or None for each of `drawn`, from a mapping or a sequence in the order of `names`."""
    if isinstance(values, pd.DataFrame):
        values = pd.Series(list(values.to_numpy()), values.index)
    if isinstance(values, pd.Series):
        values = list(values) if isinstance(values.index, pd.RangeIndex) else values.to_dict()
    if isinstance(values, Mapping):
        values = {str(name): value for name, value in values.items()}
        if unknown := sorted(set(values) - set(names)):
            raise InputError(f"`{argument}` has no variable called {', '.join(unknown)}")
        return [values.get(name) for name in drawn]
    if isinstance(values, str) or len(values) != len(names):
        raise InputError(
            f"`{argument}` must map names, or have a value for each of the {len(names)} variables"
        )
    named = dict(zip(names, values, strict=True))
    return [named[name] for name in drawn]


def labels_for(names: list[str], labels: Any) -> dict[str, str]:
    if isinstance(labels, bool):
        return {name: name * labels for name in names}
    given = zip(names, _by_variable(names, names, labels, "labels"), strict=True)
    return {name: name if label is None else str(label) for name, label in given}


def colors_for(count: int, palette: list[str]) -> list[str]:
    many = [to_hex(color) for color in colormaps["turbo"](np.linspace(0, 1, count))]
    return many if count > len(palette) else palette[:count]


def _found_parts(nodes: pd.DataFrame) -> tuple[Any, list[str], dict[str, str]]:
    """The blocks, or the modules if finer: each variable's rank and colour, and their key."""
    counts = nodes.reindex(columns=["block", "module"]).nunique()
    noun = "module" if counts["module"] > counts["block"] else "block"
    if counts[noun] <= 1:
        return np.zeros(len(nodes)), [PLAIN] * len(nodes), {}
    unused, colors, key = iter(PARTS), {}, {}
    for number, size in nodes[noun].value_counts().sort_index().items():
        colors[number] = color = ALONE if size == 1 else next(unused, PLAIN)
        key[{ALONE: f"{noun} of one", PLAIN: f"other {noun}s"}.get(color, f"{noun} {number}")] = (
            color
        )
    return nodes[noun].to_numpy(), [colors[number] for number in nodes[noun]], key


def _given_parts(groups: Any, pick: Picker) -> tuple[Any, list[str], dict[str, str]]:
    """The same from a label for each variable, or from a mapping to each part's variables."""
    if isinstance(groups, Mapping) and all(map(pd.api.types.is_list_like, groups.values())):
        groups = {name: title for title, members in groups.items() for name in members}
    rank, titles = pd.Series(pick(groups, "groups"), dtype=object).factorize()
    palette = colors_for(len(titles), PARTS)
    colors = [palette[part] if part >= 0 else ALONE for part in rank]
    return rank, colors, dict(zip(map(str, titles), palette, strict=True))


def _arrange(names: list[str], rank: Any, edges: pd.DataFrame) -> Any:
    """An order that keeps parts together, and each variable near those that it is tied to."""
    ties: list[dict[int, float]] = [{} for _ in names]
    for source, target, weight in zip(*_ends(names, edges), edges["weight"], strict=True):
        ties[source][target] = ties[target][source] = weight
    turn, pull = np.zeros((2, len(names)))
    for k in range(len(names)):
        chosen = np.argmax(np.where(turn > 0, -1, pull))
        turn[chosen] = k + 1
        pull *= 0.7
        pull[list(ties[chosen])] += list(ties[chosen].values())
    return np.lexsort([turn, rank])


def _spring(names: list[str], edges: pd.DataFrame) -> Any:
    import networkx as nx

    graph = nx.Graph()
    graph.add_nodes_from(names)
    graph.add_weighted_edges_from(edges[["source", "target", "weight"]].to_numpy())
    return nx.spring_layout(graph, iterations=200, seed=1)


def _place(layout: Any, names: list[str], edges: pd.DataFrame, pick: Picker) -> Any:
    """The places of a layout that is no ring, within a square from -1 to 1."""
    refusal = "`layout` must be 'circle', 'spring', or x and y for each variable"
    if isinstance(layout, str):
        if layout != "spring":
            raise InputError(refusal)
        layout = _spring(names, edges)
    places = pick(layout, "layout")
    if any(np.shape(place) != (2,) or not np.isfinite(place).all() for place in places):
        raise InputError(refusal)
    points = np.array(places, float)
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / (np.abs(points).max() or 1)


def set_scene(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    all_names: list[str],
    *,
    layout: Any,
    groups: Any,
    labels: Any,
    edge_labels: bool,
) -> Scene:
    names = list(nodes["name"])
    pick = partial(_by_variable, all_names, names)
    if groups is None and "layer" in nodes:
        groups = dict(zip(names, nodes["layer"], strict=True))
    rank, colors, key = _found_parts(nodes) if groups is None else _given_parts(groups, pick)
    order = _arrange(names, rank, edges)
    labels = labels_for(all_names, labels)
    ring = isinstance(layout, str) and layout == "circle"
    angle = np.pi / 2 - 2 * np.pi * np.arange(len(names)) / len(names)
    circle = np.column_stack([np.cos(angle), np.sin(angle)])
    return Scene(
        names=[names[i] for i in order],
        labels=[labels[names[i]] for i in order],
        colors=[colors[i] for i in order],
        key=key,
        points=circle if ring else _place(layout, names, edges, pick)[order],
        ring=ring,
        faint="status" in edges and bool((edges["status"] == "differs").any()),
        edge_labels=edge_labels,
    )


def _edge_width(size: Any) -> Any:
    return 0.5 + 6 * size


def _draw_edges(ax: Any, scene: Scene, edges: pd.DataFrame) -> None:
    start, end = (scene.points[ends][:, None] for ends in _ends(scene.names, edges))
    t = np.linspace(0, 1, 21)[:, None]
    # On a ring edges bend inwards, so that one between neighbours stands clear of the rim.
    bend = (0.7 if scene.ring else 1) * t * (1 - t)
    curves = ((1 - t) ** 2 + bend) * start + (t**2 + bend) * end
    colors = np.where(edges["pcor"] > 0, POSITIVE, NEGATIVE)
    alpha = np.where(edges["status"] == "differs", 0.9, 0.25) if scene.faint else 0.9
    widths = _edge_width(edges["pcor"].abs().to_numpy())
    ax.add_collection(LineCollection(list(curves), colors=colors, linewidths=widths, alpha=alpha))
    if scene.edge_labels:
        backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
        style = {"fontsize": 0.85 * scene.text_style["fontsize"], "bbox": backing}
        for (x, y), pcor, color in zip(curves[:, len(t) // 2], edges["pcor"], colors, strict=True):
            ax.text(x, y, f"{pcor:.2f}", color=color, ha="center", va="center", **style)


def _draw_names(ax: Any, scene: Scene) -> None:
    """Names run outwards from a ring, and otherwise stand above their nodes."""
    for label, (x, y) in zip(scene.labels, scene.points, strict=True):
        if not scene.ring:
            ax.text(x, y + 0.05, label, ha="center", va="bottom", **scene.text_style)
            continue
        right = x > -1e-9
        ax.text(
            1.07 * x,
            1.07 * y,
            label,
            rotation=math.degrees(math.atan2(y, x)) + (0 if right else 180),
            rotation_mode="anchor",
            ha="left" if right else "right",
            va="center",
            **scene.text_style,
        )


def _draw_nodes(ax: Any, scene: Scene, x: Any, y: Any) -> None:
    size = min(80, 1800 / len(scene.names))
    ax.scatter(x, y, s=size, c=scene.colors, edgecolors="0.2", linewidths=0.6, zorder=3)


def _add_legend(ax: Any, scene: Scene, lines: list[tuple[str, str, float]], **place: Any) -> None:
    handles = [Line2D([], [], color=color, linewidth=width) for _, color, width in lines]
    for color in scene.key.values():
        handles.append(Line2D([], [], linestyle="", marker="o", mfc=color, mec="0.2", mew=0.6))
    texts = [text for text, _, _ in lines] + list(scene.key)
    if texts:
        legend = ax.legend(handles, texts, frameon=False, fontsize=8, **place)
        for text in legend.get_texts():
            text.set_parse_math(False)


def draw_network(ax: Any, scene: Scene, edges: pd.DataFrame, legend: bool) -> None:
    if len(edges):
        _draw_edges(ax, scene, edges)
    _draw_nodes(ax, scene, *scene.points.T)
    _draw_names(ax, scene)
    longest = min(1.2, 0.0055 * scene.text_style["fontsize"] * max(map(len, scene.labels)))
    reach = 1.15 + (longest if scene.ring else longest / 3)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    ax.set_axis_off()
    if legend:
        lines = [("positive", POSITIVE, 2.5), ("negative", NEGATIVE, 2.5)]
        lines += [(f"pcor {size}", "0.4", _edge_width(size)) for size in (0.2, 0.5)]
        lines += [("no difference found", "0.85", 2.5)] * scene.faint
        _add_legend(ax, scene, lines, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4)


def draw_matrix(ax: Any, scene: Scene, edges: pd.DataFrame, legend: bool) -> None:
    source, target = _ends(scene.names, edges)
    at = np.arange(len(scene.names))
    pcor = np.zeros((len(at), len(at)))
    pcor[source, target] = pcor[target, source] = edges["pcor"]
    image = ax.imshow(pcor, cmap="RdBu", vmin=-1, vmax=1)
    ax.set_xticks(at, scene.labels, rotation=90, **scene.text_style)
    ax.set_yticks(at, scene.labels, **scene.text_style)
    if scene.key:
        _draw_nodes(ax, scene, at, at)
    for row, column in np.argwhere(pcor) if scene.edge_labels else ():
        size = 0.7 * scene.text_style["fontsize"]
        ax.text(column, row, f"{pcor[row, column]:.2f}", ha="center", va="center", fontsize=size)
    if legend:
        ax.figure.colorbar(image, ax=ax, label="partial correlation", shrink=0.7)
        _add_legend(ax, scene, [], loc="lower center", bbox_to_anchor=(0.5, 1.06), ncols=4)
