//! Builds a plan that edits every NIC of one VM, with its records, by repeating the one NIC of a recording.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::tools;

/// A recording of a VM whose only NIC gets another security group.
const CASE: &str = "nic-group-changed";
/// The address that the server gave to that NIC.
const ADDRESS: &str = "10.3.107.10";

/// Where the plan holds the values of each NIC.
const VALUES: [&str; 4] = [
    "/resource_changes/0/change/before/nic",
    "/resource_changes/0/change/after/nic",
    "/planned_values/root_module/resources/0/values/nic",
    "/prior_state/values/root_module/resources/0/values/nic",
];
/// Where it marks the sensitive values of each NIC.
const MARKS: [&str; 2] = [
    "/resource_changes/0/change/before_sensitive/nic",
    "/resource_changes/0/change/after_sensitive/nic",
];
/// Where it holds each `nic` block as it is written.
const EXPRESSIONS: &str = "/configuration/root_module/resources/0/expressions/nic";

/// Writes the plan and the records into the folder, and returns their paths.
pub fn build(nics: usize, folder: &Path) -> Result<Vec<PathBuf>> {
    let case = tools::root().join("tests/cases").join(CASE);
    let mut plan: Value = serde_json::from_str(&tools::read(case.join("plan.json"))?)?;
    // Each block names its address. The provider cannot tell equal blocks apart, and would replace only one NIC.
    for pointer in VALUES {
        nic_list(&mut plan, pointer)?[0]["ip"] = json!(ADDRESS);
    }
    nic_list(&mut plan, EXPRESSIONS)?[0]["ip"] = json!({"constant_value": ADDRESS});
    for pointer in VALUES.into_iter().chain(MARKS).chain([EXPRESSIONS]) {
        let list = nic_list(&mut plan, pointer)?;
        *list = serde_json::from_str(&format!("[{}]", copies(&list[0].to_string(), nics).join(",")))?;
    }
    let mut files = vec![folder.join("plan.json")];
    tools::write(&files[0], plan.to_string())?;

    for source in tools::files_in(&case.join("evidence").to_string_lossy())? {
        let mut record = tools::read(&source)?;
        if record.starts_with("<VM>") {
            let start = record.find("<NIC>").context("the recorded VM has no NIC")?;
            let end = record.find("</NIC>").context("the recorded NIC has no end")? + "</NIC>".len();
            let all = copies(&record[start..end], nics).join("\n");
            record.replace_range(start..end, &all);
        }
        let file = folder.join("evidence").join(source.file_name().unwrap_or_default());
        tools::write(&file, record)?;
        files.push(file);
    }
    Ok(files)
}

fn nic_list<'a>(plan: &'a mut Value, pointer: &str) -> Result<&'a mut Value> {
    plan.pointer_mut(pointer)
        .with_context(|| format!("the plan of {CASE} has no {pointer}"))
}

/// The recorded NIC's JSON or XML, once for each id, with a name and addresses of its own.
fn copies(nic: &str, count: usize) -> Vec<String> {
    let copy = |id: usize| {
        let host = 10 + id;
        nic.replace(r#""nic_id":0"#, &format!(r#""nic_id":{id}"#))
            .replace("<NIC_ID><![CDATA[0]", &format!("<NIC_ID><![CDATA[{id}]"))
            .replace("NIC0", &format!("NIC{id}"))
            .replace(ADDRESS, &format!("10.3.107.{host}"))
            .replace("03:6b:0a", &format!("03:6b:{host:02x}"))
    };
    (0..count).map(copy).collect()
}

#[cfg(test)]
mod tests {
    use plansift_core::report::{Confidence, Fate};
    use recordings::File;

    use super::*;

    /// The benchmark must time real work.
    #[test]
    fn every_nic_is_edited_and_the_record_fits() {
        let folder = std::env::temp_dir().join(format!("plansift-nics-{}", std::process::id()));
        let paths = build(5, &folder).unwrap();
        let files: Vec<_> = paths.iter().map(|path| File::read(path).unwrap()).collect();
        std::fs::remove_dir_all(&folder).unwrap();

        let report = recordings::explain(&files).unwrap();
        assert_eq!(report.warnings, []);
        for position in 0..5 {
            let nic = format!("nic[{position}]");
            let found = report.findings.iter().find(|it| it.path_text().starts_with(&nic));
            assert_eq!(found.map(|it| it.confidence), Some(Confidence::Proven), "{nic}");
        }
        let devices = &report.resources[0].devices;
        assert_eq!(devices.iter().filter(|it| it.fate == Fate::Replaced).count(), 5);
    }
}
