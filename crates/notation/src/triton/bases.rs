//! A linear layout, its map and its text.

use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};
use zpoly_sets::solve::digits::linear;

use crate::print::names::is_name;

/// The inputs of a layout that is distributed over the hardware, in Triton's order.
pub const HARDWARE: [&str; 4] = ["register", "lane", "warp", "block"];

/// The image of one bit.
pub type Basis = Vec<u64>;

pub struct Bases {
    /// The name of each input, and the bases of its bits from the lowest up.
    pub inputs: Vec<(String, Vec<Basis>)>,
    pub outputs: usize,
}

impl Bases {
    /// The image of a point of its box.
    pub fn at(&self, input: &Row) -> Row {
        let mut image = vec![0; self.outputs];
        for (dim, (_, bases)) in self.inputs.iter().enumerate() {
            let word = input.get(dim).to_i64().unwrap_or_default();
            for (_, basis) in bases.iter().enumerate().filter(|(bit, _)| word >> bit & 1 == 1) {
                image.iter_mut().zip(basis).for_each(|(own, other)| *own ^= other);
            }
        }
        Row::from_coefficients(image.into_iter().map(Int::from))
    }

    pub fn graph(&self) -> Vec<Conjunct> {
        Vec::from_iter(linear::graph(&Vec::from_iter(self.inputs.iter().map(|(_, bases)| &bases[..])), self.outputs))
    }

    pub fn map(&self) -> Union {
        let inputs = self.inputs.iter().map(|(name, _)| is_name(name).then(|| name.as_str().into())).collect();
        let outputs = (0..self.outputs).map(|dim| Some(format!("dim{dim}").into())).collect();
        let space = Space::map(Tuple::flat(None, inputs), Tuple::flat(None, outputs));
        Union::new(Default::default(), vec![Relation::new(space, 0, self.graph())])
    }

    pub fn text(&self) -> String {
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let basis = |basis: &Basis| list(basis.iter().map(u64::to_string).collect());
        let inputs =
            self.inputs.iter().map(|(name, bases)| format!("{name} = {}", list(bases.iter().map(basis).collect())));
        format!("#ttg.linear<{{{}}}>", Vec::from_iter(inputs).join(", "))
    }
}
