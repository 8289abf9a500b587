//! Every changed leaf of a plan is accounted for by a finding.
//!
//! A finding accounts for the leaves at and under its path, with one limit: a harmless finding on a whole block, or on
//! a list of blocks, does not account for a configured value in it that is edited. These leaves need less:
//!
//! | Leaf | Needs |
//! |---|---|
//! | In a block that only moves | A finding in its list |
//! | In a block that is added or removed | A finding on the block, or in it |
//! | Null against empty, or one that [`is_derived`] | A finding in its attribute |
//! | Unknown, or null against empty, in a replacement | Nothing: the new object gets its own |

use std::collections::BTreeSet;

use plansift_core::Report;
use plansift_core::report::{Finding, Source, Step};
use serde_json::Value;

use crate::labels::words;
use crate::{Check, Measure};

/// Stands for a value that is known only after apply.
const UNKNOWN: &str = "\0unknown";

/// Keys of a block that the provider fills in. OpenNebula's stay at their position when the blocks shift, and vRA's
/// become unknown when any other key of the block changes.
const DERIVED: [&str; 6] = [
    "disk_id",
    "nic_id",
    "network",
    "instances",
    "parent_resource_id",
    "request_id",
];

/// Keys that name the device which a block stands for.
const DEVICE_NAMES: [&str; 3] = ["interface", "slot", "mac_address"];

/// Whether this key of a block is the provider's to fill in, and not the user's to set.
pub fn is_derived(key: &str) -> bool {
    key.starts_with("computed_") || DERIVED.contains(&key)
}

/// One check for each entry of the plan and of its drift.
pub fn check(plan: &Value, report: &Report) -> Vec<Check> {
    let mut checks = Vec::new();
    for (section, source) in [("resource_changes", Source::Plan), ("resource_drift", Source::Refresh)] {
        for entry in plan[section].as_array().into_iter().flatten() {
            let address = entry["address"].as_str().unwrap_or_default();
            let is_own = |it: &&Finding| {
                it.address == address && it.source == source && it.deposed.as_deref() == entry["deposed"].as_str()
            };
            let findings = report.findings.iter().filter(is_own).collect();
            let left_out: Vec<_> = left_out(&entry["change"], findings)
                .iter()
                .map(|path| words(path).join("."))
                .collect();
            let subject = format!("{source:?} {address}");
            checks.push(Check::no_faults(Measure::LeafLeftOut, &subject, &left_out));
        }
    }
    checks
}

type Path = Vec<Step>;

fn left_out(change: &Value, findings: Vec<&Finding>) -> Vec<Path> {
    let before = &change["before"];
    let after = with_unknowns(&change["after"], &change["after_unknown"]);
    if before.is_null() || change["after"].is_null() {
        let named = findings.iter().any(|finding| finding.path.is_empty());
        return if named { Vec::new() } else { vec![Path::new()] };
    }
    let replaced = change["actions"].as_array().is_some_and(|actions| actions.len() > 1);
    let mut audit = Audit {
        findings,
        replaced,
        left_out: Vec::new(),
    };
    audit.compare(before, &after, &[]);
    audit.left_out
}

fn with_unknowns(value: &Value, marks: &Value) -> Value {
    let mut marked = value.clone();
    match marks {
        Value::Bool(true) => return UNKNOWN.into(),
        Value::Object(marks) => {
            for (key, mark) in marks {
                let inner = with_unknowns(&value[key], mark);
                if !inner.is_null() {
                    marked[key] = inner;
                }
            }
        }
        Value::Array(marks) => {
            for (item, mark) in marked.as_array_mut().into_iter().flatten().zip(marks) {
                *item = with_unknowns(item, mark);
            }
        }
        _ => {}
    }
    marked
}

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(entries) => entries.is_empty(),
    }
}

fn blocks(value: &Value) -> Option<&[Value]> {
    if value.is_null() {
        return Some(&[]);
    }
    let items = value.as_array()?;
    items.iter().all(Value::is_object).then_some(items)
}

fn keys<'a>(before: &'a Value, after: &'a Value) -> BTreeSet<&'a String> {
    [before, after]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(|object| object.keys())
        .collect()
}

/// How many configured keys differ between two blocks.
fn distance(before: &Value, after: &Value) -> usize {
    let differs = |key: &&String| {
        let (old, new) = (&before[key], &after[key]);
        old != new && !is_derived(key) && !(is_blank(old) && is_blank(new))
    };
    keys(before, after).into_iter().filter(differs).count()
}

/// Pairs as many blocks as the shorter list has, those of one device first and then the most alike. Each pair is two positions.
fn pair(before: &[Value], after: &[Value]) -> Vec<(usize, usize)> {
    let mut candidates = Vec::new();
    for (from, old) in before.iter().enumerate() {
        for (to, new) in after.iter().enumerate() {
            let is_same_device = DEVICE_NAMES
                .iter()
                .any(|key| !is_blank(&old[key]) && old[key] == new[key]);
            candidates.push((!is_same_device, distance(old, new), from.abs_diff(to), from, to));
        }
    }
    candidates.sort_unstable();
    let mut pairs: Vec<(usize, usize)> = Vec::new();
    for (.., from, to) in candidates {
        if pairs.iter().all(|taken| taken.0 != from && taken.1 != to) {
            pairs.push((from, to));
        }
    }
    pairs
}

fn child(path: &[Step], step: Step) -> Path {
    [path, &[step]].concat()
}

/// The comparison of one entry's two sides.
struct Audit<'a> {
    findings: Vec<&'a Finding>,
    replaced: bool,
    left_out: Vec<Path>,
}

impl Audit<'_> {
    fn compare(&mut self, before: &Value, after: &Value, path: &[Step]) {
        if before == after {
            return;
        }
        let blank = is_blank(before) && is_blank(after);
        if self.replaced && (blank || after == UNKNOWN) {
            return;
        }
        let derived = matches!(path, [.., Step::Index(_), Step::Key(key)] if is_derived(key));
        if blank || derived {
            self.require(path, self.has_finding_in(&path[..1]));
        } else if let (Some(before), Some(after)) = (blocks(before), blocks(after)) {
            self.compare_blocks(before, after, path);
        } else if [before, after].iter().all(|side| side.is_object() || side.is_null()) {
            for key in keys(before, after) {
                self.compare(&before[key], &after[key], &child(path, Step::Key(key.clone())));
            }
        } else {
            let edited = !is_blank(before) && !is_blank(after) && after != UNKNOWN;
            self.require(path, self.has_finding_in(path) || self.is_covered(path, edited));
        }
    }

    fn compare_blocks(&mut self, before: &[Value], after: &[Value], path: &[Step]) {
        let pairs = pair(before, after);
        for &(from, to) in &pairs {
            let block = child(path, Step::Index(to));
            if from != to {
                self.require(&block, self.has_finding_in(path) || self.is_covered(path, false));
            }
            self.compare(&before[from], &after[to], &block);
        }
        let removed = (0..before.len()).filter(|at| pairs.iter().all(|(from, _)| from != at));
        let added = (0..after.len()).filter(|at| pairs.iter().all(|(_, to)| to != at));
        for at in removed.chain(added) {
            let block = child(path, Step::Index(at));
            self.require(&block, self.has_finding_in(&block) || self.is_covered(&block, false));
        }
    }

    fn has_finding_in(&self, path: &[Step]) -> bool {
        self.findings.iter().any(|finding| finding.path.starts_with(path))
    }

    /// Whether a finding above the path accounts for it.
    fn is_covered(&self, path: &[Step], edited: bool) -> bool {
        self.findings.iter().any(|finding| {
            let Some(rest) = path.strip_prefix(finding.path.as_slice()) else {
                return false;
            };
            let mut spanned = finding.path.last().into_iter().chain(rest);
            let spans_block = spanned.any(|step| matches!(step, Step::Index(_)));
            let hides_edit = finding.harmless && edited && spans_block;
            !finding.path.is_empty() && !hides_edit
        })
    }

    fn require(&mut self, path: &[Step], accounted: bool) {
        if !accounted {
            self.left_out.push(path.to_vec());
        }
    }
}
