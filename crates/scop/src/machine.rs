//! The machine that code is tuned for: a multicore processor with vector units and a second-level cache.
//!
//! These numbers decide only how fast the code is, never what it computes.

// Caches

/// The bytes that a tile may touch: a share of a second-level cache.
pub const CACHE_BYTES: i64 = 320 << 10;
/// The bytes of a row of a tile, which keep the prefetcher busy, and how few may be left when the tile has to shrink.
pub const LONG_ROW_BYTES: i64 = 2048;
pub const SHORT_ROW_BYTES: i64 = 512;
/// The iterations of each other loop in a tile, and how few may be left.
pub const THICK_TILE: i64 = 64;
pub const THIN_TILE: i64 = 8;
/// What a loop without a constant bound is taken to run through.
pub const TYPICAL_EXTENT: i64 = 1000;
/// Cells this few apart in a row are likely in one cache line.
pub const NEAR_STRIDE: i64 = 4;
/// Fused nests take turns on so many rows. It is a multiple of each of the [`JAM_FACTORS`].
pub const FUSED_ROWS: i64 = 8;

// Vectors and registers

/// What an innermost loop costs for each access across rows, and if it cannot be vectorised.
pub const FAR_COST: usize = 8;
pub const SEQUENTIAL_COST: usize = 4;
/// A loop with no more iterations than this is better unrolled than vectorised or tiled.
pub const SHORT_LOOP: i64 = 7;
/// The most copies of a body that short loops may make.
pub const MOST_SHORT_COPIES: i64 = 27;
/// The most accesses in all copies of a body.
pub const MOST_ACCESSES: i64 = 160;
/// The factors by which a loop may be unrolled and jammed.
pub const JAM_FACTORS: [i64; 3] = [8, 4, 2];
/// The copies that fill the registers when they share loads and stores.
pub const COPIES_FOR_REUSE: i64 = 4;
/// The copies that keep the processor busy while each waits for its last result.
pub const COPIES_FOR_LATENCY: i64 = 8;

// Threads

/// Starting threads takes about as long as so many statement instances.
pub const WORTH_THREADS: i64 = 50_000;
/// The iterations that a thread takes at a time of an innermost loop, and of another one.
pub const LONG_SHARE: i64 = 1024;
pub const SHORT_SHARE: i64 = 16;
