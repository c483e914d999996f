//! A statement's text, with what gives its counters and its temporaries their names.
//!
//! A copy of a temporary may have another name, or lie in a buffer. A number is then loaded into a variable of the
//! original name, and stored afterwards. For anything else that name becomes a macro for the copy itself, so that
//! `sizeof` and `&` mean what they meant, and nothing is accessed that the statement does not access.

use zpoly_loops::codegen::program::Sum;
use zpoly_notation::c::{BlockItem, Declaration, Expression, Infix, Prefix};
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;

use super::loops::Writer;
use super::names::has_word;
use super::plan::Call;
use super::refusal;
use super::storage::{Place, Temporary, declaration, is_number};
use crate::model::Action;
use crate::source::{SourceStatement, Variable};

/// What stands around the text of a statement.
#[derive(Default)]
struct Surroundings {
    declarations: Vec<BlockItem>,
    before: Vec<BlockItem>,
    after: Vec<BlockItem>,
}

impl Writer<'_> {
    pub fn instance(&self, call: Call) -> Result<Vec<BlockItem>> {
        let (source, position) = (self.plan.source, call.0.statement);
        let (statement, mut around) = (&source.statements[position], Surroundings::default());
        for (number, temporary) in self.plan.temporaries.iter().enumerate() {
            if !self.has_own_name[number] && temporary.statements.contains(&position) {
                self.bind(temporary, call, &mut around)?;
            }
        }
        let mut counters: Vec<Declaration> = Vec::new();
        for (counter, value) in self.plan.counters(call).filter(|(counter, _)| statement.mentions.contains(counter)) {
            let counter = &source.variables[counter];
            let (name, value) = (Expression::word(&*counter.c_name), self.counter_value(value, counter));
            if value == name {
                continue;
            } else if !has_word(&statement.text, &counter.c_name) {
                // Only a macro can use it, and with other flags that may not.
                around.before.push(BlockItem::Expression(name.clone().cast("void")));
            }
            let own = declaration(counter, name, Some(value));
            match counters.last_mut() {
                Some(earlier) if earlier.specifiers == own.specifiers => earlier.declarators.extend(own.declarators),
                _ => counters.push(own),
            }
        }
        let counters = counters.into_iter().map(BlockItem::from);
        let start = around.declarations.into_iter().chain(counters).chain(around.before);
        Ok(start.chain([self.text(statement)]).chain(around.after).collect())
    }

    fn text(&self, statement: &SourceStatement) -> BlockItem {
        let first_line =
            statement.text.contains('\n').then(|| self.plan.source.file.text.lines().nth(statement.line - 1));
        let indentation =
            first_line.flatten().unwrap_or_default().chars().take_while(|it| it.is_whitespace()).collect();
        BlockItem::Verbatim { text: statement.text.clone(), indentation }
    }

    /// A counter that stays a constant away from that of a narrow loop is computed in its type.
    fn counter_value(&self, value: &Sum, counter: &Variable) -> Expression {
        let Some(narrow) = self.narrow else { return self.vocabulary.value(value) };
        let Sum { terms, constant } = value.clone().plus(&-Int::ONE, narrow.value);
        let are_ints = [counter, narrow.counter].iter().all(|it| it.element_type == "int");
        match constant.signum() {
            0 if terms.is_empty() => narrow.name.clone(),
            sign if terms.is_empty() && are_ints => {
                let operator = if sign < 0 { Infix::Minus } else { Infix::Plus };
                narrow.name.clone().infix(operator, Expression::Number(constant.abs()))
            }
            _ => self.vocabulary.value(value),
        }
    }

    /// Gives a copy the name of its variable, for one statement.
    fn bind(&self, temporary: &Temporary, (site, values): Call, around: &mut Surroundings) -> Result<()> {
        let (variable, statement) = (&self.plan.source.variables[temporary.variable], site.statement);
        let name = Expression::word(&*variable.c_name);
        let mut copy = match &temporary.place {
            Place::Stack => temporary.name.clone(),
            Place::Heap(buffer) => {
                let is_per_thread = self.threaded.is_some_and(|position| temporary.confining.contains(&position));
                buffer.copy(is_per_thread.then(|| self.names.thread.clone()), &|at| self.vocabulary.value(&values[at]))
            }
        };
        if is_number(variable) && !variable.is_live_out && self.plan.accesses_each_time(temporary, statement)? {
            let actions: Vec<Action> = self.plan.accesses(temporary, statement).map(|access| access.action).collect();
            let old_value = actions.iter().any(|action| *action != Action::MustWrite).then(|| copy.clone());
            around.declarations.push(declaration(variable, name.clone(), old_value).into());
            if actions.iter().any(|action| *action != Action::Read) {
                around.after.push(BlockItem::assignment(copy, name));
            }
            return Ok(());
        }
        let SourceStatement { line, other_names, .. } = &self.plan.source.statements[statement];
        if other_names.contains(&variable.c_name) {
            return Err(refusal(&format!(
                "`{name}` needs a copy, and line {line} also uses that name for something else"
            )));
        }
        if let Place::Heap(buffer) = &temporary.place {
            // The statement may declare names that the subscripts of the buffer use, so they are evaluated before it.
            let pointer = temporary.name.clone().prefixed(Prefix::Pointer);
            around
                .declarations
                .push(Declaration::single(buffer.of_type(variable), pointer.clone(), Some(copy.address())).into());
            copy = pointer.parenthesized();
        }
        around.before.push(BlockItem::Define(name.clone(), Some(copy)));
        around.after.insert(0, BlockItem::Directive("undef", vec![name]));
        Ok(())
    }
}
