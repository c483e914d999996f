//! The shapes of arrays, and the cells that an access touches.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;

use super::draft::{Draft, DraftAccess};
use super::members::Object;
use crate::from_c::affine::Term;
use crate::from_c::syntax::Expr;
use crate::from_c::token::spelling;
use crate::from_c::types::TypeKind;

/// The dimensions that a variable has in the SCoP.
pub struct Shape {
    pub dimensions: Vec<Dimension>,
    pub is_flattened: bool,
}

#[derive(Default)]
pub struct Dimension {
    /// Whether no subscript is negative. Through a pointer, one can be.
    pub starts_at_zero: bool,
    /// The size, if it is affine in the parameters.
    pub size: Option<Row>,
    /// The size as a C expression, if it has the same value in the region as where it was declared.
    pub text: Option<String>,
}

impl Draft<'_> {
    /// Finds the shape of an object. The subscripts of a flattened array are split on the way.
    pub fn shape(&mut self, object: &Object) -> Result<Shape> {
        let (levels, _) = self.levels(object);
        let mut dimensions = Vec::new();
        for (level, is_bounded) in levels {
            dimensions.push(match &level.kind {
                TypeKind::Array(_, Some(size)) if is_bounded => self.dimension(size),
                // A parameter's first size binds nothing, and is only shown.
                TypeKind::Array(_, Some(size)) if dimensions.is_empty() && object.members.is_empty() => {
                    Dimension { text: self.dimension(size).text, ..Dimension::default() }
                }
                _ => Dimension::default(),
            });
        }
        let is_flat = dimensions.len() == 1 && self.declared(object.variable).rank() == 1;
        let sizes = if is_flat { self.split_rows(object)? } else { None };
        if let Some(sizes) = &sizes {
            dimensions[0] = Dimension { starts_at_zero: dimensions[0].starts_at_zero, size: None, text: None };
            let inner =
                |size: &Row| Dimension { starts_at_zero: true, size: Some(size.clone()), text: Some(self.in_c(size)) };
            dimensions.extend(sizes.iter().map(inner));
        }
        Ok(Shape { dimensions, is_flattened: sizes.is_some() })
    }

    fn dimension(&self, size: &Expr) -> Dimension {
        let is_fixed = self.place.is_unchanging(self.program, size);
        let term =
            self.translator().value(size).ok().filter(|value| is_fixed && value.products.is_empty()).map(|it| it.term);
        let row = term.as_ref().and_then(Term::as_linear).filter(|row| row.width() <= self.parameters.len());
        let text = row.map_or_else(|| spelling(&self.program.tokens[size.tokens.clone()]), |row| self.in_c(row));
        Dimension { starts_at_zero: true, size: row.cloned(), text: is_fixed.then_some(text) }
    }

    /// A form in the parameters as a C expression.
    fn in_c(&self, row: &Row) -> String {
        let product = |(column, factor): (usize, Int)| {
            let name = &self.declared(self.parameters[column]).name;
            if factor.is_one() { name.to_string() } else { format!("{factor} * {name}") }
        };
        let constant = (row.is_constant() || !row.offset().is_zero()).then(|| row.offset().to_string());
        row.terms().map(product).chain(constant).collect::<Vec<_>>().join(" + ").replace("+ -", "- ")
    }

    /// The iterations of `access` that lie in `sets`, with the cell that each touches in further columns.
    pub fn cells(&mut self, access: &DraftAccess, shape: &Shape, sets: &[Conjunct]) -> Result<Vec<Conjunct>> {
        self.solver.token = access.tokens.start;
        let dims = self.dims + shape.dimensions.len();
        let mut sets: Vec<Conjunct> = sets.iter().map(|set| set.embedded(dims, |dim| dim)).collect();
        for (position, dimension) in shape.dimensions.iter().enumerate() {
            let cell = Row::var(self.dims + position);
            for mut set in std::mem::take(&mut sets) {
                if let Some(subscript) = access.affine_subscript(position) {
                    for (mut case, row) in self.solver.cases(subscript, set)? {
                        case.add_equality(&cell - row);
                        sets.push(case);
                    }
                    continue;
                }
                if dimension.size.is_some() {
                    self.modelled.extend(self.declared(access.object.variable).declarations.iter().cloned());
                }
                if dimension.starts_at_zero {
                    set.add_inequality(cell.clone());
                }
                if let Some(size) = &dimension.size {
                    set.add_inequality(size - &cell - 1);
                }
                sets.push(set);
            }
        }
        Ok(sets.into_iter().filter_map(Conjunct::simplified).collect())
    }
}

impl DraftAccess {
    pub fn affine_subscript(&self, position: usize) -> Option<&Term> {
        self.subscripts.get(position)?.as_ref().filter(|value| value.products.is_empty()).map(|value| &value.term)
    }
}
