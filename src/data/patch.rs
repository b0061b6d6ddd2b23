//! Changes the values in a file that differ, and leaves its comments and layout alone.

use std::ops::Range;

use super::{Node, Value};

/// Text that replaces a stretch of the file.
type Splice = (Range<usize>, String);

/// Rewrites the file that holds `written`, so that what read as `old` reads as `new`. `written`
/// may lack fields that `old` has, inherited or by default.
pub(crate) fn patch(written: &Node, old: &Node, new: &Node) -> String {
    let mut splices = Vec::new();
    diff(written, old, new, &mut splices);
    splices.sort_by_key(|(range, _)| range.start);
    let mut text = written.span.source.text.clone();
    for (range, replacement) in splices.into_iter().rev() {
        text.replace_range(range, &replacement);
    }
    text
}

fn text_of(node: &Node) -> &str {
    &node.span.source.text[node.span.bytes.clone()]
}

fn diff(written: &Node, old: &Node, new: &Node, splices: &mut Vec<Splice>) {
    match (&written.value, &old.value, &new.value) {
        _ if text_of(old) == text_of(new) => {}
        (Value::Fields(..), Value::Fields(old_name, _), Value::Fields(name, fields)) if old_name == name => {
            let mut added = Vec::new();
            for field in fields {
                match (written.child(&field.key), old.child(&field.key)) {
                    (Some(own), Some(before)) => diff(own, before, &field.node, splices),
                    (Some(own), None) => splices.push((own.span.bytes.clone(), text_of(&field.node).into())),
                    (None, Some(before)) if text_of(before) == text_of(&field.node) => {}
                    (None, _) => added.push(format!("{}: {}", field.key, text_of(&field.node))),
                }
            }
            for gone in old.fields().iter().filter(|field| new.child(&field.key).is_none()) {
                match written.child(&gone.key) {
                    Some(own) => splices.push((own.span.bytes.clone(), "None".into())),
                    None => added.push(format!("{}: None", gone.key)),
                }
            }
            add_fields(written, &added, splices);
        }
        (Value::Items(_, own), Value::Items(old_name, before), Value::Items(name, after))
            if old_name == name && own.len() == before.len() && !own.is_empty() && !after.is_empty() =>
        {
            diff_items(own, before, after, splices);
        }
        _ => splices.push((written.span.bytes.clone(), text_of(new).into())),
    }
}

/// Adds fields after the last one, each on a line of its own if the group spans lines.
fn add_fields(group: &Node, added: &[String], splices: &mut Vec<Splice>) {
    let Some(last) = group.fields().last().filter(|_| !added.is_empty()) else { return };
    let source = &group.span.source.text;
    let line_start = source[..last.key_span.bytes.start].rfind('\n').map_or(0, |at| at + 1);
    let indent = &source[line_start..last.key_span.bytes.start];
    let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let end = last.node.span.bytes.end;
    let rest_of_line = source[end..group.span.bytes.end].split_once(['\r', '\n']).map(|(line, _)| line);
    match rest_of_line.filter(|rest| indent.trim().is_empty() && rest.starts_with(',') && !rest.contains("/*")) {
        Some(rest) => {
            let lines = added.iter().flat_map(|field| [newline, indent, field, ","]);
            splices.push((end + rest.len()..end + rest.len(), lines.collect()));
        }
        None => splices.push((end..end, added.iter().flat_map(|field| [", ", field]).collect())),
    }
}

fn diff_items(own: &[Node], old: &[Node], new: &[Node], splices: &mut Vec<Splice>) {
    let same = |(a, b): &(&Node, &Node)| text_of(a) == text_of(b);
    let shared = old.len().min(new.len());
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(same).count().min(shared);
    let head = shared - tail;
    (0..head).for_each(|i| diff(&own[i], &old[i], &new[i], splices));
    for extra in &new[head..new.len() - tail] {
        splices.push(match own.get(head) {
            Some(next) => (next.span.bytes.start..next.span.bytes.start, format!("{}, ", text_of(extra))),
            None => (own[head - 1].span.bytes.end..own[head - 1].span.bytes.end, format!(", {}", text_of(extra))),
        });
    }
    for gone in &own[head..own.len() - tail] {
        let after = &gone.span.source.text[gone.span.bytes.end..];
        let comma =
            after.trim_start().strip_prefix(',').map_or(0, |rest| after.len() - rest.trim_start_matches(' ').len());
        splices.push((gone.span.bytes.start..gone.span.bytes.end + comma, String::new()));
    }
}
