//! CuTe's complement and right inverse. Its composition is that of maps.
//!
//! J. Shah, "A note on the algebra of CuTe layouts", 2024.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;
use zpoly_sets::set::Union;
use zpoly_sets::sorting::Sorting;

use super::finder::layout_of;
use super::layout::Layout;

struct Digit {
    size: Int,
    stride: Int,
    /// What it counts in the index.
    place: Int,
}

/// The modes of `map` that move its offset, by rising stride.
fn digits_by_stride(map: &Union, result: &str) -> Result<Vec<Digit>> {
    let layout = layout_of(map)?.with_one_index();
    if layout.swizzle.is_some() || layout.outputs > 1 {
        let message =
            format!("a {result} needs a layout with one output and no swizzle, and this is {}", layout.text()?);
        return Err(Error::invalid(message).with_help("`L^-1` is the inverse of any map, and `ran L` its offsets"));
    }
    let (mut digits, mut place) = (Vec::new(), Int::ONE);
    for mode in &layout.modes[0] {
        digits.push(Digit { size: mode.size.clone(), stride: mode.stride.get(0), place: place.clone() });
        place *= &mode.size;
    }
    digits.retain(|digit| !digit.stride.is_zero());
    digits.order_by(|a, b| a.stride.cmp(&b.stride));
    Ok(digits)
}

/// The increasing layout whose offsets, added to those of `map`, give each number below `total` once.
/// As in CuTe, `total` is rounded up to a whole number of copies of `map`.
pub fn complement(map: &Union, total: &Int) -> Result<Union> {
    if !total.is_positive() {
        return Err(Error::invalid(format!("a complement covers a positive number of offsets, and not {total}")));
    }
    let (mut gaps, mut reach) = (Vec::new(), Int::ONE);
    for Digit { size, stride, .. } in digits_by_stride(map, "complement")? {
        if stride.is_negative() || !stride.is_multiple_of(&reach) {
            return Err(Error::invalid(format!(
                "the layout has no complement: its stride {stride} is no positive multiple of {reach}, \
                 which its smaller strides span"
            )));
        }
        gaps.push((stride.div_floor(&reach), reach));
        reach = size * stride;
    }
    gaps.push((total.div_ceil(&reach), reach));
    Layout::flat(gaps).map()
}

/// The longest layout `R` with `map(R(k)) = k` that takes each digit of `k` to a mode of `map`.
pub fn right_inverse(map: &Union) -> Result<Union> {
    // A chain is some modes, each of which goes on where the one before it ends or is cut off.
    let mut chains: Vec<(Vec<(Int, Int)>, Digit)> = Vec::new();
    for digit in digits_by_stride(map, "right inverse")?.into_iter().filter(|digit| digit.stride.is_positive()) {
        let leads_here = |(_, last): &&(_, Digit)| {
            digit.stride.is_multiple_of(&last.stride) && digit.stride <= &last.stride * &last.size
        };
        let below = chains
            .iter()
            .rfind(leads_here)
            .map(|(modes, last)| [&modes[..], &[(digit.stride.div_floor(&last.stride), last.place.clone())]].concat());
        chains.extend(below.or(digit.stride.is_one().then(Vec::new)).map(|modes| (modes, digit)));
    }
    let longest = chains.into_iter().rev().max_by_key(|(_, last)| &last.stride * &last.size);
    Layout::flat(longest.map(|(modes, last)| [modes, vec![(last.size, last.place)]].concat()).unwrap_or_default()).map()
}
