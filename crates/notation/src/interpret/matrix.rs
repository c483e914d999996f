//! Reads PolyLib's constraint matrices.
//!
//! A header `rows columns`, or `rows columns outputs inputs existentials parameters`, comes before
//! the rows. A row is `0` for `= 0` or `1` for `>= 0`, the coefficients in the header's order, and
//! the constant. A line with a single number announces a union of that many matrices.

use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Relation, Space, Tuple, Union};

use super::context::{LiteralValue, Read};
use crate::syntax::{Problem, Span, Word};

/// A header alone could otherwise ask for any amount of memory.
const MAX_COLUMNS: usize = 100_000;

struct Line {
    numbers: Vec<Int>,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
struct Shape {
    parameters: usize,
    inputs: usize,
    outputs: usize,
}

pub fn read_matrix(matrix: Word) -> Read<LiteralValue> {
    match read_first_matrix(matrix)? {
        (value, None) => Ok(value),
        (_, Some(extra)) => Err(Problem::new(extra, "this row is one more than the header announces").into()),
    }
}

/// The matrix or union that the numbers start with, and the line after it.
pub fn read_first_matrix(matrix: Word) -> Read<(LiteralValue, Option<Span>)> {
    let lines = lines(matrix)?;
    let ends_early = || Problem::new(lines.last().map_or(matrix.span, |line| line.span), "the matrix ends too early");
    let mut rest = lines.iter().peekable();
    let count = rest.next_if(|line| line.numbers.len() == 1).map_or(Some(1), |line| line.numbers[0].to_usize());
    let mut common = None;
    let mut disjuncts = Vec::new();
    for _ in 0..count.ok_or_else(ends_early)? {
        let line = rest.next().ok_or_else(ends_early)?;
        let (rows, existentials, shape) = header(line)?;
        if *common.get_or_insert(shape) != shape {
            return Err(Problem::new(line.span, "the matrices of a union need the same dimensions").into());
        }
        let dims = shape.parameters + shape.inputs + shape.outputs;
        let mut conjunct = Conjunct::universe(dims + existentials);
        for _ in 0..rows {
            add_row(&mut conjunct, rest.next().ok_or_else(ends_early)?, shape)?;
        }
        disjuncts.extend(conjunct.project_out(dims..dims + existentials).simplified());
    }
    let Shape { parameters, inputs, outputs } = common.ok_or_else(ends_early)?;
    let tuple = |length| Tuple::flat(None, vec![None; length]);
    let space = if inputs == 0 { Space::set(tuple(outputs)) } else { Space::map(tuple(inputs), tuple(outputs)) };
    let names = (0..parameters).map(|index| Name::from(format!("p{index}"))).collect();
    let union = Union::new(names, vec![Relation::new(space, parameters, disjuncts)]);
    let value = if inputs == 0 { LiteralValue::Set(union) } else { LiteralValue::Map(union) };
    Ok((value, rest.next().map(|line| line.span)))
}

/// The lines that hold numbers.
fn lines(matrix: Word) -> Result<Vec<Line>, Problem> {
    let mut lines = Vec::new();
    let mut start = matrix.span.start;
    for line in matrix.text.split('\n') {
        let text = line.trim_end();
        let span = Span::new(start, start + text.len());
        let numbers: Result<Vec<Int>, _> = text.split_whitespace().map(str::parse).collect();
        let numbers = numbers.map_err(|_| Problem::new(span, "the entries of a matrix need spaces between them"))?;
        if !numbers.is_empty() {
            lines.push(Line { numbers, span });
        }
        start += line.len() + 1;
    }
    Ok(lines)
}

/// The number of rows, the number of existentials, and the shape.
fn header(line: &Line) -> Result<(usize, usize, Shape), Problem> {
    let sizes: Option<Vec<usize>> = line.numbers.iter().map(Int::to_usize).collect();
    match sizes.unwrap_or_default()[..] {
        [_, ref widths @ ..] if widths.iter().any(|&width| width > MAX_COLUMNS) => {
            Err(Problem::new(line.span, format!("a matrix can have at most {MAX_COLUMNS} columns")))
        }
        [rows, columns] if columns >= 2 => Ok((rows, 0, Shape { parameters: 0, inputs: 0, outputs: columns - 2 })),
        [rows, columns, outputs, inputs, existentials, parameters]
            if columns == outputs + inputs + existentials + parameters + 2 =>
        {
            Ok((rows, existentials, Shape { parameters, inputs, outputs }))
        }
        _ => Err(Problem::new(line.span, "two numbers in a row start a matrix, but this is no matrix header").with_help(
            "write `rows columns`, or `rows columns outputs inputs existentials parameters`, with two columns more than variables",
        )),
    }
}

fn add_row(conjunct: &mut Conjunct, line: &Line, shape: Shape) -> Result<(), Problem> {
    let width = conjunct.dims() + 2;
    if line.numbers.len() != width {
        return Err(Problem::new(line.span, format!("this row has {} entries, not {width}", line.numbers.len())));
    }
    let (outputs, rest) = line.numbers[1..width - 1].split_at(shape.outputs);
    let (inputs, rest) = rest.split_at(shape.inputs);
    let (existentials, parameters) = rest.split_at(rest.len() - shape.parameters);
    let mut row = Row::from_coefficients([parameters, inputs, outputs, existentials].concat());
    row.set_offset(line.numbers[width - 1].clone());
    match line.numbers[0].to_i64() {
        Some(0) => conjunct.add_equality(row),
        Some(1) => conjunct.add_inequality(row),
        _ => return Err(Problem::new(line.span, "a row starts with 0 for an equality, or 1 for an inequality")),
    }
    Ok(())
}
