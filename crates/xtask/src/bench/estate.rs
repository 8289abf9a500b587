//! Builds a plan of many VMs, with their records, by repeating recorded cases.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::provider::{NUMBER, OPENNEBULA, PROXMOX, Provider, VSPHERE};
use crate::tools;

const FIRST_NUMBER: usize = 100_000;

/// What an estate is made of.
#[derive(Clone, Copy)]
pub struct Recipe {
    /// What the tables call it.
    pub label: &'static str,
    /// The start of its folder's name.
    name: &'static str,
    provider: &'static Provider,
    /// The configuration lies beside the plan.
    has_source: bool,
}

impl Recipe {
    /// The estate that the targets are about.
    pub const MAIN: Self = Self {
        label: "OpenNebula",
        name: "estate",
        provider: &OPENNEBULA,
        has_source: false,
    };
    pub const OTHERS: [Self; 3] = [
        Self {
            label: "Proxmox",
            name: "proxmox",
            provider: &PROXMOX,
            has_source: false,
        },
        Self {
            label: "vSphere",
            name: "vsphere",
            provider: &VSPHERE,
            has_source: false,
        },
        Self {
            label: "OpenNebula, with source files",
            name: "source",
            provider: &OPENNEBULA,
            has_source: true,
        },
    ];
}

/// The files of one estate, in the layout of a recorded case.
pub struct Estate {
    pub vms: usize,
    pub folder: PathBuf,
    pub plan: PathBuf,
    pub records: Vec<PathBuf>,
    /// The command line finds these by itself.
    pub source_files: Vec<PathBuf>,
}

impl Estate {
    /// Fills a folder in `parent`, in place of whatever was there.
    pub fn build(recipe: Recipe, vms: usize, parent: &Path) -> Result<Self> {
        let folder = parent.join(format!("{}-{vms}", recipe.name));
        if folder.exists() {
            fs::remove_dir_all(&folder).with_context(|| format!("could not empty {}", folder.display()))?;
        }
        let provider = recipe.provider;
        let mut cases = Vec::new();
        for (position, name) in provider.cases.iter().enumerate() {
            // The copies of every other case have a module each, so that the source grows with the estate too.
            let has_own_modules = recipe.has_source && position % 2 == 0;
            cases.push(Case::read(name, provider, has_own_modules)?);
        }
        let copies = Copies { cases, vms };
        let plan = folder.join("plan.json");
        tools::write(&plan, copies.plan(provider))?;
        let records = copies.write_records(provider, &folder.join("evidence"))?;
        let mut source_files = Vec::new();
        if recipe.has_source {
            source_files = copies.write_source(&folder)?;
        }
        Ok(Self {
            vms,
            folder,
            plan,
            records,
            source_files,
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

/// The VMs of an estate, which repeat its cases in turn.
struct Copies {
    cases: Vec<Case>,
    vms: usize,
}

impl Copies {
    /// One part of each copy, with the copy's number in it.
    fn each(&self, part: fn(&Case) -> &str) -> Vec<String> {
        let pieces: Vec<Vec<_>> = self
            .cases
            .iter()
            .map(|case| part(case).split(NUMBER).collect())
            .collect();
        let numbered = pieces.iter().cycle().zip(FIRST_NUMBER..FIRST_NUMBER + self.vms);
        numbered
            .map(|(pieces, number)| pieces.join(&number.to_string()))
            .collect()
    }

    fn plan(&self, provider: &Provider) -> String {
        let all = |part: fn(&Case) -> &str| {
            let mut parts = self.each(part);
            parts.retain(|part| !part.is_empty());
            parts.join(",")
        };
        let provider_config = json!({ provider.name: {
            "name": provider.name,
            "full_name": format!("registry.terraform.io/{}", provider.source),
            "version_constraint": provider.version,
        }});
        let plan = [
            r#"{"format_version":"1.2","terraform_version":"1.11.4","planned_values":{"root_module":{"child_modules":["#,
            &all(|case| &case.planned),
            r#"]}},"resource_drift":["#,
            &all(|case| &case.drift),
            r#"],"resource_changes":["#,
            &all(|case| &case.change),
            r#"],"prior_state":{"format_version":"1.0","values":{"root_module":{"child_modules":["#,
            &all(|case| &case.prior),
            r#"]}}},"configuration":{"provider_config":"#,
            &provider_config.to_string(),
            r#","root_module":{"module_calls":{"#,
            &all(|case| &case.call),
            r#"}}},"applyable":true,"complete":true,"errored":false}"#,
        ];
        plan.concat()
    }

    fn write_records(&self, provider: &Provider, folder: &Path) -> Result<Vec<PathBuf>> {
        let records = self.each(|case| &case.record);
        if let Some(root) = provider.pool {
            let pool = format!("<{root}>\n{}</{root}>\n", records.concat());
            tools::write(folder.join("vm-pool.xml"), pool)?;
        } else {
            for (record, number) in records.iter().zip(FIRST_NUMBER..) {
                tools::write(folder.join(format!("vm-{number}.json")), record)?;
            }
        }
        for shared in self.cases.iter().flat_map(|case| &case.shared_records) {
            tools::write(
                folder.join(shared.file_name().unwrap_or_default()),
                tools::read(shared)?,
            )?;
        }
        tools::files_in(&folder.to_string_lossy())
    }

    /// Writes a root module that calls a module for each VM.
    fn write_source(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let (mut files, mut root) = (Vec::new(), String::new());
        let modules = self.each(|case| &case.module_folder);
        for ((module, case), number) in modules.iter().zip(self.cases.iter().cycle()).zip(FIRST_NUMBER..) {
            root += &format!("module \"site_{number}\" {{\n  source = \"./{module}\"\n}}\n\n");
            let file = folder.join(module).join("main.tf");
            if !file.exists() {
                tools::write(&file, tools::read(case.folder.join("config/main.tf"))?)?;
                files.push(file);
            }
        }
        tools::write(folder.join("main.tf"), root)?;
        files.push(folder.join("main.tf"));
        Ok(files)
    }
}

/// One recording's share of each section of the plan, moved into a module and with [`NUMBER`] in its id.
struct Case {
    folder: PathBuf,
    planned: String,
    prior: String,
    change: String,
    /// Empty when the refresh changed nothing.
    drift: String,
    call: String,
    module_folder: String,
    record: String,
    /// Templates, images and networks.
    shared_records: Vec<PathBuf>,
}

impl Case {
    fn read(name: &str, provider: &Provider, has_own_modules: bool) -> Result<Self> {
        let folder = tools::root().join("tests/cases").join(name);
        let text = tools::read(folder.join("plan.json"))?;
        let recorded: Value = serde_json::from_str(&text)?;
        let id = recorded["resource_changes"][0]["change"]["before"]["id"].as_str();
        let id = id.with_context(|| format!("the plan of {name} does not start with a VM that exists"))?;
        let plan: Value = serde_json::from_str(&(provider.renumber)(&text, id))?;

        let module = format!("module.site_{NUMBER}");
        let moved = |resource: &Value| {
            let mut moved = resource.clone();
            moved["address"] = format!("{module}.{}", resource["address"].as_str().unwrap_or_default()).into();
            moved
        };
        let state = |values: &Value| {
            let resources = values["root_module"]["resources"].as_array().into_iter().flatten();
            json!({ "address": module, "resources": Vec::from_iter(resources.map(moved)) }).to_string()
        };
        let entry = |section: &str| {
            plan[section].get(0).map(moved).map_or_else(String::new, |mut entry| {
                entry["module_address"] = module.as_str().into();
                entry.to_string()
            })
        };
        let module_folder = if has_own_modules {
            format!("{name}-{NUMBER}")
        } else {
            name.to_owned()
        };
        let call = json!({ "source": format!("./{module_folder}"), "module": plan["configuration"]["root_module"] });

        let is_of_vm = |path: &PathBuf| {
            path.file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .starts_with("vm-")
        };
        let records = tools::files_in(&folder.join("evidence").to_string_lossy())?;
        let (own, shared_records): (Vec<_>, Vec<_>) = records.into_iter().partition(is_of_vm);
        let own = own.first().with_context(|| format!("{name} has no record of its VM"))?;
        Ok(Self {
            planned: state(&plan["planned_values"]),
            prior: state(&plan["prior_state"]["values"]),
            change: entry("resource_changes"),
            drift: entry("resource_drift"),
            call: format!(r#""site_{NUMBER}":{call}"#),
            module_folder,
            record: (provider.renumber)(&tools::read(own)?, id),
            shared_records,
            folder,
        })
    }
}

#[cfg(test)]
mod tests {
    use plansift_core::Report;
    use recordings::File;

    use super::*;

    /// The report on some files, which are named from a folder.
    fn report(folder: &Path, paths: &[impl AsRef<Path>]) -> Report {
        let read = |path: &Path| {
            let name = path.strip_prefix(folder).unwrap().to_string_lossy();
            File::new(&name, tools::read(path).unwrap())
        };
        let files: Vec<_> = paths.iter().map(|path| read(path.as_ref())).collect();
        recordings::explain(&files).unwrap()
    }

    fn verdicts(report: &Report, address_start: &str) -> Vec<String> {
        let own = report
            .findings
            .iter()
            .filter(|it| it.address.starts_with(address_start));
        own.map(|it| {
            format!(
                "{:?}",
                (it.source, &it.path, &it.rule, it.cause, it.confidence, it.effect)
            )
        })
        .collect()
    }

    /// The benchmark must time real work. Each estate is also large enough to be spread over threads.
    #[test]
    fn each_vm_of_an_estate_gets_the_verdicts_of_its_case() {
        let parent = std::env::temp_dir().join(format!("plansift-estates-{}", std::process::id()));
        for recipe in [Recipe::MAIN].into_iter().chain(Recipe::OTHERS) {
            let cases = recipe.provider.cases;
            let vms = 15 * cases.len();
            let estate = Estate::build(recipe, vms, &parent).unwrap();
            let mut files = estate.files();
            files.extend(estate.source_files.iter().map(PathBuf::as_path));
            let whole = report(&estate.folder, &files);
            fs::remove_dir_all(&parent).unwrap();
            assert_eq!(whole.warnings, [], "{}", recipe.label);
            let are_all_located = whole.findings.iter().all(|it| it.location.is_some());
            assert_eq!(are_all_located, recipe.has_source, "{}", recipe.label);

            for (position, name) in cases.iter().enumerate() {
                let case = recordings::folder().join(name);
                let mut files = tools::files_in(&case.join("evidence").to_string_lossy()).unwrap();
                files.extend([case.join("plan.json"), case.join("config/.terraform.lock.hcl")]);
                files.retain(|file| file.exists());
                let alone = verdicts(&report(&case, &files), "");
                for number in (FIRST_NUMBER + position..FIRST_NUMBER + vms).step_by(cases.len()) {
                    let copy = verdicts(&whole, &format!("module.site_{number}."));
                    assert_eq!(copy, alone, "{name} as VM {number}");
                }
            }
        }
    }
}
