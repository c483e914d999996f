//! What the printers write to.
//!
//! A printer tells its [`Sink`] each piece of text together with the piece's [`Role`]. A `String` keeps only the text,
//! which is all that a pipe needs. A [`Phrase`] keeps the roles too, so that line breaks, colours and LaTeX follow the
//! structure of a value and never have to parse its text.

use std::fmt::Write;

use zpoly_sets::budget;
use zpoly_sets::count::{Infinity, Number};
use zpoly_sets::num::{Int, Ratio};

use super::literal::Literal;
use super::phrase::Phrase;

/// What a piece of printed text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Digits, with or without a `-` before them.
    Integer,
    Variable,
    /// The `S` of `S[i]`.
    TupleName,
    /// A word of the notation: `exists`, `min`, `max` or `infty`.
    Word,
    /// A word of the notation that stands for a value: `true`, `false` or `NaN`.
    Constant,
    /// A word of the calculator, such as `True`, or a key of a schedule tree.
    Keyword,
    /// A string, or a part of one, with its quotes.
    String,
    /// Statements as the user typed them.
    Source,
    /// Text without any structure.
    Plain,
    Sign(Sign),
    Open(Group),
    Close(Group),
}

/// What stands between two operands, or before one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
    Negation,
    Times,
    Over,
    Mod,
    Equal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    And,
    Or,
    SuchThat,
    Arrow,
    Comma,
    Semicolon,
    Rational,
}

impl Sign {
    /// Its usual text, with the spaces around it.
    #[inline]
    pub const fn text(self) -> &'static str {
        match self {
            Sign::Plus => " + ",
            Sign::Minus => " - ",
            Sign::Negation => "-",
            Sign::Times => " * ",
            Sign::Over => "/",
            Sign::Mod => " mod ",
            Sign::Equal => " = ",
            Sign::Less => " < ",
            Sign::AtMost => " <= ",
            Sign::Greater => " > ",
            Sign::AtLeast => " >= ",
            Sign::And => " and ",
            Sign::Or => " or ",
            Sign::SuchThat => " : ",
            Sign::Arrow => " -> ",
            Sign::Comma => ", ",
            Sign::Semicolon => "; ",
            Sign::Rational => "rat: ",
        }
    }
}

/// Pieces that belong together. Groups nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// The clauses of a set, a map or a function. Its parameters stand before it.
    Literal,
    List,
    Tuple,
    Parentheses,
    Floor,
    Ceiling,
    /// A numerator, [`Sign::Over`] and an integer.
    Fraction,
    Exponent,
}

impl Group {
    /// The usual text before it and after it.
    #[inline]
    pub const fn brackets(self) -> (&'static str, &'static str) {
        match self {
            Group::Literal => ("{ ", " }"),
            Group::List | Group::Parentheses => ("(", ")"),
            Group::Tuple => ("[", "]"),
            Group::Floor => ("floor(", ")"),
            Group::Ceiling => ("ceil(", ")"),
            Group::Fraction => ("", ""),
            Group::Exponent => ("^", ""),
        }
    }
}

pub trait Sink {
    fn put(&mut self, role: Role, text: &str);

    fn integer(&mut self, value: &Int);

    fn append(&mut self, phrase: &Phrase);

    /// Writes it in isl's style. Each sink has its own copy of that printer, so a string pays nothing for the roles.
    fn literal(&mut self, literal: Literal);

    /// The length of the text so far.
    fn bytes(&self) -> usize;

    #[inline]
    fn sign(&mut self, sign: Sign) {
        self.put(Role::Sign(sign), sign.text());
    }

    #[inline]
    fn open(&mut self, group: Group) {
        self.put(Role::Open(group), group.brackets().0);
    }

    #[inline]
    fn close(&mut self, group: Group) {
        self.put(Role::Close(group), group.brackets().1);
    }

    /// The sign before a summand that is written without one.
    #[inline]
    fn summand_sign(&mut self, is_first: bool, is_negative: bool) {
        match (is_first, is_negative) {
            (true, false) => {}
            (true, true) => self.sign(Sign::Negation),
            (false, false) => self.sign(Sign::Plus),
            (false, true) => self.sign(Sign::Minus),
        }
    }

    /// Ends a [`Group::Fraction`] whose numerator is written.
    fn over(&mut self, denominator: &Int) {
        self.sign(Sign::Over);
        self.integer(denominator);
        self.close(Group::Fraction);
    }

    /// Nothing for the first power.
    fn exponent(&mut self, exponent: usize) {
        if exponent > 1 {
            self.open(Group::Exponent);
            self.integer(&exponent.into());
            self.close(Group::Exponent);
        }
    }

    fn ratio(&mut self, value: &Ratio) {
        if value.is_integer() {
            return self.integer(value.numerator());
        }
        self.summand_sign(true, value.numerator().is_negative());
        self.open(Group::Fraction);
        self.integer(&value.numerator().abs());
        self.over(value.denominator());
    }

    fn number(&mut self, value: &Number) {
        match value {
            Number::Finite(value) => self.ratio(value),
            Number::Infinite(Infinity::Undefined) => self.put(Role::Constant, "NaN"),
            Number::Infinite(infinity) => {
                self.summand_sign(true, *infinity == Infinity::Negative);
                self.put(Role::Word, "infty");
            }
        }
    }
}

impl Sink for String {
    #[inline]
    fn put(&mut self, _: Role, text: &str) {
        self.push_str(text);
    }

    fn integer(&mut self, value: &Int) {
        match value.to_i64() {
            Some(digit @ 0..=9) => self.push(char::from(b'0' + digit as u8)),
            _ => _ = write!(self, "{value}"),
        }
    }

    fn append(&mut self, phrase: &Phrase) {
        self.push_str(phrase.text());
    }

    fn literal(&mut self, literal: Literal) {
        literal.write(self);
    }

    fn bytes(&self) -> usize {
        self.len()
    }
}

/// Writes the items with `separator` between them.
pub fn join<S: Sink + ?Sized, T>(
    out: &mut S,
    separator: Sign,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut S, T),
) {
    for (position, item) in items.into_iter().enumerate() {
        budget::checkpoint();
        if position > 0 {
            out.sign(separator);
        }
        write(out, item);
    }
}
