//! Values as text that gives them back whole, for serde and for Python's pickles.
//!
//! A typed value is saved as a literal. A value of any kind is saved as a JSON list of nodes, each a kind and its
//! contents. A list or a view follows what it holds, so the text is flat however deep the value is:
//! `[["set", "{ [0] }"], ["string", "a"], ["list", 2]]`. Such texts are stored, so the names of the kinds have to stay.

use serde_json::{Value as Json, json};
use zpoly_sets::count::{Batch, Coordinates, Piece, Piecewise, Quasi};
use zpoly_sets::error as engine;
use zpoly_sets::num::Ratio;
use zpoly_sets::set::{Conjunct, Params, Relation, Space, Union};

use super::{Calculator, Error, Fold, Function, Map, Polynomial, Quotient, Schedule, Scop, Set, Value, computed};
use crate::eval::{self, Kind, Shape};
use crate::render::Format;

macro_rules! literals {
    ($($name:ident),*) => {$(
        impl $name {
            /// A text that `parse` turns into the same value. Unlike the printed one, it names the spaces that
            /// have no element, and says whether a function is partial.
            pub fn to_saved(&self) -> Result<String, Error> {
                computed(|| Value::from(self).0.exact_text())
            }
        }
    )*};
}

literals!(Set, Map, Polynomial, Fold, Quotient, Function);

impl Schedule {
    /// A text that `parse` turns into the same tree.
    pub fn to_saved(&self) -> Result<String, Error> {
        self.to_text(Format::Isl)
    }
}

/// The kinds that are saved as a literal, by their keys.
const LITERALS: [(&str, Kind); 11] = [
    ("integer", Kind::Integer),
    ("fraction", Kind::Fraction),
    ("boolean", Kind::Boolean),
    ("set", Kind::Set),
    ("map", Kind::Map),
    ("polynomial", Kind::Polynomial),
    ("fold", Kind::Fold),
    ("quotient", Kind::Quotient),
    ("tree", Kind::Tree),
    ("rational_set", Kind::RationalSet),
    ("rational_map", Kind::RationalMap),
];
const VIEWS: [(&str, Shape); 4] =
    [("table", Shape::Table), ("scop report", Shape::Report), ("plot", Shape::Plot), ("drawing", Shape::Drawing)];

impl Value {
    /// A text that holds the value, whatever its kind, but for an explanation.
    ///
    /// ```
    /// use zpoly::{Calculator, Value};
    ///
    /// let mut calculator = Calculator::new();
    /// let pair = calculator.evaluate("twice(x) := 2 * x; (twice, { rat: [1/2] })")?.unwrap();
    /// let mut other = Calculator::new();
    /// other.define("pair", Value::from_saved(&pair.to_saved()?)?);
    /// assert_eq!(other.run("f := pair[0]; f(21)")?, "42\n");
    /// # Ok::<(), zpoly::Error>(())
    /// ```
    pub fn to_saved(&self) -> Result<String, Error> {
        computed(|| {
            let mut nodes = Vec::new();
            save(&self.0, &mut nodes)?;
            Ok(Json::Array(nodes).to_string())
        })
    }

    /// The value in a text from [`to_saved`](Self::to_saved).
    pub fn from_saved(text: &str) -> Result<Value, Error> {
        let nodes: Vec<(String, Json)> = serde_json::from_str(text).map_err(|_| damaged())?;
        let mut stack = Vec::new();
        for (key, contents) in &nodes {
            let value = restored(key, contents, &mut stack)?;
            stack.push(value);
        }
        stack.pop().filter(|_| stack.is_empty()).ok_or_else(damaged)
    }
}

fn damaged() -> Error {
    Error::invalid("this is no text of a saved value, or it is from a later version of zpoly")
}

/// Appends the nodes of `value`, its own last.
fn save(value: &eval::Value, nodes: &mut Vec<Json>) -> engine::Result<()> {
    zpoly_sets::budget::check()?;
    let node = match value {
        eval::Value::List(items) => {
            items.iter().try_for_each(|item| save(item, nodes))?;
            json!(["list", items.len()])
        }
        eval::Value::View(view) => {
            save(&view.value, nodes)?;
            json!([VIEWS.iter().find(|(_, shape)| *shape == view.shape).expect("all shapes are listed").0, null])
        }
        eval::Value::String(text) => json!(["string", **text]),
        eval::Value::Explanation(_) => {
            return Err(
                engine::Error::invalid("an explanation cannot be saved").with_help("keep its text, or its JSON")
            );
        }
        eval::Value::Report(report) => json!(["report", *report.0]),
        eval::Value::Procedure(procedure) => json!(["function", procedure.definition(&procedure.name)]),
        eval::Value::Assignment(verdict) => json!(["section", verdict.assignment.text]),
        eval::Value::Scop(scop) => json!(["scop", scop.saved()?]),
        eval::Value::FunctionMap(function) => {
            json!(["expressions", eval::Value::Map(function.map().clone()).exact_text()?])
        }
        eval::Value::Vertex(vertex) => json!(["vertex", saved_vertex(vertex)?]),
        _ => {
            let (key, _) =
                LITERALS.iter().find(|(_, kind)| *kind == value.kind()).expect("the other kinds are literals");
            json!([key, value.exact_text()?])
        }
    };
    nodes.push(node);
    Ok(())
}

/// The value of one node. Those that it holds are taken from the end of `earlier`.
fn restored(key: &str, contents: &Json, earlier: &mut Vec<Value>) -> Result<Value, Error> {
    let text = || contents.as_str().ok_or_else(damaged);
    if let Some((_, kind)) = LITERALS.iter().find(|(known, _)| *known == key) {
        return text()?.parse::<Value>()?.converted(*kind).map(Value);
    } else if let Some((_, shape)) = VIEWS.iter().find(|(known, _)| *known == key) {
        return Ok(Value(eval::Value::View(earlier.pop().ok_or_else(damaged)?.0.view(*shape))));
    }
    match key {
        "list" => {
            let first = contents.as_u64().and_then(|length| earlier.len().checked_sub(length.try_into().ok()?));
            Value::list(earlier.split_off(first.ok_or_else(damaged)?))
        }
        "string" => Ok(text()?.into()),
        "report" => Ok(Value(eval::Value::Report(text()?.to_owned().into()))),
        "function" => {
            let (name, _) = text()?.split_once('(').ok_or_else(damaged)?;
            let mut calculator = Calculator::without_files();
            calculator.run(text()?)?;
            calculator.get(name).ok_or_else(damaged)
        }
        "section" => {
            let assignment = text()?;
            computed(|| zpoly_fortran::read_assignment(assignment)?.judge())
                .map(|it| Value(eval::Value::Assignment(it.into())))
        }
        "scop" => Scop::from_saved(text()?).map(Value::from),
        "expressions" => text()?.parse::<Function>().map(Value::from),
        "vertex" => restored_vertex(contents).map(|vertex| Value(eval::Value::Vertex(vertex))),
        _ => Err(damaged()),
    }
}

/// A vertex has no literal. Each piece is saved as its domain, followed by a polynomial for each coordinate.
fn saved_vertex(vertex: &Piecewise<Coordinates>) -> engine::Result<Vec<Vec<String>>> {
    let params = vertex.params();
    let saved = |space: &Space, piece: &Piece<Coordinates>| {
        let domain = Union::new(params.clone(), vec![Relation::new(space.clone(), params.len(), piece.domain.clone())]);
        let polynomial = |coordinate: &Quasi| {
            let everywhere =
                Batch::uniform(space.clone(), &[Conjunct::universe(params.len() + space.len())], coordinate)?;
            eval::Value::Polynomial(of_disjoint(params, vec![everywhere])?).text()
        };
        [eval::Value::Set(domain).text()].into_iter().chain(piece.value.0.iter().map(polynomial)).collect()
    };
    vertex.parts().iter().flat_map(|part| part.pieces.iter().map(|piece| saved(&part.space, piece))).collect()
}

fn restored_vertex(pieces: &Json) -> Result<Piecewise<Coordinates>, Error> {
    let pieces: Vec<Vec<String>> = serde_json::from_value(pieces.clone()).map_err(|_| damaged())?;
    let (mut params, mut batches) = (None, Vec::new());
    for texts in pieces {
        let (domain, coordinates) = texts.split_first().ok_or_else(damaged)?;
        let Set(domain) = domain.parse()?;
        let params: &Params = params.get_or_insert_with(|| domain.params().clone());
        let [part] = domain.parts() else { return Err(damaged()) };
        let coordinate = |text: &String| {
            let Polynomial(function) = text.parse()?;
            let is_alike = function.params() == params && function.parts().iter().all(|it| it.space == *part.space());
            let value = function.pieces().next().map(|piece| piece.value.clone());
            is_alike.then(|| value.unwrap_or_else(|| Quasi::constant(part.dims(), Ratio::ZERO))).ok_or_else(damaged)
        };
        if domain.params() != params || coordinates.len() != part.space().len() {
            return Err(damaged());
        }
        let point = Coordinates(coordinates.iter().map(coordinate).collect::<Result<_, _>>()?);
        batches.push(computed(|| Batch::uniform(part.space().clone(), part.disjuncts(), &point))?);
    }
    computed(|| of_disjoint(&params.unwrap_or_default(), batches))
}

fn of_disjoint<T: zpoly_sets::count::Formula>(params: &Params, batches: Vec<Batch<T>>) -> engine::Result<Piecewise<T>> {
    Piecewise::new(params.clone(), batches, |first, _| Ok(first.clone()))
}
