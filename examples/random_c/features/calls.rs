//! Callees that are pure, and callees that only look so.

use super::Part::*;
use super::{Feature, feature};

pub const FEATURES: &[Feature] = &[
    feature(
        "pure-callee",
        &[
            File(
                "static «inline ¦»@T blend$(@T a, @T b) { «return a / 2 + b / 4;¦@T s = a / 2; \
                 if (b > 3) s += b / 4; return s;¦@T s = 0; for (int q = 0; q < 2; q++) s += a / 8 + b / 8; \
                 return s;» }",
            ),
            Value("blend$(@x, @x)"),
        ],
    ),
    feature("math", &[Include("math.h"), Value("(@T)«sqrt(@x)¦fabs((double)@x)¦floor(@x / 2)¦fmin(@x, 5)¦sqrtf(@x)»")]),
    feature(
        "affine-callee",
        &[
            File("static «int¦unsigned char» least$(«int¦signed char» a, int b) { return a < b ? a : b; }"),
            Condition("least$(@c + 125, 128) < 127"),
        ],
    ),
    feature(
        "callee-names-global",
        &[
            File("static int size$ = @N - 1;\nstatic int length$(void) { return size$; }"),
            Before("int size$ = 2;"),
            Bound("length$()"),
            Value("size$"),
        ],
    ),
    feature(
        "generator-inner",
        &[
            File(
                "static unsigned next$(void) { static unsigned seed = 1; seed = seed * 1103515245 + 12345; \
                 return seed >> 24; }",
            ),
            Inner("@w = next$();"),
        ],
    ),
    feature(
        "generator-leading",
        &[
            File(
                "static unsigned next$(void) { static unsigned seed = 1; seed = seed * 1103515245 + 12345; \
                 return seed >> 24; }",
            ),
            Leading("@w = next$();"),
        ],
    ),
    feature(
        "callee-reads-array",
        &[File("«static¦__attribute__((pure))» @T at$(int i, int j) { return @G[i][j]; }"), Value("at$(@i, @j)")],
    ),
    feature(
        "callee-reads-through-constant",
        &[
            File("static @T (*const rows$)[@D] = @G;\nstatic @T at$(int i, int j) { return rows$[i][j]; }"),
            Value("at$(@i, @j)"),
        ],
    ),
    feature(
        "callee-casts-const-away",
        &[
            File(
                "static void bump$(const @T *p) { «*(@T *)p += 1;¦@T *q = (@T *)p; q[0] += 1;¦\
                 union { const @T *c; @T *p; } u = { p }; *u.p += 1;» }",
            ),
            Before("@T count$[1] = { 0 };"),
            Inner("bump$(count$);\n@w = count$[0];"),
        ],
    ),
    feature(
        "address-as-integer",
        &[
            File("static @T at$(unsigned long a, int i, int j) { return ((@T (*)[@D])a)[i][j]; }"),
            Before("unsigned long address$ = (unsigned long)@G;"),
            Value("at$(address$, @i, @j)"),
        ],
    ),
    feature(
        "row-to-callee",
        &[
            File("static @T below$(const @T *row, int j) { return «row[j]¦((const @T (*)[@D])row)[1][j]»; }"),
            Value("below$(«@G[@i]¦&@G[@i][0]», @j)"),
        ],
    ),
    feature(
        "row-to-library",
        &[
            Include("string.h"),
            File("static @T rows$[@D][@D];"),
            Data("rows$"),
            Leading(
                "«memset(rows$[0], 0, sizeof rows$[0] * 4);¦memset(rows$[@c], 0, sizeof rows$[0]);¦\
                 memcpy(rows$[@c], rows$[@N + 2], 2 * sizeof rows$[0]);¦\
                 memmove(rows$[1], rows$[0], 3 * sizeof rows$[0]);»",
            ),
            Cell("rows$[@i][@j]"),
        ],
    ),
    feature(
        "result-through-pointer",
        &[
            Include("math.h"),
            Before("int exponent$ = 0;"),
            Inner("@w = frexp(@x + 1, &exponent$);\n@w = exponent$;"),
            After("«@show(exponent$);¦»"),
        ],
    ),
    feature(
        "name-like-a-builtin",
        &[
            File("void expect(int);"),
            Inner("expect(@c);"),
            After("}\nvoid expect(v) int v; {\n@hash = @hash * 31 + v;"),
            Alone,
        ],
    ),
    feature(
        "own-library-name",
        &[
            File("static double cbrt(double x) { @hash = @hash * 31 + (long)x; return @hash % 7; }"),
            Flag("-fno-builtin"),
            Inner("@w = cbrt(@x);"),
            Alone,
        ],
    ),
    feature(
        "own-min",
        &[
            File(
                "static int min(int a, int b) { «return a > b ? a : b;¦if (a > b) return a; return b;¦\
                 return a < b ? a : b;» }",
            ),
            Bound("min(n - 1, 4)"),
            Alone,
        ],
    ),
    feature(
        "pointer-with-library-name",
        &[
            File("static double noted$(double x) { @hash = @hash * 31 + (long)x; return @hash % 7; }"),
            Parameter("double (*cbrt)(double)", "noted$"),
            Inner("@w = cbrt(@x);"),
        ],
    ),
    feature(
        "callee-changes-bound",
        &[
            File("static int left$ = @N;\nstatic void shrink$(void) { left$ = @N - 2; }"),
            Bound("left$"),
            Leading("shrink$();"),
        ],
    ),
    feature("printing", &[Leading("if (@c == 2) printf(\"%g\\n\", (double)@x);")]),
    feature("statement-expression", &[Value("({ @T t$ = @x; t$ / 2; })")]),
    feature(
        "locals-with-library-names",
        &[
            Before("int «malloc¦free¦calloc¦omp_get_max_threads¦abort» = 1;"),
            Leading("@T t$ = @x;"),
            Inner("t$ = t$ / 2 + @x / 4;\n@w = t$;"),
        ],
    ),
];
