use expect_test::expect;
use serde_json::Value as Json;

use super::{Format, check, format, printed, random_set};

const LITERALS: &str = "
    [n] -> { A[i, j] : 0 <= i < n and j = 2i };
    { [i] -> [j] : exists a : i = 3a and 0 <= j <= i or j = -1 };
    { [[i] -> B_x[j]] -> [i + j, floor(i/2)] };
    [size_2] -> { : size_2 > 0 and size_2 mod 4 < 2 };
    { [i] }; { [i] : false }; { };
    { A[i] : i > 0; B[j] : j < 0 };
    (5, True, \"a\");";

#[test]
fn latex() {
    check(
        format(Format::Latex),
        LITERALS,
        expect![[r#"
            n \to \{\, \mathrm{A}(i, j = 2i) \mid 0 \le i < n \,\}
            \{\, i \to (j = -1) \,\} \cup \{\, i \to j \mid 0 \le j \le i \wedge i \bmod 3 = 0 \,\}
            \{\, (i \to \mathrm{B\_x}(j)) \to (i + j, \left\lfloor \frac{i}{2} \right\rfloor) \,\}
            \mathit{size\_2} \to \{\, \mid \mathit{size\_2} \ge 1 \wedge \mathit{size\_2} \bmod 4 \le 1 \,\}
            \{\, i \,\}
            \emptyset
            \emptyset
            \{\, \mathrm{A}(i) \mid i \ge 1 \,\} \cup \{\, \mathrm{B}(j) \mid j < 0 \,\}
            (5, \mathrm{True}, \text{a})
        "#]],
    );
}

#[test]
fn omega() {
    check(
        format(Format::Omega),
        LITERALS,
        expect![[r#"
            { [i, j] : j = 2i and 0 <= i < n }
            { [i] -> [j] : j = -1 } union { [i] -> [j] : 0 <= j <= i and exists (e0: 3e0 = i) }
            { [i, j] -> [o0, o1] : o0 = i + j and -1 + i <= 2o1 <= i }
            { [] : size_2 > 0 and exists (e0: -1 + size_2 <= 4e0 <= size_2) }
            { [i] }
            { [i] : 1 = 0 }
            { [] : 1 = 0 }
            error: the format `omega` holds one space, and this value has 2
              help: pick one, as in `X * { A[i] }`
            (5, True, "a")
        "#]],
    );
}

#[test]
fn polylib() {
    check(
        format(Format::Polylib),
        LITERALS,
        expect![[r#"
            1

            3 5
            0    -2     1     0     0
            1     1     0     0     0
            1    -1     0     1    -1

            2

            1 4 1 1 0 0
            0     1     0     1

            3 5 1 1 1 0
            0     0    -1     3     0
            1     1     0     0     0
            1    -1     1     0     0

            1

            3 6
            0     1     0    -1    -1     0
            1     0     2    -1     0     1
            1     0    -2     1     0     0

            1

            3 4 0 0 1 1
            1     0     1    -1
            1     4    -1     1
            1    -4     1     0

            1

            0 3

            1

            1 3
            0     0     1

            1

            1 2
            0     1

            error: the format `polylib` holds one space, and this value has 2
              help: pick one, as in `X * { A[i] }`
            (5, True, "a")
        "#]],
    );
}

#[test]
fn functions() {
    let script = "
        [n] -> { [i] -> 1/2 * i^2 * n + floor(i/2) : i > 0 and (n mod 2 = 0 or n > 7); [i] -> -3 : i < -2 };
        [n] -> { max(n, 2 * n^2) : n > 0 };
        { A[i] -> 1/2 * i : 0 < i < 3; B[] -> 7 };
        card { [0:9] }; card { [i] : i > 0 }; card { [i] : false };";
    let shown = [Format::C, Format::Latex, Format::Table].map(|form| printed(format(form), script)).concat();
    expect![[r#"
        ((-8 + n >= 0 && -1 + i >= 0) || (-n + 2 * floord(n, 2) == 0 && 7 - n >= 0 && -1 + i >= 0)) ? ((i * i * n + 2 * floord(i, 2))/2.0L) : (-3 - i >= 0) ? (-3) : 0
        (-1 + n >= 0) ? (max(n, 2 * n * n)) : 0
        error: the format `C` holds one space, and this value has 2
          help: pick one, as in `X * { A[i] }`
        10
        (long double)INFINITY
        0
        n \to \{\, i \to \frac{n \cdot i^{2} + 2\left\lfloor \frac{i}{2} \right\rfloor}{2} \mid i \ge 1 \wedge (n \ge 8 \vee (n \le 7 \wedge n \bmod 2 = 0)) \,\} \cup \{\, i \to -3 \mid i \le -3 \,\}
        n \to \{\, \max(n, 2n^{2}) \mid n \ge 1 \,\}
        \{\, \mathrm{A}(i) \to \frac{i}{2} \mid 1 \le i \le 2 \,\} \cup \{\, \mathrm{B}() \to 7 \,\}
        10
        \infty
        0
        2 pieces
        ┌───────┬────────────────────────────────┬──────────────────────────────────────────────────┐
        │ space ┆ value                          ┆ where                                            │
        ╞═══════╪════════════════════════════════╪══════════════════════════════════════════════════╡
        │ [i]   ┆ (1/2 * n * i^2 + floor((i)/2)) ┆ i > 0 and (n >= 8 or ((n) mod 2 = 0 and n <= 7)) │
        │ [i]   ┆ -3                             ┆ i <= -3                                          │
        └───────┴────────────────────────────────┴──────────────────────────────────────────────────┘
        1 piece
        ┌─────────────────┬───────┐
        │ value           ┆ where │
        ╞═════════════════╪═══════╡
        │ max(n, 2 * n^2) ┆ n > 0 │
        └─────────────────┴───────┘
        3 points
        ┌───────┬───┬───────┐
        │ space ┆ i ┆ value │
        ╞═══════╪═══╪═══════╡
        │ A[i]  ┆ 1 ┆ 1/2   │
        │ A[i]  ┆ 2 ┆ 1     │
        │ B[]   ┆   ┆ 7     │
        └───────┴───┴───────┘
        ┌───────┐
        │ value │
        ╞═══════╡
        │    10 │
        └───────┘
        ┌───────┐
        │ value │
        ╞═══════╡
        │ infty │
        └───────┘
        ┌───────┐
        │ value │
        ╞═══════╡
        │     0 │
        └───────┘
    "#]].assert_eq(&shown);
    check(
        format(Format::Json),
        "{ [i] -> 1/3 * i^2 * floor(i/2) }",
        expect![[r#"
            {"type":"polynomial","text":"{ [i] -> 1/3 * i^2 * floor((i)/2) }","parameters":[],"pieces":[{"text":"1/3 * i^2 * floor((i)/2)","fold":null,"polynomials":[{"floors":[{"numerator":[1,0,0],"denominator":2}],"terms":[{"numerator":1,"denominator":3,"powers":[2,1]}],"infinity":null}],"domain":{"input":null,"output":{"name":null,"variables":["i"]},"disjuncts":[{"floors":[],"existentials":0,"equalities":[],"inequalities":[]}]}}]}
        "#]],
    );
}

#[test]
fn a_format_without_a_meaning_is_an_error() {
    check(
        format(Format::C),
        "{ [1] }; (1, { [i] -> [0:1] });",
        expect![[r#"
            error: the format `C` has no form for a set
              help: the formats `isl`, `table` and `json` can show every value
            error: the map gives some input several outputs, so it has no index expressions
              help: `lexmin M` picks one of them, and `wrap M` is the set of all pairs
        "#]],
    );
    check(
        format(Format::Csv),
        "plot { [1] };",
        expect![[r#"
        error: the format `csv` has no form for a plot or a table
          help: the formats `isl`, `table` and `json` can show every value
    "#]],
    );
}

#[test]
fn matrices_and_omega_read_back_equal() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..25 {
        let condition = random_set(&mut random).0;
        let set = format!("{{ [i, j] : {condition} }}");
        let map = format!("[p0] -> {{ [i, k] -> [j] : {condition} and exists a : k <= 5a + 2i <= p0 }}");
        for (form, value) in [(Format::Polylib, &set), (Format::Omega, &set), (Format::ExtPolylib, &map)] {
            let script = format!("X := {}; X = {value};", printed(format(form), value));
            assert_eq!(printed(format(Format::Isl), &script), "True\n", "{script}");
        }
    }
}

/// Reads a disjunct as `docs/output.md` describes it.
fn holds(disjunct: &Json, point: [i64; 2]) -> bool {
    let each = |key: &str| disjunct[key].as_array().unwrap().iter();
    let at = |row: &Json, columns: &[i64]| {
        let row: Vec<_> = row.as_array().unwrap().iter().map(|entry| entry.as_i64().unwrap()).collect();
        row[row.len() - 1] + row.iter().zip(columns).map(|(a, x)| a * x).sum::<i64>()
    };
    let mut columns = point.to_vec();
    for floor in each("floors") {
        columns.push(at(&floor["numerator"], &columns).div_euclid(floor["denominator"].as_i64().unwrap()));
    }
    assert_eq!(disjunct["existentials"], 0);
    each("equalities").all(|row| at(row, &columns) == 0) && each("inequalities").all(|row| at(row, &columns) >= 0)
}

#[test]
fn json_and_csv_hold_exactly_the_points() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..25 {
        let (condition, points) = random_set(&mut random);
        let set = format!("{{ [i, j] : {condition} }}");
        let object: Json = printed(format(Format::Json), &set).parse().unwrap();
        let disjuncts = object["spaces"][0]["disjuncts"].as_array().cloned().unwrap_or_default();
        let around = (-5..=5).flat_map(|i| (-5..=5).map(move |j| [i, j]));
        let inside: Vec<_> = around.filter(|&point| disjuncts.iter().any(|it| holds(it, point))).collect();
        assert_eq!(inside, points, "{set}");
        let rows: Vec<_> = points.iter().map(|[i, j]| format!("{i},{j}")).collect();
        assert_eq!(printed(format(Format::Csv), &set).lines().skip(1).collect::<Vec<_>>(), rows, "{set}");
    }
}

#[test]
fn json_keeps_every_digit_and_nests() {
    let script =
        "(0 - 2^70, False); { A[[i] -> B[]] -> [2^64] }; table { [2^64] }; plot { [1] }; section \"a(1:2) = 0\";";
    check(
        format(Format::Json),
        script,
        expect![[r#"
        {"type":"list","text":"(-1180591620717411303424, False)","items":[{"type":"integer","text":"-1180591620717411303424","value":-1180591620717411303424},{"type":"boolean","text":"False","value":false}]}
        {"type":"map","text":"{ A[[i] -> B[]] -> [18446744073709551616] }","parameters":[],"spaces":[{"input":{"name":"A","variables":["i"],"wraps":[{"name":null,"variables":["i"]},{"name":"B","variables":[]}]},"output":{"name":null,"variables":["o0"]},"disjuncts":[{"floors":[],"existentials":0,"equalities":[[0,1,-18446744073709551616]],"inequalities":[]}]}]}
        {"type":"table","text":"{ [18446744073709551616] }","tables":[{"title":"1 point in [i0]","columns":["i0"],"rows":[[18446744073709551616]]}]}
        {"type":"plot","text":"[i0] ┤ ●\n     └─┬─ i0\n       1\n● [i0]: 1 point"}
        {"type":"assignment","text":"section(\"a(1:2) = 0\")","sections":[{"text":"a(1:2)","extents":["2"]}],"conforms":{"type":"set","text":"{  :  }","parameters":[],"spaces":[{"input":null,"output":null,"disjuncts":[{"floors":[],"existentials":0,"equalities":[],"inequalities":[]}]}]},"safe_forward":{"type":"set","text":"{  :  }","parameters":[],"spaces":[{"input":null,"output":null,"disjuncts":[{"floors":[],"existentials":0,"equalities":[],"inequalities":[]}]}]},"safe_reversed":{"type":"set","text":"{  :  }","parameters":[],"spaces":[{"input":null,"output":null,"disjuncts":[{"floors":[],"existentials":0,"equalities":[],"inequalities":[]}]}]},"needs_temporary":{"type":"set","text":"{  : false }","parameters":[],"spaces":[{"input":null,"output":null,"disjuncts":[]}]},"mixed":[]}
    "#]],
    );
}

#[test]
fn text_stays_text() {
    let script = "table \"=1+1, \\input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}\t??/\"";
    let forms = [Format::Table, Format::Json, Format::Csv, Format::Latex, Format::Omega, Format::C];
    let shown = forms.map(|form| printed(format(form), script) + &printed(format(form), &script[6..])).concat();
    assert!(
        !shown.contains(|character: char| character.is_control() && !matches!(character, '\n' | '\t')),
        "{shown:?}"
    );
    expect![[r#"
        ┌─────────────────────────────────────────────────────┐
        │ string                                              │
        ╞═════════════════════════════════════════════════════╡
        │ =1+1, \input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}\t??/ │
        └─────────────────────────────────────────────────────┘
        "=1+1, \input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}	??/"
        {"type":"table","text":"\"=1+1, \\input{x} 5% $a_b$ \u001b[2J\u009b\u007f\t??/\"","tables":[{"title":null,"columns":["string"],"rows":[["=1+1, \\input{x} 5% $a_b$ \u001b[2J\u009b\u007f\t??/"]]}]}
        {"type":"string","text":"\"=1+1, \\input{x} 5% $a_b$ \u001b[2J\u009b\u007f\t??/\"","value":"=1+1, \\input{x} 5% $a_b$ \u001b[2J\u009b\u007f\t??/"}
        string
        "'=1+1, \input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}\t??/"
        string
        "'=1+1, \input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}\t??/"
        \begin{tabular}{l}
        {}string \\
        \hline
        {}=1+1, \textbackslash{}input\{x\} 5\% \$a\_b\$ \textbackslash{}u\{1b\}[2J\textbackslash{}u\{9b\}\textbackslash{}u\{7f\}\textbackslash{}t??/ \\
        \end{tabular}
        \text{=1+1, \textbackslash{}input\{x\} 5\% \$a\_b\$ \textbackslash{}u\{1b\}[2J\textbackslash{}u\{9b\}\textbackslash{}u\{7f\} ??/}
        ┌─────────────────────────────────────────────────────┐
        │ string                                              │
        ╞═════════════════════════════════════════════════════╡
        │ =1+1, \input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}\t??/ │
        └─────────────────────────────────────────────────────┘
        "=1+1, \input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}	??/"
        ┌─────────────────────────────────────────────────────┐
        │ string                                              │
        ╞═════════════════════════════════════════════════════╡
        │ =1+1, \input{x} 5% $a_b$ \u{1b}[2J\u{9b}\u{7f}\t??/ │
        └─────────────────────────────────────────────────────┘
        "=1+1, \\input{x} 5% $a_b$ \033[2J\302\233\177\011\?\?/"
    "#]].assert_eq(&shown);
}

#[test]
fn the_json_in_the_manual_is_real() {
    let (_, example) = include_str!("../../../docs/output.md").split_once("```json").unwrap();
    let example: Json = example.split("```").next().unwrap().parse().unwrap();
    assert_eq!(printed(format(Format::Json), example["text"].as_str().unwrap()), format!("{example}\n"));
}

#[test]
fn rational_rows_are_not_rounded() {
    let set = "{ rat: [x] : 1 <= 2x <= 3 }";
    let json: Json = serde_json::from_str(&printed(format(Format::Json), set)).unwrap();
    assert_eq!(json["spaces"][0]["disjuncts"][0]["inequalities"].to_string(), "[[2,-1],[-2,3]]");
    check(
        format(Format::Polylib),
        set,
        expect![[r#"
        1

        2 3
        1     2    -1
        1    -2     3

    "#]],
    );
    check(
        format(Format::Latex),
        set,
        expect![[r#"
        \{\, \mathrm{rat}\colon x \mid 1 \le 2x \le 3 \,\}
    "#]],
    );
}

#[test]
fn json_has_the_parts_of_trees_and_vertices() {
    let json = |script| serde_json::from_str::<Json>(&printed(format(Format::Json), script)).unwrap();
    let root = &json("schedule { S[0:9] } respecting { S[i] -> S[i + 1] } minimizing { }")["root"];
    assert_eq!((&root["node"], &root["domain"]["type"]), (&"domain".into(), &"set".into()));
    let band = &root["children"][0];
    assert_eq!((&band["node"], &band["members"][0]["coincident"]), (&"band".into(), &false.into()));
    assert_eq!(band["members"][0]["schedule"]["spaces"][0]["input"]["name"], "S");
    let vertex = json("(vertices [n] -> { [i] : 2i <= n })[0]");
    let terms = &vertex["pieces"][0]["coordinates"][0]["terms"];
    assert_eq!(terms.to_string(), r#"[{"numerator":1,"denominator":2,"powers":[1,0]}]"#);
}
