//! Printed text that remembers the role of each piece, and the ways to take it apart.

use zpoly_sets::budget;
use zpoly_sets::num::Int;

use super::literal::Literal;
use super::sink::{Group, Role, Sign, Sink, join};

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Phrase {
    text: String,
    /// Together they cover `text`.
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Mark {
    role: Role,
    bytes: usize,
}

impl Phrase {
    /// What `write` writes.
    pub fn of(write: impl FnOnce(&mut Phrase)) -> Phrase {
        let mut phrase = Phrase::default();
        write(&mut phrase);
        phrase
    }

    pub fn joined(separator: Sign, phrases: &[Phrase]) -> Phrase {
        Phrase::of(|out| join(out, separator, phrases, Sink::append))
    }

    pub fn enclosed(&self, group: Group) -> Phrase {
        Phrase::of(|out| {
            out.open(group);
            out.append(self);
            out.close(group);
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn whole(&self) -> Run<'_> {
        Run { text: &self.text, marks: &self.marks }
    }

    /// Keeps the first `length` bytes, whatever groups that leaves open.
    pub fn truncate(&mut self, length: usize) {
        let mut excess = self.text.len() - length;
        self.text.truncate(length);
        while let Some(last) = self.marks.pop_if(|last| last.bytes <= excess) {
            excess -= last.bytes;
        }
        if let Some(last) = self.marks.last_mut() {
            last.bytes -= excess;
        }
    }

    fn mark(&mut self, role: Role, bytes: usize) {
        if self.marks.len() == self.marks.capacity() {
            budget::reserve(2 * size_of_val(&self.marks[..])).unwrap_or_else(budget::abandon);
        }
        self.marks.push(Mark { role, bytes });
    }
}

impl Sink for Phrase {
    fn put(&mut self, role: Role, text: &str) {
        self.text.push_str(text);
        self.mark(role, text.len());
    }

    fn integer(&mut self, value: &Int) {
        let start = self.text.len();
        self.text.integer(value);
        self.mark(Role::Integer, self.text.len() - start);
    }

    fn append(&mut self, phrase: &Phrase) {
        self.text.push_str(&phrase.text);
        self.marks.extend_from_slice(&phrase.marks);
    }

    fn literal(&mut self, literal: Literal) {
        literal.write(self);
    }

    fn bytes(&self) -> usize {
        self.text.len()
    }
}

/// Neighbouring pieces of a [`Phrase`].
#[derive(Clone, Copy)]
pub struct Run<'a> {
    text: &'a str,
    marks: &'a [Mark],
}

/// How deep in the groups of a run it may be cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Outermost,
    Any,
}

impl<'a> Run<'a> {
    pub fn text(self) -> &'a str {
        self.text
    }

    pub fn pieces(self) -> impl Iterator<Item = (Role, &'a str)> {
        self.marks.iter().scan(self.text, |rest, mark| {
            let piece;
            (piece, *rest) = rest.split_at(mark.bytes);
            Some((mark.role, piece))
        })
    }

    /// The role of its first piece.
    pub fn role(self) -> Option<Role> {
        self.marks.first().map(|mark| mark.role)
    }

    /// Its pieces and its outermost groups, each as a run.
    pub fn parts(self) -> impl Iterator<Item = Run<'a>> {
        self.cut(&[], None)
    }

    /// Cuts it before each of the `signs`. No part is empty.
    pub fn cut_before(self, signs: &'a [Sign], depth: Depth) -> impl Iterator<Item = Run<'a>> {
        self.cut(signs, Some(depth))
    }

    /// What stands between its outermost `separator`s.
    pub fn items(self, separator: &'a Sign) -> impl Iterator<Item = Run<'a>> {
        self.cut_before(std::slice::from_ref(separator), Depth::Outermost).map(|item| item.without(*separator))
    }

    /// The run without its first piece, if that is `sign`.
    pub fn without(self, sign: Sign) -> Run<'a> {
        self.split_at(usize::from(self.role() == Some(Role::Sign(sign)))).1
    }

    /// What stands inside the brackets of a run that is one group.
    pub fn inside(self) -> Run<'a> {
        let [first, marks @ .., last] = self.marks else { return self };
        Run { text: &self.text[first.bytes..self.text.len() - last.bytes], marks }
    }

    /// The inside of its first outermost `group`.
    pub fn find(self, group: Group) -> Option<Run<'a>> {
        self.parts().find(|part| part.role() == Some(Role::Open(group))).map(Run::inside)
    }

    fn split_at(self, pieces: usize) -> (Run<'a>, Run<'a>) {
        let (head, tail) = self.marks.split_at(pieces);
        let (before, after) = self.text.split_at(head.iter().map(|mark| mark.bytes).sum());
        (Run { text: before, marks: head }, Run { text: after, marks: tail })
    }

    /// Without a `depth`, it cuts wherever no group is open.
    fn cut(mut self, signs: &'a [Sign], depth: Option<Depth>) -> impl Iterator<Item = Run<'a>> {
        std::iter::from_fn(move || {
            budget::checkpoint();
            let mut open_groups = 0;
            let end = self.marks.windows(2).position(|pair| {
                open_groups += match pair[0].role {
                    Role::Open(_) => 1,
                    Role::Close(_) => -1,
                    _ => 0_isize,
                };
                let is_joint = depth.is_none() || matches!(pair[1].role, Role::Sign(sign) if signs.contains(&sign));
                is_joint && (open_groups == 0 || depth == Some(Depth::Any))
            });
            let part;
            (part, self) = self.split_at(end.map_or(self.marks.len(), |last| last + 1));
            (!part.marks.is_empty()).then_some(part)
        })
    }
}
