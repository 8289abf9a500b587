//! Puts harm into the words of a headline.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::engine::{Harm, Judged, ResourceAnalysis, danger};
use crate::quote;
use crate::report::Loss;

/// How many harms the headline names before it counts the rest.
const NAMED: usize = 2;

/// A finding that stands out, with the resource that it is on.
pub(super) type Shown<'a> = (&'a ResourceAnalysis, &'a Judged);

pub(super) fn loses_data(findings: &[Shown]) -> bool {
    findings
        .iter()
        .any(|(_, judged)| judged.finding.loses == Some(Loss::Data))
}

/// "deletes 100 GiB of data: it detaches disk vdb of `db`", or the harms alone where no size is known.
pub(super) fn with_size(findings: &[Shown]) -> String {
    match lost_data(findings) {
        Some(size) => format!("deletes {size} of data: it {}", list(findings)),
        None => list(findings),
    }
}

/// Such as "100 GiB" or "up to 4 GiB". Several findings can tell of one loss, which counts once.
fn lost_data(findings: &[Shown]) -> Option<String> {
    let (mut total, mut may_be_less, mut may_be_more) = (0_i64, false, false);
    let mut counted = FxHashSet::default();
    for (part, judged) in findings {
        let Some(harm) = judged.harm.as_ref().filter(|harm| harm.loss() == Some(Loss::Data)) else {
            continue;
        };
        if !counted.insert((std::ptr::from_ref(*part), Clause::of(harm).part)) {
            continue;
        }
        match judged.lost {
            Some(lost) => {
                total = total.saturating_add(lost.mebibytes);
                may_be_less |= !lost.is_exact;
            }
            None => may_be_more = true,
        }
    }
    let bound = match (may_be_less, may_be_more) {
        (false, false) => "",
        (true, false) => "up to ",
        (false, true) => "at least ",
        (true, true) => "an estimated ",
    };
    (total > 0).then(|| format!("{bound}{}", quote::mebibytes(total)))
}

/// A harm in words, around the name of its resource: "detaches disk vda of", or "restarts".
#[derive(PartialEq)]
struct Clause<'a> {
    verb: &'static str,
    /// The part that is harmed, and the word that joins it to the resource.
    part: Option<(&'a str, &'static str)>,
}

impl<'a> Clause<'a> {
    fn of(harm: &'a Harm) -> Self {
        let (verb, part) = match harm {
            Harm::Delete(_) => ("destroys", None),
            Harm::Replace(_) => ("replaces", None),
            Harm::Restart => ("restarts", None),
            Harm::ShutDown => ("shuts down", None),
            Harm::DeletePart { part, .. } => ("destroys", Some((part.as_str(), "of"))),
            Harm::Detach { part, .. } => ("detaches", Some((part.as_str(), "of"))),
            Harm::Erase { part, .. } => ("erases", Some((part.as_str(), "of"))),
            Harm::Duplicate { part } => ("attaches", Some((part.as_str(), "to"))),
        };
        Self { verb, part }
    }

    /// All that follows the verb.
    fn object(&self, name: &str) -> String {
        match self.part {
            Some((part, preposition)) => format!("{part} {preposition} {name}"),
            None => name.to_owned(),
        }
    }

    fn on(&self, name: &str) -> String {
        format!("{} {}", self.verb, self.object(name))
    }
}

/// "detaches disk vda and NIC 0 of `web`", with the rest counted.
pub(super) fn list(findings: &[Shown]) -> String {
    let mut findings = findings.to_vec();
    findings.sort_by_key(|(_, judged)| Reverse((danger(&judged.finding), judged.lost.map(|lost| lost.mebibytes))));
    let mut clauses: Vec<(&ResourceAnalysis, Clause)> = Vec::new();
    let mut more = 0;
    for (part, judged) in findings {
        let Some(clause) = judged.harm.as_ref().map(Clause::of) else {
            continue;
        };
        if clauses
            .iter()
            .any(|(other, said)| std::ptr::eq(*other, part) && *said == clause)
        {
            continue;
        }
        if clauses.len() < NAMED {
            clauses.push((part, clause));
        } else {
            more += 1;
        }
    }
    let mut parts: Vec<String> = match &clauses[..] {
        [(first, a), (second, b)] if std::ptr::eq(*first, *second) => vec![on_one(a, b, &name(first))],
        [(first, a), (second, b)] if a.verb == b.verb => {
            vec![format!("{} and {}", a.on(&name(first)), b.object(&name(second)))]
        }
        _ => clauses.iter().map(|(part, clause)| clause.on(&name(part))).collect(),
    };
    if more > 0 {
        parts.push(format!("makes {}", quote::count(more, "more harmful change")));
    }
    quote::list(&parts)
}

/// Two clauses on one resource. "detaches disk vda of" and "detaches NIC 0 of" share their verb and their last word.
fn on_one(a: &Clause, b: &Clause, name: &str) -> String {
    match (a.part, b.part) {
        (Some((first_part, _)), Some(_)) if a.verb == b.verb => {
            format!("{} {first_part} and {}", a.verb, b.object(name))
        }
        _ => format!("{} and {}", a.on(name), b.on("it")),
    }
}

/// A resource's address, without the type where a model makes that plain.
pub(super) fn name(part: &ResourceAnalysis) -> String {
    let resource = &part.resource;
    let short = resource.address.replacen(&format!("{}.", resource.type_name), "", 1);
    format!("`{}`", if resource.modelled { &short } else { &resource.address })
}
