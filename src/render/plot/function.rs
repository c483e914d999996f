//! Evaluates a polynomial or a fold for a picture: a chart if one dimension varies, a grid if two do.
//!
//! A bounded domain is drawn whole. Of an endless one the picture shows a stretch, and says so.

use zpoly_notation::print::names::Names;
use zpoly_notation::print::write_parameters;
use zpoly_sets::budget;
use zpoly_sets::count::{Formula, Infinity, Number, Part, Piecewise};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Space};
use zpoly_sets::solve::Context;

use super::axis::{Axis, Room};
use super::chart::{Chart, Series};
use super::example::fixing;
use super::grid::Grid;
use crate::render::listing::space_text;

/// How many values are shown of a domain that has no end, in a chart and in a grid.
const STRETCHES: [i64; 2] = [20, 12];

pub enum Sampled {
    Chart(Chart),
    Grid(Grid),
}

/// `most_bars` is the room for a chart, and `room` that for a grid.
pub fn sampled<T: Formula>(function: &Piecewise<T>, most_bars: usize, room: Room) -> Result<Sampled> {
    let part = only_part(function)?;
    let names = Names::new(function.params(), &part.space);
    let example = |condition: String| restriction(function.params(), &part.space, &condition);
    let (mut point, open) = fixed_and_open(part, names.dims())?;
    let axis = |(dim, ends): &Open, most: usize| {
        let (name, stretch) = (names.get(*dim), STRETCHES[open.len() - 1]);
        let (first, last) = match ends.clone() {
            [Some(first), Some(last)] => (first, last),
            [Some(first), None] => (first.clone(), first + stretch - 1),
            [None, Some(last)] => (&last - stretch + 1, last),
            [None, None] => (Int::from(-stretch / 2), Int::from(stretch / 2)),
        };
        let Some(count) = (last + 1 - &first).to_usize().filter(|&count| count <= most) else {
            let window = example(format!("{first} <= {name} < {}", &first + stretch));
            let cause = format!("`{name}` has more than {most} values, too many to draw");
            return Err(Error::too_large(cause).with_help(format!("cut out a window, {window}")));
        };
        Ok(Axis {
            name: name.into(),
            count,
            first,
            step: Int::ONE,
            goes_on: [ends[0].is_none(), ends[1].is_none()],
            listed: Vec::new(),
        })
    };
    match &open[..] {
        [] => Err(Error::invalid("it has one value, and a plot shows how a value depends on a parameter or variable")),
        [only] => {
            let axis = axis(only, most_bars)?;
            let value = |place: usize| {
                point.set(only.0, axis.value(place));
                budget::check()
                    .map(|()| function.value_at(part, &point).unwrap_or(Number::Infinite(Infinity::Undefined)))
            };
            let series = Series { name: "value".into(), values: (0..axis.count).map(value).collect::<Result<_>>()? };
            let labels = (0..axis.count).map(|place| axis.label(place)).collect();
            Ok(Sampled::Chart(Chart {
                name: axis.name,
                labels,
                places: None,
                series: vec![series],
                goes_on: axis.goes_on,
            }))
        }
        [down, across] => {
            let rows = axis(down, room.rows)?;
            let mut grid =
                Grid::new("value".into(), axis(across, room.columns.min(Grid::MOST_CELLS / rows.count))?, rows);
            for (row, column) in grid.spots() {
                budget::check()?;
                point.set(down.0, grid.rows.value(row));
                point.set(across.0, grid.columns.value(column));
                let mut domain = part.pieces.iter().flat_map(|piece| &piece.domain);
                if domain.any(|set| set.obviously_holds(&point)) {
                    grid.cells.insert((row, column), part.number_at(&point));
                }
            }
            Ok(Sampled::Grid(grid))
        }
        [_, _, others @ ..] => {
            let others: Vec<_> = others.iter().map(|(dim, _)| (*dim, names.get(*dim))).collect();
            let fixed = fixing(part.pieces.iter().flat_map(|piece| &piece.domain), &others)?;
            let cause = format!("it depends on {} parameters or variables, and a plot shows one or two", open.len());
            Err(Error::invalid(cause).with_help(format!("fix the others, {}", example(fixed))))
        }
    }
}

fn only_part<T: Formula>(function: &Piecewise<T>) -> Result<&Part<T>> {
    match function.parts() {
        [only] => Ok(only),
        [] if function.is_partial() => Err(Error::invalid("it is undefined everywhere, so there is nothing to plot")),
        [] => Err(Error::invalid("it is 0 everywhere, so there is nothing to plot")),
        _ => {
            Err(Error::invalid("a plot shows a function in one space")
                .with_help("pick one, as in `plot (X * { S[i] })`"))
        }
    }
}

/// A dimension that takes several values, with the least and the greatest, where it has them.
type Open = (usize, [Option<Int>; 2]);

/// The point made of the dimensions that have one value, and the others that matter.
fn fixed_and_open<T: Formula>(part: &Part<T>, dims: usize) -> Result<(Row, Vec<Open>)> {
    let sets: Vec<&Conjunct> = part.pieces.iter().flat_map(|piece| &piece.domain).collect();
    let (mut point, mut open) = (Row::zero(), Vec::new());
    for dim in 0..dims {
        let in_set = |set: &&Conjunct| set.flattened().rows().any(|row| row.uses(dim));
        let in_value = part.pieces.iter().flat_map(|piece| piece.value.functions()).any(|value| value.uses(dim));
        match [end(&sets, Row::var(dim))?, end(&sets, -Row::var(dim))?.map(|most| -most)] {
            [Some(least), Some(most)] if least == most => point.set(dim, least),
            ends => open.extend((in_value || sets.iter().any(in_set)).then_some((dim, ends))),
        }
    }
    Ok((point, open))
}

/// How to plot only where `condition` holds.
fn restriction(params: &[Name], space: &Space, condition: &str) -> String {
    let mut set = String::new();
    write_parameters(&mut set, params);
    set += &format!("{{ {} : {condition} }}", space_text(params, space)).replace("{  :", "{ :");
    format!("as in `plot (X * {set})`")
}

/// The least value of `form` on `sets`, which are not empty; `None` if there is no bound.
fn end(sets: &[&Conjunct], form: Row) -> Result<Option<Int>> {
    let least = |set: &&Conjunct| Context::new(set)?.map_or(Ok(None), |mut context| context.minimum(&form));
    Ok(sets.iter().map(least).collect::<Result<Vec<_>>>()?.into_iter().min().flatten())
}
