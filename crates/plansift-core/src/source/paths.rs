//! The names of inputs as paths. `std::path` would read them by the rules of the machine that plansift runs on.

pub(super) fn file_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}

/// `""` for a name with no folder.
pub(super) fn folder_of(name: &str) -> &str {
    match name.rfind('/') {
        Some(0) => "/",
        Some(end) => &name[..end],
        None => "",
    }
}

pub(super) fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() {
        normalise(path)
    } else {
        normalise(&format!("{folder}/{path}"))
    }
}

/// The path with forward slashes, and without `.` or a `..` that can be resolved.
pub(super) fn normalise(path: &str) -> String {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']) {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    let top = if path.starts_with('/') { "/" } else { "" };
    top.to_owned() + &steps.join("/")
}
