//! What the reader knows of the C library, in place of its headers. Sizes are those of 64-bit Linux.

use std::collections::BTreeSet;

/// Read before every file. Its macros are guesses.
pub const PRELUDE: &str = "
#define __STDC__ 1
#define __STDC_VERSION__ 201710L
#define __STDC_HOSTED__ 1
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef short int16_t, int_least16_t;
typedef int int32_t, int_least32_t, wchar_t;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t, intptr_t;
typedef long ptrdiff_t, ssize_t, off_t, time_t, clock_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef unsigned short uint16_t, uint_least16_t;
typedef unsigned uint32_t, uint_least32_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t;
typedef unsigned long uintmax_t, uintptr_t, size_t;
typedef float float_t;
typedef double double_t;
typedef _Bool bool;
typedef struct {} FILE;
enum { false, true };
";

const LIMITS: &str = "
#define CHAR_BIT 8
#define SCHAR_MAX 127
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 4294967295U
#define LONG_MAX 9223372036854775807L
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MAX 9223372036854775807LL
#define LLONG_MIN (-LLONG_MAX - 1)
";

const STDINT: &str = "
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX 4294967295U
#define INT64_MAX 9223372036854775807L
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX 18446744073709551615UL
#define UINTPTR_MAX 18446744073709551615UL
#define INTPTR_MAX 9223372036854775807L
#define SIZE_MAX 18446744073709551615UL
#define INT32_C(x) x
#define UINT32_C(x) x ## U
#define INT64_C(x) x ## L
#define UINT64_C(x) x ## UL
";

const ISO646: &str = "
#define and &&
#define or ||
#define not !
#define not_eq !=
#define xor ^
#define bitand &
#define bitor |
#define compl ~
";

const SYS_PARAM: &str = "#define MIN(a,b) (((a)<(b))?(a):(b))\n#define MAX(a,b) (((a)>(b))?(a):(b))";

/// What the [`PRELUDE`] makes of a type whose width or sign differs between systems of 64 bits.
pub fn varying_type(name: &str) -> Option<&'static str> {
    match name {
        "int_fast16_t" | "int_fast32_t" | "clock_t" => Some("long"),
        "uint_fast16_t" | "uint_fast32_t" => Some("unsigned long"),
        "wchar_t" => Some("int"),
        _ => None,
    }
}

/// What a system header adds to the [`PRELUDE`].
pub fn stand_in(header: &str) -> &'static str {
    match header {
        "limits.h" => LIMITS,
        "stdint.h" | "inttypes.h" => STDINT,
        "iso646.h" => ISO646,
        "sys/param.h" => SYS_PARAM,
        "stdbool.h" => "#define bool _Bool\n#define true 1\n#define false 0",
        "complex.h" | "tgmath.h" => "#define complex _Complex",
        "stdalign.h" => "#define alignas _Alignas\n#define alignof _Alignof",
        _ => "",
    }
}

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

pub fn is_system_header(name: &str) -> bool {
    let known =
        "alloca assert complex ctype err errno fcntl fenv float getopt inttypes iso646 limits locale malloc math
                 memory omp pthread sched setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib
                 stdnoreturn string strings tgmath threads time uchar unistd wchar wctype";
    let is_known = |stem: &str| is_among(stem, known) || stem.ends_with("intrin");
    name.starts_with("sys/") || name.strip_suffix(".h").is_some_and(is_known)
}

/// The header that defines `name` as a constant whose value no bound or subscript will need.
fn header_of_constant(name: &str) -> Option<&'static str> {
    let mathematics =
        "INFINITY NAN HUGE_VAL HUGE_VALF M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI
                       M_2_SQRTPI M_SQRT2 M_SQRT1_2";
    let limit = ["FLT_", "DBL_", "LDBL_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    let headers = [
        ("math.h", mathematics),
        ("stdio.h", "NULL EOF stdin stdout stderr"),
        ("stdlib.h", "RAND_MAX EXIT_SUCCESS EXIT_FAILURE"),
        ("complex.h", "I _Complex_I"),
        ("time.h", "CLOCKS_PER_SEC"),
        ("limits.h", "CHAR_MIN CHAR_MAX ULLONG_MAX"),
        ("stdint.h", "INT8_MIN INT8_MAX UINT8_MAX INT16_MIN INT16_MAX UINT16_MAX"),
    ];
    let header = headers.into_iter().find(|(_, names)| is_among(name, names)).map(|(header, _)| header);
    header.or(limit.filter(|limit| is_among(limit, "MIN MAX EPSILON TRUE_MIN DIG MANT_DIG")).map(|_| "float.h"))
}

/// Whether `name` is such a constant. `I` is one only after its header, since many programs have another.
pub fn is_constant(name: &str, headers: &BTreeSet<String>) -> bool {
    match name {
        "I" => headers.contains("complex.h") || headers.contains("tgmath.h"),
        _ => header_of_constant(name).is_some() || depends_on_place(name) || is_among(name, "__FILE__ __func__"),
    }
}

/// Whether one of `headers` defines `name` as a macro, although its stand-in does not.
pub fn is_macro(name: &str, headers: &BTreeSet<String>) -> bool {
    header_of_constant(name).is_some_and(|header| headers.contains(header) || name == "NULL" && !headers.is_empty())
}

/// Whether a copy of the word at another place has another value.
pub fn depends_on_place(name: &str) -> bool {
    matches!(name, "__LINE__" | "__COUNTER__" | "__builtin_LINE")
}

/// What a function of the library does, besides reading its arguments.
#[derive(Clone, Copy, PartialEq)]
pub enum Behaviour {
    Nothing,
    /// It may set `errno`.
    Mathematics,
    /// It has a state of its own, or does input or output.
    State,
}

/// The behaviour of a function that C reserves the name of, or that one of `headers` declares.
pub fn behaviour(name: &str, headers: &BTreeSet<String>) -> Option<Behaviour> {
    let exact = "ceil copysign fabs floor fmax fmin frexp modf nearbyint rint round trunc carg cimag conj creal";
    let mathematics = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 fdim fma fmod hypot
                       ilogb ldexp llrint llround log log10 log1p log2 logb lrint lround nextafter pow remainder remquo
                       scalbn sin sinh sqrt tan tanh tgamma cabs ccos cexp clog cpow csin csqrt ctan";
    let plain = "abs labs llabs memcpy memmove memset memcmp strcmp strlen";
    let state = "rand srand clock time putchar putc fputc getchar fflush scanf fscanf printf fprintf puts fputs fwrite";
    let built_in = name.strip_prefix("__builtin_");
    let (name, is_declared_by) = (built_in.unwrap_or(name), |header| built_in.is_some() || headers.contains(header));
    let in_any_type = |list| is_among(name, list) || name.strip_suffix(['f', 'l']).is_some_and(|it| is_among(it, list));
    let has_mathematics = is_declared_by("math.h") || is_declared_by("tgmath.h");
    if in_any_type(exact)
        || is_among(name, plain)
        || has_mathematics && is_among(name, "isfinite isinf isnan isnormal signbit fpclassify")
        || built_in.is_some() && is_among(name, "popcount popcountl popcountll clz clzl clzll ctz ctzl ctzll expect")
    {
        Some(Behaviour::Nothing)
    } else if in_any_type(mathematics) || has_mathematics && in_any_type("exp10 sincos j0 j1 jn y0 y1 yn") {
        Some(Behaviour::Mathematics)
    } else {
        let is_posix = is_declared_by("stdlib.h") && is_among(name, "random drand48 lrand48");
        (is_among(name, state) || is_posix).then_some(Behaviour::State)
    }
}

/// Whether a function of the library may write through its argument at `position`. `printf` does so only for `%n`.
pub fn writes_through(name: &str, position: usize) -> bool {
    match name.strip_prefix("__builtin_").unwrap_or(name) {
        "memcpy" | "memmove" => position == 0,
        name => !is_among(name, "puts fputs fwrite memcmp strcmp strlen"),
    }
}

/// Whether the system's headers leave a function of the library a function, and make no macro of it.
pub fn is_never_macro(name: &str, headers: &BTreeSet<String>) -> bool {
    let is_generic = name.starts_with("is") || name.starts_with("__") || is_among(name, "signbit fpclassify");
    let is_mathematics =
        behaviour(name, headers) != Some(Behaviour::State) && !name.starts_with("mem") && !name.starts_with("str");
    is_mathematics && !is_generic && !headers.contains("tgmath.h")
}

/// Functions that no header of C declares, but that generated loops often use without a definition.
pub fn is_customary(name: &str) -> bool {
    matches!(name, "min" | "max" | "floord" | "ceild")
}

/// Whether a program with this identifier can see `errno`.
pub fn shows_errno(word: &str, headers: &BTreeSet<String>) -> bool {
    matches!(word, "errno" | "perror" | "__errno_location")
        || headers.contains("err.h") && matches!(word, "err" | "warn" | "verr" | "vwarn")
}

/// Whether a program with this identifier or string can set or see the floating-point environment.
pub fn touches_floating_environment(word: &str) -> bool {
    let functions = "fesetround fesetenv fegetenv feupdateenv feholdexcept feclearexcept fetestexcept fegetexceptflag
                     feenableexcept fesetmode FENV_ACCESS FENV_ROUND _mm_setcsr _mm_getcsr _controlfp _control87";
    let parts = ["mxcsr", "fldcw", "fpcr", "_MM_SET_", "_MM_GET_", "_FPU_SETCW"];
    is_among(word, functions) || parts.iter().any(|part| word.contains(part))
}
