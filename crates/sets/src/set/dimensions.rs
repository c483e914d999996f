//! Dropping, fixing and moving single dimensions, of integer and of rational sets alike.
//!
//! Each operation puts the columns of every part in a new order, with those to drop at the end. Only the
//! projection of these last columns depends on the kind of points.

use super::{Conjunct, Name, Params, Part, Relation, Space, Tuple, UnionOf};
use crate::error::Result;
use crate::num::{Int, Row};
use crate::sorting::Sorting;

/// A parameter or a variable of one union.
pub enum Dimension {
    /// By its index, which is its column in every part.
    Parameter(usize),
    /// By its column in each space that has it. The spaces are in order.
    Variable(Vec<(Space, usize)>),
}

impl Dimension {
    pub fn column(&self, space: &Space) -> Option<usize> {
        match self {
            Dimension::Parameter(index) => Some(*index),
            Dimension::Variable(columns) => Some(columns[columns.binary_search_by(|it| it.0.cmp(space)).ok()?].1),
        }
    }
}

/// A part whose columns can be moved and fixed.
pub trait Columns: Part {
    /// The same coordinates, read in another space of the same length.
    fn in_space(&self, space: Space) -> Self;

    /// Column `c` moves to `places[c]`. What lands past so many `params` and the `space` is projected out.
    fn rearranged(&self, places: &[usize], params: usize, space: Space) -> Result<Self>;

    /// The points at which `form` is 0.
    fn where_zero(&self, form: &Row) -> Result<Self>;
}

impl Columns for Relation {
    fn in_space(&self, space: Space) -> Relation {
        self.with_space(space)
    }

    fn rearranged(&self, places: &[usize], params: usize, space: Space) -> Result<Relation> {
        let (dims, kept) = (self.dims(), params + space.len());
        let moved = |set: &Conjunct| set.embedded(dims, |dim| places[dim]).project_out(kept..dims).simplified();
        Ok(Relation::new(space, params, self.disjuncts().iter().filter_map(moved).collect()))
    }

    fn where_zero(&self, form: &Row) -> Result<Relation> {
        Ok(self.map_disjuncts(self.space().clone(), |set| {
            let mut fixed = set.clone();
            fixed.add_equality(form.clone());
            fixed
        }))
    }
}

impl<P: Columns> UnionOf<P> {
    /// The union without these dimensions: what holds for some value of them.
    pub fn project_out(&self, dimensions: &[Dimension]) -> Result<Self> {
        let param =
            |dimension: &Dimension| if let Dimension::Parameter(index) = dimension { Some(*index) } else { None };
        let kept = params_without(self.params(), &Vec::from_iter(dimensions.iter().filter_map(param)));
        self.with_each_part(&kept, &|part, dims| {
            let mut is_dropped = vec![false; dims];
            dimensions.iter().filter_map(|it| it.column(part.space())).for_each(|column| is_dropped[column] = true);
            projected(part, &is_dropped, kept.len())
        })
    }

    /// The union without the variables that are not among these. The parameters stay.
    pub fn project_onto(&self, variables: &[Dimension]) -> Result<Self> {
        let params = self.params().len();
        self.with_each_part(self.params(), &|part, dims| {
            let mut is_dropped: Vec<bool> = (0..dims).map(|column| column >= params).collect();
            variables.iter().filter_map(|it| it.column(part.space())).for_each(|column| is_dropped[column] = false);
            projected(part, &is_dropped, params)
        })
    }

    /// The elements for this value of a parameter, which is then dropped.
    pub fn substitute(&self, param: usize, value: &Int) -> Result<Self> {
        let fixed = self.with_each_part(self.params(), &|part, _| part.where_zero(&(Row::var(param) - value)))?;
        fixed.project_out(&[Dimension::Parameter(param)])
    }

    /// Makes a variable the new last parameter, `name`. It is free in the parts that lack the variable.
    pub fn with_variable_as_parameter(&self, variable: &Dimension, name: Name) -> Result<Self> {
        let (first, params): (usize, Params) =
            (self.params().len(), self.params().iter().cloned().chain([name]).collect());
        self.with_each_part(&params, &|part, dims| {
            let Some(column) = variable.column(part.space()) else {
                return Ok(part.with_more_params(1, &|dim| dim + usize::from(dim >= first)));
            };
            let others = (first..dims).filter(|&other| other != column);
            let order: Vec<usize> = (0..first).chain([column]).chain(others).collect();
            let is_dropped: Vec<bool> = (first..dims).map(|other| other == column).collect();
            reordered(part, &order, params.len(), part.space().without(&is_dropped))
        })
    }

    /// Makes a parameter the last variable of each tuple of a set, or of each output of a map.
    pub fn with_parameter_as_variable(&self, param: usize) -> Result<Self> {
        let (params, name) = (params_without(self.params(), &[param]), &self.params()[param]);
        self.with_each_part(&params, &|part, dims| {
            let order: Vec<usize> = (0..dims).filter(|&column| column != param).chain([param]).collect();
            let output = part.space().output().cloned().unwrap_or_else(|| Tuple::flat(None, Vec::new()));
            reordered(part, &order, params.len(), Space::towards(part.space().input(), output.with_variable(name)))
        })
    }

    /// The union with one more variable, which is free and comes last. No parameter may have its name.
    pub fn with_variable(&self, name: Name) -> Result<Self> {
        let params = self.params().iter().cloned().chain([name]).collect();
        self.with_params(&params).with_parameter_as_variable(self.params().len())
    }

    /// The union over `params` of what `change` makes of each part, given its number of columns.
    fn with_each_part(&self, params: &Params, change: &dyn Fn(&P, usize) -> Result<P>) -> Result<Self> {
        let changed = |part: &P| change(part, self.params().len() + part.space().len());
        let parts = self.with_empty_parts().parts().iter().map(changed).collect::<Result<Vec<_>>>()?;
        Ok(Self::new(params.clone(), Vec::new()).with_parts(parts))
    }
}

pub fn params_without(params: &Params, dropped: &[usize]) -> Params {
    params.iter().enumerate().filter(|(index, _)| !dropped.contains(index)).map(|(_, name)| name.clone()).collect()
}

/// `part` without the marked columns, which leaves it so many `params`.
fn projected<P: Columns>(part: &P, is_dropped: &[bool], params: usize) -> Result<P> {
    let mut order: Vec<usize> = (0..is_dropped.len()).collect();
    order.order_by_key(|&column| is_dropped[column]);
    let first_variable = is_dropped.len() - part.space().len();
    reordered(part, &order, params, part.space().without(&is_dropped[first_variable..]))
}

/// The columns of `part` in `order`, as far as `space` and so many parameters have room. The rest are projected out.
fn reordered<P: Columns>(part: &P, order: &[usize], params: usize, space: Space) -> Result<P> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &column)| places[column] = place);
    part.rearranged(&places, params, space)
}
