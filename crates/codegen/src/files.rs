//! The files that are generated from the code, and committed.

use std::fs;

use anyhow::{Context, Result, ensure};
use plansift_core::report::Report;
use schemars::generate::SchemaSettings;

use crate::{accuracy, in_repository, typescript};

/// Brings every generated file up to date.
pub fn write() -> Result<()> {
    for (path, content) in stale()? {
        fs::write(in_repository(path), content).with_context(|| format!("could not write {path}"))?;
        println!("Wrote {path}");
    }
    Ok(())
}

/// Fails if a generated file is out of date.
pub fn check() -> Result<()> {
    let paths: Vec<_> = stale()?.into_iter().map(|(path, _)| path).collect();
    ensure!(
        paths.is_empty(),
        "out of date: {}. Run `cargo xtask codegen`",
        paths.join(", ")
    );
    Ok(())
}

fn stale() -> Result<Vec<(&'static str, String)>> {
    let mut schema = SchemaSettings::draft2020_12()
        .for_serialize()
        .into_generator()
        .into_root_schema_for::<Report>()
        .to_value();
    // The order would otherwise depend on which features of serde_json the rest of the build turns on.
    schema.sort_all_objects();
    let files = [
        (
            "docs/rules.md",
            plansift_render::rules_markdown(&plansift_core::rules()),
        ),
        (accuracy::PAGE, accuracy::updated_page()?),
        ("docs/report.schema.json", format!("{schema:#}\n")),
        (
            "crates/plansift-wasm/package/report.d.ts",
            typescript::declarations(&schema)?,
        ),
    ];
    Ok(files
        .into_iter()
        .filter(|(path, content)| !fs::read_to_string(in_repository(path)).is_ok_and(|saved| saved == *content))
        .collect())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_generated_files_are_up_to_date() -> anyhow::Result<()> {
        super::check()
    }
}
