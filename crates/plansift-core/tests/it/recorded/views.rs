//! What people read: the terminal view, the annotated plan and the Markdown of varied recordings.

use plansift_render::{MarkdownOptions, TextOptions};
use recordings::Level;

use super::recording;

/// Every provider, verdict and level of input, and the reports that the project began with.
const SHOWN: [(&str, Level); 27] = [
    ("core-deferred-lookup-replaces", Level::All),
    ("core-renamed", Level::Plan),
    ("core-secret-copied", Level::All),
    ("disk-grown", Level::All),
    ("disk-removed", Level::All),
    ("disk-shadowed-block", Level::All),
    ("disk-shadowed-block", Level::Text),
    ("disk-size-without-image", Level::All),
    ("libvirt-size-rounded", Level::All),
    ("libvirt-v9-disk-attached-outside", Level::All),
    ("nic-address-out-of-range", Level::All),
    ("old-template-disk-detached", Level::All),
    ("old-template-disk-detached", Level::Plan),
    ("old-vm-group-members", Level::All),
    ("pve-bpg-inherited-disk-detached", Level::All),
    ("pve-bpg-inherited-disk-detached", Level::Plan),
    ("pve-telmate-boot-disk-grown-outside", Level::All),
    ("report-counted-nic-groups", Level::Vm),
    ("res-rule-ignored", Level::All),
    ("vm-clean", Level::All),
    ("vm-estate", Level::All),
    ("vm-raw-section-not-read", Level::All),
    ("vm-raw-section-silently-stale", Level::All),
    ("vra-cpu-only", Level::All),
    ("vra-scale-in", Level::Text),
    ("vsphere-estate", Level::All),
    ("vsphere-import-deletes-disk", Level::Plan),
];

fn assert_views(view: &str, render: impl Fn(&plansift_core::Report) -> String) {
    let folder = format!("snapshots/{view}");
    insta::with_settings!({snapshot_path => folder, prepend_module_to_snapshot => false, omit_expression => true}, {
        for (name, level) in SHOWN {
            let report = recording(name).explain(level).unwrap();
            insta::assert_snapshot!(format!("{name}-at-{}", level.name()), render(&report));
        }
    });
}

#[test]
fn the_terminal_views_are_as_saved() {
    assert_views("terminal", |report| {
        plansift_render::text(report, &TextOptions::default())
    });
}

#[test]
fn the_markdown_views_are_as_saved() {
    assert_views("markdown", |report| {
        plansift_render::markdown(report, &MarkdownOptions::default())
    });
}

#[test]
fn the_annotated_plans_are_as_saved() {
    assert_views("plan", |report| plansift_render::plan(report, &TextOptions::default()));
}
