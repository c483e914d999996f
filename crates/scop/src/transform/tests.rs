//! Random transformations of random nests, against running the instances one by one.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;
use zpoly_loops::transform::{Loops, TileSizes, Transformation};
use zpoly_notation::{LiteralValue, read_text};
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;
use zpoly_sets::testing::for_each_seed;

use crate::model::{Action, Scop, name_of};

/// A statement instance or a cell.
type Element = (String, Vec<i64>);

fn map(text: &str) -> Union {
    let Ok(LiteralValue::Map(map)) = read_text(text) else { panic!("{text} is no map") };
    map
}

/// Up to three statements in loops over `i` and `j`, of which they share none, one or both.
pub(crate) fn random_scop(rng: &mut Rng, last: usize) -> Scop {
    let (mut times, mut reads, mut writes, mut place) = (Vec::new(), Vec::new(), Vec::new(), [0; 3]);
    for name in &["S", "T", "U"][..rng.usize(1..=3)] {
        place[rng.usize(..3)] += 1;
        let inner = if rng.usize(..3) == 0 { "i".into() } else { last.to_string() };
        let [a, b, c] = place;
        times.push(format!("{name}[i, j] -> [{a}, i, {b}, j, {c}] : 0 <= i <= {last} and 0 <= j <= {inner}"));
        let mut cell = || {
            let cells = ["i, j", "i, j", "i, j", "i - 1, j", "i, j - 1", "i - 1, j + 1", "i + 1, j", "j, i", "i, 0"];
            format!("{name}[i, j] -> {}[{}]", ["A", "B", "C"][rng.usize(..3)], cells[rng.usize(..cells.len())])
        };
        reads.extend([cell(), cell()]);
        writes.push(cell());
    }
    let [times, reads, writes] = [times, reads, writes].map(|parts| map(&format!("{{ {} }}", parts.join("; "))));
    Scop::of_maps(&times, &reads, &writes).unwrap()
}

/// All pairs of a finite map without parameters.
fn pairs(map: &Union) -> Vec<(Element, Element)> {
    let mut pairs = Vec::new();
    for part in map.scan().unwrap().parts() {
        let (input, output) = part.space().ends().unwrap();
        for point in part.disjuncts().iter().map(|set| set.find_point().unwrap().unwrap()) {
            let values = |dims: std::ops::Range<usize>| dims.map(|dim| point.get(dim).to_i64().unwrap()).collect();
            pairs.push((
                (name_of(input).into(), values(part.inputs())),
                (name_of(output).into(), values(part.outputs())),
            ));
        }
    }
    pairs
}

/// For each cell its writers in order, and for each instance the writers whose values it reads. Two
/// orders keep the same dependences just if they have the same history.
pub(crate) fn history(scop: &Scop, times: &Union) -> BTreeMap<Element, u64> {
    let [reads, writes] = [&[Action::Read][..], Action::WRITES].map(|actions| pairs(&scop.accesses(actions).unwrap()));
    let mut order = pairs(times);
    order.sort_by(|a, b| a.1.cmp(&b.1));
    let mut memory = BTreeMap::new();
    for (instance, _) in order {
        let cells = |accesses: &[(Element, Element)]| -> Vec<Element> {
            accesses.iter().filter(|(owner, _)| *owner == instance).map(|(_, cell)| cell.clone()).collect()
        };
        let seen: Vec<_> = cells(&reads).iter().map(|cell| memory.get(cell).copied()).collect();
        assert_eq!(memory.insert(instance.clone(), FxBuildHasher.hash_one(seen)), None, "an instance runs twice");
        for cell in cells(&writes) {
            memory.insert(cell.clone(), FxBuildHasher.hash_one((memory.get(&cell), &instance)));
        }
    }
    memory
}

/// Whether two iterations of the last loop of `times` touch one cell that one of them writes.
fn has_race(scop: &Scop, times: &Union) -> bool {
    let times: BTreeMap<Element, Element> = pairs(times).into_iter().collect();
    let [all, writes] =
        [&[Action::Read, Action::MustWrite][..], Action::WRITES].map(|it| pairs(&scop.accesses(it).unwrap()));
    let are_apart = |a: &Element, b: &Element| match (times.get(a), times.get(b)) {
        (Some((_, a)), Some((_, b))) => a != b && a[..a.len() - 1] == b[..b.len() - 1],
        _ => false,
    };
    writes.iter().any(|(writer, cell)| all.iter().any(|(other, same)| same == cell && are_apart(writer, other)))
}

fn random_transformation<'a>(rng: &mut Rng, names: &'a [String], numbers: &'a [Int; 4]) -> Transformation<'a> {
    let first = rng.usize(..names.len());
    let (a, b) = (&*names[first], &*names[(first + rng.usize(1..=2)) % names.len()]);
    let (amount, size) = (&numbers[rng.usize(..3)], &numbers[rng.usize(2..4)]);
    match rng.usize(..13) {
        0 => Transformation::Interchange(a, b),
        1 => Transformation::Skew(b, a, amount),
        2 => Transformation::Skew(a, b, amount),
        3 => Transformation::Shift(a, amount),
        4 => Transformation::Reverse(a),
        5 => Transformation::Fuse(a, b),
        6 => Transformation::Distribute(a),
        7 => Transformation::Tile(a, TileSizes::All(size)),
        8 => Transformation::Tile(a, TileSizes::Each(&numbers[2..])),
        9 => Transformation::Unroll(a, rng.bool().then_some(size)),
        10 => Transformation::UnrollAndJam(a, size),
        11 => Transformation::Wavefront(a, b),
        _ => Transformation::Parallelize(a),
    }
}

#[test]
fn a_transformation_is_accepted_just_if_it_keeps_the_meaning() {
    let (accepted, refused) = (Cell::new(0), Cell::new(0));
    for_each_seed(60, |rng| {
        let mut scop = random_scop(rng, 4);
        if rng.bool() {
            scop = scop.rescheduled_by_tree(&scop.computed_schedule().unwrap()).unwrap();
        }
        let (meaning, numbers) = (history(&scop, &scop.times().unwrap()), [-1, 1, 2, 3].map(Int::from));
        for _ in 0..4 {
            let present = scop.present_tree().unwrap();
            let names = Loops::of(&present).unwrap().names();
            let transformation = random_transformation(rng, &names, &numbers);
            let Ok(tree) = transformation.apply(&present) else { continue };
            let loops = Loops::of(&tree).unwrap();
            let races = loops.all().iter().any(|place| place.member.coincident && has_race(&scop, &place.times));
            let is_reordered = history(&scop, &tree.bounded_map().unwrap()) != meaning;
            let claims = matches!(transformation, Transformation::Parallelize(_) | Transformation::Wavefront(..));
            assert!(claims || is_reordered || !races, "{transformation:?} leaves a false flag");
            match scop.transformed(transformation) {
                Ok(transformed) => {
                    assert!(!is_reordered && !races, "{transformation:?} is accepted");
                    accepted.set(accepted.get() + 1);
                    scop = transformed;
                }
                Err(error) => {
                    assert!(is_reordered || races, "{transformation:?}: {error}");
                    assert!(error.to_string().contains("has to run before"), "{error}");
                    refused.set(refused.get() + 1);
                }
            }
        }
        assert_eq!(history(&scop, &scop.separated_tree().unwrap().bounded_map().unwrap()), meaning);
    });
    assert!(accepted.get() > 50 && refused.get() > 20, "{accepted:?} and {refused:?}");
}

#[test]
fn the_parallel_loops_are_those_without_a_race() {
    for_each_seed(30, |rng| {
        let scop = random_scop(rng, 4);
        let (loops, parallel) = (Loops::of(&scop.present_tree().unwrap()).unwrap(), scop.parallel_loops().unwrap());
        for place in loops.all() {
            let name = loops.name_of(place);
            assert!(std::ptr::eq(loops.find(&name).unwrap().place, place));
            assert_eq!(parallel.contains(&name), !has_race(&scop, &place.times), "{name}");
        }
    });
}
