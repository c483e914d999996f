//! The verdicts on plain sections against a simulation of the loops.

use std::collections::HashSet;

use super::{holds, judge};
use crate::sections::LoopName;

/// The text of a bound, and its value for `n` and `m`.
type Bound = (&'static str, fn(i64, i64) -> i64);

const BOUNDS: [Bound; 19] = [
    ("1", |_, _| 1),
    ("2", |_, _| 2),
    ("3", |_, _| 3),
    ("4", |_, _| 4),
    ("n", |n, _| n),
    ("N", |n, _| n),
    ("n-1", |n, _| n - 1),
    ("n + 1", |n, _| n + 1),
    ("2*n", |n, _| 2 * n),
    ("m", |_, m| m),
    ("n+m", |n, m| n + m),
    ("-m+2", |_, m| 2 - m),
    ("n/2", |n, _| n / 2),
    ("(m-3)/(-2)", |_, m| (m - 3) / -2),
    ("min(n, m)", i64::min),
    ("mod(n, 3) + abs(m)", |n, m| n % 3 + m.abs()),
    ("mod(p=3, a=n)", |n, _| n % 3),
    ("modulo(int(n, kind=8), P=3)", |n, _| n.rem_euclid(3)),
    ("modulo(m, -3)", |_, m| -(-m).rem_euclid(3)),
];

#[derive(Clone, Copy)]
enum Subscript {
    Fixed(Bound),
    /// The bounds, a shift of both, and the step.
    Range(Bound, Bound, i64, i64),
}

struct Section(&'static str, Vec<Subscript>);

impl Section {
    fn text(&self) -> String {
        let text = |subscript: &Subscript| match *subscript {
            Subscript::Fixed((text, _)) => text.into(),
            Subscript::Range((first, _), (limit, _), shift, step) => {
                format!("{first}{shift:+}:{limit}{shift:+}:{step}")
            }
        };
        format!("{}({})", self.0, self.1.iter().map(text).collect::<Vec<_>>().join(","))
    }

    /// The shape, and the elements in Fortran's order.
    fn elements(&self, n: i64, m: i64) -> (Vec<usize>, Vec<Vec<i64>>) {
        let (mut shape, mut elements) = (Vec::new(), vec![Vec::new()]);
        for subscript in &self.1 {
            let values: Vec<i64> = match *subscript {
                Subscript::Fixed((_, value)) => vec![value(n, m)],
                Subscript::Range((_, first), (_, limit), shift, step) => {
                    let is_inside = |value: &i64| (limit(n, m) + shift - value) * step >= 0;
                    let values: Vec<_> = (0..).map(|t| first(n, m) + shift + t * step).take_while(is_inside).collect();
                    shape.push(values.len());
                    values
                }
            };
            elements =
                values.iter().flat_map(|&last| elements.iter().map(move |it| [&it[..], &[last]].concat())).collect();
        }
        (shape, elements)
    }
}

fn random_sections(random: &mut fastrand::Rng) -> Vec<Section> {
    let bound = |random: &mut fastrand::Rng| BOUNDS[random.usize(..BOUNDS.len()).min(random.usize(..2 * BOUNDS.len()))];
    let range = |random: &mut fastrand::Rng| {
        let (low, high, step) = (BOUNDS[random.usize(..2)], bound(random), [1, 1, 1, 2, 3][random.usize(..5)]);
        if random.u8(..4) == 0 { Subscript::Range(high, low, 0, -step) } else { Subscript::Range(low, high, 0, step) }
    };
    let fresh = |random: &mut _| {
        if fastrand::Rng::u8(random, ..5) == 0 { Subscript::Fixed(bound(random)) } else { range(random) }
    };
    let target: Vec<_> = (0..random.usize(1..=3)).map(|_| fresh(random)).collect();
    let mut sections = vec![Section("a", target.clone())];
    for _ in 0..random.usize(1..=2) {
        let is_element = random.u8(..8) == 0;
        let varied = |&subscript: &Subscript| match (subscript, random.u8(..6)) {
            (Subscript::Fixed(_), 0..3) => subscript,
            (Subscript::Fixed(_), _) => Subscript::Fixed(bound(random)),
            _ if is_element => Subscript::Fixed(bound(random)),
            (_, 0) => range(random),
            (Subscript::Range(first, limit, _, step), 1) => Subscript::Range(limit, first, random.i64(0..2), -step),
            (Subscript::Range(first, limit, _, step), _) => Subscript::Range(first, limit, random.i64(-2..3), step),
        };
        let mut subscripts: Vec<_> = target.iter().map(varied).collect();
        let turn = usize::from(random.u8(..5) == 0);
        subscripts.rotate_left(turn);
        sections.push(Section(["a", "A", "a", "b"][random.usize(..4)], subscripts));
    }
    sections
}

/// A block that takes from two of its neighbours.
fn random_stencil(random: &mut fastrand::Rng) -> Vec<Section> {
    let mut block = |reach: i64| {
        let range = |limit: usize| Subscript::Range(BOUNDS[0], BOUNDS[limit], random.i64(-reach..=reach), 1);
        Section("a", [4, 9].map(range).into())
    };
    vec![block(0), block(1), block(1)]
}

/// Runs the loops, with those in `backwards` reversed, and tells whether every read gets an old value.
fn loop_is_right(sections: &[Section], backwards: &[usize], n: i64, m: i64) -> bool {
    let (shape, written) = sections[0].elements(n, m);
    let aliases = sections[1..].iter().filter(|source| source.0 != "b");
    let sources: Vec<_> = aliases.map(|source| source.elements(n, m).1).collect();
    let mut overwritten = HashSet::new();
    (0..written.len()).all(|step| {
        let (mut position, mut stride) = (0, 1);
        for (dimension, &extent) in shape.iter().enumerate() {
            let index = step / stride % extent;
            position += stride * if backwards.contains(&dimension) { extent - 1 - index } else { index };
            stride *= extent;
        }
        let reads_old_values = sources.iter().all(|read| !overwritten.contains(&read[position % read.len()]));
        overwritten.insert(&written[position]);
        reads_old_values
    })
}

#[test]
fn verdicts_agree_with_a_simulation() {
    let mut random = fastrand::Rng::with_seed(90);
    let mut seen = [0; 5];
    for round in 0..150 {
        let sections = if round % 4 == 0 { random_stencil(&mut random) } else { random_sections(&mut random) };
        let texts: Vec<_> = sections.iter().map(Section::text).collect();
        let text = format!("{} = 0.5 * abs({})", texts[0], texts[1..].join(" + "));
        let verdict = judge(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        for (n, m) in (-2..7).flat_map(|n| [-1, 0, 2, 3, 5].map(|m| (n, m))) {
            let shapes: Vec<_> = sections.iter().map(|section| section.elements(n, m).0).collect();
            let conforms = shapes.iter().all(|shape| shape.is_empty() || *shape == shapes[0]);
            let is_right = |backwards: &[usize]| conforms && loop_is_right(&sections, backwards, n, m);
            let (forward, reversed) = (is_right(&[]), is_right(&[0, 1, 2]));
            let temporary = conforms && !forward && !reversed;
            let is_mixed = temporary && [&[0][..], &[1], &[2], &[0, 1], &[0, 2], &[1, 2]].into_iter().any(is_right);
            let mixed: Vec<_> = verdict.mixed.iter().filter(|(_, values)| holds(values, n, m)).collect();
            let sets = [&verdict.conforming, &verdict.forward, &verdict.reversed, &verdict.temporary];
            let claimed = (sets.map(|values| holds(values, n, m)), !mixed.is_empty());
            assert_eq!(claimed, ([conforms, forward, reversed, temporary], is_mixed), "{text} with n = {n}, m = {m}");
            let listed = |names: &[_]| Vec::from_iter((0..3).filter(|it| names.contains(&LoopName::Dimension(it + 1))));
            assert!(mixed.iter().all(|(backwards, _)| is_right(&listed(backwards))), "{text} with n = {n}, m = {m}");
            let kinds = [!conforms, forward && !reversed, reversed && !forward, temporary, is_mixed];
            seen.iter_mut().zip(kinds).for_each(|(count, is_seen)| *count += usize::from(is_seen));
        }
    }
    assert!(seen.iter().all(|&count| count > 0), "{seen:?}");
}
