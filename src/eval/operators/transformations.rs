//! Loop transformations on trees and SCoPs, and questions about their loops.

use std::sync::Arc;

use zpoly_loops::transform::{Loops, TileSizes, Transformation};
use zpoly_loops::tree::Tree;
use zpoly_scop::{Validity, optimize, tree_of_times};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::Area;
use super::scheduling::integers;
use crate::eval::value::Value;

/// An example about `for (i ...) for (j ...) A[i][j] = A[i - 1][j];`.
macro_rules! nest {
    ($statements:literal) => {
        concat!(
            "P := scop({ S[i, j] -> [i, j] : 0 <= i, j < 8 }, { S[i, j] -> A[i - 1, j] }, { S[i, j] -> A[i, j] }); ",
            $statements
        )
    };
}

/// An example about two statements `S` and `T` with these times.
macro_rules! pair {
    ($times:literal) => {
        concat!("P := scop({ ", $times, " } * { S[0:7]; T[0:7] }, { T[i] -> A[i] }, { S[i] -> A[i] }); ")
    };
}

/// The two rows of a transformation: for a SCoP, and for a tree. `$loop` operands are names of loops.
macro_rules! transformation {
    ($name:literal, ($($loop:ident),+ $(; $number:ident: $kind:ident)?), $change:expr, $meaning:literal, $setting:expr, $operands:literal) => {
        [
            row!([$name], (p: Scop, $($loop: Any),+ $(, $number: $kind)?) -> Scop,
                 { $(let $loop = &loop_name($loop)?;)+ Arc::new(p.transformed($change)?) },
                 $meaning, concat!($setting, "map (", $name, "(P, ", $operands, "))")),
            row!([$name], (t: Tree, $($loop: Any),+ $(, $number: $kind)?) -> Tree,
                 { $(let $loop = &loop_name($loop)?;)+ $change.apply(t)? },
                 "The same for a tree, unchecked.", concat!($setting, "map (", $name, "(tree P, ", $operands, "))")),
        ]
    };
}

#[rustfmt::skip]
static TRANSFORMATIONS: [[super::Signature; 2]; 14] = [
    transformation!("interchange", (a, b), Transformation::Interchange(a, b),
        "The SCoP with two perfectly nested loops swapped, if that is legal. A loop is named as in `\"S.i\"`, \
         `\"i\"`, `\"S.0\"` or `0`.",
        nest!(""), r#""S.i", "S.j""#),
    transformation!("skew", (a, b), Transformation::Skew(a, b, &Int::ONE),
        "The second loop's counter is added to the first's.", nest!(""), r#""j", "i""#),
    transformation!("skew", (a, b; factor: Integer), Transformation::Skew(a, b, factor),
        "This multiple of it is added.", nest!(""), r#""j", "i", 2"#),
    transformation!("shift", (a; delay: Integer), Transformation::Shift(a, delay),
        "The statement in the loop's name, or else the whole loop, runs so many iterations later.",
        pair!("S[i] -> [i, 0]; T[i] -> [i, 1]"), r#""T.i", 1"#),
    transformation!("reverse", (a), Transformation::Reverse(a),
        "The loop runs backwards.", nest!(""), r#""j""#),
    transformation!("fuse", (a, b), Transformation::Fuse(a, b),
        "Two loops of the same depth become one, and so do the loops around them.",
        pair!("S[i] -> [0, i]; T[i] -> [1, i]"), r#""S.i", "T.i""#),
    transformation!("distribute", (a), Transformation::Distribute(a),
        "Each part of the loop's body gets its own copy of the loop.",
        pair!("S[i] -> [i, 0]; T[i] -> [i, 1]"), r#""i""#),
    transformation!("tile", (a; size: Integer), Transformation::Tile(a, TileSizes::All(size)),
        "Tiles of this size for the loop and those perfectly nested in it, up to the end of a permutable band.",
        nest!(""), r#""i", 4"#),
    transformation!("tile", (a; sizes: List), Transformation::Tile(a, TileSizes::Each(&integers(sizes)?)),
        "Tiles for as many loops as there are sizes. Tiling the result again gives two levels.",
        nest!(""), r#""i", (2, 4)"#),
    transformation!("unroll", (a), Transformation::Unroll(a, None),
        "The loop is replaced by copies of its body. A constant has to limit their number.",
        nest!(""), r#""j""#),
    transformation!("unroll", (a; factor: Integer), Transformation::Unroll(a, Some(factor)),
        "Each iteration runs so many copies of the body.", nest!(""), r#""j", 2"#),
    transformation!("unroll_and_jam", (a; factor: Integer), Transformation::UnrollAndJam(a, factor),
        "The loop is unrolled, and the copies share the loops inside.", nest!(""), r#""i", 2"#),
    transformation!("wavefront", (a, b), Transformation::Wavefront(a, b),
        "The outer loop runs through the diagonals of the loops up to the inner one, and those become parallel.",
        nest!(""), r#""i", "j""#),
    transformation!("parallelize", (a), Transformation::Parallelize(a),
        "The loop is marked `coincident`, which gives it threads in C.", nest!(""), r#""j""#),
];

pub static AREA: Area = Area { title: "Loop transformations", conversions: &[], rows: TRANSFORMATIONS.as_flattened() };

#[rustfmt::skip]
pub static QUESTIONS: Area = Area {
    title: "Loops of trees and SCoPs",
    conversions: &[],
    rows: &[
        row!(["reverse"], (m: Map) -> Map, m.inverse(),
             "Without a loop, this is isl's word for the inverse `M^-1`.", "reverse { [i] -> [i + 1] }"),
        row!(["tree"], (p: Scop) -> Tree, p.present_tree()?, "Its present order as a tree.", nest!("map (tree P)")),
        row!(["tree"], (schedule: Map) -> Tree, tree_of_times(schedule)?,
             "The loops and sequences that a flat schedule stands for.", "loops (tree { S[i, j] -> [j, i] : 0 <= i, j < 8 })"),
        row!(["loops"], (p: Scop) -> List, loops(&p.present_tree()?)?,
             "The names of its loops, each before those inside it.", nest!("loops P")),
        row!(["loops"], (t: Tree) -> List, loops(t)?, "The same for a tree.", nest!("loops (tree P)")),
        row!(["parallel_loops"], (p: Scop) -> List, strings(p.parallel_loops()?),
             "The names of the loops that carry no dependence.", nest!(r#"parallel_loops (tile(P, "j", 4))"#)),
        row!(["parallel_loops"], (dependences: Map, t: Tree) -> List, strings(Validity::of_tree(dependences, t)?.parallel_loops(t)?),
             "The same for a tree and its dependences.", nest!("parallel_loops({ S[i, j] -> S[i, j + 1] }, tile(tree P, 0, (4, 4)))")),
        row!(["parallel_loops"], (dependences: Map, schedule: Map) -> List,
             strings(Validity::of_map(dependences, schedule)?.parallel_loops(&tree_of_times(schedule)?)?),
             "The same for a flat schedule.", "parallel_loops({ S[i, j, k] -> S[i, j + 1, k] }, { S[i, j, k] -> [j, i, k] })"),
        row!(["parallel"], (p: Scop, name: Any) -> Boolean, p.why_in_order(&loop_name(name)?)?.is_none(),
             "Whether this loop carries no dependence.", nest!(r#"why parallel(P, "i")"#)).explains(carried),
        row!(["legal"], (dependences: Map, schedule: Map) -> Boolean, Validity::of_map(dependences, schedule)?.objection(schedule)?.is_none(),
             "Whether the schedule runs the source of each dependence before its sink.",
             "why legal({ S[i] -> S[i + 1] : 0 <= i < 8 }, { S[i] -> [-i] })").explains(objection),
        row!(["legal"], (dependences: Map, t: Tree) -> Boolean, Validity::of_tree(dependences, t)?.objection_to_tree(t)?.is_none(),
             "The same for the instances of a tree, whose flags have to be right too.",
             nest!(r#"legal({ S[i, j] -> S[i + 1, j - 1] }, interchange(tree P, 0, 1))"#)).explains(objection),
        row!(["tile"], (p: Scop, size: Integer) -> Scop, Arc::new(p.tiled(TileSizes::All(size))?),
             "The SCoP with tiles of this size wherever two or more perfectly nested loops allow them.",
             nest!("map (tile(P, 4))")),
        row!(["tile"], (p: Scop, sizes: List) -> Scop, Arc::new(p.tiled(TileSizes::Each(&integers(sizes)?))?),
             "The same with a size for each loop of a nest.", nest!("map (tile(P, (2, 4)))")),
        row!(["optimize"], (p: Scop) -> Scop, Arc::new(p.optimized(&optimize::Options::default())?),
             "The SCoP in the order that should run fastest. It prints with what was done to each nest.",
             "optimize scop([n] -> { S[i, j] -> [i, j] : 0 <= i, j < n }, { }, { S[i, j] -> A[j, i] })"),
        row!(["optimize"], (p: Scop, size: Integer) -> Scop, Arc::new(p.optimized(&optimize::Options::with_tiles(size)?)?),
             "The same with tiles of this size wherever they are legal.", nest!("optimize(P, 4)")),
        row!(["optimize"], (regions: List) -> List, each_optimized(regions)?,
             "Each SCoP of a list, such as the regions of one file.", nest!("(optimize ((P, P)))[1]")),
    ],
};

fn loop_name(name: &Value) -> Result<String> {
    match name {
        Value::String(name) => Ok(name.to_string()),
        Value::Integer(depth) => Ok(depth.to_string()),
        _ => Err(Error::invalid(format!("{} is no name of a loop", name.kind().described()))
            .with_help("write a statement and its counter, as in `\"S.i\"`, or a depth, as in `\"S.0\"` or `0`")),
    }
}

fn each_optimized(regions: &[Value]) -> Result<Arc<[Value]>> {
    let optimized = |region: &Value| match region {
        Value::Scop(scop) => Ok(Value::Scop(Arc::new(scop.optimized(&optimize::Options::default())?))),
        _ => Err(Error::invalid(format!("the list holds {}, which is no SCoP", region.kind().described()))),
    };
    regions.iter().map(optimized).collect()
}

fn strings(texts: Vec<String>) -> Arc<[Value]> {
    texts.into_iter().map(|text| Value::String(text.into())).collect()
}

fn loops(tree: &Tree) -> Result<Arc<[Value]>> {
    Ok(strings(Loops::of(tree)?.names()))
}

/// Explains the verdict of `legal`.
pub fn objection(operands: &[Value], _verdict: bool) -> Result<Option<String>> {
    let objection = match operands {
        [Value::Scop(scop), Value::Map(schedule)] => scop.validity()?.objection(schedule)?,
        [Value::Scop(scop), Value::Tree(tree)] => scop.validity()?.objection_to_tree(tree)?,
        [Value::Map(dependences), Value::Map(schedule)] => {
            Validity::of_map(dependences, schedule)?.objection(schedule)?
        }
        [Value::Map(dependences), Value::Tree(tree)] => {
            Validity::of_tree(dependences, tree)?.objection_to_tree(tree)?
        }
        _ => return Ok(None),
    };
    Ok(objection.or_else(|| Some("the sink of every dependence runs after its source".into())))
}

fn carried(operands: &[Value], _verdict: bool) -> Result<Option<String>> {
    let [Value::Scop(scop), name] = operands else { return Ok(None) };
    let cause = scop.why_in_order(&loop_name(name)?)?;
    Ok(Some(format!("the loop {}", cause.as_deref().unwrap_or("carries no dependence"))))
}
