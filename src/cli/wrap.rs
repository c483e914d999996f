//! Breaks a long result into lines: one disjunct a line, and a long disjunct at its `and`s.
//!
//! Only spaces change, so the wrapped text still reads back as the same value.

/// Wraps `text` to `width` columns. Its first line starts in the column `indent`.
pub fn wrap(text: &str, width: usize, indent: usize) -> String {
    if indent + text.len() <= width || text.contains('\n') {
        return text.into();
    }
    let mut out = String::new();
    let mut column = indent;
    for (margin, line) in lines(text) {
        if !out.is_empty() {
            column = break_line(&mut out, margin);
        }
        fill(&mut out, line, column, margin + 4, width);
    }
    out
}

fn break_line(out: &mut String, margin: usize) -> usize {
    out.push('\n');
    out.extend(std::iter::repeat_n(' ', margin));
    margin
}

/// Cuts the text around braces, after each piece, before each outer `or`, and between the items
/// of a list that follow a literal. Gives each line's margin and text.
fn lines(text: &str) -> Vec<(usize, &str)> {
    let mut lines = Vec::new();
    let (mut start, mut margin) = (0, 0);
    let mut open = Vec::new();
    let mut is_quoted = false;
    for (position, byte) in text.bytes().enumerate() {
        is_quoted ^= byte == b'"';
        let in_braces = open.last() == Some(&b'{');
        let cut = match byte {
            _ if is_quoted => None,
            b'{' if !text[position..].starts_with("{  }") => Some((position + 1, 2)),
            b';' if in_braces => Some((position + 1, 2)),
            b'}' if !text[..position].ends_with("{  ") => Some((position, 0)),
            b',' if text[..position].ends_with('}') && text[position..].contains('{') => Some((position + 1, 1)),
            b' ' if in_braces && text[position..].starts_with(" or ") => Some((position, 4)),
            _ => None,
        };
        match byte {
            b'{' | b'(' | b'[' if !is_quoted => open.push(byte),
            b'}' | b')' | b']' if !is_quoted => drop(open.pop()),
            _ => {}
        }
        if let Some((end, next_margin)) = cut {
            lines.push((margin, text[start..end].trim()));
            (start, margin) = (end, next_margin);
        }
    }
    lines.push((margin, text[start..].trim()));
    lines
}

/// Appends `line`, and goes on at `margin` before an `and`, an `or` or a `:` that would not fit.
fn fill(out: &mut String, line: &str, mut column: usize, margin: usize, width: usize) {
    let is_joint = |&(position, _): &(usize, &str)| {
        [" and ", " or ", " : "].iter().any(|joint| line[position..].starts_with(joint))
    };
    let joints = line.match_indices(' ').filter(is_joint).map(|(position, _)| position);
    let mut start = 0;
    for end in joints.filter(|_| !line.contains('"')).chain([line.len()]) {
        let mut phrase = &line[start..end];
        if start > 0 && column + phrase.len() > width {
            column = break_line(out, margin);
            phrase = phrase.trim_start();
        }
        out.push_str(phrase);
        column += phrase.len();
        start = end;
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::wrap;

    #[test]
    fn a_long_result_has_one_disjunct_a_line() {
        let text = "[n] -> { A[i] : (0 <= i < n and i mod 2 = 0) or i < -5; B[i, j] : 0 <= i < n and 0 <= j < n and i + j >= 17 and n >= 9 }";
        expect![[r#"
            [n] -> {
              A[i] : (0 <= i < n and i mod 2 = 0)
                or i < -5;
              B[i, j] : 0 <= i < n and 0 <= j < n
                  and i + j >= 17 and n >= 9
            }"#]]
        .assert_eq(&wrap(text, 50, 6));
    }

    #[test]
    fn short_results_and_strings_stay_whole() {
        for text in ["{ [1]; [2] }", "\"a long string { with; all the signs } or words and : more\""] {
            assert_eq!(wrap(text, 20, 0), text);
        }
    }
}
