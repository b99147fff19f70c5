"""Pictures of one network. Variables keep their places from group to group."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.collections import LineCollection

# Told apart with any colour vision.
POSITIVE, NEGATIVE = "#0072B2", "#D55E00"


def make_axes(count: int) -> list[Any]:
    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    figure = pyplot.figure(figsize=(5.5 * columns, 5.5 * rows), layout="constrained")
    return [figure.add_subplot(rows, columns, k + 1) for k in range(count)]


def _ends(names: list[str], edges: pd.DataFrame) -> list[Any]:
    return [pd.Index(names).get_indexer(pd.Index(edges[end])) for end in ("source", "target")]


def arrange(nodes: pd.DataFrame, edges: pd.DataFrame) -> list[str]:
    """The names, with blocks kept together and each variable near those that it is tied to."""
    source, target = _ends(list(nodes["name"]), edges)
    ties = np.zeros((len(nodes), len(nodes)))
    ties[source, target] = ties[target, source] = edges["weight"]
    place, pull = np.zeros((2, len(nodes)))
    for k in range(len(nodes)):
        chosen = np.argmax(np.where(place > 0, -1, pull))
        place[chosen] = k + 1
        pull = 0.7 * pull + ties[chosen]
    keys = [key for key in ("block", "module") if key in nodes]
    return list(nodes.assign(place=place).sort_values([*keys, "place"])["name"])


def _text_style(count: int) -> dict[str, Any]:
    return {"fontsize": min(9, 360 / count), "parse_math": False}


def _arcs(start: Any, end: Any) -> Any:
    """Curves that bend inwards, so that an edge between neighbours stands clear of the rim."""
    t = np.linspace(0, 1, 21)[:, None]
    bend = 0.7 * t * (1 - t)
    return ((1 - t) ** 2 + bend) * start[:, None] + (t**2 + bend) * end[:, None]


def draw_network(ax: Any, names: list[str], edges: pd.DataFrame) -> None:
    source, target = _ends(names, edges)
    angle = np.pi / 2 - 2 * np.pi * np.arange(len(names)) / len(names)
    points = np.column_stack([np.cos(angle), np.sin(angle)])
    differs = edges["status"] == "differs" if "status" in edges else np.zeros(len(edges), bool)
    if len(edges):
        lines = LineCollection(
            list(_arcs(points[source], points[target])),
            colors=np.where(edges["pcor"] > 0, POSITIVE, NEGATIVE),
            linewidths=0.5 + 6 * edges["pcor"].abs().to_numpy(),
            alpha=np.where(differs | (not differs.any()), 0.9, 0.25),
        )
        ax.add_collection(lines)
    ax.scatter(*points.T, s=min(60, 1800 / len(names)), color="0.25", zorder=3)
    for name, (x, y), degrees in zip(names, 1.06 * points, np.degrees(angle), strict=True):
        right = x > -1e-9
        ax.text(
            x,
            y,
            name,
            rotation=degrees if right else degrees + 180,
            rotation_mode="anchor",
            ha="left" if right else "right",
            va="center",
            **_text_style(len(names)),
        )
    reach = 1.15 + min(1.2, 0.0055 * _text_style(len(names))["fontsize"] * max(map(len, names)))
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
    ax.set_axis_off()


def draw_matrix(ax: Any, names: list[str], edges: pd.DataFrame) -> None:
    source, target = _ends(names, edges)
    pcor = np.zeros((len(names), len(names)))
    pcor[source, target] = pcor[target, source] = edges["pcor"]
    image = ax.imshow(pcor, cmap="RdBu", vmin=-1, vmax=1)
    ax.set_xticks(range(len(names)), names, rotation=90, **_text_style(len(names)))
    ax.set_yticks(range(len(names)), names, **_text_style(len(names)))
    ax.figure.colorbar(image, ax=ax, label="partial correlation", shrink=0.7)
