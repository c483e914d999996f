//! The printed names of a space's columns, and affine expressions over them.
//!
//! Invariant: no two columns share a name, so printed text never captures a variable.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use zpoly_sets::budget;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Floor, Name, Space};

use super::sink::{Group, Role, Sign, Sink};
use crate::words::{is_keyword, is_notation_keyword};

/// Up to this many names, a search through them is faster than a table.
const FEW_NAMES: usize = 16;

/// The names of the parameters and the coordinates.
#[derive(Default)]
pub struct Names<'a> {
    list: Vec<Cow<'a, str>>,
    /// The names in use, once there are more than a few. Each has the number of primes that its last duplicate
    /// got, so that the search for the next one starts there.
    taken: FxHashMap<Cow<'a, str>, usize>,
}

impl<'a> Names<'a> {
    /// The user's names, with primes where they clash, and `i0` or `o0` where there is none.
    pub fn new(params: &'a [Name], space: &'a Space) -> Names<'a> {
        // Each name has a place in the list and one in the table, which grows by doubling.
        budget::reserve((params.len() + space.len()) * 4 * size_of::<Cow<str>>()).unwrap_or_else(budget::abandon);
        let mut names = Names { list: vec![Cow::from(""); params.len() + space.len()], ..Names::default() };
        for (column, name) in params.iter().enumerate() {
            names.set(column, Cow::from(&**name));
        }
        let tuples = || space.input().into_iter().chain(space.output());
        for (column, variable) in (params.len()..).zip(tuples().flat_map(|tuple| tuple.variables())) {
            if let Some(name) = variable {
                names.set_unused(column, Cow::from(&**name));
            }
        }
        let invented =
            tuples().zip(['i', 'o']).flat_map(|(tuple, letter)| (0..tuple.len()).map(move |it| (letter, it)));
        for (column, (letter, position)) in (params.len()..).zip(invented) {
            if names.list[column].is_empty() {
                names.set_unused(column, format!("{letter}{position}").into());
            }
        }
        names
    }

    /// The names that another language gives the columns. No two are the same.
    pub fn given(list: Vec<String>) -> Names<'a> {
        Names { list: list.into_iter().map(Cow::from).collect(), ..Names::default() }
    }

    fn set(&mut self, column: usize, name: Cow<'a, str>) {
        if self.list.len() > FEW_NAMES {
            self.taken.insert(name.clone(), 0);
        }
        self.list[column] = name;
    }

    fn set_unused(&mut self, column: usize, wanted: Cow<'a, str>) {
        let name = match self.taken.get(&wanted) {
            Some(&primes) => {
                let name = self.unused((wanted.to_string() + &"'".repeat(primes)).into());
                self.taken.insert(wanted.clone(), name.len() - wanted.len());
                name
            }
            None => self.unused(wanted),
        };
        self.set(column, name);
    }

    fn unused<'n>(&self, mut name: Cow<'n, str>) -> Cow<'n, str> {
        budget::checkpoint();
        let is_taken = |name: &str| {
            if self.taken.is_empty() {
                self.list.iter().any(|known| known == name)
            } else {
                self.taken.contains_key(name)
            }
        };
        while is_taken(&name) || is_keyword(&name) || is_notation_keyword(&name) {
            name.to_mut().push('\'');
        }
        name
    }

    /// The number of parameters and coordinates.
    pub fn dims(&self) -> usize {
        self.list.len()
    }

    pub fn get(&self, column: usize) -> &str {
        &self.list[column]
    }

    pub fn existential(&self, index: usize) -> Cow<'static, str> {
        self.unused(format!("e{index}").into())
    }
}

/// Whether `name` is the one that an anonymous coordinate at `position` in `space` would get.
pub fn is_invented(name: &str, space: &Space, position: usize) -> bool {
    let inputs = space.input().map_or(usize::MAX, |input| input.len());
    let (letter, number) = if position < inputs { ('i', position) } else { ('o', position - inputs) };
    name.strip_prefix(letter).is_some_and(|digits| digits == number.to_string())
}

/// All the columns of a conjunct: its dimensions, its floors, then its existentials.
#[derive(Clone, Copy)]
pub struct Columns<'a> {
    pub names: &'a Names<'a>,
    pub floors: &'a [Floor],
}

impl<'a> Columns<'a> {
    pub fn floor(self, column: usize) -> Option<&'a Floor> {
        self.floors.get(column.checked_sub(self.names.dims())?)
    }

    pub fn first_existential(self) -> usize {
        self.names.dims() + self.floors.len()
    }

    /// Writes a name, or `floor((e)/d)`.
    pub fn write_column(self, out: &mut impl Sink, column: usize) {
        if column < self.names.dims() {
            out.put(Role::Variable, self.names.get(column));
        } else if let Some(floor) = self.floor(column) {
            out.open(Group::Floor);
            out.open(Group::Fraction);
            self.write_in_parentheses(out, &floor.numerator);
            out.over(&floor.denominator);
            out.close(Group::Floor);
        } else {
            out.put(Role::Variable, &self.names.existential(column - self.first_existential()));
        }
    }

    /// Writes `i`, `3i` or `3*floor(...)`, for a positive coefficient.
    pub fn write_term(self, out: &mut impl Sink, coefficient: &Int, column: usize) {
        if !coefficient.is_one() {
            out.integer(coefficient);
            if self.floor(column).is_some() {
                out.put(Role::Sign(Sign::Times), "*");
            }
        }
        self.write_column(out, column);
    }

    /// Writes `-1 + n - 2i`: the constant first, then the columns in order.
    pub fn write_affine(self, out: &mut impl Sink, row: &Row) {
        let offset = row.offset();
        let mut is_first = offset.is_zero() && !row.is_constant();
        if !is_first {
            out.integer(&offset);
        }
        for (column, coefficient) in row.terms() {
            out.summand_sign(is_first, coefficient.is_negative());
            self.write_term(out, &coefficient.abs(), column);
            is_first = false;
        }
    }

    pub(super) fn write_in_parentheses(self, out: &mut impl Sink, row: &Row) {
        out.open(Group::Parentheses);
        self.write_affine(out, row);
        out.close(Group::Parentheses);
    }
}

pub fn write_int(out: &mut String, value: &Int) {
    out.integer(value);
}

/// Whether `text` can name a tuple, a variable or a parameter, and read back.
pub fn is_name(text: &str) -> bool {
    let stem = text.trim_end_matches('\'');
    stem.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && stem.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !is_notation_keyword(text)
}
