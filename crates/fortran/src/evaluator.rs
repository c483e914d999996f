//! What is known while a statement is read. A named constant or a declared bound is evaluated when
//! a subscript first needs it, so that only the names that matter become parameters.

use rustc_hash::FxHashMap;
use zpoly_notation::is_notation_keyword;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use crate::declarations::{Type, Variables};
use crate::syntax::Expr;
use crate::unknowns::Unknowns;

/// How deep an expression may be, with the definitions of its names written out.
const DEEPEST: usize = 200;

/// Something that has one value throughout. Names are in lower case, and dimensions count from 0.
#[derive(PartialEq, Eq, Hash)]
pub enum Quantity {
    Scalar(String),
    Lower(String, usize),
    Upper(String, usize),
}

/// The index of a `forall` or an implied do, and its value.
pub type Binding<'a> = (&'a str, Row);

pub struct Evaluator<'a> {
    pub variables: &'a Variables<'a>,
    pub unknowns: Unknowns,
    /// The innermost is last.
    pub scope: Vec<Binding<'a>>,
    pub ranks: FxHashMap<*const Expr<'a>, usize>,
    known: FxHashMap<Quantity, Row>,
    depth: usize,
    /// The whole text in lower case, which a made-up name must not occur in.
    text: String,
}

impl<'a> Evaluator<'a> {
    pub fn new(variables: &'a Variables<'a>, text: &str) -> Evaluator<'a> {
        let (unknowns, scope, ranks, known) = Default::default();
        Evaluator { variables, unknowns, scope, ranks, known, depth: 0, text: text.to_lowercase() }
    }

    pub fn once(&mut self, quantity: Quantity, evaluate: impl FnOnce(&mut Self) -> Result<Row>) -> Result<Row> {
        if let Some(known) = self.known.get(&quantity) {
            return Ok(known.clone());
        }
        let value = self.in_declarations(evaluate)?;
        self.known.insert(quantity, value.clone());
        Ok(value)
    }

    /// Runs `work` where no index hides a name.
    pub fn in_declarations<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = std::mem::take(&mut self.scope);
        let outcome = work(self);
        self.scope = scope;
        outcome
    }

    /// Runs `work` with more indices.
    pub fn with<T>(&mut self, bindings: &[Binding<'a>], work: impl FnOnce(&mut Self) -> T) -> T {
        self.scope.extend_from_slice(bindings);
        let outcome = work(self);
        self.scope.truncate(self.scope.len() - bindings.len());
        outcome
    }

    /// Runs `work` on `expr`, unless that goes too deep.
    pub fn inside<T>(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        budget::check()?;
        if self.depth == DEEPEST {
            let cause = format!("`{}` is defined by itself, or more than {DEEPEST} operations deep", expr.text);
            return Err(Error::too_large(cause));
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    pub fn index(&self, name: &str) -> Option<&Row> {
        self.scope.iter().rfind(|(index, _)| index.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Whether `name` is an index, or a bound has needed it, which only an integer can be.
    pub fn is_in_use(&self, name: &str) -> bool {
        self.index(name).is_some() || self.known.contains_key(&Quantity::Scalar(name.to_lowercase()))
    }

    /// Fails if the declarations say that `name` is no integer.
    pub fn check_integer(&self, name: &str) -> Result<()> {
        match self.variables.stated_type(name) {
            None | Some(Type::Integer) => Ok(()),
            Some(_) => Err(not_integer(name)),
        }
    }

    pub fn scalar(&mut self, name: &str) -> Result<Row> {
        if let Some(value) = self.index(name) {
            return Ok(value.clone());
        }
        self.check_integer(name)?;
        self.once(Quantity::Scalar(name.to_lowercase()), |this| match this.variables.constant(name) {
            Some(value) => this.converted(value, &[]),
            // A parameter named `min` or `mod` would not read back.
            None if is_notation_keyword(name) => this.unknowns.parameter(&format!("{name}'")),
            None => this.unknowns.parameter(name),
        })
    }

    /// `name`, with primes until nothing else has it.
    pub fn unused(&self, mut name: String) -> String {
        while self.text.contains(&name) || self.unknowns.list.iter().any(|unknown| *unknown.name == name) {
            name.push('\'');
        }
        name
    }
}

pub fn constant(value: usize) -> Row {
    Row::constant(Int::from(value as i64))
}

pub fn not_integer(text: &str) -> Error {
    Error::invalid(format!("a subscript must be an integer, and `{text}` is not"))
}

pub fn not_affine(text: &str) -> Error {
    let help = "a bound may use `+`, `-`, `min`, `max`, `abs` and `size`, and `*`, `/` and `mod` with a constant";
    Error::invalid(format!("`{text}` is not affine")).with_help(help)
}

/// The error for a step or a dimension that has to be a constant.
pub fn no_constant(cause: String) -> Error {
    Error::invalid(cause).with_help("give its variables values, as in \"integer, parameter :: k = 2; ...\"")
}
