//! A literal's constraints as they are written, for a proof to quote.
//!
//! A value has its rows scaled, solved and merged, and a plain contradiction leaves no row at all. Here nothing is
//! simplified: each comparison keeps its two sides, and each variable of an `exists` its name.

use zpoly_sets::budget;
use zpoly_sets::error::Error;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Floor, Name, Space};

use super::condition::Condition;
use super::context::{Context, Read};
use super::quantity::Quantity;
use super::scope::Reader;
use crate::print::sink::Sign;
use crate::syntax::{Comparison, Element, Literal, PieceSyntax, Term, TermKind};

/// Multiplying out the `or`s of a piece may give so many conjunctions.
const MOST_CONJUNCTIONS: usize = 1000;

/// A constraint with the two sides that it is shown with. The sign is `=`, `<`, `<=`, `>` or `>=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sides {
    pub left: Row,
    pub sign: Sign,
    pub right: Row,
}

impl Sides {
    /// `row = 0` or `row >= 0`, with the last column and the terms of its sign on the left.
    pub fn of_row(row: &Row, is_equality: bool) -> Sides {
        let is_lower = row.last().is_none_or(|last| row.sign(last) > 0);
        let row = if is_lower { row.clone() } else { -row };
        let left = Row::from_terms(row.terms().filter(|(_, coefficient)| coefficient.is_positive()));
        let right = &left - &row;
        let is_strict = !is_equality && !right.is_constant() && right.offset() == if is_lower { 1 } else { -1 };
        let sign = match (is_lower, is_strict) {
            _ if is_equality => Sign::Equal,
            (true, true) => Sign::Greater,
            (true, false) => Sign::AtLeast,
            (false, true) => Sign::Less,
            (false, false) => Sign::AtMost,
        };
        Sides { left, sign, right: if is_strict { right.linear() } else { right } }
    }

    /// The rows that are 0 or more just where it holds: two opposite ones for an equality.
    pub fn rows(&self) -> Vec<Row> {
        let excess = &self.left - &self.right;
        match self.sign {
            Sign::AtLeast => vec![excess],
            Sign::Greater => vec![excess - 1],
            Sign::AtMost => vec![-excess],
            Sign::Less => vec![excess.complement()],
            _ => vec![excess.clone(), -excess],
        }
    }

    /// The same constraint, with a lone constant on the right.
    fn with_constant_last(self) -> Sides {
        let sign = match self.sign {
            _ if !self.left.is_constant() || self.right.is_constant() => return self,
            Sign::Less => Sign::Greater,
            Sign::AtMost => Sign::AtLeast,
            Sign::Greater => Sign::Less,
            Sign::AtLeast => Sign::AtMost,
            equal => equal,
        };
        Sides { left: self.right, sign, right: self.left }
    }
}

/// A column after the parameters and the coordinates.
pub enum Local {
    Existential(Option<Name>),
    Floor(Floor),
}

/// One piece of a literal. Its columns are the parameters, the coordinates and the locals.
pub struct WrittenPiece {
    pub space: Space,
    pub locals: Vec<Local>,
    /// It holds where one of these does.
    pub conjunctions: Vec<Vec<Sides>>,
}

/// The pieces of a literal of a set or a map, which has been read without a mistake. `None` if one has a negated
/// `exists`, or too many conjunctions.
pub fn written_pieces(literal: &Literal, context: &mut Context) -> Read<Option<Vec<WrittenPiece>>> {
    let bare = |piece: &PieceSyntax| PieceSyntax { formula: None, ..piece.clone() };
    let tuples: Vec<PieceSyntax> = literal.pieces.iter().map(bare).collect();
    let mut scribe = Scribe { reader: Reader::new(literal, context)?, names: Vec::new(), is_complete: true };
    let mut pieces = Vec::new();
    for (piece, tuples) in literal.pieces.iter().zip(&tuples) {
        let (space, condition) = scribe.reader.piece(tuples)?;
        let mut conjunctions = scribe.expanded(&condition)?;
        if let Some(formula) = &piece.formula {
            let own = scribe.formula(formula)?;
            conjunctions = scribe.both(&conjunctions, &own)?;
        }
        let (names, locals) = (std::mem::take(&mut scribe.names), &scribe.reader.locals);
        let local = |column| match locals.floor(column) {
            Some(floor) => Local::Floor(floor.clone()),
            None => Local::Existential(names.iter().find(|(at, _)| *at == column).map(|(_, name)| name.clone())),
        };
        let locals = (literal.parameters.len() + space.len()..locals.width()).map(local).collect();
        pieces.push(WrittenPiece { space, locals, conjunctions });
    }
    Ok(scribe.is_complete.then_some(pieces))
}

/// A disjunctive normal form.
type Conjunctions = Vec<Vec<Sides>>;

struct Scribe<'r, 'c> {
    reader: Reader<'r, 'c>,
    /// The existentials of the current piece, by their columns.
    names: Vec<(usize, Name)>,
    is_complete: bool,
}

impl<'r> Scribe<'r, '_> {
    fn formula(&mut self, term: &'r Term) -> Read<Conjunctions> {
        match &term.kind {
            TermKind::And(parts) => parts.iter().try_fold(vec![Vec::new()], |all, part| {
                let own = self.formula(part)?;
                Ok(self.both(&all, &own)?)
            }),
            TermKind::Or(parts) => Ok(parts.iter().map(|it| self.formula(it)).collect::<Read<Vec<_>>>()?.concat()),
            TermKind::Exists(variables, body) => self.exists(variables, body),
            TermKind::Compare(links) if let Some(comparisons) = self.plain_chain(links)? => Ok(vec![comparisons]),
            _ => {
                let condition = self.reader.condition(term)?;
                Ok(self.expanded(&condition)?)
            }
        }
    }

    fn exists(&mut self, variables: &'r [Element], body: &'r Term) -> Read<Conjunctions> {
        let (outer, mut definitions) = (self.reader.scope.len(), Vec::new());
        for variable in variables {
            let (column, Some(name)) = (self.reader.locals.width(), &variable.name) else { continue };
            self.reader.locals.add_existential();
            self.reader.scope.declare(&name.text, column);
            self.reader.constrain(column, variable, &mut definitions)?;
            self.names.push((column, name.text.clone()));
        }
        let (definitions, body) = (self.expanded(&Condition::All(definitions))?, self.formula(body)?);
        self.reader.scope.truncate(outer);
        Ok(self.both(&definitions, &body)?)
    }

    /// The comparisons of `a, b < c <= d`, if all terms are whole and have no cases, and each sign is convex.
    fn plain_chain(&mut self, links: &'r [(Option<Comparison>, Term)]) -> Read<Option<Vec<Sides>>> {
        let (mut comparisons, mut before) = (Vec::new(), Vec::<Row>::new());
        for side in links.chunk_by(|_, (comparison, _)| comparison.is_none()) {
            let mut rows = Vec::new();
            for (_, term) in side {
                match self.reader.quantity(term)? {
                    Quantity::Affine(affine) if affine.denominator == Int::ONE => rows.push(affine.numerator),
                    _ => return Ok(None),
                }
            }
            let sign = match side[0].0 {
                None | Some(Comparison::Equal) => Sign::Equal,
                Some(Comparison::Less) => Sign::Less,
                Some(Comparison::LessEqual) => Sign::AtMost,
                Some(Comparison::Greater) => Sign::Greater,
                Some(Comparison::GreaterEqual) => Sign::AtLeast,
                Some(_) => return Ok(None),
            };
            for left in &before {
                budget::check()?;
                let sides = |right: &Row| Sides { left: left.clone(), sign, right: right.clone() };
                comparisons.extend(rows.iter().map(|right| sides(right).with_constant_last()));
            }
            before = rows;
        }
        Ok(Some(comparisons))
    }

    fn expanded(&mut self, condition: &Condition) -> Result<Conjunctions, Error> {
        Ok(match condition {
            Condition::Zero(row) => vec![vec![Sides::of_row(row, true)]],
            Condition::NonNegative(row) => vec![vec![Sides::of_row(row, false)]],
            Condition::All(parts) => {
                let mut all = vec![Vec::new()];
                for part in parts {
                    let own = self.expanded(part)?;
                    all = self.both(&all, &own)?;
                }
                all
            }
            Condition::Any(parts) => parts.iter().map(|it| self.expanded(it)).collect::<Result<Vec<_>, _>>()?.concat(),
            Condition::Neither(parts) => {
                self.expanded(&Condition::All(parts.iter().cloned().map(Condition::negated).collect()))?
            }
            Condition::Exists(_, body) => self.expanded(body)?,
            Condition::NotExists(..) => self.give_up(),
        })
    }

    fn both(&mut self, left: &Conjunctions, right: &Conjunctions) -> Result<Conjunctions, Error> {
        budget::check()?;
        if left.len() * right.len() > MOST_CONJUNCTIONS {
            return Ok(self.give_up());
        }
        Ok(left.iter().flat_map(|a| right.iter().map(move |b| [&a[..], b].concat())).collect())
    }

    fn give_up(&mut self) -> Conjunctions {
        self.is_complete = false;
        Vec::new()
    }
}
