//! The user's own OpenMP, and state that belongs to a thread.

use super::Part::*;
use super::{Feature, feature};

pub const FEATURES: &[Feature] = &[
    feature(
        "pragma-in-region",
        &[
            File("static @T t$ = 1;"),
            Nest(
                "#pragma omp parallel for private(t$)\n\
                 for (int c = 0; c < n; c++) {\n\
                 t$ = @G[0][c];\n\
                 @G[1][c] = t$ / 2;\n\
                 }",
            ),
            After("@show(t$);"),
        ],
    ),
    feature(
        "pragma-before-region",
        &[After(
            "«#pragma omp parallel for¦#ifdef _OPENMP\n\
                 #pragma omp parallel for\n\
                 #endif¦_Pragma(\"omp parallel for\")¦#pragma omp parallel for collapse(2)¦#pragma omp simd¦\
                 #pragma GCC unroll 2»\n\
                 @scop\n\
                 for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] += r;\n\
                 @endscop",
        )],
    ),
    feature(
        "pragma-from-macro",
        &[
            File(
                "#ifdef _OPENMP\n\
                 #define PARALLEL$ _Pragma(\"omp parallel for\")\n\
                 #else\n\
                 #define PARALLEL$\n\
                 #endif",
            ),
            Nest("PARALLEL$\nfor (int c = 0; c < n; c++)\nfor (int r = 0; r < n; r++)\n@G[r][c] += r;"),
        ],
    ),
    feature(
        "orphaned-for",
        &[
            File(
                "static void share$(int n) {\n\
                 #pragma omp for\n\
                 @scop\n\
                 for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] += r;\n\
                 @endscop\n\
                 }",
            ),
            After("#pragma omp parallel\nshare$(n);"),
        ],
    ),
    feature(
        "inside-parallel",
        &[Around(
            "«#pragma omp parallel\n\
                 #pragma omp master¦#pragma omp critical¦#pragma omp parallel for\n\
                 for (int once = 0; once < 1; once++)»\n\
                 {",
            "}",
        )],
    ),
    feature("inside-simd", &[Around("#pragma omp simd\nfor (int once = 0; once < 1; once++) {", "}"), Alone]),
    feature(
        "inside-collapse",
        &[After(
            "#pragma omp parallel for collapse(2)\n\
                 for (int once = 0; once < 1; once++)\n\
                 @scop\n\
                 for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] += r;\n\
                 @endscop",
        )],
    ),
    feature(
        "pragma-in-callee",
        &[
            File(
                "static @T spread$(@T x) {\n\
                 @T lanes[4] = { 0 };\n\
                 #pragma omp for\n\
                 for (int q = 0; q < 4; q++) lanes[q] = x;\n\
                 return lanes[0] / 2 + lanes[3] / 2;\n\
                 }",
            ),
            After(
                "@scop\n\
                 for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] = spread$(@G[r][c]) + 1;\n\
                 @endscop",
            ),
        ],
    ),
    feature(
        "thread-number",
        &[
            File(
                "#ifdef _OPENMP\n\
                 int omp_get_thread_num(void);\n\
                 #else\n\
                 static int omp_get_thread_num(void) { return 0; }\n\
                 #endif",
            ),
            Value("omp_get_thread_num()"),
            Alone,
        ],
    ),
    feature(
        "thread-local-generator",
        &[
            Include("threads.h"),
            File(
                "static «thread_local¦_Thread_local¦__thread» unsigned seed$ = 1;\n\
                 static unsigned next$(void) { seed$ = seed$ * 1103515245 + 12345; return seed$ >> 24; }",
            ),
            Inner("@w = next$();"),
        ],
    ),
    feature(
        "thread-local-read",
        &[
            File(
                "«static _Thread_local @T bias$;¦static @T bias$;\n\
                 #pragma omp threadprivate(bias$)¦static @T bias$;\n\
                 #ifdef _OPENMP\n\
                 _Pragma(\"omp threadprivate(bias$)\")\n\
                 #endif»\n\
                 static @T get$(void) { return bias$; }",
            ),
            Before("bias$ = 5;"),
            Value("«bias$¦get$()»"),
        ],
    ),
    feature(
        "thread-local-written-once",
        &[
            File("static _Thread_local @T last$;"),
            Nest(
                "for (int r = 0; r < n; r++)\n\
                 for (int c = 0; c < n; c++) {\n\
                 @G[r][c] += 1;\n\
                 if (r == n - «1¦2» && c == 2) last$ = @G[r][c];\n\
                 }",
            ),
            After("@show(last$);"),
        ],
    ),
    feature(
        "errno",
        &[
            Include("errno.h"),
            Include("math.h"),
            File("static double signs$[@D][@D];"),
            Before("signs$[n - 1][«0¦0¦n - 1»] = -2;\nsigns$[«0¦1»][n - 1] = «-1¦-1¦0»;\nerrno = 0;"),
            Nest(
                "for (int c = 0; c < n; c++)\n\
                 for (int r = 0; r < n; r++)\n\
                 @G[r][c] += «log¦log¦sqrt»(signs$[r][c] + 1) > 1;",
            ),
            After("«@show(errno);¦printf(\"%m\\n\");»"),
            Alone,
        ],
    ),
    feature(
        "exception-flags",
        &[
            Include("fenv.h"),
            File("double divisors$[@D][@D], quotients$[@D][@D];"),
            Before("divisors$[n - 1][n - 1] = -1;\nfeclearexcept(FE_ALL_EXCEPT);"),
            Nest(
                "for (int r = 0; r < n; r++)\n\
                 for (int c = 0; c < n; c++)\n\
                 quotients$[r][c] = 1 / (divisors$[r][c] + 1);",
            ),
            After("@show(fetestexcept(FE_DIVBYZERO) != 0);"),
        ],
    ),
    feature(
        "rounding-mode",
        &[
            Include("fenv.h"),
            Flag("-frounding-math"),
            Before("#pragma omp parallel\n{ @T unused = 0; }\nfesetround(FE_«UPWARD¦DOWNWARD»);"),
            Value("@x / 3"),
            After("fesetround(FE_TONEAREST);"),
            Alone,
        ],
    ),
];
