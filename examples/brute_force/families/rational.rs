//! Rational sets and maps in the plane, where the vertices of polygons decide every question.

use super::questions::{SIGNS, inclusion};
use crate::judge::{Element, Fraction, Points, same_points};
use crate::operands::{Point, Polygon, Shape};
use crate::trial::{Trial, Verdict, require, require_equal};

/// Whether the answer agrees with `holds` at each probe.
fn expect_at<const N: usize>(
    trial: &mut Trial,
    expression: &str,
    probes: impl IntoIterator<Item = [Fraction; N]>,
    holds: impl Fn([Fraction; N]) -> bool,
) -> Verdict {
    let answer = trial.ask_or_reread(expression)?;
    probes.into_iter().try_for_each(|probe| {
        require(answer.holds_rational(&probe) == holds(probe), || format!("{} at {probe:?}", answer.text()))
    })
}

/// The vertices, and points that are on an edge, near a vertex or anywhere.
fn probes(trial: &mut Trial, shapes: &[&Shape]) -> Vec<Point> {
    let mut probes: Vec<_> = shapes.iter().flat_map(|shape| shape.vertices()).chain([[Fraction::ZERO; 2]]).collect();
    let vertices = probes.len();
    for _ in 0..12 {
        let (p, q) = (trial.pick(&probes[..vertices]), trial.pick(&probes[..vertices]));
        probes.push([0, 1].map(|axis| (p[axis] + q[axis]) / 2.into()));
        probes.push(p.map(|x| x + Fraction::new(trial.rng.i64(-1..2), 1000)));
        probes.push(p.map(|_| Fraction::new(trial.rng.i64(-12..12), 3)));
    }
    probes
}

pub fn operator(trial: &mut Trial) -> Verdict {
    trial.setting.drop_parameters();
    let (a, b) = (Shape::random(trial), Shape::random(trial));
    match trial.rng.u32(..10) {
        0..3 => algebra(trial, &a, &b),
        3 | 4 => projection(trial, &a),
        5 => composition(trial, &a, &b),
        6 => question(trial, &a, &b.0[0]),
        7 => integer_points(trial, &a),
        _ => corners(trial, &a),
    }
}

fn algebra(trial: &mut Trial, a: &Shape, b: &Shape) -> Verdict {
    let tuple = trial.pick(&["[x, y]", "[x] -> [y]"]);
    let (x, y, probes) = (a.define(trial, tuple), b.define(trial, tuple), probes(trial, &[a, b]));
    match trial.rng.u32(..4) {
        0 => expect_at(trial, &format!("{x} * {y}"), probes, |p| a.holds(p) && b.holds(p)),
        1 if tuple == "[x, y]" => expect_at(trial, &format!("({x} % {y}) * {y}"), probes, |p| a.holds(p) && b.holds(p)),
        1 => expect_at(trial, &format!("wrap ({x}^-1)"), probes.iter().map(|&[x, y]| [y, x]), |[y, x]| a.holds([x, y])),
        _ => expect_at(trial, &format!("coalesce ({x} + {y})"), probes, |p| a.holds(p) || b.holds(p)),
    }
}

fn projection(trial: &mut Trial, a: &Shape) -> Verdict {
    let (word, [p, q]) = trial.pick(&[("dom", [1, 0]), ("ran", [0, 1]), ("deltas", [-1, 1])]);
    let shadow = move |[x, y]: Point| x * p.into() + y * q.into();
    let (map, probes) = (a.define(trial, "[x] -> [y]"), probes(trial, &[a]));
    expect_at(trial, &format!("{word} {map}"), probes.into_iter().map(|it| [shadow(it)]), |[value]| {
        let reaches = |polygon: &Polygon, side: fn(&Fraction, &Fraction) -> bool| {
            polygon.vertices.iter().any(|&it| side(&shadow(it), &value))
        };
        a.0.iter().any(|polygon| reaches(polygon, Fraction::le) && reaches(polygon, Fraction::ge))
    })
}

fn composition(trial: &mut Trial, a: &Shape, b: &Shape) -> Verdict {
    // The right map is written backwards, so that both are cut along `x`.
    let (first, second) = (a.define(trial, "[x] -> [y]"), b.define(trial, "[y] -> [x]"));
    let (starts, ends) = (probes(trial, &[a]), probes(trial, &[b]));
    expect_at(
        trial,
        &format!("{first} . {second}"),
        starts.iter().zip(ends.iter().rev()).map(|(p, q)| [p[0], q[0]]),
        |[x, z]| {
            let mut cuts = a.0.iter().filter_map(|polygon| polygon.cut_at(x));
            cuts.any(|(low, high)| {
                b.0.iter().filter_map(|it| it.cut_at(z)).any(|other| low.max(other.0) <= high.min(other.1))
            })
        },
    )
}

fn question(trial: &mut Trial, a: &Shape, other: &Polygon) -> Verdict {
    let set = a.define(trial, "[x, y]");
    trial.expect_truth(&format!("empty {set}"), a.vertices().next().is_none())?;
    let convex = Shape(vec![if trial.rng.bool() { other.clone() } else { a.0[0].clone() }]);
    let (first, polygon) = (Shape(vec![a.0[0].clone()]), convex.define(trial, "[x, y]"));
    trial.expect_truth(&format!("{set} <= {polygon}"), a.vertices().all(|it| convex.holds(it)))?;
    let outcome = inclusion(first.vertices().all(|it| convex.holds(it)), convex.vertices().all(|it| first.holds(it)));
    let ((sign, outcomes), first) = (trial.pick(&SIGNS), first.define(trial, "[x, y]"));
    // The two halves of the left side cover it, and neither does alone.
    let halves = format!("(({first} * {{ rat: [x, y] : 2x <= 1 }}) + ({first} * {{ rat: [x, y] : 2x >= 1 }}))");
    trial.expect_truth(&format!("{halves} {sign} {polygon}"), outcomes.contains(&outcome))
}

fn integer_points(trial: &mut Trial, a: &Shape) -> Verdict {
    let grid = (-5..=5).flat_map(|x| (-5..=5).map(move |y| [x, y]));
    let points: Points = grid.filter(|it| a.holds(it.map(Fraction::from))).map(|it| Element::tuple(' ', &it)).collect();
    let (set, word) = (a.define(trial, "[x, y]"), trial.pick(&["integers", "scan"]));
    let [found, count] = trial.ask(&format!("({word} {set}, number (card {set}))"))?.items()?;
    same_points(&found.points(&[], -100..=100)?, &points, &[])?;
    require_equal(count.number()?, (points.len() as i64).into())
}

/// The operators whose answers follow from the vertices.
fn corners(trial: &mut Trial, a: &Shape) -> Verdict {
    let (set, probes) = (a.define(trial, "[x, y]"), probes(trial, &[a]));
    match trial.rng.u32(..7) {
        0 => expect_at(trial, &format!("lexmin {set}"), probes, |p| Some(p) == a.vertices().min()),
        1 => expect_at(trial, &format!("lexmax {set}"), probes, |p| Some(p) == a.vertices().max()),
        2 => {
            let hull = a.hull();
            expect_at(trial, &format!("poly {set}"), probes, |p| hull.holds(p))
        }
        3 if !a.hull().vertices.is_empty() => {
            let hull = a.hull();
            expect_at(trial, &format!("solutions (coefficients {set})"), probes, |p| hull.holds(p))
        }
        4 => {
            let mut found = trial
                .ask(&format!("vertices {set}"))?
                .list()?
                .iter()
                .map(|it| it.vertex())
                .collect::<Verdict<Vec<_>>>()?;
            found.sort();
            require_equal(found, a.hull().vertices.iter().map(|it| it.to_vec()).collect())
        }
        5 => width(trial),
        _ => {
            let chosen = trial.define(&format!("sample {set}"));
            trial.expect_truth(&format!("{chosen} <= {set} and (lexmin {chosen}) = (lexmax {chosen})"), true)?;
            trial.expect_truth(&format!("empty {chosen}"), a.vertices().next().is_none())
        }
    }
}

fn width(trial: &mut Trial) -> Verdict {
    let points: Vec<_> = (0..trial.rng.usize(1..6)).map(|_| [(); 2].map(|()| trial.rng.i64(-4..5))).collect();
    let extent = |(a, b): (i64, i64)| {
        let values = || points.iter().map(|[x, y]| a * x + b * y);
        values().max().unwrap() - values().min().unwrap()
    };
    let directions = (0..=9).flat_map(|a| (-9..=9).map(move |b| (a, b))).filter(|&direction| direction != (0, 0));
    let listed = points.iter().map(|point| format!("{point:?}")).collect::<Vec<_>>().join("; ");
    let found = trial.ask(&format!("number (lattice_width {{ {listed} }})"))?.number()?;
    // A segment is measured along its own line.
    require_equal(found, directions.map(extent).filter(|&extent| extent > 0).min().unwrap_or(0).into())
}
