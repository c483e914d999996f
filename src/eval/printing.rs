//! Any value in the calculator's own notation, in isl's style or in the readable one.
//!
//! The language needs this text itself, for strings and messages. The other formats are in `render`.

use zpoly_fortran::report;
use zpoly_notation::print::literal::Literal;
use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::{Group, Role, Sign, Sink};
use zpoly_notation::print::tree::{write_block, write_flow};
use zpoly_notation::prose::printable;
use zpoly_notation::readable::{self, Spelling};
use zpoly_scop::summary;
use zpoly_sets::budget;
use zpoly_sets::count::Number;
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::value::Value;

/// A longer string is worth a look at the memory that is left.
const LONG_STRING: usize = 1 << 16;

/// How values are written.
#[derive(Clone, Copy)]
pub struct Manner {
    pub spelling: Spelling,
    /// Whether the count `{ 10 }` is written `10`.
    pub has_bare_numbers: bool,
}

impl Manner {
    /// As iscc prints.
    pub const ISL: Manner = Manner { spelling: Spelling::Isl, has_bare_numbers: false };
    /// As a terminal shows it.
    pub const FOR_PEOPLE: Manner = Manner { spelling: Spelling::Readable, has_bare_numbers: true };

    /// The manner of a table's cells.
    pub fn of(spelling: Spelling) -> Manner {
        if spelling == Spelling::Isl { Manner::ISL } else { Manner::FOR_PEOPLE }
    }
}

impl Value {
    /// The value in iscc's notation.
    pub fn text(&self) -> Result<String> {
        let mut text = String::new();
        self.write(&mut text, Manner::ISL).map(|()| text)
    }

    /// What a statement with this value prints, without the last newline.
    pub fn result_text(&self) -> Result<String> {
        let mut text = String::new();
        self.write_result(&mut text, Manner::ISL).map(|()| text)
    }

    /// What [`Self::write_result`] writes, with its structure.
    pub fn phrase(&self, manner: Manner) -> Result<Phrase> {
        let mut phrase = Phrase::default();
        self.write_result(&mut phrase, manner).map(|()| phrase)
    }

    /// The value of a number, or of a count or a bound without parameters.
    pub fn bare_number(&self) -> Option<Number> {
        match self {
            Value::Integer(integer) => Some(Number::Finite(integer.clone().into())),
            Value::Fraction(fraction) => Some(Number::Finite(fraction.clone())),
            Value::Polynomial(count) => count.as_number(),
            Value::Fold(bound) => bound.as_number(),
            _ => None,
        }
    }

    /// Writes the form of a statement's result, which may take several lines, without the last newline.
    pub fn write_result(&self, out: &mut dyn Sink, manner: Manner) -> Result<()> {
        match self {
            // An empty line follows the block, as in iscc.
            Value::Tree(tree) => write_block(out, tree)?,
            Value::Procedure(function) => out.put(Role::Source, &function.definition(&function.name)),
            Value::Assignment(verdict) => {
                let mut text = String::new();
                report::write(&mut text, verdict, manner.spelling)?;
                out.put(Role::Plain, &text);
            }
            Value::Scop(scop) => {
                self.write(out, manner)?;
                for line in scop.remarks() {
                    out.put(Role::Plain, &format!("\n  {}", printable(line)));
                }
            }
            _ => self.write(out, manner)?,
        }
        Ok(())
    }

    /// Writes the form that stands inside lists and strings, and that reads back if any does.
    pub fn write(&self, out: &mut dyn Sink, manner: Manner) -> Result<()> {
        match self {
            _ if manner.has_bare_numbers
                && let Some(number) = self.bare_number() =>
            {
                out.number(&number)
            }
            Value::Integer(integer) => out.integer(integer),
            Value::Fraction(fraction) => out.ratio(fraction),
            Value::Boolean(truth) => out.put(Role::Keyword, if *truth { "True" } else { "False" }),
            Value::String(text) => write_string(out, text)?,
            Value::List(items) => write_list(out, items, manner)?,
            Value::Procedure(function) => out.put(Role::Source, &function.name),
            Value::Set(union) | Value::Map(union) => write_union(out, union, manner)?,
            Value::FunctionMap(function) => write_literal(out, Literal::FunctionMap(function), manner)?,
            Value::RationalSet(set) | Value::RationalMap(set) => write_literal(out, Literal::Rational(set), manner)?,
            Value::Polynomial(function) => write_literal(out, Literal::Polynomial(function), manner)?,
            Value::Fold(function) => write_literal(out, Literal::Fold(function), manner)?,
            // Without the parentheses, `read` would stop after the first literal.
            Value::Quotient(quotient) => {
                for (part, after) in [(quotient.numerator()?, " / "), (quotient.denominator()?, "")] {
                    out.open(Group::Parentheses);
                    write_literal(out, Literal::Polynomial(&part), manner)?;
                    out.close(Group::Parentheses);
                    out.put(Role::Plain, after);
                }
            }
            Value::Vertex(vertex) => write_literal(out, Literal::Vertex(vertex), manner)?,
            Value::Tree(tree) => write_flow(out, tree)?,
            Value::Scop(scop) => out.put(Role::Plain, &summary(scop)),
            Value::Assignment(verdict) => out.put(Role::Source, &format!("section(\"{}\")", verdict.assignment.text)),
            Value::Explanation(explanation) => out.put(Role::Plain, &explanation.text_lines(usize::MAX).join("\n")),
            Value::Report(report) => out.put(Role::Plain, report.0.trim_end_matches('\n')),
            Value::View(view) => {
                out.put(Role::Keyword, &format!("{} ", view.shape.word()));
                view.value.write(out, Manner::ISL)?;
            }
        }
        Ok(())
    }
}

/// An empty set prints as `{ }` even if it was written `{ S[i] : false }`, as it is in a saved script.
fn write_union(out: &mut dyn Sink, union: &Union, manner: Manner) -> Result<()> {
    let normal = union.normal_form()?;
    match normal.parts() {
        [only] if only.disjuncts().is_empty() => {
            write_literal(out, Literal::Union(&normal.with_parts([only.clone()])), manner)
        }
        _ => write_literal(out, Literal::Union(&normal), manner),
    }
}

fn write_literal(out: &mut dyn Sink, literal: Literal, manner: Manner) -> Result<()> {
    match manner.spelling {
        Spelling::Isl => out.literal(literal),
        Spelling::Readable => out.append(&readable::phrase(literal)?),
    }
    Ok(())
}

fn write_string(out: &mut dyn Sink, text: &str) -> Result<()> {
    if text.len() > LONG_STRING {
        // All that is written may have to move to a place of twice the size.
        budget::reserve(2 * (out.bytes() + text.len()))?;
    }
    ["\"", text, "\""].into_iter().for_each(|part| out.put(Role::String, part));
    Ok(())
}

fn write_list(out: &mut dyn Sink, items: &[Value], manner: Manner) -> Result<()> {
    out.open(Group::List);
    for (position, item) in items.iter().enumerate() {
        budget::check()?;
        if position > 0 {
            out.sign(Sign::Comma);
        }
        item.write(out, manner)?;
    }
    out.close(Group::List);
    Ok(())
}
