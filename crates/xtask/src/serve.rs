//! Builds the page, and serves it to this machine.

use std::fs::File;
use std::path::{Component, Path};

use anyhow::{Context, Result};
use tiny_http::{Header, Response, ResponseBox, Server};

use crate::wasm::Profile;
use crate::{dist, tools};

/// Serves until interrupted: on the given port, or else on the first free one from 8080.
pub fn serve(profile: Profile, port: Option<u16>) -> Result<()> {
    // Not dist/, since this build is too large to publish.
    let folder = tools::target().join("site");
    dist::site_in(&folder, profile)?;

    let mut ports = port.map_or(8080..=8099, |port| port..=port);
    let server = ports.find_map(|port| Server::http(("127.0.0.1", port)).ok());
    let server = server.context("the port is not free; choose another with --port")?;
    println!("plansift is at http://{}/ (Ctrl+C stops it)", server.server_addr());
    for request in server.incoming_requests() {
        let response = file(&folder, request.url())
            .unwrap_or_else(|| Response::from_string("Not found").with_status_code(404).boxed());
        // A browser that hangs up early is no reason to stop.
        let _ = request.respond(response);
    }
    Ok(())
}

fn file(folder: &Path, url: &str) -> Option<ResponseBox> {
    let path = folder.join(relative_path(url)?);
    let kind = match path.extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript",
        "css" => "text/css",
        _ => "text/plain; charset=utf-8",
    };
    let response =
        Response::from_file(File::open(path).ok()?).with_header(Header::from_bytes("Content-Type", kind).ok()?);
    Some(
        response
            .with_header(Header::from_bytes("Cache-Control", "no-store").ok()?)
            .boxed(),
    )
}

/// The file that a URL names, unless it leads out of the folder.
fn relative_path(url: &str) -> Option<&Path> {
    let name = url.split('?').next()?.strip_prefix('/')?;
    let path = Path::new(if name.is_empty() { "index.html" } else { name });
    path.components()
        .all(|part| matches!(part, Component::Normal(_)))
        .then_some(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn serves_only_what_is_inside_the_folder() {
        assert_eq!(relative_path("/?theme=dark"), Some(Path::new("index.html")));
        assert_eq!(relative_path("/plansift.js"), Some(Path::new("plansift.js")));
        assert_eq!(relative_path("/../Cargo.toml"), None);
        assert_eq!(relative_path("//index.html"), None);
    }
}
