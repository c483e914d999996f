//! Expressions. The printer adds the parentheses that precedence calls for.

use zpoly_sets::num::Int;
use zpoly_sets::set::Name;

/// Types and declarators have the shapes of expressions in C, so they are held as such: `__typeof__(x)` is
/// a call, and `(*rows)[4]` a subscript.
#[derive(Clone, PartialEq, Eq)]
pub enum Expression {
    Number(Int),
    /// An identifier, a literal, the name of a type, or other text that is printed as it is.
    Word(Name),
    Prefix(Prefix, Box<Expression>),
    /// An operand, and `++`, `--` or `.member`.
    Postfix(Box<Expression>, Name),
    /// Operators of one precedence, applied from the left. A list keeps a long sum shallow.
    Chain(Box<Expression>, Vec<(Infix, Expression)>),
    /// `test ? value : test ? value : otherwise`
    Choice(Vec<[Expression; 2]>, Box<Expression>),
    Call(Name, Vec<Expression>),
    Subscript(Box<[Expression; 2]>),
    /// A type and an operand.
    Cast(Box<[Expression; 2]>),
    /// `{a, b}`
    Braces(Vec<Expression>),
    /// Parentheses that are there for the reader, or around text that may be a macro.
    Parentheses(Box<Expression>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefix {
    Minus,
    Not,
    Address,
    Pointer,
    /// Only in a declarator.
    RestrictedPointer,
    /// Only in `#if`.
    Defined,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Infix {
    Times,
    Divide,
    /// A division that is printed as a fraction, without blanks.
    Over,
    Remainder,
    Plus,
    Minus,
    ShiftLeft,
    ShiftRight,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    BitAnd,
    BitXor,
    And,
    Or,
    Assign,
    AddTo,
    SubtractFrom,
    MultiplyBy,
}

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Assignment,
    Choice,
    Or,
    And,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

impl Infix {
    pub(super) fn precedence(self) -> Precedence {
        match self {
            Infix::Times | Infix::Divide | Infix::Over | Infix::Remainder => Precedence::Product,
            Infix::Plus | Infix::Minus => Precedence::Sum,
            Infix::Less | Infix::AtMost | Infix::Greater | Infix::AtLeast => Precedence::Order,
            Infix::Equal => Precedence::Equality,
            Infix::ShiftLeft | Infix::ShiftRight => Precedence::Shift,
            Infix::BitAnd => Precedence::BitAnd,
            Infix::BitXor => Precedence::BitXor,
            Infix::And => Precedence::And,
            Infix::Or => Precedence::Or,
            Infix::Assign | Infix::AddTo | Infix::SubtractFrom | Infix::MultiplyBy => Precedence::Assignment,
        }
    }
}

impl Expression {
    pub fn word(text: impl Into<Name>) -> Expression {
        Expression::Word(text.into())
    }

    pub fn number(value: impl Into<Int>) -> Expression {
        Expression::Number(value.into())
    }

    pub fn call(function: impl Into<Name>, arguments: impl Into<Vec<Expression>>) -> Expression {
        Expression::Call(function.into(), arguments.into())
    }

    /// A string literal.
    pub fn string(text: &str) -> Expression {
        let escaped = |character: char| match character {
            // `?` could start a trigraph.
            '"' | '\\' | '?' => format!("\\{character}"),
            _ if character.is_control() => character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            _ => character.into(),
        };
        Expression::word(format!("\"{}\"", text.chars().map(escaped).collect::<String>()))
    }

    pub fn prefixed(self, operator: Prefix) -> Expression {
        Expression::Prefix(operator, Box::new(self))
    }

    pub fn infix(self, operator: Infix, right: Expression) -> Expression {
        let continues = self.precedence() == operator.precedence() && self.precedence() != Precedence::Assignment;
        match self {
            Expression::Chain(first, mut rest) if continues => {
                rest.push((operator, right));
                Expression::Chain(first, rest)
            }
            left => Expression::Chain(Box::new(left), vec![(operator, right)]),
        }
    }

    pub fn subscript(self, index: Expression) -> Expression {
        Expression::Subscript(Box::new([self, index]))
    }

    pub fn member(self, name: &str) -> Expression {
        Expression::Postfix(Box::new(self), format!(".{name}").into())
    }

    /// `&self`, or `p` if this is `*p`.
    pub fn address(self) -> Expression {
        match self {
            Expression::Prefix(Prefix::Pointer, pointer) => *pointer,
            object => object.prefixed(Prefix::Address),
        }
    }

    pub fn cast(self, to: &str) -> Expression {
        Expression::Cast(Box::new([Expression::word(to), self]))
    }

    pub fn parenthesized(self) -> Expression {
        Expression::Parentheses(Box::new(self))
    }

    /// `operands` with `operator` between them; `None` if there are none.
    pub fn joined(operator: Infix, operands: impl IntoIterator<Item = Expression>) -> Option<Expression> {
        operands.into_iter().reduce(|left, right| left.infix(operator, right))
    }

    /// A sum of products, each a coefficient and its factors: `-2 * i * j + k - 1`.
    pub fn sum<F>(products: impl IntoIterator<Item = (Int, F)>) -> Expression
    where
        F: IntoIterator<Item = Expression>,
    {
        let mut sum: Option<Expression> = None;
        for (coefficient, factors) in products {
            let is_negative = coefficient.is_negative();
            let shown = if sum.is_some() { coefficient.abs() } else { coefficient };
            let mut factors = factors.into_iter();
            let lead = match shown.is_unit().then(|| factors.next()).flatten() {
                Some(factor) if shown.is_one() => factor,
                Some(factor) => factor.prefixed(Prefix::Minus),
                None => Expression::Number(shown),
            };
            let product = factors.fold(lead, |left, right| left.infix(Infix::Times, right));
            sum = Some(match sum {
                Some(sum) => sum.infix(if is_negative { Infix::Minus } else { Infix::Plus }, product),
                None => product,
            });
        }
        sum.unwrap_or(Expression::Number(Int::ZERO))
    }

    pub(super) fn precedence(&self) -> Precedence {
        match self {
            Expression::Number(value) if value.is_negative() => Precedence::Prefix,
            Expression::Prefix(..) | Expression::Cast(_) => Precedence::Prefix,
            Expression::Chain(_, rest) => rest[0].0.precedence(),
            Expression::Choice(..) => Precedence::Choice,
            _ => Precedence::Postfix,
        }
    }

    /// Calls `visit` for each word in it, and for each function that it calls.
    pub fn for_each_word(&self, visit: &mut dyn FnMut(&Name)) {
        if let Expression::Word(word) | Expression::Call(word, _) = self {
            visit(word);
        }
        let mut enter = |inner: &Expression| inner.for_each_word(visit);
        match self {
            Expression::Number(_) | Expression::Word(_) => {}
            Expression::Prefix(_, inner) | Expression::Postfix(inner, _) | Expression::Parentheses(inner) => {
                enter(inner)
            }
            Expression::Chain(first, rest) => {
                enter(first);
                rest.iter().for_each(|(_, operand)| enter(operand));
            }
            Expression::Choice(cases, otherwise) => {
                cases.as_flattened().iter().for_each(&mut enter);
                enter(otherwise);
            }
            Expression::Call(_, list) | Expression::Braces(list) => list.iter().for_each(enter),
            Expression::Subscript(pair) | Expression::Cast(pair) => pair.iter().for_each(enter),
        }
    }
}
