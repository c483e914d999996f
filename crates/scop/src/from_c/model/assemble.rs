//! A draft to a SCoP.
//!
//! Only now is it known which of the integers that the region reads are parameters: those that some set
//! uses. The others lose their columns and count as scalars.

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use zpoly_notation::interpret::Read;
use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Params, Relation, Space, Tuple, Union};
use zpoly_sets::sorting::Sorting;

use super::draft::{Draft, DraftAccess, Item, selected};
use super::schedule::TreeBuilder;
use super::unit::Region;
use super::variables::{Namer, Variables};
use crate::from_c::syntax::VariableId;
use crate::model::{Access, Action, Array, Formula, Origin, Scop, Statement, name_of};
use crate::source::{Assumption, Role, SIDE_EFFECTS, Source, SourceLoop, SourceStatement, Variable};

/// An access with its cells, over the columns of the draft and then those of the cell.
struct Touch {
    access: DraftAccess,
    cells: Vec<Conjunct>,
    /// Whether `cells` leave out the statement's domain.
    is_bare: bool,
}

/// The parameters, and their columns in the draft.
struct Parameters {
    names: Params,
    columns: Vec<usize>,
}

impl Parameters {
    /// The union of `sets` in a space whose coordinates are the columns `coordinates`.
    fn union(&self, space: Space, sets: &[Conjunct], coordinates: impl Iterator<Item = usize>) -> Union {
        let kept: Vec<usize> = self.columns.iter().copied().chain(coordinates).collect();
        let sets = sets.iter().filter_map(|set| selected(set, &kept)).collect();
        Union::new(self.names.clone(), vec![Relation::new(space, self.names.len(), sets)])
    }
}

impl Draft<'_> {
    pub fn assemble(&mut self, region: &Region, items: &[Item]) -> Read<Scop> {
        let variables = self.variables()?;
        let mut touches = vec![];
        for number in 0..self.statements.len() {
            touches.push(self.touches(number, 0, &variables)?);
        }
        let parameters = self.used_parameters(&touches, &variables);
        let fixed: Vec<VariableId> = parameters.columns.iter().map(|&column| self.parameters[column]).collect();
        let ordered = self.add_effects(&variables.all, &fixed)?;
        let (tuples, mut statements, mut texts) = (self.tuples(&variables), Vec::new(), Vec::new());
        let mut builder = TreeBuilder { draft: self, params: &parameters.names, tuples: &tuples, bands: Vec::new() };
        let root = builder.node(items);
        let loops = builder.bands;

        for (number, mut touches) in touches.into_iter().enumerate() {
            touches.extend(self.touches(number, touches.len(), &variables)?);
            touches.retain(|touch| !fixed.contains(&touch.access.variable));
            let (mut statement, visible) =
                self.statement_of(number, &tuples[number], touches, &parameters, &variables)?;
            if ordered[number] {
                statement.accesses.extend(side_effects(&tuples[number], &parameters.names)?);
            }
            statements.push(statement);
            texts.push(self.source_statement(number, visible, &variables, &loops));
        }

        let describe = |&variable: &VariableId| {
            self.describe(variable, &variables, region, (&parameters.names, &parameters.columns), &loops)
        };
        let described: Vec<Variable> = variables.all.iter().map(describe).collect::<Result<_>>()?;
        let (context, assumptions) = self.context(&parameters)?;
        let line = self.unit.line(self.region.start);
        let file_name = Path::new(&self.unit.file.name).file_name().unwrap_or_default().to_string_lossy();
        let mut scop = Scop {
            name: format!("{file_name}:{line}"),
            function: Some(region.function.into()),
            context,
            arrays: described.iter().filter_map(array).collect(),
            statements,
            ..Scop::empty()
        };
        scop.origin = Origin::C(Arc::new(Source {
            file: self.unit.file.clone(),
            range: self.region_bytes(),
            line,
            last_line: self.unit.line(self.region.end - 1),
            indentation: self.indentation(),
            loops: loops.iter().map(|&number| self.source_loop(number, &variables, &loops)).collect(),
            statements: texts,
            variables: described,
            overlaps: self.overlaps(&variables),
            assumptions,
            premises: Vec::new(),
            obstacle: self.obstacle.take(),
        }));
        Ok(scop.with_written_tree(root)?)
    }

    /// The cells of the accesses of a statement, from its `first` access on.
    fn touches(&mut self, statement: usize, first: usize, variables: &Variables) -> Result<Vec<Touch>> {
        let (domain, mut touches) = (self.statements[statement].domain.clone(), Vec::new());
        let accesses = self.statements[statement].accesses[first..].to_vec();
        for mut access in accesses {
            budget::check()?;
            let shape = &variables.shapes[&access.variable];
            let subscripts = || (0..shape.dimensions.len()).map(|position| access.affine_subscript(position));
            let is_bare =
                Rc::ptr_eq(&access.iterations, &domain) && subscripts().flatten().all(|term| term.atoms.is_empty());
            if access.action == Action::MustWrite && subscripts().any(|subscript| subscript.is_none()) {
                access.action = Action::MayWrite;
            }
            let iterations = if is_bare { [Conjunct::universe(self.dims)].into() } else { access.iterations.clone() };
            touches.push(Touch { cells: self.cells(&access, shape, &iterations)?, access, is_bare });
        }
        Ok(touches)
    }

    fn used_parameters(&self, touches: &[Vec<Touch>], variables: &Variables) -> Parameters {
        let domains = self.statements.iter().flat_map(|statement| statement.domain.iter());
        let cells = touches.iter().flatten().flat_map(|touch| &touch.cells);
        let exits = self.loops.iter().flat_map(|around| &around.exits);
        let excluded = self.solver.exclusions.iter().flat_map(|exclusion| &exclusion.sets);
        let mut used = BTreeSet::new();
        for set in domains.chain(cells).chain(exits).chain(excluded) {
            used.extend(set.flattened().rows().flat_map(Row::columns));
        }
        let flattened =
            variables.shapes.values().filter(|shape| shape.is_flattened).flat_map(|shape| &shape.dimensions);
        used.extend(flattened.flat_map(|dimension| &dimension.size).flat_map(Row::columns));
        let columns: Vec<usize> = used.range(..self.parameters.len()).copied().collect();
        Parameters {
            names: columns.iter().map(|&it| variables.names[&self.parameters[it]].as_str().into()).collect(),
            columns,
        }
    }

    /// Statements are named by their labels, and else numbered. The coordinates are named after the counters.
    fn tuples(&self, variables: &Variables) -> Vec<Tuple> {
        let mut namer = Namer { identifiers: &self.unit.file.identifiers, given: BTreeSet::new() };
        let label = |number: usize| {
            let statement = &self.statements[number];
            let inner = statement.inner_labels.first().map(|&label| &self.program.tokens[label].text);
            statement.label.as_ref().or(inner)
        };
        let labels: Vec<_> =
            (0..self.statements.len()).map(|number| label(number).map(|label| namer.name(label))).collect();
        let tuple = |(number, label): (usize, Option<String>)| {
            let counter = |&around: &usize| Some(variables.names[&self.loops[around].counter].as_str().into());
            let name = label.unwrap_or_else(|| namer.name(&format!("S_{number}")));
            Tuple::flat(Some(name.into()), self.statements[number].loops.iter().map(counter).collect())
        };
        labels.into_iter().enumerate().map(tuple).collect()
    }

    /// The statement without its schedule, and how many of its accesses are visible. Those come first.
    fn statement_of(
        &self,
        number: usize,
        tuple: &Tuple,
        mut touches: Vec<Touch>,
        parameters: &Parameters,
        variables: &Variables,
    ) -> Result<(Statement, usize)> {
        let (draft, first) = (&self.statements[number], self.parameters.len());
        let counters = first..first + tuple.len();
        let domain = Formula::of(&parameters.union(Space::set(tuple.clone()), &draft.domain, counters.clone()))?;
        let (mut accesses, mut visible) = (Vec::<Access>::new(), 0);
        touches.order_by_key(|touch| !touch.access.is_visible);
        for Touch { access, cells, is_bare } in touches {
            let rank = variables.shapes[&access.variable].dimensions.len();
            let array = Tuple::flat(Some(variables.names[&access.variable].as_str().into()), vec![None; rank]);
            let coordinates = counters.clone().chain(self.dims..self.dims + rank);
            let mut relation = parameters.union(Space::map(tuple.clone(), array), &cells, coordinates);
            if !is_bare {
                relation = relation.coalesce()?.gist_domain(&domain.value)?;
            }
            let relation = Formula::of(&relation)?;
            let is_new =
                accesses.iter().all(|known| known.action != access.action || known.relation.text != relation.text);
            if is_new && !relation.value.parts().is_empty() {
                accesses.push(Access { is_scalar: false, ..Access::new(access.action, relation) });
                visible += usize::from(access.is_visible);
            }
        }
        let name = name_of(tuple).into();
        Ok((
            Statement { name, domain: Some(domain), accesses, is_region: draft.is_region, ..Statement::default() },
            visible,
        ))
    }

    /// `loops` are those that have statements.
    fn source_statement(
        &self,
        number: usize,
        visible: usize,
        variables: &Variables,
        loops: &[usize],
    ) -> SourceStatement {
        let statement = &self.statements[number];
        let mentioned = self.program.mentioned_in(&statement.tokens);
        let mentions: BTreeSet<_> =
            mentioned.chain(statement.declares).filter_map(|it| variables.position(it)).collect();
        SourceStatement {
            line: self.unit.line(statement.tokens.start),
            loops: statement.loops.iter().filter_map(|around| loops.binary_search(around).ok()).collect(),
            text: self.text(statement),
            mentions: mentions.into_iter().collect(),
            other_names: (statement.tokens.clone())
                .filter(|token| self.program.mentions.get(token).is_none_or(|&it| variables.position(it).is_none()))
                .map(|token| self.program.tokens[token].text.to_string())
                .collect(),
            visible_accesses: visible,
            obstacle_to_threads: ["threadprivate", "fesetround", "fesetenv"]
                .into_iter()
                .find(|word| self.unit.file.identifiers.contains(*word))
                .map(|word| format!("the file uses `{word}`")),
        }
    }

    fn source_loop(&self, number: usize, variables: &Variables, loops: &[usize]) -> SourceLoop {
        let around = &self.loops[number];
        SourceLoop {
            counter: variables.position(around.counter).expect("a loop's header names its counter"),
            line: self.unit.line(around.token),
            step: around.step.clone(),
            parent: around.outer.last().and_then(|outer| loops.binary_search(outer).ok()),
        }
    }

    /// What is known of the parameters, and the assumptions among that.
    fn context(&self, parameters: &Parameters) -> Result<(Formula, Vec<Assumption>)> {
        let set_of = |sets: &[Conjunct]| parameters.union(Space::params(), sets, std::iter::empty());
        let mut signs = Conjunct::universe(self.dims);
        let unsigned = parameters.columns.iter().filter(|&&column| !self.solver.params[column].is_signed);
        unsigned.for_each(|&column| signs.add_inequality(Row::var(column)));
        let (mut context, mut assumptions) = (set_of(&[signs]), Vec::<Assumption>::new());
        let mut known = context.clone();
        let mut exclusions: Vec<_> = self.solver.exclusions.iter().collect();
        exclusions.order_by_key(|exclusion| exclusion.is_remote);
        for exclusion in exclusions {
            let condition = set_of(&self.solver.condition_against(exclusion)?).coalesce()?;
            if known.is_subset(&condition)? {
                continue;
            }
            known = known.intersect(&condition)?.coalesce()?;
            if !exclusion.is_remote {
                context = known.clone();
            }
            let reason = format!("line {}: {}", self.unit.line(exclusion.token), exclusion.cause);
            assumptions.push(Assumption { condition, reason });
        }
        Ok((Formula::of(&context)?, assumptions))
    }
}

/// The read and the write that keep a statement in order with the others that have effects.
fn side_effects(statement: &Tuple, params: &Params) -> Result<[Access; 2]> {
    let space = Space::map(statement.clone(), Tuple::flat(Some(SIDE_EFFECTS.into()), Vec::new()));
    let relation = Formula::of(&Union::new(params.clone(), vec![Relation::universe(space, params.len())]))?;
    Ok([Action::Read, Action::MustWrite]
        .map(|action| Access { is_scalar: false, ..Access::new(action, relation.clone()) }))
}

fn array(variable: &Variable) -> Option<Array> {
    let sizes = variable.sizes.iter().map(|size| size.as_deref().unwrap_or("*").into()).collect();
    let is_array = matches!(variable.role, Role::Data) && !variable.sizes.is_empty();
    is_array.then(|| Array { name: variable.name.clone(), element: variable.element_type.clone(), sizes })
}
