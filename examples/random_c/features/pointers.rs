//! Several ways to one cell.

use super::Part::*;
use super::{Feature, feature};

pub const FEATURES: &[Feature] = &[
    feature("local-pointer", &[Before("@T (*rows$)[@D] = @G«¦ + 1»;"), Cell("rows$[@i][@j]")]),
    feature("flat-pointer", &[Parameter("@T *flat$", "(@T *)&@G«¦ + 1¦ + @D»"), Cell("flat$[(@i) * @D + @j]")]),
    feature(
        "short-rows",
        &[
            File("static @T store$[@D * @D];"),
            Data("store$"),
            Parameter("@T *«restrict ¦»flat$, int stride$", "store$, «@D¦@N¦@N / 2¦1¦0»"),
            Cell("flat$[(@i) * stride$ + @j]"),
        ],
    ),
    feature(
        "based-on-restrict",
        &[
            File("static @T store$[@D + 1][@D];"),
            Data("store$"),
            Parameter("@T (*restrict base$)[@D], @T (*rows$)[@D]", "store$, 0"),
            Before("«rows$ = base$ + 1;¦rows$ = base$;¦@T (**where$)[@D] = &rows$;\n*where$ = base$;»"),
            Cell("base$[@i][@j]"),
            Value("rows$[@i][@j]"),
        ],
    ),
    feature(
        "restrict-global-as-argument",
        &[
            File("static @T store$[@D][@D];\nstatic @T (*restrict global$)[@D] = store$;"),
            Parameter("@T (*rows$)[@D]", "global$"),
            Cell("rows$[@i][@j]"),
            Value("global$[@i][@j]"),
            After(
                "@T sum$ = 0;\n\
                 int q$ = 0;\n\
                 while (q$ < @D * @D) sum$ += global$[q$ / @D][q$ % @D] / (1 + q$ % 5), q$++;\n\
                 @show(sum$);",
            ),
        ],
    ),
    feature(
        "restrict-global-in-callee",
        &[
            File(
                "static @T store$[@D][@D];\n\
                 static @T (*restrict global$)[@D] = store$;\n\
                 static @T at$(int i, int j) { return global$[i][j]; }",
            ),
            Inner("@w = at$(@i, @j);\nglobal$[@i][@j] = @c + 1;"),
        ],
    ),
    feature(
        "restrict-escapes",
        &[
            File("static @T store$[@D][@D], (*kept$)[@D];\nstatic @T at$(int i, int j) { return kept$[i][j]; }"),
            Data("store$"),
            Parameter("@T (*restrict rows$)[@D]", "store$"),
            Before("kept$ = rows$;"),
            Cell("rows$[@i][@j]"),
            Value("at$(@i, @j)"),
        ],
    ),
    feature(
        "restrict-in-one-branch",
        &[
            File(
                "static @T store$[@D][@D], apart$[@D][@D];\n\
                 #if @if\n\
                 #define RESTRICT$\n\
                 #define SOURCE$ store$\n\
                 #else\n\
                 #define RESTRICT$ restrict\n\
                 #define SOURCE$ apart$\n\
                 #endif",
            ),
            Data("store$"),
            Parameter("@T (*RESTRICT$ to$)[@D], @T (*RESTRICT$ from$)[@D]", "store$, SOURCE$"),
            Cell("to$[@i][@j]"),
            Value("from$[@i][@j]"),
        ],
    ),
    feature(
        "first-size-of-parameter",
        &[
            File("static @T store$[@D][@D];\nstatic int up$[@D];"),
            Data("store$"),
            Setup("{ int q = 0; while (q < @D) up$[q] = (q + 2) % @D, q++; }"),
            Parameter("@T rows$[restrict «1¦2»][@D]", "store$"),
            Cell("rows$[@i][@j]"),
            Value("rows$[up$[@i]][@j]"),
        ],
    ),
    feature(
        "indirect-subscript-written",
        &[
            File("static int index$[@D];"),
            Setup("{ int q = 0; while (q < @D) index$[q] = q * 5 % @D, q++; }"),
            Cell("@G[«index$[@i]][@j¦@i][index$[@j]»]"),
        ],
    ),
    feature(
        "indirect-subscript-read",
        &[
            File("static int index$[@D];"),
            Setup("{ int q = 0; while (q < @D) index$[q] = q * 5 % @D, q++; }"),
            Value("@G[«index$[@i]][@j¦@i][index$[@j]»]"),
        ],
    ),
    feature(
        "flexible-member",
        &[
            Include("stdlib.h"),
            File("struct vector$ { long size; @T cells[«¦0»]; };"),
            Setup("struct vector$ *v$ = calloc(1, sizeof *v$ + sizeof(@T[@D][@D]));"),
            Parameter("struct vector$ *v$, @T (*rows$)[@D]", "v$, (void *)v$->cells"),
            Cell("rows$[@i][@j]"),
            Inner("@w = v$->cells[(@i) * @D + @j];"),
        ],
    ),
    feature(
        "pointer-in-anonymous-member",
        &[
            File(
                "struct view$ { int size; «union { @T (*rows)[@D]; void *raw; }¦struct { @T (*rows)[@D]; }¦\
                 @T (*rows)[@D]»; };\n\
                 static @T at$(struct view$ v, int i, int j) { return v.rows[i][j]; }",
            ),
            Before("struct view$ v$ = { .rows = @G };"),
            Nest(
                "for (int c = 1; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] = «at$(v$, r + 1, c - 1)¦at$(v$, r + 1, c - 1)¦v$.rows[r + 1][c - 1]» + 1;",
            ),
        ],
    ),
    feature(
        "pointer-to-counter",
        &[
            File("int r$, c$;"),
            Parameter("const int *seen$", "&«r$¦c$»"),
            Nest("for (c$ = 0; c$ < n; c$++)\nfor (r$ = 0; r$ < n; r$++)\n@G[r$][c$] = *seen$;"),
        ],
    ),
    feature(
        "pointer-to-bound",
        &[
            File("int size$, spare$;"),
            Setup("size$ = @N;"),
            Parameter("int *limit$", "&«size$¦spare$»"),
            Bound("size$"),
            Leading("*limit$ = @N - 2;"),
        ],
    ),
    feature(
        "pointer-to-scalar-written",
        &[
            File("static @T factor$ = 2;"),
            Parameter("@T *scalar$", "«&factor$¦&@G[2][3]»"),
            Cell("«*scalar$¦scalar$[0]»"),
            Value("factor$"),
        ],
    ),
    feature(
        "pointer-to-scalar-read",
        &[
            File("static @T factor$ = 2;"),
            Parameter("@T *scalar$", "«&factor$¦&@G[2][3]»"),
            Value("«*scalar$¦scalar$[0]»"),
            Value("factor$"),
        ],
    ),
    feature(
        "table-of-rows",
        &[
            File("static @T store$[2 * @D * @D], *table$[@D];"),
            Data("store$"),
            Setup("{ int q = 0; while (q < @D) table$[q] = store$ + q * «@D¦1¦0», q++; }"),
            Parameter("@T **«restrict ¦»rows$", "table$"),
            Cell("rows$[@i][@j]"),
        ],
    ),
    feature(
        "null-and-unused",
        &[
            File("struct shape$ { int size; };"),
            Parameter("struct shape$ *shape$, @T *unused$, int none$", "0, 0, 0"),
            Nest(
                "for (int c = 0; c < none$; c++)\n\
                 for (int r = 0; r < «shape$->size¦n / none$¦n»; r++)\n\
                 @G[r][c] += unused$[r];",
            ),
        ],
    ),
    feature(
        "size-changed-since",
        &[Parameter("int width$, @T rows$[][width$]", "@D, @G + 1"), Before("width$ = 1;"), Cell("rows$[@i][@j]")],
    ),
    feature("other-spellings", &[Value("«(@j)[@G[@i]]¦*(@G[@i] + (@j))¦(*(@G + (@i)))[@j]¦*&@G[@i][@j]»")]),
];
