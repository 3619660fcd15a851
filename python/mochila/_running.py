"""What every call does around the library: options, ranks, progress, warnings and Ctrl-C."""

import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np

from . import _native
from ._errors import InputError, Interrupted, MochilaError, MochilaWarning, RunError
from ._frames import Table
from ._numbers import Number, could_pass_for_noise, is_exact, number_text
from ._progress import Bar, Progress, observer

T = TypeVar("T")

QUICK_TO_READ = 100_000  # numbers
RESULT_TAG = 32767  # the highest that every MPI has
SENDING_SECONDS = 2
SIGNAL_SECONDS = 0.05

interrupted_result: Any = None


def last_interrupted() -> Any:
    """What the last call that Ctrl-C stopped would have returned by then, or None."""
    return interrupted_result


def keep_interrupted(result: Any) -> Interrupted:
    global interrupted_result
    interrupted_result = result
    return Interrupted(result)


def warn(message: str) -> None:
    """At the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, MochilaWarning, stacklevel=level)


class Call:
    """One call of the package, on this rank. It takes its own settings out of `options`."""

    run: "_native.Run"

    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        self.has_lost_ranks = False
        self.comm = options.pop("comm", None)
        self.progress = options.pop("progress", None)
        self.stops: Callable[[Progress], bool] | None = None
        self.messages: list[str] = []
        self.tables: Sequence[Table | None] = ()
        self.is_master: bool = self.comm is None or self.comm.Get_rank() == 0

    def take_tables(self, items: Table, *others: Table | None) -> None:
        """Before the options are set."""
        self.tables = [items, *others]
        items.place_labels(self.options)
        limits: Any = self.options.get("capacity")
        limits = list(dict(limits).values()) if hasattr(limits, "keys") else limits
        texts = map(number_text, filter(is_exact, np.asarray(limits, object).flat))
        tables = list(filter(None, self.tables))
        has_long = could_pass_for_noise(texts) or any(each.has_long_decimals for each in tables)
        if has_long and self.options.get("decimals") is None:
            self.options["decimals"] = "exact"
            for table in tables:
                table.drop_noise()

    def reword(self, message: str) -> str:
        for table in filter(None, self.tables):
            message = table.reword(message)
        return message

    def pass_on_warnings(self) -> None:
        while self.messages:
            warn(self.reword(self.messages.pop(0)))

    def read(self, reader: Callable[[], T], size: float) -> T:
        """A long read goes to another thread, as only Python code can be interrupted."""
        try:
            made = reader() if size <= QUICK_TO_READ else self.read_aside(reader)
        except MochilaError as error:
            raise type(error)(self.reword(str(error))) from None
        self.pass_on_warnings()
        return made

    def read_aside(self, reader: Callable[[], T]) -> T:
        future: Future[T] = Future()

        def work() -> None:
            try:
                future.set_result(reader())
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            # In steps, as a handler of Polars keeps Ctrl-C from ending one long wait.
            while not wait([future], SIGNAL_SECONDS).done:
                continue
            return future.result()
        except BaseException:
            _native.cancel(self.run)
            raise

    def together(self, step: Callable[[], T]) -> T:
        """If it fails on one rank it fails on all, so that none is left waiting."""
        if self.comm is None:
            return step()
        try:
            made = step()
        except BaseException as error:
            self.comm.allgather(
                (isinstance(error, ValueError | TypeError), str(error) or repr(error))
            )
            raise
        for is_of_input, message in filter(None, self.comm.allgather(None)):
            raise (InputError if is_of_input else RunError)(message)
        return made

    def on_ranks(self, work: Callable[[object], T]) -> T:
        if self.comm is None:
            return work(None)
        try:
            from . import _mpi
        except ImportError:
            raise RunError("comm= needs a package that was built from source, with MPI") from None
        ranks = _mpi.create_ranks(self.comm.py2f())
        if isinstance(ranks, str):
            raise RunError(ranks)
        try:
            return work(ranks)
        finally:
            self.has_lost_ranks = _mpi.free_ranks(ranks)

    def share_after_loss(self, conclude: Callable[[], T]) -> T:
        """A collective call would wait for the lost ranks."""
        if not self.is_master:
            conclude()
            masters: T | None = self.comm.recv(source=0, tag=RESULT_TAG)
            if masters is None:
                raise RunError("rank 0 has failed")
            return masters
        result, sends = None, []
        try:
            result = conclude()
            return result
        finally:
            for rank in range(1, self.comm.size):
                with suppress(RuntimeError):  # MPI may know that it is dead
                    sends.append(self.comm.isend(result, rank, RESULT_TAG))
            deadline = time.monotonic() + SENDING_SECONDS
            while sends and time.monotonic() < deadline:
                send = sends.pop(0)
                with suppress(RuntimeError):
                    sends += [] if send.Test() else [send]

    def search(
        self,
        work: Callable[[object, "_native.Observer"], tuple[Any, BaseException | None]],
        number: Callable[[int], Number],
        finish: Callable[[Any], T],
    ) -> T:
        """Runs `work`, and gives every rank what `finish` makes of the master's answer."""
        bar = Bar() if self.progress is True else None
        callbacks = [each for each in (bar or self.progress, self.stops) if each]
        observe = observer(callbacks, number) if callbacks else None
        try:
            answer, exception = self.on_ranks(lambda ranks: work(ranks, observe))
        finally:
            if bar:
                bar.clear()

        def conclude() -> Any:
            if exception and not isinstance(exception, KeyboardInterrupt):
                raise exception
            return finish(answer) if self.is_master else None

        result = (self.share_after_loss if self.has_lost_ranks else self.together)(conclude)
        if self.comm is not None and not self.has_lost_ranks:
            masters = self.comm.bcast(result)
            result = result if self.is_master else masters
        if exception:
            raise keep_interrupted(result) from None
        self.pass_on_warnings()
        return result  # type: ignore[no-any-return]
