//! Rational sets and maps in each format.

use zpoly_notation::print::phrase::Depth;
use zpoly_notation::print::sink::{Group, Role, Sign};
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::geometry::rational::{Rational, RationalRelation};
use zpoly_sets::set::{Conjunct, Part, Relation, Union};
use zpoly_sets::solve::Polyhedron;

use super::{Cell, Detail, Format, Object, Sheet, Show, classic, counted, json};
use crate::eval::{Manner, Value};

impl Show for Rational {
    /// One row a polyhedron.
    fn sheets(&self, detail: Detail) -> Result<Vec<Sheet>> {
        let mut rows = Vec::new();
        for part in self.parts() {
            for piece in part.disjuncts() {
                budget::check()?;
                let alone = part.with_disjuncts(vec![piece.clone()]);
                let alone = Value::RationalSet(Rational::new(self.params().clone(), vec![alone]));
                let phrase = alone.phrase(Manner::of(detail.spelling()))?;
                let clause = phrase.whole().find(Group::Literal).unwrap_or(phrase.whole()).without(Sign::Rational);
                let mut row = vec![Cell::Empty; 2];
                for part in clause.cut_before(&[Sign::SuchThat], Depth::Outermost) {
                    let is_condition = part.role() == Some(Role::Sign(Sign::SuchThat));
                    row[usize::from(is_condition)] = part.without(Sign::SuchThat).text().into();
                }
                rows.push(row);
            }
        }
        let title = counted(rows.len(), "rational piece");
        Ok(vec![Sheet::new(["tuple", "constraints"], rows).titled(title)])
    }

    fn describe(&self, object: &mut Object) -> Result<()> {
        json::describe_union(&constraints(self), object)
    }

    fn written(&self, format: Format) -> Result<Option<String>> {
        match format {
            Format::Polylib | Format::ExtPolylib => classic::written(&constraints(self), format).map(Some),
            _ => Ok(None),
        }
    }
}

/// The same rows in the shape of an integer set. It is only to be written out, since any operation would round them.
pub fn constraints(rational: &Rational) -> Union {
    let relation = |part: &RationalRelation| {
        let rows = |piece: &Polyhedron| Conjunct::new(piece.dims(), piece.system().clone());
        Relation::new(part.space().clone(), rational.params().len(), part.disjuncts().iter().map(rows).collect())
    };
    Union::new(rational.params().clone(), rational.parts().iter().map(relation).collect())
}
