//! The verdict, and one plain sentence that leads with the worst.

use std::cmp::Reverse;

use crate::engine::{Harm, Judged, ResourceAnalysis, danger};
use crate::quote;
use crate::report::{Cause, Effect, Finding, Outcome, Source, Summary, Verdict, Warning};

/// How many harms the headline names before it counts the rest.
const NAMED: usize = 2;

/// A finding that stands out, with the resource that it is on.
type Shown<'a> = (&'a ResourceAnalysis, &'a Judged);

pub(super) fn summarise(explained: &[ResourceAnalysis], warnings: &[Warning]) -> Summary {
    let all = || {
        explained
            .iter()
            .flat_map(|part| part.findings.iter().map(move |judged| (part, judged)))
    };
    let shown: Vec<Shown> = all().filter(|(_, judged)| judged.finding.stands_out()).collect();
    let count = |test: fn(&Finding) -> bool| shown.iter().filter(|(_, judged)| test(&judged.finding)).count();
    let harmless = all().filter(|(_, judged)| judged.finding.harmless).count();
    let partial = warnings.iter().any(|warning| warning.partial);

    let verdict = if count(is_known_surprise) > 0 {
        Verdict::Surprises
    } else if partial || count(|finding| finding.surprise || finding.cause == Cause::Unexplained) > 0 {
        Verdict::Incomplete
    } else if shown.is_empty() {
        Verdict::Clean
    } else {
        Verdict::AsPlanned
    };
    Summary {
        verdict,
        headline: match headline(&shown, harmless, partial) {
            headline if verdict == Verdict::Clean => {
                headline + &lone_noise(all().map(|(_, judged)| judged)).unwrap_or_default()
            }
            headline => headline,
        },
        changes: shown.len(),
        harmless,
        surprises: count(|finding| finding.surprise),
        unmodelled: shown.iter().filter(|(part, _)| is_unmodelled(part)).count(),
        accepted: count(|finding| finding.accepted.is_some()),
    }
}

/// Where one named situation is all that a plan shows, the reader came to ask about it, so it is told unfolded.
fn lone_noise<'a>(findings: impl Iterator<Item = &'a Judged>) -> Option<String> {
    let mut named = findings
        .filter(|judged| !judged.rule.id.starts_with("general/"))
        .map(|judged| &judged.finding);
    let only = named
        .next()
        .filter(|finding| finding.title != finding.path_text() && named.next().is_none())?;
    Some(format!(" {}.", only.title))
}

/// An output has no provider, so it lacks no model.
fn is_unmodelled(part: &ResourceAnalysis) -> bool {
    !part.resource.modelled && !part.resource.address.starts_with("output.")
}

/// A surprise whose harm is known, rather than one that the inputs cannot rule out.
fn is_known_surprise(finding: &Finding) -> bool {
    finding.surprise && finding.effect >= Effect::Ignored
}

fn headline(shown: &[Shown], harmless: usize, partial: bool) -> String {
    let having = |test: &dyn Fn(&Finding) -> bool| -> Vec<Shown> {
        shown
            .iter()
            .copied()
            .filter(|(_, judged)| test(&judged.finding))
            .collect()
    };
    let surprising = |effects: &[Effect]| having(&|finding| finding.surprise && effects.contains(&finding.effect));
    let asked = having(&|finding| !finding.surprise && matches!(finding.effect, Effect::Destructive | Effect::Restart));
    let open = having(&|f| !is_known_surprise(f) && (f.surprise || f.cause == Cause::Unexplained)).len();
    let unseen = having(&|finding| finding.source == Source::Server && !finding.surprise);
    let mut sentences = Vec::new();

    let harmful = surprising(&[Effect::Destructive, Effect::Duplicates, Effect::Restart]);
    let (unsure, unasked): (Vec<Shown>, Vec<Shown>) = harmful
        .iter()
        .partition(|(_, judged)| judged.finding.cause == Cause::Unexplained);
    if !unasked.is_empty() {
        sentences.push(format!("Applying this {}, which nobody asked for.", harms(&unasked)));
    }
    if !unsure.is_empty() {
        let lead = if sentences.is_empty() {
            "Applying this"
        } else {
            "It also"
        };
        sentences.push(format!(
            "{lead} {}, and these inputs do not show whether anybody asked for that.",
            harms(&unsure)
        ));
    }
    let failing = surprising(&[Effect::Fails]);
    if let Some((part, _)) = failing.first() {
        let is_sure = failing
            .iter()
            .any(|(part, _)| part.resource.outcome.fails == Some(true));
        let place = match resources(&failing) {
            1 => name(part),
            several => quote::count(several, "resource"),
        };
        sentences.push(format!(
            "Apply {} on {place}.",
            if is_sure { "fails" } else { "may fail" }
        ));
    }
    match &surprising(&[Effect::Ignored])[..] {
        [] => {}
        [(part, judged)] if sentences.is_empty() => {
            sentences.push(format!(
                "Apply reports success, but ignores the change to `{}` on {}.",
                judged
                    .finding
                    .path
                    .first()
                    .and_then(|step| step.key())
                    .unwrap_or_default(),
                name(part)
            ));
        }
        ignored => {
            let noun = if sentences.is_empty() { "change" } else { "more change" };
            sentences.push(format!(
                "{} will be silently ignored.",
                quote::count(ignored.len(), noun)
            ));
        }
    }
    // Beside a surprise, a restart that was asked for is not news, but a loss always is.
    let asked: Vec<Shown> = asked
        .into_iter()
        .filter(|(_, judged)| harmful.is_empty() || judged.finding.effect == Effect::Destructive)
        .collect();
    if !asked.is_empty() {
        let lead = if harmful.is_empty() { "Applying this" } else { "It also" };
        sentences.push(format!("{lead} {}, as the configuration asks.", harms(&asked)));
    }
    if partial {
        sentences.push("The inputs are incomplete, so apply may do more than is shown.".to_owned());
    }
    if open > 0 {
        sentences.push(format!(
            "{} cannot be settled from these inputs.",
            quote::count(open, "change")
        ));
    }
    if sentences.is_empty()
        && (unseen.is_empty() || shown.iter().any(|(_, judged)| judged.finding.source == Source::Plan))
    {
        sentences.push(calm(shown, harmless));
    }
    match &unseen[..] {
        [(part, judged)] if sentences.is_empty() => {
            sentences.push(format!(
                "The plan misses something on {}. {}.",
                name(part),
                judged.finding.title
            ));
        }
        [_, ..] if sentences.len() < 2 => {
            let ways = quote::count(unseen.len(), "way");
            sentences.push(format!(
                "The server differs from the configuration in {ways} that the plan does not show."
            ));
        }
        _ => {}
    }
    sentences.join(" ")
}

/// The sentence for a plan that holds no harm.
fn calm(shown: &[Shown], harmless: usize) -> String {
    let planned = || shown.iter().filter(|(_, judged)| judged.finding.source == Source::Plan);
    let unknown = planned()
        .filter(|(_, judged)| judged.finding.effect == Effect::Unknown)
        .count();
    let refreshed = shown
        .iter()
        .filter(|(_, judged)| judged.finding.source == Source::Refresh)
        .count();
    match (planned().count(), harmless) {
        (0, _) if refreshed > 0 => {
            format!(
                "Apply changes nothing on the server. The refresh found {} to look at.",
                quote::count(refreshed, "difference")
            )
        }
        (0, 0) => "No changes.".to_owned(),
        (0, 1) => "Nothing real changes: the one difference is harmless noise.".to_owned(),
        (0, _) => format!("Nothing real changes: all {harmless} differences are harmless noise."),
        (changes, _) if unknown == 0 => {
            let open =
                |fact: fn(&Outcome) -> Option<bool>| planned().any(|(part, _)| fact(&part.resource.outcome).is_none());
            let rest = match () {
                () if open(|outcome| outcome.restarts) => "though a restart cannot be ruled out",
                () if open(|outcome| outcome.fails) => "though a failure cannot be ruled out",
                () => "and destroys and restarts nothing",
            };
            format!("No surprises: apply makes {}, {rest}.", quote::count(changes, "change"))
        }
        (changes, _) => format!(
            "No surprise found in {}, but plansift has no model to say what apply does with {}.",
            quote::count(changes, "change"),
            match unknown {
                1 if changes == 1 => "it".to_owned(),
                all if all == changes => "them".to_owned(),
                some => format!("{some} of them"),
            }
        ),
    }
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
fn harms(findings: &[Shown]) -> String {
    let mut findings = findings.to_vec();
    findings.sort_by_key(|(_, judged)| Reverse(danger(&judged.finding)));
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

fn resources(findings: &[Shown]) -> usize {
    findings.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).count()
}

/// A resource's address, without the type where a model makes that plain.
fn name(part: &ResourceAnalysis) -> String {
    let resource = &part.resource;
    let short = resource.address.replacen(&format!("{}.", resource.type_name), "", 1);
    format!("`{}`", if resource.modelled { &short } else { &resource.address })
}
