//! Rational sets against their points on a fine grid.

use fastrand::Rng;
use zpoly_notation::print::rational::write_rational;
use zpoly_notation::{LiteralValue, read_text};
use zpoly_sets::geometry::farkas::{coefficients, solutions};
use zpoly_sets::geometry::rational::{Rational, RationalRelation};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Extreme, Space, Tuple};
use zpoly_sets::solve::{Polyhedron, System};
use zpoly_sets::testing::{for_each_seed, grid, random_row, to_row};

/// The grid has this many points to the unit.
const FINENESS: i64 = 6;

/// A part of the square around the origin.
fn random_set(rng: &mut Rng) -> Rational {
    let piece = |rng: &mut Rng| {
        let bounds = (0..2).flat_map(|dim| [Row::var(dim) + 2, -Row::var(dim) + 2]);
        let inequalities = bounds.chain((0..rng.usize(..3)).map(|_| random_row(rng, 2, 3))).collect();
        let equalities = (0..rng.usize(..6) / 5).map(|_| random_row(rng, 2, 3)).collect();
        Polyhedron::new(2, System { equalities, inequalities }).unwrap()
    };
    let pieces = (0..rng.usize(1..=3)).filter_map(|_| piece(rng)).collect();
    let single = || Tuple::flat(None, vec![None]);
    Rational::new([].into(), vec![RationalRelation::new(Space::set(Tuple::pair(None, single(), single())), pieces)])
}

fn grid_points(set: &Rational, dims: usize) -> Vec<Vec<i64>> {
    let magnified = |row: &Row| row.linear() + &(row.offset() * FINENESS);
    let pieces = set.parts().iter().flat_map(RationalRelation::polyhedra);
    let systems: Vec<System> = pieces.map(|piece| piece.system().map_rows(magnified)).collect();
    let mut points = grid(dims, 2 * FINENESS);
    points.retain(|point| systems.iter().any(|system| system.holds_at(&to_row(point))));
    points
}

fn is_equal(a: &Rational, b: &Rational) -> bool {
    a.is_subset(b).unwrap() && b.is_subset(a).unwrap()
}

#[test]
fn the_algebra_agrees_with_the_grid() {
    for_each_seed(150, |rng| {
        let (a, b) = (random_set(rng), random_set(rng));
        let (of_a, of_b) = (grid_points(&a, 2), grid_points(&b, 2));
        let both = a.intersect(&b).unwrap();
        let common: Vec<_> = of_a.iter().filter(|point| of_b.binary_search(point).is_ok()).cloned().collect();
        assert_eq!(grid_points(&both, 2), common);
        assert!(both.is_subset(&a).unwrap() && a.is_subset(&a.union(&b)).unwrap());
        assert!(!a.is_subset(&b).unwrap() || common == of_a);
        assert!(is_equal(&a.gist(&b).unwrap().intersect(&b).unwrap(), &both));
        assert_eq!(grid_points(&a.coalesce().unwrap(), 2), of_a);
        assert!(a.is_subset(&a.affine_hull().unwrap()).unwrap() && a.sample().unwrap().is_subset(&a).unwrap());

        let map = a.unwrap().unwrap();
        let range = grid_points(&map.range().unwrap(), 1);
        assert!(of_a.iter().all(|pair| range.contains(&vec![pair[1]])));
        assert!(is_equal(&map.domain().unwrap().then(&map).unwrap(), &map.range().unwrap()));

        let hull = a.convex_hull().unwrap().unwrap().unwrap();
        let (first, of_hull) = (hull.lex_optimum(Extreme::Least).unwrap(), grid_points(&hull, 2));
        assert!(first.is_subset(&hull).unwrap() && is_equal(&first.domain().unwrap(), &hull.domain().unwrap()));
        assert!(grid_points(&first, 2).iter().all(|best| of_hull.iter().find(|pair| pair[0] == best[0]) == Some(best)));
    });
}

#[test]
fn the_solutions_of_the_coefficients_are_the_convex_hull() {
    for_each_seed(150, |rng| {
        let set = random_set(rng);
        assert!(is_equal(&solutions(&coefficients(&set).unwrap()).unwrap(), &set.convex_hull().unwrap()));
    });
}

#[test]
fn what_is_printed_reads_back() {
    for_each_seed(150, |rng| {
        let (set, mut text) = (random_set(rng), String::new());
        write_rational(&mut text, &set);
        match read_text(&text).unwrap() {
            LiteralValue::RationalSet(copy) => assert_eq!(copy.parts()[0].polyhedra(), set.parts()[0].polyhedra()),
            _ => assert!(set.is_empty(), "{text}"),
        }
    });
}
