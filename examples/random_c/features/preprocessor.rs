//! Macros and conditions, of which zpoly and the compiler may have different views.

use super::Part::*;
use super::{Feature, Part, Text, feature};

/// The conditions that `@if` stands for, with what each needs.
pub const CONDITIONS: &[(Text, &[Part])] = &[
    ("«0¦1¦2 > 1¦'a' == 97»", &[]),
    ("«~0U > 0xffffffff¦-1 < 0u¦(1 << 40) > 0¦0x7fffffff + 1 > 0»", &[]),
    ("defined «__linux__¦__clang__¦_OPENMP¦__x86_64__¦__OPTIMIZE__¦_WIN32¦NDEBUG»", &[]),
    ("«__GNUC__ >= 5¦__SIZEOF_POINTER__ == 8¦__STDC_VERSION__ >= 201112L¦_OPENMP >= 200805»", &[]),
    ("«__has_include(<unistd.h>)¦__has_builtin(__builtin_expect)¦__has_attribute(unused)»", &[]),
    ("«defined EOF¦BUFSIZ > 1000¦defined __GLIBC__»", &[]),
    ("«UINTPTR_MAX > 0xffffffff¦SIZE_MAX > 65535»", &[Include("stdint.h")]),
    ("«defined NAME_MAX¦CHAR_MIN < 0¦LONG_MAX > INT_MAX»", &[Include("limits.h")]),
    ("LARGE$", &[Include("stdbool.h"), File("#define LARGE$ «true¦false»")]),
    ("«defined CONFIG_FAST¦CONFIG_FAST»", &[Include("hidden_config.h")]),
    ("defined OPTION$", &[]),
    ("«defined OPTION$¦OPTION$ > 0»", &[Flag("-DOPTION$")]),
    ("«defined OPTION$¦OPTION$ > 0»", &[SharedFlag("-DOPTION$")]),
];

pub const FEATURES: &[Feature] = &[
    feature(
        "if-offset",
        &[File("#if @if\n#define OFFSET$ «1¦2»\n#else\n#define OFFSET$ 0\n#endif"), Offset("OFFSET$")],
    ),
    feature(
        "if-size",
        &[
            File(
                "#if @if\n\
                 #define SIZE$ @N\n\
                 #elif @if\n\
                 #define SIZE$ (@N - 1)\n\
                 #else\n\
                 #define SIZE$ (@N / 2)\n\
                 #endif",
            ),
            Bound("SIZE$"),
        ],
    ),
    feature(
        "default-size",
        &[File("#ifndef SIZE$\n#define SIZE$ @N\n#endif"), Flag("«-DSIZE$=5¦-DSIZE$=@N¦-DOTHER$»"), Bound("SIZE$")],
    ),
    feature("given-size", &[SharedFlag("-DSIZE$=«@N¦5»"), Bound("SIZE$")]),
    feature(
        "fallback-for-system-macro",
        &[
            Include("limits.h"),
            File("#ifndef _POSIX_LINK_MAX\n#define _POSIX_LINK_MAX 6\n#endif"),
            Offset("(_POSIX_LINK_MAX - 6)"),
        ],
    ),
    feature(
        "hidden-header",
        &[
            Include("hidden_config.h"),
            File(
                "#ifndef CONFIG_OFFSET\n\
                 #define CONFIG_OFFSET 0\n\
                 #endif\n\
                 #ifndef CONFIG_NEXT\n\
                 #define CONFIG_NEXT(i) (i)\n\
                 #endif",
            ),
            Offset("«CONFIG_OFFSET¦CONFIG_NEXT(0)»"),
        ],
    ),
    feature(
        "hidden-type",
        &[
            Include("hidden_config.h"),
            File("#ifndef CONFIG_INDEX\n#define CONFIG_INDEX int\n#endif"),
            Condition("(CONFIG_INDEX)@c - 3 < 2"),
        ],
    ),
    feature(
        "same-value-other-meaning",
        &[
            File("#ifndef LIMIT$\n#define LIMIT$ 4\n#endif"),
            Flag("-DLIMIT$=«4u¦2+2¦4.5¦4L»"),
            Condition("«@c - LIMIT$ < 1¦@c < 2 * LIMIT$»"),
        ],
    ),
    feature(
        "function-like-macro",
        &[
            File("#ifndef NEXT$\n#define NEXT$(i) (i)\n#endif\n#define AT$(i, j) @G[NEXT$(i)][j]"),
            Flag("«-DNEXT$(i)=((i)+1)¦-DOTHER$»"),
            Cell("AT$(@i, @j)"),
        ],
    ),
    feature(
        "macro-of-statements",
        &[
            File(
                "#define BOTH$(a, b, ...) «{ a = b / 2 + sizeof #b; __VA_ARGS__; }¦do { a = b / 2; \
                 __VA_ARGS__; } while (0);¦a = b / 2 + 1; __VA_ARGS__;»",
            ),
            Inner("BOTH$(@w, @x, @w = @x / 2 + 1)"),
        ],
    ),
    feature(
        "value-or-read",
        &[File("#if @if\n#define TERM$(i, j) @G[i][j]\n#else\n#define TERM$(i, j) 2\n#endif"), Value("TERM$(@i, @j)")],
    ),
    feature(
        "trace-macro",
        &[
            File(
                "#if @if\n\
                 #define TRACE$(x) @hash = @hash * 31 + (x);\n\
                 #else\n\
                 #define TRACE$(x) «¦;¦(void)0;»\n\
                 #endif",
            ),
            Inner("TRACE$(@c)"),
        ],
    ),
    feature(
        "macro-that-jumps",
        &[
            File(
                "#if @if\n\
                 #define CHECK$(x) if ((x) < 0) «return¦continue¦break»\n\
                 #else\n\
                 #define CHECK$(x) (void)0\n\
                 #endif",
            ),
            Inner("CHECK$(@c);"),
        ],
    ),
    feature(
        "macro-for-structure",
        &[
            File(
                "struct pair$ { @T x, y; };\n\
                 #if @if\n\
                 #define TYPE$ struct pair$\n\
                 #define PART$(t) t.x\n\
                 #else\n\
                 #define TYPE$ @T\n\
                 #define PART$(t) t\n\
                 #endif",
            ),
            Inner("TYPE$ t$;\nPART$(t$) = @x;\n@w = PART$(t$) / 2;"),
        ],
    ),
    feature(
        "hidden-declaration",
        &[
            Include("hidden_config.h"),
            File("static @T other$[@D][@D];"),
            Before("CONFIG_VIEW(@T, other$, @D, @G);"),
            Value("other$[@i][@j]"),
        ],
    ),
    feature(
        "hidden-library-macro",
        &[
            Include("hidden_config.h"),
            File("static double noted$(double x) { @hash = @hash * 31 + (long)x; return @hash % 7; }"),
            Flag("-DCONFIG_NOTED=noted$"),
            Inner("@w = cbrt(@x);"),
            Alone,
        ],
    ),
    feature(
        "self-naming-function",
        &[
            File(
                "static @T half$(@T x) { return x / 2; }\n\
                 #define half$(x) half$((x) + 1)\n\
                 #define TWO$(a, b, c) { a = half$(b); c += 1; }",
            ),
            Inner("«TWO$(@w, @x, @w)¦@w = half$(@x);»"),
        ],
    ),
    feature(
        "self-naming-object",
        &[File("static «const ¦»int shift$ = 0;\n#define shift$ (shift$ + 1)"), Offset("shift$")],
    ),
    feature(
        "push-macro",
        &[
            File(
                "#define OFFSET$ 1\n\
                 «#pragma push_macro(\"OFFSET$\")¦_Pragma(\"push_macro(\\\"OFFSET$\\\")\")»\n\
                 #undef OFFSET$\n\
                 #define OFFSET$ 0\n\
                 #pragma pop_macro(\"OFFSET$\")",
            ),
            Offset("OFFSET$"),
        ],
    ),
    feature(
        "redefined-macro",
        &[
            File("#define OFFSET$ 2"),
            Before("#undef OFFSET$\n#define OFFSET$ «0¦1»"),
            Offset("OFFSET$"),
            After("#undef OFFSET$\n#define OFFSET$ 2"),
        ],
    ),
    feature("line-inside", &[File("#define HERE$ __LINE__"), Value("«__LINE__¦HERE$¦__builtin_LINE()»")]),
    feature("line-after", &[File("«#line 700¦#line 40 \"other.c\"¦»"), After("@show(__LINE__);")]),
    feature(
        "pasted-name",
        &[
            File("#define NAME$(x) x##«0¦1»\n#define UNDER$(x) x##_"),
            Before("int NAME$(c) = 5, UNDER$(n) = 7;"),
            Value("(NAME$(c) + UNDER$(n))"),
            Alone,
        ],
    ),
    feature(
        "macros-with-common-names",
        &[Flag("-Dc0=1"), Flag("-D«c1¦n_¦first¦is_safe¦parallel¦schedule¦dynamic»=2"), Alone],
    ),
    feature(
        "branch-in-callee",
        &[
            File(
                "static @T weigh$(@T x) {\n\
                 #if @if\n  @hash = @hash * 31 + (long)x;\n\
                 #endif\n  return x / 2;\n\
                 }",
            ),
            Inner("@w = weigh$(@x);"),
        ],
    ),
    feature(
        "branch-reads-temporary",
        &[Before("@T t$ = 1;"), Inner("t$ = @x;\n@w = t$ / 2 + 1;"), After("#if @if\n@show(t$);\n#endif")],
    ),
    feature(
        "macro-reads-temporary",
        &[
            File("#if @if\n#define LOG$(x) @show(«x¦t$»)\n#else\n#define LOG$(x)\n#endif"),
            Before("@T t$ = 1;"),
            Inner("t$ = @x;\n@w = t$ / 2 + 1;"),
            After("LOG$(«t$¦0»);"),
        ],
    ),
    feature(
        "branch-declares-pointer",
        &[
            File("#if @if\nstatic @T (*other$)[@D] = @G;\n#else\nstatic @T other$[@D][@D];\n#endif"),
            Value("other$[@i][@j]"),
        ],
    ),
    feature(
        "branch-hides-global",
        &[
            File("static @T other$[@D][@D];"),
            Data("other$"),
            Before("#if @if\n@T (*other$)[@D] = @G;\n#endif"),
            Cell("other$[@i][@j]"),
        ],
    ),
    feature("branch-changes-constant", &[Before("int shift$ = 0;\n#if @if\nshift$ = 1;\n#endif"), Offset("shift$")]),
    feature(
        "branch-in-enum",
        &[File("enum {\n  FIRST$,\n#if @if\n  EXTRA$,\n#endif\n  LAST$\n};"), Offset("(LAST$ - 1)")],
    ),
    feature(
        "branch-chooses-type",
        &[
            File(
                "#if @if\n\
                 «typedef float real$;¦#define real$ float»\n\
                 #else\n\
                 «typedef double real$;¦#define real$ double»\n\
                 #endif",
            ),
            Inner("real$ t$ = @x / 7.0;\n@w = t$ + sizeof t$;"),
        ],
    ),
    feature("branch-in-region", &[Inner("#if @if\n@w = @x / 2 + 3;\n#endif")]),
    feature("spliced-comment", &[Inner("// The next line is a comment too. \\«¦ »\n@w = 9;\n@w += 1;")]),
];
