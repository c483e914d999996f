//! Puts new regions into a file, and keeps every other byte.
//!
//! A region's range is in the decoded text, which has lost a byte-order mark, carriage returns and any
//! bytes that are not UTF-8. But it has the same printable ASCII characters in the same order as the
//! stored file, and a region starts and ends with such a character. So they are counted.

use zpoly_notation::c::{BlockItem, Expression, Layout, printed};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::sorting::Sorting;

use super::Options;
use super::plan::Destination;
use super::region;
use crate::model::{ScheduleOrigin, Scop};
use crate::source::{File, Source};

/// The file that all of `scops` were read from, with their regions written anew. A region in which
/// `optimize` has found nothing to gain stays as it is.
pub fn rewritten_file(scops: &[&Scop], options: Options) -> Result<Vec<u8>> {
    let mut regions = scops.iter().map(|scop| Ok((scop.source_to_rewrite()?, *scop))).collect::<Result<Vec<_>>>()?;
    regions.order_by_key(|(source, _)| source.range.start);
    let Some(file) = regions.first().map(|(source, _)| &*source.file) else {
        return Err(Error::invalid("the list has no SCoP"));
    };
    let is_another = |source: &Source| !std::ptr::eq(&*source.file, file) && source.file.bytes != file.bytes;
    if let Some((other, _)) = regions.iter().find(|(source, _)| is_another(source)) {
        return Err(Error::invalid(format!("the SCoPs are from two files, `{}` and `{}`", file.name, other.file.name)));
    }
    if let Some([_, (again, _)]) = regions.array_windows().find(|[(a, _), (b, _)]| a.range.end > b.range.start) {
        return Err(Error::invalid(format!("the region on line {} is in the list twice", again.line)));
    }
    // No compiler reads UTF-16, so such a file comes back in UTF-8.
    let stored = if is_utf_16(file) { file.text.as_bytes() } else { &file.bytes };
    let line_end = match stored.iter().position(|byte| b"\r\n".contains(byte)).map(|at| &stored[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    };
    let visible: Vec<usize> = (0..stored.len()).filter(|&at| stored[at].is_ascii_graphic()).collect();
    let decoded: Vec<usize> = (0..file.text.len()).filter(|&at| file.text.as_bytes()[at].is_ascii_graphic()).collect();
    let visible_before = |end: usize| decoded.partition_point(|&at| at < end);
    let (mut out, mut copied) = (Vec::new(), 0);
    for (source, scop) in regions {
        if source.range.is_empty() || scop.schedule_origin() == ScheduleOrigin::Kept {
            continue;
        }
        let (first, last) = (visible_before(source.range.start), visible_before(source.range.end) - 1);
        // A name may start with a letter that is not ASCII.
        let letters = stored[copied..visible[first]].iter().rev().take_while(|byte| !byte.is_ascii()).count();
        out.extend_from_slice(&stored[copied..visible[first] - letters]);
        out.extend(replacement(scop, source, options)?.replace('\n', line_end).bytes());
        copied = visible[last] + 1;
    }
    out.extend_from_slice(&stored[copied..]);
    Ok(out)
}

/// The text for the place of a region. It starts and ends in the middle of a line, as the region does.
fn replacement(scop: &Scop, source: &Source, options: Options) -> Result<String> {
    let mut items = region::write(scop, options, Destination::File)?;
    let keeps_lines = source.file.counts_lines;
    items.extend(keeps_lines.then(|| BlockItem::Directive("line", vec![Expression::number(source.last_line)])));
    let text = printed(&items, Layout::Braced { indentation: &source.indentation });
    Ok(if keeps_lines { text.trim_start() } else { text.trim() }.into())
}

fn is_utf_16(file: &File) -> bool {
    file.bytes.starts_with(b"\xff\xfe") || file.bytes.starts_with(b"\xfe\xff")
}
