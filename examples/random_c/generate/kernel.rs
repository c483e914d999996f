//! One function with a region, and the statements of `main` that call it.

use fastrand::Rng;

use super::Surroundings;
use super::loops::{Counter, Scope};
use super::nest::{self, Insertions, Material};
use super::template::{chance, choose, pick, substitute};
use crate::features::{CONDITIONS, Feature, Part};

pub struct Kernel<'a> {
    rng: &'a mut Rng,
    file: &'a mut Surroundings,
    material: Material,
    insertions: Insertions,
    parameters: Vec<String>,
    arguments: Vec<String>,
    setup: String,
    before: String,
    around: Vec<(String, String)>,
    nests: Vec<String>,
    after: String,
    /// Whether a feature names the global array. Then no `restrict` pointer may aim at it.
    names_global_array: bool,
}

impl<'a> Kernel<'a> {
    pub fn new(rng: &'a mut Rng, file: &'a mut Surroundings) -> Self {
        Kernel {
            rng,
            material: Material { has_integer_data: file.data_type == "unsigned", ..Material::default() },
            file,
            insertions: Insertions::default(),
            parameters: Vec::new(),
            arguments: Vec::new(),
            setup: String::new(),
            before: String::new(),
            around: Vec::new(),
            nests: Vec::new(),
            after: String::new(),
            names_global_array: false,
        }
    }

    pub fn add_feature(&mut self, feature: &Feature) {
        let suffix = self.file.fresh_suffix();
        feature.parts.iter().for_each(|part| self.add_part(*part, &suffix));
    }

    fn add_part(&mut self, part: Part, suffix: &str) {
        use Part::*;
        let (first, second) = match part {
            Alone => return,
            Parameter(first, second) | Around(first, second) => (first, second),
            Include(text) | Flag(text) | SharedFlag(text) | File(text) | Data(text) | Setup(text) | Before(text)
            | After(text) | Nest(text) | Offset(text) | Bound(text) | Condition(text) | Value(text) | Cell(text)
            | Inner(text) | Leading(text) | Trailing(text) => (text, ""),
        };
        let (text, second) = (self.instantiate(first, suffix), self.instantiate(second, suffix));
        match part {
            Include(_) => self.file.headers.push(text),
            Flag(_) => self.file.compiler_flags.push(text),
            SharedFlag(_) => self.file.shared_flags.push(text),
            File(_) => self.file.declarations += &(text + "\n"),
            Data(_) => self.file.data.push(text),
            Setup(_) => self.setup += &(text + "\n"),
            Parameter(..) => self.add_parameter(text, second),
            Before(_) => self.before += &(text + "\n"),
            After(_) => self.after += &(text + "\n"),
            Around(..) => self.around.push((text, second)),
            Nest(_) => self.nests.push(text + "\n"),
            Offset(_) => self.material.offsets.push(text),
            Bound(_) => self.material.bounds.push(text),
            Condition(_) => self.material.conditions.push(text),
            Value(_) => self.material.values.push(text),
            Cell(_) => self.material.cells.push(text),
            Inner(_) => self.insertions.inner.push(text),
            Leading(_) => self.insertions.leading.push(text),
            Trailing(_) => self.insertions.trailing.push(text),
            Alone => {}
        }
    }

    fn instantiate(&mut self, template: &str, suffix: &str) -> String {
        self.names_global_array |= template.contains("@G");
        let text = choose(self.rng, template).replace('$', suffix);
        substitute(&text, |word| (word == "if").then(|| self.preprocessor_condition()))
    }

    fn preprocessor_condition(&mut self) -> String {
        let (suffix, (condition, needs)) = (self.file.fresh_suffix(), pick(self.rng, CONDITIONS));
        needs.iter().for_each(|part| self.add_part(*part, &suffix));
        let condition = self.instantiate(condition, &suffix);
        if chance(self.rng, 20) { format!("!({condition})") } else { condition }
    }

    fn add_parameter(&mut self, parameter: String, argument: String) {
        self.parameters.push(parameter);
        self.arguments.push(argument);
    }

    /// The three arrays are globals, or parameters of some form. Those without `restrict` may overlap.
    fn add_arrays(&mut self) {
        let globals = self.file.arrays.clone();
        let is_restrict = !self.names_global_array && chance(self.rng, 45);
        let overlap = !is_restrict && chance(self.rng, 30);
        let restrict = if is_restrict { "restrict " } else { "" };
        let form = self.rng.u32(..7);
        if matches!(form, 5 | 6) {
            self.add_parameter("int width".into(), "@D".into());
        }
        for (name, global) in ["A", "B", "C"].into_iter().zip(&globals) {
            let argument = match overlap && chance(self.rng, 50) {
                true => choose(self.rng, "(@G + «0¦1¦2»)"),
                false => global.clone(),
            };
            let rows = format!("{name}[@i][@j]");
            let (parameter, argument, cell) = match form {
                0..3 => {
                    self.material.arrays.push(format!("{global}[@i][@j]"));
                    continue;
                }
                3 => (format!("@T (*{restrict}{name})[@D]"), argument, rows),
                4 => (format!("@T {name}[{restrict}@D][@D]"), argument, rows),
                5 => (format!("@T {name}[{restrict}width][width]"), argument, rows),
                _ => {
                    (format!("@T *{restrict}{name}"), format!("(@T *){argument}"), format!("{name}[(@i) * width + @j]"))
                }
            };
            self.add_parameter(parameter, argument);
            self.material.arrays.push(cell);
        }
    }

    /// A counter that is declared outside its loop is often read afterwards.
    fn add_counters(&mut self, depth: usize) {
        let suffix = self.file.fresh_suffix();
        for name in &["i", "j", "k"][..depth] {
            let counter = Counter::random(self.rng, name, &suffix, self.file.size);
            let declaration = format!("{} {} = 77;\n", counter.c_type, counter.name);
            match counter.scope {
                Scope::Loop => {}
                Scope::Function => self.before += &declaration,
                Scope::File => self.file.declarations += &declaration,
            }
            if counter.scope != Scope::Loop && chance(self.rng, 60) {
                self.after.insert_str(0, &format!("@show({});\n", counter.name));
            }
            self.material.counters.push(counter);
        }
    }

    fn region(&mut self, depth: usize) -> String {
        let mut nests = std::mem::take(&mut self.nests);
        let main = nest::nest(self.rng, &self.material, depth, &self.insertions);
        nests.insert(self.rng.usize(..=nests.len()), main);
        if chance(self.rng, 25) {
            let other = nest::nest(self.rng, &self.material, 2, &Insertions::default());
            nests.insert(self.rng.usize(..=nests.len()), other);
        }
        let region = format!("@scop\n{}@endscop\n", nests.concat());
        self.around.iter().fold(region, |inside, (open, close)| format!("{open}\n{inside}{close}\n"))
    }

    /// Adds the function and its calls to the file. Its deepest nest has `depth` loops.
    pub fn finish(mut self, depth: usize) {
        let size_type = choose(self.rng, "«int¦int¦int¦int¦int¦long¦unsigned¦unsigned long»");
        self.material.has_signed_sizes = !size_type.starts_with("unsigned");
        self.add_arrays();
        self.add_counters(depth);
        let region = self.region(depth);
        let Kernel { rng, file, parameters, arguments, setup, before, after, .. } = self;
        let listed = |items: Vec<String>| -> String { items.iter().map(|item| format!(", {item}")).collect() };
        let (parameters, arguments) = (listed(parameters), listed(arguments));
        let (linkage, name) = (choose(rng, "«static ¦»"), format!("kernel{}", file.fresh_suffix()));
        file.declarations +=
            &format!("{linkage}void {name}({size_type} n, {size_type} m{parameters}) {{\n{before}{region}{after}}}\n");
        let mut call = |n, m| file.calls += &format!("{{\n{setup}{name}({n}, {m}{arguments});\n}}\n");
        call(file.size, file.size - rng.u32(..3));
        if chance(rng, 40) {
            let n = rng.u32(3..=6);
            call(n, rng.u32(..=n).saturating_sub(1));
        }
    }
}
