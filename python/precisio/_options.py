"""The core's options under Python's names."""

import difflib
import itertools
import keyword
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from . import _core, _values
from ._values import Node


class Option(NamedTuple):
    name: str  # as the core spells it
    kind: str
    default: Any
    choices: tuple[str, ...]
    help: str


def python_name(name: str) -> str:
    return name.replace("-", "_") + ("_" if keyword.iskeyword(name) else "")


def _default(kind: str, text: str | None) -> Any:
    if text is None or kind in ("choice", "text"):
        return text
    return text == "true" if kind == "flag" else int(text) if kind == "integer" else float(text)


@cache
def verbs() -> dict[str, str]:
    """Each verb's help."""
    return dict(iter(map(_core.verb_at, itertools.count()).__next__, None))


@cache
def options_of(verb: str) -> dict[str, Option]:
    if verb not in verbs():
        raise _core.InputError(f"{verb!r} is not one of {', '.join(verbs())}")
    found: dict[str, Option] = {}
    while entry := _core.option_at(verb, len(found)):
        name, kind, default, choices, text = entry
        listed = tuple(choices.split("|")) if choices else ()
        text = _core.respell(text)
        found[python_name(name)] = Option(name, kind, _default(kind, default), listed, text)
    return found


def list_options(verb: str) -> pd.DataFrame:
    """The keywords of a verb, one in each row, with their kind, default, choices and help."""
    options = options_of(verb)
    return pd.DataFrame(list(options.values()), index=list(options)).drop(columns="name")


def _listed(value: Any) -> list[Any]:
    return list(value) if pd.api.types.is_list_like(value) else [value]


def _table_of_communities(value: Any) -> Any:
    """From each variable's label, or from a mapping of each label to its variables."""
    if isinstance(value, pd.DataFrame):
        return value.iloc[:, 0].pipe(_table_of_communities) if value.shape[1] == 1 else value
    if not isinstance(value, Mapping | pd.Series):
        raise _core.InputError("expected a mapping from the variables' names, or a DataFrame")
    rows = list(value.items())
    if all(pd.api.types.is_list_like(members) for _, members in rows):
        rows = [(name, label) for label, members in rows for name in members]
    return pd.DataFrame(rows, columns=["variable", "community"], dtype=object)


def _table(value: Any) -> Node:
    square = isinstance(value, pd.DataFrame) and value.index.equals(value.columns)
    return _values.matrix(value) if square else _values.table(value)


def _maps(value: Any) -> Node:
    """A table, a matrix or some sets; or several of those, in a list or by name."""
    if getattr(value, "ndim", 0) == 2 or not pd.api.types.is_list_like(value):
        return _table(value)
    if isinstance(value, Mapping):
        return _values.branch(_core.RECORD, ((str(k), _maps(v)) for k, v in value.items()))
    items = list(value)
    if any(map(pd.api.types.is_list_like, items)):
        return _values.branch(_core.LIST, ((None, _maps(item)) for item in items))
    return _values.texts(items)


def _encode(option: Option, value: Any) -> Node:
    if option.name == "communities":
        return _values.table(_table_of_communities(value))
    if option.kind == "table":
        return _table(value)
    if option.kind == "maps":
        return _maps(value)
    if option.kind == "draws":
        return _values.numbers(value)
    if option.kind == "texts" and isinstance(value, Mapping):
        value = [f"{key}={','.join(map(str, _listed(kept)))}" for key, kept in value.items()]
    if isinstance(value, str) or option.kind in ("choice", "text", "texts", "names"):
        return _values.texts(_listed(value))
    return _values.matrices(value) if option.kind == "matrix" else _values.numbers(value)


def encode(verb: str, given: Mapping[str, Any]) -> Node:
    """None stands for an option's default."""
    known = options_of(verb)
    items = []
    for name, value in given.items():
        option = known.get(python_name(name))
        if option is None:
            close = difflib.get_close_matches(name, known, 1)
            hint = f": did you mean {close[0]!r}?" if close else ""
            raise TypeError(f"{verb}() got an unexpected keyword argument {name!r}{hint}")
        if value is not None:
            try:
                items.append((option.name, _encode(option, value)))
            except _core.InputError as error:
                raise _core.InputError(f"`{name}`: {error}") from None
    return _values.branch(_core.RECORD, items)


def names_of_draws(draws: Any) -> list[str] | None:
    """The labels on the last dimension of an xarray, as PyMC and ArviZ give."""
    labels = np.asarray(draws[draws.dims[-1]]) if hasattr(draws, "dims") else None
    return list(labels) if labels is not None and labels.dtype.kind in "OU" else None
