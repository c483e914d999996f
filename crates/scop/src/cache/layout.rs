//! Where the cells of an array lie in its cache lines.
//!
//! An array is row-major and starts on a line. Its rows need not fill their lines, so one line may hold the end
//! of a row and the start of the next.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, is_subset};

use super::plain::how_to_fix;
use crate::model::{Scop, extents};

pub struct Layout {
    pub cells_per_line: Int,
    /// The size of each dimension but the first.
    pub sizes: Vec<Int>,
}

impl Layout {
    /// That of the declared array `name`, which the SCoP gives so many subscripts.
    pub fn declared(scop: &Scop, name: &str, rank: usize, line_bytes: &Int) -> Result<Layout> {
        let unknown = |what: &str| Error::invalid(format!("{what} of `{name}` is not known"));
        let variable = scop.source().and_then(|source| source.variables.iter().find(|it| it.name == name));
        let (bytes, sizes) = match (variable, scop.arrays.iter().find(|array| array.name == name)) {
            (Some(member), _) if !member.members.is_empty() => {
                return Err(Error::invalid(format!("it is not known where `{name}` lies in its structure")));
            }
            (Some(variable), _) => {
                let size = |text: &Option<String>| scop.with_fixed_values(text.as_deref().unwrap_or("*"));
                (variable.element_size, variable.sizes.iter().map(size).collect())
            }
            (None, Some(array)) if array.sizes.len() == rank => (bytes_of(&array.element), array.sizes.clone()),
            (None, _) => return Err(unknown("the layout").with_help("read the SCoP from C or from Polly")),
        };
        let bytes = Int::from(bytes.filter(|&it| it > 0).ok_or_else(|| unknown("the size of an element"))?);
        if !line_bytes.is_multiple_of(&bytes) {
            let elements = format!("elements of `{name}`, which have {bytes}");
            return Err(Error::invalid(format!("a line of {line_bytes} bytes does not hold whole {elements}")));
        }
        let size = |text: &String| match (extents::value(text).filter(Int::is_positive), extents::names(text).next()) {
            (Some(size), _) => Ok(size),
            (None, Some(open)) => Err(unknown(&format!("the size `{text}`")).with_help(how_to_fix(open))),
            (None, None) => Err(unknown("the length of a row")),
        };
        let sizes = sizes.iter().skip(1).map(size).collect::<Result<_>>()?;
        Ok(Layout { cells_per_line: line_bytes.div_floor(&bytes), sizes })
    }

    pub fn rank(&self) -> usize {
        self.sizes.len() + 1
    }

    /// How many cells lie between two neighbours along each dimension.
    pub fn strides(&self) -> Vec<Int> {
        (0..self.rank()).map(|dim| self.sizes[dim..].iter().cloned().product()).collect()
    }

    /// Takes the last two dimensions for one while a row is shorter than a line, or a subscript leaves its
    /// row. The last dimensions of `sets` are the subscripts, and change with the layout.
    pub fn merge_rows(&mut self, sets: &mut [&mut Conjunct]) -> Result<()> {
        while let Some(row) = self.sizes.last().cloned() {
            let mut is_regular = row >= self.cells_per_line;
            for set in sets.iter() {
                let mut inside = Conjunct::universe(set.dims());
                self.keep_in_rows(&mut inside, |dim| Row::var(set.dims() - self.rank() + dim));
                is_regular = is_regular && is_subset(std::slice::from_ref(set), &[inside])?;
            }
            if is_regular {
                break;
            }
            self.sizes.pop();
            self.sizes.last_mut().into_iter().for_each(|size| *size *= &row);
            for set in sets.iter_mut() {
                let (merged, dims) = (set.dims() - 2, set.dims() + 1);
                let mut wider = set.embedded(dims, |dim| if dim < merged { dim } else { dim + 1 });
                wider.add_equality(Row::var(merged + 1).scaled(&row) + Row::var(merged + 2) - Row::var(merged));
                **set = wider.project_out(merged + 1..dims);
            }
        }
        Ok(())
    }

    fn keep_in_rows(&self, set: &mut Conjunct, subscript: impl Fn(usize) -> Row) {
        for (dim, size) in (1..).zip(&self.sizes) {
            set.add_inequality(subscript(dim));
            set.add_inequality(-subscript(dim) + size - 1);
        }
    }

    /// The map from each cell to its line, once the rows are [merged](Layout::merge_rows).
    ///
    /// A line is named by the row in which it starts and by a number along that row. Unlike its address, that
    /// keeps all coefficients below the length of a line, which makes counting far quicker.
    pub fn lines(&self) -> Vec<Conjunct> {
        let (rank, last, strides) = (self.rank(), self.rank() - 1, self.strides());
        let slip = |stride: &Int| stride - stride.div_round(&self.cells_per_line) * &self.cells_per_line;
        let slips = Row::from_terms((0..last).map(|dim| (rank + dim, slip(&strides[dim]))));
        let column = Row::var(rank + last).scaled(&self.cells_per_line) - slips;
        let first_cell = |dim: usize| if dim == last { column.clone() } else { Row::var(rank + dim) };
        // The first cell of the line has a lower subscript than the cell in the dimension `step`.
        let case = |step: usize| {
            let (mut set, mut gap) = (Conjunct::universe(2 * rank), Row::var(last) - &column);
            self.keep_in_rows(&mut set, first_cell);
            for dim in 0..last {
                let ahead = Row::var(dim) - first_cell(dim);
                if dim > step {
                    set.add_equality(Row::var(dim));
                    set.add_equality(first_cell(dim) - &self.sizes[dim - 1] + 1);
                } else {
                    set.add_equality(ahead - i64::from(dim == step));
                }
            }
            if step < last {
                gap.add_offset(&strides[last - 1]);
            }
            set.add_inequality(-&gap + &self.cells_per_line - 1);
            set.add_inequality(gap);
            set.simplified()
        };
        let can_share = |&step: &usize| step == last || !strides[step].is_multiple_of(&self.cells_per_line);
        (0..rank).filter(can_share).filter_map(case).collect()
    }
}

/// The size of a type of LLVM, if all targets agree on it.
fn bytes_of(element: &str) -> Option<usize> {
    match element {
        "i1" | "i8" => Some(1),
        "i16" | "half" | "bfloat" => Some(2),
        "i32" | "float" => Some(4),
        "i64" | "double" => Some(8),
        "i128" | "fp128" => Some(16),
        _ => None,
    }
}
