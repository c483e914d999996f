//! The operators that drop, fix, move and rename single dimensions.

use super::{Conjunct, Name, Params, Relation, Space, Tuple, Union};
use crate::num::{Int, Row};
use crate::sorting::Sorting;

impl Union {
    /// The same elements without some parameters, and in each part without the columns that `variables` gives.
    /// What is left holds where some value of those does.
    pub fn project(&self, params: &[usize], variables: impl Fn(&Relation) -> Vec<usize>) -> Union {
        let kept = params_without(self.params(), params);
        let project = |part: &Relation| {
            let mut is_dropped = vec![false; part.dims()];
            params.iter().copied().chain(variables(part)).for_each(|column| is_dropped[column] = true);
            let mut order: Vec<usize> = (0..part.dims()).collect();
            order.order_by_key(|&column| is_dropped[column]);
            let space = part.space().without(&is_dropped[part.params().end..]);
            reordered(part, &order, kept.len(), space)
        };
        self.with_other_params(&kept, self.parts().iter().map(project))
    }

    /// The elements for this value of a parameter, which is then dropped.
    pub fn substitute(&self, param: usize, value: &Int) -> Union {
        let fix = |set: &Conjunct| {
            let mut fixed = set.clone();
            fixed.add_equality(Row::var(param) - value);
            fixed
        };
        self.filter_map(|part| Some(part.map_disjuncts(part.space().clone(), fix))).project(&[param], |_| Vec::new())
    }

    /// Makes the column that `variable` gives in each part the new last parameter, `name`.
    pub fn with_variable_as_parameter(&self, name: Name, variable: impl Fn(&Relation) -> Option<usize>) -> Union {
        let params: Params = self.params().iter().cloned().chain([name]).collect();
        let moved = |part: &Relation| {
            let first = part.params().end;
            let Some(column) = variable(part) else {
                return self.with_parts([part.clone()]).with_params(&params).parts().first().cloned();
            };
            let order: Vec<usize> =
                (0..first).chain([column]).chain((first..part.dims()).filter(|&other| other != column)).collect();
            let is_dropped: Vec<bool> = (first..part.dims()).map(|other| other == column).collect();
            Some(reordered(part, &order, params.len(), part.space().without(&is_dropped)))
        };
        self.with_other_params(&params, self.parts().iter().filter_map(moved))
    }

    /// Makes a parameter the last variable of each tuple of a set, or of each output of a map.
    pub fn with_parameter_as_variable(&self, param: usize) -> Union {
        let (params, name) = (params_without(self.params(), &[param]), &self.params()[param]);
        let moved = |part: &Relation| {
            let order: Vec<usize> = (0..part.dims()).filter(|&column| column != param).chain([param]).collect();
            let output = part.space().output().cloned().unwrap_or_else(|| Tuple::flat(None, Vec::new()));
            reordered(part, &order, params.len(), Space::towards(part.space().input(), output.with_variable(name)))
        };
        self.with_other_params(&params, self.parts().iter().map(moved))
    }

    /// The same columns under other names. Parts whose spaces become equal are united.
    pub fn renamed(&self, params: Params, space: impl Fn(&Space) -> Space) -> Union {
        Union::new(params, self.parts().iter().map(|part| part.with_space(space(part.space()))).collect())
    }

    /// Each nested pair as one tuple without a name.
    pub fn flatten(&self) -> Union {
        let flat =
            |tuple: &Tuple| tuple.halves().map_or(tuple.clone(), |_| Tuple::flat(None, tuple.variables().to_vec()));
        self.renamed(self.params().clone(), |space| space.map_tuples(flat))
    }

    /// `a -> [b -> c]` from `[a -> b] -> c`.
    pub fn curry(&self) -> Union {
        self.filter_map(|part| {
            let (input, c) = part.space().ends()?;
            let (a, b) = input.halves()?;
            Some(part.with_space(Space::map(a.clone(), Tuple::pair(None, b.clone(), c.clone()))))
        })
    }

    /// `[a -> b] -> c` from `a -> [b -> c]`.
    pub fn uncurry(&self) -> Union {
        self.filter_map(|part| {
            let (a, output) = part.space().ends()?;
            let (b, c) = output.halves()?;
            Some(part.with_space(Space::map(Tuple::pair(None, a.clone(), b.clone()), c.clone())))
        })
    }

    fn with_other_params(&self, params: &Params, parts: impl Iterator<Item = Relation>) -> Union {
        Union::new(params.clone(), Vec::new()).with_parts(parts)
    }
}

pub fn params_without(params: &Params, dropped: &[usize]) -> Params {
    params.iter().enumerate().filter(|(index, _)| !dropped.contains(index)).map(|(_, name)| name.clone()).collect()
}

/// The columns of `part` in `order`, as far as `space` and so many parameters have room. The rest are projected out.
fn reordered(part: &Relation, order: &[usize], params: usize, space: Space) -> Relation {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &column)| places[column] = place);
    let hidden = params + space.len()..part.dims();
    let moved = |set: &Conjunct| set.embedded(part.dims(), |dim| places[dim]).project_out(hidden.clone()).simplified();
    Relation::new(space, params, part.disjuncts().iter().filter_map(moved).collect())
}

impl Space {
    /// The space with `change` applied to its input and then to its output.
    pub fn map_tuples(&self, mut change: impl FnMut(&Tuple) -> Tuple) -> Space {
        let input = self.input().map(&mut change);
        self.output().map_or(Space::params(), |output| Space::towards(input.as_ref(), change(output)))
    }

    /// The space in which each flat tuple has the variables that `change` makes of its own,
    /// given the position of its first.
    pub fn map_variables(&self, change: impl Fn(usize, &[Option<Name>]) -> Vec<Option<Name>>) -> Space {
        let mut position = 0;
        self.map_tuples(|tuple| {
            tuple.rebuilt(&|name| name.cloned(), &mut |variables| {
                position += variables.len();
                change(position - variables.len(), variables)
            })
        })
    }

    /// The space in which every tuple named `old`, at any depth, is named `new`.
    pub fn with_tuple_renamed(&self, old: &str, new: &Name) -> Space {
        let rename = |name: Option<&Name>| name.map(|name| if &**name == old { new.clone() } else { name.clone() });
        self.map_tuples(|tuple| tuple.rebuilt(&rename, &mut <[_]>::to_vec))
    }

    /// The names of its tuples, at all depths.
    pub fn tuple_names(&self) -> Vec<&Name> {
        let (mut open, mut names) = (Vec::from_iter(self.output().into_iter().chain(self.input())), Vec::new());
        while let Some(tuple) = open.pop() {
            names.extend(tuple.name());
            open.extend(tuple.halves().into_iter().flat_map(|(first, second)| [second, first]));
        }
        names
    }

    fn without(&self, is_dropped: &[bool]) -> Space {
        self.map_variables(|first, variables| {
            variables
                .iter()
                .zip(&is_dropped[first..])
                .filter(|(_, dropped)| !**dropped)
                .map(|(name, _)| name.clone())
                .collect()
        })
    }
}

type Variables = Vec<Option<Name>>;

impl Tuple {
    /// The same nesting, with other names for the tuples and other variables in the flat ones.
    fn rebuilt(
        &self,
        name: &dyn Fn(Option<&Name>) -> Option<Name>,
        variables: &mut dyn FnMut(&[Option<Name>]) -> Variables,
    ) -> Tuple {
        match self.halves() {
            Some((first, second)) => {
                Tuple::pair(name(self.name()), first.rebuilt(name, variables), second.rebuilt(name, variables))
            }
            None => Tuple::flat(name(self.name()), variables(self.variables())),
        }
    }

    fn with_variable(&self, variable: &Name) -> Tuple {
        match self.halves() {
            Some((first, second)) => Tuple::pair(self.name().cloned(), first.clone(), second.with_variable(variable)),
            None => Tuple::flat(self.name().cloned(), [self.variables(), &[Some(variable.clone())]].concat()),
        }
    }
}
