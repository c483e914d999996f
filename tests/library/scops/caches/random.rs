//! Random loop nests in C, and the reuse distances of their accesses by a plain LRU stack.

use fastrand::Rng;

const COUNTERS: [&str; 3] = ["i", "j", "k"];
const TYPES: [(&str, i64); 4] = [("double", 8), ("float", 4), ("double", 8), ("short", 2)];

/// `(constant + factors · counters) / divisor`, which is never negative.
#[derive(Clone)]
struct Form {
    constant: i64,
    factors: Vec<i64>,
    divisor: i64,
}

#[derive(Clone)]
struct Access {
    array: usize,
    subscripts: Vec<Form>,
}

struct Array {
    element: (&'static str, i64),
    sizes: Vec<i64>,
}

pub struct Program {
    arrays: Vec<Array>,
    /// The accesses of each statement, in the order in which they run.
    statements: Vec<Vec<Access>>,
    /// No counter reaches it.
    extent: i64,
    text: String,
}

/// An instance: the number of its statement, and its counters.
pub type Instance = (usize, Vec<i64>);

impl Form {
    fn at(&self, counters: &[i64]) -> i64 {
        (self.constant + self.factors.iter().zip(counters).map(|(a, b)| a * b).sum::<i64>()) / self.divisor
    }

    fn text(&self) -> String {
        let terms = self.factors.iter().zip(COUNTERS).map(|(factor, counter)| format!(" + {factor} * {counter}"));
        format!("({}{}) / {}", self.constant, terms.collect::<String>(), self.divisor)
    }
}

impl Program {
    /// It has up to `depth` loops around a statement, and up to `reads` reads in one.
    pub fn random(rng: &mut Rng, depth: usize, extent: i64, reads: usize) -> Program {
        let array = |_| Array { element: TYPES[rng.usize(..4)], sizes: vec![0; [1, 2, 2, 2, 3][rng.usize(..5)]] };
        let mut program =
            Program { arrays: (0..3).map(array).collect(), statements: Vec::new(), extent, text: String::new() };
        for _ in 0..[1, 1, 2][rng.usize(..3)] {
            program.add_loop(rng, 0, depth, reads);
        }
        program.arrays.iter_mut().flat_map(|array| &mut array.sizes).for_each(|size| *size += rng.i64(1..=3));
        program
    }

    fn add_loop(&mut self, rng: &mut Rng, level: usize, depth: usize, reads: usize) {
        let (counter, outer) = (COUNTERS[level], COUNTERS[rng.usize(..level.max(1))]);
        let (mut first, mut end) = (rng.i64(0..2).to_string(), (self.extent - rng.i64(0..3)).to_string());
        match rng.u32(..8) {
            0 if level > 0 => first = outer.into(),
            1 if level > 0 => end = outer.into(),
            _ => {}
        }
        let step = [1, 1, 1, 1, 2, 3][rng.usize(..6)];
        self.text += &match rng.u32(..8) {
            0 => format!("for (int {counter} = {end} - 1; {counter} >= {first}; {counter} -= {step}) {{\n"),
            _ => format!("for (int {counter} = {first}; {counter} < {end}; {counter} += {step}) {{\n"),
        };
        if level + 1 == depth || rng.u32(..5) == 0 {
            self.add_statement(rng, level + 1, reads);
        }
        if level + 1 < depth {
            self.add_loop(rng, level + 1, depth, reads);
        }
        if rng.u32(..5) == 0 {
            let guards = ["1".into(), format!("{counter} % 3 == 1"), format!("{counter} + {outer} > 7")];
            self.text += &format!("if ({}) ", guards[rng.usize(..3)]);
            self.add_statement(rng, level + 1, reads);
        }
        self.text += "}\n";
    }

    fn add_statement(&mut self, rng: &mut Rng, depth: usize, reads: usize) {
        let array = rng.usize(..2);
        let target = self.access(rng, array, depth);
        let mut accesses = Vec::new();
        for _ in 0..rng.usize(1..=reads) {
            let array = [0, 1, 2, 2][rng.usize(..4)];
            accesses.push(self.access(rng, array, depth));
        }
        if rng.u32(..5) == 0 {
            accesses.push(accesses[0].clone());
        }
        let text = |access: &Access| {
            let subscripts = access.subscripts.iter().map(|form| format!("[{}]", form.text()));
            format!("A{}{}", access.array, subscripts.collect::<String>())
        };
        let (sum, is_update) = (accesses.iter().map(text).collect::<Vec<_>>().join(" + "), rng.bool());
        let sign = if is_update { "+=" } else { "=" };
        self.text += &format!("S{}: {} {sign} scalar * ({sum});\n", self.statements.len(), text(&target));
        accesses.splice(0..0, is_update.then(|| target.clone()));
        accesses.push(target);
        self.statements.push(accesses);
    }

    /// The array grows to hold it.
    fn access(&mut self, rng: &mut Rng, array: usize, depth: usize) -> Access {
        let extent = self.extent;
        let subscript = |size: &mut i64| {
            let mut form = Form { constant: rng.i64(0..2), factors: vec![0; depth], divisor: 1 };
            let counter = rng.usize(..depth);
            form.factors[counter] = 1;
            match rng.u32(..16) {
                0 => form.factors[counter] = 2,
                1 => (form.factors[counter], form.constant) = (-1, extent),
                2 => form.factors[rng.usize(..depth)] += 1,
                3 => form.divisor = 2,
                4 | 5 => form.factors[counter] = 0,
                _ => {}
            }
            let corner: Vec<i64> = form.factors.iter().map(|&factor| if factor > 0 { extent } else { 0 }).collect();
            *size = form.at(&corner).max(*size);
            form
        };
        Access { array, subscripts: self.arrays[array].sizes.iter_mut().map(subscript).collect() }
    }

    pub fn source(&self) -> String {
        let declaration = |(number, array): (usize, &Array)| {
            format!(
                "{} A{number}{};\n",
                array.element.0,
                array.sizes.iter().map(|it| format!("[{it}]")).collect::<String>()
            )
        };
        let declarations: String = self.arrays.iter().enumerate().map(declaration).collect();
        format!("{declarations}void f(double scalar) {{\n#pragma scop\n{}#pragma endscop\n}}", self.text)
    }

    /// For each of `instances` in turn and each of its accesses, the depth of its line in the stack of all lines.
    pub fn distances(&self, instances: &[Instance], line_bytes: i64) -> Vec<Vec<Option<usize>>> {
        let mut stack: Vec<(usize, i64)> = Vec::new();
        let mut touch = |access: &Access, counters: &[i64]| {
            let Array { element: (_, bytes), sizes } = &self.arrays[access.array];
            let offset =
                access.subscripts.iter().zip(sizes).fold(0, |offset, (form, size)| offset * size + form.at(counters));
            let line = (access.array, offset * bytes / line_bytes);
            let place = stack.iter().rposition(|other| *other == line);
            place.map(|place| stack.remove(place));
            stack.push(line);
            place.map(|place| stack.len() - 1 - place)
        };
        let run = |(statement, counters): &Instance| {
            self.statements[*statement].iter().map(|it| touch(it, counters)).collect()
        };
        instances.iter().map(run).collect()
    }
}
