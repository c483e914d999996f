//! Reads a layout of NVIDIA's CuTe as the map from each index to its offset.
//!
//! The sizes in the shape are the radices of the index, the first one fastest, and the offset is the
//! sum of each digit times its stride. Nesting only groups the digits, so it changes nothing here.

use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Relation, Space, Tuple, Union};

use super::mistakes::{expected, first_word, parse_checked};

/// A swizzle works on the bits of a machine word.
const WORD_BITS: usize = 64;

#[derive(pest_derive::Parser)]
#[grammar = "cute/grammar.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub fn read_layout(text: &str) -> Result<Union> {
    let parts = parse_checked::<Grammar, _>(Rule::layout, text, "the layout", mistake)?;
    let part = |rule: Rule| parts.clone().find(|part| part.as_rule() == rule);
    let (shape, stride) = (part(Rule::shape).expect("a layout has a shape"), part(Rule::stride));
    if let Some(stride) = stride.as_ref().filter(|stride| !are_congruent(&shape, stride)) {
        let (shape, stride) = (shape.as_str().trim(), stride.as_str().trim());
        return Err(Error::invalid(format!("the shape `{shape}` and the stride `{stride}` are not nested alike")));
    }
    let strides = stride.as_ref().map(integers);

    let (index, mut graph) = (Row::var(0), Conjunct::universe(2));
    let (mut offset, mut count) = (part(Rule::integer).map_or(Row::zero(), |it| Row::constant(integer(&it))), Int::ONE);
    let sizes = integers(&shape);
    for (position, size) in sizes.iter().enumerate() {
        budget::check()?;
        if !size.is_positive() {
            return Err(Error::invalid(format!("a size in a shape has to be positive, and {size} is not")));
        }
        let mut digit = graph.floor_of(index.clone(), count.clone());
        // The highest digit needs no `mod`, since the index is below the product of the sizes.
        if position + 1 < sizes.len() {
            digit.add_scaled(&-size, &graph.floor_of(index.clone(), &count * size));
        }
        offset.add_scaled(strides.as_ref().map_or(&count, |strides| &strides[position]), &digit);
        count *= size;
    }
    if let Some(swizzle) = part(Rule::swizzle) {
        offset = swizzled(&mut graph, offset, &swizzle)?;
    }
    graph.add_equality(Row::var(1) - offset);
    graph.add_inequality(index.complement() + &count);
    graph.add_inequality(index);
    let space = Space::map(Tuple::flat(None, vec![Some("i".into())]), Tuple::flat(None, vec![None]));
    Ok(Union::new(Default::default(), vec![Relation::new(space, 0, graph.simplified().into_iter().collect())]))
}

fn mistake(pair: &Pair) -> Option<Error> {
    let wanted = match pair.as_rule() {
        Rule::no_mode => "a number or `(`",
        Rule::no_comma => "`,` or `)`",
        Rule::no_end => "`:` or the end",
        _ => return None,
    };
    let message = expected(wanted, &pair.get_input()[..pair.as_span().start()], first_word(pair.as_str()));
    Some(Error::invalid(message).with_help("a layout is a shape and a stride, as in \"(4,(2,2)):(2,(1,8))\""))
}

fn integer(pair: &Pair) -> Int {
    pair.as_str().trim_start_matches('_').parse().expect("the grammar allows only digits and a sign")
}

fn integers(pair: &Pair) -> Vec<Int> {
    pair.clone().into_inner().flatten().filter(|part| part.as_rule() == Rule::integer).map(|it| integer(&it)).collect()
}

fn are_congruent(a: &Pair, b: &Pair) -> bool {
    let (a, b) = (a.clone().into_inner(), b.clone().into_inner());
    a.len() == b.len() && a.zip(b).all(|(a, b)| are_congruent(&a, &b))
}

/// `Sw<bits, base, shift>` replaces the `bits` above the lowest `base` by their exclusive or with those
/// `shift` places higher. With a negative shift it is the higher ones that change.
fn swizzled(graph: &mut Conjunct, offset: Row, swizzle: &Pair) -> Result<Row> {
    let numbers = integers(swizzle);
    let (bits, base, distance) = match [&numbers[0], &numbers[1], &numbers[2].abs()].map(|it| it.to_usize()) {
        [Some(bits), Some(base), Some(distance)]
            if bits <= distance && base.saturating_add(distance).saturating_add(bits) <= WORD_BITS =>
        {
            (bits, base, distance)
        }
        _ => {
            return Err(Error::invalid(format!("`{}` is no swizzle", swizzle.as_str()))
                .with_help(format!("`Sw<B, M, S>` needs 0 <= B <= |S|, 0 <= M and B + M + |S| <= {WORD_BITS}")));
        }
    };
    let two = Int::from(2_i64);
    let mut result = offset.clone();
    for low in base..base + bits {
        let (target, source) = if numbers[2].is_negative() { (low + distance, low) } else { (low, low + distance) };
        let [own, other] = [target, source].map(|bit| graph.floor_of(offset.clone(), two.pow(bit)));
        let mut parity = |row: Row| &row - graph.floor_of(row.clone(), two.clone()).scaled(&two);
        result.add_scaled(&two.pow(target), &(parity(&own + &other) - parity(own)));
    }
    Ok(result)
}
