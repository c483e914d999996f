//! The axes of a picture: which integer stands at each place, and which places get a label.

use std::ops::Range;

use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::sorting::Sorting;

/// The most columns and rows that a picture can have.
#[derive(Clone, Copy)]
pub struct Room {
    pub columns: usize,
    pub rows: usize,
    /// The kind of picture, as a message calls it.
    pub medium: &'static str,
}

/// `count` rising values.
#[derive(Clone, Default)]
pub struct Axis {
    pub name: String,
    pub count: usize,
    pub first: Int,
    pub step: Int,
    /// The values, if they are not evenly spaced.
    pub listed: Vec<Int>,
    /// Whether what is plotted goes on before the first value, and after the last.
    pub goes_on: [bool; 2],
}

impl Axis {
    /// An axis through all of `values`, in steps of 1 if those fit, and otherwise in the largest
    /// steps that miss none. If even those do not fit, gives how many it would take.
    pub fn through<'a>(name: String, values: impl Iterator<Item = &'a Int> + Clone, room: usize) -> Result<Axis, Int> {
        let (Some(first), Some(last)) = (values.clone().min(), values.clone().max()) else {
            return Ok(Axis { name, step: Int::ONE, ..Axis::default() });
        };
        let span = last - first;
        let step = if span < Int::from(room) {
            Int::ONE
        } else {
            values.fold(Int::ZERO, |step, value| step.gcd(&(value - first)))
        };
        let needed = span.div_floor(&step) + 1;
        let count = needed.to_usize().filter(|&count| count <= room).ok_or(needed)?;
        Ok(Axis { name, count, first: first.clone(), step, ..Axis::default() })
    }

    /// An axis with a place for each of `values` and no other.
    pub fn of_only(name: String, values: &[Int]) -> Axis {
        let mut listed = values.to_vec();
        listed.put_in_order();
        listed.dedup();
        Axis { name, count: listed.len(), step: Int::ONE, listed, ..Axis::default() }
    }

    pub fn place(&self, value: &Int) -> usize {
        self.listed.binary_search(value).unwrap_or_else(|_| {
            (value - &self.first).div_floor(&self.step).to_usize().expect("the axis runs through every value")
        })
    }

    /// Where a value between the places stands, if those are a step of 1 apart.
    pub fn fractional_place(&self, value: &Ratio) -> f64 {
        approximately(&(value - &Ratio::from(self.first.clone())))
    }

    pub fn value(&self, place: usize) -> Int {
        self.listed.get(place).cloned().unwrap_or_else(|| &self.first + &self.step * Int::from(place))
    }

    pub fn label(&self, place: usize) -> String {
        self.value(place).to_string()
    }

    /// The length of the longest label.
    pub fn label_width(&self) -> usize {
        self.label(0).len().max(self.label(self.count.saturating_sub(1)).len())
    }

    /// Which of `places` to label, at round values, if they have to be `gap` places apart.
    pub fn ticks(&self, places: Range<usize>, gap: usize) -> Vec<usize> {
        let mut round = (0..).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
        let every = round.find(|&every| every >= gap).unwrap_or(gap);
        let round = (-self.first.div_floor(&self.step)).mod_floor(&Int::from(every)).to_usize();
        let start = places.clone().find(|place| Some(place % every) == round).unwrap_or(places.start);
        (start..places.end).step_by(every).collect()
    }

    /// The ticks of a drawing whose places are `pitch` apart, if a label needs so much `room`.
    pub fn spaced_ticks(&self, pitch: f64, room: f64) -> Vec<usize> {
        self.ticks(0..self.count, (room / pitch).ceil() as usize)
    }
}

/// The nearest float, or a very large one. It is good only for placing things on a page.
pub fn approximately(value: &Ratio) -> f64 {
    const UNIT: i64 = 1 << 30;
    let scaled = (value * &Ratio::from(Int::from(UNIT))).floor();
    scaled.to_i64().unwrap_or(i64::MAX * i64::from(scaled.signum())) as f64 / UNIT as f64
}

/// How far `value` lies on the way from `least` to `most`, from 0 to 1.
pub fn share(value: &Ratio, least: &Ratio, most: &Ratio) -> f64 {
    if least == most { 0.0 } else { approximately(&(&(value - least) / &(most - least))) }
}
