//! The list that `plansift collect` leaves of the records that it could not get.

use std::collections::BTreeMap;

use crate::evidence::Evidence;
use crate::report::Warning;
use crate::value::Node;
use crate::{providers, quote};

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
        if gap.str("REASON") == "unfinished" {
            let message = "`plansift collect` did not finish, so records may be missing or old. Run it again.";
            return vec![Warning {
                code: "not-collected".to_owned(),
                message: message.to_owned(),
                partial: true,
            }];
        }
        by_reason
            .entry(reason(gap))
            .or_default()
            .push(gap.str("NAME").to_owned());
    }
    let warning = |((partial, reason), names): ((bool, String), Vec<String>)| {
        let message = format!("Could not collect {}. {reason}", quote::few(names, NAMED));
        Warning {
            code: "not-collected".to_owned(),
            message,
            partial,
        }
    };
    by_reason.into_iter().map(warning).collect()
}

/// Whether the gap leaves the report incomplete, and why the record is not there.
fn reason(gap: Node) -> (bool, String) {
    let mut collections = providers::ALL
        .iter()
        .filter_map(|provider| provider.collection.as_ref());
    let kind = gap.str("KIND");
    let own = collections.find(|collection| collection.kinds.iter().any(|own| own.name == kind));
    match gap.str("REASON") {
        "missing" if own.is_some_and(|own| own.lasting.contains(&kind)) => {
            let noun = own
                .and_then(|own| own.kinds.iter().find(|own| own.name == kind))
                .map_or(kind, |own| own.noun);
            let reason = format!("The server has no such {noun}; check that it is the one that the plan is for.");
            (true, reason)
        }
        "missing" => (false, "The server has no such object now.".to_owned()),
        "unsupported" => {
            let collected = providers::ALL.iter().filter(|provider| provider.collection.is_some());
            let titles: Vec<_> = collected.map(|provider| provider.title.to_owned()).collect();
            let servers = quote::list(&titles);
            let reason = format!("plansift fetches only from {servers}; see `plansift collect --print`.");
            (false, reason)
        }
        "no-command" => {
            let reason = "The server's own command is not on the path; see `plansift collect --print`.";
            (false, reason.to_owned())
        }
        "forbidden" => {
            let right = own.map_or("it", |own| own.right_to_read);
            let reason = format!("The user lacks the right to read; grant {right}, or add the record by hand.");
            (true, reason)
        }
        _ => (
            true,
            "The server gave an error; `plansift collect` shows it.".to_owned(),
        ),
    }
}
