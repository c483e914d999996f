//! Functions that are layouts: the index is split into digits, and each digit moves the image by its stride.
//!
//! A layout shows in its values: its first digit ends at the least divisor of its size at which it leaves a straight line.
//! So a few values give the only layout that a map can be, whatever its constraints look like, and an exact test decides.

use super::Conjunct;
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::solve::digits::{FloorTable, digit_row, linear};
use crate::sorting::Sorting;

/// Sizes are factored by trial division, up to this factor.
const LARGEST_TRIAL: i64 = 1 << 21;
/// At so many indices a guess is compared with the map before the exact test.
const PROBES: i64 = 12;

/// One digit of an index.
#[derive(Clone)]
pub struct Mode {
    pub size: Int,
    /// What a step of the digit adds to the image, which is a point.
    pub stride: Row,
}

/// The indices from 0 to below a size.
pub struct Indices {
    /// Those of the size, in rising order.
    divisors: Vec<Int>,
}

impl Indices {
    /// `size` is positive.
    pub fn below(size: &Int) -> Result<Indices> {
        let (mut divisors, mut rest, mut trial) = (vec![Int::ONE], size.clone(), Int::from(2));
        while !rest.is_one() {
            budget::checkpoint();
            if &trial * &trial > rest {
                trial = rest.clone();
            } else if trial > LARGEST_TRIAL {
                return Err(Error::too_large(format!("the size {size} has prime factors that are too large to find")));
            }
            let coprime = divisors.len();
            while rest.is_multiple_of(&trial) {
                rest = rest.div_floor(&trial);
                for index in divisors.len() - coprime..divisors.len() {
                    budget::check()?;
                    divisors.push(&divisors[index] * &trial);
                }
            }
            trial += 1;
        }
        divisors.put_in_order();
        Ok(Indices { divisors })
    }

    pub fn size(&self) -> &Int {
        &self.divisors[self.divisors.len() - 1]
    }

    /// The modes of the function `image` on these indices, if it is a constant plus a layout. No two of them could be one.
    pub fn guess_modes(&self, image: &mut dyn FnMut(&Int) -> Result<Row>) -> Result<Vec<Mode>> {
        let (origin, mut modes) = (image(&Int::ZERO)?, Vec::<Mode>::new());
        let mut place = Int::ONE;
        for index in &self.divisors {
            if !index.is_multiple_of(&place) {
                continue;
            }
            budget::check()?;
            let moved = if index == self.size() { None } else { Some(image(index)? - &origin) };
            if let Some(last) = modes.last_mut() {
                last.size = index.div_floor(&place);
                if moved.as_ref() == Some(&last.stride.scaled(&last.size)) {
                    continue;
                }
            }
            modes.extend(moved.map(|stride| Mode { size: Int::ONE, stride }));
            place = index.clone();
        }
        Ok(modes)
    }
}

/// Indices of no special form, and the last one.
pub fn probes_below(size: &Int) -> Vec<Int> {
    // 610/987 is close to the golden section, whose multiples spread evenly.
    let spread = |step: i64| (size * (step * 610 % 987)).div_floor(&Int::from(987));
    (1..PROBES).map(spread).chain([size - 1]).collect()
}

/// The image of `index` under a layout.
pub fn image_under(modes: &[Mode], index: &Int) -> Row {
    let (mut image, mut rest) = (Row::zero(), index.clone());
    for Mode { size, stride } in modes {
        image.add_scaled(&rest.mod_floor(size), stride);
        rest = rest.div_floor(size);
    }
    image
}

/// Adds the image of `index`, which lies below the product of the sizes, to the formulas of the `outputs`.
pub fn add_image(table: &mut dyn FloorTable, modes: &[Mode], index: &Row, outputs: &mut [Row]) -> Result<()> {
    let mut place = Int::ONE;
    for (position, Mode { size, stride }) in modes.iter().enumerate() {
        budget::check()?;
        let digit = digit_row(table, index, &place, (position + 1 < modes.len()).then_some(size));
        stride.terms().for_each(|(output, step)| outputs[output].add_scaled(&step, &digit));
        place *= size;
    }
    Ok(())
}

/// One image of `input`, which has `inputs` coordinates, if it has any.
pub fn image_in(disjuncts: &[Conjunct], inputs: usize, input: &Row) -> Result<Option<Row>> {
    for set in disjuncts {
        let mut slice = set.clone();
        (0..inputs).for_each(|dim| slice.add_equality(Row::var(dim) - &input.get(dim)));
        let point = match linear::find_point(&slice) {
            Some(point) => point,
            None => slice.simplified().map_or(Ok(None), |slice| slice.find_point())?,
        };
        if let Some(point) = point {
            return Ok(Some(point.remove_columns(0..inputs)));
        }
    }
    Ok(None)
}
