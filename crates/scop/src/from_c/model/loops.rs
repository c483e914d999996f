//! The iterations of a `for` loop.
//!
//! The *candidates* are the start value and every step after it. The loop runs those that come before the
//! first one for which its condition fails. So `i < n && i != 5` ends at 5, although it holds again at 6.

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, intersect, is_subset, subtract};

use super::draft::{Draft, DraftLoop, Item, Reach, tidy};
use crate::from_c::affine::{Condition, Term, Value, Violation, exact};
use crate::from_c::options::Corners;
use crate::from_c::syntax::{Binary, Comparison, Expr, ExprKind, For, Stmt, StmtKind};
use crate::from_c::token::Tokens;
use crate::from_c::types::{IntegerType, VariableId};
use crate::model::Action;

/// What the header of a loop says.
struct Header {
    counter: VariableId,
    of_type: IntegerType,
    /// The counter's column.
    column: usize,
    start: Term,
    condition: Condition,
    step: Int,
    /// Whether a step past the end of the counter's type wraps around. Otherwise it is undefined.
    can_wrap: bool,
    /// Whether it steps down by one to -1, which an unsigned counter holds as its greatest value. `i-- > 0` does.
    is_countdown: bool,
}

impl Header {
    /// 1 if the loop counts up, and else -1.
    fn direction(&self) -> Int {
        Int::from(i64::from(self.step.signum()))
    }
}

impl Draft<'_> {
    pub fn for_loop(&mut self, source: &For, whole: &Stmt, reach: &Reach, items: &mut Vec<Item>) -> Read<()> {
        let (tokens, known_exclusions) = (whole.unlabelled(), self.solver.exclusions.len());
        let place = tokens.start..source.body.tokens.start;
        let jumps = source.body.has_break() || self.is_in_statement && source.body.has_continue();
        if jumps && self.may_hide(whole) {
            return self.hide(whole, reach, items);
        }
        let header = self.header(source, &place).and_then(|header| self.ended_by_wrapping(header, &reach.sets));
        let (iterations, header) = match header.and_then(|it| Ok((self.iterations(&it, &reach.sets, &place)?, it))) {
            Err(ReadError::Problem(_)) if self.may_hide(whole) => {
                self.solver.exclusions.truncate(known_exclusions);
                if let Some((counter, _)) = start_of(source) {
                    self.bindings.remove(&counter);
                }
                return self.hide(whole, reach, items);
            }
            outcome => outcome?,
        };
        self.modelled.push(place.clone());
        self.declarators.insert(self.declared(header.counter).token);
        let inside = Reach { sets: iterations.into(), is_certain: reach.is_certain, arm: None };
        if self.is_in_statement {
            // The loop is hidden in a statement, for which its counter is one more scalar.
            self.record(header.counter.into(), Action::MayWrite, Vec::new(), &place, reach);
            self.read_scalars_in(&place, Some(header.counter), reach);
        } else {
            if matches!(source.start.kind, StmtKind::Declaration(_)) {
                self.locals.insert(header.counter, Some(self.loops.len()));
            }
            let is_seen = self.is_visible_outside(header.counter);
            let exits = if is_seen { self.exits(&header, &reach.sets, &inside.sets)? } else { Vec::new() };
            let (counter, step, outer) = (header.counter, header.step.clone(), self.open_loops.clone());
            self.open_loops.push(self.loops.len());
            self.loops.push(DraftLoop { counter, token: tokens.start, step, outer, exits });
        }
        self.open_counters.push(header.counter);
        let mut body = Vec::new();
        self.with_jumps([false, false], |draft| draft.body(&source.body, inside, &mut body))?;
        self.open_counters.pop();
        self.bindings.remove(&header.counter);
        if let Some(number) = self.open_loops.pop_if(|_| !self.is_in_statement) {
            items.extend((!body.is_empty()).then_some(Item::Loop(number, body)));
        }
        Ok(())
    }

    /// Reads the header, and binds the counter.
    fn header(&mut self, source: &For, place: &Tokens) -> Read<Header> {
        let program = self.program;
        let (counter, start) = start_of(source).ok_or_else(|| {
            program.error(place, "a loop has to start by giving one counter its value, as in `i = 0` or `int i = 0`")
        })?;
        let declared = self.declared(counter);
        let name = &declared.name;
        let is_plain = |of_type: &IntegerType| of_type.bits > 1 && !declared.of_type.is_volatile;
        let Some(of_type) = declared.of_type.integer().filter(is_plain) else {
            return Err(program.unknown(&source.start.tokens, format!("the counter `{name}` is no plain integer")));
        };
        let mut changes = program.changes.range(source.body.tokens.clone());
        if let Some((&token, _)) = changes.find(|(_, changed)| **changed == counter) {
            return Err(program.error(&(token..token + 1), format!("the body of a loop changes its counter `{name}`")));
        }
        let start = self.translator().assigned(start, of_type).and_then(|value| exact(value, start));
        let mut start =
            start.map_err(|refusal| self.not_affine(&format!("the start of the loop over `{name}`"), refusal))?;
        let column = self.parameters.len() + self.open_counters.len();
        self.bindings.insert(counter, Value::new(Row::var(column).into(), of_type));

        let Some(condition) = &source.condition else {
            return Err(program.error(place, format!("the loop over `{name}` has no condition")));
        };
        let is_countdown = source.step.is_none() && is_countdown(condition, counter, of_type);
        let (condition, (step, step_type)) = if is_countdown {
            start = start.minus(&Int::ONE.into());
            (Condition::at_least_zero(Row::var(column).into()), (-Int::ONE, of_type))
        } else {
            let what = format!("the condition of the loop over `{name}`");
            let condition =
                self.translator().condition(condition).map_err(|refusal| self.not_affine(&what, refusal))?;
            let step = source.step.as_ref().and_then(|step| self.step_of(step, counter, column));
            let no_step = || {
                let tokens = source.step.as_ref().map_or(place, |step| &step.tokens);
                program.error(
                    tokens,
                    format!("the loop has to step its counter by a constant, as in `{name}++` or `{name} -= 2`"),
                )
            };
            (condition, step.filter(|(step, _)| !step.is_zero()).ok_or_else(no_step)?)
        };
        let can_wrap = of_type.can_wrap() || of_type.common(step_type) != of_type;
        Ok(Header { counter, of_type, column, start, condition, step, can_wrap, is_countdown })
    }

    /// In `for (size_t i = n - 1; i < n; i--)`, the step from 0 to the greatest value ends the loop.
    fn ended_by_wrapping(&mut self, mut header: Header, outer: &[Conjunct]) -> Read<Header> {
        if header.of_type.is_signed || header.is_countdown || header.step != -Int::ONE {
            return Ok(header);
        }
        let mut wrapped = outer.to_vec();
        wrapped.iter_mut().for_each(|set| set.add_equality(Row::var(header.column) - &header.of_type.greatest()));
        let known = self.solver.exclusions.len();
        let (passes, _) = self.solver.split(&header.condition, &wrapped)?;
        if self.solver.exclusions.len() == known && self.solver.violation(&passes)? == Violation::Never {
            header.condition = Condition::at_least_zero(Row::var(header.column).into()).and(header.condition);
            header.is_countdown = true;
        }
        self.solver.exclusions.truncate(known);
        Ok(header)
    }

    /// What `step` adds to the counter, if that is all it does, and the type of that amount.
    fn step_of(&self, step: &Expr, counter: VariableId, column: usize) -> Option<(Int, IntegerType)> {
        let (ExprKind::Step { target, .. } | ExprKind::Assign(_, target, _)) = &step.kind else { return None };
        matches!(target.kind, ExprKind::Variable(variable) if variable == counter).then_some(())?;
        let (operator, value) = match &step.kind {
            ExprKind::Step { amount, .. } => return Some((Int::from(*amount), IntegerType::INT)),
            ExprKind::Assign(operator, _, value) => (operator, self.translator().value(value).ok()?),
            _ => return None,
        };
        let (of_type, own) = (value.of_type, self.declared(counter).of_type.integer()?);
        let amount = match operator {
            Some(Binary::Add) => value.exact()?,
            Some(Binary::Subtract) => value.exact()?.negated(),
            // Whether the sum wraps around is checked with the iterations.
            None if value.products.is_empty() && of_type.bits >= own.bits => value.term.minus(&Row::var(column).into()),
            _ => return None,
        };
        Some((amount.as_constant()?, of_type))
    }

    /// The iterations of the loop, where `outer` are those of the loops around it.
    fn iterations(&mut self, header: &Header, outer: &[Conjunct], place: &Tokens) -> Read<Vec<Conjunct>> {
        let Header { column, condition, step, .. } = header;
        let (program, name) = (self.program, &self.declared(header.counter).name);
        let may_wrap = || program.error(place, format!("the counter `{name}` may wrap around"));
        let mut candidates = Vec::new();
        for (mut set, start) in self.starts(header, outer)? {
            let distance = (Row::var(*column) - start).scaled(&header.direction());
            let steps = set.floor_of(distance.clone(), step.abs());
            set.add_equality(&distance - steps.scaled(&step.abs()));
            set.add_inequality(distance);
            candidates.push(set);
        }
        // The candidates are endless, so among them an unsigned `i + 1` would always seem to wrap around.
        let needs_second_look = condition.wraps_with(*column);
        self.solver.is_provisional = needs_second_look;
        let (passes, fails) = self.solver.split(condition, &tidy(&candidates)?)?;
        self.solver.is_provisional = false;
        let (mut iterations, fails) = (tidy(&passes)?, tidy(&fails)?);
        let past_failure =
            image(&fails, *column, |set, old, new| set.add_inequality((new - old).scaled(&header.direction())));
        if !is_subset(&intersect(&iterations, &past_failure)?, &[])? {
            iterations = tidy(&subtract(&iterations, &past_failure)?)?;
        }
        if header.can_wrap && !header.is_countdown {
            let next = Row::var(*column) + step;
            let beyond =
                if step.is_positive() { -next + &header.of_type.greatest() } else { next - &header.of_type.least() };
            let cause = format!("the counter `{name}` wraps around");
            for set in &iterations {
                if !self.solver.rules_out(set, beyond.complement(), &cause)? {
                    // A narrow counter may do for some typical parameters, though not for all. That takes a plain
                    // start: one that wraps itself gives a condition which is slow to find and useless to test.
                    let may_assume = self.unit.corners == Corners::Exclude && header.start.atoms.is_empty();
                    let mut wrong = vec![set.clone()];
                    wrong[0].add_inequality(beyond.complement());
                    if !may_assume || !self.solver.leaves_typical(&wrong)? {
                        return Err(may_wrap());
                    }
                    self.solver.exclude(wrong, false, &cause);
                }
            }
        }
        if !condition.obviously_bounds(*column, step) {
            iterations = self.without_endless(iterations, &fails, header, place)?;
        }
        if needs_second_look {
            let tested = tidy(&[iterations.clone(), stepped(&iterations, header)].concat())?;
            let (passes, fails) = self.solver.split(condition, &tested)?;
            if !is_subset(&tidy(&passes)?, &iterations)? || !is_subset(&intersect(&tidy(&fails)?, &iterations)?, &[])? {
                return Err(may_wrap());
            }
        }
        Ok(iterations)
    }

    fn starts(&mut self, header: &Header, outer: &[Conjunct]) -> Result<Vec<(Conjunct, Row)>> {
        let mut starts = Vec::new();
        for set in outer {
            starts.extend(self.solver.cases(&header.start, set.clone())?);
        }
        Ok(starts)
    }

    /// A loop whose condition never fails overflows its counter. That is an error, unless it takes unusual
    /// parameters, such as a negative `n` for `i != n`.
    fn without_endless(
        &mut self,
        all: Vec<Conjunct>,
        fails: &[Conjunct],
        header: &Header,
        place: &Tokens,
    ) -> Read<Vec<Conjunct>> {
        let ending = image(fails, header.column, |_, _, _| {});
        let (endless, finite) = (subtract(&all, &ending)?, tidy(&intersect(&all, &ending)?)?);
        let cause = format!("the loop over `{}` never ends", self.declared(header.counter).name);
        match self.solver.violation(&endless)? {
            Violation::Never => {}
            Violation::Remote => self.solver.exclude(endless, true, &cause),
            Violation::Corner if !is_subset(&finite, &[])? => {
                // C says nothing of a signed overflow, so no model has to cover it.
                self.solver.exclude(endless, self.unit.corners == Corners::Cover, &cause);
            }
            _ => return Err(self.program.error(place, cause.replace("never ends", "may never end"))),
        }
        Ok(finite)
    }

    /// The values with which the counter leaves the loop.
    fn exits(&mut self, header: &Header, outer: &[Conjunct], iterations: &[Conjunct]) -> Result<Vec<Conjunct>> {
        let mut tested = stepped(iterations, header);
        for (mut set, start) in self.starts(header, outer)? {
            set.add_equality(Row::var(header.column) - start);
            tested.extend(set.simplified());
        }
        let exits = tidy(&subtract(&tested, iterations)?)?;
        if !header.is_countdown || header.of_type.is_signed {
            return Ok(exits);
        }
        Ok(image(&exits, header.column, |set, old, new| {
            let turns = set.floor_of(old.clone(), header.of_type.modulus());
            set.add_equality(new - old + turns.scaled(&header.of_type.modulus()));
        }))
    }
}

/// The counter, and the value that it starts with.
pub fn start_of(source: &For) -> Option<(VariableId, &Expr)> {
    match &source.start.kind {
        StmtKind::Declaration(variables) => match &variables[..] {
            [(counter, Some(start))] => Some((*counter, start)),
            _ => None,
        },
        StmtKind::Expression(Expr { kind: ExprKind::Assign(None, target, start), .. }) => match target.kind {
            ExprKind::Variable(counter) => Some((counter, start)),
            _ => None,
        },
        _ => None,
    }
}

/// Whether `condition` is `counter-- > 0`. For an unsigned counter, `counter--` and `counter-- != 0` say the same.
fn is_countdown(condition: &Expr, counter: VariableId, of_type: IntegerType) -> bool {
    let is_zero = |it: &Expr| matches!(&it.kind, ExprKind::Integer(zero, own) if zero.is_zero() && (own.is_signed || !of_type.is_signed));
    let decrement = match &condition.kind {
        ExprKind::Binary(Binary::Compare(Comparison::Greater), left, right) if is_zero(right) => left,
        _ if of_type.is_signed => return false,
        ExprKind::Binary(Binary::Compare(Comparison::NotEqual), left, right) if is_zero(right) => left,
        _ => condition,
    };
    let ExprKind::Step { target, amount: -1, is_postfix: true } = &decrement.kind else { return false };
    matches!(target.kind, ExprKind::Variable(variable) if variable == counter)
}

/// The points that differ from one of `sets` only in `column`, in the way that `relate` demands of the old
/// and the new value.
fn image(sets: &[Conjunct], column: usize, relate: impl Fn(&mut Conjunct, Row, Row)) -> Vec<Conjunct> {
    let moved = |set: &Conjunct| {
        let old = set.dims();
        let mut both = set.embedded(old + 1, |dim| if dim == column { old } else { dim });
        relate(&mut both, Row::var(old), Row::var(column));
        both.project_out(old..old + 1).simplified()
    };
    sets.iter().filter_map(moved).collect()
}

/// The value of the counter after each of `iterations`.
fn stepped(iterations: &[Conjunct], header: &Header) -> Vec<Conjunct> {
    image(iterations, header.column, |set, old, new| set.add_equality(new - old - &header.step))
}
