//! A layout of CuTe, its map and its text.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::layout::{Mode, add_image, image_under};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};

use super::swizzle::Swizzle;

/// The names of the first inputs.
const INPUTS: [&str; 4] = ["i", "j", "k", "l"];

/// An input's image is `swizzle(origin + the images of its coordinates under their modes)`.
pub struct Layout {
    /// Those of each input.
    pub modes: Vec<Vec<Mode>>,
    pub outputs: usize,
    /// A point.
    pub origin: Row,
    /// It needs a single output.
    pub swizzle: Option<Swizzle>,
}

impl Layout {
    /// One input, one output, and these sizes and strides.
    pub fn flat(modes: Vec<(Int, Int)>) -> Layout {
        let mode = |(size, stride)| Mode { size, stride: Row::from_coefficients([stride]) };
        Layout { modes: vec![modes.into_iter().map(mode).collect()], outputs: 1, origin: Row::zero(), swizzle: None }
    }

    pub fn with_one_index(self) -> Layout {
        Layout { modes: vec![self.modes.concat()], ..self }
    }

    pub fn at(&self, input: &Row) -> Row {
        let images = self.modes.iter().enumerate().map(|(dim, modes)| image_under(modes, &input.get(dim)));
        swizzled(self.swizzle, images.fold(self.origin.clone(), |sum, image| sum + image))
    }

    pub fn graph(&self) -> Result<Vec<Conjunct>> {
        let inputs = self.modes.len();
        let mut graph = Conjunct::universe(inputs + self.outputs);
        let mut values = Vec::from_iter((0..self.outputs).map(|output| Row::constant(self.origin.get(output))));
        for (index, modes) in (0..).map(Row::var).zip(&self.modes) {
            add_image(&mut graph, modes, &index, &mut values)?;
            graph.add_inequality(index.complement() + &modes.iter().map(|mode| mode.size.clone()).product::<Int>());
            graph.add_inequality(index);
        }
        if let Some(swizzle) = self.swizzle {
            values[0] = swizzle.applied(&mut graph, &values[0])?;
        }
        (inputs..).zip(values).for_each(|(output, value)| graph.add_equality(Row::var(output) - value));
        Ok(Vec::from_iter(graph.simplified()))
    }

    pub fn map(&self) -> Result<Union> {
        let names = (0..self.modes.len()).map(|dim| INPUTS.get(dim).map(|&name| name.into())).collect();
        let space = Space::map(Tuple::flat(None, names), Tuple::flat(None, vec![None; self.outputs]));
        Ok(Union::new(Default::default(), vec![Relation::new(space, 0, self.graph()?)]))
    }

    pub fn text(&self) -> Result<String> {
        let (mut shapes, mut strides) = (Vec::new(), Vec::new());
        let single = [Mode { size: Int::ONE, stride: Row::zero() }];
        for modes in self.modes.iter().map(|modes| if modes.is_empty() { &single[..] } else { modes }) {
            shapes.push(nested(modes.iter().map(|mode| mode.size.to_string()).collect()));
            strides.push(nested(modes.iter().map(|mode| self.stride_text(mode)).collect::<Result<_>>()?));
        }
        let swizzle = self.swizzle.map(|swizzle| format!("{swizzle} o {} o ", self.origin.get(0)));
        Ok(format!("{}{}:{}", swizzle.unwrap_or_default(), nested(shapes), nested(strides)))
    }

    fn stride_text(&self, Mode { stride, .. }: &Mode) -> Result<String> {
        match Vec::from_iter(stride.terms()).as_slice() {
            _ if self.outputs == 1 => Ok(stride.get(0).to_string()),
            [] => Ok(format!("0@{}", self.outputs - 1)),
            [(output, step)] => Ok(format!("{step}@{output}")),
            _ => Err(Error::invalid("the map is no layout: one digit of its index moves several outputs")),
        }
    }
}

/// The point, whose only coordinate is swizzled if there is a swizzle.
pub fn swizzled(swizzle: Option<Swizzle>, point: Row) -> Row {
    match swizzle {
        Some(swizzle) => Row::from_coefficients([swizzle.at(&point.get(0))]),
        None => point,
    }
}

fn nested(mut items: Vec<String>) -> String {
    if items.len() == 1 { items.remove(0) } else { format!("({})", items.join(",")) }
}
