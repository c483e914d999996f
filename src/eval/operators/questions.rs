//! Questions about maps and polynomials: one-to-one, bounded, the optimum, and where a threshold is passed.

use std::cmp::Ordering;

use zpoly_notation::print::names::Names;
use zpoly_sets::count::{Piecewise, Quasi};
use zpoly_sets::error::Result;
use zpoly_sets::num::Ratio;
use zpoly_sets::set::Extreme::{Greatest, Least};
use zpoly_sets::set::Union;

use super::comparisons::witness;
use super::geometry::flagged;
use super::{Area, Conversion};
use crate::eval::value::{Kind, Value};
use crate::operations::{exact, function, reflexive_closure};

/// The table, with the rows of `where` for each comparison.
macro_rules! area {
    ([$($row:expr,)+] $($names:expr, $test:ident, $meaning:literal, $examples:expr;)+) => {
        Area {
            title: "Questions",
            conversions: &[Conversion {
                from: Kind::FunctionMap,
                to: Kind::Map,
                run: |function| Ok(function.as_union().cloned().map(Value::Map)),
            }],
            rows: &[
                $($row,)+
                $(
                    row!($names, (q: Polynomial, k: Fraction) -> Set, threshold(q, &nothing(), k, Ordering::$test)?,
                         concat!("The points at which the polynomial is ", $meaning, " the number."), $examples[0]),
                    row!($names, (k: Fraction, q: Polynomial) -> Set, threshold(&nothing(), q, &-k, Ordering::$test)?,
                         concat!("The points at which the number is ", $meaning, " the polynomial."), $examples[1]),
                    row!($names, (a: Polynomial, b: Polynomial) -> Set, threshold(a, b, &Ratio::ZERO, Ordering::$test)?,
                         concat!("The points at which the left polynomial is ", $meaning, " the right."), $examples[2]),
                    row!($names, (a: Fraction, b: Fraction) -> Set, threshold(&nothing(), &nothing(), &(b - a), Ordering::$test)?,
                         concat!("All values of the parameters if the left number is ", $meaning, " the right, or else none."), $examples[3]),
                )+
            ],
        }
    };
}

#[rustfmt::skip]
pub static AREA: Area = area! {
    [
        row!(["single_valued"], (m: Map) -> Boolean, m.is_single_valued()?,
             "Whether no element has two images.", "single_valued { [i] -> [i:i + 1] }").explains(two_images),
        row!(["injective"], (m: Map) -> Boolean, m.inverse().is_single_valued()?,
             "Whether no two elements have the same image.",
             "injective { [i, j] -> [32i + j] : 0 <= j < 32 }").explains(two_sources),
        row!(["bijective"], (m: Map) -> Boolean, m.is_single_valued()? && m.inverse().is_single_valued()?,
             "Whether it is single-valued and injective.", "bijective { [x] -> [x // 4, x mod 4] }").explains(either_flaw),
        row!(["bounded"], (s: Set) -> Boolean, s.endless_ray()?.is_none(),
             "Whether it is finite for each value of the parameters.", "bounded [n] -> { [0:n] }").explains(open_end),
        row!(["function"], (m: Map) -> FunctionMap, function(m)?,
             "The same single-valued map, with each output written as an expression.",
             "function ({ [i, j] -> [32i + j] : 0 <= i, j < 32 }^-1)"),
        row!(["box"], (s: Set) -> Set, s.bounding_box()?,
             "The least box around the set, for each value of the parameters.",
             "box [n] -> { [i, j] : 0 <= j <= i < n }"),
        row!(["max"], (s: Set, q: Polynomial) -> Polynomial, exact(q.optimum_over(s, Greatest)?)?,
             "The greatest value at an integer point of the set. It is undefined where the set is empty.",
             "max([n] -> { [i, j] : 0 <= 2j <= i < n }, { [i, j] -> i + j })"),
        row!(["min"], (s: Set, q: Polynomial) -> Polynomial, exact(q.optimum_over(s, Least)?)?,
             "The least value at an integer point of the set. It is undefined where the set is empty.", "min({ [0:100] }, { [i] -> i^2 - 5i })"),
        row!(["argmax"], (s: Set, q: Polynomial) -> Set, exact(q.optimal_points(s, Greatest)?)?,
             "The points of the set at which the value is greatest.",
             "argmax({ [i, j] : i, j >= 0 and i + j <= 9 }, { [i, j] -> i * j })"),
        row!(["argmin"], (s: Set, q: Polynomial) -> Set, exact(q.optimal_points(s, Least)?)?,
             "The points of the set at which the value is least.", "argmin({ [0:20] }, { [i] -> (i + 1) mod 8 })"),
        row!(["^*"], (m: Map) -> (Map, Boolean), flagged(reflexive_closure(m)?),
             "`^+` with the identity on the domain and the range, and whether it is known to be exact.",
             "{ [i] -> [i + 2] : 0 <= i < 4 }^*"),
    ]
    ["where >="], is_ge, "at least", ["where { [i, j] -> i + j // 4 : 0 <= i, j < 8 } >= 7", "where 100 >= [n] -> { n^2 }",
        "where [n] -> { n^2 } >= [n] -> { 10n }", "where 1 >= 2"];
    ["where >"], is_gt, "greater than", ["where card [n] -> { [1:n, 1:n] } > 1000", "where 0 > { [i] -> i^2 - 5i }",
        "where { [i] -> 2i } > { [i] -> i + 3 }", "where 2 > 1"];
    ["where <="], is_le, "at most", ["where [T] -> { 3 * T^2 } <= 4096", "where 5 <= { [i] -> i mod 8 }",
        "where { [i] -> i^2 } <= { [i] -> i + 6 }", "where 1 <= 1"];
    ["where <"], is_lt, "less than", ["where { [i] -> i / 3 } < 1/2", "where 0 < { [i] -> i : i <= 4 }",
        "where [m, n] -> { m } < [n] -> { n }", "where 1 < 1"];
    ["where ="], is_eq, "equal to", ["where { [i, j] -> i * j : 0 < i <= j < 9 } = 12", "where 49 = { [i] -> i^2 }",
        "where { [i] -> i^2 } = { [i] -> i }", "where 1 = 1"];
    ["where !="], is_ne, "other than", ["where { [i] -> i mod 2 } != 0", "where 0 != { [i] -> i : i >= 0 }",
        "where { [i] -> i // 2 } != { [i] -> i / 2 }", "where 1 != 1"];
};

fn nothing() -> Piecewise<Quasi> {
    Piecewise::empty([].into())
}

fn threshold(a: &Piecewise<Quasi>, b: &Piecewise<Quasi>, level: &Ratio, test: fn(Ordering) -> bool) -> Result<Union> {
    exact(a.where_sign(b, level, test)?)
}

fn two_images(operands: &[Value], verdict: bool) -> Result<Option<String>> {
    let Some(map) = operands[0].as_union().filter(|_| !verdict) else {
        return Ok(Some("no element has two images".into()));
    };
    Ok(Some(format!("one element has two images: {}", Value::Map(map.two_images()?).text()?)))
}

fn two_sources(operands: &[Value], verdict: bool) -> Result<Option<String>> {
    let Some(map) = operands[0].as_union().filter(|_| !verdict) else {
        return Ok(Some("no two elements have the same image".into()));
    };
    Ok(Some(format!("two elements have the same image: {}", Value::Map(map.inverse().two_images()?.inverse()).text()?)))
}

fn either_flaw(operands: &[Value], verdict: bool) -> Result<Option<String>> {
    match operands[0].as_union() {
        Some(map) if !verdict && map.is_single_valued()? => two_sources(operands, false),
        _ if !verdict => two_images(operands, false),
        _ => Ok(Some("each element has one image, and each image one source".into())),
    }
}

fn open_end(operands: &[Value], _verdict: bool) -> Result<Option<String>> {
    let Some(set) = operands[0].as_union() else { return Ok(None) };
    let Some(ray) = set.endless_ray()? else { return Ok(Some("every variable is bounded on both sides".into())) };
    let name = Names::new(set.params(), ray.start.space()).get(ray.column).to_owned();
    let moves = if ray.towards == Greatest { "rises" } else { "falls" };
    Ok(witness(&set.with_parts([ray.start]))?.map(|start| format!("`{name}` {moves} without end from {start}")))
}
