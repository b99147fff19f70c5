from collections.abc import Callable
from os import PathLike

from ._progress import Progress
from ._values import Node

VERSION: str
FLAGS: int
INTEGERS: int
NUMBERS: int
TEXTS: int
CATEGORIES: int
ASIDE: int
LIST: int
RECORD: int
TABLE: int
MAX_VARIABLES: int

class PrecisioError(Exception): ...
class InputError(PrecisioError, ValueError): ...

def run(
    verb: str,
    data: Node | None,
    options: Node,
    progress: Progress | None,
    execute: Callable[[list[memoryview]], None] | None,
    /,
) -> Node: ...
def run_job(job: bytes, progress: Progress | None, /) -> bytes: ...
def write(result: Node, folder: str | PathLike[str], /) -> None: ...
def describe(result: Node, /) -> str: ...
def report(result: Node, /) -> str: ...
def respell(text: str, /) -> str: ...
def verb_at(index: int, /) -> tuple[str, str] | None: ...
def option_at(verb: str, index: int, /) -> tuple[str, str, str | None, str | None, str] | None: ...
