//! Where each element of a transposed, shifted, spread, reshaped or constructed array comes from.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};

use crate::evaluator::{Binding, Evaluator, constant, no_constant};
use crate::forms::{Rearrangement, Shift};
use crate::model::{Extent, Role};
use crate::shapes::without;
use crate::syntax::{Expr, Kind};

/// Up to this many times, `cshift` is followed around an array whose size is no constant.
const MOST_TURNS: usize = 32;
/// Each item of a constructor is a case, and two accesses meet in the product of their cases.
const MOST_ITEMS: usize = 256;

/// Where the inequalities in `when` hold, the element is that of `source` at `position`.
#[derive(Default)]
pub struct Origin<'a> {
    pub when: Vec<Row>,
    /// There is none for the zeros that `eoshift` fills in.
    pub source: Option<&'a Expr<'a>>,
    pub position: Vec<Row>,
    /// The indices of the implied dos around `source`.
    pub bindings: Vec<Binding<'a>>,
    /// With one of these, the position stands for several. See [`crate::model::Place`].
    pub data: Option<&'a str>,
    pub doubt: Option<Error>,
}

impl<'a> Origin<'a> {
    fn at(source: &'a Expr<'a>, position: Vec<Row>) -> Origin<'a> {
        Origin { source: Some(source), position, ..Origin::default() }
    }
}

impl<'a> Evaluator<'a> {
    /// The origins of the element of `expr` at `position`. Unless one has data or a doubt, exactly
    /// one applies, even outside the array. So a value that is chosen among them is always defined.
    pub fn origins(&mut self, expr: &'a Expr<'a>, rule: &Rearrangement<'a>, at: &[Row]) -> Result<Vec<Origin<'a>>> {
        Ok(match *rule {
            Rearrangement::Transpose(matrix) => vec![Origin::at(matrix, at.iter().rev().cloned().collect())],
            Rearrangement::Spread { source, dimension, .. } => vec![Origin::at(source, without(at, dimension))],
            Rearrangement::Shift(ref shift) => self.shifted(expr, shift, at)?,
            Rearrangement::Reshape { source, .. } => {
                let (strides, mut offset) = (self.strides(expr, expr)?, Row::zero());
                at.iter().zip(strides).for_each(|(position, stride)| offset.add_scaled(&stride, position));
                vec![Origin::at(source, self.position_at_offset(expr, source, offset)?)]
            }
            Rearrangement::Constructor(items) => self.constructed(expr, items, &at[0])?,
        })
    }

    fn shifted(&mut self, call: &Expr, shift: &Shift<'a>, position: &[Row]) -> Result<Vec<Origin<'a>>> {
        let Shift { array, amount, boundary, dimension, is_circular } = *shift;
        let (extent, across) = (self.shape(array)?.swap_remove(dimension), without(position, dimension));
        let data = self.holds_data(amount)?.then_some(amount.text);
        let moved = match data {
            Some(_) => self.unknowns.local("shifted")?,
            None => &position[dimension] + &self.value_at(amount, &across)?,
        };
        let from = |place: &Row, when| {
            let mut position = position.to_vec();
            position[dimension] = place.clone();
            Origin { when, data, ..Origin::at(array, position) }
        };
        if !is_circular || data.is_some() {
            let outside = |when| Origin { when, source: boundary, position: across.clone(), data, ..Origin::default() };
            let (before, after) = (moved.complement(), extent.span_after(&moved).complement());
            return Ok(vec![from(&moved, extent.holds(&moved)), outside(vec![before]), outside(vec![moved, after])]);
        }
        let size = self.count(&extent)?;
        if size.is_constant() {
            let size = size.offset().max(Int::ONE);
            let turns = self.unknowns.floor(&moved, &size)?;
            return Ok(vec![from(&(&moved - &turns.scaled(&size)), Vec::new())]);
        }
        // A shift by `s` goes around at most `|s|` times. For a parameter, that is only a good guess.
        let distance = &moved - &position[dimension];
        let reach = distance.terms().fold(distance.offset().abs(), |sum, (_, factor)| &sum + &factor.abs());
        let reach = reach.to_usize().filter(|&reach| reach <= MOST_TURNS);
        let is_exact = distance.is_constant() && reach.is_some();
        let most = reach.map_or(MOST_TURNS, |reach| reach + usize::from(!is_exact)) as i64;
        let mut origins = vec![from(&self.wrapped(&position[dimension], &moved, &size, most)?, Vec::new())];
        if !is_exact {
            let cause =
                format!("`{}` is not affine, as it needs the remainder of `{}` by a size", call.text, amount.text);
            let help = "make the shift or the size a constant, or bound the shift, as in `max(0, min(k, n))`";
            let (anywhere, doubt) = (self.unknowns.local("shifted")?, Error::invalid(cause).with_help(help));
            let too_far =
                [(&moved + &size.scaled(&most.into())).complement(), &moved - &size.scaled(&(most + 1).into())];
            for test in too_far {
                let when = [extent.holds(&anywhere), vec![test]].concat();
                origins.push(Origin { doubt: Some(doubt.clone()), ..from(&anywhere, when) });
            }
        }
        Ok(origins)
    }

    /// `modulo(moved, size)`, where that takes at most `most` turns. It is 0 if `start` is outside the array.
    fn wrapped(&mut self, start: &Row, moved: &Row, size: &Row, most: i64) -> Result<Row> {
        let extent = Extent::of_count(size);
        self.unknowns.add("shifted", Role::Local, |it| {
            let is = |value: &Row, tests: Vec<Row>| [tests, vec![&it - value, value - &it]].concat();
            let after = |turns: i64| {
                is(&(moved - &size.scaled(&turns.into())), [extent.holds(start), extent.holds(&it)].concat())
            };
            let outside = [vec![start.complement()], vec![start.clone(), start - size]];
            (-most..=most).map(after).chain(outside.map(|tests| is(&Row::zero(), tests))).collect()
        })
    }

    fn constructed(&mut self, whole: &Expr, items: &'a [Expr<'a>], offset: &Row) -> Result<Vec<Origin<'a>>> {
        let (mut origins, mut rest) = (Vec::new(), offset.clone());
        for (number, item) in items.iter().enumerate() {
            let start = rest.clone();
            rest = &rest - &self.length(std::slice::from_ref(item))?;
            let tests = [(number > 0).then(|| start.clone()), (number + 1 < items.len()).then(|| rest.complement())];
            let mut inner = match &item.kind {
                Kind::ImpliedDo(items, counter) => {
                    let period = self.period(item, items, counter)?.max(Int::ONE);
                    let turn = self.unknowns.floor(&start, &period)?;
                    let index = [(counter.name, self.range(counter)?.at(&turn))];
                    let offset = &start - &turn.scaled(&period);
                    let mut inner = self.with(&index, |this| this.constructed(whole, items, &offset))?;
                    inner.iter_mut().for_each(|origin| origin.bindings.insert(0, index[0].clone()));
                    inner
                }
                _ => vec![Origin::at(item, self.position_at_offset(whole, item, start)?)],
            };
            inner.iter_mut().for_each(|origin| origin.when.extend(tests.iter().flatten().cloned()));
            origins.extend(inner);
            if origins.len() > MOST_ITEMS {
                let start = &whole.text[..whole.text.ceil_char_boundary(20)];
                return Err(Error::too_large(format!("the constructor `{start}...` has more than {MOST_ITEMS} items")));
            }
        }
        Ok(origins)
    }

    /// How far apart the neighbours along each dimension of `array` are in Fortran's order of elements.
    fn strides(&mut self, whole: &Expr, array: &'a Expr<'a>) -> Result<Vec<Int>> {
        let (shape, mut strides) = (self.shape(array)?, Vec::new());
        let mut stride = constant(1);
        for extent in &shape {
            if !stride.is_constant() {
                let cause = format!("`{}` is affine only if all extents but the last are constants", whole.text);
                return Err(no_constant(cause));
            }
            strides.push(stride.offset().max(Int::ONE));
            stride = self.count(extent)?.scaled(&strides[strides.len() - 1]);
        }
        Ok(strides)
    }

    /// The position of the element of `array` that has `offset` others before it.
    fn position_at_offset(&mut self, whole: &Expr, array: &'a Expr<'a>, mut offset: Row) -> Result<Vec<Row>> {
        let mut position = Vec::new();
        for stride in self.strides(whole, array)?.iter().rev() {
            position.insert(0, self.unknowns.floor(&offset, stride)?);
            offset = &offset - &position[0].scaled(stride);
        }
        Ok(position)
    }
}
