//! What is left to schedule of a statement.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::{Generators, System};

use super::null_space::NullSpace;

/// The directions in which instances still share a time, and how large a new loop's coefficients may
/// be. Column `d` is coordinate `d`.
#[derive(Clone)]
pub struct Unscheduled {
    /// The directions along which neither the domain's equalities nor the outer loops change.
    pub null_space: NullSpace,
    /// For each coordinate, the largest coefficient that does not flatten two loops into one,
    /// as `10i + j` does where `0 <= j < 10`.
    limits: Vec<Option<Int>>,
}

impl Unscheduled {
    /// Nothing is scheduled yet. There are as many dimensions as limits.
    pub fn full(limits: Vec<Option<Int>>) -> Unscheduled {
        Unscheduled { null_space: NullSpace::full(limits.len()), limits }
    }

    /// What there is to schedule of `domain`, whose implicit equalities have been made explicit.
    pub fn of_domain(domain: &[Conjunct], params: usize, dims: usize) -> Result<Unscheduled> {
        let sizes = sizes(domain, params, dims)?;
        let limit = |dim: usize| {
            let others = sizes.iter().enumerate().filter(|(other, _)| *other != dim);
            let least = others.filter_map(|(_, size)| size.as_ref()).filter(|size| !size.is_one()).min()?;
            Some(least.div_ceil(&Int::from(2)))
        };
        let mut unscheduled = Unscheduled::full((0..dims).map(limit).collect());
        for equality in common_equalities(domain, params + dims)? {
            unscheduled.add_loop(&equality, params);
        }
        Ok(unscheduled)
    }

    pub fn dims(&self) -> usize {
        self.limits.len()
    }

    /// How many more loops it takes to tell all instances apart.
    pub fn rank(&self) -> usize {
        self.null_space.basis().len()
    }

    pub fn limits(&self) -> &[Option<Int>] {
        &self.limits
    }

    /// Takes account of an outer loop, whose `time` is a form on `params` parameters and the coordinates.
    pub fn add_loop(&mut self, time: &Row, params: usize) {
        self.null_space.add_form(&time.remove_columns(0..params));
    }
}

/// How many values each coordinate takes at most, if a constant bounds that.
fn sizes(domain: &[Conjunct], params: usize, dims: usize) -> Result<Vec<Option<Int>>> {
    let mut ranges = vec![Vec::new(); dims];
    for mut tableau in domain.iter().filter_map(|set| set.tableau().transpose()).collect::<Result<Vec<_>>>()? {
        for (dim, ranges) in ranges.iter_mut().enumerate() {
            let (least, most) = tableau.integer_range(&Row::var(params + dim))?;
            ranges.push(least.zip(most));
        }
    }
    let size = |ranges: Vec<Option<(Int, Int)>>| {
        let (least, most): (Vec<Int>, Vec<Int>) = ranges.into_iter().collect::<Option<_>>()?;
        Some(most.into_iter().max()? - least.into_iter().min()? + 1)
    };
    Ok(ranges.into_iter().map(size).collect())
}

/// The equalities on the dimensions that follow from those of each disjunct.
fn common_equalities(domain: &[Conjunct], dims: usize) -> Result<Vec<Row>> {
    if domain.iter().any(|set| set.equalities().is_empty()) {
        return Ok(Vec::new());
    }
    let mut hull = Generators::default();
    for set in domain {
        let plane = System { equalities: set.equalities().to_vec(), inequalities: Vec::new() };
        hull.append(Generators::of(set.width(), &plane)?.map_rows(|row| row.truncated(dims)));
    }
    Ok(hull.constraints(dims)?.equalities)
}
