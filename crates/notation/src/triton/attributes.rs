//! The bases that an attribute of Triton stands for.

use zpoly_sets::set::Union;
use zpoly_sets::solve::digits::linear::MOST_BITS;

use super::bases::{Bases, Basis, HARDWARE};

/// The most bases of one layout, and the most outputs.
const MOST_BASES: usize = 128;

/// `name = [1, 4]` or `name = [[0, 1], [8, 0]]`.
pub struct Field<'a> {
    pub name: &'a str,
    pub numbers: Vec<u64>,
    pub lists: Vec<Vec<u64>>,
}

/// Fails with what is wrong with the attribute.
type Checked<T> = Result<T, String>;

/// `kind` is the name of the attribute, such as `#ttg.linear`.
pub fn read(kind: &str, fields: &[Field]) -> Checked<Union> {
    for (position, Field { name, .. }) in fields.iter().enumerate() {
        if position == MOST_BASES {
            return Err(format!("has more than {MOST_BASES} fields"));
        } else if fields[..position].iter().any(|earlier| earlier.name == *name) {
            return Err(format!("has `{name}` twice"));
        }
    }
    let layout = if kind.ends_with("blocked") { blocked(fields)? } else { linear(fields)? };
    let bases = || layout.inputs.iter().flat_map(|(_, bases)| bases);
    if let Some(other) = bases().find(|basis| basis.len() != layout.outputs) {
        return Err(format!("has bases of {} and of {} numbers", layout.outputs, other.len()));
    } else if bases().count().max(layout.outputs) > MOST_BASES {
        return Err(format!("has more than {MOST_BASES} bases or dimensions"));
    } else if layout.inputs.iter().any(|(_, bases)| bases.len() > MOST_BITS)
        || bases().flatten().any(|word| word >> MOST_BITS > 0)
    {
        return Err(too_wide());
    }
    Ok(layout.map())
}

fn too_wide() -> String {
    format!("has an input or an output of more than {MOST_BITS} bits")
}

fn bases<'f>(field: &'f Field) -> Checked<&'f [Basis]> {
    match field.numbers[..] {
        [] => Ok(&field.lists),
        _ => Err(format!("needs a list of bases for `{}`, such as `[[0, 1], [8, 0]]`", field.name)),
    }
}

fn linear(fields: &[Field]) -> Checked<Bases> {
    let inputs = fields.iter().map(|field| Ok((field.name.into(), bases(field)?.to_vec())));
    let outputs = fields.iter().find_map(|field| field.lists.first()).map(Vec::len);
    Ok(Bases {
        inputs: inputs.collect::<Checked<_>>()?,
        outputs: outputs.ok_or("has no bases, so its number of dimensions is unknown")?,
    })
}

/// The fields of a blocked layout.
struct Blocked<'f> {
    fields: &'f [Field<'f>],
    /// How many bits of each dimension are taken so far.
    widths: Vec<usize>,
}

/// One tile. In each dimension registers take the lowest bits, then lanes, then warps, then blocks.
fn blocked(fields: &[Field]) -> Checked<Bases> {
    const LEVELS: [&str; 3] = ["sizePerThread", "threadsPerWarp", "warpsPerCTA"];
    const OTHERS: [&str; 5] = ["order", "CTAsPerCGA", "CTASplitNum", "CTAOrder", "CGALayout"];
    if let Some(field) = fields.iter().find(|field| !LEVELS.contains(&field.name) && !OTHERS.contains(&field.name)) {
        return Err(format!("has the unknown field `{}`", field.name));
    }
    let mut layout = Blocked { fields, widths: Vec::new() };
    let outputs = layout.field("order")?.numbers.len();
    if !(1..=MOST_BASES).contains(&outputs) {
        return Err(format!("needs an `order` of 1 to {MOST_BASES} dimensions"));
    }
    layout.widths = vec![0; outputs];
    let mut levels = Vec::new();
    for name in LEVELS {
        let counts = layout.exponents(name)?;
        levels.push(layout.next_bits("order", &counts, &counts)?);
    }
    levels.push(layout.blocks()?);
    Ok(Bases { inputs: HARDWARE.iter().map(|&name| name.into()).zip(levels).collect(), outputs })
}

impl<'f> Blocked<'f> {
    fn field(&self, name: &str) -> Checked<&'f Field<'f>> {
        self.fields.iter().find(|field| field.name == name).ok_or_else(|| format!("lacks `{name}`"))
    }

    fn numbers(&self, name: &str) -> Checked<&'f [u64]> {
        let (field, rank) = (self.field(name)?, self.widths.len());
        let is_whole = field.numbers.len() == rank && field.lists.is_empty();
        is_whole.then_some(&field.numbers[..]).ok_or_else(|| format!("needs {rank} numbers for `{name}`"))
    }

    fn exponents(&self, name: &str) -> Checked<Vec<usize>> {
        let exponent = |&size: &u64| match size.is_power_of_two() {
            true => Ok(size.ilog2() as usize),
            false => Err(format!("has {size} in `{name}`, which is no power of two")),
        };
        self.numbers(name)?.iter().map(exponent).collect()
    }

    /// So many bases for each dimension, in the `order` of that name. The first take its next bits, and the others are 0.
    fn next_bits(&mut self, order: &str, counts: &[usize], taken: &[usize]) -> Checked<Vec<Basis>> {
        let (dims, rank) = (self.numbers(order)?, self.widths.len());
        if !(0..rank as u64).all(|dim| dims.contains(&dim)) {
            return Err(format!("needs each number from 0 to {} in `{order}`", rank - 1));
        }
        let mut bases = Vec::new();
        for dim in dims.iter().map(|&dim| dim as usize) {
            for bit in 0..counts[dim] {
                let mut basis = vec![0; rank];
                if bit < taken[dim] {
                    basis[dim] = self.scaled(1, dim)?;
                    self.widths[dim] += 1;
                }
                bases.push(basis);
            }
        }
        Ok(bases)
    }

    /// `count` times the extent of `dim` so far.
    fn scaled(&self, count: u64, dim: usize) -> Checked<u64> {
        (self.widths[dim] < MOST_BITS).then(|| count.checked_mul(1 << self.widths[dim])).flatten().ok_or_else(too_wide)
    }

    /// The bases of the blocks of a cluster. Triton lists them in tiles, or in older versions gives their counts.
    fn blocks(&mut self) -> Checked<Vec<Basis>> {
        if let Ok(field) = self.field("CGALayout") {
            let in_elements = |basis: &Basis| match basis.len() == self.widths.len() {
                true => basis.iter().enumerate().map(|(dim, &tiles)| self.scaled(tiles, dim)).collect(),
                false => Err(format!("needs bases of {} numbers in `CGALayout`", self.widths.len())),
            };
            return bases(field)?.iter().map(in_elements).collect();
        } else if self.fields.iter().all(|field| !field.name.starts_with("CTA")) {
            return Ok(Vec::new());
        }
        let (counts, split) = (self.exponents("CTAsPerCGA")?, self.exponents("CTASplitNum")?);
        self.next_bits("CTAOrder", &counts, &split)
    }
}
