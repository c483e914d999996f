//! The iterations of a `for` loop.
//!
//! The *candidates* are the start value and every step after it. The loop runs those that come before the
//! first one for which its condition fails. So `i < n && i != 5` ends at 5, although it holds again at 6.

use zpoly_notation::interpret::Read;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, intersect, is_subset, subtract};

use super::draft::{Draft, DraftLoop, Item, Reach, tidy};
use crate::from_c::affine::{Condition, Term, Value, Violation, exact};
use crate::from_c::options::Corners;
use crate::from_c::syntax::{Binary, Comparison, Expr, ExprKind, For, StmtKind, Storage, Tokens, VariableId};
use crate::from_c::types::IntegerType;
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
    /// Whether it is `i-- > 0`, which steps in its condition and so ends at -1 or at the greatest unsigned value.
    is_countdown: bool,
}

impl Header {
    /// 1 if the loop counts up, and else -1.
    fn direction(&self) -> Int {
        Int::from(i64::from(self.step.signum()))
    }
}

impl Draft<'_> {
    pub fn for_loop(&mut self, source: &For, tokens: &Tokens, reach: &Reach, items: &mut Vec<Item>) -> Read<()> {
        let place = tokens.start..source.body.tokens.start;
        let header = self.header(source, &place)?;
        let iterations = self.iterations(&header, &reach.sets, &place)?;
        let inside = Reach { sets: iterations.into(), is_certain: reach.is_certain };
        if self.is_in_statement {
            // The loop is hidden in a statement, for which its counter is one more scalar.
            self.record(header.counter, Action::MayWrite, Vec::new(), &place, reach);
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
        self.statement(&source.body, inside, &mut body)?;
        self.open_counters.pop();
        self.bindings.remove(&header.counter);
        if let Some(number) = self.open_loops.pop_if(|_| !self.is_in_statement) {
            items.extend((!body.is_empty()).then_some(Item::Loop(number, body)));
        }
        Ok(())
    }

    /// Whether code outside the region can read the variable.
    pub fn is_visible_outside(&self, variable: VariableId) -> bool {
        let declared = self.declared(variable);
        declared.storage == Storage::Static || declared.is_pointer() || declared.is_mentioned_outside(&self.region)
    }

    /// Reads the header, and binds the counter.
    fn header(&mut self, source: &For, place: &Tokens) -> Read<Header> {
        let program = self.program;
        let (counter, start) = start_of(source).ok_or_else(|| {
            program.error(place, "a loop has to start by giving one counter its value, as in `i = 0` or `int i = 0`")
        })?;
        let declared = self.declared(counter);
        let name = &declared.name;
        let Some(of_type) = declared.of_type.integer().filter(|it| it.bits > 1 && !declared.of_type.is_volatile) else {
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
        let is_countdown = source.step.is_none() && is_countdown(condition, counter);
        let (condition, step) = if is_countdown {
            start = start.minus(&Int::ONE.into());
            (Condition::at_least_zero(Row::var(column).into()), -Int::ONE)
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
            (condition, step.filter(|step| !step.is_zero()).ok_or_else(no_step)?)
        };
        Ok(Header { counter, of_type, column, start, condition, step, is_countdown })
    }

    /// What `step` adds to the counter, if that is all it does.
    fn step_of(&self, step: &Expr, counter: VariableId, column: usize) -> Option<Int> {
        let is_counter = |target: &Expr| matches!(target.kind, ExprKind::Variable(variable) if variable == counter);
        // Whether the sum wraps around is checked with the iterations.
        let unreduced =
            |value: &Expr| Some(self.translator().value(value).ok().filter(|it| it.products.is_empty())?.term);
        match &step.kind {
            ExprKind::Step { target, amount, .. } if is_counter(target) => Some(Int::from(*amount)),
            ExprKind::Assign(operator, target, value) if is_counter(target) => match operator {
                Some(Binary::Add) => self.translator().term(value).ok()?.as_constant(),
                Some(Binary::Subtract) => self.translator().term(value).ok()?.negated().as_constant(),
                None => unreduced(value)?.minus(&Row::var(column).into()).as_constant(),
                _ => None,
            },
            _ => None,
        }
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
        if header.of_type.can_wrap() && !header.is_countdown {
            let next = Row::var(*column) + step;
            let beyond =
                if step.is_positive() { -next + &header.of_type.greatest() } else { next - &header.of_type.least() };
            for set in &iterations {
                if !self.solver.rules_out(set, beyond.complement(), &format!("the counter `{name}` wraps around"))? {
                    return Err(may_wrap());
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
        Ok(image(&exits, header.column, |set, _, new| set.add_equality(new - &header.of_type.greatest())))
    }
}

/// The counter, and the value that it starts with.
fn start_of(source: &For) -> Option<(VariableId, &Expr)> {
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

/// Whether `condition` is `counter-- > 0`.
fn is_countdown(condition: &Expr, counter: VariableId) -> bool {
    let ExprKind::Binary(Binary::Compare(Comparison::Greater), left, right) = &condition.kind else { return false };
    let ExprKind::Step { target, amount: -1, is_postfix: true } = &left.kind else { return false };
    matches!(target.kind, ExprKind::Variable(variable) if variable == counter)
        && matches!(&right.kind, ExprKind::Integer(zero, of_type) if zero.is_zero() && of_type.is_signed)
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
