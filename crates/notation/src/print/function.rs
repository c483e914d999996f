//! Writes piecewise quasi-polynomials and folds in isl's notation, with iscc's conventions: a
//! polynomial stands in rising powers of its last column, with polynomials in the earlier columns
//! as coefficients, and a sum stands in parentheses.

use zpoly_sets::count::{Coordinates, Fold, Formula, Monomial, Number, Piece, Piecewise, Quasi};
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::set::{Conjunct, Extreme, Space};

use super::names::{Columns, Names};
use super::sink::{Group, Role, Sign, Sink, join};
use super::{Clause, write_literal, write_space, write_variables};

/// A formula that has a spelling.
pub trait Spelled: Formula {
    /// `max` or `min`, if it is a fold.
    fn fold_name(&self) -> Option<&'static str> {
        None
    }

    fn write(&self, out: &mut impl Sink, names: &Names) {
        if let Some(name) = self.fold_name() {
            out.put(Role::Word, name);
            out.open(Group::Parentheses);
        }
        join(out, Sign::Comma, self.functions(), |out, function| write_quasi(out, function, names));
        if self.fold_name().is_some() {
            out.close(Group::Parentheses);
        }
    }
}

impl Spelled for Quasi {}

impl Spelled for Fold {
    fn fold_name(&self) -> Option<&'static str> {
        Some(if self.extreme() == Extreme::Greatest { "max" } else { "min" })
    }
}

pub fn write_function<T: Spelled>(out: &mut impl Sink, function: &Piecewise<T>) {
    write_pieces(out, function, |out, value, space, names| {
        if !space.is_params() {
            write_variables(out, space, names);
            out.sign(Sign::Arrow);
        }
        value.write(out, names);
    });
}

/// Writes `[n] -> { [(n)/2, (0)] : n >= 0 }`.
pub fn write_vertex(out: &mut impl Sink, vertex: &Piecewise<Coordinates>) {
    write_pieces(out, vertex, |out, point, space, names| {
        write_space(out, space, &mut |out, position, _| {
            let coordinate = point.functions()[position].polynomial();
            let is_fraction = !coordinate.denominator().is_one();
            if is_fraction {
                out.open(Group::Fraction);
            }
            Columns { names, floors: &[] }.write_in_parentheses(out, &coordinate.as_affine().unwrap_or_default());
            if is_fraction {
                out.over(coordinate.denominator());
            }
        });
    });
}

/// Writes a literal, in which `head` writes what each piece has before its constraints.
fn write_pieces<S: Sink, T: Formula>(out: &mut S, function: &Piecewise<T>, head: impl Fn(&mut S, &T, &Space, &Names)) {
    write_literal(out, function.params(), function.parts(), |out, part| {
        let names = Names::new(function.params(), &part.space);
        join(out, Sign::Semicolon, &part.pieces, |out, Piece { domain, value }| {
            head(out, value, &part.space, &names);
            write_domain(out, domain, &names);
        });
    });
}

/// Writes ` : ` and the constraints, if there are any.
pub fn write_domain(out: &mut impl Sink, domain: &[Conjunct], names: &Names) {
    clause(domain).write_condition(out, names);
}

/// The constraints, if there are any.
pub fn domain_text(domain: &[Conjunct], names: &Names) -> Option<String> {
    clause(domain).condition(names)
}

fn clause(domain: &[Conjunct]) -> Clause<'_> {
    Clause { definitions: Vec::new(), disjuncts: domain.iter().collect() }
}

fn write_quasi(out: &mut impl Sink, function: &Quasi, names: &Names) {
    match (function.infinity(), function.polynomial().terms()) {
        (Some(infinity), _) => out.number(&Number::Infinite(infinity)),
        (None, []) => out.integer(&Int::ZERO),
        (None, terms) => {
            let columns = Columns { names, floors: function.floors() };
            Writer { columns, denominator: function.polynomial().denominator() }.write_factor(out, terms, 0, true);
        }
    }
}

type Terms<'t> = &'t [(Monomial, Int)];

/// Writes a polynomial in Horner-like form. A monomial lists its columns from the last to the first. The `terms` of
/// a call agree in their first `depth` columns, which the caller writes as a common factor.
struct Writer<'a> {
    columns: Columns<'a>,
    denominator: &'a Int,
}

impl Writer<'_> {
    /// Writes a sum in parentheses, or a product after its sign.
    fn write_factor(&self, out: &mut impl Sink, terms: Terms, depth: usize, is_first: bool) {
        if summands(terms, depth).nth(1).is_none() {
            return self.write_product(out, terms, depth, is_first);
        }
        out.summand_sign(is_first, false);
        out.open(Group::Parentheses);
        for (index, summand) in summands(terms, depth).enumerate() {
            self.write_product(out, summand, depth, index == 0);
        }
        out.close(Group::Parentheses);
    }

    /// The terms have the same power of their next column.
    fn write_product(&self, out: &mut impl Sink, terms: Terms, depth: usize, is_first: bool) {
        let (monomial, coefficient) = &terms[0];
        let (column, power) = leading_power(monomial, depth);
        if terms.len() > 1 || monomial.len() > depth + power {
            self.write_factor(out, terms, depth + power, is_first);
            out.sign(Sign::Times);
        } else {
            out.summand_sign(is_first, coefficient.is_negative());
            let magnitude = Ratio::new(coefficient.abs(), self.denominator.clone());
            if column.is_none() || magnitude != Ratio::ONE {
                out.ratio(&magnitude);
                if column.is_some() {
                    out.sign(Sign::Times);
                }
            }
        }
        if let Some(column) = column {
            self.columns.write_column(out, column as usize);
        }
        out.exponent(power);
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
