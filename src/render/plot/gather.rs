//! Lists the points, arrows and tiles of a value, or says what keeps it from being drawn.

use std::collections::BTreeMap;

use zpoly_notation::print::names::Names;
use zpoly_notation::readable::chains::Numbers;
use zpoly_notation::readable::condition::condition;
use zpoly_proofs::{Subject, is_small_polygon};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Points, Relation, Space, Tuple, Union, points};

use super::example::fixing;
use super::region::Extent;
use crate::eval::Value;
use crate::render::listing::{list, space_text, used_parameters};

/// The most points, arrows and members of tiles in one picture.
const MOST_ELEMENTS: usize = 40_000;
/// The most spaces that marks and colours can tell apart.
const MOST_PARTS: usize = 30;
/// The outlines of more disjuncts would only clutter a drawing.
const MOST_OUTLINES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A set, or a map between lines, which is drawn as its graph.
    Points,
    Arrows,
    /// A map to `tile[...]`: the points with the same image form a tile.
    Tiles,
}

/// One space of one set or map.
pub struct Part {
    pub role: Role,
    pub space: Space,
    pub label: String,
    /// The name of each coordinate.
    pub variables: Vec<String>,
    /// The coordinates of each point, without the parameters.
    pub points: Vec<Vec<Int>>,
    /// For each disjunct of a set, its constraints that have no floors.
    pub boundaries: Vec<Vec<Constraint>>,
    /// For a rational set, the extent of each polyhedron.
    pub extents: Vec<Extent>,
    /// Further points that the axes have to reach.
    pub lattice_corners: Vec<Vec<Int>>,
}

/// `row >= 0`, on the coordinates alone.
pub struct Constraint {
    pub row: Row,
    /// An equality makes two constraints, and only the first has its text.
    pub text: Option<String>,
}

/// Whether the medium can show three dimensions.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Flat,
    MayBeSolid,
}

#[derive(Default)]
pub struct Contents {
    pub parts: Vec<Part>,
    /// The one value of each parameter that matters.
    pub parameters: BTreeMap<Name, Int>,
    /// Whether all that is drawn has three dimensions. Otherwise nothing has.
    pub is_solid: bool,
}

pub fn gather(value: &Value, depth: Depth) -> Result<Contents> {
    let mut subjects = Vec::new();
    collect(value, &mut subjects)?;
    let unions = subjects.iter().map(integer_points).collect::<Result<Vec<_>>>()?;
    let spaces = || unions.iter().flat_map(Union::parts).map(Relation::space);
    let are_graphs = spaces().all(|space| {
        space.ends().is_some_and(|(input, output)| input.len() == 1 && output.len() == 1 && !is_tile(output))
    });
    let sets = unions.iter().map(|union| union.filter_map(|part| part.space().input().is_none().then(|| part.clone())));
    let sets = sets.fold(Union::default(), |all, set| all.union(&set));
    if spaces().count() > MOST_PARTS {
        let help = "pick some, as in `plot (X * { S[i, j] })`";
        return Err(Error::too_large(format!("a plot tells at most {MOST_PARTS} spaces apart")).with_help(help));
    }
    let is_solid = spaces().next().is_some()
        && spaces().all(|space| !space.is_params() && drawn_tuples(space).all(|tuple| tuple.len() == 3));
    let mut contents = Contents { is_solid: is_solid && depth == Depth::MayBeSolid, ..Contents::default() };
    for (position, union) in unions.iter().enumerate() {
        for part in union.parts() {
            let role = match part.space().ends() {
                Some((_, output)) if is_tile(output) => Role::Tiles,
                Some(_) if !are_graphs => Role::Arrows,
                _ => Role::Points,
            };
            if !contents.is_solid {
                check_dimensions(union.params(), part.space(), is_solid)?;
            }
            let mut label = match part.space().ends().map(|(input, output)| (input.name(), output.name())) {
                Some((Some(input), Some(output))) if role != Role::Points => format!("{input} -> {output}"),
                _ => space_text(union.params(), part.space()),
            };
            if spaces().filter(|&space| space == part.space()).count() > 1 {
                label = format!("{label}, item {position}");
            }
            let alone = Union::new(union.params().clone(), vec![part.clone()]);
            match contents.add(&alone, role, &label) {
                Err(Error::Invalid(_) | Error::Unbounded(_) | Error::TooLarge(_)) if role != Role::Points => {
                    contents.add(&within(alone, &sets)?, role, &label)?
                }
                outcome => outcome?,
            }
            if let Subject::Region(region) = &subjects[position]
                && let Some(polyhedra) = region.part(part.space())
            {
                contents.add_region(region.params(), polyhedra)?;
            }
        }
    }
    Ok(contents)
}

/// The points that are drawn of a subject. Each of its spaces has a part, even without a point.
fn integer_points(subject: &Subject) -> Result<Union> {
    let (points, spaces) = match subject {
        Subject::Points(points) => (points.normal_form()?, points.spaces()),
        Subject::Region(region) => (region.integer_points().normal_form()?, region.spaces()),
    };
    let params = points.params();
    let part = |space: Space| Relation::new(space.clone(), params.len(), points.disjuncts_in(&space).to_vec());
    Ok(Union::new(params.clone(), spaces.into_iter().map(part).collect()))
}

fn collect(value: &Value, subjects: &mut Vec<Subject>) -> Result<()> {
    match value.flagged().unwrap_or(value) {
        // A polygon shows why a set has no point.
        Value::Set(set)
            if set.is_empty()?
                && let Ok(region) = Rational::with_constraints_of(set)
                && is_small_polygon(&region)? =>
        {
            subjects.push(Subject::Region(region))
        }
        value if let Some(union) = value.as_union() => {
            let normal = union.normal_form()?;
            subjects
                .push(Subject::Points(normal.filter_map(|part| (!part.disjuncts().is_empty()).then(|| part.clone()))))
        }
        Value::RationalSet(region) | Value::RationalMap(region) => subjects
            .push(Subject::Region(region.filter_map(|part| (!part.polyhedra().is_empty()).then(|| part.clone())))),
        Value::Explanation(explanation) => subjects.extend(explanation.subjects()?),
        Value::List(items) => items.iter().try_for_each(|item| collect(item, subjects))?,
        other => {
            let help =
                "`plot` takes a set, a map, a list of them such as `(domain, dependences)`, a polynomial or a sweep";
            return Err(Error::invalid(format!("cannot plot {}", other.kind().described())).with_help(help));
        }
    }
    Ok(())
}

fn is_tile(tuple: &Tuple) -> bool {
    tuple.name().is_some_and(|name| name.eq_ignore_ascii_case("tile"))
}

/// The map with its domain and its range intersected with `sets`, for each of them whose space `sets` has.
fn within(mut map: Union, sets: &Union) -> Result<Union> {
    let space = map.parts()[0].space().clone();
    let has = |end: Option<&Tuple>| end.is_some_and(|tuple| sets.part(&Space::set(tuple.clone())).is_some());
    if has(space.input()) {
        map = map.intersect_domain(sets)?;
    }
    if has(space.output()) {
        map = map.intersect_range(sets)?;
    }
    map.normal_form()
}

/// The tuples whose points are drawn. The `tile[...]` that a tiling maps to is not among them.
fn drawn_tuples(space: &Space) -> impl Iterator<Item = &Tuple> {
    space.input().into_iter().chain(space.output().filter(|output| space.input().is_none() || !is_tile(output)))
}

/// Refuses what a flat picture cannot show.
fn check_dimensions(params: &[Name], space: &Space, suits_a_view: bool) -> Result<()> {
    if space.is_params() {
        let help = "make the parameters coordinates, as in `plot { [n] : 0 <= n < 8 }`";
        return Err(Error::invalid("cannot plot a set of parameter values").with_help(help));
    }
    let Some(tuple) = drawn_tuples(space).find(|tuple| !(1..=2).contains(&tuple.len())) else { return Ok(()) };
    let set = Space::set(tuple.clone());
    let (text, names) = (space_text(params, &set), Names::new(params, &set));
    let help = if tuple.len() == 0 {
        format!("leave it out, as in `plot (X - {{ {} }})`", space_text(params, space))
    } else {
        let projection = format!("{{ {text} -> [{}, {}] }}", names.get(params.len()), names.get(params.len() + 1));
        match space.ends() {
            None => format!("project it, as in `plot ({projection}(X))`"),
            Some((input, output)) if input == output => {
                format!("project both ends, as in `P := {projection}; plot (P^-1 . X . P)`")
            }
            Some((input, _)) if input == tuple => format!("project it, as in `plot ({projection}^-1 . X)`"),
            Some(_) => format!("project it, as in `plot (X . {projection})`"),
        }
    };
    let help = if suits_a_view { format!("draw a view of it with `plot \"file.svg\" X`, or {help}") } else { help };
    Err(Error::invalid(format!("`{text}` has {} dimensions, and a plot shows one or two", tuple.len())).with_help(help))
}

impl Contents {
    /// `n = 8`, if there are parameters.
    pub fn caption(&self) -> Option<String> {
        let values: Vec<_> = self.parameters.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        (!values.is_empty()).then(|| values.join(", "))
    }

    /// Adds a set or map of at most one space. After an error nothing has changed.
    fn add(&mut self, union: &Union, role: Role, label: &str) -> Result<()> {
        let Some(part) = union.parts().first() else { return Ok(()) };
        let parameters = self.fixed_parameters(union.params(), part)?;
        let names = Names::new(union.params(), part.space());
        let first = part.params().end;
        let variables: Vec<String> = (first..part.dims()).map(|column| names.get(column).into()).collect();
        let room = MOST_ELEMENTS - self.parts.iter().map(|part| part.points.len()).sum::<usize>();
        let points = match list(part, room)? {
            Points::All(points) => points.into_iter().map(|point| point[first..].to_vec()).collect(),
            Points::TooMany => {
                let cause = format!("there are more than {MOST_ELEMENTS} points and arrows, too many to draw");
                return Err(too_large(&cause, union.params(), part.space()));
            }
            Points::Unbounded => {
                return Err(too_large(&format!("`{label}` has infinitely many points"), union.params(), part.space()));
            }
        };
        self.parameters.extend(parameters);
        let has_outline =
            part.space().input().is_none() && variables.len() > 1 && part.disjuncts().len() <= MOST_OUTLINES;
        let outlined = part.disjuncts().iter().filter(|_| has_outline);
        let boundaries =
            outlined.map(|set| self.boundary(set, union.params(), &names, Numbers::Integers)).collect::<Result<_>>()?;
        let (space, label, extents, lattice_corners) = (part.space().clone(), label.into(), Vec::new(), Vec::new());
        self.parts.push(Part { role, space, label, variables, points, boundaries, extents, lattice_corners });
        Ok(())
    }

    pub(super) fn boundary(
        &self,
        set: &Conjunct,
        params: &[Name],
        names: &Names,
        numbers: Numbers,
    ) -> Result<Vec<Constraint>> {
        let values =
            Row::from_coefficients(params.iter().map(|it| self.parameters.get(it).cloned().unwrap_or_default()));
        let on_coordinates = |row: &Row| row.remove_columns(0..params.len()) + &row.linear().at(&values);
        let rows =
            set.equalities().iter().map(|row| (row, true)).chain(set.inequalities().iter().map(|row| (row, false)));
        let mut constraints = Vec::new();
        for (row, is_equality) in rows.filter(|(row, _)| (params.len() + 1..=set.dims()).contains(&row.width())) {
            let mut alone = Conjunct::universe(set.dims());
            if is_equality {
                alone.add_equality(row.clone());
            } else {
                alone.add_inequality(row.clone());
            }
            constraints.push(Constraint { row: on_coordinates(row), text: condition(&[alone], names, numbers)? });
            constraints.extend(is_equality.then(|| Constraint { row: -on_coordinates(row), text: None }));
        }
        Ok(constraints)
    }

    /// The value of each parameter that `part` uses. It must have only one, here and in the other parts.
    fn fixed_parameters(&self, params: &[Name], part: &Relation) -> Result<Vec<(Name, Int)>> {
        let (mut fixed, mut open) = (Vec::new(), Vec::new());
        for column in used_parameters(part) {
            let alone =
                part.disjuncts().iter().map(|set| set.project_out(column + 1..part.dims()).project_out(0..column));
            let name = &params[column];
            match points(&alone.filter_map(|set| set.simplified()).collect::<Vec<_>>(), 1)? {
                Points::All(values)
                    if values.iter().all(|value| self.parameters.get(name).is_none_or(|known| *known == value[0])) =>
                {
                    fixed.extend(values.into_iter().map(|value| (name.clone(), value[0].clone())))
                }
                _ => open.push((column, &**name)),
            }
        }
        if open.is_empty() { Ok(fixed) } else { Err(not_fixed(part.disjuncts(), &open)?) }
    }
}

/// The error for `open` parameters, with values for them that leave one of `sets` a point.
pub fn not_fixed(sets: &[Conjunct], open: &[(usize, &str)]) -> Result<Error> {
    let names: Vec<&str> = open.iter().map(|(_, name)| *name).collect();
    let (cause, fix) = match names[..] {
        [name] => (format!("the parameter `{name}` has no single value"), "fix it"),
        _ => (format!("the parameters `{}` have no single values", names.join("`, `")), "fix them"),
    };
    let help = format!("{fix}, as in `plot (X * [{}] -> {{ : {} }})`", names.join(", "), fixing(sets, open)?);
    Ok(Error::invalid(format!("{cause}, so there is no one picture")).with_help(help))
}

/// An error whose help shows how to cut a window out of `space`.
pub fn too_large(cause: &str, params: &[Name], space: &Space) -> Error {
    let names = Names::new(params, space);
    let variables: Vec<_> = (params.len()..names.dims()).map(|column| names.get(column)).collect();
    let window = format!("{{ {} : 0 <= {} < 16 }}", space_text(params, space), variables.join(", "));
    Error::invalid(cause).with_help(format!("cut out a window, as in `plot (X * {window})`"))
}
