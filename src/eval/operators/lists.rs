//! Lists, and the points of a set as lists.

use std::cmp::Ordering;

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::set::Union;
use zpoly_sets::solve::{Points, points};

use super::numbers::number;
use super::signature::Area;
use crate::eval::value::Value;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Lists",
    conversions: &[],
    rows: &[
        row!(["length"], (a: List) -> Integer, Int::from(a.len()), "The number of items.", "length (3..7)"),
        row!(["concat"], (a: List, b: List) -> Any, Value::list([&a[..], b].concat())?,
             "The items of the first, then those of the second.", "concat((1, 2), 5..7)"),
        row!(["sum"], (a: List) -> Fraction, total(a)?, "The sum of a list of numbers.", "sum (1..100)"),
        row!(["min"], (a: List) -> Any, extreme(a, Ordering::Less)?,
             "The first of the least items. Numbers compare by value, and lists item by item.",
             "min((abs(k * k - 20), k) for k in 1..9)"),
        row!(["max"], (a: List) -> Any, extreme(a, Ordering::Greater)?, "The first of the greatest items.", "max(3, 9, 4)"),
        row!(["coordinates"], (a: Set) -> List, coordinates(a)?.into_iter().map(Value::Integer).collect(),
             "The integers in a set of one point.", "coordinates (lexmax { [0:3, 0:7] })"),
    ],
};

fn total(items: &[Value]) -> Result<Ratio> {
    items.iter().try_fold(Ratio::ZERO, |sum, item| budget::check().and_then(|()| Ok(sum + number(item)?)))
}

fn extreme(items: &[Value], better: Ordering) -> Result<Value> {
    let mut best = items.first().ok_or_else(|| Error::invalid("an empty list has no least or greatest item"))?;
    for item in &items[1..] {
        if order(item, best)? == better {
            best = item;
        }
    }
    Ok(best.clone())
}

/// Compares numbers, or lists lexicographically.
fn order(a: &Value, b: &Value) -> Result<Ordering> {
    budget::check()?;
    let (Value::List(a), Value::List(b)) = (a, b) else { return Ok(number(a)?.cmp(&number(b)?)) };
    let difference = a.iter().zip(b.iter()).map(|(a, b)| order(a, b)).find(|order| *order != Ok(Ordering::Equal));
    difference.unwrap_or(Ok(a.len().cmp(&b.len())))
}

fn coordinates(set: &Union) -> Result<Vec<Int>> {
    let several = || {
        Error::invalid("this set has more than one point")
            .with_help("pick one with `lexmin` or `sample`, and fix the parameters")
    };
    let mut found = Vec::new();
    for part in set.parts() {
        let disjuncts =
            part.disjuncts().iter().filter_map(|it| it.clone().project_out(0..set.params().len()).simplified());
        match points(&disjuncts.collect::<Vec<_>>(), 1)? {
            Points::All(points) if found.len() + points.len() <= 1 => found.extend(points),
            _ => return Err(several()),
        }
    }
    found.pop().ok_or_else(|| Error::invalid("this set has no point"))
}

/// Each element as a set or a map of its own: space by space, in lexicographic order.
pub fn elements(union: &Union) -> Result<Vec<Union>> {
    let listed = union.scan()?;
    let each = listed.parts().iter().flat_map(|part| part.disjuncts().iter().map(move |point| (part, point)));
    each.map(|(part, point)| budget::check().map(|()| listed.with_parts([part.with_disjuncts(vec![point.clone()])])))
        .collect()
}
