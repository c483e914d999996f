//! A subscript that is pasted from a kernel, as a map.
//!
//! The text becomes the body of a function whose parameters are the variables of a set. So macros, casts, declarations
//! and the conversions between integers mean what they mean in a file.

use std::path::Path;
use std::slice::from_ref;

use zpoly_notation::ReadError;
use zpoly_notation::interpret::Read;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;
use zpoly_sets::set::{Conjunct, Name, Relation, Space, Tuple, Union, without_existentials};
use zpoly_sets::solve::digits::respelled_in_digits;
use zpoly_sets::solve::{Context, FunctionPiece};

use super::affine::{Bindings, NotAffine, Solver, Term, Translator, Value};
use super::options::Corners;
use super::program::Program;
use super::syntax::{Stmt, StmtKind};
use super::token::{Kind, Token, Tokens, after_bracket, keyword, spelling};
use super::types::IntegerType;
use super::{Options, parse, preprocess};

/// The function around the text.
const FUNCTION: &str = "__zpoly_index";

/// What CUDA and C++ add to C, as far as subscripts use it.
const PRELUDE: &str =
    "#define constexpr const\n#define warpSize 32\ntypedef unsigned uint; typedef unsigned short ushort;";

/// The structures of CUDA whose members are `unsigned`. A set has `threadIdx_x` for `threadIdx.x`.
const BUILT_INS: [&str; 4] = ["threadIdx", "blockIdx", "blockDim", "gridDim"];

/// The map from each element of `set` to the value of `text`.
pub fn index_map(set: &Union, text: &str) -> Result<Union> {
    if text.contains("//") {
        return Err(Error::invalid("`//` starts a comment in C, and divides in Python")
            .with_help("remove the comment, or write `/`, which rounds towards zero"));
    }
    let mut parts = Vec::new();
    for part in set.with_empty_parts().parts() {
        let input = part.space().output().cloned().unwrap_or_else(|| Tuple::flat(None, Vec::new()));
        let names = set.params().iter().cloned().map(Some).chain(input.variables().iter().cloned());
        let domain = without_existentials(part.disjuncts())?;
        let term = term(&variables(&names.collect::<Vec<_>>(), &domain)?, text).map_err(unplaced)?;
        let space = Space::map(input, Tuple::flat(None, vec![None]));
        parts.push(Relation::new(space, set.params().len(), graph(&term, domain)?));
    }
    Ok(set.with_parts(parts))
}

/// The messages quote the text, so they need no place in it.
fn unplaced(error: ReadError) -> Error {
    match error {
        ReadError::Engine(error) => error,
        ReadError::Problem(problem) => problem.help.into_iter().fold(Error::invalid(problem.message), Error::with_help),
    }
}

fn graph(term: &Term, domain: Vec<Conjunct>) -> Result<Vec<Conjunct>> {
    // Without parameters of its own, the solver assumes nothing about their sizes.
    let (mut solver, mut graph) = (Solver::new(Vec::new(), Corners::Cover, 0), Vec::new());
    for set in domain {
        for (mut domain, value) in solver.cases(term, set)? {
            let value = respelled_in_digits(&mut domain, value)?;
            graph.extend(FunctionPiece { domain, values: vec![value] }.graph());
        }
    }
    Ok(graph)
}

struct Variable {
    name: Name,
    /// How C spells its type.
    of_type: &'static str,
    /// Its column, or the one value that it has.
    value: Row,
}

/// The columns that have names in C. Each is an `int`, unless it is built into CUDA or the set bounds it past that range.
fn variables(names: &[Option<Name>], domain: &[Conjunct]) -> Result<Vec<Variable>> {
    let mut variables: Vec<Variable> = Vec::new();
    for (column, name) in names.iter().enumerate() {
        let Some(name) = name.as_ref().filter(|name| !name.contains('\'') && keyword(name).is_none()) else { continue };
        let mut ends = Vec::new();
        for set in domain {
            let Some(mut context) = Context::new(set)? else { continue };
            ends.push(context.minimum(&Row::var(column))?);
            ends.push(context.minimum(&-Row::var(column))?.map(|negated| -negated));
        }
        let fits = |of_type: IntegerType| ends.iter().flatten().all(|end| of_type.wrapped(end) == *end);
        let is_built_in = name.split_once('_').is_some_and(|(stem, member)| is_built_in(stem, member));
        let (of_type, fits) = match (is_built_in, fits(IntegerType::INT)) {
            (true, _) => ("unsigned", fits(IntegerType { is_signed: false, ..IntegerType::INT })),
            (false, true) => ("int", true),
            (false, false) => ("long", fits(IntegerType::LONG)),
        };
        if !fits {
            return Err(Error::invalid(format!(
                "the set has values of `{name}` that do not fit its type, `{of_type}`"
            )));
        }
        let only = ends.first().cloned().flatten().filter(|first| ends.iter().all(|end| end.as_ref() == Some(first)));
        // A variable of the set hides a parameter.
        variables.retain(|earlier| earlier.name != *name);
        variables.push(Variable { name: name.clone(), of_type, value: only.map_or(Row::var(column), Row::constant) });
    }
    Ok(variables)
}

fn is_built_in(structure: &str, member: &str) -> bool {
    BUILT_INS.contains(&structure) && matches!(member, "x" | "y" | "z")
}

fn parsed(variables: &[Variable], text: &str) -> Read<Program> {
    let parameters = Vec::from_iter(variables.iter().map(|it| format!("{} {}", it.of_type, it.name))).join(", ");
    let source = format!("{PRELUDE}\nvoid {FUNCTION}({parameters}) {{\n{text}\n;}}");
    let no_file = |_: &Path| Err(std::io::ErrorKind::NotFound.into());
    let tokens = preprocess::preprocess(Path::new("the expression"), &source, &Options::default(), &no_file)?.tokens;
    parse::parse(Program { tokens: as_c(&tokens), ..Program::default() }, &[])
}

/// The tokens with `threadIdx.x` as one name, and with the casts of C++ as those of C.
fn as_c(tokens: &[Token]) -> Vec<Token> {
    let mut output = Vec::new();
    // Where the operands of casts end.
    let mut ends = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let sign = |text| Token { follows_space: false, ..token.replaced(Kind::Punctuator, text) };
        if let [_, dot, member, ..] = &tokens[at..]
            && dot.is(".")
            && is_built_in(&token.text, &member.text)
        {
            output.push(token.replaced(Kind::Word, &format!("{}_{}", token.text, member.text)));
            at += 3;
        } else if let Some((of_type, operand)) = cast_at(tokens, at) {
            output.extend([token.replaced(Kind::Punctuator, "("), sign("(")]);
            output.extend_from_slice(of_type);
            output.push(sign(")"));
            ends.push(after_bracket(tokens, operand));
            at = operand;
        } else {
            // The grammar would take the statement `a * b;` for the declaration of a pointer.
            let is_product = token.is_word() && tokens.get(at + 1).is_some_and(|next| next.is("*"));
            output.extend(
                (is_product && at > 0 && tokens[at - 1].is_any(&["{", ";"]))
                    .then(|| token.replaced(Kind::Word, "return")),
            );
            output.push(token.clone());
            at += 1;
            output.extend(ends.pop_if(|end| *end == at).map(|_| sign(")")));
        }
    }
    output
}

/// The type of a `static_cast<int>(x)` or an `int(x)` that starts at a position, and the position of its `(`.
fn cast_at(tokens: &[Token], at: usize) -> Option<(&[Token], usize)> {
    let (of_type, operand) = match &tokens[at..] {
        [cast, open, rest @ ..] if cast.is("static_cast") && open.is("<") => {
            let length = rest.iter().position(|token| !token.is_word()).filter(|&end| rest[end].is(">"))?;
            (&rest[..length], at + length + 3)
        }
        [word, ..] if word.is_any(&["int", "unsigned", "long", "short", "uint"]) || word.text.ends_with("_t") => {
            (from_ref(word), at + 1)
        }
        _ => return None,
    };
    tokens.get(operand)?.is("(").then_some((of_type, operand))
}

/// The value of `text`: an expression, before which declarations may stand.
fn term(variables: &[Variable], text: &str) -> Read<Term> {
    let program = parsed(variables, text)?;
    let (function, statements) = match program.definition(FUNCTION) {
        Some((function, Stmt { kind: StmtKind::Block(statements), tokens, .. }))
            if tokens.end == program.tokens.len() =>
        {
            (function, statements)
        }
        _ => return Err(no_expression(text)),
    };
    let mut bindings = Bindings::default();
    for (&parameter, variable) in function.parameters.iter().zip(variables) {
        let of_type = program.variables[parameter].of_type.integer().expect("the parameters are integers");
        bindings.insert(parameter, Value::new(variable.value.clone().into(), of_type));
    }
    let is_blank = |statement: &&Stmt| matches!(&statement.kind, StmtKind::Block(inner) if inner.is_empty());
    let statements = Vec::from_iter(statements.iter().filter(|statement| !is_blank(statement)));
    let refusal = |obstacle: NotAffine| refusal(&program, variables, &obstacle);
    for (position, statement) in statements.iter().enumerate() {
        let is_last = position + 1 == statements.len();
        match &statement.kind {
            StmtKind::Expression(value) | StmtKind::Return(Some(value)) if is_last => {
                let translator = Translator::new(&program, &bindings, 0).taking_bits();
                return translator.term(value).map_err(refusal);
            }
            StmtKind::Declaration(declared) => {
                let mut last = None;
                for (variable, initializer) in declared {
                    let of_type = program.variables[*variable].of_type.integer();
                    let (of_type, value) =
                        of_type.zip(initializer.as_ref()).ok_or_else(|| no_integer(&program, statement))?;
                    let value = Translator::new(&program, &bindings, 0).taking_bits().assigned(value, of_type);
                    last = Some(value.map_err(refusal)?);
                    bindings.extend(last.clone().map(|value| (*variable, value)));
                }
                if let Some(term) = last.filter(|_| is_last).and_then(Value::exact) {
                    return Ok(term);
                }
            }
            _ => break,
        }
    }
    Err(no_expression(text))
}

fn quoted(program: &Program, tokens: &Tokens) -> String {
    format!("`{}`", spelling(&program.tokens[tokens.clone()]))
}

fn no_expression(text: &str) -> ReadError {
    Error::invalid(format!("`{}` is no expression of C", text.trim()))
        .with_help(
            "paste one subscript, such as `row * 64 + (col ^ row)`; declarations of integers may stand before it",
        )
        .into()
}

fn no_integer(program: &Program, declaration: &Stmt) -> ReadError {
    Error::invalid(format!(
        "{} has to give a value to an integer of a known type",
        quoted(program, &declaration.tokens)
    ))
    .into()
}

fn refusal(program: &Program, variables: &[Variable], NotAffine { tokens, cause }: &NotAffine) -> ReadError {
    let text = quoted(program, tokens);
    let error = Error::invalid(format!("{text} {cause}"));
    let own = program.tokens[tokens.clone()].iter().zip(tokens.clone());
    let unknown = own.filter(|(_, at)| program.undeclared.contains(at)).map(|(token, _)| &*token.text).next();
    match unknown {
        _ if *cause == "is read from memory" => error.with_help("paste only what stands between the brackets"),
        Some(name) => {
            let names = Vec::from_iter(variables.iter().map(|variable| format!("`{}`", variable.name)));
            let known = if names.is_empty() { "none with a name".into() } else { names.join(", ") };
            Error::invalid(format!("`{name}` is no variable of the set, which has {known}"))
                .with_help(format!("add it to the set, or give it a value first, as in \"int {name} = 8; ...\""))
        }
        None => error,
    }
    .into()
}
