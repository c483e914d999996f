//! The user's names as identifiers of C.
//!
//! A name that C accepts keeps its spelling. Any other gets the nearest one that is still free.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

/// The keywords of C23 and of GNU C, the macros that compilers predefine, and the helpers that
/// generated code uses.
const RESERVED: &str = "\
    alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern false \
    float for goto if inline int long nullptr register restrict return short signed sizeof static static_assert \
    struct switch thread_local true typedef typeof typeof_unqual union unsigned void volatile while \
    _Accum _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Countof _Decimal32 _Decimal64 _Decimal128 _Float16 \
    _Float32 _Float32x _Float64 _Float64x _Float128 _Float128x _Fract _Generic _Imaginary _Noreturn _Pragma _Sat \
    _Static_assert _Thread_local __alignof __asm __attribute __auto_type __complex __const __float80 __float128 \
    __imag __inline __int128 __real __restrict __signed __thread __typeof __volatile \
    i386 linux unix __amd64 __i386 __linux __unix __x86_64 _LP64 _OPENMP _WIN32 _WIN64 \
    floord max min INFINITY NAN";

static RESERVED_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| RESERVED.split(' ').collect());

/// An identifier for each of `names`. No two are the same, even if two names are.
pub fn identifiers(names: &[impl AsRef<str>]) -> Vec<String> {
    let mut taken: FxHashSet<String> = FxHashSet::default();
    // The names that can stay are settled first, so that no new spelling displaces one of them.
    let can_stay = |name: &str| is_identifier(name) && taken.insert(name.into());
    let stays: Vec<bool> = names.iter().map(AsRef::as_ref).map(can_stay).collect();
    let spell = |(name, stays): (&str, bool)| {
        if stays {
            return name.into();
        }
        let mut spelling = name.replace('\'', "_prime").replace(|character| !is_word_character(character), "_");
        if spelling.starts_with(|first: char| first.is_ascii_digit()) {
            spelling.insert(0, '_');
        }
        while !(is_identifier(&spelling) && taken.insert(spelling.clone())) {
            spelling.push('_');
        }
        spelling
    };
    names.iter().map(AsRef::as_ref).zip(stays).map(spell).collect()
}

fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn is_identifier(name: &str) -> bool {
    // Compilers have hundreds of names such as `__LINE__` and `__attribute__`.
    let is_built_in = name.starts_with("__") && name.trim_end_matches('_').len() + 2 == name.len();
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(is_word_character)
        && !is_built_in
        && !RESERVED_WORDS.contains(name)
}
