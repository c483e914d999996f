//! A polynomial or a fold of one parameter or variable, as a bar for each of its values.
//!
//! A bounded domain is drawn whole. Of an endless one the chart shows a stretch, and says so.

use svg::Node;
use svg::node::element::{Rectangle, Text, Title};

use super::drawing::blank_page;
use crate::count::{Formula, Number, Part, Piecewise};
use crate::error::{Error, Result};
use crate::eval::Value;
use crate::notation::print::names::Names;
use crate::notation::print::write_parameters;
use crate::num::{Int, Ratio, Row};
use crate::render::listing::space_text;
use crate::set::{Conjunct, Name, Space};
use crate::solve::Context;

/// How many values are shown of a domain that has no end.
const STRETCH: i64 = 20;
/// The longest bar, in characters.
const LONGEST_BAR: usize = 50;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
/// Of a drawing, in its own units.
const HEIGHT: usize = 240;
const LETTER: usize = 8;

pub struct Bars {
    name: String,
    bars: Vec<(Int, Number)>,
    /// Whether the domain goes on before the first bar, and after the last.
    goes_on: [bool; 2],
}

impl Bars {
    /// `None` if `value` is neither a polynomial nor a fold.
    pub fn of(value: &Value, most: usize) -> Result<Option<Bars>> {
        match value.flagged().unwrap_or(value) {
            Value::Polynomial(function) => Bars::new(function, most).map(Some),
            Value::Fold(function) => Bars::new(function, most).map(Some),
            _ => Ok(None),
        }
    }

    fn new<T: Formula>(function: &Piecewise<T>, most: usize) -> Result<Bars> {
        let part = only_part(function)?;
        let names = Names::new(function.params(), &part.space);
        let example = |condition: String| restriction(function.params(), &part.space, &condition);
        let (mut point, open) = fixed_and_open(part, names.dims())?;
        let (dim, ends) = match &open[..] {
            [only] => only.clone(),
            [] => {
                let cause = "it has one value, and a plot shows how a value depends on a parameter or variable";
                return Err(Error::invalid(cause));
            }
            [_, others @ ..] => {
                let fixed: Vec<String> = others.iter().map(|(dim, _)| format!("{} = 8", names.get(*dim))).collect();
                let cause = format!("it depends on {} parameters or variables, and a plot shows one", open.len());
                return Err(
                    Error::invalid(cause).with_help(format!("fix the others, {}", example(fixed.join(" and "))))
                );
            }
        };
        let (name, goes_on) = (names.get(dim).to_owned(), [ends[0].is_none(), ends[1].is_none()]);
        let (first, last) = match ends {
            [Some(first), Some(last)] => (first, last),
            [Some(first), None] => (first.clone(), first + STRETCH - 1),
            [None, Some(last)] => (&last - STRETCH + 1, last),
            [None, None] => (Int::from(-STRETCH / 2), Int::from(STRETCH / 2)),
        };
        let Some(count) = (last + 1 - &first).to_usize().filter(|&count| count <= most) else {
            let window = example(format!("{first} <= {name} < {}", &first + STRETCH));
            let cause = format!("`{name}` has more than {most} values, too many to draw");
            return Err(Error::invalid(cause).with_help(format!("cut out a window, {window}")));
        };
        let bar = |step: usize| {
            point.set(dim, &first + Int::from(step));
            (point.get(dim), part.number_at(&point))
        };
        Ok(Bars { name, bars: (0..count).map(bar).collect(), goes_on })
    }

    /// Where 0 lies and where each bar ends, on a scale from 0 to `length`. An infinity has no bar.
    fn positions(&self, length: usize) -> (usize, Vec<usize>) {
        let finite =
            |(_, number): &(Int, Number)| if let Number::Finite(value) = number { value.clone() } else { Ratio::ZERO };
        let values = || self.bars.iter().map(finite);
        let (least, most) = (values().fold(Ratio::ZERO, Ratio::min), values().fold(Ratio::ZERO, Ratio::max));
        let unit = if least == most { Ratio::ZERO } else { Ratio::from(Int::from(length)) / (most - &least) };
        let position = |value: Ratio| ((value - &least) * &unit).floor().to_usize().unwrap_or(0);
        (position(Ratio::ZERO), values().map(position).collect())
    }

    pub fn as_text(&self, columns: Option<usize>) -> String {
        let labels: Vec<[String; 2]> =
            self.bars.iter().map(|(at, number)| [at.to_string(), number.to_string()]).collect();
        let width = |side: usize, least| labels.iter().map(|label| label[side].len()).fold(least, usize::max);
        let (left, right) = (width(0, self.name.len()), width(1, "value".len()));
        let (zero, ends) =
            self.positions(8 * columns.unwrap_or(usize::MAX).saturating_sub(left + right + 6).clamp(1, LONGEST_BAR));
        let more = |side: usize| self.goes_on[side].then(|| format!("{:>left$}", "⋮"));
        let rows = labels.iter().zip(ends).map(|([at, number], end)| {
            let (before, after) = (zero.saturating_sub(end).div_ceil(8), end.saturating_sub(zero));
            let (negative, positive) = ("█".repeat(before), "█".repeat(after / 8) + EIGHTHS[after % 8]);
            format!("{at:>left$}  {number:>right$} {negative:>0$}│{positive}", zero.div_ceil(8))
        });
        let heading = format!("{:>left$}  {:>right$}", self.name, "value");
        [heading].into_iter().chain(more(0)).chain(rows).chain(more(1)).collect::<Vec<_>>().join("\n")
    }

    pub fn as_svg(&self) -> String {
        let (zero, ends) = self.positions(HEIGHT);
        let longest =
            |text: fn(&(Int, Number)) -> String| self.bars.iter().map(|bar| text(bar).len()).max().unwrap_or(0);
        let pitch = LETTER * (longest(|bar| bar.0.to_string()).max(longest(|bar| bar.1.to_string())) + 1).max(3);
        let (base, right) = (30 + HEIGHT, 3 * LETTER + pitch * self.bars.len());
        let (width, height) = (right + LETTER * (self.name.len() + 6), base + 30);
        let mut document = blank_page(width as f64, height as f64);
        let label =
            |text: String, x: usize, y: usize| Text::new(text).set("x", x).set("y", y).set("text-anchor", "middle");
        let block = |x: usize, y: usize, width: usize, height: usize| {
            Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height)
        };
        for (index, ((at, number), end)) in self.bars.iter().zip(ends).enumerate() {
            let (x, top) = (3 * LETTER + pitch * index, base - end.max(zero));
            let title = Title::new(format!("{} = {at}: {number}", self.name));
            document.append(block(x + 2, top, pitch - 4, end.abs_diff(zero)).set("fill", "#0072b2").add(title));
            document.append(label(number.to_string(), x + pitch / 2, top - 5));
            document.append(label(at.to_string(), x + pitch / 2, base + 18));
        }
        document.append(block(3 * LETTER, base - zero, right - 3 * LETTER, 1));
        let more = |side: usize| if self.goes_on[side] { "…" } else { "" };
        document.append(label(more(0).into(), 3 * LETTER / 2, base + 18));
        document.append(label(format!("{} {}", more(1), self.name), right + 4, base + 18).set("text-anchor", "start"));
        document.to_string()
    }
}

fn only_part<T: Formula>(function: &Piecewise<T>) -> Result<&Part<T>> {
    match function.parts() {
        [only] => Ok(only),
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
