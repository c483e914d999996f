//! Jumps, scopes and loops of unusual forms.

use super::Part::*;
use super::{Feature, feature};

pub const FEATURES: &[Feature] = &[
    feature(
        "repeated-region",
        &[
            Before("@T t$ = 1;\nint round$ = 0;"),
            Around(
                "«while (round$++ < 2) {¦for (; round$ < 2; round$++) {¦again$: if (round$++ < 2) {»\n\
                 @show(t$);",
                "}",
            ),
            Inner("t$ = @x;\n@w = t$ / 2 + 1;"),
        ],
    ),
    feature(
        "jump-back",
        &[
            Before("@T t$ = 1;\nint round$ = 0;"),
            Around("again$: @show(t$);", "if (round$++ == 0) goto again$;"),
            Inner("t$ = @x;\n@w = t$ / 2 + 1;"),
            Alone,
        ],
    ),
    feature("jump-into-region", &[Around("if (m % 2) goto inside$;", ";"), Nest("inside$: @G[1][1] += 1;"), Alone]),
    feature(
        "region-under-if",
        &[After(
            "if (m «>¦<=» 2)\n\
                 @scop\n\
                 for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] += r;\n\
                 «@endscop\n\
                 else @G[0][0] = 9;¦@G[1][0] += 1;\n\
                 @endscop»",
        )],
    ),
    feature(
        "declaration-outlives-region",
        &[After(
            "@scop\n\
                 @T step$ = @G[1][1] / 4;\n\
                 for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] = @G[r][c] / 2 + step$;\n\
                 @endscop\n\
                 @show(step$);",
        )],
    ),
    feature(
        "array-outlives-region",
        &[
            File(
                "#if @if\n\
                 #define LENGTH$ 4\n\
                 #else\n\
                 #define LENGTH$ 2\n\
                 #endif\n\
                 enum { COUNT$ = LENGTH$ };\n\
                 typedef @T vector$[LENGTH$];",
            ),
            After(
                "@scop\n\
                 @G[0][0] += 1;\n\
                 «@T kept$[COUNT$]¦@T kept$[LENGTH$]¦vector$ kept$»;\n\
                 kept$[1] = 3;\n\
                 for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] += 1;\n\
                 @endscop\n\
                 @show(kept$[1] + sizeof kept$);",
            ),
        ],
    ),
    feature(
        "callee-leaves",
        &[
            Include("setjmp.h"),
            File(
                "static jmp_buf out$;\n\
                 static @T store$[@D][@D];\n\
                 static void check$(int c) { if (c == 2) longjmp(out$, 1); }",
            ),
            Data("store$"),
            Setup("if (!setjmp(out$))"),
            Parameter("@T (*restrict rows$)[@D]", "store$"),
            Nest("for (int c = 0; c < n; c++) {\ncheck$(c);\nfor (int r = 0; r < n; r++) rows$[r][c] += 1;\n}"),
            Alone,
        ],
    ),
    feature("skipped-iteration", &[Inner("if («@c == 3¦@c % 2¦@x > 6¦@c > m») «continue¦continue¦break»;\n@w += 1;")]),
    feature(
        "bounds-from-data",
        &[
            File("static int start$[@D + 1];"),
            Setup("{ int q = 0; while (q <= @D) start$[q] = q - q % 3, q++; }"),
            Before("int p$ = -1;"),
            Nest(
                "for (int r = 0; r < n; r++) {\n\
                 @G[r][0] = 0;\n\
                 for («int ¦»p$ = start$[r]; p$ < start$[r + 1]; p$++)\n\
                 @G[r][0] += @G[«r¦p$»][p$ + 1] / 4;\n\
                 }",
            ),
            After("«@show(p$);¦»"),
        ],
    ),
    feature("inner-while", &[Inner("int left$ = (long)@x % 3;\nwhile (left$-- > 0) @w += 1;")]),
    feature(
        "two-planes",
        &[
            File("static @T planes$[2][@D][@D];"),
            Data("planes$"),
            Nest(
                "for (int t = 0; t < «3¦m % 5¦4»; t++)\n\
                 for (int r = 1; r < n; r++)\n\
                 for (int c = 1; c < n; c++)\n\
                 planes$[«(t + 1) % 2¦1 - t % 2¦(t + 1) & 1»][r][c] = planes$[t % 2][r - 1][c] / 4 + \
                 planes$[t % 2][r + 1][c] / 4 + planes$[t «% 2¦& 1»][r][c «+¦-» 1] / 4 + 1;",
            ),
        ],
    ),
    feature(
        "counter-goes-on",
        &[
            Before("int c$ = 1;"),
            Nest("for («¦c$ = c$ + 1»; c$ < n; c$++)\nfor (int r = 0; r < n; r++)\n@G[r][c$] += r;"),
            After("@show(c$);"),
        ],
    ),
    feature(
        "counters-near-limits",
        &[
            Parameter("«int¦long» low$", "«2147483647 - @N¦-2147483647 - 1»"),
            Nest(
                "for (int c = low$; c < low$ + (int)n; c++)\n\
                 for (int r = low$; r < low$ + (int)n; r++)\n\
                 @G[r - low$][c - low$] += 1;",
            ),
        ],
    ),
    feature(
        "huge-counter",
        &[
            Parameter("unsigned long low$", "«-1000ul¦(1ul << 63) - 3¦1ul << 40¦(1ul << 32) - 3»"),
            Nest(
                "for (unsigned long c = low$; c < low$ + n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c - low$] += c % 7;",
            ),
        ],
    ),
    feature(
        "counter-wraps",
        &[Nest(
            "for (unsigned char c = 253; c != «3¦(unsigned char)m»; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c % 4] = @G[r][c % 4] / 2 + c;",
        )],
    ),
    feature(
        "condition-holds-again",
        &[Nest(
            "for (int c = 0; «c != 4¦c % 5 < 4¦(c < 2 || c > 3)» && c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] += r;",
        )],
    ),
    feature(
        "counter-hides-parameter",
        &[Nest(
            "for (int c = 0; c < m; c++)\n\
                 for (int m = 0; m < n; m++)\n\
                 for (int n = 0; n < 2; n++)\n\
                 @G[m][c] += n + m;",
        )],
    ),
    feature(
        "two-counters",
        &[Nest("for (int c = 0; c < n; c++)\nfor (int r = 0, d = 1; r < n; r++, d += 2)\n@G[r][c] += d;")],
    ),
];
