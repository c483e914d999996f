//! Writes values in isl's notation, with iscc's conventions. Sets and maps are here; `function`, `function_map`,
//! `rational` and `tree` have the other kinds, and `names` and `constraint` the parts that all share. `atoms` and
//! `dialect` spell an expression with `mod` and `floor` as a person would. All of them write to a `sink`: a string, or a `phrase`
//! that keeps the structure.
//!
//! A set has to be in normal form, so the printer runs no solver. An equality that defines a
//! coordinate moves into the tuple. Disjuncts whose tuples then read the same share one clause, and
//! the constraints common to all of them are written once.

pub mod atoms;
pub mod constraint;
pub mod dialect;
pub mod exact;
pub mod function;
pub mod function_map;
pub mod literal;
pub mod names;
pub mod phrase;
pub mod rational;
pub mod sink;
pub mod tree;

use rustc_hash::FxHashMap;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Name, Relation, Space, Tuple, Union};

use constraint::{arrange, operands, write_conjunction};
use names::{Columns, Names, is_invented};
use sink::{Group, Role, Sign, Sink, join};

/// Writes a set or a map that is in normal form.
pub fn write_union(out: &mut String, union: &Union) {
    write_relations(out, union);
}

fn write_relations(out: &mut impl Sink, union: &Union) {
    write_literal(out, union.params(), union.parts(), |out, relation| write_relation(out, union.params(), relation));
}

/// Writes `[n] -> { piece; ... }`.
fn write_literal<S: Sink, T>(
    out: &mut S,
    params: &[Name],
    pieces: impl IntoIterator<Item = T>,
    write: impl FnMut(&mut S, T),
) {
    write_parameters(out, params);
    out.open(Group::Literal);
    join(out, Sign::Semicolon, pieces, write);
    out.close(Group::Literal);
}

/// Writes `[m, n] -> `, or nothing.
pub fn write_parameters(out: &mut impl Sink, params: &[Name]) {
    if !params.is_empty() {
        out.open(Group::Tuple);
        join(out, Sign::Comma, params, |out, name| out.put(Role::Variable, name));
        out.close(Group::Tuple);
        out.sign(Sign::Arrow);
    }
}

fn write_relation(out: &mut impl Sink, params: &[Name], relation: &Relation) {
    let space = relation.space();
    let names = Names::new(params, space);
    if relation.disjuncts().is_empty() {
        write_variables(out, space, &names);
        out.sign(Sign::SuchThat);
        return out.put(Role::Constant, "false");
    }
    join(out, Sign::Semicolon, clauses(params.len(), relation.disjuncts()), |out, clause| {
        clause.write_tuples(out, &names, space);
        // A set of parameters has no tuple, so only its `:` tells it from the empty set.
        if !clause.write_condition(out, &names) && space.output().is_none() {
            out.sign(Sign::SuchThat);
        }
    });
}

/// `S[i, j] -> A[k]`
pub fn space_text(params: &[Name], space: &Space) -> String {
    let mut text = String::new();
    write_variables(&mut text, space, &Names::new(params, space));
    text
}

/// Writes the tuples of `space`, with a name for each coordinate.
pub(crate) fn write_variables(out: &mut impl Sink, space: &Space, names: &Names) {
    let parameters = names.dims() - space.len();
    write_space(out, space, &mut |out, position, _| out.put(Role::Variable, names.get(parameters + position)));
}

/// Writes the tuples of `space`. `element` writes the coordinate at a position, and is told whether
/// the user named it.
pub fn write_space<S: Sink>(out: &mut S, space: &Space, element: &mut dyn FnMut(&mut S, usize, bool)) {
    let mut position = 0;
    let tuples = space.input().into_iter().chain(space.output());
    join(out, Sign::Arrow, tuples, |out, tuple| {
        let (first, variables) = (position, tuple.variables());
        write_tuple(out, tuple, &mut |out| {
            element(out, position, variables[position - first].is_some());
            position += 1;
        });
    });
}

fn write_tuple<S: Sink>(out: &mut S, tuple: &Tuple, element: &mut dyn FnMut(&mut S)) {
    if let Some(name) = tuple.name() {
        out.put(Role::TupleName, name);
    }
    out.open(Group::Tuple);
    match tuple.halves() {
        Some((first, second)) => join(out, Sign::Arrow, [first, second], |out, half| write_tuple(out, half, element)),
        None => join(out, Sign::Comma, 0..tuple.len(), |out, _| element(out)),
    }
    out.close(Group::Tuple);
}

/// Disjuncts that print under the same tuples: the text between two `;`.
pub struct Clause<'a> {
    /// The equalities that move into the tuples.
    pub definitions: Vec<&'a Row>,
    pub disjuncts: Vec<&'a Conjunct>,
}

/// The clauses that `disjuncts` make, in the order of their first disjuncts.
pub fn clauses(parameters: usize, disjuncts: &[Conjunct]) -> Vec<Clause<'_>> {
    let mut clauses: Vec<Clause> = Vec::new();
    let mut known = FxHashMap::default();
    for conjunct in disjuncts {
        let defines = |row: &&Row| {
            row.last().is_some_and(|last| (parameters..conjunct.dims()).contains(&last) && row.get(last).is_one())
        };
        let definitions: Vec<&Row> = conjunct.equalities().iter().filter(defines).collect();
        let index = if disjuncts.len() > 1 { *known.entry(definitions.clone()).or_insert(clauses.len()) } else { 0 };
        if index == clauses.len() {
            clauses.push(Clause { definitions, disjuncts: Vec::new() });
        }
        clauses[index].disjuncts.push(conjunct);
    }
    clauses
}

/// The equalities and the inequalities of a conjunct, or some of them.
type Rows<'a> = [Vec<&'a Row>; 2];

impl<'a> Clause<'a> {
    pub fn write_tuples(&self, out: &mut impl Sink, names: &Names, space: &Space) {
        let parameters = names.dims() - space.len();
        write_space(out, space, &mut |out, position, is_named| {
            let column = parameters + position;
            let Some(&definition) = self.definitions.iter().find(|row| row.last() == Some(column)) else {
                return out.put(Role::Variable, names.get(column));
            };
            let in_floor = |conjunct: &&Conjunct| conjunct.floors().iter().any(|floor| floor.numerator.uses(column));
            // A name that would be invented is left out too, so that the text is the same once read back.
            let is_shown = is_named && !is_invented(names.get(column), space, position);
            if is_shown || self.disjuncts.iter().any(in_floor) {
                out.put(Role::Variable, names.get(column));
                out.sign(Sign::Equal);
            }
            let mut value = -definition;
            value.take(column);
            Columns { names, floors: &[] }.write_affine(out, &value);
        });
    }

    /// Writes ` : ` and the constraints that are not in the tuples, if there are any, and tells whether there are.
    pub fn write_condition(&self, out: &mut impl Sink, names: &Names) -> bool {
        self.write_constraints(out, names, Some(Sign::SuchThat))
    }

    /// The constraints that are not in the tuples, if there are any.
    pub fn condition(&self, names: &Names) -> Option<String> {
        let mut text = String::new();
        self.write_constraints(&mut text, names, None).then_some(text)
    }

    fn write_constraints(&self, out: &mut impl Sink, names: &Names, before: Option<Sign>) -> bool {
        let columns = |conjunct: &'a Conjunct| Columns { names, floors: conjunct.floors() };
        let (shared, rests) = self.factored();
        let shared = arrange(columns(self.disjuncts[0]), shared[0].iter().copied(), shared[1].iter().copied());
        if shared.is_empty() && rests.is_empty() {
            return false;
        }
        if let Some(sign) = before {
            out.sign(sign);
        }
        write_conjunction(out, columns(self.disjuncts[0]), &shared);
        let is_factored = !shared.is_empty() && !rests.is_empty();
        if is_factored {
            out.sign(Sign::And);
            out.open(Group::Parentheses);
        }
        join(out, Sign::Or, self.disjuncts.iter().zip(rests), |out, (conjunct, [equalities, inequalities])| {
            let own = arrange(columns(conjunct), equalities, inequalities);
            let has_and = operands(columns(conjunct), &own) > 1;
            if has_and {
                out.open(Group::Parentheses);
            }
            write_conjunction(out, columns(conjunct), &own);
            if has_and {
                out.close(Group::Parentheses);
            }
        });
        if is_factored {
            out.close(Group::Parentheses);
        }
        true
    }

    /// The rows that all disjuncts have, and the other rows of each. There are no others if the
    /// shared rows say it all.
    pub fn factored(&self) -> (Rows<'a>, Vec<Rows<'a>>) {
        let rows = |conjunct: &'a Conjunct| -> Rows<'a> {
            let equalities = conjunct.equalities().iter().filter(|row| !self.definitions.contains(row));
            [equalities.collect(), conjunct.inequalities().iter().collect()]
        };
        let first = self.disjuncts[0];
        let mut shared = rows(first);
        if self.disjuncts.len() == 1 {
            return (shared, Vec::new());
        }
        let mut rests: Vec<Rows> = self.disjuncts.iter().map(|conjunct| rows(conjunct)).collect();
        for (conjunct, rest) in self.disjuncts.iter().zip(&rests) {
            // Equal rows mean the same only as far as their columns do.
            let same_floors = first.floors().iter().zip(conjunct.floors()).take_while(|(a, b)| a == b).count();
            for (shared, own) in shared.iter_mut().zip(rest) {
                shared.retain(|row| row.width() <= first.dims() + same_floors && own.contains(row));
            }
        }
        for (own, shared) in rests.iter_mut().flat_map(|rest| rest.iter_mut().zip(&shared)) {
            own.retain(|row| !shared.contains(row));
        }
        if rests.iter().any(|rest| rest.iter().all(Vec::is_empty)) {
            rests.clear();
        }
        (shared, rests)
    }
}
