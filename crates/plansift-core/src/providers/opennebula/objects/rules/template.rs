//! VM templates, of which the provider updates only a part.

use super::prelude::*;

pub static NEVER_WRITTEN: Rule = Rule {
    id: "opennebula/template-never-written",
    title: "A template setting that is never updated",
    seen: "A template's `context`, `graphics`, `os` or `vmgroup` is edited.",
    why: "The provider sends these only when it creates the template.",
    apply: "Reports success, and leaves the template as it was. For `context`, and for `graphics` without a port, the \
            next plan is clean all the same.",
    fix: "Make the same edit with `onetemplate update`. Replacing the template rebuilds the VMs that refer to it.",
    versions: "All releases",
    issues: &[],
};

pub static CARRIED: Rule = Rule {
    id: "opennebula/template-change-not-sent",
    title: "A template's disks, NICs or CPU model are not sent by themselves",
    seen: "Only `disk`, `nic` or `cpumodel` of a template is edited.",
    why: "The provider prepares the change, but sends the template only if its capacity, description, placement, \
          tags, features, `raw`, user inputs or sections change too.",
    apply: "Reports success, and leaves the template as it was. Every plan shows the change again.",
    fix: "Change a tag in the same apply.",
    versions: "All releases; before 1.4.1, `disk` and `nic` are never sent",
    issues: &[(REPO, 491)],
};

pub static ALIASES: Rule = Rule {
    id: "opennebula/template-nic-alias",
    title: "Editing a template's NIC aliases damages it",
    seen: "A template's `nic_alias` is edited.",
    why: "The provider deletes the aliases, and then adds the NICs where it should add the aliases.",
    apply: "Nothing by itself. Along with a change that sends the template, the aliases are lost and every NIC is \
            doubled.",
    fix: "Edit the aliases with `onetemplate update` first.",
    versions: "1.5.0",
    issues: &[],
};

pub static INPUT_CASE: Rule = Rule {
    id: "opennebula/user-input-case",
    title: "A user input's name is in lower case",
    seen: "Every plan removes a key of `user_inputs` and adds it again in lower case.",
    why: "The name is stored in upper case, and the provider reads it back like that.",
    apply: "Writes the same inputs again.",
    fix: "Write the names in upper case.",
    versions: "0.4.0 and later",
    issues: &[],
};

pub fn aliases(case: &Case, verdict: &mut Verdict) {
    if !case.is_planned() {
        return;
    }
    verdict.recurs = true;
    if case.sent {
        let consequence = "Apply deletes all of the template's aliases, adds none, and writes each NIC twice.";
        if !case.object.before("nic_alias").is_empty() {
            verdict.erases(&ALIASES, Loss::Settings, "erases the NIC aliases of", consequence);
        } else if case.object.after("nic").is_empty() {
            verdict.does(
                &ALIASES,
                Effect::Ignored,
                "Apply reports success, but the provider never writes an alias.",
            );
        } else {
            verdict.does(
                &ALIASES,
                Effect::Duplicates,
                "Apply adds no alias, and writes each of the template's NICs twice.",
            );
        }
    }
    verdict.fixes = fixes::by_hand(case).into_iter().collect();
    verdict
        .avoid
        .push("Do not change a tag to force this through: the aliases are then lost and the NICs doubled.".to_owned());
}

/// Provider 0.3.0 reads a NIC without security groups as having group 0.
pub fn nic(case: &Case, verdict: &mut Verdict) {
    let groups = |nic: Value<'_>| ids(nic.get("security_groups")).collect::<Vec<_>>().join(",");
    let is_phantom = case.part.edited == ["security_groups"] && groups(case.part.before) == "0";
    if case.is_planned() && is_phantom && groups(case.part.after).is_empty() && case.version < Version(0, 4, 0) {
        let is_named = case
            .object
            .nodes("TEMPLATE/NIC/SECURITY_GROUPS")
            .iter()
            .any(|list| list.text() == "0");
        if !is_named {
            let why = "This release reads a NIC without security groups as having group 0.";
            verdict.noise(
                case,
                &super::outdated::TEMPLATES,
                Cause::Provider,
                case.object.record.is_some(),
                why,
            );
            verdict.fixes.push(fixes::upgrade(case, Version(0, 4, 0)));
        }
    }
}

/// The block is read back only while the template has a port, and then without its password.
pub fn graphics(case: &Case, verdict: &mut Verdict) {
    if !case.is_planned() {
        return;
    }
    verdict.recurs = !case.server.unwrap_or(case.part.before).get("port").is_zero();
    let is_held = case.server.map(|server| case.part.agree(server, case.part.after));
    let is_unread_password =
        case.part.edited == ["passwd"] && case.part.before.get("passwd").is_empty() && verdict.recurs;
    if is_unread_password && is_held != Some(false) {
        verdict.noise(
            case,
            &plain::ALREADY_THERE,
            Cause::Provider,
            is_held.is_some(),
            "The provider never reads the password back.",
        );
        verdict.fixes.push(Fix::ignore_changes(
            &["graphics[0].passwd"],
            "a new password, which apply would not write anyway",
        ));
    } else if !verdict.recurs && is_held == Some(true) {
        verdict.because(
            &plain::ALREADY_THERE,
            Cause::Provider,
            true,
            "The server already has this, but the provider reads `graphics` only with a port.",
        );
        verdict.does(
            &plain::ALREADY_THERE,
            Effect::None,
            "Apply only brings the state up to date.",
        );
    } else if verdict.effect == Effect::Ignored {
        verdict.consequence = ignored(case, "the provider never sends a changed `graphics`", verdict.recurs);
    }
}

pub fn input_case(case: &Case, verdict: &mut Verdict) {
    let (At::Key(key), Source::Plan) = (case.part.at, case.source) else {
        return;
    };
    let upper = key.to_ascii_uppercase();
    let (state, wanted) = (case.object.before("user_inputs"), case.object.after("user_inputs"));
    let Some((written, value)) = wanted
        .entries()
        .iter()
        .find(|(name, _)| *name != upper && name.eq_ignore_ascii_case(key))
    else {
        return;
    };
    let is_same = same(state.get(&upper), *value);
    if is_same {
        verdict.noise(
            case,
            &INPUT_CASE,
            Cause::Computed,
            true,
            "It is the same input: the server keeps its name in upper case.",
        );
    }
    (verdict.recurs, verdict.echo) = (true, key != *written);
    let (written, upper) = (case.show(Value::Text(written)), case.show(Value::Text(&upper)));
    verdict.fixes.push(Fix::advice(format!(
        "Write `{written}` as `{upper}`, or every plan will show it again."
    )));
}
