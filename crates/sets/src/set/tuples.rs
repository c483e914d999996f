//! Other names and another nesting for the same columns.

use super::{Columns, Name, Params, Space, Tuple, UnionOf};

impl<P: Columns> UnionOf<P> {
    /// The same columns under other names. Parts whose spaces become equal are united.
    pub fn renamed(&self, params: Params, space: impl Fn(&Space) -> Space) -> Self {
        let all = self.with_empty_parts();
        Self::new(params, Vec::new()).with_parts(all.parts().iter().map(|part| part.in_space(space(part.space()))))
    }

    /// Names the tuple of a set, or the output of a map.
    pub fn with_tuple_name(&self, name: Option<&Name>) -> Self {
        let named = |tuple: &Tuple| match tuple.halves() {
            Some((first, second)) => Tuple::pair(name.cloned(), first.clone(), second.clone()),
            None => Tuple::flat(name.cloned(), tuple.variables().to_vec()),
        };
        let space = |old: &Space| old.output().map_or(Space::params(), |it| Space::towards(old.input(), named(it)));
        self.renamed(self.params().clone(), space)
    }

    /// Each nested pair as one tuple without a name.
    pub fn flatten(&self) -> Self {
        let flat =
            |tuple: &Tuple| tuple.halves().map_or(tuple.clone(), |_| Tuple::flat(None, tuple.variables().to_vec()));
        self.renamed(self.params().clone(), |space| space.map_tuples(flat))
    }

    /// `a -> [b -> c]` from `[a -> b] -> c`.
    pub fn curry(&self) -> Self {
        self.with_empty_parts().filter_map(|part| {
            let (input, c) = part.space().ends()?;
            let (a, b) = input.halves()?;
            Some(part.in_space(Space::map(a.clone(), Tuple::pair(None, b.clone(), c.clone()))))
        })
    }

    /// `[a -> b] -> c` from `a -> [b -> c]`.
    pub fn uncurry(&self) -> Self {
        self.with_empty_parts().filter_map(|part| {
            let (a, output) = part.space().ends()?;
            let (b, c) = output.halves()?;
            Some(part.in_space(Space::map(Tuple::pair(None, a.clone(), b.clone()), c.clone())))
        })
    }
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

    /// The space without the variables whose positions are marked.
    pub(super) fn without(&self, is_dropped: &[bool]) -> Space {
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

    /// The tuple with one more variable, at the end of its last half.
    pub(super) fn with_variable(&self, variable: &Name) -> Tuple {
        match self.halves() {
            Some((first, second)) => Tuple::pair(self.name().cloned(), first.clone(), second.with_variable(variable)),
            None => Tuple::flat(self.name().cloned(), [self.variables(), &[Some(variable.clone())]].concat()),
        }
    }
}
