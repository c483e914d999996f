//! A parsed C file: its variables, functions and types, and what each token does with them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use zpoly_notation::ReadError;
use zpoly_notation::syntax::Problem;
use zpoly_sets::num::Int;

use super::library::{self, Behaviour};
use super::syntax::{Expr, ExprKind, Stmt};
use super::token::{Place, Token, Tokens, spelling};
use super::types::{Member, Record, Type, TypeKind, VariableId};

#[derive(Default)]
pub struct Program {
    pub tokens: Vec<Token>,
    pub variables: Vec<Declared>,
    pub functions: FxHashMap<Rc<str>, Function>,
    /// The statements outside all functions, as one block. Only a bare loop nest has any.
    pub bare: Option<Stmt>,
    /// What the grammar rejects outside all functions.
    pub unparsed: Vec<Tokens>,
    pub records: Vec<Record>,
    /// The variable that each token names, apart from declarations.
    pub mentions: BTreeMap<usize, VariableId>,
    /// Those of the mentions that assign to the variable itself or take its address.
    pub changes: BTreeMap<usize, VariableId>,
    /// What a mention does with the memory of its variable. One that is not listed may make a pointer to it.
    pub usages: FxHashMap<usize, Usage>,
    /// For each token that names a type or an enumerator, its definition.
    pub references: BTreeMap<usize, Definition>,
    /// The name of the function at each call. It is empty where the callee is unknown, or the tokens are.
    pub calls: BTreeMap<usize, Rc<str>>,
    /// The tokens that are used as values, and that nothing declares.
    pub undeclared: BTreeSet<usize>,
    /// The tokens that make a pointer which could lead anywhere, such as a cast of an integer.
    pub forged_pointers: BTreeSet<usize>,
    /// The label of each `goto`.
    pub jumps: BTreeMap<usize, Rc<str>>,
    /// The names of types that have another meaning somewhere in the file.
    pub ambiguous_types: FxHashSet<Rc<str>>,
    pub system_headers: BTreeSet<String>,
    /// The headers that were not found, which may be why a name is unknown.
    pub missing_headers: Vec<String>,
    /// Whether the compiler may read a header that zpoly has not, and that is not the system's.
    pub has_unread_headers: bool,
}

#[derive(Clone)]
pub enum Usage {
    Read,
    Write,
    /// A pointer into it is the argument at this position of this function.
    Argument(Rc<str>, usize),
}

#[derive(Clone)]
pub enum Definition {
    Tokens(Tokens),
    /// A structure may be defined after it is named.
    Record(usize),
}

#[derive(Default)]
pub struct Declared {
    pub name: Rc<str>,
    pub of_type: Type,
    pub storage: Storage,
    pub is_thread_local: bool,
    pub is_register: bool,
    /// Whether no declaration is in sight, and its type is taken from how a bare loop nest uses it.
    pub is_assumed: bool,
    /// The token of its name in the declaration.
    pub token: usize,
    /// The tokens that give it its type and its storage, and its value if it is a [constant](Self::constant).
    pub declarations: Vec<Tokens>,
    /// From its first mention to its last.
    pub mentioned: Option<Tokens>,
    pub is_changed: bool,
    /// Whether `&` is applied to the variable itself, or to a member.
    pub is_address_taken: bool,
    /// Whether a pointer is made that leads into its memory, or for a pointer into the memory that it points to.
    pub escapes: bool,
    /// Its value, if it is a `const` integer with a constant initialiser.
    pub constant: Option<Int>,
    /// Whether another variable hides it somewhere.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Storage {
    /// It outlives every call: it is declared outside functions, or `static`.
    #[default]
    Static,
    Local,
    Parameter,
}

#[derive(Default)]
pub struct Function {
    /// Empty if no declaration lists them.
    pub parameters: Vec<VariableId>,
    pub result: Type,
    /// `__attribute__((const))`: it touches no memory.
    pub is_const: bool,
    /// `__attribute__((pure))`: it only reads memory.
    pub is_pure: bool,
    pub is_static: bool,
    /// Whether a declaration of it was not understood in full, so that a call may run other code.
    pub is_obscure: bool,
    /// The tokens of its prototypes and of its definition.
    pub declarations: Vec<Tokens>,
    pub body: Option<Stmt>,
}

impl Declared {
    /// Whether it refers to memory that is not its own. An array parameter does.
    pub fn is_pointer(&self) -> bool {
        match self.of_type.kind {
            TypeKind::Pointer(_) => true,
            TypeKind::Array(..) => self.storage == Storage::Parameter,
            _ => false,
        }
    }

    /// Whether `restrict` vouches for it. Any function can make another pointer from one that is static.
    pub fn is_restricted(&self) -> bool {
        self.of_type.is_restrict && self.storage != Storage::Static
    }

    pub fn rank(&self) -> usize {
        self.of_type.levels().count()
    }

    pub fn is_mentioned_outside(&self, region: &Tokens) -> bool {
        self.mentioned.as_ref().is_some_and(|mentions| mentions.start < region.start || mentions.end > region.end)
    }
}

impl Program {
    pub fn place(&self, tokens: &Tokens) -> Place {
        let (first, last) = (&self.tokens[tokens.start], &self.tokens[tokens.end.max(tokens.start + 1) - 1]);
        Place { span: first.place.span.to(last.place.span), ..first.place.clone() }
    }

    pub fn problem(&self, tokens: &Tokens, message: impl Into<String>) -> Problem {
        self.place(tokens).problem(message)
    }

    pub fn error(&self, tokens: &Tokens, message: impl Into<String>) -> ReadError {
        self.problem(tokens, message).into()
    }

    /// The error for something that a header might have declared.
    pub fn unknown(&self, tokens: &Tokens, message: String) -> ReadError {
        Problem { help: self.missing_header_help(), ..self.problem(tokens, message) }.into()
    }

    pub fn missing_header_help(&self) -> Option<String> {
        self.missing_headers.first().map(|name| format!("`{name}` was not found; name its folder with `-I`"))
    }

    /// The variable of each mention among `tokens`.
    pub fn mentioned_in(&self, tokens: &Tokens) -> impl Iterator<Item = VariableId> + use<'_> {
        self.mentions.range(tokens.clone()).map(|(_, &variable)| variable)
    }

    /// The variables that `tokens` assign to or take the address of.
    pub fn changed_in(&self, tokens: &Tokens) -> BTreeSet<VariableId> {
        self.changes.range(tokens.clone()).map(|(_, &variable)| variable).collect()
    }

    /// The function `name` with its body, if that is what a call runs.
    pub fn definition(&self, name: &str) -> Option<(&Function, &Stmt)> {
        let function = self.functions.get(name).filter(|function| !function.is_obscure)?;
        Some((function, function.body.as_ref()?))
    }

    /// What `name` does, if it is a function of the library. A prototype of the file has to fit.
    pub fn library_behaviour(&self, name: &str) -> Option<Behaviour> {
        let behaviour = library::behaviour(name, &self.system_headers)?;
        let is_mathematics = behaviour == Behaviour::Mathematics;
        let is_foreign = match self.functions.get(name) {
            Some(own) if own.body.is_some() || own.is_static || own.is_obscure => true,
            Some(own) if is_mathematics => !matches!(own.result.kind, TypeKind::Floating(_)),
            Some(own) => matches!(own.result.kind, TypeKind::Void),
            // Without `<math.h>`, a missing header is free to define it.
            None => is_mathematics && !self.missing_headers.is_empty() && !self.system_headers.contains("math.h"),
        };
        (!is_foreign).then_some(behaviour)
    }

    /// Whether `name` is `min` or the like, and nothing says what that is.
    pub fn is_customary(&self, name: &str) -> bool {
        library::is_customary(name) && !self.functions.contains_key(name)
    }

    /// The members on the way to `name` in a structure, each with the record that it is in. All but the last
    /// are anonymous.
    pub fn member(&self, of_type: &Type, name: &str) -> Option<Vec<(&Record, &Member)>> {
        let TypeKind::Record(number) = of_type.kind else { return None };
        let record = &self.records[number];
        record.members.iter().find_map(|member| match &*member.name {
            "" => Some([vec![(record, member)], self.member(&member.of_type, name)?].concat()),
            own => (own == name).then(|| vec![(record, member)]),
        })
    }

    /// The type of a variable, or of what subscripts and members make of one.
    pub fn type_of(&self, expression: &Expr) -> Option<&Type> {
        match &expression.kind {
            ExprKind::Variable(variable) => Some(&self.variables[*variable].of_type),
            ExprKind::Index(array, _) => self.type_of(array)?.subscripted(),
            ExprKind::Member(record, name) => Some(&self.member(self.type_of(record)?, name)?.last()?.1.of_type),
            _ => None,
        }
    }

    /// Whether a value of this type, or what it points to, holds no further pointer.
    pub fn is_plain(&self, of_type: &Type) -> bool {
        !of_type.has_row_pointers()
            && match of_type.element().kind {
                TypeKind::Record(number) => self.records[number].is_plain,
                TypeKind::Unknown | TypeKind::Function(..) => false,
                _ => true,
            }
    }

    /// Whether it is volatile at some level or in some member.
    pub fn has_volatile(&self, of_type: &Type) -> bool {
        let element = of_type.element();
        of_type.levels().chain([element]).any(|level| level.is_volatile)
            || matches!(element.kind, TypeKind::Record(number) if self.records[number].has_volatile)
    }

    /// The tokens in backquotes, for a message.
    pub fn quoted(&self, tokens: &Tokens) -> String {
        const LONGEST: usize = 40;
        let shown = &self.tokens[tokens.start..tokens.end.min(tokens.start + LONGEST)];
        format!("`{}{}`", spelling(shown), if tokens.len() > LONGEST { " ..." } else { "" })
    }
}
