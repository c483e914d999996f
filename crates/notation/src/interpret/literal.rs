//! Turns a literal into a value.

use zpoly_sets::set::{Extreme, Union};

use super::context::{Context, LiteralValue, Read, without_script};
use super::function::as_fold;
use super::matrix::read_matrix;
use super::scope::Reader;
use crate::parser::parse_statement;
use crate::scanner::Scanner;
use crate::syntax::{ExprKind, Literal, PieceSyntax, Problem, Span, StatementKind};

pub fn read_literal(literal: &Literal, context: &mut Context) -> Read<LiteralValue> {
    let kind = common_kind(&literal.pieces)?;
    let is_rational = literal.pieces.iter().any(|piece| piece.rational);
    if let (Some(span), None | Some(PieceKind::Set | PieceKind::Map)) = (literal.partial, kind) {
        let problem = Problem::new(span, "only a polynomial or a fold can be `undefined elsewhere`");
        return Err(problem
            .with_help("write its pieces first, as in `[n] -> { 0 : n > 0; undefined elsewhere }`")
            .into());
    }
    let mut reader = Reader::new(literal, context)?;
    let value = match kind {
        // As in iscc, `rat:` means nothing to a function.
        Some(PieceKind::Polynomial) => return reader.function(None),
        Some(PieceKind::Fold(extreme)) => return reader.function(Some(extreme)),
        Some(PieceKind::Set) if is_rational => return reader.rational().map(LiteralValue::RationalSet),
        Some(PieceKind::Map) if is_rational => return reader.rational().map(LiteralValue::RationalMap),
        Some(PieceKind::Set) => LiteralValue::Set,
        Some(PieceKind::Map) => LiteralValue::Map,
        None => LiteralValue::Empty,
    };
    let parts = literal.pieces.iter().map(|piece| reader.relation(piece)).collect::<Read<_>>()?;
    Ok(value(Union::new(reader.finish(), parts)))
}

/// Reads a text that holds one literal or one matrix, with or without a `;` after it.
pub fn read_text(text: &str) -> Read<LiteralValue> {
    without_script(|context| read_adjusted(text, context, None))
}

/// As `read_text`, where `adjust` may change the literal's syntax before it gets its meaning.
pub fn read_adjusted(text: &str, context: &mut Context, adjust: Option<fn(&mut Literal)>) -> Read<LiteralValue> {
    let not_literal = |span| Problem::new(span, "expected one set or map, such as `{ [i] : 0 <= i < 10 }`").into();
    let mut scanner = Scanner::over(text);
    let Some(first) = scanner.next_statement() else { return Err(not_literal(Span::new(0, text.len()))) };
    let mut tree = parse_statement(&first)?;
    if let Some(second) = scanner.next_statement() {
        return Err(not_literal(Span::new(second.span().start, text.len())));
    }
    context.warnings.append(&mut tree.warnings);
    let StatementKind::Expression(expr) = &tree.statement.kind else { return Err(not_literal(tree.statement.span)) };
    match (&*expr.kind, adjust) {
        (ExprKind::Literal(literal), None) => read_literal(literal, context),
        (ExprKind::Literal(literal), Some(adjust)) => {
            let mut adjusted = literal.clone();
            adjust(&mut adjusted);
            read_literal(&adjusted, context)
        }
        (ExprKind::Matrix(matrix), _) => read_matrix(matrix.word()),
        _ => Err(not_literal(expr.span)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum PieceKind {
    Set,
    Map,
    Polynomial,
    Fold(Extreme),
}

impl PieceKind {
    fn of(piece: &PieceSyntax) -> PieceKind {
        match (&piece.value, piece.tuples.len()) {
            (Some(value), _) => as_fold(value).map_or(PieceKind::Polynomial, |(extreme, _)| PieceKind::Fold(extreme)),
            (None, 2) => PieceKind::Map,
            (None, _) => PieceKind::Set,
        }
    }

    fn name(self) -> &'static str {
        match self {
            PieceKind::Set => "a set",
            PieceKind::Map => "a map",
            PieceKind::Polynomial => "a polynomial",
            PieceKind::Fold(Extreme::Least) => "a `min` fold",
            PieceKind::Fold(Extreme::Greatest) => "a `max` fold",
        }
    }
}

fn common_kind(pieces: &[PieceSyntax]) -> Result<Option<PieceKind>, Problem> {
    let Some(kind) = pieces.first().map(PieceKind::of) else { return Ok(None) };
    match pieces.iter().find(|piece| PieceKind::of(piece) != kind) {
        None => Ok(Some(kind)),
        Some(piece) => {
            let message = format!("this piece is {}, but the first is {}", PieceKind::of(piece).name(), kind.name());
            Err(Problem::new(piece.span, message).with_help("the pieces of one literal have to be of one kind"))
        }
    }
}
