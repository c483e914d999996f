//! The search for an integer point by simplex, for systems that the shadows find hard.
//!
//! A few steps of branch and bound settle most. Plain branching may never end on an
//! unbounded polyhedron and crawls along a thin one, so the full search first sets the
//! unbounded directions aside, and then branches in a reduced basis of the lattice, in
//! which the polyhedron is either flat along the last variable or has a point near its middle.
//! A slanted box is close to a ball in that basis, so the few points of that ball are tried first.
//!
//! H. W. Lenstra, "Integer programming with a fixed number of variables", Mathematics of
//! Operations Research 8(4), 1983.

use std::ops::ControlFlow;

use super::omega::Trail;
use super::system::euclid_step;
use super::{System, Tableau};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row, reduce_basis, visit_ball};

/// How many nodes plain branch and bound may visit.
const BRANCH_NODES: usize = 6;
/// With an equality, what the first nodes leave open is mostly a stride without a point, which the Omega test sees at once.
const BRANCH_NODES_WITH_STRIDE: usize = 1;
/// The polls for the lattice points around a box. With more points, the bounds that simplex finds are worth their cost.
const POLLS_FOR_BALL: u64 = 400;
/// A slice with more values than this along its next variable gets a basis of its own.
const WIDE_SLICE: i64 = 12;
/// With no more values than this, a variable is branched on without a look at the others.
const THIN_SLICE: i64 = 3;

pub(super) enum Verdict {
    Point(Row),
    Empty,
    Undecided,
}

/// Depth-first branch and bound, for a few nodes.
pub(super) fn branch(tableau: &Tableau, has_equality: bool) -> Result<Verdict> {
    fn visit(tableau: &Tableau, nodes: &mut usize) -> Result<Verdict> {
        let (point, fractional) = tableau.rounded_sample();
        let Some(variable) = fractional else {
            return Ok(Verdict::Point(point));
        };
        let Some(left) = nodes.checked_sub(1) else {
            return Ok(Verdict::Undecided);
        };
        *nodes = left;
        let below = -Row::var(variable) + &point.get(variable);
        for side in [below.complement(), below] {
            let mut child = tableau.clone();
            if child.add_inequality(&side)? {
                match visit(&child, nodes)? {
                    Verdict::Empty => {}
                    verdict => return Ok(verdict),
                }
            }
        }
        Ok(Verdict::Empty)
    }
    visit(tableau, &mut if has_equality { BRANCH_NODES_WITH_STRIDE } else { BRANCH_NODES })
}

/// An integer point where all `rows` are `>= 0`, if there is one.
pub(super) fn search(rows: Vec<Row>) -> Result<Option<Row>> {
    let mut system = System::of_inequalities(rows);
    let Some(mut tableau) = Tableau::of(&system)? else {
        return Ok(None);
    };
    if let (point, None) = tableau.rounded_sample() {
        return Ok(Some(point));
    }
    let (mut tight, mut bounded, mut widths, mut unbounded) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for row in &system.inequalities {
        budget::checkpoint();
        // For two opposite rows (a slab), the gap between them is a good enough estimate of the width, and needs no pivot.
        let width = match system.slab_width(row) {
            Some(width) => Some(width),
            None => tableau.maximum(row)?.map(|most| most.floor()),
        };
        match width {
            Some(width) if width.is_zero() => tight.push(row.clone()),
            Some(width) => {
                bounded.push(row.clone());
                widths.push(width);
            }
            None => unbounded.push(row.clone()),
        }
    }
    if !tight.is_empty() {
        System { equalities: tight, ..system }.find_point()
    } else if !unbounded.is_empty() {
        search_unbounded(bounded, &unbounded)
    } else {
        let trail = if tableau.has_free_direction() { drop_free_directions(&mut system, 0) } else { Trail::default() };
        Ok(search_bounded(&system, &widths)?.map(|point| trail.unwind(point)))
    }
}

/// Some direction keeps the `bounded` rows constant and raises all others, so any
/// point of the bounded rows can be pushed along it into the polyhedron.
fn search_unbounded(bounded: Vec<Row>, unbounded: &[Row]) -> Result<Option<Row>> {
    let cone = System {
        equalities: bounded.iter().map(Row::linear).collect(),
        inequalities: unbounded.iter().map(|row| row.linear() - 1).collect(),
    };
    let Some(mut point) = System::of_inequalities(bounded).find_point()? else {
        return Ok(None);
    };
    let direction = Tableau::of(&cone)?.expect("each unbounded row rises along some ray").scaled_sample(cone.width());
    let distance =
        unbounded.iter().map(|row| -row.at(&point).div_floor(&row.dot(&direction))).max().unwrap_or_default();
    point.add_scaled(&distance, &direction);
    Ok(Some(point))
}

/// Changes the variables from column `first` on, so that those in use are independent (column echelon form).
pub(super) fn drop_free_directions(system: &mut System, first: usize) -> Trail {
    let (mut trail, mut settled) = (Trail::default(), vec![false; system.width()]);
    for index in 0..system.inequalities.len() {
        while let Some((column, value)) =
            euclid_step(&system.inequalities[index], |column| column >= first && !settled[column])
        {
            trail.substitute(system, column, value);
        }
        system.inequalities[index].columns().for_each(|column| settled[column] = true);
    }
    trail
}

/// Scaling each row by the inverse of its width makes a polytope roughly a ball.
fn inverse_weights(widths: &[Option<Int>]) -> Vec<Int> {
    let widest = widths.iter().flatten().max().cloned().unwrap_or_default() * 2 + 2;
    widths.iter().map(|width| width.as_ref().map_or(Int::ONE, |width| widest.div_floor(&(width + 1)))).collect()
}

/// Weights that make the polyhedron of `rows`, which is that of `tableau`, roughly a ball.
pub(super) fn weights_by_width(rows: &[Row], tableau: &mut Tableau) -> Result<Vec<Int>> {
    let widths = rows.iter().map(|row| Ok(tableau.maximum(row)?.map(|most| most.floor())));
    Ok(inverse_weights(&widths.collect::<Result<Vec<_>>>()?))
}

/// The basis is reduced in the geometry in which the polytope is round.
fn search_bounded(system: &System, widths: &[Int]) -> Result<Option<Row>> {
    let (rows, weights) = (&system.inequalities, inverse_weights(&Vec::from_iter(widths.iter().cloned().map(Some))));
    let basis = reduced_basis(rows, &weights, 0)?;
    let mut reduced =
        system.map_rows(|row| Row::from_coefficients(basis.iter().map(|vector| row.dot(vector))) + &row.offset());
    let is_box = rows.len() <= 2 * basis.len();
    let in_ball = || budget::attempt(POLLS_FOR_BALL, || search_ball(&reduced, widths, &weights));
    let point = match is_box.then(in_ball).transpose()?.flatten() {
        Some(point) => point,
        None => {
            let tableau = Tableau::of(&reduced)?.expect("a change of basis keeps the rational points");
            search_slices(tableau, &mut reduced, &Vec::from_iter(0..basis.len()))?
        }
    };
    Ok(point.map(|point| point.terms().fold(Row::zero(), |sum, (index, steps)| sum + basis[index].scaled(&steps))))
}

/// Tries the lattice points of a ball around the polytope, which needs no pivot. Each row lies within half its
/// width of its middle, so the sum of their weighted squares is bounded.
fn search_ball(system: &System, widths: &[Int], weights: &[Int]) -> Result<Option<Row>> {
    let weighted = |entry: &dyn Fn(&Row, &Int) -> Int| {
        let rows = system.inequalities.iter().zip(widths).zip(weights);
        Row::from_coefficients(rows.map(|((row, width), weight)| entry(row, width) * weight))
    };
    let vectors = (0..system.width()).map(|column| weighted(&|row, _| row.get(column) * 2)).collect();
    let (centre, corner) = (weighted(&|row, width| width - row.offset() * 2), weighted(&|_, width| width.clone()));
    let mut test = |point: &Row| match system.holds_at(point) {
        true => ControlFlow::Break(point.clone()),
        false => ControlFlow::Continue(()),
    };
    Ok(visit_ball(vectors, (centre, corner.dot(&corner)), &mut test)?.break_value())
}

/// A basis for the independent variables from column `first` on, in which the weighted `rows` have small coefficients.
pub(super) fn reduced_basis(rows: &[Row], weights: &[Int], first: usize) -> Result<Vec<Row>> {
    let end = rows.iter().map(Row::width).max().unwrap_or(0);
    let used: Vec<usize> = (first..end).filter(|&column| rows.iter().any(|row| row.uses(column))).collect();
    let image = |&column: &usize| {
        Row::from_coefficients(rows.iter().zip(weights).map(|(row, weight)| row.get(column) * weight))
    };
    let change = reduce_basis(&mut used.iter().map(image).collect::<Vec<_>>())?;
    Ok(change.iter().map(|vector| vector.remap(|index| used[index])).collect())
}

/// Of the `open` variables, one with few integer values, and their range. In a reduced basis that is
/// usually the last.
fn thin_variable(tableau: &mut Tableau, open: &[usize]) -> Result<(usize, Int, Int)> {
    let mut best: Option<(usize, Int, Int)> = None;
    for &variable in open.iter().rev() {
        let (Some(least), Some(most)) = tableau.integer_range(&Row::var(variable))? else {
            unreachable!("the polytope is bounded");
        };
        if &most - &least < THIN_SLICE {
            return Ok((variable, least, most));
        } else if best.as_ref().is_none_or(|(_, low, high)| &most - &least < high - low) {
            best = Some((variable, least, most));
        }
    }
    Ok(best.expect("a fractional sample has an open variable"))
}

/// Tries each value of one of the `open` variables, from the middle outwards.
/// The equalities of `system` fix the others.
fn search_slices(mut tableau: Tableau, system: &mut System, open: &[usize]) -> Result<Option<Row>> {
    if let (point, None) = tableau.rounded_sample() {
        return Ok(Some(point));
    }
    let (column, least, most) = thin_variable(&mut tableau, open)?;
    let (variable, others) = (Row::var(column), Vec::from_iter(open.iter().copied().filter(|&other| other != column)));
    if !system.equalities.is_empty() && &most - &least > WIDE_SLICE {
        return system.clone().find_point();
    }
    let (mut value, mut step) = ((&least + &most).div_floor(&Int::from(2)), Int::ONE);
    while least <= value && value <= most {
        budget::check()?;
        let (mut slice, equality) = (tableau.clone(), &variable - &value);
        if slice.add_equality(&equality)? {
            system.equalities.push(equality);
            let point = search_slices(slice, system, &others)?;
            system.equalities.pop();
            if point.is_some() {
                return Ok(point);
            }
        }
        value += &step;
        step = -&step - i64::from(step.signum());
    }
    Ok(None)
}
