//! What deleting or replacing an object does, and when the server refuses.

use super::fixes;
use super::links::some;
use super::object::Object;
use super::parts::Part;
use super::rules::{plain, spelling};
use super::table::Type;
use super::update::Change;
use crate::report::{Action, Cause, Effect, Loss, Outcome, Source};
use crate::sheet::{Draft, Sheet};

/// The kinds of occupant, by the end of their path: what to call one, and the resource type that manages it.
const OCCUPANTS: [(&str, &str, &str); 7] = [
    ("VMS/ID", "VM", "opennebula_virtual_machine"),
    ("LEASE/VM", "VM", "opennebula_virtual_machine"),
    ("USERS/ID", "user", "opennebula_user"),
    ("HOSTS/ID", "host", "opennebula_host"),
    ("DATASTORES/ID", "datastore", "opennebula_datastore"),
    ("VNETS/ID", "network", "opennebula_virtual_network"),
    ("IMAGES/ID", "image", "opennebula_image"),
];

/// Explains the changes that force a replacement. The general rules tell of a plain delete, and of the other changes.
pub(super) fn explain<'o>(object: &Object<'o, '_>, changes: &[Change<'o>], sheet: &mut Sheet) {
    let (resource, model) = (object.resource, object.model);
    if resource.forgets_old {
        return;
    }
    let (refusal, is_certain) = refusal(object);
    let is_refused = refusal.is_some() && is_certain;
    let loss = cost(model);
    let mut recurs = is_refused;
    for change in changes.iter().filter(|change| !is_forgotten(&change.part)) {
        let case = change.case(object, object.cloud.releases.newest(), false);
        let mut verdict = change.cause(&case);
        if !resource.is_forced_by(case.name()) {
            if verdict.cause.is_artefact() {
                verdict.consequence = format!("The new {} gets the same value.", model.noun);
                case.report(verdict, sheet);
            }
            continue;
        }
        verdict.title = Some(format!("{}, which replaces the {}", case.title(), model.noun));
        let consequence = format!("Apply deletes the {} and makes a new one. {loss}.", model.noun);
        verdict.does(&plain::REPLACED, Effect::Destructive, consequence);
        verdict.loses = model.loses;
        spelling::order(&case, &mut verdict);
        let mut verdict = case.checked(verdict);
        if let Some(refusal) = refusal.as_ref().filter(|_| is_refused) {
            verdict.effect = Effect::Fails;
            verdict.consequence = format!("This forces a replacement, and apply fails on it. {refusal}");
        }
        recurs |= verdict.recurs;
        case.report(verdict, sheet);
    }
    match refusal {
        Some(refusal) if is_refused && sheet.drafts.iter().all(|draft| draft.finding.effect != Effect::Fails) => {
            let draft = Draft::new(&plain::IN_USE, Source::Plan, path![]).likely(Cause::Requested);
            let draft = draft
                .effect(Effect::Fails)
                .title(format!("The {} cannot be deleted", model.noun));
            sheet.add(
                draft
                    .why(refusal)
                    .consequence("Apply stops with an error, and the object stays."),
            );
        }
        Some(refusal) if !is_refused => {
            sheet.notes.push(format!(
                "{refusal} Apply fails unless this plan's other changes free it first."
            ));
        }
        _ => {}
    }

    // An import leaves the time limit at zero, so the wait for the deletion can give up at once.
    let may_time_out = resource.before.has("timeout") && object.before("timeout").is_zero();
    let is_known = is_refused || is_certain && !may_time_out;
    sheet.outcome = Outcome {
        destroys: Some(!is_refused),
        restarts: Some(false),
        fails: is_known.then_some(is_refused),
        recurs: is_known.then_some(recurs),
    };
    if is_refused {
        return sheet.step(
            Effect::Fails,
            format!("Tries to delete {}, and stops with an error.", object.title()),
        );
    }
    sheet.backups.extend(fixes::backup(object));
    sheet.step(Effect::Destructive, format!("Deletes {}. {loss}.", object.title()));
    if resource.action == Action::Replace {
        sheet.step(Effect::Create, format!("Makes a new {}, with a new id.", model.noun));
        if resource.creates_first {
            sheet.steps.reverse();
        }
    }
}

/// What is lost with an object of this type.
pub(super) fn cost(model: &Type) -> &'static str {
    match model.loses {
        Loss::Data => "Its data is lost",
        Loss::Connectivity => "Whatever uses it loses its connection",
        Loss::Settings => "Its settings go with it, and its id stops working",
    }
}

/// A replacement turns computed values unknown. The general rules know when an unknown value is its reason.
fn is_forgotten(part: &Part) -> bool {
    part.after.is_unknown() || !part.edited.is_empty() && part.edited.iter().all(|key| part.after.get(key).is_unknown())
}

/// Why the server would refuse to delete the object now, and whether that is sure to hold when apply gets to it.
fn refusal(object: &Object) -> (Option<String>, bool) {
    if let Some(level) = object.blocking_lock() {
        return (
            Some(format!("The {} is locked at level {level}.", object.model.noun)),
            object.record.is_some(),
        );
    }
    let (mut staying, mut changing) = (Vec::new(), Vec::new());
    for path in object.model.occupants {
        let Some((_, noun, type_name)) = OCCUPANTS.iter().find(|(end, ..)| path.ends_with(end)) else {
            continue;
        };
        for id in object
            .nodes(path)
            .into_iter()
            .map(|node| node.text().trim())
            .filter(|id| *id != "-1")
        {
            let name = format!("{noun} {}", object.cloud.cx.show_text(id));
            match object.cloud.resource(type_name, id).map(|occupant| occupant.action) {
                Some(Action::Delete | Action::Replace) => {}
                Some(Action::Update) => changing.push(name),
                _ if *noun == "VM" && object.links.deletes_hidden_vms => changing.push(name),
                _ => staying.push(name),
            }
        }
    }
    let is_certain = !staying.is_empty() || changing.is_empty();
    let names = if staying.is_empty() { changing } else { staying };
    let refusal = format!(
        "The server does not delete the {} while it is in use by",
        object.model.noun
    );
    (
        (!names.is_empty()).then(|| format!("{refusal} {}.", some(names))),
        is_certain,
    )
}
