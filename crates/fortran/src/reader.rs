//! Turns a statement into loops and accesses.
//!
//! A construct becomes one nest of loops, which evaluates the masks and does the assignments in
//! their order at each position. The first dimension and the first index have the innermost loop.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;

use crate::declarations::{Type, Variables, declare_it};
use crate::evaluator::{Binding, Evaluator};
use crate::model::{Access, Assignment, Condition, Conformity, Extent, Loop, LoopName, Operand, Place};
use crate::operands::Frame;
use crate::syntax::{Block, Counter, Executable, Expr, Kind, tidy};
use crate::{lines, parser};

pub fn read_assignment(text: &str) -> Result<Assignment> {
    let line = lines::joined(text)?;
    let program = parser::parse(&line)?;
    let variables = &Variables::new(&program)?;
    let (operands, conformities, accesses) = Default::default();
    let values = Evaluator::new(variables, &line);
    let mut reader = Reader { values, operands, conformities, accesses, step: 0, own_element: None };
    program.statement.targets().into_iter().try_for_each(|left| reader.check_target(left))?;
    let reallocation = match &program.statement {
        Executable::Assignment(left @ Expr { kind: Kind::Name(name), .. }, right)
            if variables.has(name, "allocatable") =>
        {
            Some(reader.reallocating(left, right)?)
        }
        statement => reader.statement(statement, &Place::default(), None).map(|()| None)?,
    };
    let Reader { values, operands, conformities, accesses, .. } = reader;
    let (text, unknowns) = (lines::quotable(text, &line), values.unknowns.list);
    Ok(Assignment { text, unknowns, operands, conformities, accesses, reallocation })
}

pub struct Reader<'a> {
    pub values: Evaluator<'a>,
    pub operands: Vec<Operand>,
    pub conformities: Vec<Conformity>,
    pub accesses: Vec<Access>,
    /// The number of the mask or the assignment that is being read.
    pub step: usize,
    /// While a right side is read, the left side and its position.
    pub own_element: Option<(&'a Expr<'a>, Vec<Row>)>,
}

/// The loops over the elements of an array assignment, or of all those in a `where`.
struct Sweep<'a> {
    frame: Frame<'a>,
    position: Vec<Row>,
    /// The place around the loops. Shapes have to conform there, whatever the mask of a `where` is.
    outside: Place,
}

impl<'a> Reader<'a> {
    fn check_target(&mut self, left: &'a Expr<'a>) -> Result<()> {
        let variables = self.values.variables;
        if matches!(left.kind, Kind::Component) {
            self.values.form(left)?;
        }
        let Some(name) = left.name().filter(|name| variables.constant(name).is_none()) else {
            return Err(Error::invalid(format!("cannot assign to `{}`", left.text)));
        };
        match (variables.dimensions(name), variables.stated_type(name)) {
            (Some(_), _) => Ok(()),
            (None, Some(Type::Character)) => Err(Error::invalid(format!("`{name}` is a string, and no array"))),
            (None, _) => Err(Error::invalid(format!("the shape of `{name}` is not known"))
                .with_help(format!("write `{name}(:)`, or {}", declare_it(name)))),
        }
    }

    /// Inside a `where`, there is a `sweep` already.
    fn statement(&mut self, statement: &'a Executable<'a>, place: &Place, sweep: Option<&Sweep<'a>>) -> Result<()> {
        match (statement, sweep) {
            (Executable::Forall(indices, block), None) => self.forall(indices, block, place),
            (Executable::Forall(indices, _), Some(_)) => {
                Err(Error::invalid(format!("the `forall` over `{}` cannot stand in a `where`", indices[0].text)))
            }
            (Executable::Where(blocks), Some(sweep)) => self.masked(blocks, place, sweep),
            (Executable::Assignment(left, right), Some(sweep)) => {
                self.pair_with(left, &sweep.frame, &sweep.outside)?;
                if self.values.rank(left)? != sweep.position.len() {
                    return Err(no_array_in_where(left));
                }
                self.pair_with(right, &sweep.frame, &sweep.outside)?;
                self.assign(left, right, &sweep.position, place)
            }
            (_, None) => {
                let Some(&left) = statement.targets().first() else { return Ok(()) };
                let frame = Frame { expr: left, shape: self.values.shape(left)? };
                if frame.shape.is_empty() && matches!(statement, Executable::Where(_)) {
                    return Err(no_array_in_where(left));
                }
                let (position, inside) = self.loops_over(&frame.shape, place)?;
                self.statement(statement, &inside, Some(&Sweep { frame, position, outside: place.clone() }))
            }
        }
    }

    /// The whole of an allocatable array takes the shape of the right side. Gives the old and the new extents.
    fn reallocating(&mut self, left: &'a Expr<'a>, right: &'a Expr<'a>) -> Result<Vec<Conformity>> {
        if self.values.variables.get(left.text).is_some_and(|variable| variable.has_deferred_type()) {
            return Err(Error::invalid(format!("cannot tell whether `{}` gets a new length or type", left.text))
                .with_help(format!("write `{}(:)`, which keeps both", left.text)));
        }
        let place = Place::default();
        let old = Frame { expr: left, shape: self.values.shape(left)? };
        self.pair_with(left, &old, &place)?;
        let new = self.pair_alone(right, &place, true)?.unwrap_or_else(|| old.clone());
        let changes = old.conformities(&new, &place)?;
        let (position, inside) = self.loops_over(&new.shape, &place)?;
        self.assign(left, right, &position, &inside)?;
        Ok(changes)
    }

    fn loops_over(&mut self, shape: &[Extent], place: &Place) -> Result<(Vec<Row>, Place)> {
        let (position, mut inside) = self.any_position(shape, place)?;
        let over =
            |(dimension, time): (usize, &Row)| Loop { name: LoopName::Dimension(dimension + 1), time: time.clone() };
        inside.loops.extend(position.iter().enumerate().rev().map(over));
        Ok((position, inside))
    }

    fn assign(&mut self, left: &'a Expr<'a>, right: &'a Expr<'a>, position: &[Row], place: &Place) -> Result<()> {
        self.step += 1;
        self.write(left, position, place)?;
        self.own_element = Some((left, position.to_vec()));
        self.read(right, position, place)?;
        self.own_element = None;
        Ok(())
    }

    /// Reads `mask`, and gives the places where it may be true and may be false.
    fn mask(&mut self, mask: &'a Expr<'a>, position: &[Row], place: &Place) -> Result<[Place; 2]> {
        self.step += 1;
        self.read(mask, position, place)?;
        let mut places = self.values.split(place, mask, position)?;
        places.iter_mut().for_each(|place| place.masks.push(self.step));
        Ok(places)
    }

    fn masked(&mut self, blocks: &'a [Block<'a>], place: &Place, sweep: &Sweep<'a>) -> Result<()> {
        let mut pending = place.clone();
        for block in blocks {
            let mut chosen = pending.clone();
            if let Some(mask) = &block.mask {
                self.pair_with(mask, &sweep.frame, &sweep.outside)?;
                [chosen, pending] = self.mask(mask, &sweep.position, &pending)?;
            }
            block.body.iter().try_for_each(|statement| self.statement(statement, &chosen, Some(sweep)))?;
        }
        Ok(())
    }

    fn forall(&mut self, indices: &'a [Counter<'a>], block: &'a Block<'a>, place: &Place) -> Result<()> {
        let (mut inside, mut bindings) = (place.clone(), Vec::<Binding>::new());
        for counter in indices {
            check_index(counter, indices, &self.values)?;
            let range = self.values.range(counter)?;
            counter.bounds().into_iter().try_for_each(|bound| self.check(bound, true))?;
            let index = self.values.unknowns.local(counter.name)?;
            let (extent, travelled) = (range.extent(), (&index - &range.first).scaled(&range.direction()));
            let position = self.values.unknowns.floor(&travelled, &extent.step)?;
            let on_grid = (!extent.step.is_one()).then(|| &position.scaled(&extent.step) - &travelled);
            inside.guard.push(Condition::all_hold(extent.holds(&position).into_iter().chain(on_grid).collect()));
            let (name, time) = (LoopName::Index(counter.name.to_lowercase()), index.scaled(&range.direction()));
            inside.loops.insert(place.loops.len(), Loop { name, time });
            self.operands.push(Operand { text: tidy(counter.text), shape: vec![extent] });
            bindings.push((counter.name, index));
        }
        self.with(&bindings, |this| {
            if let Some(mask) = &block.mask {
                this.values.position_in(mask, &[])?;
                this.pair_alone(mask, &inside, true)?;
                [inside, _] = this.mask(mask, &[], &inside)?;
            }
            block.body.iter().try_for_each(|statement| this.statement(statement, &inside, None))
        })
    }

    /// Runs `work` with more indices.
    pub fn with(&mut self, bindings: &[Binding<'a>], work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.values.scope.extend_from_slice(bindings);
        work(self)?;
        self.values.scope.truncate(self.values.scope.len() - bindings.len());
        Ok(())
    }
}

/// Fortran evaluates all bounds of a `forall` before any of its indices has a value.
fn check_index(counter: &Counter, indices: &[Counter], values: &Evaluator) -> Result<()> {
    fn mentions(expr: &Expr, name: &str) -> bool {
        expr.name().is_some_and(|it| it.eq_ignore_ascii_case(name))
            || expr.operands().iter().any(|it| mentions(it, name))
    }
    let name = counter.name;
    if values.index(name).is_some() || indices.iter().filter(|it| it.name.eq_ignore_ascii_case(name)).count() > 1 {
        return Err(Error::invalid(format!("`{name}` is an index of `forall` twice")));
    }
    match indices.iter().find(|other| other.bounds().iter().any(|bound| mentions(bound, name))) {
        Some(other) => Err(Error::invalid(format!("`{}` uses `{name}`, an index of the same `forall`", other.text))
            .with_help("Fortran forbids that; use a mask, or a `forall` inside another")),
        None => Ok(()),
    }
}

fn no_array_in_where(left: &Expr) -> Error {
    Error::invalid(format!("`{}` is one element, and a `where` assigns arrays", left.text))
}
