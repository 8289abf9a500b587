//! What an update in place does: each change by its row of the table, in the provider's order.

use super::fixes;
use super::object::Object;
use super::parts::{At, Part, Side, fingerprint, split};
use super::rules::{lock, plain, spelling};
use super::table::{Read, Shape, Write};
use super::verdict::{Case, Verdict};
use crate::diff::{equal_but_for_zeros, keys};
use crate::providers::opennebula::common;
use crate::providers::opennebula::releases::Version;
use crate::quote;
use crate::report::{Cause, Effect, Outcome, Source};
use crate::sheet::{Missing, Sheet};
use crate::value::Value;

/// A planned change, with what the record and the refresh say of it.
pub(super) struct Change<'o> {
    pub part: Part<'o>,
    server: Option<Value<'o>>,
    /// It takes back something that was changed outside Terraform.
    drifted: bool,
}

/// The planned changes. `outside` holds what the refresh found to be changed outside Terraform.
pub(super) fn changes<'o>(object: &Object<'o, '_>, outside: &[Part<'o>]) -> Vec<Change<'o>> {
    let mut changes = Vec::new();
    for field in object.model.fields() {
        let parts = split(field, object.before(field.name), object.after(field.name));
        if parts.is_empty() {
            continue;
        }
        let server = object.server(field).map(|server| Side::new(field, server));
        let outside: rustc_hash::FxHashSet<_> = outside
            .iter()
            .filter(|part| part.field.name == field.name)
            .flat_map(|p| marks(p, p.after, p.before))
            .collect();
        changes.extend(parts.into_iter().map(|part| {
            Change {
                server: server.as_ref().and_then(|server| server.find(&part)),
                drifted: marks(&part, part.before, part.after)
                    .iter()
                    .any(|mark| outside.contains(mark)),
                part,
            }
        }));
    }
    changes
}

/// Tokens that a change in the refresh shares with the planned change that takes it back. `read` is the refreshed side.
fn marks(part: &Part, read: Value, other: Value) -> Vec<String> {
    match part.at {
        At::Key(key) => vec![key.to_owned()],
        At::Block(_) if read.is_null() => vec![fingerprint(other)],
        At::Block(_) if part.edited.is_empty() => vec![fingerprint(read)],
        At::Block(_) => part.edited.iter().map(|key| fingerprint(read) + key).collect(),
        At::Whole | At::Order => vec![String::new()],
    }
}

impl<'o> Change<'o> {
    pub fn case<'c, 'a>(&'c self, object: &'c Object<'o, 'a>, version: Version, sent: bool) -> Case<'c, 'o, 'a> {
        Case {
            object,
            part: &self.part,
            source: Source::Plan,
            version,
            server: self.server,
            sent,
        }
    }

    /// The cause, from the configuration, the state and the server. The effect is left to the caller.
    pub fn cause(&self, case: &Case) -> Verdict {
        let Part {
            field,
            before,
            after,
            at,
            ..
        } = self.part;
        let is_blind = match field.read(case.version) {
            Read::Never => true,
            Read::IfStated => before.is_zero(),
            Read::IfPresent => self.server.is_some_and(Value::is_zero),
            Read::Always | Read::Loosely => false,
        };
        let is_held = self
            .server
            .map(|server| at != At::Order && self.part.agree(server, after));
        if is_blind && is_held == Some(true) {
            // Where an update does write the value, a record taken after the apply would look the same.
            let proven = before.is_zero() || matches!(field.write(case.version), Write::Never | Write::Discarded);
            let why = "The server already has this value. The provider did not read it, so the state is behind.";
            return Verdict::new(&plain::ALREADY_THERE, Cause::Provider, proven, why);
        }
        // Where the table cannot look a value up, a record that fits still shows that the refresh is up to date.
        let is_current = case.object.record.is_some() && !is_blind;
        // What neither a refresh nor a record shows can differ from the state only by an edit.
        let is_edit = is_blind && field.shape == Shape::Opaque && !before.is_zero();
        let is_held = is_held.or((is_current || is_edit).then_some(false));
        let is_held = is_held.filter(|_| !self.part.narrow(after).is_unknown());
        match common::judge(self.drifted, is_held) {
            (Cause::Drift, proven) => {
                let why =
                    "It was changed on the server, outside Terraform, and the plan goes back to the configuration.";
                Verdict::new(&plain::OUTSIDE, Cause::Drift, proven, why)
            }
            (cause, proven) => Verdict::new(&plain::CHANGE, cause, proven, "The configuration asks for it."),
        }
    }
}

/// Explains an update under the most harmful of the releases that could have planned it.
pub(super) fn explain<'o>(object: &Object<'o, '_>, changes: &[Change<'o>], sheet: &mut Sheet) {
    let effects = |verdicts: &[Verdict]| verdicts.iter().map(|verdict| verdict.effect).collect::<Vec<_>>();
    let harm = |effects: &[Effect]| {
        (
            effects.iter().copied().max(),
            effects.iter().map(|e| *e as usize).sum::<usize>(),
        )
    };
    let releases = &object.cloud.releases;
    let (mut version, mut verdicts) = (releases.newest(), predict(object, changes, releases.newest()));
    let (newest, mut varies) = (effects(&verdicts), vec![false; changes.len()]);
    for older in releases.each().rev().skip(1) {
        let other = predict(object, changes, older);
        varies
            .iter_mut()
            .zip(&newest)
            .zip(&other)
            .for_each(|((varies, a), b)| *varies |= *a != b.effect);
        // Plan text rarely rules a release out, and blaming one from before 1.0 for every edit would be crying wolf.
        let is_far_fetched = object.cloud.cx.plan.from_text && older.0 < releases.newest().0;
        if !is_far_fetched && harm(&effects(&other)) > harm(&effects(&verdicts)) {
            (version, verdicts) = (older, other);
        }
    }

    let (before, after) = (object.resource.before, object.resource.after);
    let is_listed = |key: &str| object.model.fields().any(|field| field.name == key);
    let is_known = keys(before, after)
        .all(|key| is_listed(key) || equal_but_for_zeros(before.get(key), after.get(key)))
        && verdicts.iter().all(|verdict| verdict.effect != Effect::Unknown);
    let any = |test: fn(&Verdict) -> bool| verdicts.iter().any(test).then_some(true).or(is_known.then_some(false));
    sheet.outcome = Outcome {
        destroys: any(|verdict| verdict.deletes),
        restarts: Some(false),
        fails: any(|verdict| verdict.effect == Effect::Fails),
        recurs: any(|verdict| verdict.recurs),
    };
    let calls = steps(changes, &verdicts, sheet);
    sheet.calls = is_known.then_some(calls);

    for ((change, mut verdict), varies) in changes.iter().zip(verdicts).zip(varies) {
        if varies {
            (verdict.proven, verdict.wants) = (false, Some(Missing::lock_file()));
            verdict.consequence += &format!(" That holds for provider {version}; other releases differ.");
        }
        change.case(object, version, false).report(verdict, sheet);
    }
}

fn predict<'o>(object: &Object<'o, '_>, changes: &[Change<'o>], version: Version) -> Vec<Verdict> {
    let write = |change: &Change| change.part.field.write(version);
    let sent = changes.iter().any(|change| write(change).sends_template());
    let judge = |change: &Change<'o>| {
        let case = change.case(object, version, sent);
        let mut verdict = change.cause(&case);
        written(&case, &mut verdict);
        spelling::order(&case, &mut verdict);
        let mut verdict = case.checked(verdict);
        if let Some(check) = object
            .model
            .on_template
            .filter(|_| write(change).sends_template() && !verdict.echo)
        {
            check(&case, &mut verdict);
        }
        lock::refuses(&case, &mut verdict);
        verdict
    };
    let mut verdicts: Vec<_> = changes.iter().map(judge).collect();

    // The first error stops the update. Everything in the template goes out in one call, at the first one's turn.
    let in_template = |at: usize| matches!(write(&changes[at]), Write::Template | Write::Carried | Write::Crash);
    let first = (0..changes.len()).find(|at| in_template(*at)).unwrap_or_default();
    let turn = |at: usize| if in_template(at) { first } else { at };
    let Some(stop) = (0..changes.len())
        .filter(|at| verdicts[*at].effect == Effect::Fails)
        .map(turn)
        .min()
    else {
        return verdicts;
    };
    for (at, verdict) in verdicts.iter_mut().enumerate().filter(|(at, _)| turn(*at) >= stop) {
        if matches!(
            verdict.effect,
            Effect::Update | Effect::Destructive | Effect::Duplicates
        ) {
            verdict.does(
                &plain::NOT_REACHED,
                Effect::Fails,
                "Apply stops with an error before it makes this change.",
            );
            verdict.calls.clear();
        }
        verdict.recurs |= verdict.effect == Effect::Fails && changes[at].case(object, version, sent).returns();
    }
    verdicts
}

/// The effect that the table gives a change.
fn written(case: &Case, verdict: &mut Verdict) {
    let (field, object, name) = (case.part.field, case.object, case.name());
    let write = field.write(case.version);
    verdict.calls.extend(match write {
        Write::Call(verb) => Some(object.call(verb)),
        Write::Template | Write::Discarded => Some(object.call("update")),
        Write::Carried => case.sent.then(|| object.call("update")),
        _ => None,
    });
    let reason = match write {
        Write::Derived => {
            *verdict = Verdict::new(
                &plain::DERIVED,
                Cause::Computed,
                true,
                "The server sets this value by itself.",
            );
            return verdict.consequence = "Apply only reads it again.".to_owned();
        }
        Write::Local => {
            *verdict = Verdict::new(
                &plain::CHANGE,
                Cause::Requested,
                true,
                "It is a setting of the provider alone.",
            );
            return verdict.consequence = "Apply notes it in the state, and sends nothing to the server.".to_owned();
        }
        Write::Crash => {
            let consequence = format!("The provider crashes on any change to `{name}`, and writes nothing further.");
            verdict.does(field.rule, Effect::Fails, consequence);
            verdict.recurs = true;
            return verdict.fixes.extend(fixes::by_hand(case));
        }
        _ if verdict.cause.is_artefact() => {
            return verdict.consequence = "Apply only brings the state up to date.".to_owned();
        }
        Write::Call(_) | Write::Template => {
            return verdict.does(verdict.rule, Effect::Update, "Apply makes the change in place.");
        }
        Write::Carried if case.sent => {
            let consequence = "Apply makes the change in place, because another change sends the template along.";
            return verdict.does(verdict.rule, Effect::Update, consequence);
        }
        Write::Carried => format!("the provider sends `{name}` only along with another change, such as a tag edit"),
        Write::Discarded => format!("the server never takes up the new `{name}`"),
        Write::Never => format!("the provider never sends a changed `{name}`"),
    };
    verdict.recurs = case.returns();
    let mended = field.mended_in(case.version);
    let rule = if mended.is_some() && std::ptr::eq(field.rule, &plain::NOT_WRITTEN) {
        object.model.outdated
    } else {
        field.rule
    };
    verdict.does(rule, Effect::Ignored, ignored(case, &reason, verdict.recurs));
    verdict
        .fixes
        .extend(mended.map(|release| fixes::upgrade(case, release)));
    verdict
        .fixes
        .extend((write == Write::Carried).then(|| fixes::send_along(case)));
    verdict.fixes.extend(fixes::by_hand(case));
    verdict.avoid.extend(fixes::replacing(case));
}

/// The consequence of a change that does not take effect.
pub(super) fn ignored(case: &Case, reason: &str, recurs: bool) -> String {
    let afterwards = if recurs {
        "Every plan will show the change again."
    } else {
        "The state records the new value, so the next plan looks clean although the server is wrong."
    };
    format!(
        "Apply reports success, but {reason}, so the {} stays as it is. {afterwards}",
        case.object.model.noun
    )
}

/// Lists the steps on the sheet, one for each call and one for whatever is left unsent, and returns the calls.
fn steps(changes: &[Change], verdicts: &[Verdict], sheet: &mut Sheet) -> Vec<String> {
    let mut steps: Vec<(&str, Effect, Vec<String>)> = Vec::new();
    for (change, verdict) in changes.iter().zip(verdicts) {
        let unsent = (verdict.calls.is_empty() && verdict.effect >= Effect::Ignored).then_some("");
        for call in verdict.calls.iter().map(String::as_str).chain(unsent) {
            let is_same = |step: &(&str, Effect, _)| step.0 == call && (!call.is_empty() || step.1 == verdict.effect);
            let at = steps.iter().position(is_same).unwrap_or_else(|| {
                steps.push((call, verdict.effect, Vec::new()));
                steps.len() - 1
            });
            let (step, name) = (&mut steps[at], format!("`{}`", change.part.field.name));
            step.1 = step.1.max(verdict.effect);
            if !step.2.contains(&name) {
                step.2.push(name);
            }
        }
    }
    for (call, effect, names) in &steps {
        let names = quote::list(names);
        sheet.step(
            *effect,
            match (*call, effect) {
                ("", Effect::Fails) => format!("Stops without writing {names}."),
                ("", _) => format!("Sends nothing for {names}."),
                (_, Effect::Fails) => format!("Calls `{call}` for {names}, and stops with an error."),
                (_, Effect::Ignored) => format!("Calls `{call}` for {names}, which does not do what the plan shows."),
                (_, Effect::None) => format!("Calls `{call}` for {names}, which changes nothing."),
                _ => format!("Calls `{call}` for {names}."),
            },
        );
    }
    steps
        .into_iter()
        .filter(|step| !step.0.is_empty())
        .map(|step| step.0.to_owned())
        .collect()
}
