"""The C library. Its source is in python/native."""

from collections.abc import Callable
from typing import Any, TypeAlias, final

from numpy.typing import NDArray

@final
class Run: ...

@final
class Instance: ...

@final
class Answer: ...

Array: TypeAlias = NDArray[Any] | list[Any] | None
Table: TypeAlias = tuple[str, list[str], list[Array]]
Observer: TypeAlias = Callable[..., object] | None

def version() -> str: ...
def open_solve(warnings: list[str], /) -> Run: ...
def set_option(run: Run, name: str, value: bytes, /) -> None: ...
def set_start(run: Run, instance: Instance, path_or_counts: bytes | NDArray[Any], /) -> None: ...
def cancel(run: Run, /) -> None: ...
def create_matrix(
    run: Run, minimizes: bool, rules: int, parts: tuple[Array, ...], /
) -> Instance: ...
def create_table(
    run: Run, items: Table, knapsacks: Table | None, pairs: Table | None, /
) -> Instance: ...
def read_file(run: Run, path: bytes, /) -> Instance: ...
def instance_decimals(instance: Instance | None, /) -> int: ...
def solve(
    run: Run, instance: Instance | None, ranks: object, progress: Observer, /
) -> tuple[Answer | None, BaseException | None]: ...
def summarise(
    answer: Answer, instance: Instance, /
) -> tuple[int, int, int, int, int, float, bytearray, bytearray, str, int, int, float]:
    """Outcome, stop, value, bound, decimals, gap, items, counts, method, iterations, nodes and
    seconds."""

def result_text(answer: Answer, instance: Instance, format: int, /) -> str: ...
def save_result(answer: Answer, instance: Instance, path: bytes, plots: bool, /) -> None: ...
def open_pareto(
    warnings: list[str],
    function: Callable[[bytearray], NDArray[Any]] | None = ...,
    lower: Array = ...,
    upper: Array = ...,
    objectives: int = ...,
    /,
) -> Run: ...
def load_pareto(run: Run, source: bytes | Table | None, knapsacks: Table | None, /) -> None: ...
def solve_pareto(
    run: Run, ranks: object, progress: Observer, /
) -> tuple[str | None, BaseException | None]:
    """The front as JSON."""
