//! `tags_all` and `default_tags`, which follow `tags` and the provider block.

use super::prelude::*;

pub static MIRROR: Rule = Rule {
    id: "opennebula/object-tags-mirror",
    title: "`tags_all` follows the tags",
    seen: "`tags_all` changes together with `tags`, or a refresh fills in `tags_all` or `default_tags`.",
    why: "`tags_all` is the provider's default tags overlaid with `tags`, and it catches up with the provider block \
          one refresh late.",
    apply: "Nothing beyond the change to `tags` itself.",
    fix: "None is needed.",
    versions: "1.0.0 and later",
    issues: &[],
};

pub fn all(case: &Case, verdict: &mut Verdict) {
    let (part, resource) = (case.part, case.object.resource);
    let (old, new) = match case.source {
        Source::Plan => (resource.before.get("tags"), resource.after.get("tags")),
        Source::Refresh => (resource.stored().get("tags"), resource.before.get("tags")),
        Source::Server => return verdict.dropped = true,
    };
    let is_mirror = match part.at {
        At::Key(key) => !same(old.get(key), new.get(key)),
        _ => new.is_unknown(),
    };
    let is_catching_up = case.source == Source::Refresh && (part.before.is_null() || part.after.is_null());
    if is_mirror {
        *verdict = Verdict::new(&MIRROR, Cause::Computed, true, "It repeats the change to `tags`.");
        verdict.echo = true;
    } else if is_catching_up {
        verdict.noise(
            case,
            &MIRROR,
            Cause::Computed,
            true,
            "`tags_all` takes in the provider's default tags one refresh late.",
        );
    }
}

pub fn defaults(case: &Case, verdict: &mut Verdict) {
    *verdict = Verdict::new(
        &MIRROR,
        Cause::Computed,
        true,
        "It is a copy of the provider block's default tags.",
    );
    verdict.consequence = format!(
        "The {} changes only where the plan shows `tags_all`.",
        case.object.model.noun
    );
}
