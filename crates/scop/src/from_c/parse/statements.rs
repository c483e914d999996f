//! Builds statements.

use super::builder::{Builder, Node, Rule, children};
use crate::from_c::affine::constant_value;
use crate::from_c::syntax::{Expr, For, Stmt, StmtKind};

impl Builder<'_> {
    pub fn block(&mut self, node: Node) -> Stmt {
        Stmt { tokens: self.tokens(&node), kind: self.kind(node), labels: Vec::new() }
    }

    fn statement(&mut self, node: Node) -> Stmt {
        let tokens = self.tokens(&node);
        let mut parts: Vec<Node> = node.into_inner().collect();
        let kind = self.kind(parts.pop().expect("labels stand before a statement"));
        if parts.iter().any(|part| part.as_rule() == Rule::case) {
            let inner = Stmt { kind, tokens: tokens.clone(), labels: Vec::new() };
            return Stmt {
                kind: StmtKind::Refused("a `case` label", Some(Box::new(inner))),
                tokens,
                labels: Vec::new(),
            };
        }
        Stmt { kind, tokens, labels: parts.iter().map(|label| self.tokens(label).start).collect() }
    }

    fn kind(&mut self, node: Node) -> StmtKind {
        match node.as_rule() {
            Rule::block => {
                StmtKind::Block(self.in_scope(|builder| node.into_inner().map(|it| builder.statement(it)).collect()))
            }
            Rule::empty => StmtKind::Block(Vec::new()),
            Rule::expression => StmtKind::Expression(self.expression(node)),
            Rule::declaration => StmtKind::Declaration(self.declaration(node)),
            Rule::if_else => {
                let otherwise = node.clone().into_inner().nth(2);
                let [condition, then] = children(node);
                let (condition, then) = (self.expression(condition), Box::new(self.statement(then)));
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
                self.expression(condition);
                let what = if rule == Rule::switch { "a `switch`" } else { "a `while` loop" };
                StmtKind::Refused(what, Some(Box::new(self.statement(body))))
            }
            Rule::jump => self.jump(node),
            _ => {
                self.note_unknown(&self.tokens(&node));
                StmtKind::Unparsed
            }
        }
    }

    /// The expression in `node`, if it has one.
    fn optional(&mut self, node: Node) -> Option<Expr> {
        node.into_inner().next().map(|expression| self.expression(expression))
    }

    /// Macros wrap their statements in `do { ... } while (0)`, which is a block unless a `continue` ends it.
    fn do_loop(&mut self, node: Node) -> StmtKind {
        let [body, condition] = children(node);
        let (body, condition) = (self.statement(body), self.expression(condition));
        let runs_once = constant_value(&self.program, &condition).is_some_and(|value| value.is_zero());
        if runs_once && !self.program.tokens[body.tokens.clone()].iter().any(|token| token.is("continue")) {
            return StmtKind::Block(vec![body]);
        }
        StmtKind::Refused("a `do` loop", Some(Box::new(body)))
    }

    fn jump(&mut self, node: Node) -> StmtKind {
        match &*self.word(&node) {
            "continue" => StmtKind::Continue,
            "return" => StmtKind::Return(self.optional(node)),
            "break" => StmtKind::Refused("a `break`", None),
            _ => {
                let label = self.tokens(&node).start + 1;
                self.program.jumps.insert(label, self.program.tokens[label].text.clone());
                StmtKind::Refused("a `goto`", None)
            }
        }
    }
}
