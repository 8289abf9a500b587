//! Builds a plan of many VMs, with its pool of records, by repeating recorded cases.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::tools;

/// Recordings of one VM each, under provider 1.5.0. The list is fixed so that figures stay comparable as cases are added.
const CASES: [&str; 9] = [
    "disk-grown-outside",
    "disk-shadowed-block",
    "mix-019",
    "mix-069",
    "mix-118",
    "nic-groups-merged",
    "nic-keep-order",
    "vm-clean",
    "vm-raw-section-edited",
];
/// Stands for a copy's id, which also names its module.
const ID: &str = "%ID%";
const FIRST_ID: usize = 100_000;

/// The files of one estate, in the layout of a recorded case.
pub struct Estate {
    pub folder: PathBuf,
    pub plan: PathBuf,
    pub records: Vec<PathBuf>,
}

impl Estate {
    /// Fills the folder, in place of whatever was there.
    pub fn build(vms: usize, folder: PathBuf) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(&folder).with_context(|| format!("could not empty {}", folder.display()))?;
        }
        let cases = CASES.iter().map(|name| Case::read(name)).collect::<Result<Vec<_>>>()?;
        let all = |part: fn(&Case) -> &str, separator: &str| {
            let parts: Vec<Vec<_>> = cases.iter().map(|case| part(case).split(ID).collect()).collect();
            let copies = parts
                .iter()
                .cycle()
                .zip(FIRST_ID..FIRST_ID + vms)
                .map(|(part, id)| part.join(&id.to_string()));
            copies
                .filter(|copy| !copy.is_empty())
                .collect::<Vec<_>>()
                .join(separator)
        };
        let plan = [
            r#"{"format_version":"1.2","terraform_version":"1.11.4","planned_values":{"root_module":{"child_modules":["#,
            &all(|case| &case.planned, ","),
            r#"]}},"resource_drift":["#,
            &all(|case| &case.drift, ","),
            r#"],"resource_changes":["#,
            &all(|case| &case.change, ","),
            r#"],"prior_state":{"format_version":"1.0","values":{"root_module":{"child_modules":["#,
            &all(|case| &case.prior, ","),
            r#"]}}},"configuration":{"provider_config":{"opennebula":{"name":"opennebula","#,
            r#""full_name":"registry.terraform.io/opennebula/opennebula","version_constraint":"1.5.0"}},"#,
            r#""root_module":{"module_calls":{"#,
            &all(|case| &case.call, ","),
            r#"}}},"applyable":true,"complete":true,"errored":false}"#,
        ];
        tools::write(folder.join("plan.json"), plan.concat())?;

        let evidence = folder.join("evidence");
        tools::write(
            evidence.join("vm-pool.xml"),
            format!("<VM_POOL>\n{}</VM_POOL>\n", all(|case| &case.record, "")),
        )?;
        for other in cases.iter().flat_map(|case| &case.other_records) {
            tools::write(
                evidence.join(other.file_name().unwrap_or_default()),
                tools::read(other)?,
            )?;
        }
        let records = tools::files_in(&evidence.to_string_lossy())?;
        Ok(Self {
            plan: folder.join("plan.json"),
            records,
            folder,
        })
    }

    /// The plan, then the records.
    pub fn files(&self) -> Vec<&Path> {
        [&self.plan]
            .into_iter()
            .chain(&self.records)
            .map(PathBuf::as_path)
            .collect()
    }
}

/// One recording's share of each section of the plan, moved into a module and with [`ID`] for its id.
struct Case {
    planned: String,
    prior: String,
    change: String,
    /// Empty when the refresh changed nothing.
    drift: String,
    call: String,
    record: String,
    /// Templates, images and networks, which all copies share.
    other_records: Vec<PathBuf>,
}

impl Case {
    fn read(name: &str) -> Result<Self> {
        let folder = tools::root().join("tests/cases").join(name);
        let text = tools::read(folder.join("plan.json"))?;
        let recorded: Value = serde_json::from_str(&text)?;
        let id = recorded["resource_changes"][0]["change"]["before"]["id"].as_str();
        let id = id.with_context(|| format!("the plan of {name} does not start with a VM that exists"))?;
        let plan: Value = serde_json::from_str(&text.replace(&format!(r#""id":"{id}""#), &format!(r#""id":"{ID}""#)))?;

        let module = format!("module.site_{ID}");
        let moved = |resource: &Value| {
            let mut moved = resource.clone();
            moved["address"] = format!("{module}.{}", resource["address"].as_str().unwrap_or_default()).into();
            moved
        };
        let state = |values: &Value| {
            json!({ "address": module, "resources": [moved(&values["root_module"]["resources"][0])] }).to_string()
        };
        let entry = |section: &str| {
            plan[section].get(0).map(moved).map_or_else(String::new, |mut entry| {
                entry["module_address"] = module.as_str().into();
                entry.to_string()
            })
        };
        let call = json!({ "source": format!("./{name}"), "module": plan["configuration"]["root_module"] });

        let own = folder.join(format!("evidence/vm-{id}.xml"));
        let mut record = tools::read(&own)?;
        for tag in ["<ID>", "<OID>", "<VMID>", "<VMID><![CDATA["] {
            for end in ["<", "]"] {
                record = record.replace(&format!("{tag}{id}{end}"), &format!("{tag}{ID}{end}"));
            }
        }
        let mut other_records = tools::files_in(&folder.join("evidence").to_string_lossy())?;
        other_records.retain(|path| *path != own);
        Ok(Self {
            planned: state(&plan["planned_values"]),
            prior: state(&plan["prior_state"]["values"]),
            change: entry("resource_changes"),
            drift: entry("resource_drift"),
            call: format!(r#""site_{ID}":{call}"#),
            record,
            other_records,
        })
    }
}

#[cfg(test)]
mod tests {
    use plansift_core::{Input, Report, explain};

    use super::*;

    fn report(files: &[impl AsRef<Path>]) -> Report {
        let contents: Vec<_> = files.iter().map(|file| fs::read(file).unwrap()).collect();
        explain(
            &contents
                .iter()
                .map(|bytes| Input::new("input", bytes))
                .collect::<Vec<_>>(),
        )
        .unwrap()
    }

    /// The benchmark must time real work. The estate is also large enough to be spread over threads.
    #[test]
    fn each_vm_of_an_estate_gets_the_verdicts_of_its_case() {
        let folder = std::env::temp_dir().join(format!("plansift-estate-{}", std::process::id()));
        let vms = 30 * CASES.len();
        let estate = Estate::build(vms, folder).unwrap();
        let whole = report(&estate.files());
        fs::remove_dir_all(&estate.folder).unwrap();
        assert_eq!(whole.warnings, []);

        let verdicts = |report: &Report, prefix: &str| -> Vec<_> {
            let own = report
                .findings
                .iter()
                .filter(|finding| finding.address.starts_with(prefix));
            own.map(|it| {
                (
                    it.source,
                    it.path.clone(),
                    it.rule.clone(),
                    it.cause,
                    it.confidence,
                    it.effect,
                )
            })
            .collect()
        };
        for (position, name) in CASES.iter().enumerate() {
            let case = tools::root().join("tests/cases").join(name);
            let mut files = tools::files_in(&case.join("evidence").to_string_lossy()).unwrap();
            files.push(case.join("plan.json"));
            let alone = verdicts(&report(&files), "");
            for id in (FIRST_ID + position..FIRST_ID + vms).step_by(CASES.len()) {
                assert_eq!(
                    verdicts(&whole, &format!("module.site_{id}.")),
                    alone,
                    "{name} as VM {id}"
                );
            }
        }
    }
}
