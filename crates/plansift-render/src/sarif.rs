//! SARIF 2.1.0, for code scanning.

use std::collections::HashMap;

use plansift_core::report::{Finding, Report, Resource, Rule};
use serde_json::{Value, json};

use crate::document;
use crate::markdown::syntax;
use crate::presentation::{Tone, is_harm_or_surprise};
use crate::prose::{is_link, one_line, printable_json};

/// A line of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    /// The path, with forward slashes; relative to the repository's root where that is possible.
    pub path: String,
    /// The line, from 1.
    pub line: usize,
}

/// The findings to look at, as a SARIF log. A result points at its finding's location. Without one, `locate` is asked
/// where the resource is declared, and failing that it points at the plan, because GitHub refuses a result with no file.
pub fn sarif(report: &Report, locate: &dyn Fn(&Resource) -> Option<Location>) -> String {
    let mut results = Vec::new();
    let mut repeats = HashMap::new();
    for section in document::sections(report, document::Detail::Full) {
        let plan = report
            .plans
            .iter()
            .find(|plan| plan.number == section.resource().plan.unwrap_or(1));
        let plan = plan.map_or("plan", |plan| &plan.name);
        let fallback = locate(section.resource()).unwrap_or_else(|| Location {
            path: plan.replace('\\', "/"),
            line: 1,
        });
        for finding in section.findings {
            let hash = fingerprint(finding, plan);
            let repeat = *repeats.entry(hash).and_modify(|repeat| *repeat += 1).or_insert(1);
            let own = finding.location.as_ref().map(|own| Location {
                path: own.file.clone(),
                line: own.line,
            });
            let location = own.as_ref().unwrap_or(&fallback);
            results.push(result(report, finding, location, &format!("{hash:016x}:{repeat}")));
        }
    }
    let notifications = report.warnings.iter().map(|warning| {
        let level = if warning.partial { "error" } else { "warning" };
        json!({"level": level, "descriptor": {"id": warning.code}, "message": {"text": message(&warning.message)}})
    });
    let mut log = json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "plansift",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": report.rules.iter().map(rule).collect::<Value>(),
            }},
            "invocations": [{
                "executionSuccessful": !report.warnings.iter().any(|warning| warning.partial),
                "toolExecutionNotifications": notifications.collect::<Value>(),
            }],
            "properties": report.summary,
        }],
    });
    // Moved in, where the macro would copy them.
    log["runs"][0]["results"] = Value::Array(results);
    printable_json(format!("{log:#}\n"))
}

fn rule(rule: &Rule) -> Value {
    let mut entry = json!({
        "id": rule.id,
        "shortDescription": {"text": rule.title},
        "fullDescription": {"text": format!("{} {}", rule.seen, rule.why)},
        "help": {"text": format!("{} {}", rule.apply, rule.fix)},
    });
    if let Some(url) = rule.issues.iter().find(|url| is_link(url)) {
        entry["helpUri"] = json!(url);
    }
    entry
}

fn result(report: &Report, finding: &Finding, location: &Location, fingerprint: &str) -> Value {
    let mut text = format!("{}: {}.", finding.address, document::finding_line(finding));
    let fix = finding.fixes.first().map_or("", |fix| &fix.summary);
    for sentence in [&finding.why, &finding.consequence, fix]
        .into_iter()
        .filter(|text| !text.is_empty())
    {
        text.extend([" ", sentence]);
    }
    let markdown = syntax::write([document::finding(report, finding)])
        .replace('{', "{{")
        .replace('}', "}}");
    let mut result = json!({
        "ruleId": finding.rule,
        "level": level(finding),
        "message": {"text": message(&text), "markdown": markdown},
        "locations": [{
            "physicalLocation": {"artifactLocation": {"uri": uri(&location.path)}, "region": {"startLine": location.line}},
            "logicalLocations": [{"fullyQualifiedName": finding.address, "kind": "resource"}],
        }],
        // GitHub reads only the second name.
        "partialFingerprints": {"plansift/v1": fingerprint, "primaryLocationLineHash": fingerprint},
        "properties": {
            "source": finding.source,
            "path": finding.path,
            "cause": finding.cause,
            "confidence": finding.confidence,
            "effect": finding.effect,
            "surprise": finding.surprise,
        },
    });
    if let Some(reason) = &finding.accepted {
        result["suppressions"] = json!([{"kind": "external", "status": "accepted", "justification": reason}]);
    }
    result
}

fn level(finding: &Finding) -> &'static str {
    if Tone::of_finding(finding) == Tone::Danger {
        "error"
    } else if is_harm_or_surprise(finding) {
        "warning"
    } else {
        "note"
    }
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn message(text: &str) -> String {
    one_line(text)
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}

/// A hash of what identifies a finding, and of no value, line or wording. It is FNV-1a, because the standard library's
/// hash may change between releases. The plan's name counts only when it tells several plans apart.
fn fingerprint(finding: &Finding, plan: &str) -> u64 {
    let identity = json!([
        finding.plan.map(|_| plan),
        finding.address,
        finding.source,
        finding.path,
        finding.rule
    ]);
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    identity.to_string().bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

fn uri(path: &str) -> String {
    let has_drive = path.get(1..3) == Some(":/");
    let scheme = if has_drive {
        "file:///"
    } else if path.starts_with('/') {
        "file://"
    } else {
        ""
    };
    let encode = |(at, byte): (usize, u8)| match byte {
        b':' if has_drive && at == 1 => ":".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    scheme.to_owned() + &path.bytes().enumerate().map(encode).collect::<String>()
}
