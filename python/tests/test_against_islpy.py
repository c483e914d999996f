"""Each method that has islpy's name means what it means there. islpy judges the answers."""

import math

import islpy as isl
import pytest
from generated import SEEDS, texts

import zpoly

# The kinds of a method's receiver and arguments, as `texts` takes them.
SAME_CALLS = {
    "s": "complement params is_empty is_bounded lexmin lexmax coalesce identity flatten",
    "ss": "union intersect subtract is_subset is_strict_subset is_equal is_disjoint product "
    "lex_lt_set lex_le_set lex_gt_set lex_ge_set",
    "sp": "intersect_params",
    "sm": "apply",
    "m": "reverse domain range deltas deltas_map domain_map range_map wrap lexmin lexmax params "
    "is_single_valued is_injective is_bijective is_empty coalesce",
    "mm": "union intersect subtract is_subset is_equal apply_range apply_domain product range_product domain_product "
    "lex_lt_map lex_le_map lex_gt_map lex_ge_map",
    "ms": "intersect_domain intersect_range subtract_domain subtract_range",
    "mp": "intersect_params",
}


def operands(module, seed, kinds):
    return [
        (module.Map if kind == "m" else module.Set)(text) for kind, text in zip(kinds, texts(seed, kinds), strict=True)
    ]


def in_isl(value):
    return (isl.UnionMap if isinstance(value, zpoly.Map | isl.Map | isl.BasicMap) else isl.UnionSet)(str(value))


def assert_same(ours, theirs):
    if isinstance(ours, bool):
        assert ours == theirs
    else:
        assert in_isl(ours).is_equal(in_isl(theirs)), f"{ours}\n{theirs}"


@pytest.mark.parametrize(
    ("kinds", "name"), [(kinds, it) for kinds, names in SAME_CALLS.items() for it in names.split()]
)
def test_the_same_call_gives_the_same_answer(kinds, name):
    for seed in SEEDS:
        (ours, *our_arguments), (theirs, *their_arguments) = (operands(it, seed, kinds) for it in (zpoly, isl))
        assert_same(getattr(ours, name)(*our_arguments), getattr(theirs, name)(*their_arguments))


@pytest.mark.parametrize("seed", SEEDS)
def test_dimensions_by_name(seed):
    [ours], [theirs] = operands(zpoly, seed, "s"), operands(isl, seed, "s")
    variable, parameter = isl.dim_type.set, isl.dim_type.param
    assert_same(ours.project_out("j").set_tuple_name(None), theirs.project_out(variable, 1, 1))
    assert_same(ours.project_out("n"), theirs.project_out(parameter, 0, 1))
    assert_same(ours.project_out_except("j").set_tuple_name(None), theirs.project_out_except(["j"], [variable]))
    assert_same(ours.eliminate("i"), theirs.eliminate(variable, 0, 1))
    assert_same(ours.fix_val("j", 2), theirs.fix_val(variable, 1, 2))
    assert_same(ours.set_tuple_name("T"), theirs.set_tuple_name("T"))
    assert_same(ours.as_parameter("i").set_tuple_name(None), theirs.move_dims(parameter, 1, variable, 0, 1))
    form = {"i": 2, "n": -1, 1: 3}
    assert_same(ours.add_inequality(form), theirs.add_constraint(isl.Constraint.ineq_from_names(theirs.space, form)))
    if not ours.is_empty():
        assert ours.dim_max_val("i") == theirs.dim_max_val(0).to_python()
        assert ours.dim_min_val(1) == theirs.dim_min_val(1).to_python()


@pytest.mark.parametrize("seed", SEEDS)
def test_points_and_counts(seed):
    [ours], [theirs] = operands(zpoly, seed, "s"), operands(isl, seed, "s")
    count, greatest = ours.card(), ours.dim_max("j")
    for n in (-3, 0, 4):
        points = []
        fixed = theirs.fix_val(isl.dim_type.param, 0, n)
        fixed.foreach_point(points.append)
        expected = sorted(
            tuple(it.get_coordinate_val(isl.dim_type.set, k).to_python() for k in (0, 1)) for it in points
        )
        assert list(ours.substitute(n=n)) == expected
        assert count(n=n) == len(expected)
        assert greatest(n=n) == max(j for _, j in expected) if expected else math.isnan(greatest(n=n))


@pytest.mark.parametrize("seed", SEEDS)
def test_answers_that_may_differ_keep_their_promise(seed):
    first, second, relation = operands(zpoly, seed, "ssm")
    both = in_isl(first).intersect(in_isl(second))
    assert in_isl(first.gist(second)).intersect(in_isl(second)).is_equal(both)
    for hull in (first.convex_hull(), first.affine_hull(), first.bounding_box()):
        assert in_isl(first).is_subset(in_isl(hull))
    assert in_isl(first.sample()).is_subset(in_isl(first))
    assert first.sample().is_empty() == first.is_empty()
    on_range = in_isl(relation).intersect_range(in_isl(first))
    assert in_isl(relation.gist_range(first)).intersect_range(in_isl(first)).is_equal(on_range)


@pytest.mark.parametrize("step", ["[i + 2, j]", "[i + 1, j - 1]", "[i, j + 3]"])
def test_closures_and_powers(step):
    text = f"[n] -> {{ [i, j] -> {step} : 0 <= i, j < n }}"
    (ours, is_exact), (theirs, was_exact) = zpoly.Map(text).transitive_closure(), isl.Map(text).transitive_closure()
    assert is_exact
    assert was_exact
    assert_same(ours, theirs)
    assert_same(zpoly.Map(text).fixed_power_val(3), isl.Map(text).fixed_power_val(3))


@pytest.mark.parametrize("seed", SEEDS)
def test_constraints_rebuild_the_set_in_islpy(seed):
    [ours] = operands(zpoly, seed, "s")
    pieces = []
    for basic in ours.get_basic_sets():
        constraints = basic.get_constraints()
        hidden = ", ".join([*constraints[0].columns[3:], "unused"])
        pieces.append(f"S[i, j] : exists {hidden} : " + " and ".join(map(str, constraints)))
    assert_same(ours, isl.UnionSet(f"[n] -> {{ {'; '.join(pieces)} }}"))


def test_dataflow():
    writes, reads = "[n] -> { S[i] -> A[i mod 4] : 0 <= i < n }", "[n] -> { T[i] -> A[i] : 0 <= i < n }"
    schedule = "{ S[i] -> [i, 1]; T[i] -> [2i - 3, 0] }"
    access = isl.UnionAccessInfo.from_sink(isl.UnionMap(reads)).set_must_source(isl.UnionMap(writes))
    flow = access.set_schedule_map(isl.UnionMap(schedule)).compute_flow()
    dependences, unsourced = zpoly.Map(reads).last_sources(writes, schedule)
    assert in_isl(dependences).is_equal(flow.get_must_dependence())
    assert in_isl(unsourced).is_equal(flow.get_must_no_source())


@pytest.mark.parametrize(
    "text",
    [
        "{ S[i] -> [2i, i + 1] }",
        "{ S[i] -> [j] : 2j = i }",
        "{ S[i] -> [j, k] : j + k = i }",
        "{ S[i] -> A[i]; S[i] -> B[i] }",
        "{ S[i] -> A[i]; T[i] -> A[i] }",
        "{ S[i] -> [j] : (i + j) mod 2 = 0 }",
        "{ S[i] -> [i] : i >= 0; S[i] -> [-i] : i <= 1 }",
    ],
)
def test_maps_that_only_look_like_functions(text):
    ours, theirs = zpoly.Map(text), isl.UnionMap(text)
    assert (ours.is_single_valued(), ours.is_injective()) == (theirs.is_single_valued(), theirs.is_injective())


def test_unbounded_extremes():
    ray = zpoly.Set("{ [i] : i > 0 }")
    assert isl.Set(str(ray)).dim_max_val(0).is_infty()
    assert ray.dim_max_val(0) == ray.count_val() == math.inf


def test_islpys_way_to_name_a_dimension_is_no_position():
    with pytest.raises(TypeError, match="a name"):
        zpoly.Set("{ [a, b, c, d] }").project_out(isl.dim_type.set, 1, 1)
