//! What is known at one place in the generated program.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;
use zpoly_sets::error::Result;
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::Context;

/// What the enclosing loops and tests enforce. The columns are the parameters, then one for each
/// enclosing loop, then spare ones, and then floors. A coordinate that needs no loop has no column.
#[derive(Clone)]
pub struct Scope {
    context: Context,
    pub params: usize,
    /// The coordinate of each enclosing loop.
    pub iterators: SmallVec<[usize; 8]>,
}

impl Scope {
    /// The scope at the top of a program whose loops nest at most `depth` deep. Each loop gets a spare
    /// column, so that two of its iterations can be compared.
    pub fn new(params: usize, depth: usize) -> Result<Option<Scope>> {
        let context = Context::new(&Conjunct::universe(params + 2 * depth))?;
        Ok(context.map(|context| Scope { context, params, iterators: SmallVec::new() }))
    }

    /// The column of the next loop.
    pub fn column(&self) -> usize {
        self.params + self.iterators.len()
    }
}

impl Deref for Scope {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl DerefMut for Scope {
    fn deref_mut(&mut self) -> &mut Context {
        &mut self.context
    }
}
