//! What the path of a file says about it.

use std::path::{Path, PathBuf};

pub const SETTINGS: &str = "plansift.toml";
pub const STANDARD_INPUT: &str = "-";
pub const LOCK_FILE: &str = ".terraform.lock.hcl";
/// Where `terraform init` lists the modules that it has downloaded, from the root module's folder.
pub const MANIFEST: &str = ".terraform/modules/modules.json";

/// Whether it is named as configuration, as a file of variables, or as the [`MANIFEST`].
pub fn is_source(path: &Path) -> bool {
    plansift_core::has_source_name(&path.to_string_lossy())
}

/// Whether it is named as a file that declares blocks.
pub fn is_configuration(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    is_source(path) && !name.contains(".tfvars") && !path.ends_with(MANIFEST)
}

pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

/// Tells a file from others, by whichever path its folder is reached.
pub fn identity(path: &Path) -> PathBuf {
    let folder = folder_of(path).canonicalize();
    folder.map_or_else(
        |_| path.to_owned(),
        |real| real.join(path.file_name().unwrap_or_default()),
    )
}

/// In small letters.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
}
