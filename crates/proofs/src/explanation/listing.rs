//! The constraints of one piece as numbered lines, with a name for each variable.

use zpoly_notation::interpret::written::Sides;
use zpoly_notation::print::names::{Columns, Names};
use zpoly_notation::print::phrase::Phrase;
use zpoly_notation::print::sink::{Group, Role, Sign, Sink};
use zpoly_notation::print::write_space;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Floor, Space};

use super::{Line, words};
use crate::claim::{Conjunction, Constraint, Piece, Variable};

/// A line that a step can refer to, and whether it stands for the opposite row, as half of an equality may.
pub type Reference = (usize, bool);

/// The columns are the coordinates, then the parameters and the other variables that the constraints use.
pub struct Listing {
    pub space: Space,
    pub body: Conjunction,
    /// The column that each variable has in the piece.
    pub origins: Vec<usize>,
    names: Names<'static>,
    pub lines: Vec<Line>,
}

impl Piece {
    /// The same points, without the nameless variables that have a value, such as the cell between two accesses.
    pub(super) fn inlined(&self) -> Piece {
        let mut piece = self.clone();
        for column in (0..piece.body.variables.len()).filter(|column| !self.coordinates.contains(column)) {
            piece.body.inline(column);
        }
        piece
    }
}

impl Listing {
    /// It has no lines yet.
    pub fn of(piece: &Piece) -> Listing {
        let (old, is_used) = (&piece.body.variables, piece.body.used());
        let others = || (0..old.len()).filter(|column| is_used[*column] && !piece.coordinates.contains(column));
        let is_parameter = |column: &usize| matches!(old[*column], Variable::Parameter(_));
        let mut order = piece.coordinates.clone();
        order.extend(others().filter(is_parameter).chain(others().filter(|column| !is_parameter(column))));
        let mut place = vec![0; old.len()];
        order.iter().enumerate().for_each(|(new, &column)| place[column] = new);
        let moved = |&column: &usize| match &old[column] {
            Variable::Floor(floor) => Variable::Floor(floor.remap(|used| place[used])),
            other => other.clone(),
        };
        let constraints = piece.body.constraints.iter().map(|constraint| constraint.remap(&place)).collect();
        let body = Conjunction { variables: order.iter().map(moved).collect(), constraints };
        let names = Names::given(names(&piece.space, &body.variables));
        Listing { space: piece.space.clone(), body, origins: order, names, lines: Vec::new() }
    }

    pub fn names(&self) -> Vec<String> {
        (0..self.names.dims()).map(|column| self.names.get(column).into()).collect()
    }

    pub fn uses_nameless_coordinate(&self) -> bool {
        let coordinates = self.body.variables.iter().zip(self.body.used()).take(self.space.len());
        coordinates.into_iter().any(|(variable, is_used)| is_used && *variable == Variable::Unknown(None))
    }

    /// `S[i] -> T[j]`, and after it the `title`.
    pub fn heading(&self, title: &str) -> Line {
        let mut remark = Phrase::default();
        write_space(&mut remark, &self.space, &mut |out, position, _| self.write_name(out, position));
        let gap = if title.is_empty() || self.space.is_params() { "" } else { " " };
        remark.put(Role::Plain, &format!("{gap}{title}"));
        Line { remark, ..Line::default() }
    }

    /// Adds a line, and gives its number.
    pub fn add(&mut self, depth: usize, formula: Phrase, remark: Phrase) -> usize {
        let number = 1 + self.lines.iter().rev().find_map(|line| line.number).unwrap_or(0);
        self.lines.push(Line { depth, number: Some(number), formula, remark });
        number
    }

    /// The two bounds of each floor and then the constraints, each with its remark. Their rows are those of the proof.
    pub fn given(&self) -> Vec<(Sides, Phrase)> {
        let mut given = Vec::new();
        for (column, floor) in self.body.floors() {
            let (multiple, numerator) = (Row::var(column).scaled(&floor.denominator), &floor.numerator);
            let next = &multiple + &floor.denominator;
            given.push((
                Sides { left: multiple, sign: Sign::AtMost, right: numerator.clone() },
                self.meaning(column, floor),
            ));
            given.push((Sides { left: numerator.clone(), sign: Sign::Less, right: next }, Phrase::default()));
        }
        given
            .extend(self.body.constraints.iter().map(|constraint| (constraint.sides.clone(), self.source(constraint))));
        given
    }

    /// Adds a line for all that is [given](Self::given), and gives each row with its line.
    pub fn add_given(&mut self) -> Vec<(Row, Reference)> {
        let mut rows = Vec::new();
        for (sides, remark) in self.given() {
            let number = self.add(0, self.spelled(&sides), remark);
            rows.extend(sides.rows().into_iter().zip([(number, false), (number, true)]));
        }
        rows
    }

    /// `q = floor(i/4)`, and what that makes of the remainder if a constraint may have one.
    fn meaning(&self, column: usize, floor: &Floor) -> Phrase {
        let mut operand = Phrase::of(|out| self.write_affine(out, &floor.numerator));
        if floor.numerator.last().is_none_or(|last| floor.numerator != Row::var(last)) {
            operand = operand.enclosed(Group::Parentheses);
        }
        let mut out = Phrase::default();
        self.write_name(&mut out, column);
        out.sign(Sign::Equal);
        out.open(Group::Floor);
        out.open(Group::Fraction);
        out.append(&operand);
        out.over(&floor.denominator);
        out.close(Group::Floor);
        let is_remainder = |side: &Row| side.uses(column) && side.get(column).is_multiple_of(&floor.denominator);
        if self.body.constraints.iter().any(|it| is_remainder(&it.sides.left) || is_remainder(&it.sides.right)) {
            out.put(Role::Plain, ", so ");
            out.append(&operand);
            out.sign(Sign::Mod);
            out.integer(&floor.denominator);
            out.sign(Sign::Equal);
            self.write_affine(&mut out, &floor.remainder(column));
        }
        out
    }

    fn source(&self, constraint: &Constraint) -> Phrase {
        let source = &constraint.source;
        let Some(sign) = constraint.denied else {
            return if source.is_empty() { Phrase::default() } else { words(&format!("from {source}")) };
        };
        let mut out = words("breaks ");
        out.append(&self.spelled(&Sides { sign, ..constraint.sides.clone() }));
        out.put(Role::Plain, &if source.is_empty() { String::new() } else { format!(", from {source}") });
        out
    }

    pub fn spelled(&self, sides: &Sides) -> Phrase {
        Phrase::of(|out| {
            self.write_affine(out, &sides.left);
            out.sign(sides.sign);
            self.write_affine(out, &sides.right);
        })
    }

    /// `row >= 0` as a bound on a form whose first coefficient is positive.
    pub fn bound(&self, row: &Row) -> Phrase {
        let (form, is_lower) = oriented(row);
        let (sign, limit) = if is_lower { (Sign::AtLeast, -row.offset()) } else { (Sign::AtMost, row.offset()) };
        self.spelled(&Sides { left: form, sign, right: Row::constant(limit) })
    }

    pub fn write_name(&self, out: &mut Phrase, column: usize) {
        out.put(Role::Variable, self.names.get(column));
    }

    /// The terms in the order of the columns, but with a lone positive one first, and then the constant.
    pub fn write_affine(&self, out: &mut Phrase, row: &Row) {
        let mut terms: Vec<(usize, Int)> = row.terms().collect();
        if let [lead] = Vec::from_iter((0..terms.len()).filter(|&at| terms[at].1.is_positive()))[..] {
            terms[..=lead].rotate_right(1);
        }
        for (position, (column, coefficient)) in terms.iter().enumerate() {
            out.summand_sign(position == 0, coefficient.is_negative());
            Columns { names: &self.names, floors: &[] }.write_term(out, &coefficient.abs(), *column);
        }
        if terms.is_empty() || !row.offset().is_zero() {
            out.summand_sign(terms.is_empty(), row.offset().is_negative());
            out.integer(&row.offset().abs());
        }
    }
}

/// The form that `row` bounds, with a positive first coefficient, and whether it bounds it from below.
pub fn oriented(row: &Row) -> (Row, bool) {
    let is_lower = row.terms().next().is_none_or(|(_, first)| first.is_positive());
    (if is_lower { row.linear() } else { -row.linear() }, is_lower)
}

/// `9 (1) + 13 (3)`. The opposite half of an equality counts as minus its line.
pub fn sum_text(terms: &[(Reference, Int)]) -> String {
    let mut text = String::new();
    for (position, ((number, is_opposite), factor)) in terms.iter().enumerate() {
        text.summand_sign(position == 0, *is_opposite);
        text += &if factor.is_one() { format!("({number})") } else { format!("{factor} ({number})") };
    }
    text
}

/// The user's names, with primes where they clash. Parameters come first, since they mean the same everywhere.
/// The others get `i0` or `o0` as coordinates, `q` as floors, and else `e`.
fn names(space: &Space, variables: &[Variable]) -> Vec<String> {
    let inputs = space.input().map_or(usize::MAX, |input| input.len());
    let mut names = vec![String::new(); variables.len()];
    for round in 0..3 {
        for (column, variable) in variables.iter().enumerate() {
            let (stem, is_numbered) = match (round, variable) {
                (0, Variable::Parameter(name)) | (1, Variable::Unknown(Some(name))) => (name.to_string(), false),
                (2, Variable::Unknown(None)) if column >= space.len() => ("e".into(), true),
                (2, Variable::Unknown(None)) if column >= inputs => (format!("o{}", column - inputs), false),
                (2, Variable::Unknown(None)) => (format!("i{column}"), false),
                (2, Variable::Floor(_)) => ("q".into(), true),
                _ => continue,
            };
            let candidate = |count: usize| match count {
                1.. if is_numbered => format!("{stem}{}", count + 1),
                _ => format!("{stem}{}", "'".repeat(count)),
            };
            names[column] =
                (0..).map(candidate).find(|name| !names.contains(name)).expect("there are names without end");
        }
    }
    names
}
