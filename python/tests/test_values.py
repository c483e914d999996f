"""Sets, maps and counts as Python objects."""

import itertools
import math
import pickle
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from generated import SEEDS, texts

import zpoly
from zpoly import Map, Point, Polynomial, Set

TRIANGLE = Set("[n] -> { S[i, j] : 0 <= j <= i < n }")


@pytest.mark.parametrize("seed", SEEDS)
def test_operators_are_those_of_pythons_sets(seed):
    a, b = map(Set, texts(seed, "ff"))
    x, y = set(a), set(b)
    assert (set(a | b), set(a & b), set(a - b)) == (x | y, x & y, x - y)
    assert (a == b, a != b, a <= b, a < b, a >= b, a > b, bool(a)) == (
        x == y,
        x != y,
        x <= y,
        x < y,
        x >= y,
        x > y,
        bool(x),
    )
    assert a & b <= a <= a | b
    assert all((point in a) == (point in x) for point in itertools.product(range(-5, 7), repeat=2))
    assert {a: "found"}[(a - b) | (a & b)] == "found"


def test_other_types_are_unequal_and_have_no_operators():
    assert Map("{ }") != Set("{ }") != "{ }"
    for other in (Map("{ [i] -> [i] }"), 1, "{ [0] }"):
        with pytest.raises(TypeError):
            TRIANGLE | other
    with pytest.raises(TypeError, match="a Set or its text, not Map"):
        TRIANGLE.union(Map("{ }"))
    with pytest.raises(AttributeError):
        TRIANGLE.parameters = []


def test_a_repr_gives_the_value_back():
    nothing = TRIANGLE - TRIANGLE
    assert eval(repr(TRIANGLE), vars(zpoly)) == TRIANGLE
    assert ~eval(repr(nothing), vars(zpoly)) == TRIANGLE.universe()
    assert eval(repr(TRIANGLE.dim_max("j")), vars(zpoly)).is_partial()


@pytest.mark.parametrize("seed", SEEDS)
def test_de_morgans_laws_hold_for_empty_results_too(seed):
    a, b = map(Set, texts(seed, "ss"))
    for x, y in [(a, b), (a - b, b), (a, ~a), (a - a, b - b)]:
        assert ~(x & y) == ~x | ~y
        assert ~(x | y) == ~x & ~y
    with pytest.raises(zpoly.InputError, match="space"):
        Set("{ }").complement()


@pytest.mark.parametrize("number", [2**63 - 1, 2**63, -(2**63) - 1, -(2**127), 7**6000], ids=lambda it: it.bit_length())
def test_integers_have_any_size(number):
    pair = Set.from_points([(number,), (number + 1,)])
    assert list(pair) == [(number,), (number + 1,)]
    assert (number,) in pair
    assert (number - 1,) not in pair
    assert pair.dim_min_val(0) == number
    assert TRIANGLE.card()(n=abs(number)) == abs(number) * (abs(number) + 1) // 2


def test_points_know_their_tuple():
    both = Set("{ A[0]; B[0:1] }")
    assert repr(list(both)) == "[A[0], B[0], B[1]]"
    assert len(set(both)) == 3
    assert Set.from_points(both) == both
    assert Point([1], "A") not in both
    assert (1,) in both
    assert (1, 1) not in both
    assert 1 in both
    assert Set.from_points(range(3)) == Set("{ [0:2] }")
    double = Map("{ S[i] -> A[2i] : 0 <= i < 3 }")
    assert dict(iter(double)) == {(0,): (0,), (1,): (2,), (2,): (4,)}
    assert ((2,), (4,)) in double
    assert Map.from_pairs(double) == double


def test_iteration_is_lazy():
    huge = Set("{ [i, j] : 0 <= j < i < 10^30 }")
    assert list(itertools.islice(huge, 3)) == [(1, 0), (2, 0), (2, 1)]


def test_points_need_an_end_and_values_for_the_parameters():
    with pytest.raises(zpoly.UnboundedError):
        iter(Set("{ [i] : i > 0 }"))
    with pytest.raises(zpoly.InputError, match=r"(?s)`n`.*substitute"):
        assert (0, 0) in TRIANGLE
    assert TRIANGLE.sample_point() is not None
    assert (TRIANGLE - TRIANGLE).sample_point() is None


def test_arrays_go_both_ways():
    small = TRIANGLE.substitute(n=3)
    array = np.array(small)
    assert array.dtype == np.int64
    assert array.tolist() == [[0, 0], [1, 0], [1, 1], [2, 0], [2, 1], [2, 2]]
    assert Set.from_points(array.astype(np.uint8), name="S") == small
    assert array[1] in small
    assert np.array(Set("{ [i, j] : false }")).shape == (0, 2)
    assert np.array(Set("{ [2^70] }")).tolist() == [[2**70]]
    assert np.asarray(Map("{ [i] -> [2i] : 0 <= i < 2 }"), dtype=float).tolist() == [[0, 0], [1, 2]]
    with pytest.raises(zpoly.InputError, match="one space"):
        np.array(Set("{ A[0]; B[0] }"))
    with pytest.raises(TypeError):
        Set.from_points(np.array([[0.5]]))


def test_the_package_imports_nothing_that_it_does_not_need():
    code = "import sys, zpoly; list(zpoly.Set('{ [0:3] }')); print({'numpy', 'IPython', 'islpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-I", "-c", code], text=True) == "set()\n"


def test_counts_are_called_and_combined():
    count = TRIANGLE.card()
    assert (count(n=10), count(n=-1), count.eval_with_dict({"n": np.int32(4)})) == (55, 0, 10)
    assert ((2 * count - 1) / 3)(n=4) == Fraction(19, 3)
    assert (count * count + Fraction(1, 2))(n=2) == Fraction(19, 2)
    assert count.le_set(100).dim_max_val("n") == 13
    assert count.substitute(n=4) == 10 != count
    assert int(count.substitute(n=4)) == 10
    assert not count - count
    assert Set("{ [i] : i > 0 }").card()() == math.inf
    rows = Map("[n] -> { [i] -> [j] : i <= j < n }").card()
    assert rows(3, n=10) == rows((3,), n=10) == rows(i=3, n=10) == 7
    for arguments, names in [((), {}), ((3,), {"N": 1}), ((1, 2), {"n": 1}), ((3,), {"i": 3, "n": 1})]:
        with pytest.raises(zpoly.InputError):
            rows(*arguments, **names)


def test_bounds_and_functions_are_called():
    bound, is_attained = Polynomial("[n] -> { [i] -> i * n : 0 <= i <= n }").upper_bound()
    assert (bound(n=9), is_attained) == (81, True)
    index = Map("[n] -> { [x] -> A[x // 4, x mod 4] : 0 <= x < n }").as_function()
    assert (index(9, n=10), index(10, n=10)) == (Point([2, 1], "A"), None)


def test_sets_and_maps_from_rows():
    rows = np.array([[0, 0, 1, 0], [0, 1, -1, 0], [1, -1, 0, -1]])
    assert Set.from_constraints(["i", "j"], inequalities=rows, parameters=["n"], name="S") == TRIANGLE
    assert sorted(it.row for it in TRIANGLE.get_constraints()) == sorted(rows.tolist())
    even = Map.from_constraints(["i"], ["j"], equalities=[{"j": 1, "i": -1, "e0": 2, 1: 1}], existentials=1)
    assert even == Map("{ [i] -> [j] : (i + j) mod 2 = 1 }")
    assert Set("{ [i, j] : 2i >= 3 }").get_constraints()[0].get_coefficients_by_name() == {"i": 1, 1: -2}
    for variables, row, cause in [(["i"], [1], "2 numbers"), (["i"], {"k": 1}, "columns"), (["i]"], [1, 0], "name")]:
        with pytest.raises(zpoly.InputError, match=cause):
            Set.from_constraints(variables, inequalities=[row])


def test_spaces():
    space = Map("{ S[i, j] -> [A[k] -> B[]] }").get_space()
    assert (space.variables, space.domain().name, space.range().range().name) == (["i", "j", "k"], "S", "B")
    assert space.domain() == TRIANGLE.get_space()
    assert TRIANGLE.add_variable("k").get_var_names() == ["i", "j", "k"]
    with pytest.raises(zpoly.InputError, match="2 spaces"):
        Set("{ A[]; B[] }").get_tuple_name()


def test_a_mistake_has_its_position_and_its_hint():
    with pytest.raises(ValueError, match="not declared") as caught:
        Set("{ [i] :\n  i < n }")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (type(error), error.position, error.excerpt) == (zpoly.InputError, (2, 7), ("  i < ", "n", " }"))
        assert "[n]" in error.hint
        assert str(error).splitlines()[1:3] == ["    i < n }", "        ^"]


def test_every_public_name_has_a_docstring():
    for name in zpoly.__all__:
        owner = getattr(zpoly, name)
        members = [it for key, it in vars(owner).items() if key[0] != "_"] if isinstance(owner, type) else []
        assert all(it.__doc__ for it in [owner, *members] if it is not None), name
