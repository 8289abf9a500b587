//! `cargo xtask bench`: plansift against its floor and against other tools, on a small estate and a large one,
//! and by itself on one VM with many NICs.

mod estate;
mod measure;
mod nics;
mod table;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use self::estate::Estate;
use self::measure::{Cost, Stopwatch};
use crate::wasm::Profile;
use crate::{dist, tools};

/// The VMs of each estate, and how many times each program runs on it.
const SIZES: [(usize, usize); 2] = [(1_000, 11), (10_000, 3)];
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
    tools::node_with_browser()?;
    let viewers = tools::python_tools("crates/xtask/src/bench/viewers.txt", "venv-viewers")?;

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
    let [small, large] = SIZES.map(|(vms, rounds)| bench.measure(vms, rounds));
    let cores = std::thread::available_parallelism()?;
    println!("{cores} cores, {}", String::from_utf8_lossy(&jq.stdout).trim());
    table::print(&small?, &large?);
    table::print_nics(NIC_COUNTS, &bench.measure_nics()?);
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
    fn measure(&self, vms: usize, rounds: usize) -> Result<Figures> {
        eprintln!("Measuring {vms} VMs");
        let estate = Estate::build(vms, self.scratch.join(format!("estate-{vms}")))?;
        let (subjects, commands): (Vec<_>, Vec<_>) = self.commands(&estate).into_iter().unzip();
        let commands: Vec<_> = commands.iter().map(Vec::as_slice).collect();
        let mut costs: Vec<_> = subjects
            .into_iter()
            .zip(self.stopwatch.compare(&commands, rounds, &self.scratch)?)
            .collect();
        costs.push((Subject::Browser, self.browser(&estate, rounds.min(MOST_VISITS))?));

        let size = |path: &Path| Ok(fs::metadata(path)?.len() as f64);
        let input_bytes = estate.files().into_iter().map(size).sum::<Result<f64>>()?;
        Ok(Figures {
            vms,
            plan_bytes: size(&estate.plan)?,
            input_bytes,
            costs,
        })
    }

    /// The CLI's cost at each of [`NIC_COUNTS`].
    fn measure_nics(&self) -> Result<Vec<Cost>> {
        eprintln!("Measuring one VM with many NICs");
        let mut commands = Vec::new();
        for count in NIC_COUNTS {
            let files = nics::build(count, &self.scratch.join(format!("nics-{count}")))?;
            let mut words = vec![tools::target().join("release/plansift").into_os_string()];
            words.extend(["explain", "--format", "json"].map(OsString::from));
            words.extend(files.into_iter().map(OsString::from));
            commands.push(words);
        }
        let commands: Vec<_> = commands.iter().map(Vec::as_slice).collect();
        self.stopwatch.compare(&commands, NIC_ROUNDS, &self.scratch)
    }

    fn commands(&self, estate: &Estate) -> Vec<(Subject, Vec<OsString>)> {
        let words = |program: &Path, flags: &[&str], files: &[&Path]| -> Vec<OsString> {
            [program.into()]
                .into_iter()
                .chain(flags.iter().map(Into::into))
                .chain(files.iter().map(Into::into))
                .collect()
        };
        let (release, plan, all) = (tools::target().join("release"), [estate.plan.as_path()], estate.files());
        let explain = |format, files| words(&release.join("plansift"), &["explain", "--format", format], files);
        let mut commands = vec![
            (Subject::Floor, words(&release.join("bench-floor"), &[], &all)),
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
        commands
    }

    /// The time is the page's own measurement. GNU time does not see the process that runs the page, so there is no memory.
    fn browser(&self, estate: &Estate, visits: usize) -> Result<Cost> {
        let mut node = tools::node_with_browser()?;
        node.arg("tests/browser/bench.js")
            .arg(&estate.folder)
            .arg(visits.to_string());
        self.stopwatch.run(&node, &self.scratch)?;
        let printed: serde_json::Value = serde_json::from_str(&tools::read(self.scratch.join("stdout"))?)?;
        let milliseconds = printed["headline_ms"]
            .as_f64()
            .context("the browser's benchmark gave no time")?;
        Ok(Cost {
            seconds: milliseconds / 1e3,
            memory: f64::NAN,
        })
    }
}
