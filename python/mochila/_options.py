"""Keyword arguments that are the command's options, with underscores for their dashes."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np

from . import _native
from ._errors import InputError
from ._progress import Progress

Path: TypeAlias = str | os.PathLike[str]
Amount: TypeAlias = float | Decimal | str | np.number[Any]


class RunOptions(TypedDict, total=False):
    seed: int | None
    time_limit: float | None
    backend: Literal["auto", "serial", "threads", "cuda"] | None
    threads: int | None
    memory_limit: int | str | None
    decimals: int | Literal["exact"] | None
    progress: bool | Callable[[Progress], object] | None
    comm: Any


class Options(RunOptions, total=False):
    """What every solve takes. None leaves an option at its default."""

    method: str | None
    iterations: float | None
    target: Amount | None
    gap: float | str | None
    best: int | None
    sweep: str | range | tuple[Amount | range, ...] | None
    explain: bool | None
    start: Any
    checkpoint: Path | None
    checkpoint_interval: float | None
    schedule: Literal["dynamic", "static"] | None
    blocks: int | None
    block_size: int | None
    rcl: int | None
    alpha: float | None
    stages: int | None


class TableOptions(TypedDict, total=False):
    capacity: Amount | Sequence[Amount] | Mapping[str, Amount] | None
    rule_file: Path | Sequence[Path] | None
    rule_file_encoding: str | None
    value_column: str | Sequence[str] | None
    weight_column: str | Sequence[str] | None
    quantity_column: str | None
    name_column: str | None
    mandatory_column: str | None
    requires_column: str | None
    excludes_column: str | None
    knapsacks: Any
    format: str | None
    encoding: str | None
    sheet: str | int | None
    delimiter: str | None
    decimal_mark: Literal["auto", "point", "comma"] | None
    header: bool | None
    lines: str | None
    knapsacks_sheet: str | int | None
    knapsacks_encoding: str | None
    knapsacks_decimal_mark: Literal["auto", "point", "comma"] | None


class ReadingOptions(Options, TableOptions, total=False):
    """What a solve of a table or a file takes."""

    minimize: bool | None
    instance: int | None
    pairs: Any
    pairs_sheet: str | int | None
    pairs_encoding: str | None
    pairs_decimal_mark: Literal["auto", "point", "comma"] | None


class ParetoOptions(RunOptions, TableOptions, total=False):
    """What a search for a front takes."""

    method: str | None
    population: int | None
    generations: int | None
    neighbours: int | None
    samples: int | None
    variables: int | None
    reference: Path | None
    hypervolume_from: str | Sequence[float] | None
    checkpoint: Path | None
    checkpoint_interval: float | None
    migrate: int | None
    spread: bool | None
    batch: int | None
    history: bool | None
    start: Any
    evaluate: Any
    set: Mapping[str, object] | str | Sequence[str] | None


SHORTEST_TIME, LONGEST_TIME = 1e-9, 1e9  # that the library takes
REPEATED = {"rule", "rule_file", "value_column", "weight_column", "maximize", "minimize", "set"}


def as_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)


def is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def sweep_text(sweep: Sequence[object]) -> str:
    """From (name, first, last, step). A rule's number counts from 0, and a lone rule needs none."""
    if isinstance(sweep, range):
        sweep = (sweep,)
    if isinstance(sweep, tuple) and sweep and isinstance(limits := sweep[-1], range) and limits:
        sweep = (*sweep[:-1], limits[0], limits[-1], limits.step)
    if not isinstance(sweep, tuple) or len(sweep) not in (3, 4):  # a list could be of limits
        raise InputError(
            "sweep is the tuple (name, first, last, step) or (name, range), or text such as "
            '"cost=100:300:10"'
        )
    *name, first, last, step = sweep
    names = [int(each) + 1 if isinstance(each, int | np.integer) else each for each in name]
    return "".join(f"{each}=" for each in names) + f"{first!s}:{last!s}:{step!s}"


def texts_of(name: str, value: Any) -> list[str]:
    if not is_several(value):
        return [as_text(value)]
    if name == "sweep":
        return [sweep_text(value)]
    if hasattr(value, "keys"):
        value = [f"{key}={as_text(value[key])}" for key in value.keys()]  # noqa: SIM118
    texts = [as_text(each) for each in value]
    return texts if name in REPEATED else [",".join(texts)]


def set_options(run: "_native.Run", options: Mapping[str, object]) -> None:
    for name, value in options.items():
        if name == "time_limit" and isinstance(value, int | float) and value >= 0:
            value = min(max(value, SHORTEST_TIME), LONGEST_TIME)
        for text in () if value is None else texts_of(name, value):
            _native.set_option(run, name.replace("_", "-"), os.fsencode(text))
