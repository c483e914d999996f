//! Random literals. Their points come from running the loop nest that their bounds describe.

use super::formulas::{Formula, affine, constraint, term};
use super::{Known, Space};
use crate::judge::{Element, Fraction, Points, Values, Window};
use crate::trial::Trial;

const VARIABLES: [&str; 6] = ["i", "j", "k", "x", "y", "z"];

/// The part of an infinite literal that the judge knows.
pub const WINDOW: Window = -3..=6;

/// How the variables of a tuple are bounded.
#[derive(Clone, Copy)]
pub enum Extent {
    /// Like the counters of a loop nest.
    Loops,
    /// Like subscripts: a function of the earlier variables, or a short range around one.
    Subscripts,
    /// A function of the earlier variables.
    Function,
    /// Not at all, or on one side.
    Endless,
}

/// One piece of a literal.
#[derive(Clone)]
pub struct Piece {
    /// The parameters, and then the variables.
    pub names: Vec<&'static str>,
    /// The values of the names.
    pub points: Vec<Vec<i64>>,
    spaces: Vec<Space>,
    constraints: Vec<String>,
}

impl Piece {
    /// A piece without a tuple.
    pub fn new(trial: &Trial) -> Piece {
        let (names, points) = (trial.setting.parameters().into(), trial.setting.samples.clone());
        Piece {
            names,
            points,
            spaces: Vec::new(),
            constraints: trial.setting.limits.map(String::from).into_iter().collect(),
        }
    }

    /// The piece with one more tuple.
    pub fn with(mut self, trial: &mut Trial, space: Space, extent: Extent) -> Piece {
        self.spaces.push(space);
        (0..space.1).for_each(|_| self.add_variable(trial, extent));
        self
    }

    /// The piece with one more tuple, whose coordinates have these values.
    pub fn with_values(mut self, name: char, values: &[Formula<i64>]) -> Piece {
        self.spaces.push((name, values.len()));
        for (value, variable) in values.iter().zip(["t0", "t1", "t2", "t3", "t4", "t5"]) {
            self.names.push(variable);
            self.constraints.push(format!("{variable} = {}", value.text));
            self.points.iter_mut().for_each(|point| point.push(value.at(point)));
        }
        self
    }

    fn add_variable(&mut self, trial: &mut Trial, extent: Extent) {
        let name = VARIABLES[self.names.len() - trial.setting.parameters().len()];
        let (low, high) = self.bounds(trial, extent);
        self.constraints.push(match extent {
            Extent::Endless if trial.rng.bool() => "true".into(),
            Extent::Endless => trial.pick(&[format!("{name} >= {}", low.text), format!("{name} <= {}", high.text)]),
            _ if low.text == high.text => format!("{name} = {}", low.text),
            _ => format!("{} <= {name} <= {}", low.text, high.text),
        });
        self.names.push(name);
        let values = |point: &Vec<i64>| {
            (low.at(point)..=high.at(point)).map(|it| [point, &[it][..]].concat()).collect::<Vec<_>>()
        };
        self.points = self.points.iter().flat_map(values).collect();
    }

    fn bounds(&self, trial: &mut Trial, extent: Extent) -> (Formula<i64>, Formula<i64>) {
        let (start, length) = (trial.rng.i64(-2..2), trial.rng.i64(1..if self.points.len() > 20 { 3 } else { 6 }));
        let (first, last) = (Formula::constant(start), Formula::constant(start + length));
        let earlier =
            self.names.len().checked_sub(1).map(|last| Formula::variable(&self.names, trial.rng.usize(..=last)));
        match (extent, trial.rng.u32(..8), earlier) {
            (Extent::Endless, ..) => (Formula::constant(*WINDOW.start()), Formula::constant(*WINDOW.end())),
            (Extent::Function, ..) | (Extent::Subscripts, 0..5, _) => {
                let value = term(trial, &self.names, 2);
                (value.clone(), value)
            }
            (Extent::Subscripts, 5..7, _) | (Extent::Loops, 0, _) => {
                let low = term(trial, &self.names, 2);
                (low.clone(), low.plus(Formula::constant(length.min(2))))
            }
            (Extent::Loops, 1..4, Some(earlier)) => (first, earlier),
            (Extent::Loops, 4, Some(earlier)) => (earlier, last),
            _ => (first, last),
        }
    }

    /// The piece with up to `most` more constraints.
    pub fn constrained(mut self, trial: &mut Trial, most: usize) -> Piece {
        for _ in 0..trial.rng.usize(..=most) {
            if !self.points.is_empty() {
                let anchor = trial.pick(&self.points);
                let constraint = constraint(trial, &self.names, &anchor);
                self.points.retain(|point| constraint.at(point));
                self.constraints.push(constraint.text);
            }
        }
        self
    }

    fn tuples(&self, trial: &Trial) -> String {
        let mut names = self.names[trial.setting.parameters().len()..].iter().copied();
        let tuple =
            |&(name, length): &Space| format!("{name}[{}]", names.by_ref().take(length).collect::<Vec<_>>().join(", "));
        self.spaces.iter().map(tuple).collect::<Vec<_>>().join(" -> ")
    }

    fn condition(&self) -> String {
        if self.constraints.is_empty() { "true".into() } else { self.constraints.join(" and ") }
    }

    /// Its elements for one sample, each with the values of all names.
    fn elements<'a>(&'a self, sample: &'a [i64]) -> impl Iterator<Item = (Element, &'a [i64])> {
        self.points.iter().filter(|point| point.starts_with(sample)).map(|point| {
            let mut values = point[sample.len()..].iter().copied();
            let tuples =
                self.spaces.iter().map(|&(name, length)| Element::Tuple(name, values.by_ref().take(length).collect()));
            (tuples.reduce(|input, output| input.to(&output)).unwrap_or(Element::Parameters), &point[..])
        })
    }
}

/// Defines a variable for the literal that has these pieces. Its parameters stand in either order.
fn define(trial: &mut Trial, pieces: &[String]) -> String {
    let mut parameters = trial.setting.parameters().to_vec();
    trial.rng.shuffle(&mut parameters);
    trial.define(&format!("[{}] -> {{ {} }}", parameters.join(", "), pieces.join("; ")))
}

pub fn united(trial: &mut Trial, pieces: &[Piece]) -> Known<Points> {
    let texts: Vec<_> = pieces.iter().map(|piece| format!("{} : {}", piece.tuples(trial), piece.condition())).collect();
    let points = |sample: &Vec<i64>| pieces.iter().flat_map(|piece| piece.elements(sample)).map(|it| it.0).collect();
    Known { at: trial.setting.samples.iter().map(points).collect(), text: define(trial, &texts) }
}

/// A literal of one to three pieces.
pub fn literal(trial: &mut Trial, mut piece: impl FnMut(&mut Trial) -> Piece) -> Known<Points> {
    let pieces: Vec<_> = (0..trial.pick(&[1, 1, 1, 2, 2, 3])).map(|_| piece(trial).constrained(trial, 2)).collect();
    united(trial, &pieces)
}

fn space(trial: &mut Trial) -> Space {
    let is_second = trial.one_in(6);
    trial.setting.spaces[usize::from(is_second)]
}

pub fn set_literal(trial: &mut Trial) -> Known<Points> {
    literal(trial, |trial| {
        let space = space(trial);
        Piece::new(trial).with(trial, space, Extent::Loops)
    })
}

pub fn map_literal(trial: &mut Trial) -> Known<Points> {
    literal(trial, |trial| {
        let (input, output) = (space(trial), space(trial));
        let extent = if input.1 + output.1 <= 3 && trial.one_in(3) { Extent::Loops } else { Extent::Subscripts };
        Piece::new(trial).with(trial, input, Extent::Loops).with(trial, output, extent)
    })
}

/// A quasi-polynomial of at most this `degree`, on one or two pieces that may overlap. With two
/// `spaces`, its domain is their wrapped pairs.
pub fn polynomial(trial: &mut Trial, spaces: &[Space], degree: usize) -> Known<Values> {
    let (mut texts, mut at) = (Vec::new(), vec![Values::new(); trial.setting.samples.len()]);
    for _ in 0..trial.pick(&[1, 1, 2]) {
        let piece = spaces.iter().fold(Piece::new(trial), |piece, &space| piece.with(trial, space, Extent::Loops));
        let piece = piece.constrained(trial, 1);
        let (sum, denominator) =
            (product(trial, &piece.names, degree).plus(affine(trial, &piece.names, 3)), trial.pick(&[1, 1, 2, 3]));
        let tuples = if spaces.len() > 1 { format!("[{}]", piece.tuples(trial)) } else { piece.tuples(trial) };
        texts.push(format!("{tuples} -> 1/{denominator} * ({}) : {}", sum.text, piece.condition()));
        for (sample, values) in trial.setting.samples.iter().zip(&mut at) {
            for (element, point) in piece.elements(sample) {
                let value = values.entry(element).or_insert(Fraction::ZERO);
                *value = *value + Fraction::new(sum.at(point), denominator);
            }
        }
    }
    Known { text: define(trial, &texts), at }
}

fn product(trial: &mut Trial, names: &[&str], degree: usize) -> Formula<i64> {
    let first = term(trial, names, 3);
    if degree == 1 || trial.one_in(3) {
        return first;
    }
    let rest = product(trial, names, degree - 1);
    Formula::new(format!("({}) * ({})", first.text, rest.text), move |p| first.at(p) * rest.at(p))
}
