//! Sets and maps as rows of coefficients, in both directions.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use zpoly_notation::print::names::{Columns, Names};
use zpoly_sets::error as engine;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Params, Relation, Union};

use super::{Error, Integer, Map, Set, Space, computed, unlimited};
use crate::operations::checked_name;

/// A conjunction of affine constraints in one space. A set or a map is a union of these.
///
/// Its columns are the parameters, the variables and then the existentials, which may take any value
/// that fits. A floor or a remainder is an existential here, with the constraints that define it.
///
/// ```
/// use zpoly::{Disjunct, Set, Space, Tuple};
///
/// let space = Space::of_set(Tuple::new(Some("S"), &["i"])?);
/// let mut even = Disjunct::new(&["n"], &space, 1)?;
/// assert_eq!(even.columns(), ["n", "i", "e0"]);
/// even.add_inequality([1, -1, 0, -1])?;
/// even.add_equality([0, 1, -2, 0])?;
/// assert_eq!(even.constraints()[0].to_string(), "-1 + n - i >= 0");
///
/// let set = even.to_set()?;
/// assert_eq!(set, "[n] -> { S[i] : i < n and i mod 2 = 0 }".parse()?);
/// assert_eq!(set.disjuncts()?[0].to_set()?, set);
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Disjunct {
    params: Params,
    space: Space,
    columns: Arc<[String]>,
    constraints: Vec<Constraint>,
}

/// One row of a [`Disjunct`]: an affine form that is 0, or at least 0.
///
/// ```
/// let disjuncts = "[n] -> { [i] : 2i < n }".parse::<zpoly::Set>()?.disjuncts()?;
/// let bound = &disjuncts[0].constraints()[0];
/// assert_eq!(bound.to_string(), "-1 + n - 2i >= 0");
/// assert_eq!(bound.coefficients(), [1, -2]);
/// assert!(bound.constant() == -1 && !bound.is_equality());
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Constraint {
    columns: Arc<[String]>,
    form: Row,
    is_equality: bool,
}

impl Disjunct {
    /// All points of `space`, with so many existentials for the constraints to use.
    pub fn new(parameters: &[&str], space: &Space, existentials: usize) -> Result<Disjunct, Error> {
        const MOST_EXISTENTIALS: usize = 1 << 16;
        computed(|| {
            let params: Params = parameters.iter().map(|name| checked_name(name)).collect::<engine::Result<_>>()?;
            let mut seen = FxHashSet::default();
            if let Some(repeated) = params.iter().find(|name| !seen.insert(*name)) {
                return Err(engine::Error::invalid(format!("the parameter `{repeated}` is listed twice")));
            } else if existentials > MOST_EXISTENTIALS {
                return Err(engine::Error::too_large(format!("there are more than {MOST_EXISTENTIALS} existentials")));
            }
            Ok(Disjunct::universe(params, &space.0, existentials))
        })
    }

    fn universe(params: Params, space: &zpoly_sets::set::Space, existentials: usize) -> Disjunct {
        let names = Names::new(&params, space);
        let dimensions = (0..names.dims()).map(|column| names.get(column).to_owned());
        let columns = dimensions.chain((0..existentials).map(|index| names.existential(index).into())).collect();
        Disjunct { space: Space::as_printed(&params, space), params, columns, constraints: Vec::new() }
    }

    fn of(params: &Params, part: &Relation, set: &Conjunct) -> Disjunct {
        let mut disjunct = Disjunct::universe(params.clone(), part.space(), set.width() - set.dims());
        let system = set.flattened();
        system.equalities.into_iter().for_each(|form| disjunct.push(form, true));
        system.inequalities.into_iter().for_each(|form| disjunct.push(form, false));
        disjunct
    }

    /// Says that a form is 0. The row has a coefficient for each column, and then the constant.
    pub fn add_equality(&mut self, row: impl IntoIterator<Item = impl Into<Integer>>) -> Result<(), Error> {
        form(&self.columns, row).map(|form| self.push(form, true))
    }

    /// Says that a form is at least 0. The row has a coefficient for each column, and then the constant.
    pub fn add_inequality(&mut self, row: impl IntoIterator<Item = impl Into<Integer>>) -> Result<(), Error> {
        form(&self.columns, row).map(|form| self.push(form, false))
    }

    fn push(&mut self, form: Row, is_equality: bool) {
        self.constraints.push(Constraint { columns: self.columns.clone(), form, is_equality });
    }

    /// The names of the parameters.
    pub fn parameters(&self) -> Vec<&str> {
        self.params.iter().map(|name| &**name).collect()
    }

    /// Its tuples.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// The number of existentials.
    pub fn existentials(&self) -> usize {
        self.columns.len() - self.params.len() - self.space.0.len()
    }

    /// The names of the parameters, the variables and the existentials. No two are the same.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Its equalities and inequalities.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The set of its points. It is an error if the space is that of a map.
    pub fn to_set(&self) -> Result<Set, Error> {
        match self.space.0.input() {
            Some(_) => Err(Error::invalid("expected a set, not a map")),
            None => self.union().map(Set),
        }
    }

    /// The map of its pairs. It is an error if the space is that of a set.
    pub fn to_map(&self) -> Result<Map, Error> {
        match self.space.0.input() {
            Some(_) => self.union().map(Map),
            None => Err(Error::invalid("expected a map, not a set")),
        }
    }

    fn union(&self) -> Result<Union, Error> {
        computed(|| {
            let mut set = Conjunct::universe(self.columns.len());
            for Constraint { form, is_equality, .. } in &self.constraints {
                if *is_equality { set.add_equality(form.clone()) } else { set.add_inequality(form.clone()) }
            }
            let set = set.project_out(set.dims() - self.existentials()..set.dims()).simplified();
            let part = Relation::new(self.space.0.clone(), self.params.len(), Vec::from_iter(set));
            Ok(Union::new(self.params.clone(), vec![part]))
        })
    }
}

/// The affine form of a row that has a coefficient for each column, and then the constant.
fn form(columns: &[String], row: impl IntoIterator<Item = impl Into<Integer>>) -> Result<Row, Error> {
    let mut row: Vec<_> = row.into_iter().map(|entry| entry.into().0).collect();
    computed(|| {
        if row.len() != columns.len() + 1 {
            let cause = format!("a row has {} numbers here, not {}", columns.len() + 1, row.len());
            let entries: Vec<&str> = columns.iter().map(String::as_str).chain(["the constant"]).collect();
            return Err(engine::Error::invalid(cause).with_help(format!("they are for {}", entries.join(", "))));
        }
        let constant = row.swap_remove(columns.len());
        Ok(Row::from_coefficients(row) + &constant)
    })
}

impl Constraint {
    /// A constraint on its own. The row has a coefficient for each column, and then the constant.
    pub fn new(
        columns: &[&str],
        row: impl IntoIterator<Item = impl Into<Integer>>,
        is_equality: bool,
    ) -> Result<Constraint, Error> {
        let columns: Arc<[String]> = columns.iter().map(|&name| name.to_owned()).collect();
        Ok(Constraint { form: form(&columns, row)?, columns, is_equality })
    }

    /// Whether it says `= 0`, and not `>= 0`.
    pub fn is_equality(&self) -> bool {
        self.is_equality
    }

    /// The names of the columns of its disjunct.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// One for each column.
    pub fn coefficients(&self) -> Vec<Integer> {
        (0..self.columns.len()).map(|column| Integer(self.form.get(column))).collect()
    }

    /// The term without a column.
    pub fn constant(&self) -> Integer {
        Integer(self.form.offset())
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut text, names) = (String::new(), Names::given(self.columns.to_vec()));
        unlimited(|| Columns { names: &names, floors: &[] }.write_affine(&mut text, &self.form));
        f.pad(&(text + if self.is_equality { " = 0" } else { " >= 0" }))
    }
}

impl fmt::Debug for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Constraint({self})")
    }
}

macro_rules! disjuncts {
    ($name:ident) => {
        impl $name {
            /// The disjuncts of the normal form. None is empty, and they may overlap.
            pub fn disjuncts(&self) -> Result<Vec<Disjunct>, Error> {
                computed(|| disjuncts(&self.0))
            }

            /// One value for each of the [`disjuncts`](Self::disjuncts).
            pub fn split_by_disjunct(&self) -> Result<Vec<$name>, Error> {
                computed(|| Ok(self.0.split_by_disjunct()?.into_iter().map($name).collect()))
            }
        }
    };
}

disjuncts!(Set);
disjuncts!(Map);

fn disjuncts(union: &Union) -> engine::Result<Vec<Disjunct>> {
    let normal = union.normal_form()?;
    let sets = normal.parts().iter().flat_map(|part| part.disjuncts().iter().map(move |set| (part, set)));
    Ok(sets.map(|(part, set)| Disjunct::of(normal.params(), part, set)).collect())
}
