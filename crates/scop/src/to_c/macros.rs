//! The definitions of the macros that the new code uses.

use zpoly_notation::c::{BlockItem, Expression, HELPERS, Infix};
use zpoly_sets::set::Name;

use super::names::{Macro, Names, Words, defined};
use super::threads;

/// The definitions of those macros that are among `words`, and the directives that end them.
pub fn definitions(names: &Names, words: &Words) -> [Vec<BlockItem>; 2] {
    let helpers = HELPERS.map(|helper| names.reserved_name(helper)).into_iter().zip(helper_bodies());
    let mut all: Vec<(Name, BlockItem)> = Vec::new();
    for (name, body) in helpers {
        let head = Expression::call(name.clone(), ["a", "b"].map(Expression::word));
        all.push((name, BlockItem::Define(head, Some(body.parenthesized()))));
    }
    all.push((names.of_macro(Macro::Independent), independent(names)));
    for which in [Macro::Errno, Macro::ThreadCount, Macro::ThreadNumber] {
        all.push((names.of_macro(which), threads::definition(which, names)));
    }
    // Asking for the number of threads keeps `errno`.
    let is_implied =
        |name: &Name| *name == names.of_macro(Macro::Errno) && words.has(&names.use_of(Macro::ThreadCount));
    all.retain(|(name, _)| words.has(&Expression::Word(name.clone())) || is_implied(name));
    if words.has(&names.use_of(Macro::Expansion)) {
        // `#` sees its operand as written, so the macros in it are expanded one call earlier.
        let quoted = names.reserved_name("quoted");
        let expansion = Expression::call(quoted.clone(), [Expression::word("__VA_ARGS__")]);
        for (name, body) in [(quoted, Expression::word("#__VA_ARGS__")), (names.of_macro(Macro::Expansion), expansion)]
        {
            let head = Expression::call(name.clone(), [Expression::word("...")]);
            all.push((name, BlockItem::Define(head, Some(body))));
        }
    }
    let ends =
        all.iter().map(|(name, _)| BlockItem::Directive("undef", vec![Expression::Word(name.clone())])).collect();
    [all.into_iter().map(|(_, definition)| definition).collect(), ends]
}

/// Those of the [`HELPERS`], in terms of `a` and `b`.
fn helper_bodies() -> [Expression; 3] {
    let [a, b] = ["a", "b"].map(|name| move || Expression::word(name).parenthesized());
    let choice = |test, then, otherwise| Expression::Choice(vec![[test, then]], Box::new(otherwise));
    let below = a().infix(Infix::Minus, b()).infix(Infix::Plus, Expression::number(1));
    let is_natural = a().infix(Infix::AtLeast, Expression::number(0));
    [
        choice(is_natural, a().infix(Infix::Divide, b()), below.infix(Infix::Divide, b())),
        choice(a().infix(Infix::Less, b()), a(), b()),
        choice(a().infix(Infix::Greater, b()), a(), b()),
    ]
}

/// clang's pragmas of this kind give a warning wherever it does not vectorise after all, so it gets none.
fn independent(names: &Names) -> BlockItem {
    let define = |body| vec![BlockItem::Define(names.use_of(Macro::Independent), body)];
    BlockItem::Conditional {
        test: defined("__clang__"),
        then: define(None),
        otherwise: define(Some(Expression::call("_Pragma", [Expression::string("GCC ivdep")]))),
    }
}
