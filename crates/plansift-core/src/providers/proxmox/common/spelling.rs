//! Values that read back in another spelling than they were written in.

use std::collections::BTreeSet;

use crate::engine::{Change, Context, Diagnosis, Rule, Step};
use crate::report::{Cause, Effect, Fix};
use crate::value::Value;

pub(crate) static TAGS: Rule = Rule {
    id: "proxmox/tag-case",
    title: "The server lowers the case of tags",
    seen: "The tags differ only in capitals or repeats.",
    why: "An update stores tags in small letters, sorted and each once. The provider compares them with their case.",
    apply: "Nothing, and every plan shows the change again.",
    fix: "Write the tags in small letters.",
    check: tags,
    ..Rule::PLAIN
};

pub(crate) static CLOUD_INIT: Rule = Rule {
    id: "proxmox/cloud-init-spelling",
    title: "A cloud-init value reads back in another spelling",
    seen: "An SSH key differs in white space, an `ipconfigN` in the order of its parts, or `nameserver` in its commas.",
    why: "The provider rebuilds the value when it reads it, and then compares the two texts.",
    apply: "It takes the difference for a real one, and so restarts the VM. Every plan shows it again.",
    fix: "Write the value as it reads back: keys through `trimspace`, `ip` before `gw`, and spaces between servers.",
    check: cloud_init,
    ..Rule::PLAIN
};

/// The step for a value that is about to be written in a spelling which will restart the VM at every later apply.
pub(crate) fn restarts_next(changes: Vec<&Change>, cx: &Context) -> Option<Step> {
    let changes: Vec<_> = changes
        .into_iter()
        .filter(|change| change.path.is_empty() || cloud_init(change, cx).is_none())
        .collect();
    let step = Step::remark()
        .sets_up(Effect::Restart, "restarts the VM")
        .fixes([Fix::advice(CLOUD_INIT.fix)]);
    (!changes.is_empty()).then(|| step.of(changes))
}

/// The tags of a list, or of one string.
pub(crate) fn tags_of(value: Value<'_>) -> Vec<&str> {
    let texts = value.items().iter().map(|tag| tag.str()).chain(value.text());
    texts
        .flat_map(|text| text.split([';', ',', ' ']))
        .filter(|tag| !tag.is_empty())
        .collect()
}

/// Whether the plan sends tags that the server will store otherwise.
pub(crate) fn sends_capital_tags(cx: &Context) -> bool {
    let planned = cx.after("tags");
    cx.before("tags") != planned && tags_of(planned).iter().any(|tag| tag.contains(char::is_uppercase))
}

fn is_shown(value: Value) -> bool {
    !value.any(&|part| part.is_unknown() || part.is_hidden())
}

fn tags(change: &Change, cx: &Context) -> Option<Diagnosis> {
    let (held, written) = if change.is_planned() {
        (change.before, change.after)
    } else {
        (change.after, change.before)
    };
    let lowered: BTreeSet<_> = tags_of(written).iter().map(|tag| tag.to_lowercase()).collect();
    let stored: BTreeSet<_> = tags_of(held).into_iter().map(str::to_owned).collect();
    if stored.is_empty() || lowered != stored || !is_shown(written) {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Computed, TAGS.why)
        .title("The tags differ only in how they are written")
        .equivalent()
        .recurs(change.is_planned() && sends_capital_tags(cx));
    let summary = "Write the tags in small letters, or pass them through `lower`.";
    Some(diagnosis.fix(Fix::keep_value_or_advise(summary, change, cx)))
}

/// What a cloud-init value says, however it is spelt.
fn meaning<'a>(change: &Change, value: Value<'a>) -> Vec<&'a str> {
    let texts = value.items().iter().map(|item| item.str()).chain(value.text());
    let separators: &[char] = match change.leaf() {
        "keys" | "sshkeys" => &['\n'],
        _ => &[',', ' '],
    };
    let parts = texts.flat_map(|text| text.split(separators)).map(str::trim);
    let mut parts: Vec<_> = parts.filter(|part| !part.is_empty()).collect();
    if change.leaf().starts_with("ipconfig") {
        parts.sort_unstable();
    }
    parts
}

fn cloud_init(change: &Change, cx: &Context) -> Option<Diagnosis> {
    if !is_shown(change.before)
        || !is_shown(change.after)
        || meaning(change, change.before) != meaning(change, change.after)
    {
        return None;
    }
    let diagnosis = Diagnosis::proven(Cause::Provider, CLOUD_INIT.why)
        .predicate("differs only in how it is written")
        .equivalent();
    if !change.is_planned() {
        return Some(diagnosis);
    }
    let diagnosis = diagnosis.recurs(true);
    if matches!(change.leaf(), "keys" | "sshkeys") {
        return Some(diagnosis.fix(Fix::advice(
            "Pass each key through `trimspace`, as in `trimspace(file(...))`.",
        )));
    }
    let summary = "Write it as it reads back.";
    let fix = Fix::keep_value_or_advise(summary, change, cx);
    let fix = fix.if_shared(
        "The value may be this VM's alone, so change the spelling in its expression.",
        cx,
    );
    Some(
        diagnosis
            .fix(fix)
            .avoid("`automatic_reboot = false` does not help: apply then fails."),
    )
}
