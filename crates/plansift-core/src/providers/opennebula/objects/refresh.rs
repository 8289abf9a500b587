//! What the refresh found, and what only the record shows.

use super::fixes;
use super::object::Object;
use super::parts::{Part, Side, holds, same, split, unchanged};
use super::rules::{plain, spelling};
use super::table::{Field, Read, Shape, Write};
use super::verdict::{Case, Verdict};
use crate::report::{Cause, Effect, Source};
use crate::secrets::is_secret_name;
use crate::sheet::Sheet;

/// Explains the refresh's differences, and returns those that somebody made outside Terraform.
pub(super) fn drift<'o, 'a: 'o>(object: &Object<'o, 'a>, sheet: &mut Sheet) -> Vec<Part<'o>> {
    let Some(drift) = object.resource.drift else {
        return Vec::new();
    };
    let (version, mut outside) = (object.cloud.releases.newest(), Vec::new());
    for field in object.model.fields() {
        for part in split(field, drift.stored.get(field.name), drift.read.get(field.name)) {
            let case = Case {
                object,
                part: &part,
                source: Source::Refresh,
                version,
                server: None,
                sent: false,
            };
            let is_first_read =
                field.shape == Shape::Single && field.read(version) != Read::IfPresent && part.before.is_null();
            let mut verdict = if is_first_read || field.write(version) == Write::Local {
                let why = "The state had no value for it, as happens after an upgrade of the provider.";
                Verdict::new(&plain::DERIVED, Cause::Provider, false, why)
            } else if field.write(version) == Write::Derived {
                Verdict::new(
                    &plain::DERIVED,
                    Cause::Computed,
                    false,
                    "The server sets this value by itself.",
                )
            } else {
                Verdict::new(
                    &plain::OUTSIDE,
                    Cause::Drift,
                    true,
                    "It was changed on the server, outside Terraform.",
                )
            };
            verdict.does(
                verdict.rule,
                Effect::StateOnly,
                "The state takes note of the server's value.",
            );
            spelling::order(&case, &mut verdict);
            let verdict = case.checked(verdict);
            let is_outside = verdict.cause == Cause::Drift;
            case.report(verdict, sheet);
            outside.extend(is_outside.then_some(part));
        }
    }
    outside
}

/// Reports where the server lacks a configured value that the provider does not read, so that no plan shows it.
pub(super) fn unseen(object: &Object, sheet: &mut Sheet) {
    let version = object.cloud.releases.oldest();
    for field in object.model.fields().filter(|field| is_blind_spot(object, field)) {
        let Some(server) = object.server(field).map(|server| Side::new(field, server)) else {
            continue;
        };
        let state = Side::new(field, object.before(field.name));
        for part in unchanged(field, object.after(field.name)) {
            if state.find(&part).is_none_or(|state| !same(state, part.after)) {
                continue;
            }
            let Some(server) = server.find(&part).filter(|server| !holds(*server, part.after)) else {
                continue;
            };
            // The server may hold a secret in encrypted form.
            if part.path().iter().filter_map(|step| step.key()).any(is_secret_name) {
                continue;
            }
            let case = Case {
                object,
                part: &part,
                source: Source::Server,
                version,
                server: Some(server),
                sent: false,
            };
            let mut verdict = if matches!(field.write(version), Write::Call(_) | Write::Template) {
                let why = "It was changed on the server, outside Terraform, and the refresh does not read it.";
                Verdict::new(&plain::UNSEEN, Cause::Drift, true, why)
            } else {
                let why = "An earlier apply recorded this value without writing it, or it was changed on the server \
                           since. The refresh does not read it.";
                Verdict::new(&plain::UNSEEN, Cause::Requested, true, why)
            };
            verdict.does(
                verdict.rule,
                Effect::Remains,
                "Apply leaves the server as it is, and plans keep looking clean.",
            );
            verdict.fixes.extend(fixes::by_hand(&case));
            case.report(case.checked(verdict), sheet);
        }
    }
}

fn is_blind_spot(object: &Object, field: &Field) -> bool {
    let (version, value) = (object.cloud.releases.oldest(), object.after(field.name));
    // Where the provider reads a value, a record that disagrees is merely of another time.
    let is_unread = match field.read(version) {
        Read::Never => true,
        Read::IfPresent | Read::IfStated if field.shape == Shape::Keys || field.shape == Shape::Sections => false,
        Read::IfPresent | Read::IfStated => {
            matches!(field.name, "graphics" | "groups") || object.server(field).is_some_and(|server| server.is_zero())
        }
        Read::Always | Read::Loosely => false,
    };
    // State also keeps values that the configuration never set.
    let written = object
        .cloud
        .cx
        .plan
        .configuration
        .entry(object.resource)
        .get("expressions");
    let is_configured = written.is_null() || written.has(field.name) || field.shape == Shape::Blocks;
    is_unread && is_configured && !value.is_zero()
}
