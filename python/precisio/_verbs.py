"""The verbs. Their keywords, defaults and help come from the core."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from inspect import Parameter, getdoc, signature
from typing import Any, Protocol, TypeVar

import pandas as pd
from numpy.typing import ArrayLike

from . import _core, _executor, _options, _values
from ._progress import Progress, ProgressLine, is_watched
from ._result import Result
from ._values import Node


class _Shaped(Protocol):
    """An AnnData or a sparse array, whose packages are optional."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Table = pd.DataFrame | Mapping[str, Any] | Sequence[pd.DataFrame] | ArrayLike | _Shaped
Matrix = pd.DataFrame | ArrayLike
Truth = Result | Matrix | Sequence[Matrix] | Mapping[Any, Matrix]
_Verb = TypeVar("_Verb", bound=Callable[..., Result])

_SHARED_HELP = {
    "data": "a DataFrame, AnnData, or dense or sparse array, samples in rows; or a dict of layers",
    "result": "what analyze, network or compare returned",
    "truth": "a result, a DataFrame of edges, or a matrix; for groups, a list or dict of matrices",
    "executor": "a concurrent.futures executor to run the chains on",
    "progress": "called with the stage, the fraction done and the seconds left; raise to stop",
}


class ConvergenceWarning(UserWarning):
    """A run reached its cap before it had converged."""


def _documented(function: _Verb) -> _Verb:
    """Shows the core's options in help() and to completion, in place of **options."""
    verb = function.__name__
    options = _options.options_of(verb)
    given = signature(function)
    own = [p for p in given.parameters.values() if p.kind != p.VAR_KEYWORD]
    keywords = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=option.default)
        for name, option in options.items()
    ]
    plain = [p.replace(annotation=p.empty) for p in own]
    vars(function)["__signature__"] = given.replace(parameters=plain + keywords)
    lines = [f"{_options.verbs()[verb]}.", "", getdoc(function) or ""]
    lines += ["", "Parameters", "----------"]
    lines += [f"{p.name}\n    {_SHARED_HELP[p.name]}" for p in own if p.name in _SHARED_HELP]
    for name, option in options.items():
        kind = f"{{{', '.join(map(repr, option.choices))}}}" if option.choices else option.kind
        lines.append(f"{name} : {kind}\n    {option.help}")
    function.__doc__ = "\n".join(lines)
    return function


def _layers_in(data: Any) -> list[tuple[str | None, Any]]:
    """The tables of a mapping or a list of them, with their names; or none."""
    named: list[tuple[str | None, Any]] = []
    if isinstance(data, Mapping):
        named = [(str(name), table) for name, table in data.items()]
    elif isinstance(data, list | tuple):
        named = [(None, table) for table in data]
    return named if all(len(getattr(table, "shape", ())) == 2 for _, table in named) else []


def _prepare_layer(data: Any, options: dict[str, Any]) -> Node:
    """Any index but the default names a layer's samples."""
    node = _prepare_table(data, options) or _values.table(data)
    if isinstance(data, pd.DataFrame) and len(node[2]) == data.shape[1]:
        names = _values.column(pd.Series(pd.Categorical(data.index.astype(str))))
        node[2].extend([] if data.index.equals(pd.RangeIndex(len(data))) else [("", names)])
    return node


def _prepare_table(data: Any, options: dict[str, Any]) -> Node | None:
    """Moves into columns what Python keeps beside a table: its index and its rows' groups."""
    if data is None:
        return None
    if layers := _layers_in(data):
        if pd.api.types.is_list_like(options.get("group")):
            raise _core.InputError("with layers, `group` must name a column")
        return _values.branch(_core.LIST, ((k, _prepare_layer(x, options)) for k, x in layers))
    node = _values.table(data)
    named_rows = isinstance(data, pd.DataFrame) and not pd.api.types.is_integer_dtype(data.index)
    if named_rows and options.get("transpose"):
        node[2].insert(0, (str(data.index.name or "name"), _values.texts(data.index)))
    if pd.api.types.is_list_like(options.get("group")):
        return _append_group(data, node, options)
    return node


def _append_group(data: Any, node: Node, options: dict[str, Any]) -> Node:
    group = options["group"]
    columns = node[2] if node[0] == _core.TABLE else _values.variables(node[2])
    rows = columns[0][1][1][0] if columns else 0
    if len(group) != rows:
        raise _core.InputError(f"`group` has {len(group)} labels for {rows} rows")
    name = "group"
    data = data.obs if _values.is_anndata(data) else data
    if isinstance(group, pd.Series) and isinstance(data, pd.DataFrame):
        if not group.index.equals(data.index):
            raise _core.InputError("`group` and the data have different indexes: align them")
        if group.name in data.columns and group.equals(data[group.name]):
            options["group"] = group.name
            return node
    while any(name == taken for taken, _ in columns):
        name += "_"
    options["group"] = name
    return _values.branch(_core.TABLE, [*columns, (name, _values.column(pd.Series(group)))])


def _prepare_truth(truth: Any) -> Node:
    if isinstance(truth, Result):
        return truth._node
    if isinstance(truth, pd.DataFrame) and not truth.index.equals(truth.columns):
        return _values.table(truth)
    return _values.matrices(truth)


def _has_names(data: Node) -> bool:
    if data[0] == _core.LIST:
        return any(_has_names(item) for _, item in data[2])
    return data[3] is not None


def _run(
    verb: str,
    data: Any,
    executor: Executor | None,
    progress: Progress | None,
    options: dict[str, Any],
) -> Result:
    if verb == "solve":
        node: Node | None = _values.matrices(data)
        labelled = node is not None and _has_names(node)
    elif verb in ("simulate", "plan"):
        node, labelled = None if data is None else _prepare_truth(data), True
    elif verb == "predict":
        parts = data[0]._node, _prepare_table(data[1], options)
        node, labelled = _values.branch(_core.LIST, [(None, x) for x in parts if x]), True
    else:
        node = _prepare_table(data, options)
        labelled = options.get("names") is not None or _values.has_header(data)
        labelled = labelled or bool(_layers_in(data))
    line = ProgressLine()
    quiet = options.get("quiet")
    if progress is None and (is_watched() if quiet is None else not quiet):
        progress = line
    if executor is not None and hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor(pure=False)
    execute = None if executor is None else partial(_executor.execute, executor, progress)
    settings = _options.encode(verb, options)
    try:
        result = Result(_core.run(verb, node, settings, progress, execute), labelled)
    except _core.PrecisioError as error:
        raise type(error)(_core.respell(str(error))) from None
    finally:
        line.clear()
    if result.summary.get("reached_cap"):
        message = f"{verb} reached its cap before it converged: print the result to see what to do"
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return result


@_documented
def analyze(
    data: Table,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """The result has the fields of `network` and `blocks`, and with `group` those of `compare`."""
    return _run("analyze", data, executor, progress, options)


@_documented
def inspect(data: Table, *, progress: Progress | None = None, **options: Any) -> Result:
    """The result has `columns`, `rows` and `doubts`. The option `columns` takes the first back."""
    return _run("inspect", data, None, progress, options)


@_documented
def network(
    data: Table | None = None,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """The result has `edges`, `nodes`, `precision`, `pcor` and `path`.

    An array of 3 or 4 dimensions in place of the data is taken as `from_draws`.
    """
    if getattr(data, "ndim", 0) > 2 and options.get("from_draws") is None:
        data, options["from_draws"] = None, data
    if options.get("names") is None:
        options["names"] = _options.names_of_draws(options.get("from_draws"))
    return _run("network", data, executor, progress, options)


@_documented
def blocks(
    data: Table,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """The result has each variable's `block` in `nodes`, `partitions` and `comembership`."""
    return _run("blocks", data, executor, progress, options)


@_documented
def stability(
    data: Table,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """The result has the fields of `network`, with `stability` and `case_dropping`."""
    return _run("stability", data, executor, progress, options)


@_documented
def compare(
    data: Table,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """The result has `differences` and, for each group, a network.

    `group` is a column's name, or one label for each row. In its place, `moderator` names a column
    of numbers along which the one network may change.
    """
    return _run("compare", data, executor, progress, options)


@_documented
def sample(
    data: Table | None = None,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """The result has `posterior_precision`, `posterior_covariance` and, if saved, `draws`."""
    return _run("sample", data, executor, progress, options)


@_documented
def solve(
    covariance: Matrix | Sequence[Matrix] | Mapping[Any, Matrix],
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """The result has `precision`: a matrix, or a list for a list or dict of covariances."""
    return _run("solve", covariance, None, progress, options)


@_documented
def simulate(
    truth: Truth | None = None, *, progress: Progress | None = None, **options: Any
) -> Result:
    """The result has the table in `data` and the true `precision`."""
    return _run("simulate", truth, None, progress, options)


@_documented
def predict(
    result: Result, data: Table, *, progress: Progress | None = None, **options: Any
) -> Result:
    """The result has `scores`, `imputed` and `intervals`. Columns are matched by name.

    That of a series also has each row's `expected` values, and `forecasts` of the next.
    """
    if not isinstance(result, Result):
        raise _core.InputError(f"expected a result of precisio, not {type(result).__name__}")
    made = _run("predict", (result, data), None, progress, options)
    rows = getattr(data, "obs", None) if _values.is_anndata(data) else data
    if isinstance(rows, pd.DataFrame) and len(rows) == len(made.scores):
        made.scores.index = made.imputed.index = rows.index
        if "expected" in made.fields:
            made.expected.index = rows.index
    return made


@_documented
def plan(truth: Truth, *, progress: Progress | None = None, **options: Any) -> Result:
    """The result has the table `plan`, with a row for each of the sizes `n`."""
    return _run("plan", truth, None, progress, options)
