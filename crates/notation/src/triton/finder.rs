//! Finds the bases of a map. They are the images of single bits, and a comparison of the maps decides.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Relation, Union};
use zpoly_sets::solve::digits::linear::MOST_BITS;
use zpoly_sets::solve::digits::{exponent_of_two, power_of_two};

use super::bases::{Bases, Basis, HARDWARE};
use crate::function_on_box::{FunctionOnBox, point_text};
use crate::mlir::names::theirs;
use crate::print::names::Names;

pub fn bases_of(map: &Union) -> Result<Bases> {
    let mut function = FunctionOnBox::new(map, "linear layout")?;
    let mut layout = Bases { inputs: Vec::new(), outputs: function.outputs() };
    for (dim, name) in input_names(function.relation()).into_iter().enumerate() {
        let size = &function.sizes[dim];
        let Some(bits) = exponent_of_two(size).filter(|&bits| bits <= MOST_BITS) else {
            let cause = format!("its input `{name}` has {size} values, which is no power of two up to 2^{MOST_BITS}");
            return Err(function.refusal(&cause));
        };
        let bases = (0..bits).map(|bit| words_at(&mut function, &Row::var(dim).scaled(&power_of_two(bit))));
        layout.inputs.push((name, bases.collect::<Result<_>>()?));
    }
    match function.difference(&|input| layout.at(input), layout.graph())? {
        Some(input) => Err(unlike_its_parts(&mut function, &layout, input)?),
        None => Ok(layout),
    }
}

/// Four inputs get Triton's names, unless they have those in another order. Fewer or more keep their own.
fn input_names(relation: &Relation) -> Vec<String> {
    let names = Names::new(&[], relation.space());
    let own = Vec::from_iter(relation.inputs().map(|dim| theirs(names.get(dim))));
    let is_renamed = own.len() == HARDWARE.len() && !own.iter().all(|name| HARDWARE.contains(&name.as_str()));
    if is_renamed { HARDWARE.map(String::from).into() } else { own }
}

fn words_at(function: &mut FunctionOnBox, input: &Row) -> Result<Basis> {
    let (image, outputs) = (function.at(input)?, function.outputs());
    let words = (0..outputs).map(|dim| image.get(dim).to_i64()?.try_into().ok()).collect::<Option<_>>();
    words.ok_or_else(|| {
        let (input, image) = (point_text(input, function.sizes.len()), point_text(&image, outputs));
        function
            .refusal(&format!("it takes {input} to {image}, and an output has to lie between 0 and 2^{MOST_BITS} - 1"))
    })
}

/// The error for an `input` at which the function differs from `layout`. Bits are taken off it until the rest agrees.
fn unlike_its_parts(function: &mut FunctionOnBox, layout: &Bases, mut input: Row) -> Result<Error> {
    let (inputs, outputs) = (layout.inputs.len(), layout.outputs);
    loop {
        let [found, due] = [function.at(&input)?, layout.at(&input)].map(|image| point_text(&image, outputs));
        let wrong = format!("{} to {found} and not to {due}", point_text(&input, inputs));
        let Some(dim) = input.last() else { return Ok(function.refusal(&format!("it takes {wrong}"))) };
        let bit = Row::var(dim).scaled(&power_of_two(input.get(dim).bits() - 1));
        input = input - &bit;
        if function.at(&input)? == layout.at(&input) {
            let pair =
                |input: &Row| format!("{} to {}", point_text(input, inputs), point_text(&layout.at(input), outputs));
            let cause = format!("it takes {} and {}, but their exclusive or {wrong}", pair(&input), pair(&bit));
            return Ok(function.refusal(&cause));
        }
    }
}
