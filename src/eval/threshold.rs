//! `where Q >= K`: a comparison that gives the set on which it holds, through the rows named `where >=` and so on.

use zpoly_notation::syntax::{Expr, ExprKind, Problem, Symbol, Word};

use super::chain::is_comparison;
use super::evaluation::Evaluation;
use super::failure::Outcome;
use super::value::Value;

impl Evaluation<'_> {
    /// The set on which `test` holds. As in a literal, comparisons chain, and join with `and` and `or`.
    pub fn where_holds(&mut self, test: &Expr) -> Outcome<Value> {
        let test = self.resolved(test)?;
        let (sets, joining) = match &*test.kind {
            ExprKind::And(parts) => (parts.iter().map(|part| self.where_holds(part)).collect::<Outcome<_>>()?, "*"),
            ExprKind::Or(parts) => (parts.iter().map(|part| self.where_holds(part)).collect::<Outcome<_>>()?, "+"),
            ExprKind::Chain { first, rest } => (self.where_compared(first, rest)?, "*"),
            _ => (Vec::new(), ""),
        };
        let mut sets = sets.into_iter();
        let no_comparison = || Problem::new(test.span, "`where` takes a comparison").with_help("write `where Q >= 10`");
        let first = sets.next().ok_or_else(no_comparison)?;
        sets.try_fold(first, |all, next| self.apply(Word { text: joining, span: test.span }, &[all, next], test.span))
    }

    /// One set for each comparison in a chain.
    fn where_compared(&mut self, first: &Expr, rest: &[(Symbol, Expr)]) -> Outcome<Vec<Value>> {
        let compares = |(sign, _): &(Symbol, Expr)| is_comparison(sign);
        let (left_side, others) = rest.split_at(rest.iter().position(compares).unwrap_or(rest.len()));
        let (mut left, mut sets) = (self.chain(first, left_side)?, Vec::new());
        for side in others.chunk_by(|_, next| !compares(next)) {
            let (sign, start) = &side[0];
            let right = self.chain(start, &side[1..])?;
            let name = format!("where {}", sign.text.replace("==", "="));
            sets.push(self.apply(Word { text: &name, span: sign.span }, &[left, right.clone()], sign.span)?);
            left = right;
        }
        Ok(sets)
    }
}
