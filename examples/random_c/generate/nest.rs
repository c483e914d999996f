//! Loop nests that are worth transforming: most walk down columns, and many have dependences that allow only some orders.

use fastrand::Rng;

use super::loops::{self, Counter, Limit};
use super::template::{chance, choose, pick, substitute};

/// What the nests of a kernel are made of. The texts are templates, as in [`crate::features::Part`].
#[derive(Default)]
pub struct Material {
    pub counters: Vec<Counter>,
    pub has_signed_sizes: bool,
    pub has_integer_data: bool,
    /// The cells of the kernel's own arrays. The first is written most.
    pub arrays: Vec<String>,
    pub cells: Vec<String>,
    pub values: Vec<String>,
    pub offsets: Vec<String>,
    pub bounds: Vec<String>,
    pub conditions: Vec<String>,
}

/// The statements that features want in and around one innermost loop.
#[derive(Default)]
pub struct Insertions {
    pub leading: Vec<String>,
    pub inner: Vec<String>,
    pub trailing: Vec<String>,
}

struct OpenLoop<'a> {
    counter: &'a Counter,
    is_positive: bool,
}

struct Nest<'a> {
    rng: &'a mut Rng,
    material: &'a Material,
    open: Vec<OpenLoop<'a>>,
    walks_down_columns: bool,
}

/// A nest of `depth` loops, perhaps in a short time loop.
pub fn nest(rng: &mut Rng, material: &Material, depth: usize, insertions: &Insertions) -> String {
    let walks_down_columns = chance(rng, 80);
    let mut nest = Nest { rng, material, open: Vec::new(), walks_down_columns };
    let loops = nest.loops(depth, insertions);
    if !chance(nest.rng, 15) {
        return loops;
    }
    let second = if chance(nest.rng, 40) { nest.loops(2, &Insertions::default()) } else { String::new() };
    format!("for (int step = 0; step < {}; step++) {{\n{loops}{second}}}\n", nest.rng.u32(2..4))
}

impl Nest<'_> {
    fn loops(&mut self, depth: usize, insertions: &Insertions) -> String {
        let counter = &self.material.counters[self.open.len()];
        let (low, high) = (self.low(), self.high());
        let header = loops::header(self.rng, counter, &low, &high);
        self.open.push(OpenLoop { counter, is_positive: header.is_positive });
        let mut body = String::new();
        if depth == 1 {
            body += &self.assignment();
            body += &self.lines(&insertions.inner);
            body += &self.rare_assignment(25);
        } else {
            let around_innermost = |lines| if depth == 2 { lines } else { &[][..] };
            body += &self.rare_assignment(10);
            body += &self.lines(around_innermost(&insertions.leading));
            body += &self.loops(depth - 1, insertions);
            body += &self.lines(around_innermost(&insertions.trailing));
            body += &self.rare_assignment(10);
        }
        self.open.pop();
        format!("{} {{\n{body}}}\n", header.text)
    }

    fn low(&mut self) -> Limit {
        if let Some(outer) = self.outer_counter(8) {
            return outer;
        }
        if let Some(text) = self.offered(&self.material.offsets, 20) {
            return Limit { text, is_signed: true, is_positive: false };
        }
        let value = *pick(self.rng, &[0, 0, 1, 1, 1, 2]);
        Limit { text: value.to_string(), is_signed: true, is_positive: value > 0 }
    }

    fn high(&mut self) -> Limit {
        if let Some(text) = self.offered(&self.material.bounds, 60) {
            return Limit { text, is_signed: true, is_positive: false };
        }
        if let Some(outer) = self.outer_counter(8) {
            return outer;
        }
        let text = match self.offered(&self.material.offsets, 30) {
            Some(offset) => format!("n - {offset}"),
            None => choose(self.rng, "«n¦n¦n¦n¦n - 1¦m¦@N¦«n / 2¦(n < m + 2 ? n : m + 2)»»"),
        };
        Limit { text, is_signed: self.material.has_signed_sizes, is_positive: false }
    }

    fn outer_counter(&mut self, percent: u32) -> Option<Limit> {
        let OpenLoop { counter, is_positive } = self.open.last().filter(|_| chance(self.rng, percent))?;
        Some(Limit { text: counter.name.clone(), is_signed: counter.is_signed(), is_positive: *is_positive })
    }

    /// Now and then, one of the templates that features offer.
    fn offered(&mut self, templates: &[String], percent: u32) -> Option<String> {
        (!templates.is_empty() && chance(self.rng, percent)).then(|| pick(self.rng, templates).clone())
    }

    fn rare_assignment(&mut self, percent: u32) -> String {
        if chance(self.rng, percent) { self.assignment() } else { String::new() }
    }

    fn assignment(&mut self) -> String {
        let material = self.material;
        let target = match self.offered(&material.cells, 50) {
            Some(cell) => self.access(&cell, 15),
            None => self.written_cell(),
        };
        let mut terms = vec![if chance(self.rng, 50) { target.clone() } else { "@x".to_string() }];
        terms.extend(self.offered(&material.values, 85));
        terms.extend(self.offered(&material.cells, 50));
        terms.extend(chance(self.rng, 50).then(|| "@x".to_string()));
        let weights =
            if material.has_integer_data { ["3u", "5u", "7u", "9u"] } else { ["0.5", "0.25", "0.125", "0.1"] };
        let terms: Vec<String> =
            weights.iter().zip(terms).map(|(weight, term)| format!("{weight} * ({term})")).collect();
        let guard = self.offered(&material.conditions, 80).or_else(|| {
            let usual = "«@c < @c¦@c + @c < n¦@c % 2 == 0¦(@c & 3) != 1¦@c >= m¦@c - 3 < 2¦@x > @x¦@c > 1 && @c != m»";
            chance(self.rng, 12).then(|| choose(self.rng, usual))
        });
        let guard = guard.map(|condition| format!("if ({condition}) ")).unwrap_or_default();
        let last = choose(self.rng, "«1¦@c¦@c % 3»");
        self.lines(&[format!("{guard}{target} = {} + {last};", terms.join(" + "))])
    }

    fn lines(&mut self, templates: &[String]) -> String {
        let mut meaning = |word: &str| match word {
            "c" => Some(pick(self.rng, &self.open).counter.name.clone()),
            "i" | "j" => Some(self.subscript(word == "i", 55)),
            "w" => Some(self.written_cell()),
            "x" => {
                let array = pick(self.rng, &self.material.arrays);
                Some(self.access(array, 45))
            }
            _ => None,
        };
        templates.iter().map(|template| substitute(template, &mut meaning) + "\n").collect()
    }

    fn written_cell(&mut self) -> String {
        let arrays = &self.material.arrays;
        let array = if chance(self.rng, 60) { &arrays[0] } else { pick(self.rng, arrays) };
        self.access(array, 15)
    }

    fn access(&mut self, cell: &str, percent_shifted: u32) -> String {
        substitute(cell, |word| matches!(word, "i" | "j").then(|| self.subscript(word == "i", percent_shifted)))
    }

    /// A subscript from 0 to `@N + 2`.
    fn subscript(&mut self, is_row: bool, percent_shifted: u32) -> String {
        let innermost = self.open.len() - 1;
        let level = match is_row == self.walks_down_columns {
            _ if chance(self.rng, 6) => self.rng.usize(..=innermost),
            true => innermost,
            false => self.rng.usize(..innermost.max(1)),
        };
        let (name, is_positive) = (&self.open[level].counter.name, self.open[level].is_positive);
        if !chance(self.rng, percent_shifted) {
            return name.clone();
        }
        match self.offered(&self.material.offsets, 50) {
            Some(offset) => format!("{name} + {offset}"),
            None if is_positive && chance(self.rng, 45) => format!("{name} - 1"),
            None if chance(self.rng, 85) => choose(self.rng, &format!("{name} + «1¦1¦2»")),
            None => choose(self.rng, &format!("«@N - {name}¦{name} / 2¦{name} % 4¦0¦m»")),
        }
    }
}
