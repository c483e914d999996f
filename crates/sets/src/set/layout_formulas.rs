//! The formulas of a map that is a layout of some kind, which are far plainer than those of integer programming.
//!
//! | The map is | Its formulas |
//! |---|---|
//! | Linear over GF(2) | Come from Gaussian elimination |
//! | Plainly made of digits | Are read off its constraints |
//! | A reshape, a permutation of the axes and another reshape | Are those of a [guessed](super::layout) layout between flat indices |
//! | The inverse of a layout with gaps | Take the digits of a guessed layout off the offset, the highest first |

use std::slice::from_ref;

use super::layout::{Indices, Mode, add_image, image_in, image_under, probes_below};
use super::{Conjunct, Floor, FunctionPiece, is_subset};
use crate::budget;
use crate::error::{Error, Result};
use crate::num::{Int, Row};
use crate::solve::Context;
use crate::solve::digits::{DigitSum, FloorTable, linear};
use crate::sorting::Sorting;

/// The work that goes into guessing formulas and proving them.
const POLLS_FOR_GUESSES: u64 = 200_000;

/// The dimensions of `set` from `inputs` on as a function of the others, if it is such a map.
pub fn layout_formulas(set: &Conjunct, inputs: usize) -> Result<Option<FunctionPiece>> {
    if set.width() == set.dims() || inputs == 0 || inputs == set.dims() {
        return Ok(None);
    } else if let Some(piece) = linear::function(set, inputs) {
        return Ok(Some(piece));
    } else if let Some(piece) = set.as_function(set.dims() - inputs).filter(is_in_digits) {
        return Ok(Some(piece));
    }
    Ok(budget::attempt(POLLS_FOR_GUESSES, || guessed(set, inputs))?.flatten())
}

fn is_in_digits(FunctionPiece { domain, values }: &FunctionPiece) -> bool {
    let bounds = domain.clone().simplified();
    values.iter().all(|value| DigitSum::of(value, domain, bounds.as_slice()).is_some())
}

fn guessed(set: &Conjunct, inputs: usize) -> Result<Option<FunctionPiece>> {
    let Some(extents) = extents(set)? else { return Ok(None) };
    let (from, to) = extents.split_at(inputs);
    let inverse = set.embedded(set.dims(), |dim| (dim + to.len()) % set.dims());
    for is_by_rows in [true, false] {
        let [from, to] = [from, to].map(|extents| FlatIndex::new(extents, is_by_rows));
        if let Some(modes) = from.guess_layout(set, &to)?
            && let piece = from.through(&modes, &to)?
            && has_graph(&piece, set)?
        {
            return Ok(Some(piece));
        } else if let Some(modes) = to.guess_layout(&inverse, &from)?
            && let piece = from.back_through(&modes, &to)?
            && has_graph(&piece, set)?
        {
            return Ok(Some(piece));
        } else if extents.len() == 2 {
            // A number has only one flat index.
            break;
        }
    }
    Ok(None)
}

/// One more than the greatest value of each dimension, if all have one that is not negative.
fn extents(set: &Conjunct) -> Result<Option<Vec<Int>>> {
    let Some(mut context) = Context::new(set)? else { return Ok(None) };
    let mut extents = Vec::new();
    for dim in 0..set.dims() {
        let Some(negated) = context.minimum(&-Row::var(dim))?.filter(|it| !it.is_positive()) else { return Ok(None) };
        extents.push(-negated + 1);
    }
    Ok(Some(extents))
}

fn has_graph(piece: &FunctionPiece, set: &Conjunct) -> Result<bool> {
    let graph = Vec::from_iter(piece.graph());
    Ok(is_subset(&graph, from_ref(set))? && is_subset(from_ref(set), &graph)?)
}

/// The numbering of the points of a box.
struct FlatIndex {
    /// From the number to the point.
    modes: Vec<Mode>,
    /// From the point to the number.
    formula: Row,
}

impl FlatIndex {
    fn new(extents: &[Int], is_by_rows: bool) -> FlatIndex {
        let (mut flat, mut place) = (FlatIndex { modes: Vec::new(), formula: Row::zero() }, Int::ONE);
        for step in 0..extents.len() {
            let dim = if is_by_rows { extents.len() - 1 - step } else { step };
            flat.modes.push(Mode { size: extents[dim].clone(), stride: Row::var(dim) });
            flat.formula.set(dim, place.clone());
            place *= &extents[dim];
        }
        flat
    }

    /// The layout that `map` seems to be, from the numbers of this box to those of the box `to`.
    fn guess_layout(&self, map: &Conjunct, to: &FlatIndex) -> Result<Option<Vec<Mode>>> {
        let indices = match Indices::below(&self.modes.iter().map(|mode| mode.size.clone()).product()) {
            Err(Error::TooLarge(_)) => return Ok(None),
            indices => indices?,
        };
        let probes = probes_below(indices.size());
        let mut images = Vec::new();
        let image = |index: &Int| -> Result<Option<Row>> {
            let image = image_in(from_ref(map), self.modes.len(), &image_under(&self.modes, index))?;
            Ok(image.map(|image| Row::from_coefficients([to.formula.at(&image)])))
        };
        for index in &probes {
            let Some(image) = image(index)? else { return Ok(None) };
            images.push(image);
        }
        let modes = indices.guess_modes(&mut |index| Ok(image(index)?.unwrap_or_default()))?;
        Ok(probes.iter().zip(images).all(|(index, image)| image_under(&modes, index) == image).then_some(modes))
    }

    /// The function on this box that leads through a layout to the box `to`.
    fn through(&self, layout: &[Mode], to: &FlatIndex) -> Result<FunctionPiece> {
        let (mut floors, mut flat) = (AsWritten(self.whole()), [Row::zero()]);
        add_image(&mut floors, layout, &self.formula, &mut flat)?;
        to.point(floors, &flat[0])
    }

    /// The inverse of a layout from the box `to` into this one, if each of its strides exceeds all that the smaller ones reach.
    fn back_through(&self, layout: &[Mode], to: &FlatIndex) -> Result<FunctionPiece> {
        let (mut digits, mut place) = (Vec::new(), Int::ONE);
        for Mode { size, stride } in layout {
            digits.push((stride.get(0).max(Int::ONE), size, place.clone()));
            place *= size;
        }
        digits.order_by(|a, b| b.0.cmp(&a.0));
        let (mut floors, mut rest, mut flat) = (AsWritten(self.whole()), self.formula.clone(), Row::zero());
        for (position, (stride, size, place)) in digits.iter().enumerate() {
            let digit = floors.quotient(rest.clone(), stride.clone());
            if position > 0 && stride * *size < digits[position - 1].0 {
                floors.0.add_inequality(digit.complement() + *size);
            }
            rest.add_scaled(&-stride, &digit);
            flat.add_scaled(place, &digit);
        }
        floors.0.add_equality(rest);
        to.point(floors, &flat)
    }

    fn whole(&self) -> Conjunct {
        let mut whole = Conjunct::universe(self.modes.len());
        for Mode { size, stride: variable } in &self.modes {
            whole.add_inequality(variable.clone());
            whole.add_inequality(variable.complement() + size);
        }
        whole
    }

    /// The point of this box that has the number `flat`, on the domain of `floors`.
    fn point(&self, mut floors: AsWritten, flat: &Row) -> Result<FunctionPiece> {
        let mut values = vec![Row::zero(); self.modes.len()];
        add_image(&mut floors, &self.modes, flat, &mut values)?;
        Ok(FunctionPiece { domain: floors.0, values })
    }
}

/// Floors that keep their numerators whole, so that a printer sees the digits of one number in them.
struct AsWritten(Conjunct);

impl FloorTable for AsWritten {
    fn floor_in(&self, column: usize) -> Option<&Floor> {
        self.0.floor_in(column)
    }

    fn quotient(&mut self, numerator: Row, denominator: Int) -> Row {
        if denominator.is_one() { numerator } else { Row::var(self.0.add_floor(Floor { numerator, denominator })) }
    }
}
