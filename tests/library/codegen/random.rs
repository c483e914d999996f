//! Generated programs against the enumerated schedule, for random statements with one parameter.

use std::sync::Arc;

use fastrand::Rng;
use zpoly_loops::codegen::{Input, generate};
use zpoly_loops::tree::{Band, Branch, Member, Node, Tree, time};
use zpoly_notation::{LiteralValue, read_text};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};
use zpoly_sets::testing::{PointSet, REACH, for_each_seed, random_projection, random_row, to_row};

use super::interpreter::{Instance, trace};

/// A coordinate in time: `form`, or its quotient or remainder by `divisor`.
struct Coordinate {
    form: Row,
    divisor: i64,
    is_remainder: bool,
}

impl Coordinate {
    fn random(rng: &mut Rng, dims: usize) -> Coordinate {
        let form = match rng.usize(..4) {
            0 => Row::constant(rng.i64(0..=1).into()),
            1 => Row::var(rng.usize(..dims)).scaled(&rng.i64(1..=2).into()) + rng.i64(0..=1),
            _ => random_row(rng, dims, 3),
        };
        let divisor = [1, 1, 1, 2, 3][rng.usize(..5)];
        Coordinate { form, divisor, is_remainder: divisor > 1 && rng.usize(..3) == 0 }
    }

    fn at(&self, point: &[i64]) -> i64 {
        let value = self.form.at(&to_row(point)).to_i64().unwrap();
        if self.is_remainder { value.rem_euclid(self.divisor) } else { value.div_euclid(self.divisor) }
    }

    fn row(&self, set: &mut Conjunct) -> Row {
        let quotient = set.floor_of(self.form.clone(), Int::from(self.divisor));
        if self.is_remainder { &self.form - quotient.scaled(&self.divisor.into()) } else { quotient }
    }
}

struct RandomStatement {
    tuple: Tuple,
    domain: Vec<Conjunct>,
    /// The parameter, then the instance.
    points: PointSet,
    times: Vec<Coordinate>,
}

impl RandomStatement {
    fn new(rng: &mut Rng, number: usize, depth: usize) -> RandomStatement {
        let dims = 1 + [0, 1, 1, 1, 2][rng.usize(..5)];
        let (sets, points): (Vec<_>, Vec<_>) = (0..rng.usize(1..=2)).map(|_| random_projection(rng, dims)).unzip();
        RandomStatement {
            tuple: Tuple::flat(Some(format!("S{number}").into()), vec![None; dims - 1]),
            domain: sets.into_iter().filter_map(Conjunct::simplified).collect(),
            points: points.into_iter().flatten().collect(),
            times: (0..depth).map(|_| Coordinate::random(rng, dims)).collect(),
        }
    }

    fn set(&self) -> Relation {
        Relation::new(Space::set(self.tuple.clone()), 1, self.domain.clone())
    }

    /// The map to these coordinates, each also raised by up to `blur`.
    fn map(&self, times: &[Coordinate], blur: i64) -> Relation {
        let dims = 1 + self.tuple.len();
        let mut graph = Conjunct::universe(dims + times.len());
        for (coordinate, column) in times.iter().zip(dims..) {
            let excess = Row::var(column) - coordinate.row(&mut graph);
            graph.add_inequality(-&excess + blur);
            graph.add_inequality(excess);
        }
        self.set().map_disjuncts(Space::map(self.tuple.clone(), time(times.len())), |set| {
            set.embedded(graph.dims(), |dim| dim).intersect(&graph)
        })
    }
}

fn statements(rng: &mut Rng, depth: usize) -> Vec<RandomStatement> {
    (0..rng.usize(1..=3)).map(|number| RandomStatement::new(rng, number, depth)).collect()
}

fn union(parts: impl IntoIterator<Item = Relation>) -> Union {
    Union::new(Arc::new(["n".into()]), parts.into_iter().collect())
}

fn literal(text: &str) -> Union {
    match read_text(text).unwrap() {
        LiteralValue::Set(union) | LiteralValue::Map(union) | LiteralValue::Empty(union) => union,
        _ => panic!("{text} is no set or map"),
    }
}

/// Checks that the program for `input` calls each instance once at each of its `times`, in their order.
fn check(
    input: Input,
    least: Option<i64>,
    statements: &[RandomStatement],
    times: impl Fn(usize, &[i64]) -> Vec<Vec<i64>>,
) {
    let assuming = least.map(|least| literal(&format!("[n] -> {{ : n >= {least} }}")));
    let program = generate(input, assuming.as_ref()).unwrap();
    for n in least.unwrap_or(-REACH - 1)..=REACH + 1 {
        let mut expected: Vec<(Vec<i64>, Instance)> = Vec::new();
        for (number, statement) in statements.iter().enumerate() {
            for point in statement.points.iter().filter(|point| point[0] == n) {
                let instance = (format!("S{number}"), point[1..].to_vec());
                expected.extend(times(number, point).into_iter().map(|time| (time, instance.clone())));
            }
        }
        expected.sort();
        let mut calls = trace(&program, &[n]);
        assert_eq!(calls.len(), expected.len(), "n = {n}");
        for moment in expected.chunk_by(|a, b| a.0 == b.0) {
            let mut made: Vec<Instance> = calls.drain(..moment.len()).collect();
            made.sort();
            assert!(made.iter().eq(moment.iter().map(|(_, instance)| instance)), "n = {n}, at {:?}", moment[0].0);
        }
    }
}

fn times_of(statement: &RandomStatement, point: &[i64]) -> Vec<i64> {
    statement.times.iter().map(|coordinate| coordinate.at(point)).collect()
}

fn random_mode(rng: &mut Rng) -> &'static str {
    ["separate", "atomic", "unroll"][rng.usize(..3)]
}

fn random_condition(rng: &mut Rng) -> &'static str {
    ["true", "true", "a >= n", "a + b < 1", "b mod 2 = 0", "n > 0", "a = 0 or b > 1"][rng.usize(..7)]
}

#[test]
fn loops_follow_a_map() {
    for_each_seed(150, |rng| {
        let depth = rng.usize(..=3);
        let statements = statements(rng, depth);
        let schedule = union(statements.iter().map(|statement| statement.map(&statement.times, 0)));
        let least = (rng.usize(..4) == 0).then(|| rng.i64(-1..=1));
        let input = Input::Map { schedule: &schedule, using: None };
        check(input, least, &statements, |number, point| vec![times_of(&statements[number], point)]);
    });
}

#[test]
fn an_instance_with_several_times_runs_at_each() {
    for_each_seed(40, |rng| {
        let statements = statements(rng, 1);
        let schedule = union(statements.iter().map(|statement| statement.map(&statement.times, 2)));
        check(Input::Map { schedule: &schedule, using: None }, None, &statements, |number, point| {
            (0..=2).map(|blur| vec![statements[number].times[0].at(point) + blur]).collect()
        });
    });
}

#[test]
fn a_set_runs_in_lexicographic_order() {
    for_each_seed(40, |rng| {
        let statements = statements(rng, 0);
        let set = union(statements.iter().map(RandomStatement::set));
        check(Input::Set(&set), None, &statements, |number, point| vec![[&[number as i64], point].concat()]);
    });
}

#[test]
fn options_keep_the_order() {
    for_each_seed(100, |rng| {
        let statements = statements(rng, 2);
        let schedule = union(statements.iter().map(|statement| statement.map(&statement.times, 0)));
        let mut option = |class: usize| {
            let depth = ["0", "1", "d"][rng.usize(..3)];
            let option = match rng.usize(..3) {
                0 => format!("separation_class[[{depth}] -> [{class}]]"),
                _ => format!("{}[{depth}]", random_mode(rng)),
            };
            format!("[a, b] -> {option} : {}", random_condition(rng))
        };
        let using = literal(&format!("[n] -> {{ {}; {} }}", option(0), option(1)));
        let input = Input::Map { schedule: &schedule, using: Some(&using) };
        check(input, None, &statements, |number, point| vec![times_of(&statements[number], point)]);
    });
}

#[test]
fn loops_follow_a_tree() {
    for_each_seed(60, |rng| {
        let statements = statements(rng, 2);
        let band = |depth: usize, options: String, child| {
            let schedule = union(statements.iter().map(|statement| statement.map(&statement.times[depth..=depth], 0)));
            let members = vec![Member { schedule, coincident: false }];
            Node::Band(Band { members, permutable: false, options: literal(&options) }, Box::new(child))
        };
        let branches = statements.iter().rev().map(|statement| {
            let (outside, inside, region) = (random_mode(rng), random_mode(rng), random_condition(rng));
            let options =
                format!("[n] -> {{ {outside}[0]; isolate[[a] -> [b]] : {region}; [isolate[] -> {inside}[0]] }}");
            let child = Node::Mark("inner".into(), Box::new(band(1, options, Node::Leaf)));
            Branch { filter: union([statement.set()]), child }
        });
        let root = band(0, "{ }".into(), Node::Sequence(branches.collect()));
        let tree = Tree::new(union(statements.iter().map(RandomStatement::set)), root);
        check(Input::Tree(&tree), None, &statements, |number, point| {
            let times = times_of(&statements[number], point);
            vec![vec![times[0], -(number as i64), times[1]]]
        });
    });
}
