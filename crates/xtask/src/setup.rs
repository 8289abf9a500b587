//! Gets what the tests need, or says what to install.
//!
//! System packages are installed only by root, and only with apt. All else goes into the checkout or a user's cache.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use crate::tools::{self, read, run, write};

const OLDEST_NODE: u32 = 20;

struct Browser {
    /// Its name for Playwright, and for `tests/browser/find.js`.
    name: &'static str,
    debian_package: &'static str,
    /// The environment variable that gives its path.
    variable: &'static str,
}

const CHROMIUM: Browser = Browser {
    name: "chromium",
    debian_package: "chromium",
    variable: "CHROMIUM",
};

const FIREFOX: Browser = Browser {
    name: "firefox",
    debian_package: "firefox-esr",
    variable: "FIREFOX",
};

/// Gets all that `cargo xtask test` needs besides Rust.
pub fn all() -> Result<()> {
    jq()?;
    node_packages()?;
    browser(&CHROMIUM)?;
    browser(&FIREFOX)?;
    // MkDocs and Sphinx.
    python_tools("tests/browser/requirements.txt", "venv")?;
    Ok(())
}

/// Node, with the packages of the browser tests and with Chromium.
pub fn node_with_browser() -> Result<Command> {
    node_packages()?;
    browser(&CHROMIUM)?;
    Ok(Command::new("node"))
}

fn jq() -> Result<()> {
    let is_ready = || succeeds(Command::new("jq").arg("--version"));
    ensure!(
        is_ready() || (system_packages(&["jq"]) && is_ready()),
        "this needs jq: install it (`sudo apt install jq`, or `brew install jq`)"
    );
    Ok(())
}

/// The folder of programs of a Python environment in the build folder, which holds the packages that a file lists.
pub fn python_tools(requirements: &str, name: &str) -> Result<PathBuf> {
    let venv = tools::target().join(name);
    let programs = venv.join(if cfg!(windows) { "Scripts" } else { "bin" });
    install_once(requirements, &venv, || {
        run(Command::new(python()?).args(["-m", "venv"]).arg(&venv))?;
        run(Command::new(programs.join("pip")).args(["install", "--requirement", requirements]))
    })?;
    Ok(programs)
}

/// Makes sure that Rust can build for a target.
pub fn rust_target(target: &str) -> Result<()> {
    let libraries = printed(Command::new("rustc").args(["--print", "target-libdir", "--target", target]));
    if Path::new(&libraries).is_dir() {
        return Ok(());
    }
    run(Command::new("rustup").args(["target", "add", target])).with_context(|| {
        format!(
            "Rust's {target} target is missing: install it the way you installed Rust (in conda, rust-std-{target})"
        )
    })
}

fn python() -> Result<&'static str> {
    // Debian's Python has the module `venv`, but not the part of it that installs pip.
    let can_make_venv = |python: &&str| succeeds(Command::new(python).args(["-c", "import ensurepip"]));
    let find = || ["python3", "python"].into_iter().find(can_make_venv);
    if find().is_none() {
        system_packages(&["python3-venv"]);
    }
    find().context("this needs Python 3 with its venv module: install it (`sudo apt install python3-venv`)")
}

fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

fn node_packages() -> Result<()> {
    let has_npm = || succeeds(npm().arg("--version"));
    if !has_npm() {
        system_packages(&["nodejs", "npm"]);
    }
    let release = printed(Command::new("node").args(["--print", "parseInt(process.versions.node)"]));
    ensure!(
        release.parse().is_ok_and(|release: u32| release >= OLDEST_NODE) && has_npm(),
        "this needs Node.js {OLDEST_NODE} or later, with npm: install it from https://nodejs.org"
    );
    install_once("package-lock.json", Path::new("node_modules"), || run(npm().arg("ci")))
}

/// Gets a browser from the system's packages, or else through Playwright.
fn browser(browser: &Browser) -> Result<()> {
    let Browser {
        name,
        debian_package,
        variable,
    } = browser;
    let is_ready = || succeeds(Command::new("node").args(["tests/browser/find.js", name]));
    if is_ready() {
        return Ok(());
    }
    if let Some(path) = env::var_os(variable).filter(|path| !path.is_empty()) {
        bail!(
            "{variable} names {}, which does not run: mend it, or unset it",
            path.display()
        );
    }
    if system_packages(&[debian_package]) && is_ready() {
        return Ok(());
    }
    eprintln!("Fetching {name} through Playwright");
    let mut playwright = npm();
    playwright.args(["exec", "--no", "--", "playwright-core", "install", "--no-shell", name]);
    if can_install_packages() {
        playwright.arg("--with-deps");
    }
    ensure!(
        run(&mut playwright).is_ok() && is_ready(),
        "the browser tests need {name}, and could not get one that runs: install it \
         (`sudo apt install {debian_package}`), or set {variable} to its path"
    );
    Ok(())
}

fn can_install_packages() -> bool {
    printed(Command::new("id").arg("-u")) == "0" && succeeds(Command::new("apt-get").arg("--version"))
}

/// Tries to install Debian packages, and says whether that worked. apt prints its own errors.
fn system_packages(packages: &[&str]) -> bool {
    if !can_install_packages() {
        return false;
    }
    eprintln!("Installing {} with apt", packages.join(" and "));
    // One unreachable source fails the update, though the others may have the packages.
    let _ = run(Command::new("apt-get").args(["update", "--quiet"]));
    let mut install = Command::new("apt-get");
    install.args(["install", "--quiet", "--yes"]).args(packages);
    run(install.env("DEBIAN_FRONTEND", "noninteractive")).is_ok()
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

fn succeeds(command: &mut Command) -> bool {
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}

/// What a command prints, or nothing if it cannot be started.
fn printed(command: &mut Command) -> String {
    let stdout = command.output().map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&stdout).trim().to_owned()
}
