//! Fusion makes one loop of two, and distribution several of one.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::Union;

use super::loops::{Loops, Named, TreeLoop};
use super::nest::{Level, Nest, edit, replace};
use crate::forms::whole_spaces;
use crate::tree::{Branch, Member, Node, Tree};

/// Fuses two loops of one depth, and with them the loops around them that they do not yet share. The
/// later nest moves up to the earlier one.
pub fn fuse(tree: &Tree, loops: &Loops, a: &Named, b: &Named) -> Result<Tree> {
    let both = format!("`{}` and `{}`", a.name, b.name);
    if a.place.depth != b.place.depth {
        let depths = [a, b].map(|it| it.place.depth);
        return Err(Error::invalid(format!("{both} are at the depths {} and {}", depths[0], depths[1]))
            .with_help("only loops of the same depth can be fused; `interchange` moves a loop"));
    }
    if a.place.path == b.place.path {
        return Err(Error::invalid(format!("{both} are one loop already")));
    }
    let (early, late) = if a.place.path < b.place.path { (a.place, b.place) } else { (b.place, a.place) };
    let fork = early.path.iter().zip(&late.path).take_while(|(a, b)| a == b).count();
    let outermost = |inner: &TreeLoop| {
        let is_around = |it: &&TreeLoop| it.path.len() > fork && inner.path.starts_with(&it.path);
        loops.all().iter().find(is_around).expect("the loop itself is below the fork")
    };
    let ends = [outermost(early), outermost(late)];
    let fused = replace(tree, &early.path[..fork], |node| {
        let mut branches = flattened(Branch { filter: whole_spaces(&tree.domain), child: node })?;
        let [first, second] = ends.map(|end| end.times.domain());
        let (first, second) = (branch_of(&branches, &first)?, branch_of(&branches, &second)?);
        let late = branches.remove(second);
        branches[first] = fused(branches[first].clone(), late)?;
        Ok(if branches.len() == 1 { branches.remove(0).child } else { Node::Sequence(branches) })
    })?;
    if ends[0].depth == early.depth {
        return Ok(fused);
    }
    let loops = Loops::of(&fused)?;
    let [a, b] = [(a, early), (b, late)].map(|(named, old)| {
        for place in loops.all().iter().filter(|place| place.depth == old.depth) {
            if !place.times.intersect_domain(&old.times.domain())?.is_empty()? {
                return Ok(Named { place, ..named.clone() });
            }
        }
        Err(Error::invalid(format!("one of {both} never runs")))
    });
    fuse(&fused, &loops, &a?, &b?)
}

/// The position of the branch that holds these instances.
fn branch_of(branches: &[Branch], instances: &Union) -> Result<usize> {
    for (position, branch) in branches.iter().enumerate() {
        if matches!(branch.child, Node::Band(..)) && !branch.filter.intersect(instances)?.is_empty()? {
            return Ok(position);
        }
    }
    Err(Error::invalid("one of the loops never runs, or lies below a `mark`, `guard` or `context` node of its own"))
}

/// The branches that `branch` runs one after the other. None of them is a sequence again.
fn flattened(branch: Branch) -> Result<Vec<Branch>> {
    let inner = match branch.child {
        Node::Sequence(inner) | Node::Set(inner) => inner,
        Node::Filter(filter, child) => vec![Branch { filter, child: *child }],
        _ => return Ok(vec![branch]),
    };
    let mut branches = Vec::new();
    for Branch { filter, child } in inner {
        branches.append(&mut flattened(Branch { filter: filter.intersect(&branch.filter)?, child })?);
    }
    Ok(branches)
}

/// One branch from two that each start with a loop.
fn fused(early: Branch, late: Branch) -> Result<Branch> {
    let (mut schedule, mut filter, mut body) = (Union::default(), Union::default(), Vec::new());
    for branch in [early, late] {
        let mut nest = Nest::of(branch.child)?;
        schedule = schedule.union(&nest.levels.remove(0).member.schedule.intersect_domain(&branch.filter)?);
        filter = filter.union(&branch.filter);
        body.append(&mut flattened(Branch { filter: branch.filter, child: nest.into_node() })?);
    }
    let levels = vec![Level::new(Member { schedule, coincident: false })];
    Ok(Branch { filter, child: Nest { levels, body: Node::Sequence(body) }.into_node() })
}

/// Gives each part of the body its own copy of the loop, and of the loops perfectly nested in it.
pub fn distribute(tree: &Tree, target: &Named) -> Result<Tree> {
    edit(tree, target.place, |nest, level| {
        let statements = whole_spaces(&target.place.times.domain());
        let mut body = std::mem::replace(&mut nest.body, Node::Leaf);
        if let Node::Set(branches) = body {
            body = Node::Sequence(branches);
        }
        let branches = match body {
            Node::Leaf => {
                let alone = |part| Branch { filter: statements.with_parts([part]), child: Node::Leaf };
                statements.parts().iter().cloned().map(alone).collect()
            }
            _ => flattened(Branch { filter: statements, child: body })?,
        };
        if branches.len() < 2 {
            return Err(Error::invalid(format!("`{}` has only one statement or loop to distribute over", target.name)));
        }
        let loops = nest.levels.split_off(level);
        let mut copies = Vec::new();
        for Branch { filter, child } in branches {
            let mut levels = loops.clone();
            for level in &mut levels {
                level.member.schedule = level.member.schedule.intersect_domain(&whole_spaces(&filter))?;
            }
            copies.push(Branch { filter, child: Nest { levels, body: child }.into_node() });
        }
        nest.body = Node::Sequence(copies);
        Ok(())
    })
}
