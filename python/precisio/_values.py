"""NumPy and pandas objects to and from the core's values.

A value crosses into C as a node: (kind, shape, content, labels). The content is a buffer of
doubles, a list of texts, or a list of (name, node) pairs; the labels name the last dimension.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from ._core import (
    ASIDE,
    CATEGORIES,
    FLAGS,
    INTEGERS,
    LIST,
    NUMBERS,
    RECORD,
    TABLE,
    TEXTS,
    InputError,
)

Node = tuple[int, tuple[int, ...], Any, list[str] | None]


def branch(kind: int, items: Iterable[tuple[str | None, Node]]) -> Node:
    return kind, (), list(items), None


def texts(values: Iterable[Any]) -> Node:
    content = [v if isinstance(v, str) else None if pd.isna(v) is True else str(v) for v in values]
    return TEXTS, (len(content),), content, None


def is_sparse(data: Any) -> bool:
    return hasattr(type(data), "tocsc")


def is_anndata(data: Any) -> bool:
    return hasattr(type(data), "obs") and hasattr(type(data), "X")


def numbers(values: Any, labels: Iterable[Any] | None = None) -> Node:
    try:
        if is_sparse(values):
            values = values.toarray()
        if np.iscomplexobj(values):
            raise TypeError("these are complex")
        if isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(np.float64), np.nan)
        elif isinstance(values, pd.DataFrame | pd.Series):
            values = values.to_numpy(dtype=np.float64, na_value=np.nan)
        array = np.require(values, np.float64, ["C", "A", "E"])
    except (TypeError, ValueError) as error:
        raise InputError(f"expected numbers in a dense array: {error}") from None
    return NUMBERS, array.shape, array, None if labels is None else [str(x) for x in labels]


def matrix(values: Any) -> Node:
    return numbers(values, values.columns if isinstance(values, pd.DataFrame) else None)


def matrices(values: Any) -> Node:
    """A number, a matrix, or several matrices in a list or by name."""
    if isinstance(values, Mapping) and not is_sparse(values):
        return branch(LIST, ((str(name), matrix(m)) for name, m in values.items()))
    if isinstance(values, list | tuple):
        several = len(values) > 0 and np.ndim(values[0]) == 2
    else:
        several = np.ndim(values) == 3
    return branch(LIST, ((None, matrix(m)) for m in values)) if several else matrix(values)


def has_header(data: Any) -> bool:
    """Whether its columns have names. Polars, Arrow and xarray have `to_pandas`."""
    named = isinstance(data, pd.DataFrame | Mapping) or hasattr(data, "to_pandas")
    records = isinstance(data, np.ndarray) and bool(data.dtype.names)
    return (named and not is_sparse(data)) or records or is_anndata(data)


def column(values: "pd.Series[Any]") -> Node:
    # Categories such as 1 to 5 are scores if they are ordered, and mere labels if not.
    if isinstance(values.dtype, pd.CategoricalDtype):
        if not values.dtype.ordered:
            return CATEGORIES, *texts(values.tolist())[1:]
        if pd.to_numeric(pd.Series(values.dtype.categories.astype(str)), errors="coerce").hasnans:
            return numbers(values.cat.codes.where(values.notna()), values)
    if values.dtype.kind == "M":  # dates are slow to spell, and recur
        codes, dates = values.factorize()
        spelled = np.array([*map(str, dates), None], dtype=object)
        return TEXTS, codes.shape, spelled[codes].tolist(), None
    numeric = is_numeric_dtype(values.dtype) and not is_bool_dtype(values.dtype)
    return numbers(values) if numeric else texts(values.tolist())


def variables(values: Any, names: Iterable[Any] | None = None) -> list[tuple[str, Node]]:
    """The columns of a dense or sparse matrix, as views of one block."""
    _, shape, block, _ = numbers(
        values.T.tocsr().astype(np.result_type(values.dtype, float))
        if is_sparse(values)
        else values.T
    )
    names = (f"V{j + 1}" for j in range(shape[0])) if names is None else names
    return [(str(name), (NUMBERS, x.shape, x, None)) for name, x in zip(names, block, strict=True)]


def _annotated(data: Any) -> Node:
    """The names of an AnnData's observations, and their table, stand aside: see precisio.h."""
    if data.X is None:
        raise InputError("this AnnData has no X: set it to one of its layers")
    values = data.X.to_memory() if hasattr(data.X, "to_memory") else data.X
    columns = variables(values if is_sparse(values) else np.asanyarray(values), data.var_names)
    samples = [(str(name), column(labels)) for name, labels in data.obs.items()]
    samples.append(("", (CATEGORIES, *texts(data.obs_names)[1:])))
    return branch(TABLE, columns + [(name, (x[0] | ASIDE, *x[1:])) for name, x in samples])


def table(data: Any) -> Node:
    if isinstance(data, str | bytes) or hasattr(data, "__fspath__"):
        raise InputError("expected a table, not a file's name: read it with pandas.read_csv")
    if is_anndata(data):
        return _annotated(data)
    if is_sparse(data) and data.ndim == 2 and data.shape[0] != data.shape[1]:
        return branch(TABLE, variables(data))
    if has_header(data):
        converts = hasattr(type(data), "to_pandas")
        frame = pd.DataFrame(data.to_pandas() if converts else data, copy=False)
        columns = [(str(name), column(values)) for name, values in frame.items()]
        # An index of names is evidence of what the rows are. A covariance matrix needs none.
        if frame.index.inferred_type == "string" and frame.shape[0] != frame.shape[1]:
            columns.append(("", (CATEGORIES, *texts(frame.index)[1:])))
        return branch(TABLE, columns)
    node = numbers(data)
    if len(node[1]) != 2:
        raise InputError(f"expected a DataFrame or an array of 2 dimensions, not {len(node[1])}")
    return node


def _array(node: Node) -> NDArray[Any]:
    """A read-only view where the kind allows one."""
    kind, shape, content, _ = node
    if kind == TEXTS:
        return np.array(content, dtype=object).reshape(shape)
    array = np.frombuffer(content).reshape(shape)
    if kind == NUMBERS or not np.isfinite(array).all():
        return array
    return array.astype(np.bool_ if kind == FLAGS else np.int64)


def _series(node: Node) -> Any:
    array = _array(node)
    if node[0] in (FLAGS, INTEGERS) and array.dtype == np.float64:  # some are missing
        return pd.array(array, dtype="boolean" if node[0] == FLAGS else "Int64")
    return array


def to_python(node: Node, labelled: bool) -> Any:
    """Matrices become DataFrames if `labelled`, and arrays if not."""
    kind, shape, content, labels = node
    if kind == RECORD:
        return {name.replace("-", "_"): to_python(item, labelled) for name, item in content}
    if kind == LIST:
        return [to_python(item, labelled) for _, item in content]
    if kind == TABLE:
        return pd.DataFrame({name: _series(item) for name, item in content})
    array = _array(node)
    if len(shape) < 2:
        return array.tolist()
    if len(shape) > 2:
        return array  # draws can fill the memory, so they are not copied
    if labelled and labels is not None:
        index = labels if shape[0] == shape[1] else None
        return pd.DataFrame(array, index=index, columns=labels, copy=True)
    return array.copy()
