//! libvirt, in both generations of its provider.

mod classic;
mod rewrite;
mod storage;

use plansift_core::Report;
use serde_json::Value;

use crate::support::{explain_texts, plan};

const NO: Option<bool> = Some(false);
const YES: Option<bool> = Some(true);
const UUID: &str = "2e0ead66-86bc-4bc7-abd7-9d64b0790f87";
const WEB: &str = "libvirt_domain.web";

fn explain(changes: &[Value], drift: &[Value], records: &[&str]) -> Report {
    let plan = plan(changes, drift);
    explain_texts(&[&[plan.as_str()], records].concat())
}

/// The XML of the domain `web`, with these attributes on its root and these elements in it.
fn xml(attributes: &str, elements: &str) -> String {
    format!(
        "<domain {attributes}><name>web</name><uuid>{UUID}</uuid><memory unit='KiB'>131072</memory>{elements}</domain>"
    )
}

/// Whether apply destroys, restarts, fails and recurs, on the most dangerous resource.
fn outcome(report: &Report) -> [Option<bool>; 4] {
    let outcome = report.resources[0].outcome;
    [outcome.destroys, outcome.restarts, outcome.fails, outcome.recurs]
}
