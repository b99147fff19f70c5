"""A line of progress on standard error."""

import math
import sys
from collections.abc import Callable

Progress = Callable[[str, float, float], object]
"""Takes the stage's name, the fraction of it that is done, and the seconds left or NaN."""


def is_watched() -> bool:
    """Whether standard error goes to a terminal or a notebook, not to a log."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressLine:
    def __init__(self) -> None:
        self._width = 0

    def __call__(self, stage: str, fraction: float, seconds_left: float) -> None:
        line = f"{stage}: {fraction:.0%}"
        if math.isfinite(seconds_left):
            line += f", {seconds_left:.0f} s left"
        self._width = max(self._width, len(line))
        print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print("\r" + " " * self._width + "\r", end="", file=sys.stderr, flush=True)
