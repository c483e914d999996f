//! Finds the layout that a map is. Its values [give a guess](zpoly_sets::set::layout), without a swizzle and then with
//! each that could fit, and a comparison of the maps decides.

use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::Union;
use zpoly_sets::set::layout::Indices;

use super::layout::{Layout, swizzled};
use super::swizzle::{Swizzle, WORD_BITS};
use crate::function_on_box::{FunctionOnBox, point_text};

/// Coalesced, and with a swizzle only if it needs one.
pub fn layout_of(map: &Union) -> Result<Layout> {
    let mut function = FunctionOnBox::new(map, "layout")?;
    let indices = function.sizes.iter().map(Indices::below).collect::<Result<Vec<_>>>()?;
    let plain = guess(&mut function, &indices, None)?;
    let Some(input) = function.difference(&|input| plain.at(input), plain.graph()?)? else {
        if plain.origin.is_zero() {
            return Ok(plain);
        }
        let (text, start) = (plain.text()?, point_text(&plain.origin, plain.outputs));
        return Err(function.refusal(&format!("it is {text} plus the offset {start}, and a layout starts at 0")));
    };
    let mut bits = 0;
    for probe in function.probes.clone().iter().filter(|_| plain.outputs == 1) {
        bits = bits.max(function.at(probe)?.get(0).bits());
    }
    for swizzle in Swizzle::all_within(bits.min(WORD_BITS)) {
        let layout = guess(&mut function, &indices, Some(swizzle))?;
        let values = |input: &Row| layout.at(input);
        if function.at(&input)? == layout.at(&input)
            && function.differing_probe(&values)?.is_none()
            && function.difference(&values, layout.graph()?)?.is_none()
        {
            return Ok(layout);
        }
    }
    let [found, due] = [function.at(&input)?, plain.at(&input)].map(|image| point_text(&image, plain.outputs));
    let (input, text) = (point_text(&input, plain.modes.len()), plain.text()?);
    Err(function.refusal(&format!("it takes {input} to {found}, but {text}, the only one that could fit, gives {due}")))
}

fn guess(function: &mut FunctionOnBox, indices: &[Indices], swizzle: Option<Swizzle>) -> Result<Layout> {
    let mut modes = Vec::new();
    for (dim, own) in indices.iter().enumerate() {
        modes.push(own.guess_modes(&mut |index| Ok(swizzled(swizzle, function.at(&Row::var(dim).scaled(index))?)))?);
    }
    Ok(Layout { modes, outputs: function.outputs(), origin: swizzled(swizzle, function.at(&Row::zero())?), swizzle })
}
