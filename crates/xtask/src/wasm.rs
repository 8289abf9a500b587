//! Builds a crate into WASM with its JavaScript glue.

use std::fs;
use std::path::Path;

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::{setup, tools};

const TARGET: &str = "wasm32-unknown-unknown";

/// How far to optimise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    /// Quickest to rebuild, but slow to run.
    Dev,
    /// Quick to build and quick enough to use, but large: the `serve` profile of `Cargo.toml`.
    Serve,
    /// What is published: the `wasm` profile of `Cargo.toml`.
    Release,
}

/// The kind of script that the glue is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glue {
    /// A classic script, which defines `wasm_bindgen`.
    Classic,
    /// An ES module.
    Module,
}

/// A built crate.
pub struct Built {
    pub glue: String,
    pub wasm: Vec<u8>,
}

/// Builds one package of the workspace.
pub fn build(package: &str, profile: Profile, glue: Glue) -> Result<Built> {
    setup::rust_target(TARGET)?;
    let (name, folder) = match profile {
        Profile::Dev => ("dev", "debug"),
        Profile::Serve => ("serve", "serve"),
        Profile::Release => ("wasm", "wasm"),
    };
    tools::run(tools::cargo().args(["build", "--package", package, "--target", TARGET, "--profile", name]))?;

    let folder = tools::target().join(TARGET).join(folder);
    let input = folder.join(package.replace('-', "_")).with_extension("wasm");
    let out = folder.join("bindgen").join(package);
    let output = out.join("wasm_bg.wasm");
    let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    if modified(&output) < modified(&input) {
        eprintln!("Writing the JavaScript bindings of {package}");
        Bindgen::new()
            .input_path(&input)
            .out_name("wasm")
            .no_modules(glue == Glue::Classic)?
            .web(glue == Glue::Module)?
            .omit_default_module_path(true)
            .remove_name_section(profile != Profile::Dev)
            .remove_producers_section(true)
            .generate(&out)?;
    }
    Ok(Built {
        glue: tools::read(out.join("wasm.js"))?,
        wasm: fs::read(output)?,
    })
}
