//! Every operator against brute force over a small box.

use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::num::{Int, with_wide_rows};
use crate::testing::*;

fn tuple(len: usize) -> Tuple {
    Tuple::flat(None, vec![None; len])
}

fn map_space(inputs: usize, outputs: usize) -> Space {
    Space::map(tuple(inputs), tuple(outputs))
}

/// A random union in `space`, and its points.
fn random(rng: &mut Rng, space: Space) -> (Union, PointSet) {
    let (sets, points): (Vec<_>, Vec<_>) = (0..rng.usize(1..=3)).map(|_| random_projection(rng, space.len())).unzip();
    let disjuncts = sets.into_iter().filter_map(Conjunct::simplified).collect();
    (Union::new(Arc::default(), vec![Relation::new(space, 0, disjuncts)]), points.into_iter().flatten().collect())
}

fn disjuncts(union: &Union) -> &[Conjunct] {
    assert!(union.parts().len() <= 1);
    union.parts().first().map_or(&[], Relation::disjuncts)
}

#[track_caller]
fn check(result: &Union, expected: impl IntoIterator<Item = Vec<i64>>) {
    let expected: PointSet = expected.into_iter().collect();
    assert_eq!(enumerate(disjuncts(result)), expected);
    assert_eq!(enumerate(disjuncts(&result.normal_form().unwrap())), expected, "in normal form");
}

fn pairs<'a>(a: &'a PointSet, b: &'a PointSet) -> impl Iterator<Item = (&'a Vec<i64>, &'a Vec<i64>)> {
    a.iter().flat_map(move |x| b.iter().map(move |y| (x, y)))
}

fn boolean_algebra(rng: &mut Rng) {
    let ((a, xs), (b, ys)) = (random(rng, Space::set(tuple(2))), random(rng, Space::set(tuple(2))));
    check(&a.union(&b), &xs | &ys);
    check(&a.intersect(&b).unwrap(), &xs & &ys);
    let difference = a.subtract(&b).unwrap();
    check(&difference, &xs - &ys);
    check(&a.intersect(&b.complement().unwrap()).unwrap(), &xs - &ys);
    assert_eq!(a.is_subset(&b).unwrap(), xs.is_subset(&ys));
    assert_eq!(difference.is_empty().unwrap(), xs.is_subset(&ys));
    assert!(difference.union(&a.intersect(&b).unwrap()).is_equal(&a).unwrap());
    let parts = disjoint(disjuncts(&a)).unwrap();
    assert_eq!(parts.chunks(1).map(|part| enumerate(part).len()).sum::<usize>(), xs.len());
}

#[test]
fn union_intersection_difference_and_inclusion() {
    for_each_seed(100, boolean_algebra);
}

#[test]
fn the_same_on_big_integers() {
    with_wide_rows(|| for_each_seed(20, boolean_algebra));
}

#[test]
fn parameters_match_by_name() {
    for_each_seed(20, |rng| {
        let mut over = |names: [&str; 2]| {
            let (set, points) = random_projection(rng, 3);
            let relation = Relation::new(Space::set(tuple(1)), 2, set.simplified().into_iter().collect());
            (Union::new(names.map(Name::from).into(), vec![relation]), points)
        };
        let ((a, xs), (b, ys)) = (over(["n", "m"]), over(["k", "n"]));
        let both = a.intersect(&b).unwrap();
        assert_eq!(both.params()[..], ["n", "m", "k"].map(Name::from));
        assert!(both.parts().iter().all(|part| part.dims() == 4));
        check(
            &both,
            pairs(&xs, &ys).filter(|(x, y)| x[0] == y[1] && x[2] == y[2]).map(|(x, y)| vec![x[0], x[1], y[0], x[2]]),
        );
    });
}

#[test]
fn coalesce_simplify_and_gist_keep_their_promises() {
    for_each_seed(100, |rng| {
        let ((a, xs), (b, ys)) = (random(rng, Space::set(tuple(2))), random(rng, Space::set(tuple(2))));
        check(&a.coalesce().unwrap(), xs.clone());
        check(&a.subtract(&b).unwrap().union(&b).coalesce().unwrap(), &xs | &ys);
        check(&a.simplify().unwrap(), xs.clone());
        check(&a.gist(&b).unwrap().intersect(&b).unwrap(), &xs & &ys);
    });
}

#[test]
fn sample_and_scan_give_points_of_the_set() {
    for_each_seed(100, |rng| {
        let (a, xs) = random(rng, Space::set(tuple(2)));
        let scanned = a.scan().unwrap();
        assert_eq!(disjuncts(&scanned).len(), xs.len());
        check(&scanned.coalesce().unwrap(), xs.clone());
        let (mut batches, mut listed) = (Batches::new(disjuncts(&a)).unwrap(), Vec::new());
        while let Some(batch) = batches.next().unwrap().filter(|_| listed.len() <= xs.len()) {
            listed.extend(batch.iter().map(|point| point.iter().map(|x| x.to_i64().unwrap()).collect::<Vec<_>>()));
        }
        assert_eq!(listed, Vec::from_iter(xs.clone()));
        let sample = enumerate(disjuncts(&a.sample().unwrap()));
        assert!(sample.is_subset(&xs) && sample.len() == xs.len().min(1));
    });
}

#[test]
fn composition_and_projection() {
    for_each_seed(60, |rng| {
        let ((m, ms), (n, ns)) = (random(rng, map_space(1, 1)), random(rng, map_space(1, 1)));
        let (s, ss) = random(rng, Space::set(tuple(1)));
        let then = |a: &PointSet, b: &PointSet| -> PointSet {
            pairs(a, b).filter(|(x, y)| x[1] == y[0]).map(|(x, y)| vec![x[0], y[1]]).collect()
        };
        check(&m.then(&n).unwrap(), then(&ms, &ns));
        check(&m.apply(&s).unwrap(), ms.iter().filter(|x| ss.contains(&x[..1])).map(|x| vec![x[1]]));
        check(&m.inverse(), ms.iter().map(|x| vec![x[1], x[0]]));
        check(&m.domain(), ms.iter().map(|x| vec![x[0]]));
        check(&m.range(), ms.iter().map(|x| vec![x[1]]));
        check(&m.deltas(), ms.iter().map(|x| vec![x[1] - x[0]]).filter(|delta| delta[0].abs() <= REACH + 1));
        check(&m.intersect_range(&s).unwrap(), ms.iter().filter(|x| ss.contains(&x[1..])).cloned());
        check(&m.subtract_domain(&s).unwrap(), ms.iter().filter(|x| !ss.contains(&x[..1])).cloned());
        check(&s.identity(), ss.iter().map(|x| vec![x[0], x[0]]));
        check(&m.range_map(), ms.iter().map(|x| vec![x[0], x[1], x[1]]));
        check(&m.power(&Int::from(2)).unwrap(), then(&ms, &ms));
    });
}

#[test]
fn products_and_lexicographic_orders() {
    for_each_seed(10, |rng| {
        let ((m, ms), (n, ns)) = (random(rng, map_space(1, 1)), random(rng, map_space(1, 1)));
        let joined = |(x, y): (&Vec<i64>, &Vec<i64>)| [&x[..], y].concat();
        check(&m.cross(&n).unwrap().zip(), pairs(&ms, &ns).map(joined));
        check(
            &m.cross_range(&n).unwrap(),
            pairs(&ms, &ns).filter(|(x, y)| x[0] == y[0]).map(|(x, y)| vec![x[0], x[1], y[1]]),
        );
        check(
            &m.wrap().lex_order(&n.wrap(), LexOrder::Less).unwrap(),
            pairs(&ms, &ns).filter(|(x, y)| x < y).map(joined),
        );
        let ((m, ms), (n, ns)) = (random(rng, map_space(1, 2)), random(rng, map_space(1, 2)));
        let later = pairs(&ms, &ns).filter(|(x, y)| x[1..] >= y[1..]).map(|(x, y)| vec![x[0], y[0]]);
        check(&m.lex_order(&n, LexOrder::GreaterOrEqual).unwrap(), later);
    });
}

#[test]
fn lexmin_and_lexmax_of_unions() {
    for_each_seed(100, |rng| {
        let inputs = rng.usize(..=2);
        let (m, ms) = random(rng, map_space(inputs, 3 - inputs));
        check(&m.lexmin().unwrap(), first_for_each_input(ms.iter(), inputs));
        check(&m.lexmax().unwrap(), first_for_each_input(ms.iter().rev(), inputs));
    });
}

#[test]
fn the_unbeaten_elements_are_the_optimum() {
    for_each_seed(60, |rng| {
        let (m, ms) = random(rng, map_space(1, 2));
        let unbeaten =
            |extreme| m.rewrite(|part| Ok(super::lexmin::unbeaten(part, part.disjuncts(), extreme)?.unwrap())).unwrap();
        check(&unbeaten(Extreme::Least), first_for_each_input(ms.iter(), 1));
        check(&unbeaten(Extreme::Greatest), first_for_each_input(ms.iter().rev(), 1));
    });
}

#[test]
fn the_points_that_no_move_improves_are_the_optimum() {
    for_each_seed(150, |rng| {
        let (inputs, (set, points)) = (rng.usize(1..=2), random_projection(rng, 3));
        let optimal = crate::solve::MoveSearch::new(set.clone(), 3 - inputs).finish().unwrap().unwrap();
        assert_eq!(enumerate(&optimal), first_for_each_input(points.iter(), inputs));
    });
}

#[test]
fn the_optimum_of_independent_problems_is_that_of_each() {
    for_each_seed(60, |rng| {
        let ((a, xs), (b, ys)) = (random_projection(rng, 2), random_projection(rng, 2));
        let mut both = a.embedded(3, |dim| dim);
        both.absorb(&b, |dim| 2 * dim);
        let points: PointSet =
            pairs(&xs, &ys).filter(|(x, y)| x[0] == y[0]).map(|(x, y)| vec![x[0], x[1], y[1]]).collect();
        let least = Function::optimum(&Vec::from_iter(both.simplified()), 1..3, Extreme::Least).unwrap();
        assert_eq!(enumerate(&least.graph()), first_for_each_input(points.iter(), 1));
    });
}

#[test]
fn the_normal_form_ignores_order_scaling_and_repetition() {
    for_each_seed(300, |rng| {
        let sets = [random_conjunct(rng, 3), random_conjunct(rng, 3)];
        let mut respelled = [&sets[1], &sets[0], &sets[1]].map(|set| {
            let mut system = set.system().clone();
            system.rows_mut().for_each(|row| row.scale(&rng.i64(1..=3).into()));
            rng.shuffle(&mut system.inequalities);
            rng.shuffle(&mut system.equalities);
            set.with_system(system)
        });
        rng.shuffle(&mut respelled);
        let normal = normal_form(&sets).unwrap();
        assert_eq!(normal_form(&respelled).unwrap(), normal);
        assert_eq!(normal_form(&normal).unwrap(), normal);
    });
}
