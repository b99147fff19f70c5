"""What every verb returns."""

import html
from collections.abc import Callable, Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _core, _networks, _values
from ._values import Node

Matrix = pd.DataFrame | NDArray[np.float64]


class Result:
    """The outcome of a run. Its fields are attributes, named after the command's files.

    Tables are DataFrames. Matrices are DataFrames where the input had names and arrays where it
    had none; with groups they come in a list, in the order of `summary["groups"]`. `fields` lists
    what this result has. Changing a field does not change what is printed or written.
    """

    summary: dict[str, Any]
    methods: str
    columns: pd.DataFrame
    rows: pd.DataFrame
    doubts: pd.DataFrame
    edges: pd.DataFrame
    nodes: pd.DataFrame
    pairs: pd.DataFrame
    more_central: pd.DataFrame
    larger_edges: pd.DataFrame
    hidden: pd.DataFrame
    hidden_scores: pd.DataFrame
    temporal: pd.DataFrame
    temporal_differences: pd.DataFrame
    between: pd.DataFrame
    within: pd.DataFrame
    hidden_labels: pd.DataFrame
    knowledge: pd.DataFrame
    differences: pd.DataFrame
    contrasts: pd.DataFrame
    tests: pd.DataFrame
    path: pd.DataFrame
    data: pd.DataFrame
    network: Matrix | list[Matrix]
    lagged: Matrix | list[Matrix]
    precision: Matrix | list[Matrix]
    pcor: Matrix | list[Matrix]
    draws: NDArray[np.float64] | list[NDArray[np.float64]]

    def __init__(self, node: Node, labelled: bool) -> None:
        self._node = node
        self._labelled = labelled

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._node, self._labelled)

    @property
    def _items(self) -> dict[str, Node]:
        return dict(self._node[2])

    @property
    def fields(self) -> list[str]:
        """The names of this result's fields."""
        return [*self._items, *["network"] * bool(self.summary.get("wide"))]

    def __getattr__(self, name: str) -> Any:
        # Fields are converted on first use: one DataFrame costs more than a small solve.
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._items:
            vars(self)[name] = _values.to_python(self._items[name], self._labelled)
        elif name in self.fields:  # a wide table's network
            vars(self)[name] = self.coef()
        else:
            raise AttributeError(f"this result has no {name!r}, only {', '.join(self.fields)}")
        return vars(self)[name]

    def __getitem__(self, name: str) -> Any:
        if name not in self.fields:
            raise KeyError(name)
        return getattr(self, name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.fields})

    def __repr__(self) -> str:
        # The sentences of a result that 0.2.0 saved still have the command's flags.
        text = _core.respell(_core.describe(self._node)).rstrip()
        return f"{text}\n\nFields: {', '.join(self.fields)}"

    def _repr_html_(self) -> str | None:
        try:
            page = self.report()
        except _core.InputError:  # this verb has no report
            return None
        # A frame keeps the page's scripts and styles apart from the notebook's. Without a base,
        # the links to its sections would lead to the notebook's address.
        page = html.escape(page.replace("<title>", '<base href="about:srcdoc"><title>', 1))
        return (
            '<iframe title="Precisio report" sandbox="allow-scripts allow-downloads" '
            f'style="width:100%;height:720px;border:0" srcdoc="{page}">'
            "</iframe>"
        )

    def write(self, folder: str | PathLike[str]) -> None:
        """Writes the files that the command would, or leaves the folder as it was."""
        _core.write(self._node, Path(folder).expanduser())

    def report(self) -> str:
        """The report, as one self-contained HTML page."""
        return _core.report(self._node)

    def coef(self, group: object = None) -> Any:
        """The network's partial correlations as a matrix; with groups and no `group`, a list.

        That of a wide table is a SciPy sparse array, in the order of `nodes`.
        """
        groups = self.summary.get("groups", [])
        if group is None and groups:
            return [self.coef(label) for label in groups]
        edges = self._edges_of(group)
        for name in ("network", "pcor"):  # in a result of 0.1.0 the network is the estimate
            if name in self._items:
                return self[name] if group is None else self[name][groups.index(str(group))]
        names = pd.Index(self.nodes["name"])
        source, target = (names.get_indexer(pd.Index(edges[end])) for end in ("source", "target"))
        return _networks.sparse(source, target, edges["pcor"].to_numpy(), len(names))

    def posterior_of(self, function: Callable[[Any], Any], group: object = None) -> Any:
        """The values of a function in the draws of the network that the result keeps.

        The function gets a matrix of partial correlations of the type that `coef` gives; with
        several groups and no `group`, a dict of them. There are 400 draws, and down to 100 for a
        large network. Returns an array with a row for each, or a DataFrame if the function gives
        a Series or a dict.
        """
        details = dict(self._items["details"][2]) if "details" in self._items else {}
        if "draw_sizes" not in details:
            raise _core.InputError(
                "this result keeps no draws of its network: fit it with this version's analyze, "
                "network, blocks or compare"
            )
        self._edges_of(group)  # refuses an unknown group
        names = _values.to_python(self._items["nodes"], True)["name"].tolist()
        groups, wide = self.summary.get("groups", []), bool(self.summary.get("wide"))
        total, read = _networks.draw_reader(details, len(names), wide)
        count = total // max(1, len(groups))

        def network(label: object, draw: int) -> Any:
            matrix = read(draw if label is None else groups.index(str(label)) * count + draw)
            return pd.DataFrame(matrix, names, names) if self._labelled and not wide else matrix

        together = group is None and len(groups) > 1
        values = [
            function({g: network(g, draw) for g in groups} if together else network(group, draw))
            for draw in range(count)
        ]
        if isinstance(values[0], pd.Series | dict):
            return pd.DataFrame(values).reset_index(drop=True)
        return np.array(values)

    def to_networkx(self, group: object = None) -> Any:
        """A networkx Graph with the columns of `nodes` and `edges` as attributes.

        A result with groups gives the Graph of `group`, or else a MultiGraph keyed by group.
        """
        import networkx as nx

        edges = self._edges_of(group)
        keyed = group is None and "group" in edges
        graph = nx.MultiGraph() if keyed else nx.Graph()
        graph.add_nodes_from((row.pop("name"), row) for row in self.nodes.to_dict("records"))
        for row in edges.to_dict("records"):
            ends = row.pop("source"), row.pop("target")
            graph.add_edges_from([(*ends, row["group"], row) if keyed else (*ends, row)])
        return graph

    def to_arviz(self) -> Any:
        """The draws of a run with `save_draws=True`, as `precision` in an ArviZ posterior."""
        import arviz

        if "draws" not in self._items:
            raise _core.InputError("this result has no draws: run with save_draws=True")
        node = self._items["draws"]
        if isinstance(self.draws, list):
            node = node[2][0][1]
            # Each group's chains stop when they have converged, so their lengths can differ.
            length = min(draws.shape[1] for draws in self.draws)
            labelled = zip(self.summary["groups"], self.draws, strict=True)
            posterior = {f"precision_{label}": draws[:, :length] for label, draws in labelled}
        else:
            posterior = {"precision": self.draws}
        axes = {
            "coords": {"row": node[3], "column": node[3]} if node[3] else None,
            "dims": {name: ["row", "column"] for name in posterior},
        }
        if arviz.__version__.startswith("0."):
            return arviz.from_dict(posterior=posterior, **axes)
        return arviz.from_dict({"posterior": posterior}, sample_dims=["chain", "draw"], **axes)

    def plot(
        self,
        kind: Literal["network", "matrix", "centrality", "edges"] = "network",
        group: object = None,
        ax: Any = None,
        *,
        layout: Any = "circle",
        groups: Any = None,
        labels: Any = True,
        edge_labels: bool = False,
        legend: bool = True,
        variables: Iterable[str] | None = None,
        top: float = 50,
    ) -> Any:
        """Draws the network, its matrix, or its centralities or edges with their intervals.

        `layout` is "circle", "spring" (which needs networkx), or x and y for each variable.
        `groups` colours the variables, by default by module or block: a label for each variable,
        or a mapping from each label to its variables. `labels` replaces their names, and False
        hides them. All three take a sequence in the order of `nodes`, or a mapping from names.
        `edge_labels` prints the partial correlations. The `legend` goes with the last panel.
        `variables` names those to draw, or one to draw with its neighbours and theirs: by default
        all, but of a wide table the strongest variable. Intervals are of the `top` strongest.

        Returns matplotlib's Axes, or a list with one for each group of rows or each centrality.
        """
        from . import _intervals, _plot

        if kind in ("centrality", "edges"):
            edges = self._edges_of(group)
            nodes = _plot.nodes_to_draw(self.nodes, self.edges, variables)
            if kind == "edges":
                rows = _intervals.of_edges(_plot.edges_among(nodes, edges))
            else:
                rows = _intervals.of_nodes(nodes, self.summary.get("groups", []))
                rows = rows if group is None else rows[rows["group"].isin([str(group), ""])]
            names = _plot.labels_for(list(self.nodes["name"]), labels)
            return _intervals.plot(rows, ax, names.__getitem__, top, legend)
        draw = {"network": _plot.draw_network, "matrix": _plot.draw_matrix}.get(kind)
        if draw is None:
            raise _core.InputError(
                f"kind must be 'network', 'matrix', 'centrality' or 'edges', not {kind!r}"
            )
        shown = [group] if group is not None else self.summary.get("groups") or [None]
        panels = [self._edges_of(label) for label in shown]
        centre = None
        if variables is None and self.summary.get("wide"):
            variables = centre = self.nodes["name"].iloc[self.nodes["strength"].argmax()]
        nodes = _plot.nodes_to_draw(self.nodes, self.edges, variables)
        panels = [_plot.edges_among(nodes, edges) for edges in panels]
        scene = _plot.set_scene(
            nodes,
            _plot.edges_among(nodes, self.edges),
            list(self.nodes["name"]),
            layout=layout,
            groups=groups,
            labels=labels,
            edge_labels=edge_labels,
        )
        axes = _plot.make_axes(len(shown)) if ax is None else list(np.ravel(ax))
        if len(axes) != len(shown):
            raise _core.InputError(f"give one `group`, or {len(shown)} axes in `ax`")
        for panel, edges, label in zip(axes, panels, shown, strict=True):
            draw(panel, scene, edges, legend and panel is axes[-1])
            if label is not None:
                panel.set_title(str(label), parse_math=False)
        if centre is not None:
            note = f"{len(nodes)} of the {len(self.nodes)} variables, around {centre}"
            style = {"fontsize": 8, "va": "bottom", "parse_math": False}
            axes[0].text(0, 1, note, transform=axes[0].transAxes, **style)
        return axes if len(axes) > 1 else axes[0]

    def _edges_of(self, group: object) -> pd.DataFrame:
        if "edges" not in self._items or "nodes" not in self._items:
            raise _core.InputError(f"a result of {self.summary['command']} has no network")
        if group is None:
            return self.edges
        groups = self.summary.get("groups", [])
        if str(group) not in groups:
            raise _core.InputError(f"{group!r} is not among the groups {groups}")
        return self.edges[self.edges["group"].astype(str) == str(group)]
