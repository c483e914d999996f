//! Constraints that hold together, over variables that know their names.

use std::sync::Arc;

use zpoly_notation::interpret::written::Sides;
use zpoly_notation::print::sink::Sign;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Floor, Name};
use zpoly_sets::solve::System;

#[derive(Clone, PartialEq)]
pub enum Variable {
    Parameter(Name),
    /// A coordinate or an existential.
    Unknown(Option<Name>),
    Floor(Floor),
}

#[derive(Clone)]
pub struct Constraint {
    pub sides: Sides,
    /// Where it comes from, such as the name of a set. It is empty if there is nothing to tell.
    pub source: Arc<str>,
    /// If it stands for the failure of a constraint of that source: the sign that this had.
    pub denied: Option<Sign>,
}

impl Constraint {
    pub fn new(sides: Sides, source: &str) -> Constraint {
        Constraint { sides, source: source.into(), denied: None }
    }

    /// The ways in which it can fail: one, or two for an equality.
    pub fn failures(&self) -> Vec<Constraint> {
        let signs: &[Sign] = match self.sides.sign {
            Sign::Less => &[Sign::AtLeast],
            Sign::AtMost => &[Sign::Greater],
            Sign::Greater => &[Sign::AtMost],
            Sign::AtLeast => &[Sign::Less],
            _ => &[Sign::Less, Sign::Greater],
        };
        let denied = Some(self.sides.sign);
        signs
            .iter()
            .map(|&sign| Constraint { sides: Sides { sign, ..self.sides.clone() }, denied, ..self.clone() })
            .collect()
    }

    pub fn remap(&self, place: &[usize]) -> Constraint {
        let [left, right] = [&self.sides.left, &self.sides.right].map(|side| side.remap(|column| place[column]));
        Constraint { sides: Sides { left, right, ..self.sides }, ..self.clone() }
    }

    pub fn is_constant(&self) -> bool {
        (&self.sides.left - &self.sides.right).is_constant()
    }

    pub fn holds_at(&self, point: &Row) -> bool {
        self.sides.rows().iter().all(|row| !row.at(point).is_negative())
    }
}

/// Variable `k` stands in column `k`.
#[derive(Clone, Default)]
pub struct Conjunction {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
}

impl Conjunction {
    /// Adds the variables of `other`, but for the `shared` ones: pairs of its column and the one here. Parameters of one
    /// name are shared too, and so are equal floors. Gives the place of each of its columns.
    pub fn add_variables(&mut self, other: &Conjunction, shared: &[(usize, usize)]) -> Vec<usize> {
        let mut place: Vec<usize> = Vec::new();
        for (column, variable) in other.variables.iter().enumerate() {
            let variable = match variable {
                Variable::Floor(floor) => Variable::Floor(floor.remap(|used| place[used])),
                other => other.clone(),
            };
            let known = match variable {
                Variable::Unknown(_) => shared.iter().find(|(theirs, _)| *theirs == column).map(|(_, ours)| *ours),
                _ => self.variables.iter().position(|known| *known == variable),
            };
            place.push(known.unwrap_or(self.variables.len()));
            match known {
                None => self.variables.push(variable),
                Some(ours) if self.variables[ours] == Variable::Unknown(None) => self.variables[ours] = variable,
                Some(_) => {}
            }
        }
        place
    }

    /// Adds the variables and the constraints of `other`, as for [`Self::add_variables`].
    pub fn absorb(&mut self, other: &Conjunction, shared: &[(usize, usize)]) -> Vec<usize> {
        let place = self.add_variables(other, shared);
        self.constraints.extend(other.constraints.iter().map(|constraint| constraint.remap(&place)));
        place
    }

    pub fn floors(&self) -> impl Iterator<Item = (usize, &Floor)> {
        self.variables.iter().enumerate().filter_map(|(column, variable)| match variable {
            Variable::Floor(floor) => Some((column, floor)),
            _ => None,
        })
    }

    /// For each variable, whether a constraint uses it, directly or inside a floor.
    pub fn used(&self) -> Vec<bool> {
        let sides = self.constraints.iter().flat_map(|it| [&it.sides.left, &it.sides.right]);
        let (mut is_used, mut open) = (vec![false; self.variables.len()], Vec::from_iter(sides.flat_map(Row::columns)));
        while let Some(column) = open.pop() {
            if !std::mem::replace(&mut is_used[column], true)
                && let Variable::Floor(floor) = &self.variables[column]
            {
                open.extend(floor.numerator.columns());
            }
        }
        is_used
    }

    /// The constraints, and the two bounds of each floor that they use.
    pub fn system(&self) -> System {
        let is_used = self.used();
        let bounds = self.floors().filter(|(column, _)| is_used[*column]).flat_map(|(at, floor)| floor.definition(at));
        System::of_inequalities(self.constraints.iter().flat_map(|it| it.sides.rows()).chain(bounds).collect())
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.system().find_point()?.is_none())
    }

    /// If an equality gives a value to the nameless unknown in `column`: puts that value in its place, and gives it.
    pub fn inline(&mut self, column: usize) -> Option<Row> {
        let is_in_floor = self.floors().any(|(_, floor)| floor.numerator.uses(column));
        let value = |constraint: &Constraint| {
            let mut value = &constraint.sides.left - &constraint.sides.right;
            let coefficient = value.take(column);
            // A floor must not come to depend on itself.
            let is_circular = is_in_floor && self.floors().any(|(floor, _)| value.uses(floor));
            (constraint.sides.sign == Sign::Equal && coefficient.is_unit() && !is_circular)
                .then(|| value.scaled(&-coefficient))
        };
        let (index, value) = self.constraints.iter().enumerate().find_map(|(index, it)| Some((index, value(it)?)))?;
        (self.variables[column] == Variable::Unknown(None)).then_some(())?;
        let definition = self.constraints.remove(index).source;
        for Constraint { sides, source, .. } in &mut self.constraints {
            if (sides.left.uses(column) || sides.right.uses(column)) && !definition.is_empty() && *source != definition
            {
                *source =
                    if source.is_empty() { definition.clone() } else { format!("{definition} and {source}").into() };
            }
            sides.left.substitute(column, &value);
            sides.right.substitute(column, &value);
        }
        for variable in &mut self.variables {
            if let Variable::Floor(floor) = variable {
                floor.numerator.substitute(column, &value);
            }
        }
        Some(value)
    }
}
