//! The verdict, and one plain sentence that leads with the worst.

use super::harms::{self, Shown, name};
use crate::engine::{Judged, ResourceAnalysis};
use crate::quote;
use crate::report::{Cause, Effect, Finding, Outcome, Source, Summary, Verdict, Warning};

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

    let verdict = if shown.iter().any(|(_, judged)| is_known_surprise(judged)) {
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
fn is_known_surprise(judged: &Judged) -> bool {
    let finding = &judged.finding;
    finding.surprise && (finding.effect >= Effect::Ignored || judged.sets_up.is_some() || judged.is_undelivered)
}

fn headline(shown: &[Shown], harmless: usize, partial: bool) -> String {
    let (held_up, reached): (Vec<Shown>, Vec<Shown>) = shown.iter().partition(|(_, judged)| judged.is_held_up);
    let (mut sentences, asked) = harm_sentences(&reached);
    sentences.extend(failure(&reached));
    if !held_up.is_empty() {
        sentences.push(format!(
            "More harm may follow once that is mended: apply then {}.",
            harms::list(&held_up)
        ));
    }
    sentences.extend(next_apply(&reached, sentences.is_empty()));
    sentences.extend(ignored(&reached, sentences.is_empty()));
    sentences.extend(asked);
    sentences.extend(undelivered(&reached, sentences.is_empty()));
    if partial {
        sentences.push("The inputs are incomplete, so apply may do more than is shown.".to_owned());
    }
    let is_open = |judged: &Judged| judged.finding.surprise || judged.finding.cause == Cause::Unexplained;
    let open = having(shown, |judged| is_open(judged) && !is_known_surprise(judged)).len();
    if open > 0 {
        let changes = quote::count(open, "change");
        sentences.push(format!("{changes} cannot be settled from these inputs."));
    }
    let unseen = having(shown, |judged| {
        judged.finding.source == Source::Server && !judged.finding.surprise
    });
    if sentences.is_empty() && (unseen.is_empty() || unseen.len() < shown.len()) {
        sentences.push(calm(shown, harmless));
    }
    match &unseen[..] {
        [(part, judged)] if sentences.is_empty() => {
            let title = &judged.finding.title;
            sentences.push(format!("The plan misses something on {}. {title}.", name(part)));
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

fn having<'a>(shown: &[Shown<'a>], test: impl Fn(&Judged) -> bool) -> Vec<Shown<'a>> {
    shown.iter().copied().filter(|(_, judged)| test(judged)).collect()
}

/// The sentences that lead, with any loss of data first, and the one on harm that was asked for if it loses no data.
fn harm_sentences(shown: &[Shown]) -> (Vec<String>, Option<String>) {
    const AS_ASKED: &str = "as the configuration asks";
    let harmful = having(shown, |judged| judged.harm.is_some());
    let (surprising, mut asked): (Vec<Shown>, Vec<Shown>) =
        harmful.iter().partition(|(_, judged)| judged.finding.surprise);
    // Beside a surprise, a restart that was asked for is not news, but a loss always is.
    asked.retain(|(_, judged)| surprising.is_empty() || judged.finding.effect == Effect::Destructive);
    let (unsure, unasked): (Vec<Shown>, Vec<Shown>) = surprising.iter().partition(|(_, judged)| judged.may_be_unasked);
    let mut groups = vec![
        (unasked, "which nobody asked for"),
        (unsure, "and these inputs do not show whether anybody asked for that"),
    ];
    if harms::loses_data(&asked) {
        groups.push((std::mem::take(&mut asked), AS_ASKED));
    }
    groups.retain(|(findings, _)| !findings.is_empty());
    groups.sort_by_key(|(findings, _)| !harms::loses_data(findings));

    let sentence = |position: usize, findings: &[Shown], ending: &str| {
        let lead = if position == 0 { "Applying this" } else { "It also" };
        format!("{lead} {}, {ending}.", harms::with_size(findings))
    };
    let mut leading = Vec::new();
    for (findings, ending) in &groups {
        leading.push(sentence(leading.len(), findings, ending));
    }
    let later = (!asked.is_empty()).then(|| sentence(leading.len(), &asked, AS_ASKED));
    (leading, later)
}

fn failure(shown: &[Shown]) -> Option<String> {
    let failing = having(shown, |judged| judged.finding.effect == Effect::Fails);
    let (first, _) = failing.first()?;
    let is_sure = failing
        .iter()
        .any(|(part, _)| part.resource.outcome.fails == Some(true));
    let verb = if is_sure { "fails" } else { "may fail" };
    let place = match resources(&failing) {
        1 => name(first),
        several => quote::count(several, "resource"),
    };
    let mut bystanders = shown.to_vec();
    bystanders.retain(|(part, _)| part.is_beside_crash);
    if bystanders.is_empty() {
        return Some(format!("Apply {verb} on {place}."));
    }
    let others = quote::count(resources(&bystanders), "other resource");
    Some(format!(
        "Apply {verb} on {place}, and the provider's crash may leave {others} half changed."
    ))
}

/// Harm that only the next apply does. Where this apply already does harm for the same change, that is the news.
fn next_apply(shown: &[Shown], leads: bool) -> Option<String> {
    let setting_up = having(shown, |judged| judged.sets_up.is_some() && judged.harm.is_none());
    let (part, judged) = setting_up.first()?;
    let lead = if leads {
        "This apply sets up harm in the next one, which"
    } else {
        "The next apply then"
    };
    let more = match resources(&setting_up) - 1 {
        0 => String::new(),
        others => format!(" and does harm on {}", quote::count(others, "more resource")),
    };
    Some(format!("{lead} {} on {}{more}.", judged.sets_up.as_ref()?, name(part)))
}

fn ignored(shown: &[Shown], leads: bool) -> Option<String> {
    match &having(shown, |judged| judged.finding.effect == Effect::Ignored)[..] {
        [] => None,
        [(part, judged)] if leads => Some(format!(
            "Apply reports success, but ignores the change to `{}` on {}.",
            attribute(judged),
            name(part)
        )),
        ignored => {
            let changes = quote::count(ignored.len(), if leads { "change" } else { "more change" });
            Some(format!("{changes} will be silently ignored."))
        }
    }
}

fn undelivered(shown: &[Shown], leads: bool) -> Option<String> {
    let what = match &having(shown, |judged| judged.is_undelivered)[..] {
        [] => return None,
        [(part, judged)] if leads => format!("for in `{}` of {}", attribute(judged), name(part)),
        lacking => format!("for in {}", quote::count(lacking.len(), "place")),
    };
    Some(format!(
        "The server lacks what the configuration asks {what}, and apply leaves it so."
    ))
}

fn attribute(judged: &Judged) -> &str {
    let first = judged.finding.path.first();
    first.and_then(|step| step.key()).unwrap_or_default()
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

fn resources(findings: &[Shown]) -> usize {
    findings.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).count()
}
