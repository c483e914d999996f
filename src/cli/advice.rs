//! The core's advice names options of the command line. In a session, it names the commands that do the same.

const AT_THE_PROMPT: [(&str, &str); 5] = [
    ("`--format csv` gives", "`:view csv` gives"),
    ("`--format table` shows", "`:view table` shows"),
    ("its folder with `-I`", "its folder with `:include FOLDER`"),
    (
        "`--timeout` sets the limit",
        "to change the limit, `:save` the variables and start zpoly with another `--timeout`",
    ),
    ("`--max-memory` sets the limit", "`:delete NAME` frees memory; for more, start zpoly with another `--max-memory`"),
];

pub fn at_the_prompt(text: &str) -> String {
    AT_THE_PROMPT.iter().fold(text.into(), |text, (option, command)| text.replace(option, command))
}
