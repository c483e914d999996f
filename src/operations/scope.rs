//! Finds the parameter, the variable or the tuple that a user means by a name or a position.

use zpoly_notation::print::names::{Names, is_name};
use zpoly_sets::count::{Formula, Piecewise};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::{Dimension, Name, Params, Part, Space, UnionOf};

/// How a user points to a dimension.
pub enum Key {
    Name(Name),
    /// Among the variables of a set, counted from 0.
    Position(Int),
}

/// The names that a value has. A variable goes by the name that it is printed with.
pub struct Scope<'a> {
    params: &'a Params,
    spaces: Vec<Space>,
}

/// What a name or a position stands for.
enum Meaning {
    Parameter(usize),
    /// The variable of this name, in each space that has one.
    Variable(Name),
    Position(usize),
    Tuple,
}

impl Meaning {
    /// The variable's position in `space`.
    fn position(&self, params: &Params, space: &Space) -> Option<usize> {
        match self {
            Meaning::Variable(name) => position_of(params, space, name),
            Meaning::Position(position) => (*position < space.len()).then_some(*position),
            Meaning::Parameter(_) | Meaning::Tuple => None,
        }
    }
}

/// `name`, if the notation could read it back.
pub fn checked_name(name: &str) -> Result<Name> {
    let help = "a name has letters, digits and `_`, starts with no digit, and is no word of the notation";
    let refusal = || Error::invalid(format!("`{}` cannot be a name", name.escape_debug())).with_help(help);
    is_name(name).then(|| name.into()).ok_or_else(refusal)
}

fn variables(params: &Params, space: &Space) -> Vec<String> {
    let names = Names::new(params, space);
    (params.len()..names.dims()).map(|column| names.get(column).to_owned()).collect()
}

fn position_of(params: &Params, space: &Space, name: &str) -> Option<usize> {
    let names = Names::new(params, space);
    (params.len()..names.dims()).position(|column| names.get(column) == name)
}

impl<'a> Scope<'a> {
    pub fn new(params: &'a Params, spaces: Vec<Space>) -> Scope<'a> {
        Scope { params, spaces }
    }

    pub fn of(union: &'a UnionOf<impl Part>) -> Scope<'a> {
        Scope::new(union.params(), union.with_empty_parts().parts().iter().map(|it| it.space().clone()).collect())
    }

    pub fn of_function<T: Formula>(function: &'a Piecewise<T>) -> Scope<'a> {
        Scope::new(function.params(), function.spaces())
    }

    /// An error whose help lists the names there are.
    pub(super) fn refusal(&self, cause: String) -> Error {
        let list = |kind: &str, mut names: Vec<String>| {
            let mut seen = rustc_hash::FxHashSet::default();
            names.retain(|name| seen.insert(name.clone()));
            let plural = if names.len() > 1 { "s" } else { "" };
            (!names.is_empty()).then(|| format!("the {kind}{plural} `{}`", names.join("`, `")))
        };
        let lists = [
            list("parameter", self.params.iter().map(ToString::to_string).collect()),
            list("variable", self.spaces.iter().flat_map(|space| variables(self.params, space)).collect()),
            list("tuple", self.spaces.iter().flat_map(|space| space.tuple_names()).map(ToString::to_string).collect()),
        ];
        let lists: Vec<String> = lists.into_iter().flatten().collect();
        Error::invalid(cause)
            .with_help(format!("it has {}", if lists.is_empty() { "no names".into() } else { lists.join("; ") }))
    }

    /// The index of a parameter.
    pub fn parameter(&self, name: &str) -> Result<usize> {
        let found = self.params.iter().position(|param| &**param == name);
        found.ok_or_else(|| self.refusal(format!("there is no parameter `{}`", name.escape_debug())))
    }

    pub(super) fn has_variable(&self, name: &str) -> bool {
        self.spaces.iter().any(|space| position_of(self.params, space, name).is_some())
    }

    /// The one thing called `name`: a parameter, a variable, or with `has_tuples` a tuple.
    fn named(&self, name: &Name, has_tuples: bool) -> Result<Meaning> {
        let declared = |space: &Space| {
            let tuples = space.input().into_iter().chain(space.output());
            tuples.flat_map(|tuple| tuple.variables()).filter(|variable| variable.as_ref() == Some(name)).count()
        };
        let most = self.spaces.iter().map(declared).max().filter(|&count| count > 0);
        let variables = most.unwrap_or_else(|| self.has_variable(name).into());
        let is_tuple = has_tuples && self.spaces.iter().any(|space| space.tuple_names().contains(&name));
        match (self.params.iter().position(|param| param == name), variables, is_tuple) {
            (Some(index), 0, false) => Ok(Meaning::Parameter(index)),
            (None, 1, false) => Ok(Meaning::Variable(name.clone())),
            (None, 0, true) => Ok(Meaning::Tuple),
            (None, 0, false) => {
                let kinds = if has_tuples { "tuple, variable or parameter" } else { "variable or parameter" };
                Err(self.refusal(format!("there is no {kinds} `{}`", name.escape_debug())))
            }
            _ => Err(self.refusal(format!("the name `{name}` is ambiguous, because several things have it"))),
        }
    }

    fn at_position(&self, position: &Int) -> Result<Meaning> {
        if self.spaces.iter().any(|space| space.input().is_some()) {
            return Err(self.refusal("a map's variable needs a name, not a position".into()));
        }
        let index = position.to_usize().filter(|&index| self.spaces.iter().any(|space| index < space.len()));
        let missing = || self.refusal(format!("there is no variable at position {position}, counted from 0"));
        index.map(Meaning::Position).ok_or_else(missing)
    }

    /// The parameter or the variable. A value without spaces, such as `{ }`, has any variable that is asked for.
    pub fn dimension(&self, key: &Key) -> Result<Dimension> {
        let meaning = match key {
            Key::Name(name) if !self.spaces.is_empty() || self.params.contains(name) => self.named(name, false)?,
            Key::Position(position) if !self.spaces.is_empty() => self.at_position(position)?,
            _ => return Ok(Dimension::Variable(Vec::new())),
        };
        let column = |space: &Space| Some((space.clone(), self.params.len() + meaning.position(self.params, space)?));
        Ok(match meaning {
            Meaning::Parameter(index) => Dimension::Parameter(index),
            _ => Dimension::Variable(self.spaces.iter().filter_map(column).collect()),
        })
    }

    pub fn dimensions(&self, keys: &[Key]) -> Result<Vec<Dimension>> {
        keys.iter().map(|key| self.dimension(key)).collect()
    }

    /// A variable, and the name that it is printed with in the first space that has it.
    pub(super) fn variable(&self, key: &Key) -> Result<(Dimension, Name)> {
        let dimension = self.dimension(key)?;
        let printed = |space: &Space| Some(Name::from(Names::new(self.params, space).get(dimension.column(space)?)));
        let name = match (key, &dimension) {
            (Key::Name(name), Dimension::Variable(_)) => checked_name(name).map_err(|_| format!("\"{name}\"")),
            (Key::Name(name), Dimension::Parameter(_)) => Err(format!("\"{name}\"")),
            (Key::Position(position), _) => self.spaces.iter().find_map(printed).ok_or_else(|| position.to_string()),
        };
        Ok((dimension, name.map_err(|key| self.refusal(format!("{key} is no variable")))?))
    }

    /// The parameters, and how each space changes, when `old` is called `new`.
    pub(super) fn renaming(&self, old: &'a Name, new: &'a Name) -> Result<(Params, impl Fn(&Space) -> Space + 'a)> {
        let (meaning, params) = (self.named(old, true)?, self.params);
        checked_name(new)?;
        let shares_space = |space: &Space| {
            let is_changed = matches!(meaning, Meaning::Parameter(_)) || meaning.position(params, space).is_some();
            is_changed && variables(params, space).iter().any(|known| **known == **new)
        };
        if old != new
            && !matches!(meaning, Meaning::Tuple)
            && (params.contains(new) || self.spaces.iter().any(shares_space))
        {
            return Err(self.refusal(format!("the name `{new}` is taken")));
        }
        let is_old = |index: usize| matches!(meaning, Meaning::Parameter(old) if old == index);
        let renamed =
            params.iter().enumerate().map(|(index, name)| if is_old(index) { new } else { name }).cloned().collect();
        let space = move |space: &Space| match meaning.position(params, space) {
            Some(position) => space.map_variables(|first, variables| {
                let name =
                    |(at, name): (usize, &Option<Name>)| if at == position { Some(new.clone()) } else { name.clone() };
                (first..).zip(variables).map(name).collect()
            }),
            None if matches!(meaning, Meaning::Tuple) => space.with_tuple_renamed(old, new),
            None => space.clone(),
        };
        Ok((renamed, space))
    }
}
