//! The text of `qm config` and `qm pending`, and a VM's file from `/etc/pve/qemu-server`.
//!
//! Each becomes the tree that the API gives for the same question.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use super::keys;
use crate::input::{RecordForms, Unreadable, Unusable};
use crate::syntax::lines::Lines;
use crate::value::Node;

pub(crate) const FORMS: RecordForms = RecordForms {
    take_text,
    check_line: check_for_table,
    resembles_record: |tree| {
        let holds_keys = |node: Node| node.children().any(|key| keys::marks_vm(key.name()));
        holds_keys(tree) || holds_keys(tree.child("data")) || tree.at("data/key").exists()
    },
    text_signs: &["smbios1: ", "vmgenid: ", "scsihw: "],
    ..RecordForms::PLAIN
};

/// The name of the tree's root.
pub(super) const ROOT: &str = "qm";

/// One line. Only `qm pending` puts a mark before the key: `cur`, `new` or `del`.
#[derive(Clone, Copy)]
struct Line<'a> {
    mark: &'a str,
    key: &'a str,
    value: &'a str,
}

impl<'a> Line<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (label, value) = line.trim().split_once(':')?;
        let (mark, key) = match label.split_once(' ') {
            Some((mark @ ("cur" | "new" | "del"), key)) => (mark, key),
            _ => ("", label),
        };
        let is_letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_' || c == '-';
        let is_key = key.starts_with(|c: char| c.is_ascii_lowercase()) && key.chars().all(is_letter);
        let value = value.trim();
        is_key.then_some(Self { mark, key, value })
    }
}

fn take_text<'a>(lines: &mut Lines<'a>, arena: &'a Bump) -> Option<Result<Node<'a>, Unreadable>> {
    if !keys::is_known(Line::parse(lines.peek()?)?.key) {
        return None;
    }
    let mut ahead = *lines;
    let mut own = take_section(&mut ahead);
    if !own.iter().any(|line| keys::marks_vm(line.key)) {
        return None;
    }
    while let Some(name) = take_heading(&mut ahead) {
        // Any other section is a snapshot, or the server's own bookkeeping.
        let section = take_section(&mut ahead);
        if name == "PENDING" {
            own.extend(section.into_iter().flat_map(as_pending));
        }
    }
    *lines = ahead;
    if own.iter().all(|line| line.mark.is_empty()) {
        let keys: Vec<_> = own.iter().map(|line| Node::new(line.key, line.value, &[])).collect();
        return Some(Ok(Node::holding(ROOT, "", &keys, arena)));
    }
    Some(Ok(pending_list(&own, arena)))
}

/// Takes the lines of one VM. The server sorts them, so where a key comes again, the next VM began at the last line
/// that was out of order.
fn take_section<'a>(lines: &mut Lines<'a>) -> Vec<Line<'a>> {
    let mut section: Vec<Line> = Vec::new();
    let mut seen = FxHashSet::default();
    let mut last_start = None;
    while let Some(line) = lines.peek().and_then(Line::parse) {
        if let Some(previous) = section.last() {
            if previous.mark.is_empty() != line.mark.is_empty() {
                break;
            }
            if line.key < previous.key {
                last_start = Some((section.len(), *lines));
            }
        }
        if !seen.insert((line.mark == "new", line.key)) {
            if let Some((length, start)) = last_start {
                section.truncate(length);
                *lines = start;
            }
            break;
        }
        section.push(line);
        lines.take_line();
    }
    section
}

/// Takes a line such as `[before-upgrade]`, with the blank lines before it and the description after it.
fn take_heading<'a>(lines: &mut Lines<'a>) -> Option<&'a str> {
    let mut ahead = *lines;
    ahead.skip_while(|line| line.trim().is_empty());
    let name = ahead.take_line()?.trim().strip_prefix('[')?.strip_suffix(']')?;
    let is_letter = |c: char| c.is_ascii_alphanumeric() || "_-:".contains(c);
    if name.is_empty() || !name.chars().all(is_letter) {
        return None;
    }
    ahead.skip_while(|line| line.starts_with('#'));
    *lines = ahead;
    Some(name)
}

/// A line of a file's `[PENDING]` section, as `qm pending` would print it.
fn as_pending(line: Line<'_>) -> Vec<Line<'_>> {
    if line.key != "delete" {
        return vec![Line { mark: "new", ..line }];
    }
    let deleted = line.value.split([',', ';', ' ']).map(|key| Line {
        mark: "del",
        key: key.trim_start_matches('!'),
        value: "",
    });
    deleted.collect()
}

fn pending_list<'a>(lines: &[Line<'a>], arena: &'a Bump) -> Node<'a> {
    let mut by_key: FxHashMap<&str, Vec<Node>> = FxHashMap::default();
    for line in lines {
        let entry = by_key
            .entry(line.key)
            .or_insert_with(|| vec![Node::new("key", line.key, &[])]);
        let part = if line.mark == "new" { "pending" } else { "value" };
        entry.push(Node::new(part, line.value, &[]));
        if line.mark == "del" {
            entry.push(Node::new("delete", "1", &[]));
        }
    }
    let entries: Vec<_> = by_key
        .values()
        .map(|parts| Node::holding("data", "", parts, arena))
        .collect();
    Node::holding(ROOT, "", &entries, arena)
}

fn check_for_table(line: &str) -> Option<Unusable> {
    let mut cells = line.split('│').map(str::trim).filter(|cell| !cell.is_empty());
    let is_row = line.contains('│') && cells.next() == Some("smbios1");
    is_row.then_some(Unusable {
        code: "record-table",
        what: "is the table that `pvesh` draws, which wraps long values.",
        next_step: "Add `--output-format json`, or run `qm config ID`.",
    })
}
