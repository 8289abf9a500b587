//! Fills `dist/`.

use std::fs;
use std::io::Write as _;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use flate2::{Compression, write::GzEncoder};
use sha2::{Digest, Sha256};

use crate::bundle::Bundle;
use crate::tools::{self, read, write};
use crate::wasm::{self, Glue, Profile};

/// The most that the single file may weigh, gzipped.
const BUDGET_KIB: usize = 1200;

/// Builds everything that is published, in place of whatever was there.
pub fn all(profile: Profile) -> Result<()> {
    if Path::new("dist").exists() {
        fs::remove_dir_all("dist").context("could not empty dist/")?;
    }
    site(profile)?;
    npm(profile)?;
    eprintln!("Built dist/index.html, dist/plansift.html, dist/plansift-embed.js and dist/npm/");
    Ok(())
}

/// Builds the static site, the single file and the embed.
pub fn site(profile: Profile) -> Result<()> {
    site_in(Path::new("dist"), profile)
}

/// Builds them in another folder.
pub fn site_in(out: &Path, profile: Profile) -> Result<()> {
    let bundle = Bundle::build(profile)?;
    write(
        out.join("plansift-embed.js"),
        bundle.script("element.js", "defineElement")?,
    )?;

    let (script, css) = (bundle.script("page.js", "startPage")?, read("web/styles/page.css")?);
    let linked = "<link rel=\"stylesheet\" href=\"plansift.css\" />\n    <script defer src=\"plansift.js\"></script>";
    write(out.join("index.html"), page("'self'", "'self'", linked)?)?;
    write(out.join("plansift.js"), &script)?;
    write(out.join("plansift.css"), &css)?;

    ensure!(
        !script.contains("</script") && !script.contains("<!--"),
        "the script cannot be put inside HTML"
    );
    let inlined = format!("<style>{css}</style>\n    <script>{script}</script>");
    write(
        out.join("plansift.html"),
        page(&hash_source(&script), &hash_source(&css), &inlined)?,
    )
}

/// Prints the gzipped size of each product, and fails if the single file is over its budget.
pub fn check_size() -> Result<()> {
    let measure = |path: &str| -> Result<usize> {
        let bytes = fs::read(path).with_context(|| format!("could not read {path}; run `cargo xtask dist`"))?;
        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&bytes)?;
        let kib = gzip.finish()?.len().div_ceil(1024);
        println!("{path:<24} {kib:>5} KiB gzipped");
        Ok(kib)
    };
    measure("dist/npm/wasm_bg.wasm")?;
    measure("dist/plansift-embed.js")?;
    let kib = measure("dist/plansift.html")?;
    ensure!(
        kib <= BUDGET_KIB,
        "dist/plansift.html is over its budget of {BUDGET_KIB} KiB gzipped"
    );
    Ok(())
}

fn npm(profile: Profile) -> Result<()> {
    let built = wasm::build("plansift-wasm", profile, Glue::Module)?;
    let out = Path::new("dist/npm");
    write(out.join("wasm.js"), built.glue)?;
    write(out.join("wasm_bg.wasm"), built.wasm)?;
    write(out.join("README.md"), read("docs/javascript.md")?)?;
    for file in tools::files_in("crates/plansift-wasm/package")?
        .into_iter()
        .chain(["LICENSE-APACHE".into(), "LICENSE-MIT".into()])
    {
        write(out.join(file.file_name().unwrap_or_default()), read(&file)?)?;
    }
    let mut manifest = read(out.join("package.json"))?;
    // The version is kept in Cargo.toml alone.
    manifest.insert_str(1, &format!("\n  \"version\": \"{}\",", env!("CARGO_PKG_VERSION")));
    write(out.join("package.json"), manifest)
}

/// `index.html`, with these assets in place of Trunk's, under a policy that allows them and no connection at all.
fn page(scripts: &str, styles: &str, assets: &str) -> Result<String> {
    let source = read("index.html")?;
    let parts = source
        .split_once("<!-- assets")
        .and_then(|(head, rest)| Some((head, rest.split_once("/assets -->")?.1)));
    let (head, tail) = parts.context("index.html has lost the comments around its assets")?;
    let policy = format!(
        "default-src 'none'; connect-src 'none'; script-src {scripts} 'wasm-unsafe-eval'; style-src {styles}; \
         worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'"
    );
    Ok(format!(
        "{head}<meta http-equiv=\"Content-Security-Policy\" content=\"{policy}\" />\n    {assets}{tail}"
    ))
}

/// The source expression with which a Content-Security-Policy allows exactly this inline script or style.
fn hash_source(text: &str) -> String {
    format!("'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(text)))
}
