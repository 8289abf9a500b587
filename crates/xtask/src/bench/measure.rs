//! Times programs, and finds their peak memory.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::tools;

/// What one run cost, or the median of several.
#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// The peak resident size, in bytes; not a number where it cannot be measured.
    pub memory: f64,
}

/// Starts programs under GNU time. A child of this process would inherit its peak memory, which making estates drives up.
pub struct Stopwatch {
    time: &'static str,
}

impl Stopwatch {
    pub fn find() -> Result<Self> {
        let is_gnu = |time: &&str| {
            Command::new(time)
                .args(["-f", "%M", "true"])
                .output()
                .is_ok_and(|it| it.status.success())
        };
        let missing = "the benchmark needs GNU time (`apt install time`, or `brew install gnu-time`)";
        Ok(Self {
            time: ["time", "gtime"].into_iter().find(is_gnu).context(missing)?,
        })
    }

    /// The median cost of each command. They take turns, so that a slow moment of the machine falls on all alike.
    pub fn compare(&self, commands: &[Vec<OsString>], rounds: usize, scratch: &Path) -> Result<Vec<Cost>> {
        let mut runs = vec![Vec::new(); commands.len()];
        for _ in 0..rounds {
            for (words, runs) in commands.iter().zip(&mut runs) {
                runs.push(self.run(Command::new(&words[0]).args(&words[1..]).current_dir(scratch), scratch)?);
            }
        }
        Ok(runs.iter().map(|runs| median(runs)).collect())
    }

    /// Runs a command once, with its standard output in the file `stdout` of `scratch`.
    pub fn run(&self, command: &Command, scratch: &Path) -> Result<Cost> {
        let (output, peak) = (scratch.join("stdout"), scratch.join("peak"));
        let mut timed = Command::new(self.time);
        timed
            .args(["-f", "%M", "-o"])
            .arg(&peak)
            .arg(command.get_program())
            .args(command.get_args());
        timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        timed.current_dir(command.get_current_dir().unwrap_or(tools::root()));
        // Emptying the last run's report, or a file system's hurry to save one that was overwritten, is not this run's work.
        let _ = std::fs::remove_file(&output);
        timed.stdout(File::create(output)?).stderr(Stdio::piped());

        let start = Instant::now();
        let result = timed.output().context("could not start GNU time")?;
        let seconds = start.elapsed().as_secs_f64();
        let (program, complaint) = (command.get_program().display(), String::from_utf8_lossy(&result.stderr));
        ensure!(
            result.status.success(),
            "{program} failed ({}):\n{complaint}",
            result.status
        );
        let kib: f64 = tools::read(peak)?
            .trim()
            .parse()
            .context("GNU time gave no peak memory")?;
        Ok(Cost {
            seconds,
            memory: kib * 1024.0,
        })
    }
}

fn median(runs: &[Cost]) -> Cost {
    let of = |figure: fn(&Cost) -> f64| {
        let mut figures: Vec<_> = runs.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    };
    Cost {
        seconds: of(|cost| cost.seconds),
        memory: of(|cost| cost.memory),
    }
}
