//! Joins the app's scripts, styles and WASM into one classic script.
//!
//! Only a classic script that carries its WASM runs from `file://`, in a sandboxed frame and under `connect-src 'none'`.

use std::io::Write as _;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use lzma_rust2::{LzmaOptions, LzmaWriter};

use crate::tools::read;
use crate::wasm::{self, Built, Glue, Profile};

/// The app, ready to be started in more than one way.
pub struct Bundle {
    /// A JavaScript expression for the `Assets` of `web/js/types.d.ts`.
    assets: String,
}

impl Bundle {
    pub fn build(profile: Profile) -> Result<Self> {
        let app = wasm::build("plansift-web", profile, Glue::Classic)?;
        let unpacker = wasm::build("plansift-unpack", profile, Glue::Classic)?;
        let sheets = read("web/styles/app.css")?;
        let sheets = sheets
            .lines()
            .filter_map(|line| line.strip_prefix("@import \"")?.strip_suffix("\";"));
        let css = sheets
            .map(|name| read(format!("web/styles/{name}")))
            .collect::<Result<String>>()?;
        let assets = format!(
            "{{\nglue: {},\ncss: {},\nwasm: () => unpack({}, \"{}\", \"{}\"),\n}}",
            glue_function(&app),
            serde_json::to_string(&css)?,
            glue_function(&unpacker),
            BASE64_STANDARD.encode(&unpacker.wasm),
            BASE64_STANDARD.encode(pack(&app.wasm, profile)?),
        );
        Ok(Self { assets })
    }

    /// A script that calls `function`, from the module `entry` of `web/js`, with the assets.
    pub fn script(&self, entry: &str, function: &str) -> Result<String> {
        let mut modules = String::new();
        let mut seen = Vec::new();
        inline("unpack.js", &mut seen, &mut modules)?;
        inline(entry, &mut seen, &mut modules)?;
        let (version, assets) = (env!("CARGO_PKG_VERSION"), &self.assets);
        let banner = format!("/*! plansift {version}, {} */", env!("CARGO_PKG_LICENSE"));
        Ok(ascii(&format!(
            "{banner}\n(() => {{\n\"use strict\";\n{modules}{function}({assets});\n}})();\n"
        )))
    }
}

/// A JavaScript function that makes a fresh copy of a crate's bindings.
fn glue_function(built: &Built) -> String {
    format!("() => {{\n{}\nreturn wasm_bindgen;\n}}", built.glue)
}

/// Compresses for `web/unpack`.
fn pack(wasm: &[u8], profile: Profile) -> Result<Vec<u8>> {
    eprintln!("Compressing the app");
    let mut options = LzmaOptions::with_preset(if profile == Profile::Release { 6 } else { 0 });
    // Nothing in WASM is aligned, so a byte's position says nothing about it.
    options.pb = 0;
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(wasm.len() as u64))?;
    writer.write_all(wasm)?;
    Ok(writer.finish()?)
}

/// Appends a module after those that it imports. They end up in one scope, so each import is one line with no renaming,
/// and top-level names are unique.
fn inline(name: &str, seen: &mut Vec<String>, out: &mut String) -> Result<()> {
    if seen.iter().any(|other| other == name) {
        return Ok(());
    }
    seen.push(name.to_owned());
    let mut body = String::new();
    for line in read(format!("web/js/{name}"))?.lines() {
        if line.starts_with("import ") {
            let file = line
                .split_once(" from \"./")
                .and_then(|(_, rest)| rest.strip_suffix("\";"));
            inline(
                file.with_context(|| format!("cannot bundle this import in {name}: {line}"))?,
                seen,
                out,
            )?;
        } else {
            body.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    out.push_str(&body);
    Ok(())
}

/// Escapes all but ASCII, so that the script means the same on a host that declares another encoding, or none.
fn ascii(script: &str) -> String {
    let mut escaped = String::with_capacity(script.len());
    for unit in script.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => escaped.push(char::from(byte)),
            _ => escaped.push_str(&format!("\\u{unit:04x}")),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    #[test]
    fn escapes_what_is_not_ascii() {
        assert_eq!(super::ascii("\"a→😀\""), r#""a\u2192\ud83d\ude00""#);
    }
}
