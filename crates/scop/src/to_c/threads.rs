//! A loop on OpenMP's threads.
//!
//! The reader rules out threads where the file could see them. But another file may read `errno` or set the
//! rounding mode. So errors are handed to the thread that reached the loop, and that thread stays alone unless
//! it rounds as a new one would.

use zpoly_loops::transform::TreeLoop;
use zpoly_notation::c::{BlockItem, Declaration, Expression, Infix, Prefix};
use zpoly_sets::error::Result;

use super::names::{Macro, Names, defined, variables};
use super::plan::Plan;
use crate::source::File;

/// The functions of OpenMP that the new code declares and calls.
const COUNT: &str = "omp_get_max_threads";
const NUMBER: &str = "omp_get_thread_num";

/// Whether the file may have another meaning for one of those names.
pub fn has_own_openmp(file: &File) -> bool {
    [COUNT, NUMBER].iter().any(|name| file.identifiers.contains(*name))
        && !file.headers.values().chain([&file.text]).any(|text| text.contains("omp.h"))
}

/// `#pragma omp` and these words, for a compiler that knows OpenMP.
pub fn openmp(words: impl IntoIterator<Item = Expression>) -> BlockItem {
    let pragma = BlockItem::Directive("pragma", [word("omp")].into_iter().chain(words).collect());
    BlockItem::Conditional { test: defined("_OPENMP"), then: vec![pragma], otherwise: Vec::new() }
}

fn word(text: &str) -> Expression {
    Expression::word(text)
}

/// The loop at `place` on threads. `write` makes it, with the pragma that it is given.
pub fn on_threads(
    plan: &Plan,
    names: &Names,
    place: &TreeLoop,
    write: &dyn Fn(BlockItem) -> Result<Vec<BlockItem>>,
) -> Result<Vec<BlockItem>> {
    // Tiles differ in size, and each is worth the cost of being handed out.
    let has_strips = |it: &TreeLoop| place.encloses(it) && !it.is_affine();
    let is_tile = !place.is_affine() && plan.loops.all().iter().any(has_strips);
    let schedule = is_tile.then(|| Expression::call("schedule", [word("dynamic")]));
    let count = names.use_of(Macro::ThreadCount);
    let count = match plan.has_copies_per_thread() {
        // A call in the region may have raised the count since the copies were made.
        true => Some(Expression::call(names.reserved_name("min"), [names.reserved("threads"), count])),
        // The loops of `optimize` are behind a test of the count already.
        false => (plan.is_for_file && !plan.scop.schedule_origin().is_by_optimizer()).then_some(count),
    };
    let count = count.map(|count| Expression::call("num_threads", [count]));
    let mut statements = place.statements().filter_map(|tuple| plan.scop.position_of(tuple));
    if !statements.any(|at| plan.source.statements[at].may_set_errno) {
        let threaded = write(openmp([word("parallel"), word("for")].into_iter().chain(schedule).chain(count)))?;
        return Ok(plan.keeping_errno(names, threaded));
    }
    let (errno, zero) = (|| names.use_of(Macro::Errno), || Expression::number(0));
    let [error, old_error] = ["error", "old_error"].map(|stem| names.reserved(stem));
    let mut share = vec![BlockItem::assignment(errno(), zero())];
    share.extend(write(openmp([word("for")].into_iter().chain(schedule).chain([word("nowait")])))?);
    let report = Expression::call("__atomic_store_n", [error.clone().address(), errno(), word("__ATOMIC_RELAXED")]);
    share.push(BlockItem::when(errno(), vec![BlockItem::Expression(report)]));
    Ok(vec![
        variables("int", [(error.clone(), zero()), (old_error.clone(), errno())]),
        openmp([word("parallel")].into_iter().chain(count)),
        BlockItem::Block(share),
        BlockItem::assignment(errno(), Expression::Choice(vec![[error.clone(), error]], Box::new(old_error))),
    ])
}

impl Plan<'_> {
    /// Calls of the C library or of OpenMP that the program must not notice. Code for reading does without the care.
    pub fn keeping_errno(&self, names: &Names, calls: Vec<BlockItem>) -> Vec<BlockItem> {
        if self.is_for_file && !calls.is_empty() { vec![keeping_errno(names, calls)] } else { calls }
    }
}

/// A library may set `errno` even in a call that succeeds, as LLVM's OpenMP does when it starts.
fn keeping_errno(names: &Names, calls: Vec<BlockItem>) -> BlockItem {
    let (errno, old_error) = (names.use_of(Macro::Errno), names.reserved("old_error"));
    let saved = variables("int", [(old_error.clone(), errno.clone())]);
    BlockItem::Block([saved].into_iter().chain(calls).chain([BlockItem::assignment(errno, old_error)]).collect())
}

/// The definition of one of the macros for threads.
pub fn definition(which: Macro, names: &Names) -> BlockItem {
    let define = |body| BlockItem::Define(names.use_of(which), Some(body));
    let prototype = |declarator| Declaration::single(word("extern int"), declarator, None).into();
    let (call, function) = (|name| Expression::call(name, []), |name| Expression::call(name, [word("void")]));
    let is_free = |name| defined(name).prefixed(Prefix::Not);
    let has_openmp = defined("_OPENMP").infix(Infix::And, is_free(COUNT)).infix(Infix::And, is_free(NUMBER));
    let (test, then, otherwise) = match which {
        Macro::Errno => {
            let location = prototype(function("__errno_location").prefixed(Prefix::Pointer));
            let errno = call("__errno_location").prefixed(Prefix::Pointer).parenthesized();
            let unseen = Expression::Braces(vec![Expression::number(0)]).cast("int");
            let (then, otherwise) = (vec![location, define(errno)], vec![define(unseen)]);
            let without_header = BlockItem::Conditional { test: defined("__GLIBC__"), then, otherwise };
            (defined("errno"), vec![define(word("errno"))], without_header)
        }
        Macro::ThreadNumber => {
            (has_openmp, vec![prototype(function(NUMBER)), define(call(NUMBER))], define(Expression::number(0)))
        }
        _ => {
            let (probe, rounds_as_usual) = rounding_test(names);
            let most = names.reserved("most_threads");
            let asked = keeping_errno(names, vec![BlockItem::assignment(most.clone(), call(COUNT))]);
            let count = Expression::Choice(vec![[rounds_as_usual, most.clone()]], Box::new(Expression::number(1)));
            // With `-ffast-math` all threads flush to zero, and no bits are promised.
            let choice = BlockItem::Conditional {
                test: defined("__FAST_MATH__"),
                then: vec![define(most.clone())],
                otherwise: vec![probe, define(count.parenthesized())],
            };
            let declared = variables("int", [(most, Expression::number(1))]);
            (has_openmp, vec![prototype(function(COUNT)), declared, asked, choice], define(Expression::number(1)))
        }
    };
    BlockItem::Conditional { test, then, otherwise: vec![otherwise] }
}

/// A declaration, and a test that this thread rounds to nearest and does not flush small numbers to zero.
fn rounding_test(names: &Names) -> (BlockItem, Expression) {
    let [one, small] = ["one", "small"].map(|stem| names.reserved(stem));
    let stays_one = |operator| one.clone().infix(operator, word("0x1p-70")).infix(Infix::Equal, Expression::number(1));
    let subnormal = small.clone().infix(Infix::Minus, word("0x1p-1022")).infix(Infix::Greater, Expression::number(0));
    let test = stays_one(Infix::Plus).infix(Infix::And, stays_one(Infix::Minus)).infix(Infix::And, subnormal);
    (variables("volatile double", [(one, Expression::number(1)), (small, word("0x1.8p-1022"))]), test)
}
