//! SMT-LIB 2: one `define-fun` for each space, whose arguments are the parameters and the coordinates.
//!
//! A `!` is no part of a user's name, so names with one never clash with those.

use rustc_hash::FxHashSet;
use zpoly_notation::print::dialect::sides;
use zpoly_notation::print::function::Spelled;
use zpoly_notation::print::names::Names;
use zpoly_sets::budget;
use zpoly_sets::count::{Part, Piece, Piecewise, Polynomial, Quasi};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Floor, Name, Space, Tuple, Union};

use super::rationals::constraints;
use crate::eval::Value;

/// The words of SMT-LIB and of z3 that an argument must not hide.
const RESERVED: &str = "_ abs and as distinct div exists false forall ite lambda let match mod not or par \
                        to_real true xor BINARY DECIMAL HEXADECIMAL NUMERAL STRING";

/// `None` if the value, or an item of it, has no form here.
pub fn written(value: &Value) -> Result<Option<String>> {
    let mut script = Script::default();
    Ok(script.add(value)?.then(|| script.definitions.join("\n")))
}

#[derive(Default)]
struct Script {
    definitions: Vec<String>,
    names: FxHashSet<String>,
}

impl Script {
    /// Tells whether the value has a form.
    fn add(&mut self, value: &Value) -> Result<bool> {
        match value {
            _ if let Some(union) = value.as_union() => self.add_union(&union.normal_form()?, "Int")?,
            Value::RationalSet(rational) | Value::RationalMap(rational) => {
                self.add_union(&constraints(&rational.with_empty_parts()), "Real")?
            }
            Value::Polynomial(function) => self.add_function(function)?,
            Value::Fold(function) => self.add_function(function)?,
            Value::Integer(integer) => self.define("value", &Space::params(), &[], "Int", "Int", numeral(integer)),
            Value::Fraction(it) => {
                let body = format!("(/ (to_real {}) {}.0)", numeral(it.numerator()), it.denominator());
                self.define("value", &Space::params(), &[], "Int", "Real", body);
            }
            Value::Boolean(truth) => self.define("value", &Space::params(), &[], "Int", "Bool", truth.to_string()),
            Value::List(items) => return items.iter().try_fold(true, |all, item| Ok(all && self.add(item)?)),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Names the function after its tuples: `in_S`, `in_S_to_A`, `value_S`, and `in_S!2` if that is taken.
    fn define(&mut self, role: &str, space: &Space, arguments: &[String], sort: &str, result: &str, body: String) {
        let named = |tuple: &Tuple| tuple.name().map(|name| name.replace('\'', "!"));
        let stem = match (space.input().map(named), space.output().and_then(named)) {
            (Some(None), None) => format!("{role}_map"),
            (Some(from), to) => format!("{role}_{}_to_{}", from.unwrap_or_default(), to.unwrap_or_default()),
            (None, Some(name)) => format!("{role}_{name}"),
            (None, None) if role == "in" => "in_set".into(),
            (None, None) => role.into(),
        };
        let mut name = stem.clone();
        if self.names.contains(&name) {
            name = format!("{stem}!{}", self.definitions.len());
        }
        let arguments: Vec<_> = arguments.iter().map(|argument| format!("({argument} {sort})")).collect();
        self.definitions.push(format!("(define-fun {name} ({}) {result} {body})", arguments.join(" ")));
        self.names.insert(name);
    }

    fn add_union(&mut self, union: &Union, sort: &str) -> Result<()> {
        for part in union.parts() {
            self.add_predicate(union.params(), part.space(), part.disjuncts(), sort)?;
        }
        let empty_spaces = without_parts(union.spaces(), |space| union.part(space).is_some());
        empty_spaces.iter().try_for_each(|space| self.add_predicate(union.params(), space, &[], sort))
    }

    fn add_predicate(&mut self, params: &[Name], space: &Space, disjuncts: &[Conjunct], sort: &str) -> Result<()> {
        let arguments = symbols(params, space);
        self.define("in", space, &arguments, sort, "Bool", disjunction(disjuncts, &arguments)?);
        Ok(())
    }

    fn add_function<T: Spelled>(&mut self, function: &Piecewise<T>) -> Result<()> {
        for Part { space, pieces } in function.parts() {
            self.add_pieces(function, space, pieces)?;
        }
        let empty_spaces = without_parts(function.spaces(), |space| function.part(space).is_some());
        empty_spaces.iter().try_for_each(|space| self.add_pieces(function, space, &[]))
    }

    /// The result is a `Real` if some coefficient is a fraction. A partial function also gets the predicate `defined`,
    /// and elsewhere a value of which nothing is known.
    fn add_pieces<T: Spelled>(&mut self, function: &Piecewise<T>, space: &Space, pieces: &[Piece<T>]) -> Result<()> {
        let arguments = symbols(function.params(), space);
        let mut candidates = pieces.iter().flat_map(|piece| piece.value.functions());
        let is_real = candidates.any(|candidate| !candidate.polynomial().denominator().is_one());
        let (sort, zero) = if is_real { ("Real", "0.0") } else { ("Int", "0") };
        let (mut body, mut domains) = (String::new(), Vec::new());
        for piece in pieces {
            let candidates = piece.value.functions().iter().map(|it| quasi(it, &arguments, is_real));
            let better = if piece.value.fold_name() == Some("min") { "<=" } else { ">=" };
            let best = |a, b| format!("(let ((a! {a}) (b! {b})) (ite ({better} a! b!) a! b!))");
            let value = candidates.collect::<Result<Vec<_>>>()?.into_iter().reduce(best).unwrap_or_default();
            let domain = disjunction(&piece.domain, &arguments)?;
            body += &format!("(ite {domain} {value} ");
            domains.push(domain);
        }
        let outside = if function.is_partial() {
            self.define("defined", space, &arguments, "Int", "Bool", applied("or", "false", domains));
            self.unknown(&arguments, sort)
        } else {
            zero.into()
        };
        self.define("value", space, &arguments, "Int", sort, body + &outside + &")".repeat(pieces.len()));
        Ok(())
    }

    /// Declares a function without a definition, and gives its value at `arguments`.
    fn unknown(&mut self, arguments: &[String], sort: &str) -> String {
        let name = format!("undefined!{}", self.definitions.len());
        self.definitions.push(format!("(declare-fun {name} ({}) {sort})", vec!["Int"; arguments.len()].join(" ")));
        if arguments.is_empty() { name } else { format!("({name} {})", arguments.join(" ")) }
    }
}

/// Those of a value's `spaces` that have no part. If it has no space at all, it is a function of the parameters.
fn without_parts(mut spaces: Vec<Space>, has_part: impl Fn(&Space) -> bool) -> Vec<Space> {
    spaces.extend(spaces.is_empty().then(Space::params));
    spaces.retain(|space| !has_part(space));
    spaces
}

fn symbols(params: &[Name], space: &Space) -> Vec<String> {
    let names = Names::new(params, space);
    let symbol = |name: &str| match name {
        _ if name.contains('\'') => format!("|{name}|"),
        _ if RESERVED.split(' ').any(|word| word == name) => format!("{name}!!"),
        _ => name.into(),
    };
    (0..names.dims()).map(|column| symbol(names.get(column))).collect()
}

fn numeral(integer: &Int) -> String {
    if integer.is_negative() { format!("(- {})", integer.abs()) } else { integer.to_string() }
}

/// `(operator a b ...)`, which needs at least two operands.
fn applied(operator: &str, neutral: &str, mut operands: Vec<String>) -> String {
    match operands.len() {
        0 => neutral.into(),
        1 => operands.remove(0),
        _ => format!("({operator} {})", operands.join(" ")),
    }
}

/// The numerator of `polynomial`.
fn sum(polynomial: &Polynomial, columns: &[String]) -> String {
    let terms = polynomial.terms().iter().rev().map(|(monomial, coefficient)| {
        let number = (!coefficient.is_one()).then(|| numeral(coefficient));
        applied("*", "1", number.into_iter().chain(monomial.iter().map(|&it| columns[it as usize].clone())).collect())
    });
    applied("+", "0", terms.collect())
}

/// What `body` makes of the symbols of all columns, inside a `let` for each floor. With a positive
/// divisor, `div` rounds down.
fn with_floors(arguments: &[String], floors: &[Floor], body: impl FnOnce(Vec<String>) -> String) -> String {
    let (mut columns, mut text) = (arguments.to_vec(), String::new());
    for (index, Floor { numerator, denominator }) in floors.iter().enumerate() {
        text += &format!("(let ((q!{index} (div {} {denominator}))) ", sum(&numerator.into(), &columns));
        columns.push(format!("q!{index}"));
    }
    text + &body(columns) + &")".repeat(floors.len())
}

fn disjunction(disjuncts: &[Conjunct], arguments: &[String]) -> Result<String> {
    let cases = disjuncts.iter().map(|set| budget::check().map(|()| conjunction(set, arguments)));
    Ok(applied("or", "false", cases.collect::<Result<_>>()?))
}

fn conjunction(set: &Conjunct, arguments: &[String]) -> String {
    with_floors(arguments, set.floors(), |mut columns| {
        let hidden: Vec<_> = (0..set.existentials()).map(|index| format!("e!{index}")).collect();
        columns.extend(hidden.iter().cloned());
        let compared = |sign: &str, row: &Row| {
            let (greater, lesser) = sides(row);
            format!("({sign} {} {})", sum(&(&lesser).into(), &columns), sum(&(&greater).into(), &columns))
        };
        let equalities = set.equalities().iter().map(|row| compared("=", row));
        let body = applied(
            "and",
            "true",
            equalities.chain(set.inequalities().iter().map(|row| compared("<=", row))).collect(),
        );
        let bound: Vec<_> = hidden.iter().map(|name| format!("({name} Int)")).collect();
        if bound.is_empty() { body } else { format!("(exists ({}) {body})", bound.join(" ")) }
    })
}

fn quasi(function: &Quasi, arguments: &[String], is_real: bool) -> Result<String> {
    budget::check()?;
    if let Some(infinity) = function.infinity() {
        return Err(Error::invalid(format!("SMT-LIB has no number `{infinity}`")));
    }
    let numerator = with_floors(arguments, function.floors(), |columns| sum(function.polynomial(), &columns));
    Ok(if is_real { format!("(/ (to_real {numerator}) {}.0)", function.polynomial().denominator()) } else { numerator })
}
