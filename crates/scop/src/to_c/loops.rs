//! The generated loops around the source's statements.

use zpoly_loops::codegen::program::{AstNode, Comparison, Condition, Loop, Sum, Term};
use zpoly_notation::c::{BlockItem, Declaration, Expression, For, Infix, Vocabulary};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::names::{Macro, Names, constants};
use super::narrow::Narrow;
use super::plan::{Call, Plan};
use super::storage::{Place, Temporary, declaration, is_number};
use super::threads::on_threads;
use super::work::test_for_threads;
use crate::model::Action;

pub fn write(plan: &Plan, names: &Names) -> Result<Vec<BlockItem>> {
    let (vocabulary, has_own_name) = (names.vocabulary(&plan.program)?, vec![false; plan.temporaries.len()]);
    let mut writer = Writer { plan, names, vocabulary, narrow: None, threaded: None, has_threads: false, has_own_name };
    let mut code = writer.declare_temporaries(&plan.program.body, None)?;
    code.extend(writer.sequence(&plan.program.body, false)?);
    Ok(code)
}

/// Writes at one place in the program.
#[derive(Clone)]
pub struct Writer<'a> {
    pub plan: &'a Plan<'a>,
    pub names: &'a Names<'a>,
    pub vocabulary: Vocabulary,
    /// The loop around this place, if it steps through a counter.
    pub narrow: Option<&'a Narrow<'a>>,
    /// The position of the loop around this place that runs on threads.
    pub threaded: Option<usize>,
    /// Whether a loop around this place does, or would if it had more to do.
    has_threads: bool,
    /// For each temporary, whether the copy in scope has the name of its variable.
    pub has_own_name: Vec<bool>,
}

impl Writer<'_> {
    /// With `fills_block`, `code` is all of a block and may declare names in it.
    fn sequence(&self, code: &[AstNode], fills_block: bool) -> Result<Vec<BlockItem>> {
        let mut items = Vec::new();
        for node in code {
            budget::check()?;
            let more = match node {
                AstNode::For(nest) => self.versions(nest)?,
                AstNode::If { condition, then, otherwise } => vec![BlockItem::If {
                    test: self.vocabulary.test(condition),
                    then: self.sequence(then, true)?,
                    otherwise: self.sequence(otherwise, true)?,
                }],
                AstNode::Call { .. } => self.plan.call(node).map_or(Ok(Vec::new()), |call| self.instance(call))?,
                AstNode::Comment(text) => vec![BlockItem::Comment(text.clone())],
            };
            let declares = matches!(more.first(), Some(BlockItem::Declaration(_)));
            items.extend(if declares && !(fills_block && code.len() == 1) {
                vec![BlockItem::Block(more)]
            } else {
                more
            });
        }
        Ok(items)
    }

    /// Declares the temporaries that belong in the block `code`: the body of this loop, or else the whole program.
    fn declare_temporaries(&mut self, code: &[AstNode], position: Option<usize>) -> Result<Vec<BlockItem>> {
        let (plan, mut items) = (self.plan, Vec::new());
        let calls = plan.calls(code, &|_| false);
        for (number, temporary) in plan.temporaries.iter().enumerate() {
            budget::check()?;
            let confines = |nest: &Loop| plan.position_of(nest).is_some_and(|at| temporary.confining.contains(&at));
            let is_user = |(site, _): &Call| temporary.statements.contains(&site.statement);
            if !matches!(temporary.place, Place::Stack)
                || position.is_some_and(|at| !temporary.confining.contains(&at))
                || !plan.calls(code, &confines).iter().any(is_user)
            {
                continue;
            }
            let variable = &plan.source.variables[temporary.variable];
            let needs_namesake = |call: &Call| {
                let mut mentions = plan.source.statements[call.0.statement].mentions.iter();
                let is_this = |at: usize| at == temporary.variable && is_user(call);
                mentions.any(|&at| plan.source.variables[at].c_name == variable.c_name && !is_this(at))
            };
            self.has_own_name[number] = !calls.iter().any(needs_namesake);
            let name =
                if self.has_own_name[number] { Expression::word(&*variable.c_name) } else { temporary.name.clone() };
            // A compiler cannot tell that a guarded write comes before each read.
            let zero = Expression::number(0);
            let value = if is_number(variable) { zero } else { Expression::Braces(vec![zero]) };
            items.push(declaration(variable, name.clone(), variable.sizes.is_empty().then_some(value)).into());
            let reads = |&at: &usize| plan.accesses(temporary, at).any(|access| access.action == Action::Read);
            if !temporary.statements.iter().any(reads) {
                items.push(BlockItem::Expression(name.cast("void")));
            }
        }
        Ok(items)
    }

    /// `optimize` promises speed, so a loop that it gives threads comes in two versions. Entering a parallel
    /// region costs time even for one thread, and in it gcc forgets which pointers are `restrict`.
    fn versions(&self, nest: &Loop) -> Result<Vec<BlockItem>> {
        let threaded = self.plan.position_of(nest).filter(|&at| self.plan.pragmas[at].threads && !self.has_threads);
        let Some(position) = threaded else { return self.for_loop(nest, None) };
        let place = &self.plan.loops.all()[position];
        let inner = Writer { has_threads: true, threaded, ..self.clone() };
        let on_threads = on_threads(self.plan, self.names, place, &|pragma| inner.for_loop(nest, Some(pragma)))?;
        if !self.plan.scop.schedule_origin().is_by_optimizer() {
            return Ok(on_threads);
        }
        let several = self.names.use_of(Macro::ThreadCount).infix(Infix::Greater, Expression::number(1));
        let test = test_for_threads(place, self.names)?
            .into_iter()
            .fold(several, |several, enough| enough.infix(Infix::And, several));
        let alone = Writer { has_threads: true, ..self.clone() }.for_loop(nest, None)?;
        Ok(vec![BlockItem::If { test, then: on_threads, otherwise: alone }])
    }

    /// One version of a loop. `pragma` gives it threads.
    fn for_loop(&self, nest: &Loop, pragma: Option<BlockItem>) -> Result<Vec<BlockItem>> {
        let (plan, position) = (self.plan, self.plan.position_of(nest));
        let Some(condition) = &nest.condition else { return Err(Error::unbounded("a loop of the region never ends")) };
        let is_innermost = !nest.body.iter().any(has_loop);
        let narrow = if is_innermost { plan.narrow(nest, pragma.is_some(), self.names)? } else { None };
        let mut inner = Writer { narrow: narrow.as_ref(), ..self.clone() };
        if let Some(narrow) = &narrow {
            inner.vocabulary.iterators[nest.iterator] = self.iterator_from(narrow);
        }
        let is_confined = |temporary: &Temporary| position.is_some_and(|at| temporary.confining.contains(&at));
        let mut body = Vec::new();
        if pragma.is_some() && plan.buffers().any(|(temporary, _)| is_confined(temporary)) {
            body.push(constants([(self.names.thread.clone(), self.names.use_of(Macro::ThreadNumber))]));
        }
        if position.is_some() {
            body.extend(inner.declare_temporaries(&nest.body, position)?);
        }
        body.extend(inner.sequence(&nest.body, body.is_empty())?);
        // The iterations take turns at the memory of a copy, unless that is a number on the stack.
        let is_in_memory =
            |it: &Temporary| matches!(it.place, Place::Heap(_)) || !is_number(&plan.source.variables[it.variable]);
        let has_hint = is_innermost
            && pragma.is_none()
            && position.is_some_and(|at| plan.pragmas[at].vectors)
            && !plan.temporaries.iter().any(|temporary| is_confined(temporary) && is_in_memory(temporary));
        let hint = has_hint.then(|| self.names.use_of(Macro::Independent));
        Ok(match &narrow {
            Some(narrow) => self.narrow_loop(narrow, &nest.step, pragma, hint, body),
            None => self.wide_loop(nest, condition, pragma, hint, body),
        })
    }

    /// A loop that steps through its iterator.
    fn wide_loop(
        &self,
        nest: &Loop,
        condition: &Condition,
        pragma: Option<BlockItem>,
        hint: Option<Expression>,
        body: Vec<BlockItem>,
    ) -> Vec<BlockItem> {
        let (iterator, last) = (self.names.iterator(nest.iterator), &self.names.ends[1]);
        let (test, bound) = match condition {
            // gcc takes a hint only if the loop's test has no branches.
            Condition::Compare(left, sign @ (Comparison::Less | Comparison::AtMost), bound)
                if hint.is_some() && !bound.uses(nest.iterator) =>
            {
                let test = self.vocabulary.value(left).infix((*sign).into(), last.clone());
                (test, Some(constants([(last.clone(), self.vocabulary.value(bound))])))
            }
            _ => (self.vocabulary.test(condition), None),
        };
        let (of_type, first) = (self.vocabulary.iterator_type.clone(), self.vocabulary.value(&nest.first));
        let (step, start) = (stepping(&iterator, &nest.step), Declaration::single(of_type, iterator, Some(first)));
        bound
            .into_iter()
            .chain(pragma)
            .chain([BlockItem::For(Box::new(For { hint, start, test, step, body }))])
            .collect()
    }

    fn narrow_loop(
        &self,
        narrow: &Narrow,
        step: &Int,
        pragma: Option<BlockItem>,
        hint: Option<Expression>,
        body: Vec<BlockItem>,
    ) -> Vec<BlockItem> {
        let sign = if narrow.direction.is_positive() { Infix::AtMost } else { Infix::AtLeast };
        let from_to = |first: Expression, sign: Infix, last: Expression| {
            let start = declaration(narrow.counter, narrow.name.clone(), Some(first));
            let (test, step) =
                (narrow.name.clone().infix(sign, last), stepping(&narrow.name, &(step * &narrow.direction)));
            BlockItem::For(Box::new(For { hint, start, test, step, body }))
        };
        let ([first, last], value) = (&narrow.ends, |end: &Sum| self.vocabulary.value(end));
        let starts_in_range = first.terms.is_empty() && narrow.range.contains(&first.constant);
        let is_affine = last.terms.iter().all(|(_, term)| matches!(term, Term::Parameter(_) | Term::Iterator(_)));
        if starts_in_range && is_affine && pragma.is_none() {
            return vec![match last.constant.is_negative() && narrow.direction.is_positive() {
                true => from_to(value(first), Infix::Less, value(&last.clone().plus(&Int::ONE, &Int::ONE.into()))),
                false => from_to(value(first), sign, value(last)),
            }];
        }
        // The ends of an empty loop need not fit the counter's type.
        let [first_name, last_name] = self.names.ends.clone();
        let ends = constants([(first_name.clone(), value(first)), (last_name.clone(), value(last))]);
        let nest = pragma.into_iter().chain([from_to(first_name.clone(), sign, last_name.clone())]).collect();
        vec![ends, BlockItem::when(first_name.infix(sign, last_name), nest)]
    }

    /// The iterator of a loop that steps through a counter, as a `long long`.
    fn iterator_from(&self, narrow: &Narrow) -> Expression {
        let counter = Expression::sum([(narrow.direction.clone(), [narrow.name.clone().cast("long long")])]);
        match Sum::default().plus(&-&narrow.direction, &narrow.rest) {
            rest if rest == Sum::default() => counter,
            rest => counter.infix(Infix::Plus, self.vocabulary.value(&rest)),
        }
    }
}

fn has_loop(node: &AstNode) -> bool {
    matches!(node, AstNode::For(_)) || node.inside().any(has_loop)
}

fn stepping(name: &Expression, step: &Int) -> Expression {
    let (postfix, operator) = if step.is_negative() { ("--", Infix::SubtractFrom) } else { ("++", Infix::AddTo) };
    match step.is_unit() {
        true => Expression::Postfix(Box::new(name.clone()), postfix.into()),
        false => name.clone().infix(operator, Expression::Number(step.abs())),
    }
}
