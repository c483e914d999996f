//! What the operands of one case have in common.

use fastrand::Rng;

/// A case has the first few of these.
pub const PARAMETERS: [&str; 2] = ["n", "m"];

/// A tuple's name and length.
pub type Space = (char, usize);

pub struct Setting {
    /// The values of the parameters at which answers are judged.
    pub samples: Vec<Vec<i64>>,
    /// If each literal has this constraint, the samples are all the values that there are.
    pub limits: Option<&'static str>,
    /// Most tuples lie in the first.
    pub spaces: [Space; 2],
    /// How many more floors, strides and quantifiers the case may have. Each multiplies the work.
    pub floors_left: usize,
    /// Coefficients are tiny, but for a few up to this size.
    pub largest_coefficient: i64,
}

impl Setting {
    pub fn random(rng: &mut Rng) -> Setting {
        let count = rng.choice([0, 0, 1, 1, 1, 2]).unwrap();
        let mut samples: Vec<Vec<_>> = (0..3).map(|_| (0..count).map(|_| rng.i64(-1..7)).collect()).collect();
        samples.sort();
        samples.dedup();
        Setting {
            samples,
            limits: None,
            spaces: [('S', rng.choice([1, 1, 2, 2, 2, 3]).unwrap()), ('T', rng.usize(0..3))],
            floors_left: rng.usize(0..4),
            // The last two leave 16 bits, at once or in a product.
            largest_coefficient: rng.choice([3, 3, 3, 3, 3, 3, 9, 9, 300, 70_000]).unwrap(),
        }
    }

    pub fn parameters(&self) -> &'static [&'static str] {
        &PARAMETERS[..self.samples[0].len()]
    }

    /// Limits the parameters to the samples, for a question about all of their values.
    pub fn close(&mut self) {
        match self.parameters().len() {
            0 => {}
            1 => (self.limits, self.samples) = (Some("0 <= n <= 3"), (0..4).map(|n| vec![n]).collect()),
            _ => {
                self.limits = Some("2 <= n <= 3 and 0 <= m <= 1");
                self.samples = vec![vec![2, 0], vec![2, 1], vec![3, 0], vec![3, 1]];
            }
        }
    }

    pub fn drop_parameters(&mut self) {
        self.samples = vec![Vec::new()];
    }

    /// Keeps the case small, for an operator that is slow by nature.
    pub fn limit(&mut self, dimensions: usize, floors: usize, coefficient: i64) {
        self.spaces = self.spaces.map(|(name, length)| (name, length.min(dimensions)));
        self.floors_left = self.floors_left.min(floors);
        self.largest_coefficient = self.largest_coefficient.min(coefficient);
    }

    /// Whether there is a floor left, which is then used up.
    pub fn take_floor(&mut self) -> bool {
        self.floors_left.checked_sub(1).map(|left| self.floors_left = left).is_some()
    }
}
