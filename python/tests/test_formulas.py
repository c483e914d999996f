"""Counts as formulas, affine expressions and explanations."""

import itertools
import math
import pickle
from fractions import Fraction

import islpy
import numpy
import pytest
import sympy

import zpoly
from zpoly import Affine, Fold, Map, Polynomial, Quotient, Set

PARAMETER = islpy.dim_type.param
TRIANGLE = Set("[n] -> { [i, j] : 0 <= j <= i < n }").card()
FUNCTIONS = [
    TRIANGLE,
    Set("[n, m] -> { [i, j] : 0 <= 3j <= 2i < n and i < m }").card(),
    Set("[n, m] -> { [i] : 0 <= i <= n and 2i <= m }").dim_max("i"),
    Set("[n] -> { [i] : i >= 0 and (n < 0 or i < n) }").card(),
    Polynomial("[n] -> { [i] -> n * floor((i + floor(n/2))/3) : (i + n) mod 2 = 0 }"),
    Fold("[n, m] -> { max(n^2, 3m) : n > 0 }"),
    TRIANGLE / Polynomial("[n, m] -> { n * m - 2 }"),
    Polynomial("[n, m] -> { n * m - 2 }") / Polynomial("[n, m] -> { (n * m - 2) * (n + m) }"),
    Polynomial("{ 0 }"),
]


@pytest.mark.parametrize("function", FUNCTIONS, ids=str)
def test_sympy_has_the_same_values(function):
    expression = sympy.sympify(function)
    names = sorted(symbol.name for symbol in expression.free_symbols)
    for point in itertools.product(range(-1, 4), repeat=len(names)):
        values = dict(zip(names, point, strict=True))
        ours, theirs = function(**values), expression.subs(values)
        assert theirs is sympy.nan if isinstance(ours, float) and math.isnan(ours) else theirs == sympy.sympify(ours)


def test_sympy_gets_a_plain_expression_where_one_will_do():
    n = sympy.Symbol("n")
    assert sympy.sympify(Polynomial("[n] -> { n^2 / 3 }")) == n**2 / 3
    assert sympy.sympify(Affine("[n] -> { n }") // 2) == sympy.floor(n / 2)
    with pytest.raises(zpoly.InputError, match="several tuples"):
        sympy.sympify(Polynomial("{ A[i] -> i; B[i] -> 1 }"))


def test_arrays_broadcast_and_stay_exact():
    values = TRIANGLE(n=numpy.arange(5))
    assert values.dtype == numpy.int64
    assert values.tolist() == TRIANGLE(numpy.arange(5)).tolist() == [0, 1, 3, 6, 10]
    assert TRIANGLE(n=numpy.array([2**40])).tolist() == [2**39 * (2**40 + 1)]
    assert (1 / TRIANGLE)(n=numpy.array([2, 3])).tolist() == [Fraction(1, 3), Fraction(1, 6)]
    product = Polynomial("[n] -> { [i, j] -> n * i + j }")
    assert product(numpy.arange(2)[:, None], numpy.arange(3), n=10).tolist() == [[0, 1, 2], [10, 11, 12]]
    assert product(numpy.array([1, 2]), n=10) == 12
    with pytest.raises(TypeError):
        TRIANGLE(n=numpy.array([1.5]))


def test_a_model_is_made_of_counts():
    work = Set("[n] -> { [1:n, 1:n, 1:n] }").card()
    intensity = work / Set("[n] -> { A[1:n, 1:n]; x[1:n] }").card()
    assert isinstance(intensity, Quotient)
    assert (intensity(9), intensity.degree(), intensity.leading()(7)) == (Fraction(81, 10), 1, 7)
    assert math.isnan(intensity(0))
    assert isinstance(work / 2, Polynomial)
    assert (work + intensity - work)(9) == intensity(9)
    assert intensity.ge_set(8) == Set("[n] -> { : n >= 9 }")
    assert pickle.loads(pickle.dumps(intensity)) == intensity
    assert work.substitute(n="[m] -> { 2m }")(m=2) == 64
    assert Set("[n] -> { [0:n] }").substitute(n=2 * Affine("[m] -> { m }")) == Set("[m] -> { [0:2m] }")


def test_the_pieces_of_an_optimum_have_islpys_coefficients():
    text = "[n, m] -> { [i] : 0 <= i < n and i <= 2m + 3 }"
    ours = [affine.get_coefficients_by_name() for _, affine in Set(text).dim_max("i").get_affine_pieces()]
    pieces = islpy.Set(text).dim_max(0).get_pieces()
    theirs = [
        {key: int(str(value)) for key, value in it.get_coefficients_by_name(PARAMETER).items()} for _, it in pieces
    ]
    assert len(ours) == len(theirs)
    assert all(terms in theirs for terms in ours)


@pytest.mark.parametrize("name", ["union_max", "union_min"])
def test_unions_of_optima_are_islpys(name):
    a, b = "[n] -> { [(n)] : -3 <= n <= 5 }", "[n, m] -> { [(m - n)] : n >= 0 }"
    theirs = getattr(islpy.PwAff(a), name)(islpy.PwAff(b))
    assert getattr(Polynomial(a), name)(b) == Polynomial(str(theirs))


def test_affine_expressions_make_sets():
    square = Set("[n] -> { S[i, j] : 0 <= i, j < n }")
    i, j, n = (square.affine(name) for name in "ijn")
    assert square & (j < i) & (i % 2).eq_set(1) & (2 * j + 1 >= n // 2) == Set(
        "[n] -> { S[i, j] : 0 <= j < i < n and i mod 2 = 1 and 2j + 1 >= floor(n/2) }"
    )
    assert (3 - i + i).is_constant()
    assert i // 2 + (i + 1) // 2 == i
    assert pickle.loads(pickle.dumps(i % 4)) == i % 4
    assert (i % 4).get_floors()[0][0] == -4
    with pytest.raises(zpoly.InputError, match="floor"):
        (i % 4).get_coefficients_by_name()
    with pytest.raises(TypeError):
        i * j
    with pytest.raises(TypeError, match="gives a set"):
        square & (0 <= i <= 5)
    ((_, (row, column)),) = Map("{ [k] -> [i, j] : k = 8i + j and 0 <= j < 8 }").as_function().get_pieces()
    assert (8 * row + column).get_coefficients_by_name() == {"k": 1}


def test_an_explanation_is_a_value():
    proof = zpoly.explain("empty { [x] : 0 < 3x < 3 }")
    assert proof.verdict is True
    assert proof.cases()[0]["given"] == [[3, -1], [-3, 2]]
    assert "\\text{" in proof._repr_latex_()
    refutation = zpoly.explain("A <= B", A=Set("{ [i] : 0 <= i <= 4 }"), B=Set("{ [i] : i < 4 }"))
    assert (refutation.verdict, refutation.witness()) == (False, {"i": 4})
    assert "<svg" in zpoly.explain('project({ [x, y] : 0 <= x <= 9 and x <= 3y <= x + 1 }, "y")').plot().svg
