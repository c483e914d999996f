//! What is known while one statement's tree is built. It gets only pairs in which the grammar found no mistake.

use std::sync::Arc;

use zpoly_sets::num::Int;

use crate::grammar::{Pair, Pairs, Rule};
use crate::power::power;
use crate::source::MAX_DEPTH;
use crate::syntax::{Problem, Source, Span, Symbol};

pub type Parsed<T> = Result<T, Problem>;

/// The statement itself, and the formula of a literal, are no nesting.
const MOST_LEVELS: usize = MAX_DEPTH + 2;

pub struct Builder<'a> {
    pub source: &'a Source,
    pub warnings: Vec<Problem>,
    /// The parameters of the current literal, and the variables of its current piece.
    pub declared: Vec<Arc<str>>,
    /// How many levels are open.
    depth: usize,
    level: Level,
}

/// The height of a run of operands and operators. The tree's height is limited, so that walking it is safe.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The height of its tallest operand.
    operands: usize,
    /// The height that its own operators add, as those of `dom dom M` do.
    operators: usize,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Source) -> Builder<'a> {
        Builder { source, warnings: Vec::new(), declared: Vec::new(), depth: 0, level: Level::default() }
    }

    /// The place of `pair`, without the spaces that pest skipped in search of more.
    pub fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        let start = self.source.offset + span.start();
        Span::new(start, start + span.as_str().trim_ascii_end().len())
    }

    /// A name, or a string without its quotes.
    pub fn symbol(&self, pair: &Pair) -> Symbol {
        Symbol { text: pair.as_str().trim_matches('"').into(), span: self.span(pair) }
    }

    /// An integer, or a power of integers such as `2^10`.
    pub fn constant(&self, pair: &Pair) -> Parsed<Int> {
        if let Ok(small) = pair.as_str().parse::<i64>() {
            return Ok(small.into());
        }
        let span = self.span(pair);
        let mut integers = pair.as_str().split('^').map(|digits| digits.trim().parse().expect("these are digits"));
        let base = integers.next().expect("a constant starts with digits");
        integers.try_fold(base, |base, exponent| power(&base, &exponent, span))
    }

    /// Runs `build`, for the text at `span`, one level deeper.
    pub fn nested<T>(&mut self, span: Span, build: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let too_deep = || Problem::too_deep(span);
        self.depth += 1;
        if self.depth > MOST_LEVELS {
            return Err(too_deep());
        }
        let outer = std::mem::take(&mut self.level);
        let built = build(self)?;
        let height = 1 + self.level.operands + self.level.operators;
        self.level = Level { operands: outer.operands.max(height), ..outer };
        self.depth -= 1;
        if height > MOST_LEVELS { Err(too_deep()) } else { Ok(built) }
    }

    /// Notes that operators of the current level nest `levels` deep at `span`.
    pub fn deepen(&mut self, levels: usize, span: Span) -> Parsed<()> {
        self.level.operators = self.level.operators.max(levels);
        if levels > MAX_DEPTH { Err(Problem::too_deep(span)) } else { Ok(()) }
    }
}

/// The next pair, which the grammar promises.
pub fn required<'a>(pairs: &mut Pairs<'a>) -> Pair<'a> {
    pairs.next().expect("the grammar has a pair here")
}

/// The next pair, if it is of this rule.
pub fn optional<'a>(pairs: &mut Pairs<'a>, rule: Rule) -> Option<Pair<'a>> {
    pairs.peek().filter(|pair| pair.as_rule() == rule).and_then(|_| pairs.next())
}

/// The pair after the keyword that comes next.
pub fn after_keyword<'a>(pairs: &mut Pairs<'a>) -> Pair<'a> {
    pairs.next();
    required(pairs)
}
