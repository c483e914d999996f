//! Quasi-affine integer expressions and conditions, as trees.
//!
//! Their variables are columns: the parameters, then the counters of the loops around them. Constants
//! are folded as a tree is built. [`cases`](super::cases) turns a tree into sets.

use std::rc::Rc;

use zpoly_sets::num::{Int, Row};

use crate::from_c::syntax::Binary;
use crate::from_c::types::IntegerType;

/// An affine form plus multiples of atoms.
#[derive(Clone, PartialEq, Eq)]
pub struct Term {
    pub linear: Row,
    /// No factor is zero, and no atom comes twice.
    pub atoms: Vec<(Int, Rc<Atom>)>,
}

#[derive(PartialEq, Eq)]
pub enum Atom {
    /// Division by a positive number, rounded down.
    Floor(Term, Int),
    /// Division by a positive number, rounded towards zero as in C.
    Quotient(Term, Int),
    /// The greater of two is the negated least of their negations.
    Least(Term, Term),
    Choice(Condition, Term, Term),
    /// `&`, `|` or `^`, in two's complement.
    Bitwise(Binary, Term, Term),
    /// The product of a signed `<<`. It wraps around if it has bounds, and else is taken not to overflow.
    Shifted(Term, IntegerType),
    /// 1 where the term is not zero, and else 0.
    IsNonzero(Term),
    /// The value of this type that is congruent to the term.
    Wrapped(Term, IntegerType),
}

#[derive(Clone, PartialEq, Eq)]
pub enum Condition {
    Constant(bool),
    AtLeastZero(Term),
    Zero(Term),
    Not(Rc<Condition>),
    And(Rc<Condition>, Rc<Condition>),
}

impl From<Row> for Term {
    fn from(linear: Row) -> Term {
        Term { linear, atoms: Vec::new() }
    }
}

impl From<Int> for Term {
    fn from(constant: Int) -> Term {
        Row::constant(constant).into()
    }
}

impl From<Atom> for Term {
    fn from(atom: Atom) -> Term {
        Term { linear: Row::zero(), atoms: vec![(Int::ONE, Rc::new(atom))] }
    }
}

impl Term {
    pub fn as_linear(&self) -> Option<&Row> {
        self.atoms.is_empty().then_some(&self.linear)
    }

    pub fn as_constant(&self) -> Option<Int> {
        self.as_linear().filter(|row| row.is_constant()).map(Row::offset)
    }

    pub fn plus(&self, other: &Term) -> Term {
        let mut sum = Term { linear: &self.linear + &other.linear, atoms: self.atoms.clone() };
        for (factor, atom) in &other.atoms {
            match sum.atoms.iter_mut().find(|(_, known)| known == atom) {
                Some((known, _)) => *known = &*known + factor,
                None => sum.atoms.push((factor.clone(), atom.clone())),
            }
        }
        sum.atoms.retain(|(factor, _)| !factor.is_zero());
        sum
    }

    pub fn times(&self, factor: &Int) -> Term {
        let atoms = self.atoms.iter().filter(|_| !factor.is_zero()).map(|(old, atom)| (old * factor, atom.clone()));
        Term { linear: self.linear.scaled(factor), atoms: atoms.collect() }
    }

    pub fn negated(&self) -> Term {
        self.times(&-Int::ONE)
    }

    pub fn minus(&self, other: &Term) -> Term {
        self.plus(&other.negated())
    }

    /// `divisor` is positive.
    pub fn floor(self, divisor: Int) -> Term {
        match self.as_constant() {
            Some(value) => value.div_floor(&divisor).into(),
            None => Atom::Floor(self, divisor).into(),
        }
    }

    /// C's `/`. `divisor` is not zero.
    pub fn quotient(self, divisor: &Int) -> Term {
        let by_magnitude: Term = match self.as_constant() {
            Some(value) if value.is_negative() => value.div_ceil(&divisor.abs()).into(),
            Some(value) => value.div_floor(&divisor.abs()).into(),
            None => Atom::Quotient(self, divisor.abs()).into(),
        };
        if divisor.is_negative() { by_magnitude.negated() } else { by_magnitude }
    }

    pub fn least(self, other: Term) -> Term {
        match self.minus(&other).as_constant() {
            Some(excess) if excess.is_positive() => other,
            Some(_) => self,
            None => Atom::Least(self, other).into(),
        }
    }

    pub fn greatest(self, other: Term) -> Term {
        self.negated().least(other.negated()).negated()
    }

    /// `condition ? then : otherwise`. The macros `min` and `max` expand to this, and are recognised.
    pub fn choice(condition: Condition, then: Term, otherwise: Term) -> Term {
        let is_test_of = |gap: Term| {
            condition == Condition::at_least_zero(gap.minus(&Int::ONE.into()))
                || condition == Condition::at_least_zero(gap)
        };
        match condition {
            Condition::Constant(true) => then,
            Condition::Constant(false) => otherwise,
            _ if is_test_of(otherwise.minus(&then)) => then.least(otherwise),
            _ if is_test_of(then.minus(&otherwise)) => then.greatest(otherwise),
            _ => Atom::Choice(condition, then, otherwise).into(),
        }
    }

    pub fn wrapped(self, of_type: IntegerType) -> Term {
        match self.as_constant() {
            Some(value) => of_type.wrapped(&value).into(),
            None => Atom::Wrapped(self, of_type).into(),
        }
    }

    pub fn uses(&self, column: usize) -> bool {
        self.linear.uses(column) || self.has_atom(&|atom| atom.terms().iter().any(|term| term.linear.uses(column)))
    }

    /// Whether one of the atoms in it, at any depth, passes `test`.
    fn has_atom(&self, test: &dyn Fn(&Atom) -> bool) -> bool {
        self.atoms.iter().any(|(_, atom)| test(atom) || atom.terms().iter().any(|term| term.has_atom(test)))
    }
}

impl Atom {
    /// The terms directly inside it.
    fn terms(&self) -> Vec<&Term> {
        match self {
            Atom::Floor(term, _)
            | Atom::Quotient(term, _)
            | Atom::Wrapped(term, _)
            | Atom::Shifted(term, _)
            | Atom::IsNonzero(term) => {
                vec![term]
            }
            Atom::Least(a, b) | Atom::Bitwise(_, a, b) => vec![a, b],
            Atom::Choice(condition, then, otherwise) => [condition.terms(), vec![then, otherwise]].concat(),
        }
    }
}

impl Condition {
    pub fn at_least_zero(term: Term) -> Condition {
        term.as_constant().map_or(Condition::AtLeastZero(term), |value| Condition::Constant(!value.is_negative()))
    }

    pub fn zero(term: Term) -> Condition {
        term.as_constant().map_or(Condition::Zero(term), |value| Condition::Constant(value.is_zero()))
    }

    pub fn negated(self) -> Condition {
        match self {
            Condition::Constant(value) => Condition::Constant(!value),
            Condition::AtLeastZero(term) => Condition::AtLeastZero(term.negated().minus(&Int::ONE.into())),
            Condition::Not(inner) => Rc::unwrap_or_clone(inner),
            other => Condition::Not(Rc::new(other)),
        }
    }

    pub fn and(self, other: Condition) -> Condition {
        match (self, other) {
            (Condition::Constant(false), _) | (_, Condition::Constant(false)) => Condition::Constant(false),
            (Condition::Constant(true), only) | (only, Condition::Constant(true)) => only,
            (first, second) => Condition::And(Rc::new(first), Rc::new(second)),
        }
    }

    pub fn or(self, other: Condition) -> Condition {
        self.negated().and(other.negated()).negated()
    }

    /// Whether it plainly fails once `column` has gone far enough in the direction of `step`.
    pub fn obviously_bounds(&self, column: usize, step: &Int) -> bool {
        match self {
            Condition::And(a, b) => a.obviously_bounds(column, step) || b.obviously_bounds(column, step),
            Condition::AtLeastZero(term) => {
                let atoms = Term { linear: Row::zero(), ..term.clone() };
                term.linear.sign(column) == -step.signum() && !atoms.uses(column)
            }
            _ => false,
        }
    }

    /// Whether something in it that depends on `column` can wrap around.
    pub fn wraps_with(&self, column: usize) -> bool {
        let is_such = |atom: &Atom| matches!(atom, Atom::Wrapped(term, _) if term.uses(column));
        self.terms().iter().any(|term| term.has_atom(&is_such))
    }

    fn terms(&self) -> Vec<&Term> {
        match self {
            Condition::Constant(_) => Vec::new(),
            Condition::AtLeastZero(term) | Condition::Zero(term) => vec![term],
            Condition::Not(inner) => inner.terms(),
            Condition::And(a, b) => [a.terms(), b.terms()].concat(),
        }
    }
}
