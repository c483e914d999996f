//! The walk over statements.
//!
//! An affine `if` only narrows the iterations of its branches. Any other `if` becomes one statement,
//! together with all that is inside it. So does other control flow that depends on data: see `hidden`.

use std::rc::Rc;

use zpoly_notation::interpret::Read;
use zpoly_sets::budget;
use zpoly_sets::set::Conjunct;

use super::draft::{Draft, DraftStatement, Item, Reach};
use super::effects::fits_in;
use crate::from_c::program::Storage;
use crate::from_c::syntax::{Expr, ExprKind, Stmt, StmtKind};
use crate::from_c::token::Tokens;
use crate::from_c::types::{Type, TypeKind, VariableId};

/// The most bytes of a variable that is declared inside a statement, of whose text there may be many copies.
const LARGEST_HIDDEN: usize = 2048;

impl Draft<'_> {
    pub fn walk(&mut self) -> Read<Vec<Item>> {
        self.check_jumps()?;
        let mut items = Vec::new();
        let everywhere = Reach { sets: [Conjunct::universe(self.dims)].into(), is_certain: true, arm: None };
        self.sequence(self.place.statements, everywhere, &mut items)?;
        Ok(items)
    }

    /// Refuses a `goto` from outside into the region.
    fn check_jumps(&self) -> Read<()> {
        for (&token, label) in self.program.jumps.range(self.place.surroundings.body.tokens.clone()) {
            let tokens = &self.program.tokens[self.region.clone()];
            if tokens.windows(2).any(|pair| pair[0].text == *label && pair[1].is(":")) && !self.region.contains(&token)
            {
                return Err(self.program.error(&(token - 1..token + 1), "this `goto` jumps into the region"));
            }
        }
        Ok(())
    }

    fn sequence(&mut self, statements: &[Stmt], reach: Reach, items: &mut Vec<Item>) -> Read<Reach> {
        statements.iter().try_fold(reach, |reach, statement| self.statement(statement, reach, items))
    }

    /// Adds the loops and statements in `statement` to `items`. Gives the iterations that go on to the next
    /// statement, which are fewer after a `continue`.
    pub fn statement(&mut self, statement: &Stmt, reach: Reach, items: &mut Vec<Item>) -> Read<Reach> {
        budget::check()?;
        let (tokens, first_new) = (statement.unlabelled(), self.statements.len());
        self.solver.token = tokens.start;
        if self.is_in_statement {
            self.present().inner_labels.extend(&statement.labels);
        }
        let refuse =
            |what: &str| self.program.error(&(tokens.start..tokens.start + 1), format!("a SCoP cannot hold {what}"));
        let mut after = reach.clone();
        match &statement.kind {
            StmtKind::Block(statements) => after = self.sequence(statements, reach, items)?,
            StmtKind::If(condition, then, otherwise) => {
                after = self.branch(condition, [Some(then), otherwise.as_deref()], &tokens, reach, items)?;
            }
            StmtKind::For(header) => self.for_loop(header, statement, &reach, items)?,
            StmtKind::While(..) | StmtKind::Switch(..) if self.may_hide(statement) => {
                self.hide(statement, &reach, items)?;
            }
            StmtKind::Expression(expression) => {
                self.in_statement(&tokens, &reach, items, |draft| draft.evaluate(expression, &reach))?;
            }
            StmtKind::Declaration(variables) => {
                let declares_type = |token: usize| self.program.tokens[token].is_any(&["{", "typedef"]);
                let first = variables.first().map_or(tokens.end, |(variable, _)| self.declared(*variable).token);
                if !self.is_in_statement && (variables.is_empty() || (tokens.start..first).any(declares_type)) {
                    self.note_obstacle(tokens.start, "the region declares a type or a function");
                }
                for (variable, initializer) in variables {
                    self.declaration(*variable, initializer.as_ref(), &reach, items)?;
                }
            }
            StmtKind::Continue if self.keeps_continue => {}
            StmtKind::Break if self.keeps_break => {}
            StmtKind::Continue if self.open_loops.is_empty() => return Err(refuse("a `continue` of a loop around it")),
            StmtKind::Continue if self.is_in_statement => {
                self.has_met_data_continue = true;
                return Err(refuse("a `continue` that depends on data"));
            }
            StmtKind::Continue => after = reach.narrowed(&[])?,
            StmtKind::Return(_) => return Err(refuse("a `return`")),
            StmtKind::Break => return Err(refuse("a `break`")),
            StmtKind::Switch(..) => return Err(refuse("a `switch`")),
            StmtKind::Case => return Err(refuse("a `case` label")),
            StmtKind::Refused(what) | StmtKind::While(what, ..) => return Err(refuse(what)),
            StmtKind::Unparsed => return Err(self.unit.unparsed(statement)),
        }
        // A label names the statement that it stands before, even if braces or a condition come between.
        if let (Some(&label), [only]) = (statement.labels.last(), &mut self.statements[first_new..])
            && (!matches!(statement.kind, StmtKind::For(_)) || only.tokens == tokens)
        {
            only.label.get_or_insert_with(|| self.program.tokens[label].text.clone());
        }
        Ok(after)
    }

    /// Runs `walk` inside a new statement, unless the walk is inside one already.
    pub fn in_statement(
        &mut self,
        tokens: &Tokens,
        reach: &Reach,
        items: &mut Vec<Item>,
        walk: impl FnOnce(&mut Self) -> Read<()>,
    ) -> Read<()> {
        if self.is_in_statement {
            return walk(self);
        }
        items.push(Item::Statement(self.statements.len()));
        self.statements.push(DraftStatement {
            label: None,
            tokens: tokens.clone(),
            inner_labels: Vec::new(),
            declares: None,
            loops: self.open_loops.clone(),
            domain: Rc::clone(&reach.sets),
            accesses: Vec::new(),
            is_region: false,
            continues: false,
            calls: Vec::new(),
            touches_volatile: false,
        });
        self.is_in_statement = true;
        walk(self)?;
        self.is_in_statement = false;
        Ok(())
    }

    fn branch(
        &mut self,
        condition: &Expr,
        branches: [Option<&Stmt>; 2],
        tokens: &Tokens,
        reach: Reach,
        items: &mut Vec<Item>,
    ) -> Read<Reach> {
        let Some(affine) = self.translator().condition(condition).ok().filter(|_| !self.is_in_statement) else {
            self.in_statement(tokens, &reach, items, |draft| {
                draft.present().is_region = true;
                for (branch, reach) in branches.into_iter().zip(draft.test(condition, &reach)?) {
                    branch.map(|branch| draft.statement(branch, reach, &mut Vec::new())).transpose()?;
                }
                Ok(())
            })?;
            return Ok(reach);
        };
        self.modelled.push(condition.tokens.clone());
        let (holds, fails) = self.solver.split(&affine, &reach.sets)?;
        let (mut after, mut is_unchanged) = (Vec::new(), true);
        for (branch, sets) in branches.into_iter().zip([holds, fails]) {
            let Some(branch) = branch else {
                after.extend(sets);
                continue;
            };
            let before = reach.narrowed(&sets)?;
            let left = self.statement(branch, before.clone(), items)?;
            is_unchanged &= left.is_same(&before);
            after.extend_from_slice(&left.sets);
        }
        Ok(if is_unchanged { reach } else { reach.narrowed(&after)? })
    }

    /// A declaration with an initialiser is a statement that assigns to its variable.
    fn declaration(
        &mut self,
        variable: VariableId,
        initializer: Option<&Expr>,
        reach: &Reach,
        items: &mut Vec<Item>,
    ) -> Read<()> {
        let declared = self.declared(variable);
        let name = declared.token..declared.token + 1;
        if declared.of_type.levels().any(Type::is_pointer) {
            return Err(self
                .program
                .error(&name, format!("a SCoP cannot declare a pointer, such as `{}`", declared.name)));
        }
        self.check_type(&declared.of_type, &name)?;
        self.check_sizes(variable, reach)?;
        self.declarators.insert(declared.token);
        if declared.storage == Storage::Static {
            self.note_obstacle(
                declared.token,
                &format!("`{}` is declared `static` or `extern` in the region", declared.name),
            );
            self.locals.extend(self.region.contains(&declared.token).then_some((variable, None)));
            return Ok(());
        }
        let is_own_statement = !self.is_in_statement;
        if is_own_statement {
            self.locals.insert(variable, self.open_loops.last().copied());
        }
        if !is_own_statement && !fits_in(self.program, &declared.of_type, LARGEST_HIDDEN) {
            self.note_obstacle(declared.token, &format!("copies of `{}` may overflow the stack", declared.name));
        }
        let Some(initializer) = initializer else { return Ok(()) };
        self.in_statement(&initializer.tokens, reach, items, |draft| draft.initialize(variable, initializer, reach))?;
        if is_own_statement {
            self.present().declares = Some(variable);
            if declared.rank() > 0 || matches!(initializer.kind, ExprKind::List(_)) {
                self.note_obstacle(declared.token, &format!("`{}` is initialised with a list", declared.name));
            }
        }
        // A variable that never changes only gives a name to its value.
        if let Some(of_type) =
            declared.of_type.integer().filter(|_| !declared.is_changed && !declared.of_type.is_volatile)
            && let Ok(value) = self.translator().assigned(initializer, of_type)
        {
            self.bindings.insert(variable, value);
            self.modelled.push(initializer.tokens.clone());
        }
        Ok(())
    }

    /// The sizes of a local array are computed where it is declared, which is no statement. So they must be affine.
    fn check_sizes(&mut self, variable: VariableId, reach: &Reach) -> Read<()> {
        let declared = self.declared(variable);
        for level in declared.of_type.levels() {
            let TypeKind::Array(_, Some(size)) = &level.kind else { continue };
            let what = format!("the size of `{}`", declared.name);
            self.translator().value(size).map_err(|refusal| self.not_affine(&what, refusal))?;
            let is_fixed = |variable| !self.locals.contains_key(&variable) && !self.open_counters.contains(&variable);
            if self.is_in_statement {
                self.read_scalars_in(&size.tokens, None, reach);
            } else if !self.program.mentioned_in(&size.tokens).all(is_fixed) {
                self.note_obstacle(declared.token, &format!("{what} is computed in the region"));
            }
        }
        Ok(())
    }
}
