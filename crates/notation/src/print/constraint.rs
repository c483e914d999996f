//! Arranges rows as a reader expects them: solved for their last column, with opposite bounds
//! chained, as in `0 <= i < n`.

use zpoly_sets::num::{Int, Row};

use super::names::Columns;
use super::sink::{Group, Role, Sign, Sink, join};

/// What a constraint is about.
#[derive(PartialEq)]
pub enum Subject {
    /// A positive multiple of a column.
    Term(Int, usize),
    /// `e mod d`, where this column is `floor(e/d)`.
    Remainder(usize),
}

pub struct Bound {
    pub value: Row,
    pub is_strict: bool,
}

pub enum Constraint {
    Equal(Subject, Row),
    /// The lower and the upper bound. At least one is there.
    Between(Option<Bound>, Subject, Option<Bound>),
}

impl Constraint {
    pub fn last_column(&self) -> usize {
        let (Constraint::Equal(subject, _) | Constraint::Between(_, subject, _)) = self;
        let (Subject::Term(_, column) | Subject::Remainder(column)) = subject;
        *column
    }

    pub fn write(&self, out: &mut impl Sink, columns: Columns) {
        let below = |bound: &Bound| if bound.is_strict { Sign::Less } else { Sign::AtMost };
        let (subject, sign, value) = match self {
            Constraint::Equal(subject, value) => (subject, Sign::Equal, value),
            Constraint::Between(lower, subject, Some(upper)) => {
                if let Some(lower) = lower {
                    columns.write_affine(out, &lower.value);
                    out.sign(below(lower));
                }
                (subject, below(upper), &upper.value)
            }
            Constraint::Between(Some(lower), subject, None) => {
                (subject, if lower.is_strict { Sign::Greater } else { Sign::AtLeast }, &lower.value)
            }
            Constraint::Between(None, _, None) => return out.put(Role::Constant, "true"),
        };
        subject.write(out, columns);
        out.sign(sign);
        columns.write_affine(out, value);
    }
}

impl Subject {
    pub fn write(&self, out: &mut impl Sink, columns: Columns) {
        match self {
            Subject::Term(coefficient, column) => columns.write_term(out, coefficient, *column),
            Subject::Remainder(column) => {
                let floor = &columns.floors[column - columns.names.dims()];
                columns.write_in_parentheses(out, &floor.numerator);
                out.sign(Sign::Mod);
                out.integer(&floor.denominator);
            }
        }
    }
}

/// The constraints that these rows make: the equalities, then the bounds. The inequalities come
/// sorted by their last column, and no row is constant.
pub fn arrange<'r>(
    columns: Columns,
    equalities: impl IntoIterator<Item = &'r Row>,
    inequalities: impl IntoIterator<Item = &'r Row>,
) -> Vec<Constraint> {
    let mut constraints = Vec::with_capacity(8);
    for (subject, _, value) in equalities.into_iter().filter_map(|row| solve(columns, row)) {
        constraints.push(Constraint::Equal(subject, value));
    }
    for (subject, is_lower, mut value) in inequalities.into_iter().filter_map(|row| solve(columns, row)) {
        let is_strict = value.offset() == if is_lower { 1 } else { -1 };
        if is_strict {
            value.set_offset(Int::ZERO);
        }
        let bound = Some(Bound { value, is_strict });
        let (Subject::Term(_, column) | Subject::Remainder(column)) = subject;
        let mut same_column = constraints.iter_mut().rev().take_while(|constraint| constraint.last_column() == column);
        let free_side = same_column.find_map(|constraint| match constraint {
            Constraint::Between(lower, known, upper) if *known == subject => {
                Some(if is_lower { lower } else { upper }).filter(|side| side.is_none())
            }
            _ => None,
        });
        match free_side {
            Some(side) => *side = bound,
            None if is_lower => constraints.push(Constraint::Between(bound, subject, None)),
            None => constraints.push(Constraint::Between(None, subject, bound)),
        }
    }
    constraints
}

/// Writes `row >= 0` as `subject >= value` (true) or `subject <= value` (false).
fn solve(columns: Columns, row: &Row) -> Option<(Subject, bool, Row)> {
    let column = row.last()?;
    let mut value = row.clone();
    let coefficient = value.take(column);
    let is_lower = coefficient.is_positive();
    if is_lower {
        value.negate();
    }
    if let Some(floor) = columns.floor(column).filter(|floor| floor.denominator == coefficient.abs()) {
        // d*floor(e/d) is e - (e mod d).
        let remainder = &floor.numerator - &value;
        if remainder.is_constant() {
            return Some((Subject::Remainder(column), !is_lower, remainder));
        }
    }
    Some((Subject::Term(coefficient.abs(), column), is_lower, value))
}

/// How many operands the outer `and` of [`write_conjunction`] has.
pub(super) fn operands(columns: Columns, constraints: &[Constraint]) -> usize {
    let plain = constraints.iter().filter(|constraint| constraint.last_column() < columns.first_existential()).count();
    plain + usize::from(plain < constraints.len())
}

/// Writes `a and b and exists (e0: c)`.
pub fn write_conjunction<S: Sink>(out: &mut S, columns: Columns, constraints: &[Constraint]) {
    let first = columns.first_existential();
    let write_all = |out: &mut S, is_quantified: bool| {
        let chosen = constraints.iter().filter(|constraint| (constraint.last_column() >= first) == is_quantified);
        join(out, Sign::And, chosen, |out, constraint| constraint.write(out, columns))
    };
    write_all(out, false);
    let Some(last) = constraints.iter().map(Constraint::last_column).max().filter(|&last| last >= first) else {
        return;
    };
    if operands(columns, constraints) > 1 {
        out.sign(Sign::And);
    }
    out.put(Role::Word, "exists ");
    out.open(Group::Parentheses);
    join(out, Sign::Comma, first..=last, |out, column| columns.write_column(out, column));
    out.put(Role::Plain, ": ");
    write_all(out, true);
    out.close(Group::Parentheses);
}
