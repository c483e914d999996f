//! A sweep, which is a list of lists such as `((8, 120), (16, 304))`, as a chart or a grid.
//!
//! The first item of each row is what was varied, and the others are what was measured. A first row of
//! strings names the columns. A measurement that is a list, such as the two kinds of misses, gives a column for each item.

use zpoly_sets::count::Number;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Ratio};

use super::axis::{Axis, Room, share};
use super::chart::{Chart, Series};
use super::function::Sampled;
use super::grid::Grid;
use crate::eval::Value;
use crate::render::listing::{fields, with_heading};
use crate::render::{Cell, Spelling};

/// The most measured columns that colours and marks tell apart.
const MOST_SERIES: usize = 7;

/// `None` unless the first row ends in a number. A list of plain numbers is plotted against their positions.
pub fn sampled(items: &[Value], most_bars: usize, room: Room) -> Result<Option<Sampled>> {
    let (heading, items) = with_heading(items);
    let Some(width) = items.first().map(columns).filter(|row| row.last().and_then(number).is_some()).map(|it| it.len())
    else {
        return Ok(None);
    };
    let first_measured = usize::from(width > 1);
    let name = |column: usize| match &heading {
        Some(names) if column < names.len() => names[column].clone(),
        _ if column < first_measured => String::new(),
        _ if width <= 2 => "value".into(),
        _ => format!("[{column}]"),
    };
    let mut series: Vec<_> = (first_measured..width).map(|it| Series { name: name(it), values: Vec::new() }).collect();
    let mut varied = Vec::new();
    for (position, row) in items.iter().map(columns).enumerate() {
        if row.len() != width {
            let cause = format!(
                "the rows of a sweep are equally long, but item {position} has length {}, not {width}",
                row.len()
            );
            return Err(Error::invalid(cause));
        }
        varied.push(if width > 1 { row[0].clone() } else { Value::Integer(position.into()) });
        for (series, value) in series.iter_mut().zip(&row[first_measured..]) {
            series.values.push(number(value).ok_or_else(|| no_number(position, value))?);
        }
    }
    let numbers: Option<Vec<Number>> = varied.iter().map(number).collect();
    if let (Some(first), [second, measured]) = (&numbers, &series[..])
        && let Some(grid) = as_grid((name(0), first), second, measured, room)
    {
        return Ok(Some(Sampled::Grid(grid)));
    }
    if varied.len() > most_bars || series.len() > MOST_SERIES {
        return Err(Error::too_large(format!("a chart has room for {most_bars} rows of {MOST_SERIES} values")));
    }
    let label = |value: &Value| Ok(Cell::spelled(value, Spelling::Readable)?.text().replace('\n', " "));
    let labels = varied.iter().map(label).collect::<Result<_>>()?;
    let name = if width > 1 { name(0) } else { "item".into() };
    Ok(Some(Sampled::Chart(Chart {
        name,
        labels,
        places: numbers.and_then(|it| places(&it)),
        series,
        goes_on: [false; 2],
    })))
}

fn columns(row: &Value) -> Vec<Value> {
    let Some((varied, measured)) = fields(row).split_first() else { return Vec::new() };
    [varied].into_iter().chain(measured.iter().flat_map(fields)).cloned().collect()
}

/// A count whose parameters are fixed is a number here too.
fn number(value: &Value) -> Option<Number> {
    value.as_number().map(Number::Finite).or_else(|| value.bare_number())
}

fn no_number(position: usize, value: &Value) -> Error {
    Error::invalid(format!("item {position} of the sweep has {}, and a chart needs a number", value.kind().described()))
        .with_help("fix its parameters, or show the sweep with `table`")
}

fn finite(numbers: &[Number]) -> Option<Vec<Ratio>> {
    numbers.iter().map(|number| number.finite().cloned()).collect()
}

/// Where rising numbers stand between 0 and 1. Those that grow by a constant factor are spaced evenly.
fn places(numbers: &[Number]) -> Option<Vec<f64>> {
    let values = finite(numbers).filter(|values| values.len() > 1 && values.is_sorted_by(|a, b| a < b))?;
    let is_geometric = values[0].signum() > 0 && values.windows(3).all(|it| &it[0] * &it[2] == &it[1] * &it[1]);
    let last = values.len() - 1;
    let place = |index: usize| match is_geometric {
        true => index as f64 / last as f64,
        false => share(&values[index], &values[0], &values[last]),
    };
    Some((0..=last).map(place).collect())
}

/// Triples are a sweep over two integers if the first one repeats and no pair does.
fn as_grid((name, first): (String, &[Number]), second: &Series, measured: &Series, room: Room) -> Option<Grid> {
    let integers = |numbers: &[Number]| -> Option<Vec<Int>> {
        finite(numbers)?.iter().map(|value| value.is_integer().then(|| value.floor())).collect()
    };
    let (down, across) = (integers(first)?, integers(&second.values)?);
    let rows = Axis::of_only(if name.is_empty() { "[0]".into() } else { name }, &down);
    let columns = Axis::of_only(second.name.clone(), &across);
    if rows.count == down.len()
        || rows.count > room.rows
        || columns.count > room.columns.min(Grid::MOST_CELLS / rows.count)
    {
        return None;
    }
    let mut grid = Grid::new(measured.name.clone(), columns, rows);
    let spots: Vec<_> = down.iter().zip(&across).map(|(a, b)| (grid.rows.place(a), grid.columns.place(b))).collect();
    grid.cells.extend(spots.into_iter().zip(measured.values.iter().cloned()));
    (grid.cells.len() == down.len()).then_some(grid)
}
