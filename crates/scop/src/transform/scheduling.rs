//! A new order for a SCoP, from the affine scheduler.

use zpoly_loops::schedule::schedule;
use zpoly_loops::tree::Tree;
use zpoly_sets::error::{Error, Result};

use crate::model::{DependenceKind, Scop};

impl Scop {
    /// A tree that respects all dependences and keeps them short. The updates of a reduction keep
    /// their order too, so that a loop that is marked as parallel has no race.
    ///
    /// Where no affine schedule exists, the tree is the present order.
    pub fn computed_schedule(&self) -> Result<Tree> {
        let dependences =
            self.dependences(&DependenceKind::VALIDITY)?.union(&self.dependences(&[DependenceKind::Reduction])?);
        match schedule(&self.domain(), &dependences, &dependences) {
            Err(Error::NoSchedule(_)) => self.present_tree(),
            outcome => outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use zpoly_notation::{LiteralValue, read_text};
    use zpoly_sets::set::Union;

    fn map(text: &str) -> Union {
        let Ok(LiteralValue::Map(map)) = read_text(text) else { panic!("{text} is no map") };
        map
    }

    #[test]
    fn a_piecewise_order_without_an_affine_rival_is_kept() {
        let inwards = map("{ S[i] -> [i, 0] : 0 <= i < 5; S[i] -> [9 - i, 1] : 5 <= i < 10 }");
        let sum = map("{ S[i] -> x[] }");
        let tree = Scop::of_maps(&inwards, &sum, &sum).unwrap().computed_schedule().unwrap();
        assert!(tree.bounded_map().unwrap().is_equal(&inwards).unwrap());
    }
}
