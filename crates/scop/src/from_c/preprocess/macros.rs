//! Defining and expanding macros, by the rules of C17, section 6.10.3.
//!
//! Every token of an expansion gets the place of the whole use of the macro, so that a statement's
//! tokens tell which part of the file it was written as.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use zpoly_notation::interpret::Read;
use zpoly_notation::prose::counted;
use zpoly_sets::budget;

use crate::from_c::token::{Kind, Place, Token, check_count, lines, spelling};

/// How deep the uses of macros may nest in each other's arguments.
const DEEPEST_ARGUMENT: usize = 200;

pub struct Macro {
    /// `None` if it takes no parentheses. The name for `...` comes last.
    parameters: Option<Vec<Rc<str>>>,
    is_variadic: bool,
    pub body: Vec<Token>,
}

/// A use of a macro in the text itself, and not in another's expansion.
pub struct Use {
    pub written: Vec<Token>,
    /// The positions of its expansion in the result.
    pub result: Range<usize>,
    /// The macros that it has taken, its own first.
    pub macros: Vec<Rc<str>>,
}

#[derive(Default)]
pub struct Macros {
    defined: FxHashMap<Rc<str>, Rc<Macro>>,
    /// Those whose expansion is being read. They do not expand again.
    active: Vec<Rc<str>>,
    /// Those that the present [`Use`] has taken.
    taken: Vec<Rc<str>>,
    tokens_made: usize,
    depth: usize,
}

/// What is still to be read, in reverse.
type Input = Vec<Pending>;

enum Pending {
    Token(Token),
    /// The end of the expansion of the last active macro.
    End,
}

impl Macro {
    /// A macro with its name. `tokens` are those after `#define`, which stands at `place`.
    pub fn read(tokens: &[Token], place: &Place) -> Read<(Rc<str>, Rc<Macro>)> {
        let Some((name, mut body)) = tokens.split_first().filter(|(name, _)| name.kind == Kind::Word) else {
            return Err(place.error("a macro needs a name"));
        };
        let (mut parameters, mut is_variadic) = (None, false);
        if body.first().is_some_and(|next| next.is("(") && !next.follows_space) {
            let malformed = || place.error(format!("the parameters of the macro `{}` are malformed", name.text));
            let end = body.iter().position(|token| token.is(")")).ok_or_else(malformed)?;
            let mut names = Vec::new();
            for parameter in body[1..end].split(|token| token.is(",")).filter(|_| end > 1) {
                is_variadic = parameter.last().is_some_and(|last| last.is("..."));
                names.push(match &parameter[..parameter.len() - usize::from(is_variadic)] {
                    [] if is_variadic => "__VA_ARGS__".into(),
                    [name] if name.kind == Kind::Word => name.text.clone(),
                    _ => return Err(malformed()),
                });
            }
            (parameters, body) = (Some(names), &body[end + 1..]);
        }
        Ok((name.text.clone(), Rc::new(Macro { parameters, is_variadic, body: body.to_vec() })))
    }
}

impl Macros {
    pub fn get(&self, name: &str) -> Option<&Rc<Macro>> {
        self.defined.get(name)
    }

    /// Gives the definition that it had.
    pub fn set(&mut self, name: &Rc<str>, definition: Option<Rc<Macro>>) -> Option<Rc<Macro>> {
        match definition {
            Some(definition) => self.defined.insert(name.clone(), definition),
            None => self.defined.remove(name),
        }
    }

    /// Counts `count` more tokens against the limit.
    pub fn charge(&mut self, count: usize, place: &Place) -> Read<()> {
        self.tokens_made += count;
        check_count(self.tokens_made, place)
    }

    pub fn expand(&mut self, tokens: &[Token]) -> Read<(Vec<Token>, Vec<Use>)> {
        let mut input: Input = tokens.iter().rev().cloned().map(Pending::Token).collect();
        let (mut output, mut uses) = (Vec::new(), Vec::new());
        // An empty expansion hands the blank before it on to the next token.
        let mut has_blank = false;
        let (mut read, mut made, outer_macros) = (0, 0, self.active.len());
        loop {
            budget::check()?;
            while input.pop_if(|next| matches!(next, Pending::End)).is_some() {
                self.active.pop();
            }
            if self.depth == 0 && self.active.len() == outer_macros {
                let end = tokens.len() - input.len();
                if !self.taken.is_empty() {
                    let (written, macros) = (tokens[read..end].to_vec(), std::mem::take(&mut self.taken));
                    uses.push(Use { written, result: made..output.len(), macros });
                }
                (read, made) = (end, output.len());
            }
            let Some(mut name) = self.next(&mut input) else { return Ok((output, uses)) };
            name.follows_space |= std::mem::take(&mut has_blank);
            let is_called = || {
                let mut tokens = input.iter().rev().filter(|next| !matches!(next, Pending::End));
                matches!(tokens.next(), Some(Pending::Token(next)) if next.is("("))
            };
            let definition = self.defined.get(&name.text).filter(|_| !name.is_final);
            let Some(definition) = definition.filter(|it| it.parameters.is_none() || is_called()).cloned() else {
                output.push(name);
                continue;
            };
            if !self.taken.contains(&name.text) {
                self.taken.push(name.text.clone());
            }
            let mut place = name.place.clone();
            let arguments = self.arguments(&name, &definition, &mut input, &mut place)?;
            let mut expansion = self.substitute(&definition, &arguments, &place)?;
            expansion.iter_mut().for_each(|token| token.place = place.clone());
            match expansion.first_mut() {
                Some(first) => first.follows_space = name.follows_space,
                None => has_blank = name.follows_space,
            }
            self.active.push(name.text);
            input.push(Pending::End);
            input.extend(expansion.into_iter().rev().map(Pending::Token));
        }
    }

    fn next(&mut self, input: &mut Input) -> Option<Token> {
        loop {
            match input.pop()? {
                Pending::End => _ = self.active.pop(),
                Pending::Token(mut token) => {
                    token.is_final |= token.kind == Kind::Word && self.active.contains(&token.text);
                    return Some(token);
                }
            }
        }
    }

    /// Takes the arguments of a macro off the input, one for each parameter, and extends `place` over them.
    fn arguments(&mut self, name: &Token, of: &Macro, input: &mut Input, place: &mut Place) -> Read<Vec<Vec<Token>>> {
        let Some(parameters) = &of.parameters else { return Ok(Vec::new()) };
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        self.next(input);
        loop {
            let unclosed = || name.place.error(format!("the arguments of the macro `{}` are never closed", name.text));
            let token = self.next(input).ok_or_else(unclosed)?;
            place.span.end = place.span.end.max(token.place.span.end);
            let is_in_rest = of.is_variadic && arguments.len() + 1 == parameters.len();
            if depth == 0 && token.is(")") {
                break;
            } else if depth == 0 && token.is(",") && !is_in_rest {
                arguments.push(std::mem::take(&mut argument));
            } else {
                depth += i32::from(token.is("(")) - i32::from(token.is(")"));
                argument.push(token);
            }
        }
        if !(parameters.is_empty() && arguments.is_empty() && argument.is_empty()) {
            arguments.push(argument);
        }
        if of.is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        if arguments.len() != parameters.len() {
            let (wanted, given) = (counted(parameters.len(), "argument"), arguments.len());
            return Err(place.error(format!("the macro `{}` takes {wanted}, not {given}", name.text)));
        }
        Ok(arguments)
    }

    /// The body of a macro with its arguments put in, and with `#` and `##` applied.
    fn substitute(&mut self, definition: &Macro, arguments: &[Vec<Token>], place: &Place) -> Read<Vec<Token>> {
        let position = |token: &Token| definition.parameters.iter().flatten().position(|name| *name == token.text);
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut body = definition.body.iter().peekable();
        // `operand` is where the left operand of a `##` would start. That operand can be empty.
        let (mut result, mut operand, mut is_pasted) = (Vec::<Token>::new(), 0, false);
        while let Some(token) = body.next() {
            if token.is("##") {
                is_pasted = true;
                continue;
            }
            let is_operand = is_pasted || body.peek().is_some_and(|next| next.is("##"));
            let mut piece = match (position(token), body.peek().and_then(|next| position(next))) {
                (Some(index), _) if is_operand => arguments[index].clone(),
                (Some(index), _) => match &expanded[index] {
                    Some(tokens) => tokens.clone(),
                    None => expanded[index].insert(self.expand_argument(&arguments[index], place)?).clone(),
                },
                (None, Some(index)) if token.is("#") => {
                    body.next();
                    let text = spelling(&arguments[index]).replace('\\', "\\\\").replace('"', "\\\"");
                    vec![token.replaced(Kind::String, &format!("\"{text}\""))]
                }
                (None, _) => vec![token.clone()],
            };
            self.charge(piece.len(), place)?;
            if let Some(first) = piece.first_mut() {
                first.follows_space = token.follows_space;
            }
            if !std::mem::take(&mut is_pasted) {
                operand = result.len();
            } else if definition.is_variadic && result.len() > operand && result[result.len() - 1].is(",") {
                // In GNU C, `, ## __VA_ARGS__` drops the comma if no argument follows.
                result.pop_if(|_| piece.is_empty());
            } else if result.len() > operand && !piece.is_empty() {
                let last = result.len() - 1;
                result[last] = paste(&result[last], &piece.remove(0), place)?;
            }
            result.extend(piece);
        }
        Ok(result)
    }

    fn expand_argument(&mut self, argument: &[Token], place: &Place) -> Read<Vec<Token>> {
        if self.depth == DEEPEST_ARGUMENT {
            return Err(place.error(format!("macros are nested more than {DEEPEST_ARGUMENT} deep")));
        }
        self.charge(argument.len(), place)?;
        self.depth += 1;
        let expanded = self.expand(argument);
        self.depth -= 1;
        Ok(expanded?.0)
    }
}

fn paste(left: &Token, right: &Token, place: &Place) -> Read<Token> {
    let text = format!("{}{}", left.text, right.text);
    match &lines(&text, |_, _| place.clone())?.concat()[..] {
        [token] => Ok(left.replaced(token.kind, &token.text)),
        _ => Err(place.error(format!("`##` joins `{}` and `{}`, which make no token", left.text, right.text))),
    }
}
