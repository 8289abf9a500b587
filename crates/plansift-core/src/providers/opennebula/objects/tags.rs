//! Tags and sections, and `tags_all` and `default_tags`, which follow `tags` and the provider block.

use super::outdated;
use super::prelude::*;
use super::steps::{UPDATE, in_vain};
use crate::providers::opennebula::tags::{mirror, repeats_tags};

pub(super) static TAGS: &[Attribute] = &[
    row("template_section", IfStated, In(&UPDATE))
        .at(Place::By(sections), "TEMPLATE")
        .paired(Identity::Arguments(&["name"]))
        .block_label("section", &["name"])
        .unchecked_if(|_| true),
    keys("tags", "TEMPLATE", IfStated, In(&UPDATE))
        .label("tag")
        .special(removal),
    tags_all(In(&UPDATE)),
    row("default_tags", Always, ReadOnly)
        .label("default tag")
        .rules(&[&MIRROR]),
];

pub(super) const fn tags_all(write: Write) -> Attribute {
    const RULES: &[&Rule] = &[&MIRROR];
    keys("tags_all", "TEMPLATE", IfStated, write)
        .label("default tag")
        .unchecked_if(|_| true)
        .special(|change, cx| repeats_tags(change, cx).then(Step::remark))
        .rules(RULES)
}

static MIRROR: Rule = Rule {
    id: "opennebula/object-tags-mirror",
    title: "`tags_all` follows the tags",
    seen: "`tags_all` changes together with `tags`, or a refresh fills in `tags_all` or `default_tags`.",
    why: "`tags_all` is the provider's default tags overlaid with `tags`, and it catches up with the provider block \
          one refresh late.",
    apply: "Nothing beyond the change to `tags` itself.",
    versions: "1.0.0 and later",
    check: mirror,
    ..Rule::PLAIN
};

const REMOVES_TAGS: Version = Version(0, 5, 0);

/// The changes that a stage takes, whether it sends or loses them, without those that only repeat another.
pub(super) fn own_changes<'a>(turn: &Turn, cx: &Context<'a>) -> Vec<&'a Change<'a>> {
    let is_own = |change: &&Change| change.write(cx).stage() == Some(turn.stage) && !repeats_tags(change, cx);
    cx.edits().filter(is_own).collect()
}

/// The sections of the record's template that the plan names, as blocks.
fn sections<'a>(row: &Attribute, cx: &Context<'a>) -> Option<Value<'a>> {
    let template = cx.record?.child("TEMPLATE");
    let mut blocks = [cx.before(row.name).items(), cx.after(row.name).items()].concat();
    blocks.sort_by_key(|block| block.get("name").str());
    let mut found = Vec::new();
    for namesakes in blocks.chunk_by(|a, b| a.get("name") == b.get("name")) {
        let name = namesakes[0].get("name");
        let section = template.only_child(name.str());
        if section.exists() {
            let samples: Vec<_> = namesakes.iter().map(|block| block.get("elements")).collect();
            let entries = [("elements", cx.section(row, section, &samples)), ("name", name)];
            found.push(Value::Map(Map::new(cx.arena.alloc(entries))));
        }
    }
    Some(cx.list(found.into_iter()))
}

fn removal(change: &Change, cx: &Context) -> Option<Step> {
    if !change.after.is_null() || cx.release.since(REMOVES_TAGS) {
        return None;
    }
    let consequence = "Apply reports success, but this release never deletes a tag from the server.";
    let step = in_vain(consequence, change, cx);
    Some(
        step.told_by(&outdated::NEVER_REMOVES)
            .fixes([Fix::upgrade(REMOVES_TAGS)]),
    )
}
