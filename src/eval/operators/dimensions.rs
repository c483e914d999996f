//! Single dimensions, which a script names by a string or by a position, and the parts of a union.

use std::sync::Arc;

use zpoly_notation::print::names::{Names, is_name};
use zpoly_sets::count::{Formula, Piecewise};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::{Name, Params, Relation, Space, Union};

use super::Area;
use crate::eval::value::Value;

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Dimensions",
    conversions: &[],
    rows: &[
        row!(["project"], (s: Set, names: Any) -> Set, project(s, names)?,
             "The set without these variables and parameters: what holds for some value of them. \
              Any number of names or positions may follow the set.",
             "project([n] -> { S[i, j] : 0 <= j < i < n }, \"j\")").repeats(),
        row!(["project"], (m: Map, names: Any) -> Map, project(m, names)?,
             "The map without these variables and parameters.",
             "project([n] -> { [i, j] -> [i + j] : 0 <= j < n <= 3 }, \"j\", \"n\")").repeats(),
        row!(["substitute"], (s: Set, name: String, value: Integer) -> Set, s.substitute(Scope::of(s).parameter(name)?, value),
             "The set for this value of a parameter, which is dropped.", "substitute([n] -> { [0:n] }, \"n\", 8)"),
        row!(["substitute"], (m: Map, name: String, value: Integer) -> Map, m.substitute(Scope::of(m).parameter(name)?, value),
             "The map for this value of a parameter.", "substitute([n] -> { [i] -> [i + n] }, \"n\", 8)"),
        row!(["substitute"], (q: Polynomial, name: String, value: Integer) -> Polynomial, substitute(q, name, value)?,
             "The polynomial for this value of a parameter.", "substitute(card [n] -> { [1:n, 1:n] }, \"n\", 8)"),
        row!(["substitute"], (f: Fold, name: String, value: Integer) -> Fold, substitute(f, name, value)?,
             "The fold for this value of a parameter.", "substitute([n] -> { [i] -> max(i, n) }, \"n\", 8)"),
        row!(["rename"], (s: Set, old: String, new: String) -> Set, rename(s, old, new)?,
             "The set with another name for a tuple, a variable or a parameter.", "rename({ S[i] : i > 0 }, \"S\", \"T\")"),
        row!(["rename"], (m: Map, old: String, new: String) -> Map, rename(m, old, new)?,
             "The map with another name for one of those.", "rename([n] -> { [i] -> [i + n] }, \"n\", \"shift\")"),
        row!(["rename"], (q: Polynomial, old: String, new: String) -> Polynomial, rename_in_function(q, old, new)?,
             "The polynomial with another name for one of those.", "rename([n] -> { n^2 }, \"n\", \"T\")"),
        row!(["rename"], (f: Fold, old: String, new: String) -> Fold, rename_in_function(f, old, new)?,
             "The fold with another name for one of those.", "rename({ [i] -> max(i, 0) }, \"i\", \"k\")"),
        row!(["as_parameter"], (s: Set, name: Any) -> Set, as_parameter(s, name)?,
             "The set in which a variable has become a parameter.", "as_parameter({ S[i, j] : 0 <= j < i }, \"i\")"),
        row!(["as_parameter"], (m: Map, name: Any) -> Map, as_parameter(m, name)?,
             "The map in which a variable has become a parameter.", "as_parameter({ [t, i] -> [t + i] }, \"t\")"),
        row!(["as_variable"], (s: Set, name: String) -> Set, s.with_parameter_as_variable(Scope::of(s).parameter(name)?),
             "The set in which a parameter has become the last variable.", "as_variable([n] -> { S[0:n] }, \"n\")"),
        row!(["as_variable"], (m: Map, name: String) -> Map, m.with_parameter_as_variable(Scope::of(m).parameter(name)?),
             "The map in which a parameter has become the last output.", "as_variable([n] -> { [i] -> [] : i < n }, \"n\")"),
        row!(["flatten"], (s: Set) -> Set, s.flatten(),
             "The set with each nested pair as one plain tuple.", "flatten { [A[i] -> B[j]] : i < j }"),
        row!(["flatten"], (m: Map) -> Map, m.flatten(),
             "The map with each nested pair as one plain tuple.", "flatten { S[i] -> [A[i] -> B[2i]] }"),
        row!(["curry"], (m: Map) -> Map, m.curry(),
             "`a -> [b -> c]` from `[a -> b] -> c`.", "curry { [A[i] -> B[j]] -> C[i + j] }"),
        row!(["uncurry"], (m: Map) -> Map, m.uncurry(),
             "`[a -> b] -> c` from `a -> [b -> c]`.", "uncurry { A[i] -> [B[j] -> C[i + j]] }"),
        row!(["spaces"], (s: Set) -> List, spaces(s, Value::Set)?,
             "One set for each space that has an element.", "spaces { A[0:3]; B[1]; B[5:6] }"),
        row!(["spaces"], (m: Map) -> List, spaces(m, Value::Map)?,
             "One map for each space that has a pair.", "spaces { S[i] -> A[i]; S[i] -> B[0] }"),
        row!(["disjuncts"], (s: Set) -> List, disjuncts(s, Value::Set)?,
             "One set for each disjunct of the normal form.", "disjuncts { [i] : i != 0 }"),
        row!(["disjuncts"], (m: Map) -> List, disjuncts(m, Value::Map)?,
             "One map for each disjunct of the normal form.", "disjuncts { [i] -> [max(i, 0)] }"),
    ],
};

/// The names that a value has. A variable goes by the name that it is printed with.
struct Scope<'a> {
    params: &'a Params,
    spaces: Vec<&'a Space>,
}

/// What a name or a position stands for.
enum Dimension {
    Parameter(usize),
    /// The variable of this name, in each space that has one.
    Variable(Name),
    Position(usize),
    Tuple,
}

impl Dimension {
    /// The variable's position in `space`.
    fn position(&self, params: &Params, space: &Space) -> Option<usize> {
        match self {
            Dimension::Variable(name) => position_of(params, space, name),
            Dimension::Position(position) => (*position < space.len()).then_some(*position),
            Dimension::Parameter(_) | Dimension::Tuple => None,
        }
    }

    fn column(&self, params: &Params, part: &Relation) -> Option<usize> {
        Some(params.len() + self.position(params, part.space())?)
    }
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
    fn of(union: &'a Union) -> Scope<'a> {
        Scope { params: union.params(), spaces: union.parts().iter().map(Relation::space).collect() }
    }

    fn of_function<T: Formula>(function: &'a Piecewise<T>) -> Scope<'a> {
        Scope { params: function.params(), spaces: function.parts().iter().map(|part| &part.space).collect() }
    }

    /// An error whose help lists the names there are.
    fn refusal(&self, cause: String) -> Error {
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

    fn parameter(&self, name: &str) -> Result<usize> {
        let found = self.params.iter().position(|param| &**param == name);
        found.ok_or_else(|| self.refusal(format!("there is no parameter `{}`", name.escape_debug())))
    }

    fn has_variable(&self, name: &str) -> bool {
        self.spaces.iter().any(|space| position_of(self.params, space, name).is_some())
    }

    /// The one thing called `name`: a parameter, a variable, or with `has_tuples` a tuple.
    fn named(&self, name: &Name, has_tuples: bool) -> Result<Dimension> {
        let declared = |space: &&Space| {
            let tuples = space.input().into_iter().chain(space.output());
            tuples.flat_map(|tuple| tuple.variables()).filter(|variable| variable.as_ref() == Some(name)).count()
        };
        let most = self.spaces.iter().map(declared).max().filter(|&count| count > 0);
        let variables = most.unwrap_or_else(|| self.has_variable(name).into());
        let is_tuple = has_tuples && self.spaces.iter().any(|space| space.tuple_names().contains(&name));
        match (self.params.iter().position(|param| param == name), variables, is_tuple) {
            (Some(index), 0, false) => Ok(Dimension::Parameter(index)),
            (None, 1, false) => Ok(Dimension::Variable(name.clone())),
            (None, 0, true) => Ok(Dimension::Tuple),
            (None, 0, false) => {
                let kinds = if has_tuples { "tuple, variable or parameter" } else { "variable or parameter" };
                Err(self.refusal(format!("there is no {kinds} `{}`", name.escape_debug())))
            }
            _ => Err(self.refusal(format!("the name `{name}` is ambiguous, because several things have it"))),
        }
    }

    fn dimension(&self, key: &Value) -> Result<Dimension> {
        match key {
            Value::String(name) => self.named(name, false),
            Value::Integer(_) if self.spaces.iter().any(|space| space.input().is_some()) => {
                Err(self.refusal("a map's variable needs a name, not a position".into()))
            }
            Value::Integer(position) => {
                let is_there =
                    |index: &usize| self.spaces.is_empty() || self.spaces.iter().any(|space| *index < space.len());
                let index = position.to_usize().filter(is_there).map(Dimension::Position);
                index
                    .ok_or_else(|| self.refusal(format!("there is no variable at position {position}, counted from 0")))
            }
            other => Err(Error::invalid(format!(
                "a dimension is a name in quotes or a position, not {}",
                other.kind().described()
            ))),
        }
    }

    /// The parameters, and how each space changes, when `old` is called `new`.
    fn renaming(&self, old: &'a Name, new: &'a Name) -> Result<(Params, impl Fn(&Space) -> Space + 'a)> {
        let (dimension, params) = (self.named(old, true)?, self.params);
        if !is_name(new) {
            let help = "a name has letters, digits and `_`, starts with no digit, and is no word of the notation";
            return Err(Error::invalid(format!("`{}` cannot be a name", new.escape_debug())).with_help(help));
        }
        let shares_space = |space: &&Space| {
            let is_changed =
                matches!(dimension, Dimension::Parameter(_)) || dimension.position(params, space).is_some();
            is_changed && variables(params, space).iter().any(|known| **known == **new)
        };
        if old != new
            && !matches!(dimension, Dimension::Tuple)
            && (params.contains(new) || self.spaces.iter().any(shares_space))
        {
            return Err(self.refusal(format!("the name `{new}` is taken")));
        }
        let is_old = |index: usize| matches!(dimension, Dimension::Parameter(old) if old == index);
        let renamed =
            params.iter().enumerate().map(|(index, name)| if is_old(index) { new } else { name }).cloned().collect();
        let space = move |space: &Space| match dimension.position(params, space) {
            Some(position) => space.map_variables(|first, variables| {
                let name =
                    |(at, name): (usize, &Option<Name>)| if at == position { Some(new.clone()) } else { name.clone() };
                (first..).zip(variables).map(name).collect()
            }),
            None if matches!(dimension, Dimension::Tuple) => space.with_tuple_renamed(old, new),
            None => space.clone(),
        };
        Ok((renamed, space))
    }
}

/// The column of a parameter or a variable in each part of `union` that has it.
pub fn columns(union: &Union, key: &Value) -> Result<Vec<Option<usize>>> {
    columns_in(union.params(), union.parts().iter().map(Relation::space).collect(), key)
}

/// The same for any spaces.
pub fn columns_in(params: &Params, spaces: Vec<&Space>, key: &Value) -> Result<Vec<Option<usize>>> {
    if spaces.is_empty() {
        return Ok(Vec::new());
    }
    let scope = Scope { params, spaces };
    let dimension = scope.dimension(key)?;
    let column = |space: &&Space| match dimension {
        Dimension::Parameter(index) => Some(index),
        _ => Some(params.len() + dimension.position(params, space)?),
    };
    Ok(scope.spaces.iter().map(column).collect())
}

fn project(union: &Union, keys: &Value) -> Result<Union> {
    let keys = if let Value::List(keys) = keys { &keys[..] } else { std::slice::from_ref(keys) };
    let scope = Scope::of(union);
    // An empty result has no spaces left, so it has every variable and none.
    let is_known =
        |key: &&Value| !scope.spaces.is_empty() || matches!(key, Value::String(name) if scope.params.contains(name));
    let dimensions = keys.iter().filter(is_known).map(|key| scope.dimension(key)).collect::<Result<Vec<_>>>()?;
    let param = |dimension: &Dimension| if let Dimension::Parameter(index) = dimension { Some(*index) } else { None };
    let columns =
        |part: &Relation| dimensions.iter().filter_map(|dimension| dimension.column(scope.params, part)).collect();
    Ok(union.project(&Vec::from_iter(dimensions.iter().filter_map(param)), columns))
}

fn substitute<T: Formula>(function: &Piecewise<T>, name: &str, value: &Int) -> Result<Piecewise<T>> {
    function.substitute(Scope::of_function(function).parameter(name)?, value)
}

fn rename(union: &Union, old: &Name, new: &Name) -> Result<Union> {
    if union.parts().is_empty() && !union.params().contains(old) {
        return Ok(union.clone());
    }
    let (params, space) = Scope::of(union).renaming(old, new)?;
    Ok(union.renamed(params, space))
}

fn rename_in_function<T: Formula>(function: &Piecewise<T>, old: &Name, new: &Name) -> Result<Piecewise<T>> {
    let scope = Scope::of_function(function);
    let (params, space) = scope.renaming(old, new)?;
    function.renamed(params, space).ok_or_else(|| scope.refusal(format!("the name `{new}` is taken")))
}

fn as_parameter(union: &Union, key: &Value) -> Result<Union> {
    let scope = Scope::of(union);
    let dimension = match key {
        Value::String(name) if scope.spaces.is_empty() && !scope.params.contains(name) && is_name(name) => {
            Dimension::Variable(name.clone())
        }
        _ => scope.dimension(key)?,
    };
    let name =
        |space: &&Space| Some(variables(scope.params, space).swap_remove(dimension.position(scope.params, space)?));
    let name = match &dimension {
        Dimension::Variable(name) => Some(name.clone()),
        _ => scope.spaces.iter().find_map(name).map(Name::from),
    };
    let Some(name) = name else { return Err(scope.refusal(format!("{} is no variable", key.text()?))) };
    Ok(union.with_variable_as_parameter(name, |part| dimension.column(scope.params, part)))
}

fn spaces(union: &Union, value: fn(Union) -> Value) -> Result<Arc<[Value]>> {
    let mut items = Vec::new();
    for part in union.parts() {
        let alone = union.with_parts([part.clone()]);
        items.extend((!alone.is_empty()?).then(|| value(alone)));
    }
    Ok(items.into())
}

fn disjuncts(union: &Union, value: fn(Union) -> Value) -> Result<Arc<[Value]>> {
    let normal = union.normal_form()?;
    let alone = |part: &Relation, set: &_| value(normal.with_parts([part.with_disjuncts(vec![Clone::clone(set)])]));
    Ok(normal.parts().iter().flat_map(|part| part.disjuncts().iter().map(move |set| alone(part, set))).collect())
}
