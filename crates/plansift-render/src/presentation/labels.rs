//! The headings and fixed phrases that more than one view shows.

pub const PLAIN_CHANGES: &str = "As you asked";
pub const NEXT_STEPS: &str = "What to do now";
pub const NEEDS: &str = "What is missing";
pub const RUN_NEEDS_COMMAND: &str = "Run this, and give plansift what it writes as well:";

/// Starts the last line of Markdown that was cut.
pub const CUT_TO_FIT: &str = "Cut to fit";

pub const CHANGE: &str = "change";
pub const HARMLESS_DIFFERENCE: &str = "harmless difference";
pub const WHY_HARMLESS: &str = "proven to change nothing";

/// Marks the value that disagrees with the others.
pub const DIFFERS: &str = "differs";
pub const PATCH: &str = "As a patch, for `patch -p1`:";
pub const NO_PATCH: &str = "No patch.";
pub const RULE: &str = "Rule";

pub const DEVICE_FATE: &str = "Fate";
pub const DEVICE_NOW: &str = "Now";
pub const DEVICE_AFTERWARDS: &str = "Afterwards";
