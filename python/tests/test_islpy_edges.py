"""Each method that `docs/islpy.md` calls the same, on empty, unbounded and parametric operands. islpy judges."""

import itertools
import math
import re
from fractions import Fraction
from pathlib import Path

import islpy as isl
import pytest

import zpoly

CONDITIONS = [
    "false",
    "1 <= 3i - 5j <= 2 and 1 <= 2i + 7j <= 2 and n > 0",  # No integer point, but rational ones.
    "true",
    "i >= 0 and j >= n",
    "i mod 2 = 0 and j = 1",
    "0 <= j <= i < n",
    "i = 0 and 0 <= 2j <= n + 2",
    "i, j >= 0 and (n > 0 or i + j <= 2)",
    "-2 <= i, j <= 1 and (i + j) mod 3 != 0",
]
STEPS = ["false", "true", "k = i + 1 and l = j", "k = i + 1 and l = 0 and 0 <= i < n and j = 0", "k > i and l >= n"]
STEPS += ["0 <= k <= i and 2l = j and n > 0"]

# By the letters that the tables below use. The last operand of each kind is the difference of two equal ones.
TEXTS = {
    "s": [f"[n] -> {{ S[i, j] : {it} }}" for it in CONDITIONS],
    "m": [f"[n] -> {{ S[i, j] -> S[k, l] : {it} }}" for it in STEPS],
    "p": [f"[n] -> {{ : {it} }}" for it in ("false", "true", "n > 1", "n mod 2 = 0 and n <= 0")],
    "w": [f"[n] -> {{ W[A[i, j] -> B[k, l]] : {it} }}" for it in STEPS],
    "z": [f"[n] -> {{ [A[i] -> B[j]] -> [C[k] -> D[l]] : {it} }}" for it in STEPS],
}
# Partial functions in the words of `PwAff`, and functions that are 0 elsewhere in those of `PwQPolynomial`.
PARTIAL = ["[(0)] : n > 0", "[(n)] : false", "[(n)]", "[(floor(n/2))] : n <= 6", "[(-n)] : n < 0; [(n/2)] : n > 2"]
TOTAL = ["S[i, j] -> i * n : 0 <= j <= i < n", "S[i, j] -> floor(i/2) + j", "S[i, j] -> 1 : false"]

EXACT = {
    "s": "complement params is_empty is_bounded lexmin lexmax coalesce identity flatten get_tuple_name",
    "ss": "union intersect subtract is_subset is_strict_subset is_equal is_disjoint product "
    "lex_lt_set lex_le_set lex_gt_set lex_ge_set",
    "sp": "intersect_params",
    "sm": "apply",
    "p": "complement is_empty coalesce",
    "pp": "union intersect subtract is_subset is_equal is_disjoint",
    "w": "unwrap flatten get_tuple_name",
    "z": "zip curry uncurry flatten",
    "m": "complement reverse domain range deltas deltas_map domain_map range_map wrap lexmin lexmax params "
    "is_single_valued is_injective is_bijective is_empty coalesce",
    "mm": "union intersect subtract is_subset is_strict_subset is_equal is_disjoint apply_range apply_domain "
    "product range_product domain_product lex_lt_map lex_le_map lex_gt_map lex_ge_map",
    "ms": "intersect_domain intersect_range subtract_domain subtract_range",
    "mp": "intersect_params",
}
# Each gist, with the method that restricts a value to its context.
GISTS = [("ss", "gist", "intersect"), ("mm", "gist", "intersect")]
GISTS += [("sp", "gist_params", "intersect_params"), ("mp", "gist_params", "intersect_params")]
GISTS += [("ms", "gist_domain", "intersect_domain"), ("ms", "gist_range", "intersect_range")]


def operands(kind):
    """Pairs of the same value in zpoly and in islpy."""
    classes = (zpoly.Map, isl.Map) if kind in "mz" else (zpoly.Set, isl.Set)
    pairs = [tuple(read(text) for read in classes) for text in TEXTS[kind]]
    return [*pairs, tuple(it.subtract(it) for it in pairs[-1])]


def calls(kinds):
    """Pairs of the same operands in zpoly and in islpy."""
    return [tuple(zip(*pairs, strict=True)) for pairs in itertools.product(*map(operands, kinds))]


def in_isl(value):
    """The value in its one space, which even an empty one has to know."""
    read = isl.Map if isinstance(value, zpoly.Map) else isl.Set
    if not value.is_empty():
        return read(str(value))
    return read(f"[{', '.join(value.parameters)}] -> {{ {value.get_space()} : false }}")


def assert_same(ours, theirs, operands=()):
    if isinstance(ours, zpoly.Set | zpoly.Map):
        # islpy calls values in different spaces unequal, even if both are empty.
        assert in_isl(ours).is_equal(theirs), (ours, theirs, operands)
    else:
        assert ours == theirs, operands


def number(value):
    """A `Val` as zpoly gives numbers, but `None` for NaN, which is not equal to itself."""
    named = {"NaN": None, "infty": math.inf, "-infty": -math.inf}
    return named[str(value)] if str(value) in named else Fraction(str(value))


def unless_nan(value):
    return None if value != value else value


def at(n):
    return isl.Set(f"[n] -> {{ : n = {n} }}")


def size(points):
    """The number of elements of a set whose parameter is fixed. islpy gives 0 for an infinite one."""
    return points.count_val().to_python() if points.is_empty() or points.is_bounded() else math.inf


@pytest.mark.parametrize(("kinds", "name"), [(kinds, it) for kinds, names in EXACT.items() for it in names.split()])
def test_exact_answers(kinds, name):
    for ours, theirs in calls(kinds):
        if name.startswith("lexm") and is_unbounded(getattr(theirs[0], name)):
            with pytest.raises(zpoly.UnboundedError):
                getattr(ours[0], name)()
        else:
            assert_same(getattr(ours[0], name)(*ours[1:]), getattr(theirs[0], name)(*theirs[1:]), ours)


def is_unbounded(call):
    try:
        call()
    except isl.Error as error:
        if "unbounded" not in str(error):
            raise
        return True
    return False


@pytest.mark.parametrize(("kinds", "name", "restriction"), GISTS)
def test_a_gist_agrees_inside_its_context(kinds, name, restriction):
    for (ours, context), (theirs, their_context) in calls(kinds):
        restricted = getattr(in_isl(getattr(ours, name)(context)), restriction)(their_context)
        assert restricted.is_equal(getattr(theirs, restriction)(their_context)), (ours, context)


@pytest.mark.parametrize("kind", "smw")
def test_hulls_samples_and_parts(kind):
    for ours, theirs in operands(kind):
        for hull in (ours.affine_hull(), ours.convex_hull(), ours.polyhedral_hull()):
            assert theirs.is_subset(in_isl(hull))
            assert hull.is_empty() == theirs.is_empty()
        assert in_isl(ours.sample()).is_subset(theirs)
        assert ours.sample().is_empty() == theirs.is_empty()
        assert_same(ours.universe(), type(theirs).universe(theirs.get_space()))
        assert_same(type(ours)(f"[n] -> {{ {ours.get_space()} }}"), type(theirs).universe(theirs.get_space()))
        basics, alone = (
            (ours.get_basic_maps(), ours.get_map_list())
            if kind == "m"
            else (ours.get_basic_sets(), ours.get_set_list())
        )
        assert alone == ([] if theirs.is_empty() else [ours])
        whole = theirs.subtract(theirs)
        for basic in basics or [ours]:
            rows = basic.get_constraints()
            hidden = ", ".join([*{it for row in rows for it in row.columns[5 if kind in "mw" else 3 :]}, "unused"])
            condition = " and ".join(["true", *map(in_words, rows)])
            whole = whole.union(type(theirs)(f"[n] -> {{ {basic.get_space()} : exists {hidden} : {condition} }}"))
        assert whole.is_equal(theirs), ours


def in_words(constraint):
    terms = [f"{factor}*{name}" for name, factor in constraint.get_coefficients_by_name().items() if name != 1]
    return " + ".join([*terms, str(constraint.get_constant_val())]) + (" = 0" if constraint.is_equality() else " >= 0")


def test_points_and_counts():
    for ours, theirs in operands("s"):
        assert (ours.sample_point() is None) == theirs.sample_point().is_void()
        assert_same(ours.set_tuple_name("T"), theirs.set_tuple_name("T"))
        for n in (-1, 0, 3):
            assert ours.card()(n=n) == ours.substitute(n=n).count_val() == size(theirs.intersect_params(at(n)))
    for ours, theirs in operands("m"):
        for n, i in itertools.product((0, 3), (-1, 2)):
            images = isl.Set(f"[n] -> {{ S[{i}, 0] : n = {n} }}").apply(theirs)
            assert ours.card()(i, 0, n=n) == size(images)
    for ours, theirs in calls("ss"):
        assert_same(zpoly.Map.from_domain_and_range(*ours), isl.Map.from_domain_and_range(*theirs))


def test_closures_and_powers():
    for ours, theirs in operands("m"):
        for exponent in (-2, 1, 3):
            assert_same(ours.fixed_power_val(exponent), theirs.fixed_power_val(exponent))
        for name in ("transitive_closure", "power"):
            (our_paths, is_exact), (their_paths, was_exact) = getattr(ours, name)(), getattr(theirs, name)()
            # An exact answer lies inside every other answer.
            assert not is_exact or in_isl(our_paths).is_subset(their_paths), ours
            assert not was_exact or their_paths.is_subset(in_isl(our_paths)), ours
            assert is_exact or not was_exact, ours


def assert_same_partial(ours, theirs):
    assert ours.is_partial()
    assert_same(ours.domain(), theirs.domain(), ours)
    for n in range(-3, 9):
        assert unless_nan(ours(n=n)) == number(theirs.eval(at(n).sample_point())), (ours, theirs, n)
    covered = isl.Set("[n] -> { : false }")
    for domain, piece in ours.get_pieces():
        assert covered.is_disjoint(in_isl(domain))
        assert piece == zpoly.Polynomial(str(theirs.intersect_params(in_isl(domain))))
        covered = covered.union(in_isl(domain))
    assert covered.is_equal(theirs.domain())


def optima():
    found = []
    for (ours, theirs), name, position in itertools.product(operands("s"), ("dim_min", "dim_max"), (0, 1)):
        if not is_unbounded(lambda: getattr(theirs, name)(position)):  # noqa: B023
            found.append((getattr(ours, name)(position), getattr(theirs, name)(position)))
    return found


def partial_functions():
    return [(zpoly.Polynomial(f"[n] -> {{ {it} }}"), isl.PwAff(f"[n] -> {{ {it} }}")) for it in PARTIAL]


def test_extremes_over_all_parameters():
    for (ours, theirs), name in itertools.product(operands("s"), ("dim_min_val", "dim_max_val")):
        for position in (0, 1):
            assert unless_nan(getattr(ours, name)(position)) == number(getattr(theirs, name)(position)), ours


def test_an_optimum_without_end_is_infinite():
    greatest = zpoly.Set("[n] -> { [i] : 0 <= i and n >= 0 and (n > 0 or i < 5) }").dim_max("i")
    assert [unless_nan(greatest(n=n)) for n in (-1, 0, 1)] == [None, 4, math.inf]
    assert greatest.le_set(9) == zpoly.Set("[n] -> { : n = 0 }")


def test_an_optimum_is_a_partial_function():
    for ours, theirs in optima() + partial_functions():
        assert_same_partial(ours, theirs)
        assert_same_partial(ours + 1, theirs + 1)
        assert_same_partial(3 - 2 * ours, 3 - 2 * theirs)
        assert_same_partial(ours.coalesce(), theirs.coalesce())
        assert zpoly.Polynomial(str(theirs)) == ours
        assert_same(ours.le_set(1), theirs.le_set(isl.PwAff("[n] -> { [(1)] }")), ours)
        for values, their_values in operands("p"):
            assert_same_partial(ours.intersect_params(values), theirs.intersect_params(their_values))
            assert ours.gist(values).intersect_params(values) == ours.intersect_params(values)


def test_partial_functions_meet_where_both_are_defined():
    for (a, their_a), (b, their_b) in itertools.product(optima()[::3] + partial_functions(), partial_functions()):
        assert_same_partial(a + b, their_a + their_b)
        assert_same_partial(a - b, their_a - their_b)
        assert a.is_equal(b) == their_a.is_equal(their_b)
        for name in ("union_max", "union_min"):
            assert_same_partial(getattr(2 * a, name)(2 * b), getattr(2 * their_a, name)(2 * their_b))
        for name in ("le_set", "ge_set", "eq_set", "lt_set", "gt_set", "ne_set"):
            # islpy's strict comparisons are right only for whole values.
            assert_same(getattr(a, name)(str(their_b)), getattr(2 * their_a, name)(2 * their_b), (a, b))


def test_an_objective_may_be_the_text_of_an_affine_function():
    greatest = zpoly.Set("[n] -> { S[i, j] : 0 <= j <= i < n }").max(str(isl.Aff("{ S[i, j] -> [(i + j)] }")))
    assert_same_partial(greatest, isl.PwAff("[n] -> { [(2n - 2)] : n > 0 }"))


@pytest.mark.parametrize("text", [f"[n] -> {{ {it} }}" for it in TOTAL])
def test_a_polynomial_is_zero_outside_its_pieces(text):
    ours, theirs = zpoly.Polynomial(text), isl.PwQPolynomial(text)
    places = list(itertools.product((0, 3), (-3, 0, 1, 2), (0, 1)))

    def our_values(function):
        return [function.eval_with_dict({"n": n, "i": i, "j": j}) for n, i, j in places]

    def their_values(function):
        points = [isl.Set(f"[n] -> {{ S[{i}, {j}] : n = {n} }}").sample_point() for n, i, j in places]
        return [number(function.eval(point)) for point in points]

    assert our_values(ours) == our_values(ours.coalesce()) == their_values(theirs)
    assert_same(ours.domain(), theirs.domain())
    assert len(ours.get_pieces()) == len(theirs.get_pieces())
    for low, value, high in zip(*map(our_values, (ours.to_polynomial(-1), ours, ours.to_polynomial(1))), strict=True):
        assert low <= value <= high
    for domain, their_domain in operands("s"):
        inside = their_values(theirs.intersect_domain(their_domain))
        assert our_values(ours.intersect_domain(domain)) == inside
        assert our_values(ours.gist(domain).intersect_domain(domain)) == inside
    box = ours.intersect_domain("[n] -> { S[i, j] : (i = -3 or 0 <= i <= 2) and 0 <= j <= 1 }")
    assert box.sum()(n=0) + box.sum()(n=3) == sum(their_values(theirs))


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_schedule_has_its_domain_and_its_map(condition):
    band = '{ schedule: "[{ S[i, j] -> [(i + j)] }]" }'
    text = f'{{ domain: "[n] -> {{ S[i, j] : {condition} }}", child: {band} }}'
    ours, theirs = zpoly.Schedule(text), isl.Schedule(text)
    domain = theirs.get_domain()
    assert isl.UnionSet(str(ours.get_domain())).is_equal(domain)
    assert (
        isl.UnionMap(str(ours.get_map())).intersect_domain(domain).is_equal(theirs.get_map().intersect_domain(domain))
    )


def test_every_method_of_the_table_is_tried_here():
    same = (Path(__file__).parents[2] / "docs" / "islpy.md").read_text().split("## The same")[1].split("##")[0]
    listed = set(re.findall(r"`([a-z_]+)`", same))
    assert len(listed) > 80
    assert listed - set(re.findall(r"\w+", Path(__file__).read_text())) == set()
