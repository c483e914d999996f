//! Variables of which the new code may keep several copies.

use super::Part::*;
use super::{Feature, feature};

pub const FEATURES: &[Feature] = &[
    feature(
        "inner-scalar",
        &[Inner(
            "«@T¦const @T¦register @T¦double¦volatile @T¦__typeof__(@x)¦__auto_type» t$ = @x;\n\
                 @w = t$ / 2 + @x / 4;",
        )],
    ),
    feature(
        "outer-scalar",
        &[
            Before("«¦static ¦register »@T t$ = 1;\n«@show(t$);¦»"),
            Inner("t$ = @x;\n@w = t$ / 2 + 1;"),
            After("«@show(t$);¦»"),
        ],
    ),
    feature(
        "global-scalar",
        &[File("«static ¦»@T t$;"), Data("t$"), Before("«extern @T t$;¦»"), Inner("t$ = @x;\n@w = t$ / 2 + 1;")],
    ),
    feature("accumulator", &[Leading("@T sum$ = «0¦@x»;"), Inner("sum$ = sum$ / 2 + @x / 2;"), Trailing("@w = sum$;")]),
    feature("reduction", &[Before("@T sum$ = 0;"), Inner("sum$ += @x;"), After("@show(sum$);")]),
    feature(
        "conditional-write",
        &[
            Leading("@T t$ = @x;"),
            Inner(
                "«@c % 2 == 1 && (t$ = @x);¦@c < 3 || (t$ = @x);¦@c > 2 ? t$ = @x : 0;¦\
                 if (@c % 3 == 0) t$ = @x;¦if (@x > 4) t$ = @x;»\n\
                 @w = t$;",
            ),
        ],
    ),
    feature(
        "conditional-last-value",
        &[Before("@T t$ = 1;"), Inner("if («@c == 2¦@x > 4¦@c < m») t$ = @x;"), After("@show(t$);")],
    ),
    feature(
        "size-of-array",
        &[
            Include("string.h"),
            Leading("@T bins$[4];\nmemset(bins$, 0, sizeof bins$);"),
            Inner("bins$[@c % 4] = bins$[@c % 4] / 2 + @x / 2;"),
            Trailing("@w = bins$[«0¦3¦sizeof bins$ / sizeof *bins$ - 1»];"),
        ],
    ),
    feature(
        "array-cleared-by-size",
        &[
            Include("string.h"),
            Nest(
                "for (int r = 0; r < n; r++) {\n\
                 @T bins$[4];\n\
                 memset(bins$, 0, sizeof bins$);\n\
                 for (int c = 0; c < n; c++) bins$[c % 4] += @G[r][c] / 64;\n\
                 for (int c = 0; c < 4; c++) @G[r][c] = bins$[c];\n\
                 }",
            ),
            Nest(
                "for (int r = 0; r < n; r++) {\n\
                 @T bins$[4];\n\
                 memset(bins$, 0, sizeof bins$);\n\
                 for (int c = 0; c < n; c++) bins$[c % 4] += @G[«r][c¦c][r»] / 64;\n\
                 for (int c = 0; c < 4; c++) @G[r][c] = bins$[c];\n\
                 }",
            ),
        ],
    ),
    feature(
        "initialized-array",
        &[
            Leading("@T bins$[«4¦»] = { 1, «[3] = 2¦2, 3, 4» };"),
            Inner("bins$[@c % 4] = @x;\n@w = bins$[@c % 4] / 2 + sizeof bins$;"),
        ],
    ),
    feature(
        "outer-array",
        &[
            Before("int size$ = @D;\n@T row$[«@D¦size$»];\nsize$ = 1;"),
            Nest(
                "for (int c = 0; c < n; c++) {\n\
                 for (int r = 0; r < n; r++) row$[r] = @G[r][c];\n\
                 for (int r = 0; r < n; r++) @G[r][c] = row$[n - 1 - r] / 2 + «1¦sizeof row$»;\n\
                 }",
            ),
            After("«@show(row$[1]);¦»"),
        ],
    ),
    feature(
        "large-array",
        &[
            Parameter("int size$", "5000000 / sizeof(@T)"),
            Before("@T large$[size$];"),
            Nest(
                "for (int r = 0; r < 2; r++) {\n\
                 for (int c = 0; c < size$; c++) large$[c] = @G[r][c % @N];\n\
                 for (int c = 0; c < size$; c++) @G[r + 2][c % @N] = large$[size$ - 1 - c];\n\
                 }",
            ),
            Alone,
        ],
    ),
    feature(
        "large-array-in-statement",
        &[Inner("if (@x > 3) {\n@T large$[3000000 / sizeof(@T)];\nlarge$[1] = @x;\n@w = large$[1];\n}"), Alone],
    ),
    feature(
        "aligned-array",
        &[
            File("static int misaligned$(const void *p) { return (unsigned long)p % 256 != 0; }"),
            Leading(
                "«_Alignas(256) @T lanes$[2];¦@T lanes$[2] __attribute__((aligned(256)));»\n\
                 lanes$[0] = @x;\n\
                 lanes$[1] = @x;",
            ),
            Inner("@w = lanes$[@c % 2] + misaligned$(lanes$);"),
        ],
    ),
    feature(
        "address-to-callee-inner",
        &[
            File("static void halve$(@T *p) { *p /= 2; }"),
            Inner("@T t$ = @x;"),
            Inner("halve$(&t$);\n@w = t$ + sizeof *&t$;"),
        ],
    ),
    feature(
        "address-to-callee-leading",
        &[
            File("static void halve$(@T *p) { *p /= 2; }"),
            Leading("@T t$ = @x;"),
            Inner("halve$(&t$);\n@w = t$ + sizeof *&t$;"),
        ],
    ),
    feature(
        "address-kept",
        &[
            Before("@T t$[1] = { 1 }, *kept$ = «t$¦&t$[0]»;"),
            Inner("t$[0] = @x;\n@w = «t$[0]¦*kept$» / 2;"),
            After("@show(*kept$);"),
        ],
    ),
    feature(
        "partly-written-structure-before",
        &[Before("struct { @T x, y; } t$ = { 1, 2 };"), Inner("t$.x = @x;\n@w = t$.x / 2 + t$.y;")],
    ),
    feature(
        "partly-written-structure-leading",
        &[Leading("struct { @T x, y; } t$ = { 1, 2 };"), Inner("t$.x = @x;\n@w = t$.x / 2 + t$.y;")],
    ),
    feature(
        "cleanup-before",
        &[
            File("static void done$(@T *p) { @hash = @hash * 31 + (long)*p; }"),
            Before("@T t$ __attribute__((cleanup(done$))) = 1;"),
            Inner("t$ = @x;\n@w = t$ / 2;"),
        ],
    ),
    feature(
        "cleanup-leading",
        &[
            File("static void done$(@T *p) { @hash = @hash * 31 + (long)*p; }"),
            Leading("@T t$ __attribute__((cleanup(done$))) = 1;"),
            Inner("t$ = @x;\n@w = t$ / 2;"),
        ],
    ),
    feature(
        "cleanup-inner",
        &[
            File("static void done$(@T *p) { @hash = @hash * 31 + (long)*p; }"),
            Inner("@T t$ __attribute__((cleanup(done$))) = 1;"),
            Inner("t$ = @x;\n@w = t$ / 2;"),
        ],
    ),
    feature("static-inside", &[Inner("static int calls$ = 0;\n@w = calls$++ % 9;")]),
    feature(
        "same-name-twice",
        &[
            Before("@T t$ = 3;"),
            Inner("@w = t$ + 1;\n{\n«@T¦long» t$ = @x;\n@w = t$ / 2;\n}"),
            Trailing("{ char t$ = 2; @w = t$ + sizeof t$; }"),
        ],
    ),
    feature(
        "subscript-in-variable",
        &[Inner(
            "«int¦const long¦unsigned char» row$ = «@i¦256 * (@c % 2) % 256 + @i»;\n\
                 @G[row$][@j] = @x / 2 + 1;",
        )],
    ),
    feature("stale-constant", &[Before("int base$ = 1;\nint shift$ = base$;\nbase$ = 0;"), Offset("«shift$¦base$»")]),
];
