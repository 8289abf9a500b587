//! Runs other programs, and fetches them or says how to install them.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The top of the repository, which is the working directory of every command.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is two folders below the root")
}

/// Cargo's build folder. This program is in it, wherever it is configured to be.
pub fn target() -> PathBuf {
    let program = env::current_exe().ok();
    program
        .and_then(|program| program.ancestors().nth(2).map(Path::to_owned))
        .unwrap_or_else(|| root().join("target"))
}

/// The Cargo that started this program.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` describes this package in the environment. Some build scripts watch those variables, and would
    // rebuild whenever a build through xtask follows a direct one.
    for (name, _) in env::vars_os() {
        if name
            .to_str()
            .is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
        {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Runs a command to its end, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let words: Vec<_> = [command.get_program()].into_iter().chain(command.get_args()).collect();
    let line = words.join(" ".as_ref()).display().to_string();
    let status = command.status().with_context(|| format!("could not start `{line}`"))?;
    ensure!(status.success(), "`{line}` failed ({status})");
    Ok(())
}

/// Reads a text file, and names it if that fails.
pub fn read(path: impl AsRef<Path>) -> Result<String> {
    fs::read_to_string(&path).with_context(|| format!("could not read {}", path.as_ref().display()))
}

/// Writes a file, making its folder first.
pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::write(path, content))
        .with_context(|| format!("could not write {}", path.display()))
}

/// The entries of a folder, sorted.
pub fn files_in(folder: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("could not list {folder}"))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Makes sure that Rust can build for a target.
pub fn rust_target(target: &str) -> Result<()> {
    let output = Command::new("rustc")
        .args(["--print", "target-libdir", "--target", target])
        .output()?;
    if Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir() {
        return Ok(());
    }
    run(Command::new("rustup").args(["target", "add", target])).with_context(|| {
        format!(
            "Rust's {target} target is missing: install it the way you installed Rust (in conda, rust-std-{target})"
        )
    })
}

/// Node, with the packages of the browser tests installed and `CHROMIUM` naming the browser.
pub fn node_with_browser() -> Result<Command> {
    let missing = "the browser tests need Node.js 20 or later, with npm: install it from https://nodejs.org";
    let node = find(&["node", "node.exe"]).context(missing)?;
    let npm = find(&[if cfg!(windows) { "npm.cmd" } else { "npm" }]).context(missing)?;
    let browser = browser().context(
        "the browser tests need Chromium or Chrome: install one (`apt install chromium`), or set CHROMIUM to its path",
    )?;
    install_once("package-lock.json", Path::new("node_modules"), || {
        run(Command::new(npm).arg("ci"))
    })?;
    let mut command = Command::new(node);
    command.env("CHROMIUM", browser);
    Ok(command)
}

/// The folder that holds `mkdocs` and `sphinx-build`, in a Python environment of the project's own.
pub fn docs_tools() -> Result<PathBuf> {
    python_tools("tests/browser/requirements.txt", "venv")
}

/// The folder of programs of a Python environment in the build folder, which holds the packages that a file lists.
pub fn python_tools(requirements: &str, name: &str) -> Result<PathBuf> {
    let venv = target().join(name);
    let programs = venv.join(if cfg!(windows) { "Scripts" } else { "bin" });
    install_once(requirements, &venv, || {
        let missing = "this needs Python 3 with its venv module (`apt install python3-venv`)";
        let python = find(&["python3", "python", "python.exe"]).context(missing)?;
        run(Command::new(python).args(["-m", "venv"]).arg(&venv)).context(missing)?;
        run(Command::new(programs.join("pip")).args(["install", "--quiet", "--requirement", requirements]))
    })?;
    Ok(programs)
}

/// Installs into a folder, unless it was last filled from the same list.
fn install_once(list: &str, folder: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let (wanted, stamp) = (read(list)?, folder.join(".installed"));
    if read(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    eprintln!("Installing the packages in {list}");
    install()?;
    write(stamp, wanted)
}

fn browser() -> Option<PathBuf> {
    env::var_os("CHROMIUM").map(PathBuf::from).or_else(|| {
        find(&[
            "chromium",
            "chromium-browser",
            "google-chrome",
            "google-chrome-stable",
            "/Applications/Chromium.app/Contents/MacOS/Chromium",
            "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
            r"C:\Program Files\Google\Chrome\Application\chrome.exe",
        ])
    })
}

/// The first of these programs that exists, on `PATH` or by its full path.
fn find(names: &[&str]) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    names.iter().find_map(|name| {
        env::split_paths(&path)
            .map(|folder| folder.join(name))
            .find(|file| file.is_file())
    })
}
