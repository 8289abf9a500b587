//! `cargo xtask bench`: plansift against its floor and against other tools on an OpenNebula estate, against the floor on
//! three more estates, each small and large, and by itself on one VM with many NICs.

mod estate;
mod measure;
mod nics;
mod provider;
mod table;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use self::estate::{Estate, Recipe};
use self::measure::{Cost, Stopwatch};
use crate::wasm::Profile;
use crate::{dist, setup, tools};

/// The VMs of the main estate, small and large, and how many times each program runs on it.
const SIZES: [(usize, usize); 2] = [(1_000, 11), (10_000, 3)];
/// The same for the other estates. A vSphere VM takes twice the bytes of an OpenNebula one.
const OTHER_SIZES: [(usize, usize); 2] = [(400, 7), (4_000, 3)];
/// The NICs of a VM on which every NIC is edited.
const NIC_COUNTS: [usize; 3] = [30, 60, 100];
const NIC_ROUNDS: usize = 5;
/// Each visit starts a browser of its own, which takes seconds.
const MOST_VISITS: usize = 5;

/// What is measured.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Floor,
    PlanAlone,
    /// The plan and the records, to a report in this format.
    Cli(&'static str),
    Browser,
    Jq,
    TfPeek,
    Tofui,
}

impl Subject {
    /// The run that the targets are about.
    const CLI: Self = Self::Cli("json");

    fn label(self) -> String {
        match self {
            Self::Floor => "The floor: skipping over plan and XML".to_owned(),
            Self::PlanAlone => "CLI, plan alone, `json`".to_owned(),
            Self::Cli(format) => format!("CLI, plan and XML, `{format}`"),
            Self::Browser => "Chromium, plan and XML, to the headline".to_owned(),
            Self::Jq => "`jq empty`, plan alone".to_owned(),
            Self::TfPeek => "tf-peek, plan alone".to_owned(),
            Self::Tofui => "tofui, plan alone".to_owned(),
        }
    }

    fn is_plansift(self) -> bool {
        matches!(self, Self::PlanAlone | Self::Cli(_) | Self::Browser)
    }
}

/// Everything that was measured on one estate.
struct Figures {
    vms: usize,
    plan_bytes: f64,
    input_bytes: f64,
    costs: Vec<(Subject, Cost)>,
}

impl Figures {
    fn of(&self, subject: Subject) -> Cost {
        self.costs
            .iter()
            .find(|(own, _)| *own == subject)
            .expect("every subject runs on every estate")
            .1
    }

    /// How many times as long as the CLI a subject takes.
    fn times_cli(&self, subject: Subject) -> f64 {
        self.of(subject).seconds / self.of(Subject::CLI).seconds
    }
}

/// Builds everything, measures it, and prints the tables. A missed target is shown, but is no failure: it may be the machine's.
pub fn run() -> Result<()> {
    // Whatever is missing is named before the long builds, not after them.
    let stopwatch = Stopwatch::find()?;
    let jq = Command::new("jq")
        .arg("--version")
        .output()
        .context("the benchmark needs jq (`apt install jq`)")?;
    setup::node_with_browser()?;
    let viewers = setup::python_tools("crates/xtask/src/bench/viewers.txt", "venv-viewers")?;

    // Built together, the floor would get the features that plansift switches on in serde_json.
    for package in ["plansift", "bench-floor"] {
        tools::run(tools::cargo().args(["build", "--release", "--package", package]))?;
    }
    dist::site(Profile::Release)?;

    let bench = Bench {
        stopwatch,
        viewers,
        scratch: tools::target().join("bench"),
    };
    let [small, large] = SIZES.map(|(vms, rounds)| bench.measure_main(vms, rounds));
    let mut others = Vec::new();
    for recipe in Recipe::OTHERS {
        let [small, large] = OTHER_SIZES.map(|(vms, rounds)| bench.measure_other(recipe, vms, rounds));
        others.push((recipe.label, [small?, large?]));
    }
    let nics = bench.measure_nics()?;

    let cores = std::thread::available_parallelism()?;
    println!("{cores} cores, {}", String::from_utf8_lossy(&jq.stdout).trim());
    table::print(&small?, &large?);
    table::print_others(&others);
    table::print_nics(NIC_COUNTS, &nics);
    Ok(())
}

struct Bench {
    stopwatch: Stopwatch,
    /// The folder of the viewers' programs.
    viewers: PathBuf,
    /// Where the estates and the reports go.
    scratch: PathBuf,
}

impl Bench {
    fn measure_main(&self, vms: usize, rounds: usize) -> Result<Figures> {
        let estate = self.estate(Recipe::MAIN, vms)?;
        let (plan, all) = ([estate.plan.as_path()], estate.files());
        let mut commands = vec![
            (Subject::Floor, floor(&all)),
            (Subject::PlanAlone, explain("json", &plan)),
        ];
        let formats = ["json", "text", "markdown", "html", "sarif", "junit"];
        commands.extend(formats.map(|format| (Subject::Cli(format), explain(format, &all))));
        commands.extend([
            (Subject::Jq, words("jq".as_ref(), &["empty"], &plan)),
            (Subject::TfPeek, words(&self.viewers.join("tf-peek"), &[], &plan)),
            (
                Subject::Tofui,
                words(&self.viewers.join("tofui"), &["--build-name", "tofui"], &plan),
            ),
        ]);
        let mut figures = self.compare(&estate, commands, rounds)?;
        let browser = self.browser(&estate, rounds.min(MOST_VISITS))?;
        figures.costs.push((Subject::Browser, browser));
        Ok(figures)
    }

    fn measure_other(&self, recipe: Recipe, vms: usize, rounds: usize) -> Result<Figures> {
        let estate = self.estate(recipe, vms)?;
        let all = estate.files();
        let commands = vec![(Subject::Floor, floor(&all)), (Subject::CLI, explain("json", &all))];
        self.compare(&estate, commands, rounds)
    }

    fn estate(&self, recipe: Recipe, vms: usize) -> Result<Estate> {
        eprintln!("Measuring {vms} VMs: {}", recipe.label);
        Estate::build(recipe, vms, &self.scratch)
    }

    fn compare(&self, estate: &Estate, commands: Vec<(Subject, Vec<OsString>)>, rounds: usize) -> Result<Figures> {
        let (subjects, commands): (Vec<_>, Vec<_>) = commands.into_iter().unzip();
        let costs = self.stopwatch.compare(&commands, rounds, &self.scratch)?;
        let size = |path: &PathBuf| Ok(fs::metadata(path)?.len() as f64);
        let plan_bytes = size(&estate.plan)?;
        let others = estate.records.iter().chain(&estate.source_files);
        Ok(Figures {
            vms: estate.vms,
            plan_bytes,
            input_bytes: plan_bytes + others.map(size).sum::<Result<f64>>()?,
            costs: subjects.into_iter().zip(costs).collect(),
        })
    }

    /// The CLI's cost at each of [`NIC_COUNTS`].
    fn measure_nics(&self) -> Result<Vec<Cost>> {
        eprintln!("Measuring one VM with many NICs");
        let mut commands = Vec::new();
        for count in NIC_COUNTS {
            let files = nics::build(count, &self.scratch.join(format!("nics-{count}")))?;
            let files: Vec<_> = files.iter().map(PathBuf::as_path).collect();
            commands.push(explain("json", &files));
        }
        self.stopwatch.compare(&commands, NIC_ROUNDS, &self.scratch)
    }

    /// Both figures are the script's own. GNU time does not see the process that runs the page.
    fn browser(&self, estate: &Estate, visits: usize) -> Result<Cost> {
        let mut node = setup::node_with_browser()?;
        node.arg("tests/browser/bench.js")
            .arg(&estate.folder)
            .arg(visits.to_string());
        self.stopwatch.run(&node, &self.scratch)?;
        let printed: serde_json::Value = serde_json::from_str(&tools::read(self.scratch.join("stdout"))?)?;
        let milliseconds = printed["headline_ms"].as_f64();
        Ok(Cost {
            seconds: milliseconds.context("the browser's benchmark gave no time")? / 1e3,
            memory: printed["peak_bytes"].as_f64().unwrap_or(f64::NAN),
        })
    }
}

fn floor(files: &[&Path]) -> Vec<OsString> {
    words(&tools::target().join("release/bench-floor"), &[], files)
}

fn explain(format: &str, files: &[&Path]) -> Vec<OsString> {
    let program = tools::target().join("release/plansift");
    words(&program, &["explain", "--format", format], files)
}

fn words(program: &Path, flags: &[&str], files: &[&Path]) -> Vec<OsString> {
    let mut words = vec![program.into()];
    words.extend(flags.iter().map(OsString::from));
    words.extend(files.iter().map(OsString::from));
    words
}
