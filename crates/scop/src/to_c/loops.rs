//! The generated loops around the source's statements.

use zpoly_loops::codegen::program::{Loop, Statement, Sum};
use zpoly_loops::transform::TreeLoop;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Int;

use super::narrow::Narrow;
use super::plan::{Call, Plan};
use super::storage::{Buffer, Place, Temporary, declaration};
use super::text::{Expressions, Lines, Names, THREAD_COUNT};
use super::work::test_for_threads;
use crate::model::{Action, name_of};
use crate::source::Variable;

pub fn write(plan: &Plan, names: &Names) -> Result<Lines> {
    let writer =
        Writer { plan, expressions: Expressions::new(names, &plan.program.params), narrow: None, has_threads: false };
    let mut lines = writer.declarations(&plan.program.body, None);
    lines.append(writer.sequence(&plan.program.body, false)?);
    Ok(lines)
}

/// Writes at one place in the program.
#[derive(Clone)]
struct Writer<'a> {
    plan: &'a Plan<'a>,
    expressions: Expressions<'a>,
    /// The loop around this place, if it steps through a counter.
    narrow: Option<&'a Narrow<'a>>,
    /// Whether a loop around it has threads.
    has_threads: bool,
}

impl Writer<'_> {
    /// With `fills_block`, `code` is the rest of a block and may declare names in it.
    fn sequence(&self, code: &[Statement], fills_block: bool) -> Result<Lines> {
        let mut lines = Lines::default();
        for statement in code {
            budget::check()?;
            let (more, declares) = match statement {
                Statement::For(nest) => self.versions(nest)?,
                Statement::If { condition, then, otherwise } => {
                    lines.block(&format!("if ({})", self.expressions.test(condition)), self.sequence(then, true)?);
                    if !otherwise.is_empty() {
                        lines.continue_block("else", self.sequence(otherwise, true)?);
                    }
                    continue;
                }
                Statement::Call { .. } => self.plan.call(statement).map(|call| self.instance(call)).unwrap_or_default(),
                Statement::Comment(text) => {
                    let text =
                        text.replace(char::is_control, " ").replace('*', "* ").replace('/', "/ ").replace("??", "? ?");
                    lines.push(format!("/* {text} */"));
                    continue;
                }
            };
            if declares && !(fills_block && code.len() == 1) { lines.block("", more) } else { lines.append(more) }
        }
        Ok(lines)
    }

    /// The temporaries that belong in the block `code`: the body of this loop, or else the whole program.
    fn declarations(&self, code: &[Statement], position: Option<usize>) -> Lines {
        let mut lines = Lines::default();
        for temporary in &self.plan.temporaries {
            let Place::Local { name, confining } = &temporary.place else { continue };
            let confines = |nest: &Loop| self.plan.position_of(nest).is_some_and(|at| confining.contains(&at));
            let is_user = |(site, _): &Call| temporary.statements.contains(&site.statement);
            if position.is_none_or(|at| confining.contains(&at)) && self.plan.calls(code, &confines).iter().any(is_user)
            {
                let variable = &self.plan.source.variables[temporary.variable];
                // A compiler cannot tell that a guarded write comes before each read.
                let value = match variable.element_size {
                    _ if !variable.sizes.is_empty() => "",
                    Some(_) => " = 0",
                    None => " = {0}",
                };
                let reads = |&at: &usize| self.actions(temporary, at).any(|action| action == Action::Read);
                let excuse =
                    if temporary.statements.iter().any(reads) { String::new() } else { format!(" (void){name};") };
                lines.push(format!("{}{value};{excuse}", declaration(variable, name)));
            }
        }
        lines
    }

    fn actions(&self, temporary: &Temporary, statement: usize) -> impl Iterator<Item = Action> {
        let accesses = self.plan.scop.statements[statement].accesses.iter();
        accesses.filter(|access| name_of(access.array()) == temporary.array).map(|access| access.action)
    }

    /// The loop, and whether it declares names before it starts.
    ///
    /// `optimize` promises speed, so a loop that it gives threads comes in two versions. Entering a parallel
    /// region costs time even for one thread, and in it gcc forgets which pointers are `restrict`.
    fn versions(&self, nest: &Loop) -> Result<(Lines, bool)> {
        let threaded = self.plan.position_of(nest).filter(|&at| self.plan.pragmas[at].threads && !self.has_threads);
        let Some(position) = threaded else { return self.for_loop(nest, None) };
        let (inner, place) = (Writer { has_threads: true, ..self.clone() }, &self.plan.loops.all()[position]);
        // Tiles differ in size, and each is worth the cost of being handed out.
        let has_strips = |it: &TreeLoop| place.encloses(it) && !it.is_affine();
        let is_tile = !place.is_affine() && self.plan.loops.all().iter().any(has_strips);
        let pragma = format!("#pragma omp parallel for{}", if is_tile { " schedule(dynamic)" } else { "" });
        if !self.plan.scop.schedule_origin().is_by_optimizer() {
            return inner.for_loop(nest, Some(&["#ifdef _OPENMP", &pragma, "#endif"]));
        }
        let enough = test_for_threads(place, self.expressions.names)?.map(|test| test + " && ").unwrap_or_default();
        let mut lines = Lines::default();
        lines.push("#ifdef _OPENMP");
        lines.push(format!("if ({enough}{THREAD_COUNT}() > 1) {{"));
        lines.append_indented(inner.for_loop(nest, Some(&[&pragma]))?.0);
        lines.extend(["} else".into(), "#endif".into()]);
        lines.block("", inner.for_loop(nest, None)?.0);
        Ok((lines, false))
    }

    /// One version of a loop. `openmp` are the directives that give it threads.
    fn for_loop(&self, nest: &Loop, openmp: Option<&[&str]>) -> Result<(Lines, bool)> {
        let (plan, names, position) = (self.plan, self.expressions.names, self.plan.position_of(nest));
        let Some(condition) = &nest.condition else { return Err(Error::unbounded("a loop of the region never ends")) };
        let is_innermost = !nest.body.iter().any(has_loop);
        let narrow = plan.narrow(nest, names).filter(|_| is_innermost);
        let mut inner = Writer { narrow: narrow.as_ref(), ..self.clone() };
        inner.expressions.replaced = narrow.as_ref().map(|narrow| (nest.iterator, self.iterator_from(narrow)));
        let mut body = position.map(|_| inner.declarations(&nest.body, position)).unwrap_or_default();
        // All iterations share the memory of an array that is declared in the body.
        let declares_array = body.any(|line| line.contains('['));
        let needs_braces = !body.is_empty();
        body.append(inner.sequence(&nest.body, !needs_braces)?);
        let mut lines = Lines::default();
        openmp.into_iter().flatten().for_each(|&directive| lines.push(directive));
        let has_hint =
            is_innermost && openmp.is_none() && !declares_array && position.is_some_and(|at| plan.pragmas[at].vectors);
        let hint = if has_hint { names.independent() + " " } else { String::new() };
        let Some(narrow) = &narrow else {
            let (iterator, first) = (names.iterator(nest.iterator), self.expressions.value(&nest.first));
            let (mut test, mut before) = (self.expressions.test(condition), Lines::default());
            // gcc takes a hint only if the loop's test has no branches.
            if let Some((left, bound)) = test.split_once(['<']).filter(|_| has_hint) {
                let (sign, bound) = bound.strip_prefix('=').map_or(("<", bound), |bound| ("<=", bound));
                before.push(format!("const long long {} ={bound};", names.ends[1]));
                test = format!("{left}{sign} {}", names.ends[1]);
            }
            lines.block(
                &format!("{hint}for (long long {iterator} = {first}; {test}; {})", stepping(&iterator, &nest.step)),
                body,
            );
            before.append(lines);
            return Ok((before, has_hint));
        };
        let (name, kind) = (&narrow.name, &narrow.counter.element_type);
        let (sign, step) = (
            if narrow.direction.is_positive() { "<=" } else { ">=" },
            stepping(name, &(&nest.step * &narrow.direction)),
        );
        let [first, last] = narrow.ends.each_ref().map(|end| self.expressions.value(end));
        let is_plain = narrow.ends[0].terms.is_empty() && (0..100).any(|small| narrow.ends[0].constant == small);
        if is_plain && openmp.is_none() && !last.contains('(') {
            let test = match narrow.ends[1].constant.is_negative() && narrow.direction.is_positive() {
                true => {
                    format!("< {}", self.expressions.value(&narrow.ends[1].clone().plus(&Int::ONE, &Int::ONE.into())))
                }
                false => format!("{sign} {last}"),
            };
            lines.block(&format!("{hint}for ({kind} {name} = {first}; {name} {test}; {step})"), body);
            return Ok((lines, false));
        }
        // The ends of an empty loop need not fit the counter's type.
        let ([first_name, last_name], mut guarded) = (&names.ends, Lines::default());
        lines.block(&format!("{hint}for ({kind} {name} = {first_name}; {name} {sign} {last_name}; {step})"), body);
        guarded.push(format!("const long long {first_name} = {first}, {last_name} = {last};"));
        guarded.block(&format!("if ({first_name} {sign} {last_name})"), lines);
        Ok((guarded, true))
    }

    /// The iterator of a loop that steps through a counter, as a `long long` in parentheses.
    fn iterator_from(&self, narrow: &Narrow) -> String {
        let sign = if narrow.direction.is_negative() { "-" } else { "" };
        match self.expressions.value(&Sum::default().plus(&-&narrow.direction, &narrow.rest)) {
            rest if rest == "0" => format!("({sign}(long long){})", narrow.name),
            rest => format!("({sign}(long long){} + ({rest}))", narrow.name),
        }
    }

    /// A statement's text between the declarations that it needs, and whether there are any.
    fn instance(&self, call: Call) -> (Lines, bool) {
        let (source, position) = (self.plan.source, call.0.statement);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let mut last_type = None;
        for (counter, value) in
            self.plan.counters(call).filter(|(it, _)| source.statements[position].mentions.contains(it))
        {
            let (counter, value) = (&source.variables[counter], self.argument(value, &source.variables[counter]));
            if value != counter.c_name {
                let start = match last_type.replace(&counter.element_type) == Some(&counter.element_type) {
                    true => before.pop().map(|earlier: String| earlier.replace(';', ",")).unwrap_or_default(),
                    false => counter.element_type.clone(),
                };
                before.push(format!("{start} {} = {value};", counter.c_name));
            }
        }
        for temporary in self.plan.temporaries.iter().filter(|temporary| temporary.statements.contains(&position)) {
            let (binding, store) = self.binding(temporary, call);
            before.extend(binding);
            after.extend(store);
        }
        let mut lines = Lines::default();
        lines.extend((!before.is_empty()).then(|| before.join(" ")));
        let start = source.file.text.lines().nth(source.statements[position].line - 1).unwrap_or_default();
        lines.push_source(&source.statements[position].text, &start[..start.len() - start.trim_start().len()]);
        lines.extend((!after.is_empty()).then(|| after.join(" ")));
        (lines, !before.is_empty())
    }

    /// The value of a counter. One that stays a constant away from a narrow loop's is computed in its type.
    fn argument(&self, value: &Sum, counter: &Variable) -> String {
        let Some(narrow) = self.narrow else { return self.expressions.value(value) };
        let Sum { terms, constant } = value.clone().plus(&-Int::ONE, narrow.value);
        match constant.signum() {
            _ if !terms.is_empty()
                || !constant.is_zero() && [counter, narrow.counter].iter().any(|it| it.element_type != "int") =>
            {
                self.expressions.value(value)
            }
            0 => narrow.name.clone(),
            sign => format!("{} {} {}", narrow.name, if sign < 0 { '-' } else { '+' }, constant.abs()),
        }
    }

    /// What gives a temporary its own name for one statement, and what then stores its new value.
    fn binding(&self, temporary: &Temporary, (site, values): Call) -> (Option<String>, Option<String>) {
        let variable = &self.plan.source.variables[temporary.variable];
        let (name, kind) = (&variable.c_name, &variable.element_type);
        let home = match &temporary.place {
            Place::Local { name: home, .. } if home == name => return (None, None),
            Place::Local { name: home, .. } => home.clone(),
            Place::Heap(buffer) => self.copy_in(buffer, values),
        };
        if let Some((_, row)) = variable.sizes.split_first() {
            let sizes: String = row.iter().flatten().map(|size| format!("[{size}]")).collect();
            return (Some(format!("{kind} (*{name}){sizes} = {home};")), None);
        }
        let actions: Vec<Action> = self.actions(temporary, site.statement).collect();
        let binding = match actions[..] {
            [Action::MustWrite] => format!("{kind} {name};"),
            _ => format!("{kind} {name} = {home};"),
        };
        (Some(binding), actions.iter().any(|action| *action != Action::Read).then(|| format!("{home} = {name};")))
    }

    /// The element of `buffer` for the instance with these counters.
    fn copy_in(&self, buffer: &Buffer, values: &[Sum]) -> String {
        let offset = buffer.axes.iter().fold(String::new(), |outer, axis| {
            let own = format!("{} - {}", self.expressions.value(&values[axis.counter]), axis.least);
            if outer.is_empty() { own } else { format!("({outer}) * {} + ({own})", axis.count) }
        });
        format!("{}[{offset}]", buffer.name)
    }
}

fn has_loop(statement: &Statement) -> bool {
    matches!(statement, Statement::For(_)) || statement.inside().any(has_loop)
}

fn stepping(name: &str, step: &Int) -> String {
    let sign = if step.is_negative() { '-' } else { '+' };
    if step.is_unit() { format!("{name}{sign}{sign}") } else { format!("{name} {sign}= {}", step.abs()) }
}
