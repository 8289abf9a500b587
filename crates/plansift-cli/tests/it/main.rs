//! Runs the real binary on recorded cases.

mod accept;
#[cfg(unix)]
mod action;
mod collect;
mod command;
mod escaping;
mod fix;
mod folders;
mod formats;
mod gate;
mod proxmox;
mod released;
mod server;
mod short;
#[cfg(unix)]
mod vsphere;
mod walk_through;
mod xml;

use std::fs;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder of its own, in which the binary runs with an empty environment.
struct Project {
    folder: TempDir,
    variables: Vec<(&'static str, String)>,
}

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    /// The folder holds a recorded case's `plan.json` and `evidence/`.
    fn of(case: &str) -> Self {
        let project = Self {
            folder: tempfile::tempdir().unwrap(),
            variables: Vec::new(),
        };
        let case = repository().join("tests/cases").join(case);
        project.write("plan.json", fs::read(case.join("plan.json")).unwrap());
        for file in fs::read_dir(case.join("evidence")).unwrap().map(Result::unwrap) {
            project.write(
                &format!("evidence/{}", file.file_name().display()),
                fs::read(file.path()).unwrap(),
            );
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn files(&self, folder: &str) -> Vec<String> {
        let names = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|file| file.unwrap().file_name().display().to_string());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plansift"));
        command
            .args(arguments.split(' '))
            .current_dir(self.folder.path())
            .env_clear()
            .envs(self.variables.clone());
        // Windows opens no socket without it.
        command.envs(std::env::var_os("SYSTEMROOT").map(|root| ("SYSTEMROOT", root)));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    fn pipe(&self, arguments: &str, stdin: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// The report on these inputs, without the list of the inputs themselves.
    fn report(&self, inputs: &str) -> Value {
        let mut report = self.run(&format!("explain {inputs} --format json")).ends_with(0).json();
        report["inputs"].take();
        report
    }
}

impl Run {
    #[track_caller]
    fn ends_with(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in: {}", self.stderr);
        self
    }

    #[track_caller]
    fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no {words:?} in: {}", self.stdout);
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// The names of all recorded cases that have a plan and evidence.
fn cases() -> Vec<String> {
    let folders = fs::read_dir(repository().join("tests/cases"))
        .unwrap()
        .map(Result::unwrap);
    let whole = folders.filter(|case| case.path().join("plan.json").exists() && case.path().join("evidence").exists());
    whole.map(|case| case.file_name().display().to_string()).collect()
}
