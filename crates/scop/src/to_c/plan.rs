//! The generated program, and what each of its loops and calls stands for in the tree.
//!
//! A statement may reach several leaves. It is renamed at each, so that a call tells its leaf and with
//! it the band member of each loop around it.

use zpoly_loops::codegen::program::{Loop, Program, Statement, Sum};
use zpoly_loops::codegen::{Input, generate};
use zpoly_loops::forms::whole_spaces;
use zpoly_loops::transform::{Loops, TreeLoop};
use zpoly_loops::tree::{Node, Tree};
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::{Space, Tuple, Union};

use super::storage::{Buffer, Place, Temporary, temporaries};
use super::text::Names;
use crate::model::Scop;
use crate::source::Source;

pub struct Plan<'a> {
    pub scop: &'a Scop,
    pub source: &'a Source,
    pub program: Program,
    pub loops: Loops,
    /// One for each of `loops`.
    pub pragmas: Vec<Pragmas>,
    /// The name of a call is a position in this list.
    sites: Vec<Site>,
    pub temporaries: Vec<Temporary>,
}

/// What a compiler may be told of a loop.
#[derive(Clone, Copy)]
pub struct Pragmas {
    /// It gets threads, unless a loop around it has them.
    pub threads: bool,
    /// If it is an innermost loop, it may be vectorised without tests for overlap.
    pub vectors: bool,
}

/// A statement at one leaf.
pub struct Site {
    /// Its position in the SCoP.
    pub statement: usize,
    /// The positions of the loops around the leaf.
    loops: Vec<usize>,
}

pub type Call<'a> = (&'a Site, &'a [Sum]);

impl<'a> Plan<'a> {
    pub fn new(
        scop: &'a Scop,
        source: &'a Source,
        uses_openmp: bool,
        assuming: Option<&Union>,
        names: &mut Names,
    ) -> Result<Plan<'a>> {
        let (validity, origin) = (scop.validity()?, scop.schedule_origin());
        let is_reordered = !origin.is_as_written();
        let tree = scop.separated_tree()?;
        let loops = Loops::of(&tree)?;
        let has_chosen = origin.is_by_optimizer() || loops.all().iter().any(|place| place.member.coincident);
        let (uses_threads, mut pragmas) = (uses_openmp && scop.allows_threads(), Vec::new());
        for place in loops.all() {
            let threads = uses_threads && (place.member.coincident || !has_chosen);
            let vectors = is_reordered && place.is_affine();
            let is_parallel = (threads || vectors) && validity.is_parallel(&place.times)?;
            pragmas.push(Pragmas { threads: threads && is_parallel, vectors: vectors && is_parallel });
        }
        let runs_in_order = |at: usize| !pragmas[at].threads && !pragmas[at].vectors;
        let temporaries = temporaries(scop, source, &loops, runs_in_order, names)?;
        let (mut root, mut renamer) = ((*tree.root).clone(), Renamer { scop, loops: loops.all(), sites: Vec::new() });
        renamer.rename(&mut root, &whole_spaces(&tree.domain), &[])?;
        let (tree, sites) = (Tree::new(tree.domain, root), renamer.sites);
        let context = &scop.context.value;
        let known = assuming.map_or_else(|| Ok(context.clone()), |known| known.intersect_params(context))?;
        let input = if temporaries.is_empty() { Input::Tree(&tree) } else { Input::WholeIterations(&tree) };
        let program = generate(input, Some(&known))?;
        if let Some(name) = program.params.iter().find(|name| !scop.params().contains(name)) {
            return Err(Error::invalid(format!("`{name}` is no parameter of the SCoP")));
        }
        Ok(Plan { scop, source, program, loops, pragmas, sites, temporaries })
    }

    /// The call that `statement` is, if it is one.
    pub fn call<'s>(&'s self, statement: &'s Statement) -> Option<Call<'s>> {
        let Statement::Call { name, arguments } = statement else { return None };
        Some((&self.sites[name.as_ref()?.parse::<usize>().ok()?], arguments))
    }

    /// The calls in `code`, but for those in the loops that `is_skipped`.
    pub fn calls<'s>(&'s self, code: &'s [Statement], is_skipped: &dyn Fn(&Loop) -> bool) -> Vec<Call<'s>> {
        let (mut calls, mut open): (_, Vec<&Statement>) = (Vec::new(), code.iter().collect());
        while let Some(statement) = open.pop() {
            calls.extend(self.call(statement));
            if !matches!(statement, Statement::For(nest) if is_skipped(nest)) {
                open.extend(statement.inside());
            }
        }
        calls
    }

    /// The position among the tree's loops of a generated one, unless it runs through what the tree leaves unordered.
    pub fn position_of(&self, nest: &Loop) -> Option<usize> {
        let mut statement = nest.body.iter().find(|it| !matches!(it, Statement::Comment(_)))?;
        while let Some(inner) = statement.inside().find(|it| !matches!(it, Statement::Comment(_))) {
            statement = inner;
        }
        self.call(statement)?.0.loops.get(nest.iterator).copied()
    }

    /// Whether a statement that runs names this variable.
    pub fn mentions(&self, variable: usize) -> bool {
        let calls = self.calls(&self.program.body, &|_| false);
        calls.iter().any(|(site, _)| self.source.statements[site.statement].mentions.contains(&variable))
    }

    pub fn buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.temporaries.iter().filter_map(|it| if let Place::Heap(buffer) = &it.place { Some(buffer) } else { None })
    }
}

struct Renamer<'a> {
    scop: &'a Scop,
    loops: &'a [TreeLoop],
    sites: Vec<Site>,
}

impl Renamer<'_> {
    /// `statements` are those that may reach `node`, which is at `path`.
    fn rename(&mut self, node: &mut Node, statements: &Union, path: &[usize]) -> Result<()> {
        budget::check()?;
        let below = |child: usize| [path, &[child]].concat();
        match node {
            Node::Leaf => *node = self.renaming(statements, path),
            Node::Sequence(branches) | Node::Set(branches) => {
                for (position, branch) in branches.iter_mut().enumerate() {
                    let statements = whole_spaces(&statements.intersect(&branch.filter)?);
                    self.rename(&mut branch.child, &statements, &below(position))?;
                }
            }
            _ => node.children_mut().into_iter().try_for_each(|child| self.rename(child, statements, &below(0)))?,
        }
        Ok(())
    }

    fn renaming(&mut self, statements: &Union, path: &[usize]) -> Node {
        let loops: Vec<usize> = (0..self.loops.len()).filter(|&at| path.starts_with(&self.loops[at].path)).collect();
        let mut parts = Vec::new();
        for part in statements.identity().parts() {
            let Some(tuple) = part.space().input() else { continue };
            let Some(statement) = self.scop.position_of(tuple) else { continue };
            let renamed = Tuple::flat(Some(self.sites.len().to_string().into()), vec![None; tuple.len()]);
            parts.push(part.with_space(Space::map(tuple.clone(), renamed)));
            self.sites.push(Site { statement, loops: loops.clone() });
        }
        let expansion = statements.with_parts(parts);
        Node::Expansion { contraction: expansion.inverse(), expansion, child: Box::new(Node::Leaf) }
    }
}
