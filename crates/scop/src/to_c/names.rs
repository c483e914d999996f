//! The names that the new code adds, and generated code in those names.
//!
//! No added name is in the file or in the headers that were read. A flag or another header may still make one a
//! macro, so the new code is compiled only if none is. What has to be outside that test starts with `zpoly_`.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use zpoly_loops::codegen::program::Program;
use zpoly_loops::codegen::{Input, generate};
use zpoly_notation::c::{BlockItem, Declaration, Expression, HELPERS, Infix, Prefix, Vocabulary};
use zpoly_sets::error::Result;
use zpoly_sets::num::Int;
use zpoly_sets::set::{Name, Union};

use super::magnitude::{LARGEST_PARAMETER, fits_long_long};
use super::refusal;
use crate::source::{Role, Source, Variable};

pub struct Names<'a> {
    source: &'a Source,
    added: BTreeSet<String>,
    /// For each parameter, by its name in the SCoP: a copy of it in `long long`, and the original.
    parameters: BTreeMap<&'a str, (Expression, &'a Variable)>,
    /// What the number of an iterator follows.
    iterator_prefix: String,
    /// What the names of macros start with.
    reserved_prefix: String,
    /// For the two ends of an innermost loop.
    pub ends: [Expression; 2],
    /// For the number of the running thread.
    pub thread: Expression,
    /// No program so far overflows if no parameter is further from 0 than this.
    limit: Cell<i64>,
}

/// The macros of the new code, apart from the helpers of loop bounds.
#[derive(Clone, Copy)]
pub enum Macro {
    /// It tells gcc that no iteration of the next loop depends on another.
    Independent,
    /// How many threads a loop would get.
    ThreadCount,
    ThreadNumber,
    /// `errno`, without its header.
    Errno,
    /// Its arguments as a string, with their macros expanded.
    Expansion,
}

/// The words that some code uses.
pub struct Words(BTreeSet<Name>);

impl Words {
    pub fn of(code: &[BlockItem]) -> Words {
        let mut words = BTreeSet::new();
        code.iter().for_each(|item| item.for_each_word(&mut |word| _ = words.insert(word.clone())));
        Words(words)
    }

    pub fn has(&self, word: &Expression) -> bool {
        matches!(word, Expression::Word(word) if self.0.contains(word))
    }
}

/// The keywords of the new code, and the words of its pragmas, in which macros are expanded too.
const FIXED_WORDS: [&str; 15] = [
    "char",
    "const",
    "double",
    "extern",
    "int",
    "long",
    "void",
    "volatile",
    "dynamic",
    "nowait",
    "num_threads",
    "omp",
    "parallel",
    "reduction",
    "schedule",
];

impl<'a> Names<'a> {
    pub fn new(source: &'a Source) -> Names<'a> {
        let free_prefix = |mut prefix: String, is_rest: fn(&str) -> bool| loop {
            let later = source.file.identifiers.range(prefix.clone()..);
            if !later.map_while(|name| name.strip_prefix(&prefix)).any(is_rest) {
                break prefix;
            }
            prefix.push('_');
        };
        let mut names = Names {
            source,
            added: BTreeSet::new(),
            parameters: BTreeMap::new(),
            iterator_prefix: free_prefix("c".into(), |rest| rest.parse::<usize>().is_ok()),
            reserved_prefix: free_prefix("zpoly_".into(), |_| true),
            ends: [0, 0].map(Expression::number),
            thread: Expression::number(0),
            limit: Cell::new(LARGEST_PARAMETER),
        };
        names.ends = ["first", "last"].map(|end| names.fresh(end));
        names.thread = names.fresh("thread");
        for variable in source.variables.iter().filter(|variable| matches!(variable.role, Role::Parameter)) {
            let copy = names.fresh(&variable.c_name);
            names.parameters.insert(&variable.name, (copy, variable));
        }
        names
    }

    /// `wish`, or if that is taken, `wish_`, `wish_2`, and so on.
    pub fn fresh(&mut self, wish: &str) -> Expression {
        let numbered = (2..).map(|number| format!("{wish}_{number}"));
        let mut candidates = [wish.to_owned(), format!("{wish}_")].into_iter().chain(numbered);
        let is_free = |name: &String| {
            !self.source.file.identifiers.contains(name) && !self.added.contains(name) && !self.is_iterator(name)
        };
        let name = candidates.find(is_free).unwrap_or_default();
        self.added.insert(name.clone());
        Expression::word(name)
    }

    fn is_iterator(&self, name: &str) -> bool {
        name.strip_prefix(&self.iterator_prefix).is_some_and(|number| number.parse::<usize>().is_ok())
    }

    pub fn reserved(&self, stem: &str) -> Expression {
        Expression::Word(self.reserved_name(stem))
    }

    pub fn reserved_name(&self, stem: &str) -> Name {
        format!("{}{stem}", self.reserved_prefix).into()
    }

    /// The flag that tells whether the new loops may run.
    pub fn is_safe(&self) -> Expression {
        self.reserved("is_safe")
    }

    pub fn set_safe(&self, is_safe: bool) -> BlockItem {
        BlockItem::assignment(self.is_safe(), Expression::number(i64::from(is_safe)))
    }

    pub fn unsafe_if(&self, test: Expression) -> BlockItem {
        BlockItem::when(test, vec![self.set_safe(false)])
    }

    pub fn parameter(&self, name: &str) -> &Expression {
        &self.parameters[name].0
    }

    pub fn iterator(&self, number: usize) -> Expression {
        Expression::word(format!("{}{number}", self.iterator_prefix))
    }

    pub fn use_of(&self, which: Macro) -> Expression {
        Expression::Word(self.of_macro(which))
    }

    pub fn of_macro(&self, which: Macro) -> Name {
        self.reserved_name(match which {
            Macro::Independent => "independent",
            Macro::ThreadCount => "thread_count",
            Macro::ThreadNumber => "thread_number",
            Macro::Errno => "errno",
            Macro::Expansion => "expansion",
        })
    }

    pub fn max(&self, left: Expression, right: Expression) -> Expression {
        Expression::call(self.reserved_name("max"), [left, right])
    }

    /// How far from 0 a parameter may be.
    pub fn limit(&self) -> i64 {
        self.limit.get()
    }

    /// The names for the code of `program`. The [limit](Names::limit) is lowered until none of it overflows.
    pub fn vocabulary(&self, program: &Program) -> Result<Vocabulary> {
        loop {
            let limit = Int::from(self.limit());
            let magnitude = |name: &Name| match &self.parameters[&**name].1.element_range {
                Some(range) => range.start().abs().max(range.end().clone()).min(limit.clone()),
                None => limit.clone(),
            };
            if fits_long_long(program, program.params.iter().map(magnitude).collect()) {
                break;
            } else if limit.is_one() {
                return Err(refusal("its bounds are too large to be computed in `long long`"));
            }
            self.limit.set(self.limit() / 10);
        }
        Ok(Vocabulary {
            parameters: program.params.iter().map(|name| self.parameter(name).clone()).collect(),
            iterators: (0..program.iterators()).map(|number| self.iterator(number)).collect(),
            iterator_type: Expression::word("long long"),
            helpers: HELPERS.map(|helper| self.reserved_name(helper)),
        })
    }

    /// Code that runs a statement for each point of `set`, which mostly has one or none. `statement` makes it
    /// from the coordinates. The code has to be right only for the parameters in `context`.
    pub fn for_each_point(
        &self,
        set: &Union,
        context: &Union,
        statement: &dyn Fn(Vec<Expression>) -> BlockItem,
    ) -> Result<Vec<BlockItem>> {
        let program = generate(Input::Set(set), Some(context))?;
        Ok(self.vocabulary(&program)?.items(&program.body, &|_, coordinates| statement(coordinates)))
    }

    /// The declaration of those copies of parameters that are among `words`.
    pub fn parameter_copies(&self, words: &Words) -> Option<BlockItem> {
        let used = self.parameters.values().filter(|(copy, _)| words.has(copy));
        let copies: Vec<_> = used.map(|(copy, original)| (copy.clone(), Expression::word(&*original.c_name))).collect();
        (!copies.is_empty()).then(|| constants(copies))
    }

    /// What has to hold for the preprocessor, so that code with these `words` compiles and means what it says.
    pub fn conditions(&self, words: &Words) -> Vec<Expression> {
        let version = Expression::word("__STDC_VERSION__").infix(Infix::AtLeast, Expression::word("199901L"));
        let is_ours = |word: &&str| self.added.contains(*word) || self.is_iterator(word) || FIXED_WORDS.contains(word);
        let ours: BTreeSet<&str> = words.0.iter().flat_map(|word| word.split(' ')).filter(is_ours).collect();
        let free = ours.into_iter().map(|word| defined(word).prefixed(Prefix::Not));
        [defined("__GNUC__"), version].into_iter().chain(free).collect()
    }
}

pub fn defined(name: &str) -> Expression {
    Expression::word(name).prefixed(Prefix::Defined)
}

/// `const long long a = 1, b = 2;`
pub fn constants(values: impl IntoIterator<Item = (Expression, Expression)>) -> BlockItem {
    variables("const long long", values)
}

/// One declaration of several variables, each with its first value.
pub fn variables(of_type: &str, values: impl IntoIterator<Item = (Expression, Expression)>) -> BlockItem {
    let declarators = values.into_iter().map(|(name, value)| (name, Some(value))).collect();
    Declaration { specifiers: vec![Expression::word(of_type)], declarators }.into()
}

/// Whether some text of the user's has this identifier.
pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).any(|own| own == word)
}
