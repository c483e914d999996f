//! Reads the affine maps and sets in a text of MLIR, and Triton's layouts.

use rustc_hash::FxHashMap;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::{Conjunct, Name, Relation, Space, Tuple, Union};

use super::names::ours;
use crate::mistakes::{expected, first_word, parse_checked};
use crate::print::names::Names;
use crate::triton::{self, Field};

const LAYOUTS: &str = "zpoly reads `#ttg.linear`, `#ttg.shared_linear` and `#ttg.blocked`";

#[derive(pest_derive::Parser)]
#[grammar = "mlir/grammar.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Whether a file is MLIR, by its name or by how its first line of code starts.
pub fn is_mlir(file_name: &str, text: &str) -> bool {
    let code = text.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with("//"));
    let start = code.unwrap_or_default().trim_start_matches('[');
    // Triton's files start with lines such as `#blocked = #ttg.blocked<...>`.
    let value = start.split_once(" = ").filter(|(alias, _)| !alias.contains(' ')).map_or(start, |(_, value)| value);
    [".mlir", ".ttgir"].iter().any(|extension| file_name.to_lowercase().ends_with(extension))
        || ["affine_map<", "affine_set<"].iter().any(|word| start.starts_with(word))
        || ["#ttg.", "#triton_gpu."].iter().any(|word| value.starts_with(word))
}

/// The maps and sets in `text`, in their order. There is at least one.
pub fn read(text: &str) -> Result<Vec<Union>> {
    let whole = parse_checked::<Grammar, _>(Rule::text, text, "the MLIR", mistake)?;
    let (mut values, mut unread) = (Vec::new(), None);
    for pair in whole.flat_map(Pair::into_inner) {
        match pair.as_rule() {
            Rule::EOI => {}
            Rule::other_layout => unread = unread.or(Some(pair)),
            Rule::layout => values.push(layout(&pair)?),
            _ => values.push(attribute(&pair)?),
        }
    }
    match unread {
        _ if !values.is_empty() => Ok(values),
        Some(pair) => {
            let kind = pair.as_str().split('<').next().unwrap_or_default();
            Err(placed(&pair, format!("`{kind}` is not supported")).with_help(LAYOUTS))
        }
        None => Err(Error::invalid("the MLIR has no `affine_map<...>` or `affine_set<...>`, and no layout of Triton")
            .with_help("write one as MLIR does: affine_map<(d0)[s0] -> (d0 floordiv 4 + s0)>")),
    }
}

/// The one layout of Triton in `text`.
pub fn read_layout(text: &str) -> Result<Union> {
    let whole = parse_checked::<Grammar, _>(Rule::text, text, "the MLIR", mistake)?;
    match &Vec::from_iter(whole.flatten().filter(|pair| pair.as_rule() == Rule::layout))[..] {
        [only] => layout(only),
        all => {
            Err(Error::invalid(format!("expected one layout of Triton, but found {}", all.len())).with_help(LAYOUTS))
        }
    }
}

/// An error about `pair`, which names its line if the text has several.
fn placed(pair: &Pair, message: String) -> Error {
    let line = pair.get_input().contains('\n').then(|| format!("line {}: ", pair.line_col().0));
    Error::invalid(line.unwrap_or_default() + &message)
}

fn mistake(pair: &Pair) -> Option<Error> {
    let wanted = match pair.as_rule() {
        Rule::no_name => "a name",
        Rule::no_operand => "a name or a number",
        Rule::no_arrow => "`->`",
        Rule::no_colon => "`:`",
        Rule::no_comparison => "`>=`, `<=` or `==`",
        Rule::no_opening => "`(`",
        Rule::no_closing => "`)`",
        Rule::no_comma => "`,` or `)`",
        Rule::no_bracket => "`,` or `]`",
        Rule::no_brace => "`,` or `}`",
        Rule::no_fields => "`{`",
        Rule::no_equals => "`=`",
        Rule::no_list => "`[`",
        Rule::no_number => "a number from 0 up",
        Rule::no_close => "`>`",
        Rule::no_end => "nothing more",
        _ => return None,
    };
    let before = pair.get_input()[..pair.as_span().start()].trim_end().lines().last().unwrap_or_default();
    let found = first_word(pair.as_str());
    let error = placed(pair, expected(wanted, before, found));
    Some(if found == "/" || found == "%" {
        error.with_help("MLIR writes `floordiv`, `ceildiv` and `mod`")
    } else {
        error
    })
}

fn part<'a>(pair: &Pair<'a>, rule: Rule) -> Option<Pair<'a>> {
    pair.clone().into_inner().find(|part| part.as_rule() == rule)
}

fn items<'a>(pair: &Pair<'a>, rule: Rule) -> Vec<Pair<'a>> {
    part(pair, rule).into_iter().flat_map(Pair::into_inner).collect()
}

fn all<'a>(pair: &Pair<'a>, rule: Rule) -> Vec<Pair<'a>> {
    pair.clone().into_inner().filter(|part| part.as_rule() == rule).collect()
}

/// A literal, which has no sign.
fn magnitude(pair: &Pair) -> Result<u64> {
    let text = pair.as_str();
    let value = text.strip_prefix("0x").map_or(text.parse(), |digits| u64::from_str_radix(digits, 16));
    let value = value.ok().filter(|&value| value <= i64::MIN.unsigned_abs());
    value.ok_or_else(|| placed(pair, format!("`{text}` does not fit in MLIR's 64 bits")))
}

fn layout(pair: &Pair) -> Result<Union> {
    let numbers = |list: &Pair| all(list, Rule::integer).iter().map(magnitude).collect::<Result<Vec<_>>>();
    let mut fields = Vec::new();
    for field in all(pair, Rule::field) {
        budget::check()?;
        let lists = all(&field, Rule::basis).iter().map(numbers).collect::<Result<_>>()?;
        fields.push(Field { name: all(&field, Rule::name)[0].as_str(), numbers: numbers(&field)?, lists });
    }
    let kind = all(pair, Rule::kind)[0].as_str();
    triton::read(kind, &fields).map_err(|cause| placed(pair, format!("the `{kind}` {cause}")))
}

fn attribute(pair: &Pair) -> Result<Union> {
    let (symbols, dimensions) = (items(pair, Rule::symbols), items(pair, Rule::dimensions));
    let results = items(pair, Rule::results);
    let first_output = symbols.len() + dimensions.len();
    let mut scope = Scope { columns: FxHashMap::default(), set: Conjunct::universe(first_output + results.len()) };
    for (column, name) in symbols.iter().chain(&dimensions).enumerate() {
        if scope.columns.insert(name.as_str(), column).is_some() {
            return Err(placed(name, format!("`{}` is declared twice", name.as_str())));
        }
    }
    for (column, result) in (first_output..).zip(&results) {
        let value = scope.value(result)?;
        scope.set.add_equality(Row::var(column) - value);
    }
    items(pair, Rule::constraints).iter().try_for_each(|constraint| scope.constrain(constraint))?;

    let mut params = our_names(symbols.iter().chain(&dimensions));
    let tuple = Tuple::flat(None, params.split_off(symbols.len()).into_iter().map(Some).collect());
    let space = match part(pair, Rule::results) {
        Some(_) => Space::map(tuple, Tuple::flat(None, vec![None; results.len()])),
        None => Space::set(tuple),
    };
    let relation = Relation::new(space, params.len(), scope.set.simplified().into_iter().collect());
    let union = Union::new(params.into(), vec![relation]);
    part(pair, Rule::set).map_or(Ok(union.clone()), |domain| union.intersect_domain(&attribute(&domain)?))
}

/// Names that read back: without `$` and `.`, and with a prime where one is a keyword or would be there twice.
fn our_names<'a>(names: impl Iterator<Item = &'a Pair<'a>>) -> Vec<Name> {
    let variables = names.map(|name| Some(ours(name.as_str()).into())).collect();
    let space = Space::set(Tuple::flat(None, variables));
    let names = Names::new(&[], &space);
    (0..names.dims()).map(|column| names.get(column).into()).collect()
}

struct Scope<'a> {
    columns: FxHashMap<&'a str, usize>,
    set: Conjunct,
}

impl Scope<'_> {
    fn constrain(&mut self, constraint: &Pair) -> Result<()> {
        let parts: Vec<Pair> = constraint.clone().into_inner().collect();
        let excess = self.value(&parts[0])? - self.value(&parts[2])?;
        match parts[1].as_str() {
            ">=" => self.set.add_inequality(excess),
            "<=" => self.set.add_inequality(-excess),
            _ => self.set.add_equality(excess),
        }
        Ok(())
    }

    fn value(&mut self, pair: &Pair) -> Result<Row> {
        budget::check()?;
        let (text, parts) = (pair.as_str(), pair.clone().into_inner().collect::<Vec<_>>());
        match pair.as_rule() {
            Rule::integer => Ok(Row::constant(magnitude(pair)?.into())),
            Rule::name => match self.columns.get(text) {
                Some(&column) => Ok(Row::var(column)),
                None => Err(placed(pair, format!("`{text}` is neither a dimension nor a symbol"))),
            },
            Rule::signed => {
                let signs = parts.len() - 1;
                self.value(&parts[signs]).map(|value| if signs % 2 == 1 { -value } else { value })
            }
            _ => parts[1..].chunks(2).try_fold(self.value(&parts[0])?, |left, step| {
                let right = self.value(&step[1])?;
                let text = text[..step[1].as_span().end() - pair.as_span().start()].trim_end();
                self.operation(left, step[0].as_str(), right).map_err(|cause| placed(pair, format!("`{text}` {cause}")))
            }),
        }
    }

    /// Fails with what is wrong with the operation.
    fn operation(&mut self, left: Row, operator: &str, right: Row) -> Result<Row, &'static str> {
        let divisor = right.offset();
        let sign = Int::from(i64::from(divisor.signum()));
        match operator {
            "+" => Ok(left + right),
            "-" => Ok(left - right),
            "*" if left.is_constant() => Ok(right.scaled(&left.offset())),
            "*" if right.is_constant() => Ok(left.scaled(&right.offset())),
            "*" => Err("is not affine: one factor has to be a constant"),
            _ if !right.is_constant() => Err("is not affine: the divisor has to be a constant"),
            _ if divisor.is_zero() => Err("divides by 0"),
            "floordiv" => Ok(self.set.floor_of(left.scaled(&sign), divisor.abs())),
            "ceildiv" => Ok(-self.set.floor_of(left.scaled(&-sign), divisor.abs())),
            _ if divisor.is_negative() => Err("has a negative modulus, which MLIR leaves undefined"),
            _ => Ok(&left - self.set.floor_of(left.clone(), divisor.clone()).scaled(&divisor)),
        }
    }
}
