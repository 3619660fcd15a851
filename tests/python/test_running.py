"""Progress, Ctrl-C and threads. Runs that would last for days end only if those work."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import mochila

HARD = Path(__file__).resolve().parents[2] / "instances/chu-beasley_10_500"
ENDLESS = {"method": "tabu", "iterations": 1e15}


def interrupt_after(seconds):
    """The timer's thread can only run while the GIL is free."""
    signal.signal(signal.SIGINT, signal.default_int_handler)  # which a background job lacks
    signal.siginterrupt(signal.SIGINT, False)  # as Polars leaves it
    threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT)).start()


def test_ctrl_c_keeps_the_best_result():
    interrupt_after(0.5)
    with pytest.raises(KeyboardInterrupt) as caught:
        mochila.solve_file(HARD, **ENDLESS)
    result = caught.value.result
    assert result is mochila.last_interrupted() and result.stop == "signal" and result.value > 0


def test_ctrl_c_ends_a_read_that_is_stuck(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    interrupt_after(0.1)
    with pytest.raises(KeyboardInterrupt):
        mochila.solve_file(tmp_path / "pipe")
    (tmp_path / "pipe").write_text("")


def test_a_callback_hears_rising_values_and_can_stop_the_run():
    heard = []
    result = mochila.solve_file(
        HARD, **ENDLESS, progress=lambda at: heard.append(at) or at.iterations > 200
    )
    values = [at.value for at in heard if at.value is not None]
    assert values == sorted(values) and values[-1] <= result.value <= heard[-1].bound
    assert result.stop == "signal" and 0 < heard[-1].gap < 0.1


def test_a_callbacks_exception_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        mochila.solve_file(HARD, **ENDLESS, progress=lambda at: 1 / 0)


def test_the_bar_is_drawn_and_wiped(capsys):
    mochila.solve_file(HARD, method="tabu", time_limit=0.8, progress=True)
    drawn = capsys.readouterr().err
    assert "\r[#" in drawn and "gap" in drawn and drawn.endswith("  \r")


def test_threads_may_solve_at_once():
    problems = np.random.default_rng(1).integers(1, 1000, (40, 3, 60))

    def value(numbers):
        return mochila.solve(numbers[0], numbers[1:], 9000).value

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(value, problems)) == list(map(value, problems))
