import math
import sys
from collections.abc import Callable
from dataclasses import dataclass

from ._numbers import Number


@dataclass(frozen=True, slots=True)
class Progress:
    """How a run stands. A callback that returns True stops it, and the result is returned."""

    value: Number | None
    bound: Number | None
    improved: bool  #: since the last call
    iterations: int  #: or generations, for a front
    seconds: float
    seconds_left: float  #: infinite if it is not known
    proof_done: float | None  #: the share of a proof, while one runs
    points: int  #: of a front
    what_ifs: int  #: 0 until the solve itself has ended
    what_ifs_done: int
    evaluated: int  #: of a costly generation that is under way
    evaluations: int  #: all of that generation, or else 0

    @property
    def gap(self) -> float:
        if self.value is None or self.bound is None:
            return math.inf
        value, bound = float(self.value), float(self.bound)
        return abs(bound - value) / (max(abs(bound), abs(value)) or 1)

    def __str__(self) -> str:
        if self.what_ifs:
            return f"{self.what_ifs_done} of {self.what_ifs} what-ifs"
        if self.evaluations:
            return (
                f"{self.iterations} generations, {self.evaluated} of {self.evaluations} evaluated"
            )
        if self.points:
            return f"{self.iterations} generations, {self.points} points"
        best = "no solution yet" if self.value is None else f"best {self.value}, gap {self.gap:.3%}"
        return best + ("" if self.proof_done is None else f", proof {self.proof_done:.1%}")


class Bar:
    """One line on standard error, which terminals and notebooks redraw. A short run shows none."""

    DELAY, INTERVAL, CELLS = 0.3, 0.1, 20

    def __init__(self) -> None:
        self.next_draw = self.DELAY
        self.width = 0

    def __call__(self, progress: Progress) -> None:
        if progress.seconds < self.next_draw:
            return
        self.next_draw = progress.seconds + self.INTERVAL
        share = progress.seconds / (progress.seconds + progress.seconds_left)
        cells = "#" * round(self.CELLS * max(share, progress.proof_done or 0))
        self.draw(f"[{cells:-<{self.CELLS}}] {progress.seconds:.1f} s: {progress}")

    def draw(self, line: str) -> None:
        print(f"\r{line:<{self.width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self.width = len(line)

    def clear(self) -> None:
        if self.width:
            self.draw("")


def observer(
    callbacks: list[Callable[[Progress], object]], number: Callable[[int], Number]
) -> Callable[..., object]:
    """Takes the members of a mochila_progress, as _native gives them."""

    def observe(
        found: int,
        value: int,
        bound: int,
        iterations: int,
        seconds: float,
        seconds_left: float,
        improved: int,
        proof_done: float,
        points: int,
        what_ifs: int,
        what_ifs_done: int,
        evaluated: int,
        evaluations: int,
    ) -> object:
        progress = Progress(
            number(value) if found and not points else None,
            number(bound) if abs(bound) < 2**63 - 1 and not (points or evaluations) else None,
            bool(improved),
            iterations,
            seconds,
            seconds_left,
            None if math.isnan(proof_done) or points else proof_done,
            points,
            what_ifs,
            what_ifs_done,
            evaluated,
            evaluations,
        )
        return any(callback(progress) for callback in callbacks)

    return observe
