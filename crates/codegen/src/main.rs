//! The commands of `cargo xtask` that run plansift's own code. They are apart from xtask, so that serving the page does
//! not first compile the core for this machine. xtask checks their arguments.

mod accuracy;
mod files;
mod typescript;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    match args[..] {
        ["write"] => files::write(),
        ["check"] => files::check(),
        ["accuracy", folder] => accuracy::run(Path::new(folder), false),
        ["accuracy", folder, "--why"] => accuracy::run(Path::new(folder), true),
        _ => bail!("run this through `cargo xtask codegen` or `cargo xtask accuracy`"),
    }
}

/// A file of the repository, from its path under the root.
fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
