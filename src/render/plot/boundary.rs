//! The edges that a set's constraints cut out of the plotted box, in two dimensions or three.
//!
//! They only guide the eye, so floats serve here. Which points are drawn is decided exactly elsewhere.

use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::sorting::Sorting;

use super::axis::{Axis, approximately};
use super::gather::Constraint;

/// Coordinates in places along the axes. In two dimensions the third is 0.
pub type Vector = [f64; 3];

/// Rounding errors are far smaller than this, and anything visible is far larger.
const TOLERANCE: f64 = 1e-6;

/// `normal · x + offset >= 0`
#[derive(Clone, Copy)]
pub struct HalfSpace {
    pub normal: Vector,
    offset: f64,
}

impl HalfSpace {
    /// `constraint` in the places of `axes`.
    pub fn of(constraint: &Constraint, axes: &[&Axis]) -> HalfSpace {
        let row = &constraint.row;
        let slopes: Vec<Int> = axes.iter().enumerate().map(|(dim, axis)| row.get(dim) * &axis.step).collect();
        let at_corner = axes.iter().enumerate().fold(row.offset(), |sum, (dim, axis)| sum + row.get(dim) * &axis.first);
        let largest = slopes.iter().map(Int::abs).fold(Int::ONE, Int::max);
        let scaled = |value: &Int| approximately(&Ratio::new(value.clone(), largest.clone()));
        HalfSpace { normal: [0, 1, 2].map(|dim| slopes.get(dim).map_or(0.0, scaled)), offset: scaled(&at_corner) }
    }

    /// The sides of the box that reaches `margin` beyond the ends of `axes`.
    pub fn around(axes: &[&Axis], margin: f64) -> Vec<HalfSpace> {
        let sides = |(dim, axis): (usize, &&Axis)| {
            let normal = |sign: f64| [0, 1, 2].map(|other| if other == dim { sign } else { 0.0 });
            let far = axis.count as f64 - 1.0 + margin;
            [HalfSpace { normal: normal(1.0), offset: margin }, HalfSpace { normal: normal(-1.0), offset: far }]
        };
        axes.iter().enumerate().flat_map(sides).collect()
    }

    /// The plane of a drawing in two dimensions.
    pub const PAGE: HalfSpace = HalfSpace { normal: [0.0, 0.0, 1.0], offset: 0.0 };

    /// Whether it holds somewhere within `reach` of `point`, along each axis.
    pub fn holds_near(&self, point: Vector, reach: Vector) -> bool {
        self.at(point) + dot(self.normal.map(f64::abs), reach) >= -TOLERANCE
    }

    fn at(&self, point: Vector) -> f64 {
        dot(self.normal, point) + self.offset
    }
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The ends of the line where the planes of `a` and `b` meet, as far as it lies in `all`, which are bounded.
pub fn edge(a: &HalfSpace, b: &HalfSpace, all: &[HalfSpace]) -> Option<[Vector; 2]> {
    let direction = cross(a.normal, b.normal);
    let square = dot(direction, direction);
    if square < TOLERANCE * TOLERANCE {
        return None;
    }
    let (along_a, along_b) = (cross(direction, a.normal), cross(b.normal, direction));
    let base = [0, 1, 2].map(|dim| -(a.offset * along_b[dim] + b.offset * along_a[dim]) / square);
    let (mut first, mut last) = (f64::MIN, f64::MAX);
    for side in all {
        match (dot(side.normal, direction), side.at(base)) {
            (slope, slack) if slope > TOLERANCE => first = first.max(-slack / slope),
            (slope, slack) if slope < -TOLERANCE => last = last.min(-slack / slope),
            (_, slack) if slack >= -TOLERANCE => {}
            _ => return None,
        }
    }
    (last - first > TOLERANCE).then(|| [first, last].map(|step| [0, 1, 2].map(|dim| base[dim] + step * direction[dim])))
}

/// The corners of the polygon that `sides` enclose on the page, in their order around it.
pub fn polygon(sides: &[HalfSpace]) -> Vec<Vector> {
    let mut around = sides.to_vec();
    around.order_by(|a, b| a.normal[1].atan2(a.normal[0]).total_cmp(&b.normal[1].atan2(b.normal[0])));
    around.iter().filter_map(|side| edge(side, &HalfSpace::PAGE, sides)).flatten().collect()
}
