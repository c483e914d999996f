//! Writes piecewise quasi-polynomials and folds in isl's notation, with iscc's conventions: a
//! polynomial stands in rising powers of its last column, with polynomials in the earlier columns
//! as coefficients, and a sum stands in parentheses.

use std::fmt::Write;

use zpoly_sets::count::{Coordinates, Fold, Formula, Monomial, Piece, Piecewise, Quasi};
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::set::{Conjunct, Extreme, Space};

use super::names::{Columns, Names, summand_sign};
use super::{Clause, write_literal, write_separated, write_space, write_variables};

/// A formula that has a spelling.
pub trait Spelled: Formula {
    /// `max` or `min`, if it is a fold.
    fn fold_name(&self) -> Option<&'static str> {
        None
    }

    fn write(&self, out: &mut String, names: &Names) {
        out.extend(self.fold_name().into_iter().flat_map(|name| [name, "("]));
        write_separated(out, ", ", self.functions(), |out, function| write_quasi(out, function, names));
        out.extend(self.fold_name().map(|_| ")"));
    }
}

impl Spelled for Quasi {}

impl Spelled for Fold {
    fn fold_name(&self) -> Option<&'static str> {
        Some(if self.extreme() == Extreme::Greatest { "max" } else { "min" })
    }
}

pub fn write_function<T: Spelled>(out: &mut String, function: &Piecewise<T>) {
    write_pieces(out, function, |out, value, space, names| {
        if !space.is_params() {
            write_variables(out, space, names);
            out.push_str(" -> ");
        }
        value.write(out, names);
    });
}

/// Writes `[n] -> { [(n)/2, (0)] : n >= 0 }`.
pub fn write_vertex(out: &mut String, vertex: &Piecewise<Coordinates>) {
    write_pieces(out, vertex, |out, point, space, names| {
        write_space(out, space, &mut |out, position, _| {
            let coordinate = point.functions()[position].polynomial();
            out.push('(');
            Columns { names, floors: &[] }.write_affine(out, &coordinate.as_affine().unwrap_or_default());
            out.push(')');
            if !coordinate.denominator().is_one() {
                _ = write!(out, "/{}", coordinate.denominator());
            }
        });
    });
}

/// Writes a literal, in which `head` writes what each piece has before its constraints.
fn write_pieces<T: Formula>(out: &mut String, function: &Piecewise<T>, head: impl Fn(&mut String, &T, &Space, &Names)) {
    write_literal(out, function.params(), function.parts(), |out, part| {
        let names = Names::new(function.params(), &part.space);
        write_separated(out, "; ", &part.pieces, |out, Piece { domain, value }| {
            head(out, value, &part.space, &names);
            write_domain(out, domain, &names);
        });
    });
}

/// Writes ` : ` and the constraints, if there are any.
pub fn write_domain(out: &mut String, domain: &[Conjunct], names: &Names) {
    Clause { definitions: Vec::new(), disjuncts: domain.iter().collect() }.write_condition(out, names);
}

fn write_quasi(out: &mut String, function: &Quasi, names: &Names) {
    match (function.infinity(), function.polynomial().terms()) {
        (Some(infinity), _) => _ = write!(out, "{infinity}"),
        (None, []) => out.push('0'),
        (None, terms) => {
            let columns = Columns { names, floors: function.floors() };
            Writer { columns, denominator: function.polynomial().denominator() }.write_factor(out, terms, 0, true);
        }
    }
}

type Terms<'t> = &'t [(Monomial, Int)];

/// Its methods take terms that share their first `depth` columns, and write them without those.
struct Writer<'a> {
    columns: Columns<'a>,
    denominator: &'a Int,
}

impl Writer<'_> {
    /// Writes a sum in parentheses, or a product after its sign.
    fn write_factor(&self, out: &mut String, terms: Terms, depth: usize, is_first: bool) {
        if summands(terms, depth).nth(1).is_none() {
            return self.write_product(out, terms, depth, is_first);
        }
        out.push_str(if is_first { "(" } else { " + (" });
        for (index, summand) in summands(terms, depth).enumerate() {
            self.write_product(out, summand, depth, index == 0);
        }
        out.push(')');
    }

    /// The terms have the same power of their next column.
    fn write_product(&self, out: &mut String, terms: Terms, depth: usize, is_first: bool) {
        let (monomial, coefficient) = &terms[0];
        let (column, power) = leading_power(monomial, depth);
        if terms.len() > 1 || monomial.len() > depth + power {
            self.write_factor(out, terms, depth + power, is_first);
            out.push_str(" * ");
        } else {
            out.push_str(summand_sign(is_first, coefficient.is_negative()));
            let magnitude = Ratio::new(coefficient.abs(), self.denominator.clone());
            if column.is_none() || magnitude != Ratio::ONE {
                _ = write!(out, "{magnitude}{}", if column.is_some() { " * " } else { "" });
            }
        }
        if let Some(column) = column {
            self.columns.write_column(out, column as usize);
        }
        if power > 1 {
            _ = write!(out, "^{power}");
        }
    }
}

fn summands(terms: Terms, depth: usize) -> impl Iterator<Item = Terms> {
    terms.chunk_by(move |a, b| leading_power(&a.0, depth) == leading_power(&b.0, depth))
}

/// The column at `depth`, and its power.
fn leading_power(monomial: &Monomial, depth: usize) -> (Option<u32>, usize) {
    let column = monomial.get(depth).copied();
    (column, monomial[depth..].iter().take_while(|&&other| Some(other) == column).count())
}
