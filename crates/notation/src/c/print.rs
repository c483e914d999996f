//! The printer of C.

use std::fmt;

use super::block::{BlockItem, Declaration};
use super::expression::{Expression, Infix, Precedence, Prefix};
use crate::print::names::write_int;

#[derive(Clone, Copy)]
pub enum Layout<'a> {
    /// As iscc does it: braces only where they are needed.
    Iscc,
    /// For a place in a file whose lines start with `indentation`. Each body on lines of its own has braces.
    Braced { indentation: &'a str },
}

/// The text of `items`. Each line has its indentation and its end.
pub fn printed(items: &[BlockItem], layout: Layout) -> String {
    let mut printer = Printer { out: String::new(), layout };
    printer.items(items, 0);
    printer.out
}

impl fmt::Display for Expression {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer { out: String::new(), layout: Layout::Iscc };
        printer.expression(self);
        formatter.write_str(&printer.out)
    }
}

struct Printer<'a> {
    out: String,
    layout: Layout<'a>,
}

impl Printer<'_> {
    fn expression(&mut self, expression: &Expression) {
        match expression {
            Expression::Number(value) => write_int(&mut self.out, value),
            Expression::Word(word) => self.out.push_str(word),
            Expression::Prefix(operator, operand) => {
                self.out.push_str(prefix_sign(*operator));
                // `--` is another operator.
                let is_doubled = *operator == Prefix::Minus
                    && operand.precedence() == Precedence::Prefix
                    && !matches!(**operand, Expression::Cast(_));
                self.operand(operand, is_doubled || operand.precedence() < Precedence::Prefix);
            }
            Expression::Postfix(operand, sign) => {
                self.operand(operand, operand.precedence() < Precedence::Postfix);
                self.out.push_str(sign);
            }
            Expression::Chain(first, rest) => {
                let own = expression.precedence();
                // Compilers warn of `a && b || c`.
                let is_loose = |inner: Precedence| inner < own || own == Precedence::Or && inner == Precedence::And;
                self.operand(first, is_loose(first.precedence()));
                for (operator, operand) in rest {
                    self.out.push_str(infix_sign(*operator));
                    let regroups = operand.precedence() == own && ![Infix::And, Infix::Or].contains(operator);
                    self.operand(operand, regroups || is_loose(operand.precedence()));
                }
            }
            Expression::Choice(cases, otherwise) => {
                for [test, value] in cases {
                    self.operand(test, test.precedence() <= Precedence::Choice);
                    self.around(" ? ", value, " : ");
                }
                self.operand(otherwise, otherwise.precedence() < Precedence::Choice);
            }
            Expression::Call(function, arguments) => {
                self.out.push_str(function);
                self.list("(", arguments, ", ", ")");
            }
            Expression::Subscript(pair) => {
                self.operand(&pair[0], pair[0].precedence() < Precedence::Postfix);
                self.around("[", &pair[1], "]");
            }
            Expression::Cast(pair) => {
                self.around("(", &pair[0], ")");
                self.operand(&pair[1], pair[1].precedence() < Precedence::Prefix);
            }
            Expression::Braces(values) => self.list("{", values, ", ", "}"),
            Expression::Parentheses(inner) => self.around("(", inner, ")"),
        }
    }

    fn operand(&mut self, operand: &Expression, needs_parentheses: bool) {
        if needs_parentheses { self.around("(", operand, ")") } else { self.expression(operand) }
    }

    fn around(&mut self, before: &str, expression: &Expression, after: &str) {
        self.out.push_str(before);
        self.expression(expression);
        self.out.push_str(after);
    }

    fn list(&mut self, open: &str, expressions: &[Expression], separator: &str, close: &str) {
        self.out.push_str(open);
        for (position, expression) in expressions.iter().enumerate() {
            self.around(if position == 0 { "" } else { separator }, expression, "");
        }
        self.out.push_str(close);
    }

    fn declaration(&mut self, declaration: &Declaration) {
        self.list("", &declaration.specifiers, " ", " ");
        for (position, (declarator, value)) in declaration.declarators.iter().enumerate() {
            self.around(if position == 0 { "" } else { ", " }, declarator, "");
            value.iter().for_each(|value| self.around(" = ", value, ""));
        }
        self.out.push(';');
    }

    fn indent(&mut self, depth: usize) {
        let margin = if let Layout::Braced { indentation } = self.layout { indentation } else { "" };
        self.out.push_str(margin);
        self.out.extend(std::iter::repeat_n(if margin.contains('\t') { "\t" } else { "  " }, depth));
    }

    fn items(&mut self, items: &[BlockItem], depth: usize) {
        items.iter().for_each(|item| self.item(item, depth));
    }

    /// Writes whole lines.
    fn item(&mut self, item: &BlockItem, depth: usize) {
        if !matches!(item, BlockItem::Conditional { .. } | BlockItem::Define(..) | BlockItem::Directive(..)) {
            self.indent(depth);
        }
        match item {
            BlockItem::Expression(expression) => self.around("", expression, ";"),
            BlockItem::Declaration(declaration) => self.declaration(declaration),
            BlockItem::For(nest) => {
                nest.hint.iter().for_each(|hint| self.around("", hint, " "));
                self.out.push_str("for (");
                self.declaration(&nest.start);
                self.around(" ", &nest.test, "; ");
                self.around("", &nest.step, ")");
                return self.body(&nest.body, depth);
            }
            BlockItem::If { test, then, otherwise } => {
                self.around("if (", test, ")");
                match (&then[..], self.layout) {
                    _ if !otherwise.is_empty() => self.branches(then, otherwise, depth),
                    ([BlockItem::Expression(only)], Layout::Braced { .. }) => self.around(" ", only, ";"),
                    _ => return self.body(then, depth),
                }
            }
            BlockItem::Block(items) => self.block("", items, depth),
            BlockItem::Comment(text) => {
                // A backslash at the end, also as a trigraph, would draw the next line into the comment.
                let text = text.replace(char::is_control, " ");
                let is_open = text.trim_end().ends_with('\\') || text.trim_end().ends_with("??/");
                self.out.extend(["// ", &text, if is_open { " ." } else { "" }]);
            }
            BlockItem::Verbatim { text, indentation } => self.verbatim(text, indentation, depth),
            BlockItem::Conditional { test, then, otherwise } => {
                match test {
                    Expression::Prefix(Prefix::Defined, name) => self.around("#ifdef ", name, "\n"),
                    _ => self.around("#if ", test, "\n"),
                }
                self.items(then, depth);
                self.out.push_str(if otherwise.is_empty() { "" } else { "#else\n" });
                self.items(otherwise, depth);
                self.out.push_str("#endif");
            }
            BlockItem::Define(head, body) => {
                self.around("#define ", head, "");
                body.iter().for_each(|body| self.around(" ", body, ""));
            }
            BlockItem::Directive(name, words) => {
                self.out.extend(["#", name]);
                self.list(" ", words, " ", "");
            }
        }
        self.out.push('\n');
    }

    /// The arms of an `if` with an `else`. A lone `if` in the `else` goes on in the same chain.
    fn branches<'t>(&mut self, mut then: &'t [BlockItem], mut otherwise: &'t [BlockItem], depth: usize) {
        while let [BlockItem::If { test, then: next, otherwise: rest }] = otherwise {
            self.block(" ", then, depth);
            self.around(" else if (", test, ")");
            (then, otherwise) = (next, rest);
        }
        self.block(" ", then, depth);
        if !otherwise.is_empty() {
            self.block(" else ", otherwise, depth);
        }
    }

    /// The body of a loop or of an `if` without `else`, up to the end of its last line.
    fn body(&mut self, body: &[BlockItem], depth: usize) {
        let stands_alone = match body {
            [BlockItem::If { otherwise, .. }] => otherwise.is_empty(),
            _ => matches!(body, [BlockItem::Expression(_) | BlockItem::For(_)]),
        };
        if stands_alone && matches!(self.layout, Layout::Iscc) {
            self.out.push('\n');
            self.items(body, depth + 1);
        } else {
            self.block(" ", body, depth);
            self.out.push('\n');
        }
    }

    fn block(&mut self, before: &str, items: &[BlockItem], depth: usize) {
        self.out.extend([before, "{\n"]);
        self.items(items, depth + 1);
        self.indent(depth);
        self.out.push('}');
    }

    /// Moves the lines of `text` from their `indentation` to the present one.
    fn verbatim(&mut self, text: &str, indentation: &str, depth: usize) {
        let mut previous: Option<&str> = None;
        for line in text.lines() {
            let Some(before) = previous.replace(line).map(str::trim_end) else {
                self.out.push_str(line);
                continue;
            };
            self.out.push('\n');
            // Blanks after a backslash and a line end could fall inside a name or a string.
            if line.is_empty() || before.ends_with('\\') || before.ends_with("??/") {
                self.out.push_str(line);
            } else {
                self.indent(depth);
                self.out.push_str(line.strip_prefix(indentation).unwrap_or(line));
            }
        }
    }
}

fn prefix_sign(operator: Prefix) -> &'static str {
    match operator {
        Prefix::Minus => "-",
        Prefix::Not => "!",
        Prefix::Address => "&",
        Prefix::Pointer => "*",
        Prefix::RestrictedPointer => "*__restrict ",
        Prefix::Defined => "defined ",
    }
}

fn infix_sign(operator: Infix) -> &'static str {
    match operator {
        Infix::Times => " * ",
        Infix::Divide => " / ",
        Infix::Over => "/",
        Infix::Remainder => " % ",
        Infix::Plus => " + ",
        Infix::Minus => " - ",
        Infix::ShiftLeft => " << ",
        Infix::ShiftRight => " >> ",
        Infix::BitAnd => " & ",
        Infix::BitXor => " ^ ",
        Infix::Less => " < ",
        Infix::AtMost => " <= ",
        Infix::Greater => " > ",
        Infix::AtLeast => " >= ",
        Infix::Equal => " == ",
        Infix::And => " && ",
        Infix::Or => " || ",
        Infix::Assign => " = ",
        Infix::AddTo => " += ",
        Infix::SubtractFrom => " -= ",
        Infix::MultiplyBy => " *= ",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_keep_their_grouping() {
        let [a, b, c] = ["a", "b", "c"].map(|name| move || Expression::word(name));
        let minus = |operand: Expression| operand.prefixed(Prefix::Minus);
        let cases = [
            (a().infix(Infix::Minus, b().infix(Infix::Plus, c())), "a - (b + c)"),
            (a().infix(Infix::Minus, b()).infix(Infix::Plus, c()), "a - b + c"),
            (a().infix(Infix::Times, b().infix(Infix::Divide, c())), "a * (b / c)"),
            (a().infix(Infix::Or, b()).infix(Infix::And, c()), "(a || b) && c"),
            (a().infix(Infix::And, b()).infix(Infix::Or, c()), "(a && b) || c"),
            (minus(minus(a())), "-(-a)"),
            (minus(Expression::number(-1)), "-(-1)"),
            (a().infix(Infix::Plus, b()).cast("int"), "(int)(a + b)"),
            (a().prefixed(Prefix::Pointer).subscript(b()), "(*a)[b]"),
        ];
        cases.iter().for_each(|(expression, text)| assert_eq!(expression.to_string(), *text));
    }
}
