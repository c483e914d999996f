//! Tells the commands in an input from its statements.

use zpoly_notation::is_unfinished;
use zpoly_notation::pasted::{starts_listing, unnumbered};

use crate::eval::Variables;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request<'a> {
    Command { name: &'a str, argument: &'a str },
    Statements(&'a str),
}

/// A pasted input may hold commands, each on a line between two statements.
pub fn requests<'a>(input: &'a str, variables: &Variables) -> Vec<Request<'a>> {
    let (mut requests, mut start, mut end) = (Vec::new(), 0, 0);
    for line in input.split_inclusive('\n') {
        let (statements, rest) = (&input[start..end], &input[end..]);
        end += line.len();
        let Some((name, argument)) = command(line, variables).filter(|_| !is_unfinished(statements)) else { continue };
        requests.extend((!statements.trim().is_empty()).then_some(Request::Statements(statements)));
        if name == "time" && !argument.is_empty() {
            // The statements that it times may take several lines.
            let argument = rest.split_once(name).map_or(argument, |(_, argument)| argument.trim_start());
            requests.push(Request::Command { name, argument });
            return requests;
        }
        requests.push(Request::Command { name, argument });
        start = end;
    }
    requests.extend((!input[start..].trim().is_empty()).then_some(Request::Statements(&input[start..])));
    requests
}

/// Whether Enter asks for another line. After two empty lines it does not, so that a stray bracket
/// gets its message.
pub fn goes_on(input: &str, variables: &Variables) -> bool {
    let listed = starts_listing(input).then(|| unnumbered(input).ok()).flatten().flatten();
    match requests(listed.as_ref().map_or(input, |listed| &listed.text), variables).last() {
        _ if input.ends_with("\n\n") => false,
        Some(Request::Statements(text) | Request::Command { name: "time", argument: text }) => is_unfinished(text),
        _ => false,
    }
}

/// The command's name and argument, if the line is one. A harmless one needs no `:`, and may be
/// written as in other languages: `exit()`, `help(lexmin)`, `?lexmin`, `lexmin?`.
fn command<'a>(line: &'a str, variables: &Variables) -> Option<(&'a str, &'a str)> {
    let line = line.trim().trim_end_matches(';').trim_end();
    if let Some(command) = line.strip_prefix(':').filter(|command| !command.starts_with('=')) {
        let (name, argument) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
        return Some((name, argument.trim()));
    }
    let topic = line.trim_matches('?').trim();
    // Inside a literal or a comment, a `?` asks for no help.
    if line.starts_with('?') || line.ends_with('?') && !topic.contains(['{', '<', '#', '"', ';']) {
        return Some(("help", topic));
    }
    let (name, argument) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
    let argument = argument.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(argument).trim();
    match name {
        _ if variables.knows(name) || argument.contains(":=") => None,
        "help" => Some((name, argument)),
        "quit" | "exit" | "vars" if argument.is_empty() => Some((name, "")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_a_line_between_statements() {
        let input = "1;\nlexmin?\n{ [i] -> [i > 0 ?\n1\n: 0] } # why?\n:vars\n:time 1 +\n2";
        let expected = [
            Request::Statements("1;\n"),
            Request::Command { name: "help", argument: "lexmin" },
            Request::Statements("{ [i] -> [i > 0 ?\n1\n: 0] } # why?\n"),
            Request::Command { name: "vars", argument: "" },
            Request::Command { name: "time", argument: "1 +\n2" },
        ];
        assert_eq!(requests(input, &Variables::default()), expected);
    }
}
