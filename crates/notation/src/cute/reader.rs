//! Reads a layout, or the first line of a tensor, as CuTe prints it.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::layout::Mode;
use zpoly_sets::solve::digits::exponent_of_two;

use super::layout::Layout;
use super::swizzle::{Swizzle, WORD_BITS};
use crate::mistakes::{expected, first_word, parse_checked};

/// Far more outputs than a tensor has dimensions.
const MOST_OUTPUTS: usize = 64;
/// A byte has `2^3` bits.
const BYTE_EXPONENT: usize = 3;

#[derive(pest_derive::Parser)]
#[grammar = "cute/grammar.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The layout, with one input for each top-level mode.
pub fn read(text: &str) -> Result<Layout> {
    // `print_tensor` ends its first line with a colon.
    let text = text.trim_end().strip_suffix("):").map_or(text, |start| &text[..=start.len()]);
    let parts = parse_checked::<Grammar, _>(Rule::layout, text, "the layout", mistake)?;
    let part = |rule: Rule| parts.clone().find(|part| part.as_rule() == rule);
    let shape = part(Rule::shape).expect("a layout has a shape");
    let strides = part(Rule::stride).map(|stride| strides(&shape, &stride)).transpose()?;
    let origin = part(Rule::origin).map(|it| integers(&it)).or(part(Rule::integer).map(|it| vec![integer(&it)]));
    let origin = origin.unwrap_or_default();
    let outputs = strides.as_ref().map_or(1, |(_, outputs)| *outputs).max(origin.len());

    let (mut strides, mut count, mut modes) = (strides.map(|(strides, _)| strides.into_iter()), Int::ONE, Vec::new());
    for group in top_level(&shape) {
        let mut own = Vec::new();
        for leaf in leaves(&group) {
            budget::check()?;
            let size = (leaf.as_rule() == Rule::integer).then(|| integer(&leaf)).filter(Int::is_positive);
            let size = size.ok_or_else(|| {
                Error::invalid(format!("a size in a shape has to be positive, and {} is not", leaf.as_str().trim()))
            })?;
            let stride = strides.as_mut().and_then(Iterator::next);
            let stride = stride.unwrap_or_else(|| Row::from_coefficients([count.clone()]));
            count *= &size;
            own.push(Mode { size, stride });
        }
        modes.push(own);
    }
    let swizzle = part(Rule::swizzle).map(|it| swizzle(&it, part(Rule::pointer).as_ref())).transpose()?;
    if swizzle.is_some() && outputs > 1 {
        return Err(Error::invalid("a swizzle acts on one offset, and this layout has several outputs"));
    }
    Ok(Layout { modes, outputs, origin: Row::from_coefficients(origin), swizzle })
}

fn mistake(pair: &Pair) -> Option<Error> {
    let wanted = match pair.as_rule() {
        Rule::no_mode => "a number or `(`",
        Rule::no_comma => "`,` or `)`",
        Rule::no_end => "`:` or the end",
        _ => return None,
    };
    let found = first_word(pair.as_str());
    let help = match found {
        "?" => "CuTe prints `?` for a number that is known only at run time; put that number in its place",
        _ => "a layout is a shape and a stride, as in \"(4,(2,2)):(2,(1,8))\"",
    };
    Some(Error::invalid(expected(wanted, &pair.get_input()[..pair.as_span().start()], found)).with_help(help))
}

fn integer(pair: &Pair) -> Int {
    pair.as_str().trim_start_matches('_').parse().expect("the grammar allows only digits and a sign")
}

/// Those directly in `pair`.
fn integers(pair: &Pair) -> Vec<Int> {
    pair.clone().into_inner().filter(|part| part.as_rule() == Rule::integer).map(|it| integer(&it)).collect()
}

fn is_leaf(pair: &Pair) -> bool {
    matches!(pair.as_rule(), Rule::integer | Rule::basis)
}

fn leaves<'a>(pair: &Pair<'a>) -> Vec<Pair<'a>> {
    if is_leaf(pair) { vec![pair.clone()] } else { pair.clone().into_inner().flat_map(|it| leaves(&it)).collect() }
}

fn top_level<'a>(shape: &Pair<'a>) -> Vec<Pair<'a>> {
    let whole = shape.clone().into_inner().next().expect("a shape is a mode");
    if is_leaf(&whole) { vec![whole] } else { whole.into_inner().collect() }
}

fn are_congruent(a: &Pair, b: &Pair) -> bool {
    if is_leaf(a) || is_leaf(b) {
        return is_leaf(a) && is_leaf(b);
    }
    let (a, b) = (a.clone().into_inner(), b.clone().into_inner());
    a.len() == b.len() && a.zip(b).all(|(a, b)| are_congruent(&a, &b))
}

/// The stride of each size in `shape`, and the number of outputs.
fn strides(shape: &Pair, stride: &Pair) -> Result<(Vec<Row>, usize)> {
    if !are_congruent(shape, stride) {
        let (shape, stride) = (shape.as_str().trim(), stride.as_str().trim());
        return Err(Error::invalid(format!("the shape `{shape}` and the stride `{stride}` are not nested alike")));
    }
    let (leaves, mut strides, mut outputs) = (leaves(stride), Vec::new(), 1);
    let has_basis = leaves.iter().any(|leaf| leaf.as_rule() == Rule::basis);
    for leaf in leaves {
        let refusal = |cause: &str| Error::invalid(format!("the stride `{}` {cause}", leaf.as_str().trim()));
        let (output, step) = match &integers(&leaf)[..] {
            [] if has_basis && !integer(&leaf).is_zero() => return Err(refusal("names no output, and others do")),
            [] => (Some(0), integer(&leaf)),
            [step, output] => (output.to_usize().filter(|&output| output < MOST_OUTPUTS), step.clone()),
            _ => return Err(refusal("leads into a nested output; number the outputs in a row, as in `1@2`")),
        };
        let output = output.ok_or_else(|| refusal(&format!("needs an output from 0 to {}", MOST_OUTPUTS - 1)))?;
        outputs = outputs.max(output + 1);
        strides.push(Row::var(output).scaled(&step));
    }
    Ok((strides, outputs))
}

/// The swizzle of the offsets. One that stands before a `pointer` is given for the addresses of bytes.
fn swizzle(pair: &Pair, pointer: Option<&Pair>) -> Result<Swizzle> {
    let (numbers, text) = (integers(pair), pair.as_str().trim());
    let swizzle = Swizzle::new(&numbers[0], &numbers[1], &numbers[2]).ok_or_else(|| {
        Error::invalid(format!("`{text}` is no swizzle"))
            .with_help(format!("`Sw<B, M, S>` needs 0 <= B <= |S|, 0 <= M and B + M + |S| <= {WORD_BITS}"))
    })?;
    let Some(pointer) = pointer.filter(|_| swizzle.width > 0) else { return Ok(swizzle) };
    if let Some(address) = pointer.clone().into_inner().find(|part| part.as_rule() == Rule::address) {
        let bytes = u64::from_str_radix(address.as_str().trim_start_matches("0x"), 16);
        if !bytes.is_ok_and(|bytes| bytes.trailing_zeros() as usize >= swizzle.reach()) {
            let message = format!("the address {} is not aligned to the pattern of `{text}`", address.as_str());
            return Err(Error::invalid(message).with_help("write `unset` in its place for a tile that is aligned"));
        }
    }
    let bits = &integers(pointer)[0];
    let in_elements = |bit: usize| (bit + BYTE_EXPONENT).checked_sub(exponent_of_two(bits)?);
    let moved = in_elements(swizzle.target).zip(in_elements(swizzle.source));
    let (target, source) =
        moved.ok_or_else(|| Error::invalid(format!("`{text}` would split elements of {bits} bits")))?;
    Ok(Swizzle { target, source, ..swizzle })
}
