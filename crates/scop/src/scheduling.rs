//! A new order for a SCoP.

use zpoly_loops::forms::coordinate;
use zpoly_loops::schedule::schedule;
use zpoly_loops::tree::{Band, Member, Node, Tree, padded};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::set::Union;

use super::model::{DependenceKind, Scop};

impl Scop {
    /// A tree that respects all dependences and keeps them short. The updates of a reduction keep
    /// their order too, so that a loop that is marked as parallel has no race.
    ///
    /// Where no affine schedule exists, the tree is the present order.
    pub fn optimized_schedule(&self) -> Result<Tree> {
        let dependences =
            self.dependences(&DependenceKind::VALIDITY)?.union(&self.dependences(&[DependenceKind::Reduction])?);
        match schedule(&self.domain(), &dependences, &dependences) {
            Err(Error::NoSchedule(_)) => Ok(Tree::new(self.domain(), one_band(&padded(&self.schedule()?)))),
            outcome => outcome,
        }
    }
}

/// A band with a member for each coordinate of `times`.
fn one_band(times: &Union) -> Node {
    let member = |position| Member { schedule: coordinate(times, position), coincident: false };
    let length = times.parts().first().map_or(0, |part| part.outputs().len());
    Node::Band(Band::of((0..length).map(member).collect()), Box::new(Node::Leaf))
}

#[cfg(test)]
mod tests {
    use super::*;
    use zpoly_notation::{LiteralValue, read_text};

    fn map(text: &str) -> Union {
        let Ok(LiteralValue::Map(map)) = read_text(text) else { panic!("{text} is no map") };
        map
    }

    #[test]
    fn a_piecewise_order_without_an_affine_rival_is_kept() {
        let inwards = map("{ S[i] -> [i, 0] : 0 <= i < 5; S[i] -> [9 - i, 1] : 5 <= i < 10 }");
        let sum = map("{ S[i] -> x[] }");
        let tree = Scop::of_maps(&inwards, &sum, &sum).unwrap().optimized_schedule().unwrap();
        assert!(tree.map().unwrap().is_equal(&inwards).unwrap());
    }
}
