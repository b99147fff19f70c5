"""Pictures of the edges and centralities with their credible intervals."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot

from ._core import InputError
from ._plot import GROUPS, colors_for


def _table(measure: str, names: Any, group: Any, source: pd.DataFrame, parts: Any) -> pd.DataFrame:
    numbers = source.reindex(columns=parts).to_numpy(dtype=float, na_value=np.nan)
    rows = pd.DataFrame(numbers, columns=["value", "lower", "upper"])
    return rows.assign(measure=measure, name=names, group=group).dropna(subset="value")


def of_edges(edges: pd.DataFrame) -> pd.DataFrame:
    """An interval is of the posterior mean, which under a paper's rule is not the edge's `pcor`."""
    names = list(zip(edges["source"], edges["target"], strict=True))
    group = edges["group"].to_numpy() if "group" in edges else ""
    sampled = "posterior_pcor" in edges and edges["posterior_pcor"].notna().any()
    pcor = "posterior_pcor" if sampled else "pcor"
    return _table("partial correlation", names, group, edges, [pcor, "lower", "upper"])


def of_nodes(nodes: pd.DataFrame, groups: list[str]) -> pd.DataFrame:
    bounded = [
        found[1] for name in nodes if (found := re.fullmatch(r"(.*)_lower(_\d+)?", str(name)))
    ]
    suffixes = {x: f"_{g + 1}" for g, x in enumerate(groups)} if "strength_1" in nodes else {"": ""}
    names = [(name,) for name in nodes["name"]]
    return pd.concat(
        _table(
            measure.replace("_", " "),
            names,
            group,
            nodes,
            [measure + part + suffix for part in ("", "_lower", "_upper")],
        )
        for measure in dict.fromkeys(["strength", *bounded])
        for group, suffix in suffixes.items()
    )


def _draw_panel(ax: Any, rows: pd.DataFrame, places: dict[Any, int], groups: list[str]) -> None:
    colors = colors_for(len(groups), GROUPS) if groups != [""] else ["0.2"]
    ax.axvline(0, color="0.6", linewidth=0.8)
    for g, (group, color) in enumerate(zip(groups, colors, strict=True)):
        own = rows[(rows["group"] == group) & rows["name"].isin(places)]
        at = np.array([places[name] for name in own["name"]]) + 0.35 - 0.7 * (g + 0.5) / len(groups)
        ax.hlines(at, own["lower"], own["upper"], color=color, linewidth=1.2)
        ax.plot(own["value"], at, "o", color=color, markersize=3.5, label=group)
    ax.set(ylim=(-0.5, len(places) - 0.5), axisbelow=True)
    ax.grid(axis="y", color="0.93")
    ax.spines[["left", "right", "top"]].set_visible(False)


def plot(rows: pd.DataFrame, ax: Any, name: Callable[[str], str], top: float, legend: bool) -> Any:
    """A panel for each measure, and a line for the `top` names with the largest first measure."""
    if not top >= 1:
        raise InputError("`top` must be 1 or more")
    if rows.empty:
        raise InputError("there is no edge to draw")
    measures, groups = list(rows["measure"].unique()), list(rows["group"].unique())
    first = rows[rows["measure"] == measures[0]]
    sizes = first["value"].abs().groupby(first["name"], sort=False).max()
    first = first[first["name"].isin(sizes.nlargest(int(min(top, len(sizes)))).index)]
    order = first.groupby("name", sort=False)["value"].mean().sort_values().index
    places = {key: at for at, key in enumerate(order)}
    if ax is None:
        height = 1.5 + len(places) * (0.12 + 0.05 * len(groups))
        figure = pyplot.figure(figsize=(4 + 2 * len(measures), height), layout="constrained")
        ax = figure.subplots(1, len(measures))
    axes = list(np.ravel(ax))
    if len(axes) != len(measures):
        raise InputError(f"give {len(measures)} axes in `ax`, for {', '.join(measures)}")
    labels = [" ~~ ".join(map(name, key)) for key in places]
    for panel, measure in zip(axes, measures, strict=True):
        _draw_panel(panel, rows[rows["measure"] == measure], places, groups)
        panel.set_yticks(range(len(places)), labels, fontsize=8, parse_math=False)
        panel.tick_params(left=False, labelleft=panel is axes[0])
        panel.set_xlabel(measure)
    title = "95% credible intervals" * bool(rows["lower"].notna().any())
    part = f" (the {len(places)} strongest of {len(sizes)})" * (len(places) < len(sizes))
    axes[0].set_title(title + part, loc="left", fontsize=9)
    if legend and groups != [""]:
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        key = axes[-1].legend(axes[-1].lines[1:], groups, frameon=False, fontsize=8, **place)
        for text in key.get_texts():
            text.set_parse_math(False)
    return axes if len(axes) > 1 else axes[0]
