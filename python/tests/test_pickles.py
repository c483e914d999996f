"""Every value goes through a pickle, also to the workers of a cluster, and stored pickles keep loading."""

import base64
import copy
import json
import math
import pickle
import re
from pathlib import Path

import pytest
from stored.record import SUMS, caught, value_of

import zpoly
from zpoly import Calculator, Limit, Map, Point, Set

TRIANGLE = Set("[n] -> { S[i, j] : 0 <= j <= i < n }")
STORED = [it for file in sorted(Path(__file__).parent.glob("stored/*.json")) for it in json.loads(file.read_text())]

STATEMENTS = [
    "{ rat: [x] : 1 <= 2x <= 7 }",
    "[n] -> { rat: [x] -> [x/4 + n] }",
    "{ rat: A[x] : false }",
    "{ rat: [x] -> [y] : false }",
    "f(a, b) := do # A comment\n if a < b then b else f(b, a) end; end; f",
    "(vertices [n] -> { A[i, 0] : 0 <= 2i <= n })[1]",
    "V := vertices [n, m] -> { A[i] : 0 <= 2i <= n and 3i <= m }; V[0] + V[1]",
    "(vertices [n, m] -> { [i] : 0 <= i <= n and 2n = 3m })[1]",
    'section "a(2:n) = a(1:n-1)"',
    "why { [0:3] } <= { [1:3] }",
    "codegen [n] -> { S[0:n] }",
    "plot { [0:3, 0:3] }",
    "plot ({ [0:3] }, { [i] -> [i + 1] : 0 <= i < 3 })",
    "table (card [n] -> { [0:n] })",
    'g(x) := x; table ((1, -2^70, 1/3, True), ("" + ("quoted", 1), { }^-1, (), (g,)))',
    "table (function { [i] -> [i // 2] }, schedule { S[0:9] }, ub { [i = 0:9] -> i })",
    "table (scop({ S[i] -> [i] : 0 <= i < 9 }, { S[i] -> A[i - 1] }, { S[i] -> A[i] }),)",
]


def through_pickle(value):
    return pickle.loads(pickle.dumps(value))


def examples():
    count, nested = TRIANGLE.card(), Map("[n] -> { S[n', j] -> T[A[k] -> B[]] : k = 2^70 n' + j mod 3 }")
    values = [TRIANGLE, Set("{ }"), Map("{ }"), nested, count, count - count, count.upper_bound()[0]]
    values += [TRIANGLE - TRIANGLE, nested - nested, TRIANGLE.dim_min("j"), (TRIANGLE - TRIANGLE).dim_min("j")]
    values += [Map("{ [i] -> [i // 2] }").as_function(), TRIANGLE.compute_schedule(), Point([1, 2], "S")]
    values += [zpoly.Scop.parse(SUMS, define=["N=n"]), *nested.get_constraints()]
    values += [count / (count + 1), TRIANGLE.affine("i") // 2]
    values += [it.get_space() for it in (TRIANGLE, TRIANGLE.params(), nested, Set("{ [] }"), Set("{ [0, 1] }"))]
    return values + [Calculator().evaluate(statements) for statements in STATEMENTS]


@pytest.mark.parametrize("protocol", [0, 2, pickle.HIGHEST_PROTOCOL])
def test_every_value_comes_back(protocol):
    for value in examples():
        for restored in (pickle.loads(pickle.dumps(value, protocol)), copy.copy(value), copy.deepcopy(value)):
            assert (type(restored), repr(restored)) == (type(value), repr(value))
            assert restored == value
            assert type(value).__hash__ is None or hash(restored) == hash(value)


def test_the_examples_cover_every_class():
    classes = {getattr(zpoly, name) for name in zpoly.__all__ if name[0].isupper()}
    missing = {it for it in classes if not any(isinstance(value, it) for value in examples())}
    assert {it for it in missing if not issubclass(it, Exception)} == {Calculator, Limit, zpoly.Explanation}


def test_an_explanation_is_refused():
    with pytest.raises(TypeError, match="Explanation"):
        pickle.dumps(Calculator().evaluate("explain empty { [x] : 0 < 3x < 3 }"))


def test_different_values_stay_different():
    values = [Calculator().evaluate(statements) for statements in STATEMENTS]
    assert len(set(values)) == len(values)


def test_what_comes_back_works():
    scop = zpoly.Scop.parse(SUMS, define=["N=n"]).optimize()
    assert through_pickle(scop).to_c() == scop.to_c()
    nothing = through_pickle(TRIANGLE - TRIANGLE)
    assert (~nothing, nothing.get_var_names()) == (TRIANGLE.universe(), ["i", "j"])
    least = through_pickle(TRIANGLE.dim_min("j"))
    assert (least(n=1), math.isnan(least(n=0)), least.domain()) == (0, True, TRIANGLE.params())
    calculator = Calculator()
    calculator["greater"], calculator["corner"] = (through_pickle(Calculator().evaluate(STATEMENTS[k])) for k in (4, 5))
    assert calculator.evaluate("greater(3, 4)") == 4
    assert calculator.evaluate("corner * { A[i, j] }") == Calculator().evaluate(STATEMENTS[5] + " * { A[i, j] }")


def test_a_calculator_takes_its_variables_along():
    calculator = Calculator(files=False)
    calculator.run("n := 3; twice(x) := 2 * x; S := { [0:9] }")
    calculator["deep"] = eval("(" * 150 + "'a \"text\"\\n'," + ")," * 149 + ")")
    restored = through_pickle(calculator)
    assert dict(restored) == dict(calculator)
    assert restored.evaluate("n := twice(n); n") == 6
    assert calculator["n"] == 3
    with pytest.raises(zpoly.FileError):
        restored.run('read "x"')


def test_a_limit_keeps_its_deadline():
    cancelled = Limit()
    cancelled.cancel()
    for limit, error in [(Limit(0), zpoly.TimeLimitError), (cancelled, zpoly.CancelledError)]:
        with pytest.raises(error), through_pickle(limit):
            TRIANGLE.card()
    for limit in (Limit(), Limit(3600), Limit(math.inf)):
        with through_pickle(limit):
            assert TRIANGLE.card()(n=2) == 3


@pytest.mark.parametrize("name", [name for name in zpoly.__all__ if name.endswith(("Error", "Warning"))])
def test_an_error_keeps_its_class_and_its_place(name):
    error = getattr(zpoly, name)("the cause")
    vars(error).update(vars(caught(lambda: Set("{ [i] : i < n }"))))
    restored = through_pickle(error)
    assert (type(restored), str(restored), restored.position) == (type(error), str(error), (1, 13))


def test_a_damaged_text_is_an_error():
    for text in ["", "[]", '[["list", 1]]', '[["set", "{ [0] -> [0] }"]]', '[["table", null]]', '[["new", ""]]']:
        with pytest.raises(zpoly.InputError):
            zpoly.Value._from_saved(text)


@pytest.mark.parametrize("stored", STORED, ids=range(len(STORED)))
def test_the_pickles_of_earlier_releases_load(stored):
    loaded, today = pickle.loads(base64.b64decode(stored["pickle"])), value_of(stored["expression"])
    assert type(loaded) is type(today)
    if isinstance(loaded, zpoly.Scop):
        parts = [(it.domain(), it.reads(), it.writes(), it.loops(), it.codegen()) for it in (loaded, today)]
        assert parts[0] == parts[1]
    else:
        assert str(loaded) == stored["text"]


def test_some_pickles_are_stored():
    assert len(STORED) >= 18


def test_the_manuals_sweep_runs_on_a_cluster():
    from distributed import Client, LocalCluster

    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    [sweep] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    names = {"__name__": "manual"}
    exec(sweep, names)
    on_loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster, Client(cluster) as client:
        assert names["sweep"](client) == {size: size * size + 2 * size for size in (8, 16, 32, 64)}
        values = examples()
        assert client.gather(client.map(lambda value: value, values, pure=False)) == values
        with pytest.raises(zpoly.InputError, match="not declared") as failure:
            client.submit(Set, "{ [i] : i < n }").result()
        assert failure.value.position == (1, 13)
