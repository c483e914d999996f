//! Text to values and back: the syntax tree, literals, and the printer.
//!
//! The rest of this layer has these entry points:
//!
//! ```text
//! Scanner::new(); push(&str); finish() /* no more input */; next_statement() -> Option<StatementText>
//! is_unfinished(&str) -> bool                  // an open bracket, a trailing operator
//! StatementText::target() -> Option<&str>      // the name before `:=`, even if the rest is wrong
//! parse_statement(&StatementText, is_variable: &dyn Fn(&str) -> bool) -> Result<Statement<'_>, Problem>
//! Context { constant: &dyn Fn(&str) -> Option<Int>, warnings: &mut Vec<Problem> }
//! read_literal(&Literal, &mut Context) -> Result<LiteralValue, ReadError>
//! read_matrix(Word) -> Result<LiteralValue, ReadError>
//! read_text(&str) -> Result<LiteralValue, ReadError>
//! enum LiteralValue { Empty(Union), Set(Union), Map(Union) }
//! enum ReadError { Problem(Problem), Engine(Error) }
//! write_union(&mut String, &Union /* in normal form */)
//! KEYWORDS, INFIX_WORDS: &[&str]
//! ```

pub mod syntax;
