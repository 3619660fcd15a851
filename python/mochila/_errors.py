from typing import Any


class MochilaError(Exception):
    """Any failure. A model with no solution is none: its result says so."""


class InputError(MochilaError, ValueError):
    """A bad argument, option, table or file."""


class RunError(MochilaError, RuntimeError):
    """Such as no memory, or a file that cannot be written."""


class MochilaWarning(UserWarning):
    """Such as that numbers were rounded."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C has stopped a run. `result` is what the call would have returned by then."""

    def __init__(self, result: Any) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return "the best result so far is kept: call mochila.last_interrupted()"


for public in (MochilaError, InputError, RunError, MochilaWarning, Interrupted):
    public.__module__ = "mochila"  # as tracebacks then name it
