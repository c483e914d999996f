//! The forms are pinned as a user would ask for them. `docs/output.md` pins the everyday ones.

mod cute;
mod drawings;
mod expressions;
mod formats;
mod mlir;
mod plots;
mod readable;
mod tables;

use expect_test::Expect;
use zpoly_sets::error::Result;

use super::{Format, Style, render};
use crate::eval::{Evaluator, Frontend, Message, Script, Value};

/// Collects results and messages.
struct Screen {
    style: Style,
    text: String,
}

impl Frontend for Screen {
    fn show(&mut self, value: &Value, _: Option<&str>) -> Result<()> {
        self.text += &(self.file_contents(value)? + "\n");
        Ok(())
    }

    fn file_contents(&self, value: &Value) -> Result<String> {
        render(value, self.style)
    }

    fn report(&mut self, message: Message) {
        self.text += &format!("error: {}\n", message.text);
        self.text.extend(message.help.map(|help| format!("  help: {help}\n")));
    }
}

pub fn printed(style: Style, script: &str) -> String {
    let mut screen = Screen { style, text: String::new() };
    let _ = Evaluator::new(true).run(Script::named("test"), &mut script.as_bytes(), &mut screen).unwrap();
    screen.text
}

pub fn format(format: Format) -> Style {
    Style { format, ..Style::default() }
}

fn width(columns: usize) -> Style {
    Style { width: Some(columns), ..Style::default() }
}

#[track_caller]
fn check(style: Style, script: &str, expected: Expect) {
    expected.assert_eq(&printed(style, script));
}

/// A condition on `i` and `j` within `-4..=4`, with strides, floors and a disjunction, and its points.
fn random_set(random: &mut fastrand::Rng) -> (String, Vec<[i64; 2]>) {
    let mut numbers = || [0; 4].map(|_| random.i64(-3..=3));
    let ([a, b, c, d], [e, f, g, h]) = (numbers(), numbers());
    let (m, k) = (d.abs() + 2, h.abs() + 2);
    let text =
        format!("-4 <= i, j <= 4 and ((({a}i + {b}j) mod {m} = 1 and i >= {c}) or {e}j + floor(({f}i + j)/{k}) > {g})");
    let holds =
        |&[i, j]: &[i64; 2]| (a * i + b * j).rem_euclid(m) == 1 && i >= c || e * j + (f * i + j).div_euclid(k) > g;
    (text, (-4..=4).flat_map(|i| (-4..=4).map(move |j| [i, j])).filter(holds).collect())
}
