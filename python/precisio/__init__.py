"""Bayesian Gaussian graphical models: networks, blocks and differences between conditions.

>>> import precisio
>>> table = precisio.simulate(model="circle", p=8, n=300).data
>>> edges = precisio.network(table).edges
"""

from ._core import VERSION, InputError, PrecisioError
from ._options import list_options
from ._result import Result
from ._verbs import (
    ConvergenceWarning,
    analyze,
    blocks,
    compare,
    inspect,
    network,
    plan,
    predict,
    sample,
    simulate,
    solve,
    stability,
)

__version__ = VERSION
__all__ = [
    "ConvergenceWarning",
    "InputError",
    "PrecisioError",
    "Result",
    "analyze",
    "blocks",
    "compare",
    "inspect",
    "list_options",
    "network",
    "plan",
    "predict",
    "sample",
    "simulate",
    "solve",
    "stability",
]
