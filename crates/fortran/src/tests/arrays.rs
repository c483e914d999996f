//! Random array expressions, each with a plain interpreter that says which cells of `a` each element reads.

use std::rc::Rc;

use fastrand::Rng;

/// What the expressions need. `a` is large enough for all their subscripts.
pub const DECLARATIONS: &str =
    "integer :: a(-6:14,-6:14), b(-6:14,-6:14); integer, parameter :: p(0:2) = (/ 3, 1, 2 /)";

/// The values of `n`, `m`, `i` and `j`.
pub type Values = [i64; 4];
pub type Cell = [i64; 2];

/// Some Fortran, and what it gives.
pub struct Code<T> {
    pub text: String,
    meaning: Rc<dyn Fn(Values) -> T>,
}

pub type Integer = Code<i64>;
/// It gives nothing if shapes in it do not conform.
pub type Array = Code<Option<Reads>>;

#[derive(Clone)]
pub struct Reads {
    pub shape: Vec<i64>,
    /// Those of each element, in Fortran's order.
    cells: Vec<Vec<Cell>>,
}

impl<T> Clone for Code<T> {
    fn clone(&self) -> Self {
        Code { text: self.text.clone(), meaning: self.meaning.clone() }
    }
}

impl<T> Code<T> {
    pub fn new(text: impl Into<String>, meaning: impl Fn(Values) -> T + 'static) -> Code<T> {
        Code { text: text.into(), meaning: Rc::new(meaning) }
    }

    pub fn at(&self, values: Values) -> T {
        (self.meaning)(values)
    }
}

pub fn number(value: i64) -> Integer {
    Code::new(format!("({value})"), move |_| value)
}

pub fn variable(place: usize) -> Integer {
    Code::new(["n", "m", "i", "j"][place], move |values| values[place])
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

/// All positions in `shape`, in Fortran's order.
pub fn positions(shape: &[i64]) -> Vec<Vec<i64>> {
    shape.iter().fold(vec![Vec::new()], |all, &extent| {
        (0..extent).flat_map(|last| all.iter().map(move |it| [&it[..], &[last]].concat())).collect()
    })
}

fn inserted<T: Clone>(list: &[T], place: usize, item: T) -> Vec<T> {
    [&list[..place], &[item], &list[place..]].concat()
}

fn removed<T: Clone>(list: &[T], place: usize) -> Vec<T> {
    [&list[..place], &list[place + 1..]].concat()
}

impl Reads {
    fn new(shape: Vec<i64>, cells: impl Fn(&[i64]) -> Vec<Cell>) -> Option<Reads> {
        Some(Reads { cells: positions(&shape).iter().map(|position| cells(position)).collect(), shape })
    }

    /// A scalar is the same at each position.
    pub fn at(&self, position: &[i64]) -> Vec<Cell> {
        let offset = self.shape.iter().zip(position).rev().fold(0, |offset, (extent, at)| offset * extent + at);
        self.cells[offset as usize].clone()
    }

    pub fn fits(&self, shape: &[i64]) -> bool {
        self.shape.is_empty() || self.shape == shape
    }
}

pub struct Generator<'a> {
    pub rng: &'a mut Rng,
    /// How many of `i` and `j` have a value.
    pub indices: usize,
    /// Whether a change in an element that is read may well leave the result as it is, as in `maxval`.
    pub is_blunt: bool,
}

impl Generator<'_> {
    pub fn size(&mut self) -> Integer {
        let mut sizes = vec![number(2), number(3), number(3), variable(0), variable(0), variable(0), variable(1)];
        sizes.extend((self.indices > 0).then(|| variable(2)));
        pick(self.rng, &sizes)
    }

    fn scalar(&mut self) -> Integer {
        let (offset, index) = (self.rng.i64(-1..=1), 2 + self.rng.usize(..self.indices.max(1)));
        let name = variable(index).text;
        match self.rng.u8(..10) {
            0 => variable(1),
            1 if self.indices > 0 => Code::new(format!("n-{name}"), move |it| it[0] - it[index]),
            2 if self.indices > 0 => {
                Code::new(format!("p(modulo({name},3))"), move |it| [3, 1, 2][it[index].rem_euclid(3) as usize])
            }
            3.. if self.indices > 0 => Code::new(format!("{name}{offset:+}"), move |it| it[index] + offset),
            _ => number(self.rng.i64(1..=2)),
        }
    }

    /// A range or a vector with `size` elements.
    fn subscripts(&mut self, size: &Integer) -> Code<Vec<i64>> {
        let (text, size, first) = (size.text.clone(), size.clone(), self.rng.i64(0..=2));
        let (last, is_three) = (format!("{text}{:+}", first - 1), text == "(3)");
        let each = |text: String, rule: fn(i64, i64) -> i64| {
            Code::new(text, move |it| (0..size.at(it)).map(|t| first + rule(t, size.at(it))).collect())
        };
        match self.rng.u8(..14) {
            0 => each(format!("{last}:{first}:-1"), |t, size| size - 1 - t),
            1 => each(format!("{first}:{text}+{last}:2"), |t, _| 2 * t),
            2 => each(format!("[(k0, k0={last},{first},-1)]"), |t, size| size - 1 - t),
            3 => each(format!("cshift((/ (k0, k0={first},{last}) /), 1)"), |t, size| (t + 1) % size),
            4..6 if is_three => each(format!("p{:+}", first - 1), |t, _| [2, 0, 1][t as usize]),
            6 if is_three => each(format!("p([2,1,0]){:+}", first - 1), |t, _| [1, 0, 2][t as usize]),
            7..9 if is_three => {
                let list = [(); 3].map(|()| self.rng.i64(0..5));
                Code::new(format!("{list:?}"), move |_| list.into())
            }
            _ => each(format!("{first}:{last}"), |t, _| t),
        }
    }

    /// A section of rank 2 at most.
    pub fn section(&mut self, name: &'static str, shape: &[Integer]) -> Array {
        let mut parts: Vec<_> = shape.iter().map(|size| (true, self.subscripts(size))).collect();
        while parts.len() < 2 {
            let (value, place) = (self.scalar(), self.rng.usize(..4).min(parts.len()));
            parts.insert(place, (false, Code::new(value.text.clone(), move |it| vec![value.at(it)])));
        }
        Code::new(format!("{name}({}, {})", parts[0].1.text, parts[1].1.text), move |it| {
            let [rows, columns] = [0, 1].map(|dimension| parts[dimension].1.at(it));
            let shape = parts.iter().filter(|part| part.0).map(|part| part.1.at(it).len() as i64).collect();
            let cells = columns.iter().flat_map(|&column| rows.iter().map(move |&row| [row, column]));
            Some(Reads { shape, cells: cells.map(|cell| Vec::from_iter((name == "a").then_some(cell))).collect() })
        })
    }

    /// An expression that nearly always has this shape.
    pub fn array(&mut self, shape: &[Integer], depth: usize) -> Array {
        let rank = shape.len();
        match if depth == 0 { 99 } else { self.rng.u8(..16) } {
            0..2 => {
                let is_scalar = self.rng.u8(..5) == 0;
                let (x, y) = (self.array(shape, depth - 1), self.array(if is_scalar { &[] } else { shape }, depth - 1));
                paired(format!("({} + 3*{})", x.text, y.text), x, y)
            }
            2..4 if rank == 2 => {
                let x = self.array(&[shape[1].clone(), shape[0].clone()], depth - 1);
                derived(format!("transpose({})", x.text), x, |x, _| {
                    Reads::new(vec![x.shape[1], x.shape[0]], |at| x.at(&[at[1], at[0]]))
                })
            }
            4..8 if rank > 0 => self.shifted(shape, depth),
            8 if rank > 0 => self.spread(shape, depth),
            9..12 if rank < 3 => self.reduced(shape, depth),
            12..14 if rank == 1 => self.constructed(&shape[0], depth),
            14 if (1..=2).contains(&rank) => {
                let inner = self.size();
                let (x, y) = (
                    self.array(&[shape[0].clone(), inner.clone()], depth - 1),
                    self.array(&inserted(&shape[1..], 0, inner), 0),
                );
                derived(format!("matmul({}, {})", x.text, y.text), x, move |x, it| {
                    let y = y.at(it).filter(|y| y.shape[0] == x.shape[1])?;
                    let term = |at: &[i64], k| [x.at(&[at[0], k]), y.at(&inserted(&at[1..], 0, k))].concat();
                    Reads::new(inserted(&y.shape[1..], 0, x.shape[0]), |at| {
                        (0..x.shape[1]).flat_map(|k| term(at, k)).collect()
                    })
                })
            }
            15 if rank == 2 && shape.iter().all(|size| size.text.starts_with('(')) => {
                let [rows, columns] = [0, 1].map(|dimension| shape[dimension].at([0; 4]));
                let x = self.array(&[number(columns), number(rows)], 0);
                derived(format!("reshape({}, [{rows}, {columns}])", x.text), x, move |x, _| {
                    Some(Reads { shape: vec![rows, columns], cells: x.cells })
                })
            }
            _ if rank == 3 => self.spread(shape, depth.max(1)),
            _ => {
                let (name, mut shape) = (pick(self.rng, &["a", "a", "a", "b"]), shape.to_vec());
                if rank > 0 && depth > 0 && self.rng.u8(..12) == 0 {
                    shape[0] = self.size();
                }
                self.section(name, &shape)
            }
        }
    }

    fn spread(&mut self, shape: &[Integer], depth: usize) -> Array {
        let dimension = self.rng.usize(..shape.len());
        let (x, copies) = (self.array(&removed(shape, dimension), depth - 1), shape[dimension].clone());
        derived(format!("spread({}, {}, ncopies={})", x.text, dimension + 1, copies.text), x, move |x, it| {
            Reads::new(inserted(&x.shape, dimension, copies.at(it).max(0)), |at| x.at(&removed(at, dimension)))
        })
    }

    fn shifted(&mut self, shape: &[Integer], depth: usize) -> Array {
        let (x, dimension, is_circular) =
            (self.array(shape, depth - 1), self.rng.usize(..shape.len()), self.rng.bool());
        let across = removed(shape, dimension);
        let (amount, slope) = match self.rng.u8(..6) {
            0 if !is_circular => (variable(1), 0),
            1 if !is_circular && across.len() == 1 => {
                (Code::new(format!("[(k0-2, k0=1,{})]", across[0].text), |_| -1), 1)
            }
            2 if x.text.starts_with("a(1:n+0") && dimension == 0 && shape[0].text == "n" => {
                (Code::new("n/2", |it| it[0] / 2), 0)
            }
            _ => (number(self.rng.i64(-2..=3)), 0),
        };
        let boundary = (!is_circular && self.rng.bool()).then(|| self.array(&across, 0));
        let filled = boundary.as_ref().map_or(String::new(), |boundary| format!(", boundary={}", boundary.text));
        let function = if is_circular { "cshift" } else { "eoshift" };
        let text = format!("{function}({}, {}{filled}, dim={})", x.text, amount.text, dimension + 1);
        derived(text, x, move |x, it| {
            let (size, others) = (x.shape[dimension], removed(&x.shape, dimension));
            let boundary =
                boundary.as_ref().map_or(Reads::new(Vec::new(), |_| Vec::new()), |boundary| boundary.at(it))?;
            (boundary.fits(&others) && (slope == 0 || others[0] == across[0].at(it).max(0))).then_some(())?;
            Reads::new(x.shape.clone(), |at| {
                let across = removed(at, dimension);
                match at[dimension] + amount.at(it) + slope * across.first().unwrap_or(&0) {
                    moved if is_circular || (0..size).contains(&moved) => {
                        x.at(&inserted(&across, dimension, moved.rem_euclid(size)))
                    }
                    _ => boundary.at(&across),
                }
            })
        })
    }

    fn reduced(&mut self, shape: &[Integer], depth: usize) -> Array {
        let (dimension, size) = (self.rng.usize(..=shape.len()), self.size());
        let (whole, dim) = (inserted(shape, dimension, size), dimension + 1);
        // A reduction to a scalar is looked into only if it holds `a`, so its shapes have to conform here.
        let mut x = if shape.is_empty() { self.section("a", &whole) } else { self.array(&whole, depth - 1) };
        let kind = self.rng.u8(..12);
        // gfortran 12 crashes on `sum` and `product` with `dim` in a `forall` that needs a temporary.
        let [sum, product] = if self.indices > 0 { ["iparity", "iall"] } else { ["sum", "product"] };
        self.is_blunt |= kind < 4 || self.indices > 0;
        let text = match kind {
            0 => format!("{}({}, {dim})", pick(self.rng, &["maxval", "minval", product, "iany"]), x.text),
            1 => format!("count(btest({}, 0), dim={dim})", x.text),
            2 => format!("merge(1, 0, {}(btest({}, 0), {dim}))", pick(self.rng, &["any", "all"]), x.text),
            3 => format!("maxloc({}, dim={dim})", x.text),
            4..7 => {
                let mask = self.array(&whole, 0);
                let text = format!("{sum}({}, mask=btest({}, 1), dim={dim})", x.text, mask.text);
                x = paired(String::new(), x, mask);
                text
            }
            _ => format!("{sum}({}, dim={dim})", x.text),
        };
        derived(text, x, move |x, _| {
            let line = |at: &[i64]| (0..x.shape[dimension]).flat_map(|k| x.at(&inserted(at, dimension, k))).collect();
            Reads::new(removed(&x.shape, dimension), line)
        })
    }

    /// `[x, y]`, where `y` is a scalar. If the size is not positive, that is too long.
    fn constructed(&mut self, size: &Integer, depth: usize) -> Array {
        let size = size.clone();
        let shorter = Code::new(format!("{}-1", size.text), move |it| size.at(it) - 1);
        let (x, y, is_last) = (self.array(&[shorter], depth - 1), self.array(&[], 0), self.rng.bool());
        let text = if is_last { format!("[{}, {}]", x.text, y.text) } else { format!("(/{},{}/)", y.text, x.text) };
        derived(text, x, move |x, it| {
            let cells = inserted(&x.cells, if is_last { x.cells.len() } else { 0 }, y.at(it)?.at(&[]));
            Some(Reads { shape: vec![cells.len() as i64], cells })
        })
    }
}

fn derived(text: String, x: Array, rule: impl Fn(Reads, Values) -> Option<Reads> + 'static) -> Array {
    Code::new(text, move |it| rule(x.at(it)?, it))
}

fn paired(text: String, x: Array, y: Array) -> Array {
    derived(text, x, move |x, it| {
        let y = y.at(it).filter(|y| y.fits(&x.shape))?;
        Reads::new(x.shape.clone(), |at| [x.at(at), y.at(at)].concat())
    })
}
