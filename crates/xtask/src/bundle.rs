//! Joins the app's scripts, styles and WASM into one classic script.
//!
//! Only a classic script that carries its WASM runs from `file://`, in a sandboxed frame and under `connect-src 'none'`.

use std::io::Write as _;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use flate2::{Compression, write::GzEncoder};

use crate::tools::read;
use crate::wasm::Built;

/// The app, ready to be started in more than one way.
pub struct Bundle {
    /// A JavaScript expression for the `Assets` of `web/js/types.d.ts`.
    assets: String,
}

impl Bundle {
    pub fn new(app: &Built) -> Result<Self> {
        let sheets = read("web/styles/app.css")?;
        let sheets = sheets.lines().filter_map(|line| line.strip_prefix("@import \"")?.strip_suffix("\";"));
        let css = sheets.map(|name| read(format!("web/styles/{name}"))).collect::<Result<String>>()?;
        let assets = format!(
            "{{\nglue: () => {{\n{}\nreturn wasm_bindgen;\n}},\ncss: {},\nwasm: () => unpack(\"{}\"),\n}}",
            app.glue,
            serde_json::to_string(&css)?,
            BASE64_STANDARD.encode(gzip(&app.wasm)?),
        );
        Ok(Self { assets })
    }

    /// A script that calls `function`, from the module `entry` of `web/js`, with the assets.
    pub fn script(&self, entry: &str, function: &str) -> Result<String> {
        let mut modules = String::new();
        inline(entry, &mut Vec::new(), &mut modules)?;
        let (version, assets) = (env!("CARGO_PKG_VERSION"), &self.assets);
        let banner = format!("/*! plansift {version}, {} */", env!("CARGO_PKG_LICENSE"));
        Ok(ascii(&format!("{banner}\n(() => {{\n\"use strict\";\n{modules}{function}({assets});\n}})();\n")))
    }
}

pub fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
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
            let file = line.split_once(" from \"./").and_then(|(_, rest)| rest.strip_suffix("\";"));
            inline(file.with_context(|| format!("cannot bundle this import in {name}: {line}"))?, seen, out)?;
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
