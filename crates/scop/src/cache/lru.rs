//! A fully associative cache that evicts the line which was used least recently.
//!
//! Its slots form a ring in the order of use, and a hash table with chains finds the slot of a line.

/// A line of an array.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Line {
    /// Counted from 1, so that an empty slot holds no line.
    pub array: u32,
    pub number: i64,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    line: Line,
    last_use: u64,
    newer: u32,
    older: u32,
    /// The next slot in the same bucket, or 0.
    next: u32,
}

pub struct Lru {
    /// Slot 0 holds nothing. It closes the ring, as newer than the newest slot and older than the oldest.
    slots: Vec<Slot>,
    /// The first slot of each chain, or 0. Their number is a power of two.
    buckets: Vec<u32>,
    /// How many accesses there have been.
    pub clock: u64,
    pub misses: u64,
}

impl Lru {
    pub fn new(lines: u32) -> Lru {
        let ring = lines + 1;
        let slot = |at: u32| Slot { newer: (at + 1) % ring, older: (at + lines) % ring, ..Slot::default() };
        let buckets = vec![0; (4 * lines as usize).next_power_of_two()];
        Lru { slots: (0..ring).map(slot).collect(), buckets, clock: 0, misses: 0 }
    }

    pub fn lines(&self) -> usize {
        self.slots.len() - 1
    }

    /// Whether every slot has been used since the `clock` showed this.
    pub fn is_renewed_since(&self, clock: u64) -> bool {
        self.slots[self.slots[0].newer as usize].last_use > clock
    }

    /// Accesses `line`, and gives its slot. It is quickest if that is the slot `guess`.
    #[inline]
    pub fn touch(&mut self, line: Line, guess: u32) -> u32 {
        let at = if self.slots[guess as usize].line == line { guess } else { self.find_or_load(line) };
        let slots = &mut self.slots[..];
        let Slot { newer, older, .. } = slots[at as usize];
        slots[newer as usize].older = older;
        slots[older as usize].newer = newer;
        let newest = std::mem::replace(&mut slots[0].older, at);
        slots[newest as usize].newer = at;
        self.clock += 1;
        let slot = &mut slots[at as usize];
        (slot.newer, slot.older, slot.last_use) = (0, newest, self.clock);
        at
    }

    #[inline]
    fn find_or_load(&mut self, line: Line) -> u32 {
        let bucket = self.bucket(line);
        let mut at = self.buckets[bucket];
        while at != 0 {
            if self.slots[at as usize].line == line {
                return at;
            }
            at = self.slots[at as usize].next;
        }
        self.misses += 1;
        let oldest = self.slots[0].newer;
        self.unchain(oldest);
        let slot = &mut self.slots[oldest as usize];
        (slot.line, slot.next) = (line, std::mem::replace(&mut self.buckets[bucket], oldest));
        oldest
    }

    /// Takes a slot out of its chain. An empty one is in none.
    #[inline]
    fn unchain(&mut self, slot: u32) {
        let Slot { line, next, .. } = self.slots[slot as usize];
        let bucket = self.bucket(line);
        let mut at = self.buckets[bucket];
        if at == slot {
            self.buckets[bucket] = next;
        } else if line.array != 0 {
            while self.slots[at as usize].next != slot {
                at = self.slots[at as usize].next;
            }
            self.slots[at as usize].next = next;
        }
    }

    /// Fibonacci hashing, which spreads lines that are a stride apart.
    #[inline]
    fn bucket(&self, line: Line) -> usize {
        let key = line.number.cast_unsigned().wrapping_add(u64::from(line.array) << 40);
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - self.buckets.len().trailing_zeros())) as usize
    }
}
