//! What is left to schedule of a statement: the directions in which its instances still share a time.

use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::Conjunct;
use crate::solve::{Generators, System};

/// The directions, and how steep a new loop may be. Column `d` is coordinate `d`.
#[derive(Clone)]
pub struct Freedom {
    /// A basis of the directions that neither the domain's equalities nor the outer loops fix.
    directions: Vec<Row>,
    /// For each coordinate, the largest coefficient that does not flatten two loops into one,
    /// as `10i + j` does where `0 <= j < 10`.
    limits: Vec<Option<Int>>,
}

impl Freedom {
    /// All directions, in as many dimensions as there are limits.
    pub fn full(limits: Vec<Option<Int>>) -> Freedom {
        Freedom { directions: (0..limits.len()).map(Row::var).collect(), limits }
    }

    pub fn unlimited(dims: usize) -> Freedom {
        Freedom::full(vec![None; dims])
    }

    /// The freedom within a domain, whose hidden equalities are stated.
    pub fn of_domain(domain: &[Conjunct], params: usize, dims: usize) -> Result<Freedom> {
        let sizes = sizes(domain, params, dims)?;
        let limit = |dim: usize| {
            let others = sizes.iter().enumerate().filter(|(other, _)| *other != dim);
            let least = others.filter_map(|(_, size)| size.as_ref()).filter(|size| !size.is_one()).min()?;
            Some(least.div_ceil(&Int::from(2)))
        };
        let mut freedom = Freedom::full((0..dims).map(limit).collect());
        for equality in common_equalities(domain, params + dims)? {
            freedom.fix(&equality.remove_columns(0..params));
        }
        Ok(freedom)
    }

    pub fn dims(&self) -> usize {
        self.limits.len()
    }

    /// How many more loops it takes to tell all instances apart.
    pub fn rank(&self) -> usize {
        self.directions.len()
    }

    pub fn directions(&self) -> &[Row] {
        &self.directions
    }

    pub fn limits(&self) -> &[Option<Int>] {
        &self.limits
    }

    /// Keeps the directions along which `form` is constant.
    pub fn fix(&mut self, form: &Row) {
        let Some(index) = self.directions.iter().position(|direction| !form.dot(direction).is_zero()) else {
            return;
        };
        let crossing = self.directions.remove(index);
        let slope = form.dot(&crossing);
        for direction in &mut self.directions {
            direction.combine(&slope.abs(), &(form.dot(direction) * i64::from(-slope.signum())), &crossing);
            direction.reduce();
        }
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
