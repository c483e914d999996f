//! Random unions of rational polygons.

use std::collections::BTreeSet;

use crate::judge::Fraction;
use crate::trial::Trial;

pub type Point = [Fraction; 2];
/// `[a, b, c]` holds where `a x + b y + c >= 0`.
type Side = [Fraction; 3];

fn height([a, b, c]: Side, [x, y]: Point) -> Fraction {
    a * x + b * y + c
}

/// A bounded polygon, which may be a segment, a point or empty.
#[derive(Clone)]
pub struct Polygon {
    sides: Vec<Side>,
    /// In lexicographic order.
    pub vertices: Vec<Point>,
    constraints: String,
}

impl Polygon {
    fn new(sides: Vec<Side>, constraints: String) -> Polygon {
        let crossing = |&[a, b, c]: &Side, &[d, e, f]: &Side| {
            let determinant = a * e - b * d;
            (determinant != Fraction::ZERO).then(|| [(b * f - c * e) / determinant, (c * d - a * f) / determinant])
        };
        let mut polygon = Polygon { sides, vertices: Vec::new(), constraints };
        let pairs =
            polygon.sides.iter().enumerate().flat_map(|(at, p)| polygon.sides[..at].iter().map(move |q| (p, q)));
        let vertices: BTreeSet<_> = pairs.filter_map(|(p, q)| crossing(p, q)).filter(|&it| polygon.holds(it)).collect();
        polygon.vertices.extend(vertices);
        polygon
    }

    /// A box within 5 of the origin, with up to two cuts.
    fn random(trial: &mut Trial) -> Polygon {
        let mut rows = Vec::new();
        for [a, b] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
            let scale = trial.rng.i64(1..4);
            rows.push([scale * a, scale * b, trial.rng.i64(0..6)]);
        }
        for _ in 0..trial.rng.usize(..3) {
            let row = [(); 3].map(|()| trial.rng.i64(-4..5));
            rows.extend([row].into_iter().chain(trial.one_in(6).then(|| row.map(|it| -it))));
        }
        let texts: Vec<_> = rows.iter().map(|[a, b, c]| format!("{a}x + {b}y + {c} >= 0")).collect();
        Polygon::new(rows.iter().map(|row| row.map(Fraction::from)).collect(), texts.join(" and "))
    }

    pub fn holds(&self, point: Point) -> bool {
        self.sides.iter().all(|&side| height(side, point) >= Fraction::ZERO)
    }

    /// The least and the greatest `y` at this `x`.
    pub fn cut_at(&self, x: Fraction) -> Option<(Fraction, Fraction)> {
        let sloping = self.sides.iter().filter(|side| side[1] != Fraction::ZERO);
        let ends: Vec<_> = sloping.map(|&[a, b, c]| -(a * x + c) / b).filter(|&y| self.holds([x, y])).collect();
        Some((*ends.iter().min()?, *ends.iter().max()?))
    }
}

pub struct Shape(pub Vec<Polygon>);

impl Shape {
    pub fn random(trial: &mut Trial) -> Shape {
        Shape((0..trial.rng.usize(1..3)).map(|_| Polygon::random(trial)).collect())
    }

    /// The name of a new variable that holds it. The `tuples` place `x` and `y`.
    pub fn define(&self, trial: &mut Trial, tuples: &str) -> String {
        let pieces: Vec<_> = self.0.iter().map(|it| format!("rat: {tuples} : {}", it.constraints)).collect();
        trial.define(&format!("{{ {} }}", pieces.join("; ")))
    }

    pub fn holds(&self, point: Point) -> bool {
        self.0.iter().any(|polygon| polygon.holds(point))
    }

    pub fn vertices(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(|polygon| polygon.vertices.iter().copied())
    }

    /// Its sides are the lines that have all vertices on one side, among those through two vertices
    /// and those through one along an axis.
    pub fn hull(&self) -> Polygon {
        let (zero, one) = (Fraction::ZERO, Fraction::from(1));
        let mut sides = BTreeSet::new();
        for [x, y] in self.vertices() {
            let normals = self.vertices().map(|[u, v]| [v - y, x - u]).chain([
                [one, zero],
                [-one, zero],
                [zero, one],
                [zero, -one],
            ]);
            let lines = normals.map(|[a, b]| [a, b, -(a * x + b * y)]);
            sides.extend(lines.filter(|&side| self.vertices().all(|it| height(side, it) >= zero)));
        }
        let sides = if sides.is_empty() { vec![[zero, zero, -one]] } else { sides.into_iter().collect() };
        Polygon::new(sides, String::new())
    }
}
