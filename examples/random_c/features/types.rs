//! Declarations and conversions that change what an expression means.

use super::Part::*;
use super::{Feature, feature};

pub const FEATURES: &[Feature] = &[
    feature(
        "unsigned-enum",
        &[
            File("enum side$ { LEFT$«¦ = -1», RIGHT$ = 2«¦, FAR$ = 0x100000000» };"),
            Parameter("enum side$ side$", "RIGHT$"),
            Condition("@c - side$ < 2"),
        ],
    ),
    feature(
        "enum-temporary",
        &[File("enum kind$ { EVEN$, ODD$ };"), Inner("enum kind$ t$ = (long)@x % 2;\n@w = t$ - 1 > 0;")],
    ),
    feature("enumerator-hidden", &[File("enum { K$ = 3 };"), Inner("@w += K$;\n@T K$ = @x;\n@w = K$ / 2;")]),
    feature(
        "size-of-type",
        &[
            File(
                "«typedef float __attribute__((vector_size(16))) type$;¦\
                 typedef float type$ __attribute__((vector_size(8)));¦\
                 typedef struct __attribute__((packed)) { char c; int i; } type$;¦\
                 typedef struct { _Alignas(16) char c; } type$;¦typedef int __attribute__((mode(HI))) type$;¦\
                 typedef enum __attribute__((packed)) { ONE$ } type$;¦typedef struct { int a : 3, b : 4; \
                 } type$;¦typedef long double type$;»",
            ),
            Condition("@c «<¦!=¦>=» «sizeof¦_Alignof»(type$)"),
        ],
    ),
    feature(
        "packed-by-pragma",
        &[
            File("#pragma pack(push, 1)\nstruct pair$ { char c; int i; };\n#pragma pack(pop)"),
            Condition("@c < sizeof(struct pair$)"),
        ],
    ),
    feature(
        "narrow-by-mode",
        &[File("typedef unsigned __attribute__((mode(QI))) byte$;"), Condition("(byte$)(@c + 252) < 100")],
    ),
    feature(
        "narrowing-cast",
        &[Condition(
            "«(unsigned char)(@c * 50) < 128¦(signed char)(@c + 125) > 0¦(_Bool)@c + \
                 (_Bool)(@c & 2) == 2¦(unsigned)@c - 2 < 3¦(short)(@c * 9000) >= 0¦@c < n / 2.0¦\
                 (@c - 4) / 3 == 0¦((int)@c - 4) % 3 == -1¦((int)@c - 4) >> 1 < -1»",
        )],
    ),
    feature("shift-into-sign", &[Condition("(int)((unsigned)@c << 29) >> 29 >= 0")]),
    feature(
        "signed-shift-as-gcc-defines-it",
        &[Flag("-fwrapv"), Flag("-fno-sanitize=shift"), Condition("(int)@c << 29 >> 29 >= 0"), Alone],
    ),
    feature(
        "narrowed-constant",
        &[
            File(
                "static const «unsigned char shift$ = 257¦int shift$ = 1.9¦_Bool shift$ = 4¦\
                 short shift$ = 65538»;",
            ),
            Offset("shift$"),
        ],
    ),
    feature(
        "library-type",
        &[
            Include("stdint.h"),
            Include("stddef.h"),
            Parameter(
                "«uint_fast16_t¦int_fast16_t¦uint8_t¦uint32_t¦wchar_t¦ptrdiff_t¦uintptr_t¦\
                 uint_least16_t» skip$",
                "3",
            ),
            Condition("@c - skip$ < 2"),
        ],
    ),
    feature(
        "sign-of-char",
        &[Flag("«-funsigned-char¦-fsigned-char»"), Condition("«(char)(@c + 125) > 0¦@c + '\\xfd' < 2»"), Alone],
    ),
    feature(
        "bit-field",
        &[
            File("static struct { unsigned low : 3, high : 9; } bits$ = { 2, 0 };"),
            Condition("@c - bits$.low < 2"),
            Inner("bits$.high «+= 1¦= @c»;"),
            After("@show(bits$.high);"),
        ],
    ),
    feature(
        "bit-field-cells",
        &[
            File("static struct { unsigned a : 4, b : 4; } bits$[@D][@D];"),
            Inner("bits$[@i][@j].a = @c;\nbits$[@i][@j].b += 1;\n@w = bits$[@i][@j].«a¦b»;"),
        ],
    ),
    feature(
        "volatile-data",
        &[
            File("«static volatile @T port$;¦typedef volatile @T device$;\nstatic device$ port$;»"),
            Inner("port$ = @x;\n@w = port$ / 2;"),
            After("@show(port$);"),
        ],
    ),
    feature(
        "members",
        &[
            File("static struct point$ { @T x, y, z[2]; } points$[@D][@D];"),
            Data("points$"),
            Cell("points$[@i][@j].x"),
            Value("points$[@i][@j].«x¦y¦z[1]¦z[@c % 2]»"),
        ],
    ),
    feature(
        "whole-structure",
        &[
            File("static struct point$ { @T x, y; } points$[@D][@D];"),
            Data("points$"),
            Cell("points$[@i][@j].y"),
            Inner(
                "«struct point$ t$ = points$[@i][@j];\n\
                 @w = t$.y;¦points$[@i][@j] = points$[@i][@j];¦points$[@i][@j] = (struct point$){ @x, @x };»",
            ),
        ],
    ),
    feature(
        "union-members",
        &[
            File(
                "static «union { @T x, y; }¦struct { @T z; union { @T x, y; }; }¦union { struct { @T z, x; \
                 }; struct { @T w, y; }; }» cells$[@D][@D];",
            ),
            Data("cells$"),
            Cell("cells$[@i][@j].x"),
            Value("cells$[@i][@j].y"),
        ],
    ),
    feature(
        "arrays-in-members",
        &[
            File("static «struct¦union» { @T a[@D][@D], b[@D][@D]; } both$;"),
            Data("both$"),
            Cell("both$.a[@i][@j]"),
            Value("both$.b[@i][@j]"),
        ],
    ),
    feature(
        "typedef-in-other-scope",
        &[
            File(
                "static @T scale$;\n\
                 static void bump$(void) { scale$ += 1; }\n\
                 static int other$(void) { typedef int scale$; scale$ x = 1; return x; }\n\
                 #define ADD$(a, b) ((a) + (b))",
            ),
            Inner("@w = ADD$(scale$, 1);\nbump$();"),
            After("@show(other$());"),
        ],
    ),
    feature(
        "typedef-hidden",
        &[
            File("typedef «double¦int» real$;"),
            Before("«typedef unsigned char real$;¦typedef float real$;¦»"),
            Inner("real$ t$ = (long)@x % 200 / 3.0;\n@w = t$;"),
        ],
    ),
    feature(
        "variable-hides-typedef",
        &[File("typedef int amount$;"), Before("@T amount$ = 1;"), Inner("@w = (amount$) + 1;\namount$ = @x / 2;")],
    ),
    feature(
        "type-of-counter",
        &[Value(
            "«_Generic(@c, int: 1, long: 2, unsigned: 3, default: 4)¦sizeof(@c)¦(@c - 3 < 0)¦\
                 ((__typeof__(@c))-1 > 0)»",
        )],
    ),
    feature(
        "second-name",
        &[
            File("@T first$[@D][@D];\nextern @T second$[@D][@D] __attribute__((alias(\"first$\")));"),
            Flag("-O0"),
            Data("first$"),
            Cell("first$[@i][@j]"),
            Value("second$[@i][@j]"),
            Alone,
        ],
    ),
];
