//! What the reader knows of the C library, in place of its headers. Sizes are those of 64-bit Linux.

/// Read before every file.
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
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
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
#define SIZE_MAX 18446744073709551615UL
#define INT32_C(x) x
#define UINT32_C(x) x ## U
#define INT64_C(x) x ## L
#define UINT64_C(x) x ## UL
";

const ISO646: &str = "#define and &&\n#define or ||\n#define not !\n#define not_eq !=\n#define xor ^";
const SYS_PARAM: &str = "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n#define MAX(a, b) ((a) > (b) ? (a) : (b))";

/// What a system header adds to the [`PRELUDE`].
pub fn stand_in(header: &str) -> &'static str {
    match header {
        "limits.h" => LIMITS,
        "stdint.h" | "inttypes.h" => STDINT,
        "iso646.h" => ISO646,
        "sys/param.h" => SYS_PARAM,
        "complex.h" => "#define complex _Complex",
        "stdalign.h" => "#define alignas _Alignas\n#define alignof _Alignof",
        _ => "",
    }
}

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

pub fn is_system_header(name: &str) -> bool {
    let known =
        "assert complex ctype errno fcntl fenv float inttypes iso646 limits locale malloc math memory omp pthread
                 sched setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings tgmath
                 threads time unistd wchar";
    name.starts_with("sys/") || name.strip_suffix(".h").is_some_and(|stem| is_among(stem, known))
}

/// Whether the library defines `name` as a constant whose value no bound or subscript will need.
pub fn is_constant(name: &str) -> bool {
    let names = "NULL EOF RAND_MAX INFINITY NAN HUGE_VAL HUGE_VALF I _Complex_I CLOCKS_PER_SEC CHAR_MIN CHAR_MAX
                 INT8_MIN INT8_MAX UINT8_MAX INT16_MIN INT16_MAX UINT16_MAX ULLONG_MAX stdin stdout stderr
                 M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_SQRT2 M_SQRT1_2
                 __FILE__ __LINE__ __func__";
    let limit = ["FLT_", "DBL_", "LDBL_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    is_among(name, names) || limit.is_some_and(|limit| is_among(limit, "MIN MAX EPSILON TRUE_MIN DIG MANT_DIG"))
}

/// Whether a function of the library touches nothing but its arguments. `errno` does not count.
pub fn is_pure(name: &str) -> bool {
    let mathematics = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 exp10 expm1
                       fabs fdim floor fma fmax fmin fmod frexp hypot ilogb ldexp llrint llround log log10 log1p log2
                       logb lrint lround modf nearbyint nextafter pow remainder remquo rint round scalbn sin sincos
                       sinh sqrt tan tanh tgamma trunc j0 j1 jn y0 y1 yn
                       cabs carg ccos cexp cimag clog conj cpow creal csin csqrt ctan";
    let others = "abs labs llabs isfinite isinf isnan isnormal signbit fpclassify min max floord ceild
                  memcpy memmove memset memcmp strcmp strlen popcount popcountl popcountll clz clzll ctz ctzll expect";
    let name = name.strip_prefix("__builtin_").unwrap_or(name);
    let in_double = name.strip_suffix(['f', 'l']).unwrap_or(name);
    is_among(name, mathematics) || is_among(in_double, mathematics) || is_among(name, others)
}

/// Whether a function of the library has an effect, but on none of the program's variables except its arguments.
pub fn keeps_to_itself(name: &str) -> bool {
    let names = "rand srand random drand48 lrand48 clock time putchar putc fputc getchar fflush scanf fscanf assert";
    is_among(name, names) || only_reads(name)
}

/// Whether a function of the library writes through none of its arguments.
pub fn only_reads(name: &str) -> bool {
    is_among(name, "printf fprintf puts fputs fwrite memcmp strcmp strlen")
}
