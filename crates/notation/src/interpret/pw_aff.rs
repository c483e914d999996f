//! isl's text of a piecewise affine function, `[n] -> { [(n - 1)] : n > 0 }`, in which the last tuple is the value.

use crate::syntax::{Element, ElementValue, Literal, PieceSyntax, Term, TermKind, TupleBody};

/// The literal of that function, which is partial, if `literal` has that shape. A script reads the same text as a set.
pub fn as_partial_function(literal: &Literal) -> Option<Literal> {
    let pieces = literal.pieces.iter().map(with_value).collect::<Option<Vec<_>>>()?;
    Some(Literal { parameters: literal.parameters.clone(), partial: Some(pieces.first()?.span), pieces })
}

fn with_value(piece: &PieceSyntax) -> Option<PieceSyntax> {
    let (last, tuples) = piece.tuples.split_last().filter(|_| piece.value.is_none())?;
    let (None, TupleBody::Flat(elements)) = (&last.name, &last.body) else { return None };
    let value = match &elements[..] {
        [Element { name: None, value: Some(ElementValue::Equal(term)), .. }] => term.clone(),
        [Element { name: Some(name), value: None, span }] => {
            Term { kind: TermKind::Name(name.text.clone()), span: *span }
        }
        _ => return None,
    };
    // A `min` or `max` that stood alone would make the literal a fold.
    let value = Term { span: value.span, kind: TermKind::Sum(vec![(false, value)]) };
    Some(PieceSyntax { tuples: tuples.to_vec(), value: Some(value), ..piece.clone() })
}
