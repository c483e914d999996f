//! Builds statements.

use zpoly_sets::budget;

use super::builder::{Builder, Node, Rule, children};
use crate::from_c::affine::constant_value;
use crate::from_c::syntax::{Expr, For, Stmt, StmtKind};
use crate::from_c::token::{after_bracket, keyword};

/// A statement after a `case` as two, so that it can start a region with those after it.
fn beside_its_case(statement: Stmt) -> Vec<Stmt> {
    let is_own_case =
        |first: &Stmt| matches!(first.kind, StmtKind::Case) && first.tokens.start == statement.tokens.start;
    match statement.kind {
        StmtKind::Block(both) if both.first().is_some_and(is_own_case) => both,
        kind => vec![Stmt { kind, ..statement }],
    }
}

impl Builder<'_> {
    pub fn block(&mut self, node: Node) -> Stmt {
        Stmt { tokens: self.tokens(&node), kind: self.kind(node), labels: Vec::new() }
    }

    pub fn statement(&mut self, node: Node) -> Stmt {
        budget::checkpoint();
        let tokens = self.tokens(&node);
        let mut parts: Vec<Node> = node.into_inner().collect();
        let own = parts.pop().expect("labels stand before a statement");
        let own_tokens = parts.last().map_or(tokens.start, |label| self.tokens(label).end)..tokens.end;
        let mut kind = self.kind(own);
        // `real (*rows)[8] = A;` is a declaration, although it parses as a call if `real` is unknown.
        let words = &self.program.tokens[own_tokens.clone()];
        let is_declarator = words.len() > 3
            && words[1].is("(")
            && words[2].is("*")
            && words[0].is_word()
            && keyword(&words[0].text).is_none()
            && words.get(after_bracket(words, 1)).is_some_and(|next| next.is_any(&["[", "=", "("]));
        if self.misread.take_if(|token| own_tokens.contains(token)).is_some()
            || is_declarator && self.lookup(&words[0].text).is_none()
        {
            self.note_unparsed(&own_tokens);
            kind = StmtKind::Unparsed;
        }
        let labels = |parts: &[Node]| parts.iter().map(|label| self.tokens(label).start).collect();
        let Some(case) = parts.iter().rposition(|part| part.as_rule() == Rule::case) else {
            return Stmt { kind, tokens, labels: labels(&parts) };
        };
        let inner =
            Stmt { kind, tokens: self.tokens(&parts[case]).end..tokens.end, labels: labels(&parts[case + 1..]) };
        let case = Stmt { kind: StmtKind::Case, tokens: tokens.start..inner.tokens.start, labels: Vec::new() };
        Stmt { kind: StmtKind::Block(vec![case, inner]), tokens, labels: Vec::new() }
    }

    fn kind(&mut self, node: Node) -> StmtKind {
        match node.as_rule() {
            Rule::block => {
                let statements: Vec<Stmt> =
                    self.in_scope(|builder| node.into_inner().map(|it| builder.statement(it)).collect());
                StmtKind::Block(statements.into_iter().flat_map(beside_its_case).collect())
            }
            Rule::empty => StmtKind::Block(Vec::new()),
            Rule::expression => StmtKind::Expression(self.full_expression(node)),
            Rule::declaration => StmtKind::Declaration(self.declaration(node)),
            Rule::if_else => {
                let otherwise = node.clone().into_inner().nth(2);
                let [condition, then] = children(node);
                let (condition, then) = (self.full_expression(condition), Box::new(self.statement(then)));
                StmtKind::If(condition, then, otherwise.map(|otherwise| Box::new(self.statement(otherwise))))
            }
            Rule::for_loop => self.in_scope(|builder| {
                let [start, condition, step, body] = children(node);
                let (start, condition, step) =
                    (builder.block(start), builder.optional(condition), builder.optional(step));
                StmtKind::For(Box::new(For { start, condition, step, body: builder.statement(body) }))
            }),
            Rule::do_loop => self.do_loop(node),
            rule @ (Rule::while_loop | Rule::switch) => {
                let [condition, body] = children(node);
                let (condition, body) = (self.full_expression(condition), Box::new(self.statement(body)));
                match rule {
                    Rule::switch => StmtKind::Switch(condition, body),
                    _ => StmtKind::While("a `while` loop", condition, body),
                }
            }
            Rule::jump => self.jump(node),
            _ => {
                self.note_unparsed(&self.tokens(&node));
                StmtKind::Unparsed
            }
        }
    }

    /// The expression in `node`, if it has one.
    fn optional(&mut self, node: Node) -> Option<Expr> {
        node.into_inner().next().map(|expression| self.full_expression(expression))
    }

    /// Macros wrap their statements in `do { ... } while (0)`, which is a block unless a jump ends it.
    fn do_loop(&mut self, node: Node) -> StmtKind {
        let [body, condition] = children(node);
        let (body, condition) = (self.statement(body), self.full_expression(condition));
        let runs_once = constant_value(&self.program, &condition).is_some_and(|value| value.is_zero());
        if runs_once && !body.has_continue() && !body.has_break() {
            return StmtKind::Block(vec![body]);
        }
        StmtKind::While("a `do` loop", condition, Box::new(body))
    }

    fn jump(&mut self, node: Node) -> StmtKind {
        match &*self.word(&node) {
            "continue" => StmtKind::Continue,
            "return" => StmtKind::Return(self.optional(node)),
            "break" => StmtKind::Break,
            _ => {
                let label = self.tokens(&node).start + 1;
                self.program.jumps.insert(label, self.program.tokens[label].text.clone());
                StmtKind::Refused("a `goto`")
            }
        }
    }
}
