"""Ctrl-C, limits, threads and processes. A call that is not stopped would run for hours."""

import asyncio
import itertools
import os
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import zpoly
from zpoly import Calculator, Limit, Set

ON_UNIX = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")


def boxes(name):
    """Eight dimensions in which counting a few half-spaces takes very long."""
    names = "abcdefgh"
    weights = [[(7 + 31 * row + 17 * column) ** 3 % 997 + 1 for column in range(8)] for row in range(6)]
    sums = [
        " + ".join(f"{w}{x}" for w, x in zip(row, names, strict=True)) + f" <= n{k}" for k, row in enumerate(weights)
    ]
    return f"{name}[{', '.join(names)}] : {', '.join(names)} >= 0 and {' and '.join(sums)}"


HARD = f"[n0, n1, n2, n3, n4, n5] -> {{ {boxes('H')} }}"
# Many quick spaces come first, so that the hard ones run on the library's own threads.
QUICK = "; ".join(f"A{k}[i, j] : 0 <= 3j <= 2i <= n0 + {k}" for k in range(600))
SHARED = f"[n0, n1, n2, n3, n4, n5] -> {{ {QUICK}; {boxes('H')}; {boxes('I')} }}"


def python(code):
    script = "import os, signal, threading, zpoly\n" + textwrap.dedent(code)
    return subprocess.run([sys.executable, "-I", "-"], input=script, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("text", [HARD, SHARED], ids=["alone", "shared"])
def test_a_time_limit_raises_its_own_exception(text):
    hard = Set(text)
    with pytest.raises(zpoly.TimeLimitError), Limit(60), Limit(0.2):
        hard.card()
    assert not hard.is_empty()


def test_another_thread_runs_meanwhile_and_cancels():
    hard = Set(HARD)
    with Limit() as limit:
        threading.Timer(0.1, limit.cancel).start()
        with pytest.raises(zpoly.CancelledError):
            hard.card()


def test_a_limit_belongs_to_its_thread_or_task():
    with Limit(0), ThreadPoolExecutor() as pool:
        assert pool.submit(lambda: Set("{ [0:9] }").count_val()).result() == 10

    async def in_a_task():
        with Limit(0.1):
            await asyncio.to_thread(Set(HARD).card)

    with pytest.raises(TimeoutError):
        asyncio.run(in_a_task())


def test_iteration_goes_on_after_a_limit():
    points = iter(Set("{ [0:2] }"))
    with pytest.raises(zpoly.TimeLimitError), Limit(0):
        next(points)
    assert list(points) == [(0,), (1,), (2,)]


@ON_UNIX
@pytest.mark.parametrize(
    "call",
    [
        f"zpoly.Set({HARD!r}).card()",
        f"zpoly.Set({SHARED!r}).card()",
        "zpoly.Calculator().run('while True do end')",
        "max(zpoly.Set('{ [0:10^15] }'))",
    ],
    ids=["alone", "shared", "script", "points"],
)
def test_ctrl_c_raises_keyboard_interrupt(call):
    ended = python(f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(zpoly.Set("{{ [0:9] }}").count_val())
    """)
    assert (ended.stdout, ended.stderr) == ("10\n", "")


@ON_UNIX
def test_a_signal_handler_may_call_zpoly_and_raise_anything():
    def handler(*_):
        raise LookupError(Set("{ [0:9] }").count_val())

    before = signal.signal(signal.SIGALRM, handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        with pytest.raises(LookupError, match="10"):
            Calculator().run("while True do end")
    finally:
        signal.signal(signal.SIGALRM, before)


@ON_UNIX
def test_a_forked_process_has_threads_of_its_own():
    ended = python(f"""
        many = zpoly.Set("[n0] -> {{ {QUICK} }}")
        expected = many.card()(n0=50)
        if os.fork() == 0:
            signal.alarm(60)
            print(many.card()(n0=50) == expected, flush=True)
            os._exit(0)
        os.wait()
    """)
    assert ended.stdout == "True\n"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_running_out_of_memory_is_an_exception():
    ended = python("""
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
        try:
            zpoly.Calculator().run('big := 2^100000; (big + k for k in 1..900000)')
        except zpoly.Error as error:
            print(type(error).__name__, zpoly.Set("{ [0:9] }").count_val())
    """)
    assert ended.stdout == "MemoryLimitError 10\n"


ENDLESS = {
    "Set.from_points([range(10**12)])": "TooLargeError",
    "range(10**12) in S": "TooLargeError",
    "range(10**30) in S": "TooLargeError",
    "(0, count()) in S.identity()": "TooLargeError",
    "S.card()(range(10**12))": "TooLargeError",
    "zpoly.call('length', [range(10**6)] * 10**6)": "TooLargeError",
    "Set.from_points(range(10**12))": "MemoryLimitError",
    "Set.from_points(repeat(range(1000)))": "MemoryLimitError",
    "Set.from_points(repeat([1 << 10**7]))": "MemoryLimitError",
    "Map.from_pairs([range(10**12)])": "MemoryLimitError",
    "Set.from_constraints(repeat('i' * 10**4))": "MemoryLimitError",
    "Set.from_constraints(['i'], equalities=[range(10**12)])": "MemoryLimitError",
    "Set.from_constraints(['i'], equalities=[{}] * 10**5, existentials=60000)": "MemoryLimitError",
    "S.compute_schedule().tile(range(10**12))": "MemoryLimitError",
    "zpoly.call('length', ['x' * 10**7] * 10**5)": "MemoryLimitError",
    "calculator.evaluate('(text for k in 1..10000)')": "MemoryLimitError",
    "list(Set('{ [0:10^12, 2^100000] }'))": "MemoryLimitError",
    "numpy.array(Set('{ [0:10^12, 2^100000] }'))": "MemoryLimitError",
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_an_endless_argument_or_result_is_an_exception():
    ended = python(f"""
        import resource
        from itertools import count, repeat
        from zpoly import Map, Set
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        import numpy
        resource.setrlimit(resource.RLIMIT_AS, (2_000_000 << 10,) * 2)
        S, calculator = Set("{{ [0:9] }}"), zpoly.Calculator()
        calculator["text"] = "x" * 10**7
        for call in {list(ENDLESS)}:
            if os.fork() == 0:
                try:
                    eval(call)
                except zpoly.Error as error:
                    name = type(error).__name__
                print(name, S.count_val(), flush=True)
                os._exit(0)
            if os.wait()[1] != 0:
                print("died", flush=True)
    """)
    outcomes = dict(zip(ENDLESS, ended.stdout.splitlines(), strict=True))
    assert outcomes == {call: f"{error} 10" for call, error in ENDLESS.items()}, ended.stderr


def test_a_limit_ends_an_endless_argument():
    with pytest.raises(zpoly.TimeLimitError), Limit(0.05):
        Set.from_points(itertools.count())


def test_deep_nesting_is_an_answer_or_an_error_on_a_small_stack():
    ended = python("""
        def nested(depth):
            try:
                print(zpoly.Set("{ [i] : " + "(" * depth + "i = 1" + ")" * depth + " }"))
            except zpoly.Error as error:
                print(type(error).__name__)
        threading.stack_size(1 << 17)
        for depth in (490, 100000):
            thread = threading.Thread(target=nested, args=(depth,))
            thread.start()
            thread.join()
    """)
    assert ended.stdout == "{ [i = 1] }\nInputError\n"


def test_threads_share_values():
    triangle = Set("[n] -> { [i, j] : 0 <= j <= i < n }")
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda n: triangle.substitute(n=n).count_val(), range(200))
    assert list(counts) == [n * (n + 1) // 2 for n in range(200)]
