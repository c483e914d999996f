//! Hulls against the points of small sets.

use super::*;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Relation, Space, Tuple, Union};
use crate::solve::{Generators, Polyhedron, System};
use crate::testing::{PointSet, for_each_seed, grid, random_projection, random_row, to_row};

fn random_set(rng: &mut fastrand::Rng, dims: usize) -> (Union, PointSet) {
    let (sets, points): (Vec<_>, Vec<_>) = (0..rng.usize(1..=3)).map(|_| random_projection(rng, dims)).unzip();
    let sets = sets.into_iter().filter_map(Conjunct::simplified).collect();
    let part = Relation::new(Space::set(Tuple::flat(None, vec![None; dims])), 0, sets);
    (Union::new([].into(), vec![part]), points.into_iter().flatten().collect())
}

fn hull_of_points(dims: usize, points: &PointSet) -> Option<Polyhedron> {
    let vertices = points.iter().map(|point| to_row(point) + 1).collect();
    Polyhedron::spanned_by(dims, &Generators { vertices, ..Generators::default() }).unwrap()
}

fn only_conjunct(hull: &Union) -> Option<&Conjunct> {
    let sets = hull.parts().first()?.disjuncts();
    assert_eq!(sets.len(), 1);
    Some(&sets[0])
}

#[test]
fn the_affine_hull_holds_the_points_and_lies_in_their_span() {
    for_each_seed(300, |rng| {
        let dims = rng.usize(1..=3);
        let (set, points) = random_set(rng, dims);
        let hull = affine_hull(&set).unwrap();
        assert_eq!(hull.parts().is_empty(), points.is_empty());
        let Some((hull, span)) = only_conjunct(&hull).zip(hull_of_points(dims, &points)) else { return };
        assert!(hull.inequalities().is_empty());
        assert!(points.iter().all(|point| hull.obviously_holds(&to_row(point))));
        for point in grid(dims, 4).iter().map(|point| to_row(point)).filter(|point| hull.obviously_holds(point)) {
            assert!(span.system().equalities.iter().all(|row| row.at(&point).is_zero()));
        }
    });
}

#[test]
fn the_convex_hull_holds_the_points_and_meets_their_bounding_box() {
    for_each_seed(300, |rng| {
        let dims = rng.usize(1..=3);
        let (set, points) = random_set(rng, dims);
        let hull = convex_hull(&set).unwrap();
        assert_eq!(hull.parts().is_empty(), points.is_empty());
        let Some(hull) = only_conjunct(&hull) else { return };
        assert_eq!(hull.width(), dims);
        assert!(points.iter().all(|point| hull.obviously_holds(&to_row(point))));
        assert!(grid(dims, 4).iter().all(|point| !point.contains(&4) || !hull.obviously_holds(&to_row(point))));
    });
}

#[test]
fn the_hull_of_products_is_that_of_all_their_vertices() {
    for_each_seed(12, |rng| {
        let dims = 7;
        let (mut members, mut pool) = (Vec::new(), Generators::default());
        for _ in 0..rng.usize(2..=3) {
            let mut rows: Vec<Row> = (0..dims).map(|dim| Row::var(dim) + rng.i64(0..3)).collect();
            rows.extend((usize::from(rng.bool())..dims).map(|dim| -Row::var(dim) + rng.i64(1..4)));
            rows.push(random_row(rng, 2, 2) + 4);
            let member = Polyhedron::new(dims, System::of_inequalities(rows)).unwrap().unwrap();
            pool.append(member.generators().unwrap());
            members.push(member);
        }
        assert_eq!(hull_of_polyhedra(&members).unwrap(), Polyhedron::spanned_by(dims, &pool).unwrap());
    });
}

#[test]
fn boxes_of_many_dimensions_are_not_multiplied_out() {
    let cube = |corner: i64| {
        let bounds = (0..24).flat_map(|dim| [Row::var(dim) - corner, -Row::var(dim) + &Int::from(corner + 1)]);
        Polyhedron::new(24, System::of_inequalities(bounds.collect())).unwrap().unwrap()
    };
    let hull = hull_of_polyhedra(&[cube(0), cube(5)]).unwrap().unwrap();
    assert_eq!(hull.system().inequalities.len(), 2 * 24 + 24 * 23);
}
