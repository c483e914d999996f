//! The block that replaces a region. Each part is left out if nothing needs it:
//!
//! ```text
//! variables that the region declares for the code after it
//! {
//!   int is_safe = 0;
//! #if the compiler takes the new code, and the premises of the preprocessor hold
//!   is_safe = 1;
//!   tests of the other premises
//!   if (is_safe) {
//!     tests of parameters and of overlaps; buffers are allocated
//!     if (is_safe) { the new loops; the last values of counters }
//!     buffers are freed
//!   }
//! #endif
//!   if (!is_safe) { the region as it was written }
//! }
//! ```

use zpoly_notation::c::{BlockItem, Declaration, Expression, Infix, Prefix};
use zpoly_sets::error::Result;

use super::names::{Names, Words};
use super::plan::{Destination, Plan};
use super::{Options, buffers, loops, macros, overlaps, parameters, premises, refusal, storage};
use crate::model::Scop;
use crate::source::{Role, Scope, Source, Variable};

pub fn write(scop: &Scop, options: Options, destination: Destination) -> Result<Vec<BlockItem>> {
    let source = scop.source_to_rewrite()?;
    if let Some(obstacle) = scop.obstacle_to_rewriting()? {
        return Err(refusal(&obstacle));
    }
    let (scop, mut names) = (scop.privatized()?, Names::new(source));
    let plan = Plan::new(&scop, source, options.uses_openmp, destination, &mut names)?;
    let (code, has_tests) = tested_loops(&plan, &mut names)?;
    let words = Words::of(&code);
    let [definitions, ends] = macros::definitions(&names, &words);
    let mut code: Vec<BlockItem> = definitions.into_iter().chain(code).chain(ends).collect();
    let mut conditions = if plan.is_for_file { names.conditions(&Words::of(&code)) } else { Vec::new() };
    conditions.extend(premises::conditions(source));
    let surviving: Vec<&Variable> = storage::surviving(source).collect();
    let flag = |value: i64| Declaration::single(word("int"), names.is_safe(), Some(Expression::number(value))).into();
    let otherwise = |names: &Names| BlockItem::when(names.is_safe().prefixed(Prefix::Not), original(source, names));
    let block = match Expression::joined(Infix::And, conditions) {
        Some(test) => {
            code.insert(0, names.set_safe(true));
            vec![flag(0), BlockItem::Conditional { test, then: code, otherwise: Vec::new() }, otherwise(&names)]
        }
        None if has_tests => [flag(1)].into_iter().chain(code).chain([otherwise(&names)]).collect(),
        None => code.into_iter().chain(excuses(&plan, &names, &words)).collect(),
    };
    // The region may follow a label, which a declaration cannot.
    let after_label = (!surviving.is_empty()).then(|| BlockItem::Expression(Expression::number(0).cast("void")));
    let declarations = surviving.iter().map(|it| storage::declaration(it, word(&it.c_name), None).into());
    Ok(after_label.into_iter().chain(declarations).chain([BlockItem::Block(block)]).collect())
}

fn word(text: &str) -> Expression {
    Expression::word(text)
}

/// The new loops behind all tests that are made in C, and whether there are any.
fn tested_loops(plan: &Plan, names: &mut Names) -> Result<(Vec<BlockItem>, bool)> {
    let mut new_code = loops::write(plan, names)?;
    let last_values = last_values(plan, names)?;
    if !last_values.is_empty() && new_code.iter().any(|item| matches!(item, BlockItem::Declaration(_))) {
        // A temporary may have the name of a counter.
        new_code = vec![BlockItem::Block(new_code)];
    }
    let new_code = buffers::views(plan, names).into_iter().chain(new_code).chain(last_values).collect();
    let mut stages = vec![parameters::assumptions(plan, names)?, overlaps::tests(plan.scop, plan.source, names)?];
    stages.push(premises::thread_tests(plan, names));
    let allocations = buffers::allocations(plan, names)?;
    // Only now is all the arithmetic known for which the parameters have to be small enough.
    let mut tests = parameters::sizes(plan.source, names);
    for stage in stages.into_iter().filter(|stage| !stage.is_empty()) {
        tests.extend(if tests.is_empty() { stage } else { vec![BlockItem::when(names.is_safe(), stage)] });
    }
    tests.extend(allocations);
    let (mut premises, fits) = (premises::tests(plan.source, names), storage::fits_on_stack(plan));
    premises.extend(fits.clone().map(|fits| names.unsafe_if(fits.prefixed(Prefix::Not))));
    let has_tests = !tests.is_empty() || !premises.is_empty();
    let mut code = match tests.is_empty() {
        true => new_code,
        false => tests.into_iter().chain([BlockItem::when(names.is_safe(), new_code)]).collect(),
    };
    code.extend(buffers::releases(plan, names));
    code.splice(0..0, names.parameter_copies(&Words::of(&code)));
    if premises.is_empty() {
        return Ok((code, has_tests));
    }
    // Under a condition that is constant and false, variables take no room on the stack even without optimization.
    let test = fits.map_or(names.is_safe(), |fits| fits.infix(Infix::And, names.is_safe()));
    premises.push(BlockItem::when(test, code));
    Ok((premises, has_tests))
}

/// Gives the counters that live on the values that the original loops leave in them.
fn last_values(plan: &Plan, names: &Names) -> Result<Vec<BlockItem>> {
    let mut code = Vec::new();
    for counter in plan.source.variables.iter().filter(|variable| variable.is_live_out) {
        if let Role::Counter { final_value: Some(value) } = &counter.role {
            let known = parameters::tested_values(plan)?;
            let assignment = |mut value: Vec<_>| BlockItem::assignment(word(&counter.c_name), value.remove(0));
            code.extend(names.for_each_point(&parameters::as_long_long(value, &known)?, &known, &assignment)?);
        }
    }
    Ok(code)
}

/// The region as it was written. It declares the surviving variables anew, so their values have to be handed out.
fn original(source: &Source, names: &Names) -> Vec<BlockItem> {
    let text = source.file.text[source.range.clone()].into();
    let (mut outer, mut inner) =
        (Vec::new(), vec![BlockItem::Verbatim { text, indentation: source.indentation.clone() }]);
    for variable in storage::surviving(source) {
        let (name, pointer) = (word(&variable.c_name), names.reserved(&format!("outer_{}", variable.c_name)));
        let (address, size) = (name.clone().address(), Expression::call("sizeof", [name]));
        let declarator = pointer.clone().prefixed(Prefix::Pointer);
        outer.push(Declaration::single(word("void"), declarator, Some(address.clone())).into());
        inner.push(BlockItem::Expression(Expression::call("__builtin_memcpy", [pointer, address, size])));
    }
    if outer.is_empty() { inner } else { outer.into_iter().chain([BlockItem::Block(inner)]).collect() }
}

/// `(void)x;` for each variable that only the original loops use, which a compiler would call unused.
fn excuses(plan: &Plan, names: &Names, words: &Words) -> Vec<BlockItem> {
    let calls = plan.calls(&plan.program.body, &|_| false);
    let is_used = |position: usize, variable: &Variable| match variable.role {
        Role::Counter { .. } => variable.is_live_out,
        Role::Parameter if words.has(names.parameter(&variable.name)) => true,
        _ => {
            plan.temporaries.iter().all(|temporary| temporary.variable != position)
                && calls.iter().any(|(site, _)| plan.source.statements[site.statement].mentions.contains(&position))
        }
    };
    let outer = plan.source.variables.iter().enumerate().filter(|(_, it)| it.scope == Scope::Outside);
    let unused = outer.filter(|(position, variable)| variable.members.is_empty() && !is_used(*position, variable));
    unused.map(|(_, variable)| BlockItem::Expression(word(&variable.c_name).cast("void"))).collect()
}
