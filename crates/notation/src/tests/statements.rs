//! Cutting input into statements, and the shape of their trees.

use expect_test::expect;
use pest::Parser;

use super::{describe, transcript};
use crate::grammar::{Grammar, Rule};
use crate::syntax::{Expr, ExprKind, Problem, StatementKind, SyntaxTree};
use crate::words::NOTATION_KEYWORDS;
use crate::{INFIX_WORDS, KEYWORDS, Scanner, is_unfinished, parse_statement, resolve};

/// The expression, with brackets around each operation.
fn shape(source: &str, tree: &SyntaxTree, expr: &Expr) -> Result<String, Problem> {
    let expr = resolve(expr, &tree.source, &|name| name.starts_with(char::is_uppercase))?;
    let show = |expr: &Expr| shape(source, tree, expr);
    let list = |items: &[Expr], between| Ok(items.iter().map(show).collect::<Result<Vec<_>, _>>()?.join(between));
    Ok(match &*expr.kind {
        ExprKind::Integer(value) => value.to_string(),
        ExprKind::Name(name) => name.to_string(),
        ExprKind::List(items) => format!("({})", list(items, ", ")?),
        ExprKind::Chain { first, rest } => rest.iter().try_fold(show(first)?, |left, (operator, right)| {
            Ok(format!("⟨{left} {} {}⟩", operator.text, show(right)?))
        })?,
        ExprKind::Prefix { operator, path, operand } => {
            let path = path.as_ref().map_or(String::new(), |path| format!(" to {}", path.text));
            format!("⟨{}{path} {}⟩", operator.text, show(operand)?)
        }
        ExprKind::Call { callee, arguments } => format!("⟨{}({})⟩", show(callee)?, list(arguments, ", ")?),
        ExprKind::Power { base, exponent } => format!("⟨{}^{}⟩", show(base)?, show(exponent)?),
        ExprKind::Closure { base, operator } => format!("⟨{}{operator}⟩", show(base)?),
        ExprKind::Index { list, index } => format!("⟨{}[{}]⟩", show(list)?, show(index)?),
        ExprKind::Range { first, last } => format!("⟨{}..{}⟩", show(first)?, show(last)?),
        ExprKind::And(operands) => format!("⟨{}⟩", list(operands, " and ")?),
        ExprKind::Or(operands) => format!("⟨{}⟩", list(operands, " or ")?),
        _ => format!("«{}»", &source[expr.span.start..expr.span.end]),
    })
}

/// The statements of `source`, fed in pieces of `step` characters. Capitals name variables.
fn statements_in_steps(source: &str, step: usize) -> String {
    let mut scanner = Scanner::new();
    let mut texts = Vec::new();
    for piece in source.chars().collect::<Vec<_>>().chunks(step) {
        scanner.push(&String::from_iter(piece));
        texts.extend(std::iter::from_fn(|| scanner.next_statement()));
    }
    scanner.finish();
    texts.extend(std::iter::from_fn(|| scanner.next_statement()));
    let show = |text| {
        let tree = parse_statement(text)?;
        match &tree.statement.kind {
            StatementKind::Expression(expr) => shape(source, &tree, expr),
            StatementKind::Assign { name, value } => Ok(format!("{} := {}", name.text, shape(source, &tree, value)?)),
            _ => Ok(format!("statement «{}»", &source[tree.statement.span.start..tree.statement.span.end])),
        }
    };
    let shown = texts.iter().map(|text| show(text).unwrap_or_else(|problem| describe(source, &problem)));
    shown.collect::<Vec<_>>().join("\n    ")
}

fn statements(source: &str) -> String {
    let whole = statements_in_steps(source, usize::MAX);
    assert_eq!(whole, statements_in_steps(source, 1), "the pieces in which input arrives matter");
    whole
}

#[test]
fn the_lists_of_words_agree_with_the_grammar() {
    assert!(KEYWORDS.is_sorted());
    let is = |rule, word: &str| Grammar::parse(rule, word).is_ok();
    let quoted = include_str!("../../grammar.pest").split('"');
    let in_grammar =
        quoted.filter(|word| word.len() > 1 && word.chars().all(|it| it.is_ascii_lowercase() || it == '_'));
    for word in in_grammar.chain([KEYWORDS, INFIX_WORDS, NOTATION_KEYWORDS].concat()) {
        assert_eq!(is(Rule::identifier, word), !KEYWORDS.contains(&word) && !is(Rule::boolean, word), "{word}");
        assert_eq!(is(Rule::infix_word, word) || is(Rule::reserved_infix, word), INFIX_WORDS.contains(&word), "{word}");
        assert_eq!(is(Rule::variable, word), !NOTATION_KEYWORDS.contains(&word), "{word}");
    }
}

#[test]
fn operators_bind_as_in_iscc() {
    let inputs = [
        "2 + 3 * 4; dom M^-1 ->* S; M^-1(S)[0]; M^+ . M^2^3; -3^2 - -1; typeof A -> B;; (1, (), $0 + _)",
        "last W any M before R under O + A; schedule S respecting A minimizing B respecting C",
        "not A < B + 1 and C or D and not E; 0..N - 1; why A and B; card where Q >= K * 2; M^*[K + 1]; X mod -2 // 3",
        "codegen M * D using O assuming P; write \"f\" A; X := read \"f\"",
        "{ \"domain\": \"{ A[] }\", child: { set: [ { filter: \"{ }\" }, 1 ] } }; 1 3\n0 1 -9\n;",
        "A\u{a0}∩ (B ∪ C) ⊆ D;\r\n# ; \"\r\n12\\\r\n34 + X",
    ];
    expect![[r#"
        2 + 3 * 4; dom M^-1 ->* S; M^-1(S)[0]; M^+ . M^2^3; -3^2 - -1; typeof A -> B;; (1, (), $0 + _)
            ⟨⟨2 + 3⟩ * 4⟩
            ⟨⟨dom ⟨M^-1⟩⟩ ->* S⟩
            ⟨⟨⟨M^-1⟩(S)⟩[0]⟩
            ⟨⟨M^+⟩ . ⟨M^8⟩⟩
            ⟨-9 - -1⟩
            ⟨typeof ⟨A -> B⟩⟩
            (1, (), ⟨$0 + _⟩)
        last W any M before R under O + A; schedule S respecting A minimizing B respecting C
            ⟨«last W any M before R under O» + A⟩
            «schedule S respecting A minimizing B respecting C»
        not A < B + 1 and C or D and not E; 0..N - 1; why A and B; card where Q >= K * 2; M^*[K + 1]; X mod -2 // 3
            ⟨⟨⟨not ⟨⟨A < B⟩ + 1⟩⟩ and C⟩ or ⟨D and ⟨not E⟩⟩⟩
            ⟨0..⟨N - 1⟩⟩
            ⟨why ⟨A and B⟩⟩
            ⟨card ⟨where ⟨⟨Q >= K⟩ * 2⟩⟩⟩
            ⟨⟨M^*⟩[⟨K + 1⟩]⟩
            ⟨⟨X mod -2⟩ // 3⟩
        codegen M * D using O assuming P; write "f" A; X := read "f"
            «codegen M * D using O assuming P»
            statement «write "f" A»
            X := «read "f"»
        { "domain": "{ A[] }", child: { set: [ { filter: "{ }" }, 1 ] } }; 1 3⏎0 1 -9⏎;
            «{ "domain": "{ A[] }", child: { set: [ { filter: "{ }" }, 1 ] } }»
            «1 3
        0 1 -9»
        A ∩ (B ∪ C) ⊆ D;⏎# ; "⏎12\⏎34 + X
            ⟨⟨A * ⟨B + C⟩⟩ <= D⟩
            ⟨1234 + X⟩
    "#]]
    .assert_eq(&transcript(&inputs, statements));
}

#[test]
fn the_next_tokens_make_a_word_an_operator() {
    let inputs = [
        "A union B intersect (C); simplify union(A, B); empty simplify A; union union union",
        "simplify; simplify - A; simplify[0] -> { [1] }; simplify [n] -> { [n] }; simplify (A)",
        "empty (M^-1)(S); reads(P)(S); M (S)^2; tile(T, 32); cross(A, B); plot \"f.svg\" A; plot \"f\" + A",
        "why (A) <= B; table last W before R under O",
    ];
    expect![[r#"
        A union B intersect (C); simplify union(A, B); empty simplify A; union union union
            ⟨⟨A union B⟩ intersect C⟩
            ⟨simplify ⟨union(A, B)⟩⟩
            ⟨empty ⟨simplify A⟩⟩
            ⟨union union union⟩
        simplify; simplify - A; simplify[0] -> { [1] }; simplify [n] -> { [n] }; simplify (A)
            simplify
            ⟨simplify - A⟩
            ⟨⟨simplify[0]⟩ -> «{ [1] }»⟩
            ⟨simplify «[n] -> { [n] }»⟩
            ⟨simplify(A)⟩
        empty (M^-1)(S); reads(P)(S); M (S)^2; tile(T, 32); cross(A, B); plot "f.svg" A; plot "f" + A
            ⟨empty ⟨⟨M^-1⟩(S)⟩⟩
            ⟨⟨reads(P)⟩(S)⟩
            ⟨⟨M(S)⟩^2⟩
            ⟨tile(T, 32)⟩
            ⟨cross(A, B)⟩
            ⟨plot to f.svg A⟩
            ⟨plot ⟨«"f"» + A⟩⟩
        why (A) <= B; table last W before R under O
            ⟨why ⟨A <= B⟩⟩
            ⟨table «last W before R under O»⟩
    "#]]
    .assert_eq(&transcript(&inputs, statements));
}

#[test]
fn angle_brackets_enclose_or_compare() {
    let inputs = [
        "< A[0]; B[1] > < < >; A < [n] -> < [i] : i > n > intersect B; A < L[0]; simplify < A[0]; A[1] >",
        "< [i] : i > -1 and 1 > (i) > + B; <[i]->[j]:j>i>(<[1]>); < [i] : 3 > i > 0 > >= < [i] : (i > 0) > - B",
        "A union < S[1]; S[2] >; table < S[i] -> [i] >; < [a, b] : a, b >> 0, 0 > << < [0, 0] >; < : >",
    ];
    expect![[r#"
        < A[0]; B[1] > < < >; A < [n] -> < [i] : i > n > intersect B; A < L[0]; simplify < A[0]; A[1] >
            ⟨«< A[0]; B[1] >» < «< >»⟩
            ⟨⟨A < «[n] -> < [i] : i > n >»⟩ intersect B⟩
            ⟨A < ⟨L[0]⟩⟩
            ⟨simplify «< A[0]; A[1] >»⟩
        < [i] : i > -1 and 1 > (i) > + B; <[i]->[j]:j>i>(<[1]>); < [i] : 3 > i > 0 > >= < [i] : (i > 0) > - B
            ⟨«< [i] : i > -1 and 1 > (i) >» + B⟩
            ⟨«<[i]->[j]:j>i>»(«<[1]>»)⟩
            ⟨⟨«< [i] : 3 > i > 0 >» >= «< [i] : (i > 0) >»⟩ - B⟩
        A union < S[1]; S[2] >; table < S[i] -> [i] >; < [a, b] : a, b >> 0, 0 > << < [0, 0] >; < : >
            ⟨A union «< S[1]; S[2] >»⟩
            ⟨table «< S[i] -> [i] >»⟩
            ⟨«< [a, b] : a, b >> 0, 0 >» << «< [0, 0] >»⟩
            «< : >»
    "#]]
    .assert_eq(&transcript(&inputs, statements));
}

#[test]
fn one_mistake_costs_one_statement() {
    let inputs = [
        "B := { [x] : x > 0;\nlexmin A;\nC;",
        "B := { S[x];\n T[x];\nC := { [1] };",
        "B := < [x] : x > 0\nC := 1;",
        "B := { [1] }\nC := 2;",
        "A\nB;",
        "print \"size;\nA;",
        "lexmin (A - B;\nA));\n{ [1] }};",
        "{ [x, y : x < y }; [n] { [n] }; [1, 2]; [1]",
        "{ [x] 0 <= x }; { [x] : x > 0 and }; { [x] : x =< 4 }; { [x] => [x] }; { S(x) }; { x : x > 0, 1 }",
        "{ [x] : x < 2.5 }; { [x] : x < n 0 <= x }; { A[x], B[x] }; { A[x] B[x] }; { [x] -> [y] -> [z] }; { [min] }",
        "last W before R; A intersct (B) + ; { [1] } unoin B; dom := 1; A, B; 1 / 2; // note\n1; 2^4000000000",
    ];
    expect![[r#"
        B := { [x] : x > 0;⏎lexmin A;⏎C;
            «{» this `{` is never closed (add `}` after the last constraint)
            ⟨lexmin A⟩
            C
        B := { S[x];⏎ T[x];⏎C := { [1] };
            «{» this `{` is never closed (add `}` after the last constraint)
            C := «{ [1] }»
        B := < [x] : x > 0⏎C := 1;
            «<» this `<` is never closed (add `>` after the last constraint)
            C := 1
        B := { [1] }⏎C := 2;
            «}» `;` is missing after this (end each statement with `;`)
            C := 2
        A⏎B;
            «A» `;` is missing after this (end each statement with `;`)
        print "size;⏎A;
            «"» this string is never closed (add `"` before the end of the line)
            A
        lexmin (A - B;⏎A));⏎{ [1] }};
            «(» this `(` is never closed (add `)`)
            «)» this `)` closes nothing
            «}» this `}` closes nothing
        { [x, y : x < y }; [n] { [n] }; [1, 2]; [1]
            «[» this `[` is never closed (add `]` before the `}`)
            «[n]» `->` is missing after the parameters (write `[n] -> { ... }`)
            «[1, 2]» a tuple cannot stand outside a literal (write `{ [1, 2] }` for a set, or `(1, 2)` for a list)
            «[1]» a tuple cannot stand outside a literal (write `{ [1] }`)
        { [x] 0 <= x }; { [x] : x > 0 and }; { [x] : x =< 4 }; { [x] => [x] }; { S(x) }; { x : x > 0, 1 }
            «0» expected `:`, but found `0` (put `:` between a tuple and its constraints)
            «and» a constraint is missing after `and`
            «=<» `=<` is not a comparison (write `<=`)
            «=>» a map's arrow is `->`
            «S(x)» `S` is not a function (write a tuple as `S[x]`, and a product as `S*(x)`)
            «{ x : x > 0, 1 }»
        { [x] : x < 2.5 }; { [x] : x < n 0 <= x }; { A[x], B[x] }; { A[x] B[x] }; { [x] -> [y] -> [z] }; { [min] }
            «.» in a literal, numbers have no decimal point (write a fraction, as in `5/2`)
            «0» `and` or `or` is missing before `0`
            «,» pieces are separated by `;`, not by `,`
            «B» `;` or `->` is missing before this tuple
            «->» a map has only two tuples (nest a pair, as in `[[a] -> [b]] -> [c]`)
            «min» `min` needs its arguments in parentheses (it is a keyword, so it cannot name a variable)
        last W before R; A intersct (B) + ; { [1] } unoin B; dom := 1; A, B; 1 / 2; // note⏎1; 2^4000000000
            «R» `under` is missing after `R` (write `last WRITES before READS under SCHEDULE`, with parentheses around any binary operator)
            «+» an operand is missing after `+`
            «unoin» expected an operator, but found `unoin` (did you mean `union`?)
            «dom» `dom` is a keyword, so it cannot name a variable
            «,» a list needs parentheses around it
            ⟨1 / 2⟩
            «//» `//` cannot stand here (a comment starts with `#`)
            «2^4000000000» this power is too large: the limit is 2^4194304
    "#]].assert_eq(&transcript(&inputs, statements));
}

#[test]
fn every_short_run_of_tokens_is_cut_into_statements_that_follow_each_other() {
    const TOKENS: [&str; 8] = ["do a", "\n", "{", "<", ":=", ";", " b ", "("];
    for choice in 0..TOKENS.len().pow(5) {
        let text: String = (0..5).map(|place| TOKENS[choice / TOKENS.len().pow(place) % TOKENS.len()]).collect();
        let mut scanner = Scanner::over(&text);
        let spans = Vec::from_iter(std::iter::from_fn(|| scanner.next_statement()).map(|statement| statement.span()));
        assert!(spans.is_sorted_by(|a, b| a.end <= b.start), "{text:?}");
    }
}

#[test]
fn a_statement_is_ready_at_its_semicolon() {
    let mut scanner = Scanner::new();
    scanner.push("A := < [i] : i > 0; [j] >");
    assert!(scanner.next_statement().is_none());
    scanner.push(";");
    assert_eq!(scanner.next_statement().unwrap().target(), Some("A"));
}

#[test]
fn unfinished_input_is_told_from_a_missing_semicolon() {
    for text in [
        "{ [i] :",
        "A := ",
        "(1,",
        "A +",
        "lexmin",
        "< A[i];",
        "1; { A[1]; B[2];",
        "A union",
        "for k in L",
        "if A then 1;",
        "f(x) := do y := 1;",
        "A and",
        "1 3\n0 1 -9",
    ] {
        assert!(is_unfinished(text), "{text}");
    }
    for text in [
        "",
        "A",
        "A;",
        "M^+",
        "< [i] : i > 0 >",
        "A)",
        "union",
        "if",
        "do",
        "M^*",
        "(k for k in L)",
        "do 1 end",
        "1 # (",
        "\"open",
    ] {
        assert!(!is_unfinished(text), "{text}");
    }
}

/// A rule that read its inside twice would take 2^100 steps here.
#[test]
fn nesting_is_read_once_whether_it_is_right_or_wrong() {
    let calculator = [
        ("if ", " then 1 end"),
        ("if A then ", " end"),
        ("do (", ")"),
        ("if (", ")"),
        ("f(", ")"),
        ("L[", "]"),
        ("do while (", ") end"),
        ("(k for k in ", ")"),
        ("last ", " before R under O"),
        ("M^(", ")"),
    ];
    let literal =
        [("(", ")"), ("(not ", " > 0)"), ("min(", ")"), ("2[", "]"), ("(x > 0 ? 1 : ", ")"), ("(exists (e : ", "))")];
    let calculator = calculator.map(|(open, close)| ("", open, close, ""));
    for (start, open, close, end) in
        calculator.into_iter().chain(literal.map(|(open, close)| ("{ [x] : ", open, close, " }")))
    {
        for (inside, is_right) in [("x", true), ("x +", false)] {
            let source = [start, &open.repeat(100), inside, &close.repeat(100), end].concat();
            let statement = Scanner::over(&source).next_statement().unwrap();
            assert_eq!(
                stacker::grow(16 << 20, || parse_statement(&statement).is_ok()),
                is_right,
                "{open}{inside}{close}"
            );
        }
    }
}

#[test]
fn deep_nesting_is_refused_and_long_chains_are_not() {
    let parsed = |source: String| stacker::grow(16 << 20, || statements_in_steps(&source, usize::MAX));
    let refused = |source: String| parsed(source).contains("levels deep");
    let repeat = |text: &str| text.repeat(20_000);
    assert!(refused(repeat("(") + "1" + &repeat(")")));
    assert!(refused(repeat("dom ") + "M"));
    assert!(refused(format!("M{}", repeat("^-1"))));
    assert!(refused(format!("{{ [x] : {} x > 0 }}", repeat("not "))));
    assert!(refused(format!("{{ [x] -> [x{}] }}", repeat(" mod 7"))));
    assert!(refused(format!("{{ [x] : {} x > 0 }}", repeat("x > 0 implies "))));
    assert!(refused(format!("{{ [x] : {} x > 0 }}", repeat("exists e : "))));
    assert!(refused(format!("{{ [x] -> [{} 0] }}", repeat("x > 0 ? 1 : "))));
    assert!(refused(format!("{{ [{} 2] }}", repeat("2 * "))));
    assert!(refused(repeat("if A then ") + "1" + &repeat(" end")));
    assert!(refused(repeat("if ") + "A"));
    assert!(refused(repeat("schedule ") + "A"));
    assert!(refused(format!("{}M{}", "(".repeat(100), format!("{})", "^-1".repeat(100)).repeat(100))));
    assert!(!refused(format!("{{ [x] : {} x{} > 0 }}", repeat("x > 0 and "), repeat(" + x"))));
}

#[test]
fn a_colour_code_is_named_and_costs_one_statement() {
    let cases = [
        ("\x1b[1;34mcard\x1b[0m { [0] }; 5;", "\x1b[1;34m"),
        ("{ [i] : \x1b[38;5;2m0\x1b[m <= i }; 5;", "\x1b[38;5;2m"),
        ("\x1b[1mdo\x1b[0m 1; 2; \x1b[1mend\x1b[0m; \"\x1b[1m\"; # \x1b[0m", "\x1b[1m"),
        ("5;\x1b[0m", "\x1b[0m"),
    ];
    for (text, code) in cases {
        let mut scanner = Scanner::over(text);
        let parsed: Vec<_> = std::iter::from_fn(|| scanner.next_statement()).map(|it| parse_statement(&it)).collect();
        let ([Err(problem), Ok(_)] | [Ok(_), Err(problem)]) = &parsed[..] else { panic!("{text:?}: {parsed:?}") };
        assert_eq!(problem.message, "an escape character cannot stand here");
        assert_eq!(&text[problem.span.start..problem.span.end], code);
    }
}
