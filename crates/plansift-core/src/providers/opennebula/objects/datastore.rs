//! Datastores.

use super::membership::CLUSTER_IDS;
use super::object::{self, NAME, object};
use super::prelude::*;
use super::removal::{self, Occupants};
use super::steps::{self, UPDATE};
use super::tags::TAGS;
use super::{fixes, plain, spelling};

pub(super) static SPEC: ResourceSpec = ResourceSpec {
    attributes: &[SETTINGS, TAGS],
    create,
    delete: |cx| removal::delete(cx, &[Occupants("IMAGES/ID", "image", "opennebula_image")]),
    ..object(
        "opennebula_datastore",
        "datastore",
        &records::DATASTORE,
        "one.datastore.",
    )
};

static SETTINGS: &[Attribute] = &[
    NAME,
    CLUSTER_IDS,
    row("cluster_id", Loosely, Never),
    row("type", Loosely, Never).rules(&[&spelling::CASE]),
    row("custom", IfStated, Never),
    option(
        "restricted_directories",
        "TEMPLATE/RESTRICTED_DIRS",
        IfPresent,
        In(&UPDATE),
    ),
    option("safe_directories", "TEMPLATE/SAFE_DIRS", IfPresent, In(&UPDATE)),
    option("storage_usage_limit", "TEMPLATE/LIMIT_MB", UNREAD, In(&UPDATE)),
    option(
        "transfer_bandwith_limit",
        "TEMPLATE/LIMIT_TRANSFER_BW",
        UNREAD,
        In(&UPDATE),
    ),
    option("no_decompress", "TEMPLATE/NO_DECOMPRESS", UNREAD, Lost(&UPDATE)).special(delete_key),
    option(
        "check_available_capacity",
        "TEMPLATE/DATASTORE_CAPACITY_CHECK",
        UNREAD,
        Lost(&UPDATE),
    )
    .special(delete_key),
    option("bridge_list", "TEMPLATE/BRIDGE_LIST", IfPresent, Lost(&UPDATE)).special(delete_key),
    option("staging_dir", "TEMPLATE/STAGING_DIR", IfPresent, In(&UPDATE)),
    option("driver", "TEMPLATE/DRIVER", IfPresent, In(&UPDATE)),
    text(
        "compatible_system_datastore",
        "TEMPLATE/COMPATIBLE_SYS_DS",
        IfPresent,
        In(&UPDATE),
    )
    .formerly(&[(Version(1, 4, 1), Lost(&UPDATE))]),
    row("ceph", IfStated, Lost(&UPDATE))
        .special(remove_ceph)
        .rules(&[&OPTION_LOST]),
];

const fn option(name: &'static str, element: &'static str, read: Read, write: Write) -> Attribute {
    const FORMERLY: &[(Version, Write)] = &[(Version(1, 1, 1), Along(&UPDATE))];
    const RULES: &[&Rule] = &[&OPTION_LOST];
    text(name, element, read, write).formerly(FORMERLY).rules(RULES)
}

static OPTION_LOST: Rule = Rule {
    id: "opennebula/datastore-option-lost",
    title: "A datastore option is deleted or not taken up",
    seen: "A datastore's `bridge_list`, `no_decompress`, `check_available_capacity` or `ceph` is edited.",
    why: "The provider deletes the old key, and then fails to add a value that is not a string or a number. It adds \
          the Ceph keys beside the old ones, which win.",
    apply: "Reports success. The datastore loses the key, or keeps its old Ceph settings. Removing the `ceph` block \
            crashes the provider.",
    fix: "Set the option with `onedatastore update` before you plan.",
    versions: "1.1.0 and later",
    check: plain::unwritten,
    ..Rule::PLAIN
};

static OPTION_DELETED: Rule = OPTION_LOST.checked_by(Rule::PLAIN.check);

/// The provider reads `type` back in small letters, and takes any difference in it for another datastore.
fn create(cx: &Context) -> Vec<Step> {
    let mut steps = object::create(cx);
    let kind = cx.after("type").str();
    if kind != kind.to_lowercase() && !cx.after("type").holds_secret() {
        let fix = Fix::set_argument(
            "Write the type in small letters.",
            &path!["type"],
            quote::hcl(&kind.to_lowercase()),
        );
        steps.push(
            Step::remark()
                .sets_up(Effect::Destructive, "replaces the datastore")
                .fixes([fix]),
        );
    }
    steps
}

fn delete_key(change: &Change, cx: &Context) -> Option<Step> {
    if change.server.unwrap_or(change.before).is_zero() || !steps::sends_template(cx) {
        return None;
    }
    if change.after.is_zero() {
        return Some(Step::unlisted(Does::Update, "Apply deletes the option, as asked.").in_call());
    }
    let mut fix = fixes::by_hand(change, cx);
    // Where the refresh does not read the option, setting it beforehand leaves the plan as it is.
    if let (Some(fix), UNREAD) = (&mut fix, change.row.read(cx.release)) {
        fix.summary = "Straight after the apply, set it again.".to_owned();
    }
    let name = format!("`{}`", change.attribute());
    let step = Step::new(steps::erases(&name), format!("Deletes {name} from the template."))
        .consequence("Apply deletes the option instead of changing it, and the next plan looks clean all the same.");
    Some(step.in_call().unasked(true).told_by(&OPTION_DELETED).fixes(fix))
}

fn remove_ceph(_: &Change, cx: &Context) -> Option<Step> {
    if !cx.after("ceph").is_empty() {
        return None;
    }
    let crash = Step::new(Does::Fail(Refusal::Crash), "Crashes on `ceph`.").told_by(&OPTION_DELETED);
    Some(crash.consequence("The provider crashes when the `ceph` block is removed."))
}
