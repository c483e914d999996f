//! A function whose inputs each run from 0 to below a size, which is what the layouts of CuTe and Triton are.

use rustc_hash::FxHashMap;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::layout::{image_in, probes_below};
use zpoly_sets::set::{Conjunct, Relation, Union};

/// The work that goes into finding the least input that shows a difference, once another is known.
const POLLS_FOR_LEAST: u64 = 20_000;

pub struct FunctionOnBox {
    map: Union,
    /// One for each input.
    pub sizes: Vec<Int>,
    /// Inputs that show most wrong guesses.
    pub probes: Vec<Row>,
    /// What it is meant to be, for messages.
    kind: &'static str,
    images: FxHashMap<Row, Row>,
}

/// `5`, or `[5, 0]`.
pub fn point_text(point: &Row, dims: usize) -> String {
    let coordinates = Vec::from_iter((0..dims).map(|dim| point.get(dim).to_string())).join(", ");
    if dims == 1 { coordinates } else { format!("[{coordinates}]") }
}

fn refusal(kind: &str, cause: &str) -> Error {
    Error::invalid(format!("the map is no {kind}: {cause}"))
}

/// A point of `set`, which has no parameters.
fn point_of(set: &Union) -> Result<Option<Row>> {
    Ok(set.sample()?.parts().iter().flat_map(Relation::disjuncts).find_map(|point| point.witness().cloned()))
}

fn probes(sizes: &[Int]) -> Vec<Row> {
    let mut lists: Vec<_> = sizes.iter().map(probes_below).collect();
    // Each coordinate runs through its list in an order of its own. All end in their last index.
    for (dim, list) in lists.iter_mut().enumerate() {
        let inner = list.len() - 1;
        list[..inner].rotate_left(dim % inner);
    }
    (0..lists[0].len()).map(|turn| Row::from_coefficients(lists.iter().map(|list| list[turn].clone()))).collect()
}

impl FunctionOnBox {
    /// An error says why `map` is none.
    pub fn new(map: &Union, kind: &'static str) -> Result<FunctionOnBox> {
        let map = without_parameters(map, kind)?;
        let inputs = match map.parts() {
            _ if map.is_empty()? => return Err(refusal(kind, "it is empty")),
            [only] if only.inputs().is_empty() || only.outputs().is_empty() => {
                return Err(refusal(kind, "it needs an input and an output"));
            }
            [only] => only.inputs().len(),
            _ => return Err(refusal(kind, "it lies in several spaces")),
        };
        let domain = map.domain();
        if domain.endless_ray()?.is_some() {
            return Err(refusal(kind, "its domain has no end").with_help("give it a size, as in `M * { [0:63] }`"));
        }
        let last = point_of(&domain.lexmax()?)?.unwrap_or_default();
        let sizes = Vec::from_iter((0..inputs).map(|dim| last.get(dim) + 1));
        let mut whole = Conjunct::universe(inputs);
        for (dim, size) in sizes.iter().enumerate() {
            whole.add_inequality(Row::var(dim));
            whole.add_inequality(Row::var(dim).complement() + size);
        }
        let whole = domain.with_parts([domain.parts()[0].with_disjuncts(Vec::from_iter(whole.simplified()))]);
        if let Some(input) = point_of(&domain.subtract(&whole)?)? {
            let (input, last) = (point_text(&input, inputs), point_text(&last, inputs));
            return Err(refusal(kind, &format!("its input {input} does not lie between 0 and its last input, {last}")));
        } else if let Some(input) = point_of(&whole.subtract(&domain)?.lexmin()?)? {
            return Err(refusal(kind, &format!("{} has no image", point_text(&input, inputs))));
        } else if !map.is_single_valued()? {
            let input = point_of(&map.two_images()?)?.unwrap_or_default();
            return Err(refusal(kind, &format!("{} has several images", point_text(&input, inputs))));
        }
        Ok(FunctionOnBox { map, probes: probes(&sizes), sizes, kind, images: FxHashMap::default() })
    }

    pub fn relation(&self) -> &Relation {
        &self.map.parts()[0]
    }

    pub fn outputs(&self) -> usize {
        self.relation().outputs().len()
    }

    /// The error that it is not what it is meant to be.
    pub fn refusal(&self, cause: &str) -> Error {
        refusal(self.kind, cause)
    }

    /// The image of a point of the box.
    pub fn at(&mut self, input: &Row) -> Result<Row> {
        if !self.images.contains_key(input) {
            let image = image_in(self.relation().disjuncts(), self.sizes.len(), input)?;
            self.images.insert(input.clone(), image.expect("the box is the domain"));
        }
        Ok(self.images[input].clone())
    }

    /// A probe at which `other` has another value.
    pub fn differing_probe(&mut self, other: &dyn Fn(&Row) -> Row) -> Result<Option<Row>> {
        for probe in self.probes.clone() {
            if self.at(&probe)? != other(&probe) {
                return Ok(Some(probe));
            }
        }
        Ok(None)
    }

    /// An input at which it differs from the function on the same box that has these `values` and this `graph`.
    /// It is the least one, unless that is hard to find.
    pub fn difference(&mut self, values: &dyn Fn(&Row) -> Row, graph: Vec<Conjunct>) -> Result<Option<Row>> {
        let probe = self.differing_probe(values)?;
        let other = self.map.with_parts([self.relation().with_disjuncts(graph)]);
        let least = || point_of(&self.map.subtract(&other)?.domain().lexmin()?);
        match probe {
            Some(probe) => Ok(budget::attempt(POLLS_FOR_LEAST, least)?.flatten().or(Some(probe))),
            None if self.map.is_subset(&other)? => Ok(None),
            None => least(),
        }
    }
}

/// The map without its parameters, on which it must not depend.
fn without_parameters(map: &Union, kind: &str) -> Result<Union> {
    let mut map = map.clone();
    while let Some(name) = map.params().first() {
        if map.parts().iter().flat_map(Relation::disjuncts).any(|set| set.mentions(0..1)) {
            return Err(refusal(kind, &format!("it has the parameter `{name}`"))
                .with_help(format!("give that a value, as in `substitute(M, \"{name}\", 8)`")));
        }
        map = map.substitute(0, &Int::ZERO)?;
    }
    Ok(map)
}
