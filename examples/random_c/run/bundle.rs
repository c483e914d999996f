//! Joins several programs into one file, since starting a compiler and a linker costs more than compiling a program.
//!
//! The programs have different names at file scope. The bundle restores each macro that a program defines, so none
//! reaches the next. Its `main` runs the program whose position is its argument.

use std::collections::BTreeSet;

use super::compiler::HIDDEN_HEADER;

pub struct Member<'a> {
    pub file: String,
    pub text: &'a str,
    /// Each starts with `-D`.
    pub definitions: &'a [String],
}

pub fn bundle(members: &[Member]) -> String {
    // System headers come first, or their macros would be restored away while their include guards stay.
    let includes = members.iter().flat_map(|member| member.text.lines()).filter(|line| line.starts_with("#include <"));
    let includes: BTreeSet<&str> = includes.filter(|line| !line.contains(HIDDEN_HEADER.0)).collect();
    let mut lines: Vec<String> = includes.into_iter().map(String::from).collect();
    for (position, member) in members.iter().enumerate() {
        let mut prelude = format!("#define main main_{position}\n");
        for flag in member.definitions {
            let definition = flag.strip_prefix("-D").expect("a program with other flags is compiled alone");
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            prelude += &format!("#define {name} {value}\n");
        }
        let macros: BTreeSet<&str> =
            [&prelude, member.text, HIDDEN_HEADER.1].into_iter().flat_map(defined_in).collect();
        lines.extend(macros.iter().map(|name| format!("#pragma push_macro(\"{name}\")")));
        lines.push(format!("{prelude}#include \"{}\"", member.file));
        lines.extend(macros.iter().map(|name| format!("#pragma pop_macro(\"{name}\")")));
    }
    let mains: Vec<String> = (0..members.len()).map(|position| format!("main_{position}")).collect();
    lines.push(format!("int (*mains[])(void) = {{ {} }};", mains.join(", ")));
    lines.push(
        "int atoi(const char *);\nint main(int count, char **words) { return mains[atoi(words[1])](); }\n".into(),
    );
    lines.join("\n")
}

fn defined_in(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let definition = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("define ")?;
        definition.split([' ', '(']).next()
    })
}
