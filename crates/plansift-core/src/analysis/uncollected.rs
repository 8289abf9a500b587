//! The list that `plansift collect` leaves of the records that it could not get.

use std::collections::BTreeMap;

use crate::evidence::Evidence;
use crate::quote;
use crate::report::Warning;
use crate::value::Node;

/// The root element of the list.
pub(super) const ROOT: &str = "UNCOLLECTED";
/// How many records a warning names before it counts the rest.
const NAMED: usize = 5;

/// One warning for each reason. A record that has since been given by hand is no longer a gap.
pub(super) fn warnings(list: Node, evidence: &Evidence) -> Vec<Warning> {
    let mut by_reason: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for gap in list
        .all("GAP")
        .filter(|gap| evidence.get(gap.str("KIND"), gap.str("ID")).is_none())
    {
        // A server keeps a VM's record even after termination, but a template or an image is deleted for good.
        let (partial, reason) = match (gap.str("REASON"), gap.str("KIND")) {
            ("unfinished", _) => {
                let message = "`plansift collect` did not finish, so records may be missing or old. Run it again.";
                return vec![Warning {
                    code: "not-collected".to_owned(),
                    message: message.to_owned(),
                    partial: true,
                }];
            }
            ("missing", "VM") => (
                true,
                "The server has no such VM; check that it is the one that the plan is for.",
            ),
            ("missing", _) => (false, "The server has no such object now."),
            ("unsupported", _) => (
                false,
                "plansift fetches only from OpenNebula; see `plansift collect --print`.",
            ),
            ("forbidden", _) => (
                true,
                "The user lacks the right to read; grant USE, or add the record by hand.",
            ),
            _ => (true, "The server gave an error; `plansift collect` shows it."),
        };
        by_reason
            .entry((partial, reason))
            .or_default()
            .push(gap.str("NAME").to_owned());
    }
    let warning = |((partial, reason), mut names): ((bool, &str), Vec<String>)| {
        if names.len() > NAMED {
            let more = names.drain(NAMED..).count();
            names.push(format!("{more} more"));
        }
        let message = format!("Could not collect {}. {reason}", quote::list(&names));
        Warning {
            code: "not-collected".to_owned(),
            message,
            partial,
        }
    };
    by_reason.into_iter().map(warning).collect()
}
