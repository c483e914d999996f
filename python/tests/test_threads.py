"""Threads take turns at a calculator or an iterator, and a call inside a call is refused."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

import zpoly
from zpoly import Calculator, Limit, Set

ON_UNIX = pytest.mark.skipif(os.name != "posix", reason="needs signals")


@contextmanager
def alarm(handler):
    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, before)


@contextmanager
def kept_busy(calculator):
    """Another thread has its turn at the calculator throughout."""
    limit = Limit()

    def spin():
        with pytest.raises(zpoly.CancelledError), limit:
            calculator.run("while True do end")

    thread = threading.Thread(target=spin)
    thread.start()
    try:
        with pytest.raises(zpoly.TimeLimitError), Limit(0):  # noqa: PT012
            while thread.is_alive():
                calculator.keys()
        yield
    finally:
        limit.cancel()
        thread.join()


def test_threads_take_turns_at_a_calculator():
    calculator = Calculator()
    calculator["total"] = 0

    def work(k):
        calculator[f"own{k}"] = k
        return calculator.evaluate(
            f"before := total; for i in 1..200 do total := total + 1; end; total - before + own{k}"
        )

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(40))) == [200 + k for k in range(40)]
    assert calculator["total"] == 40 * 200


def test_threads_share_an_iterator():
    points = iter(Set("{ [0:39999] }"))
    with ThreadPoolExecutor(4) as pool:
        shares = list(pool.map(list, [points] * 4))
    assert sorted(point for share in shares for point in share) == [(k,) for k in range(40000)]


@ON_UNIX
def test_a_signal_ends_the_wait():
    calculator = Calculator()
    with kept_busy(calculator), pytest.raises(KeyboardInterrupt), alarm(signal.default_int_handler):
        calculator["x"] = 1
    assert calculator.keys() == []


def test_a_callback_cannot_use_its_calculator_but_may_wait_for_a_thread_that_does():
    calculator = Calculator()
    with pytest.raises(zpoly.InputError, match="from a callback"):
        calculator.for_each_result("x := 1; x", lambda _: calculator["x"])
    seen = []
    with ThreadPoolExecutor() as pool:
        calculator.for_each_result("x", lambda _: seen.append(pool.submit(calculator.evaluate, "x + 1").result()))
    assert seen == [2]


@ON_UNIX
def test_a_signal_handler_cannot_use_the_calculator_that_it_interrupts():
    calculator = Calculator()
    with pytest.raises(zpoly.InputError, match="signal handler"), alarm(lambda *_: calculator.run("1")):
        calculator.run("x := 1; while True do end")
    assert calculator["x"] == 1
