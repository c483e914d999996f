//! A set or map in one space, and the layout of its columns.

use std::ops::Range;
use std::sync::Arc;

use super::{Conjunct, Space, Tuple};

/// A union of simplified conjuncts whose dimensions are the parameters, the inputs and the
/// outputs, in that order. A conjunct may yet turn out to be empty. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Relation {
    space: Space,
    params: usize,
    disjuncts: Arc<[Conjunct]>,
    /// Whether the disjuncts are known to be in normal form.
    pub(super) is_normal: bool,
}

impl Relation {
    pub fn new(space: Space, params: usize, disjuncts: Vec<Conjunct>) -> Relation {
        debug_assert!(disjuncts.iter().all(|disjunct| disjunct.dims() == params + space.len()));
        Relation { space, params, disjuncts: disjuncts.into(), is_normal: false }
    }

    pub fn universe(space: Space, params: usize) -> Relation {
        let dims = params + space.len();
        Relation::new(space, params, vec![Conjunct::universe(dims)])
    }

    /// Other points of the same space.
    pub fn with_disjuncts(&self, disjuncts: Vec<Conjunct>) -> Relation {
        Relation::new(self.space.clone(), self.params, disjuncts)
    }

    /// The same coordinates, read in another space of the same length.
    pub fn with_space(&self, space: Space) -> Relation {
        debug_assert_eq!(space.len(), self.space.len());
        Relation { space, ..self.clone() }
    }

    /// Changes each disjunct, and simplifies it.
    pub fn map_disjuncts(&self, space: Space, change: impl Fn(&Conjunct) -> Conjunct) -> Relation {
        Relation::new(space, self.params, self.disjuncts.iter().filter_map(|set| change(set).simplified()).collect())
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn disjuncts(&self) -> &[Conjunct] {
        &self.disjuncts
    }

    /// The columns of the parameters.
    pub fn params(&self) -> Range<usize> {
        0..self.params
    }

    /// The columns of the inputs.
    pub fn inputs(&self) -> Range<usize> {
        self.params..self.params + self.space.input().map_or(0, Tuple::len)
    }

    /// The columns of the outputs, which for a set are its coordinates.
    pub fn outputs(&self) -> Range<usize> {
        self.inputs().end..self.dims()
    }

    pub fn dims(&self) -> usize {
        self.params + self.space.len()
    }

    /// Where each dimension goes if the inputs are to start at column `inputs`, the outputs
    /// at column `outputs`, and the parameters stay.
    pub fn placement(&self, inputs: usize, outputs: usize) -> impl Fn(usize) -> usize + Copy + use<> {
        let (params, first_output) = (self.params, self.outputs().start);
        move |dim| match dim {
            param if param < params => param,
            input if input < first_output => inputs + input - params,
            output => outputs + output - first_output,
        }
    }
}
