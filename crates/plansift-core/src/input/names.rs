//! What the name of an input that holds no plan says of whether it should have held one.

/// Those of records, settings, source, documents and pictures.
const OTHER_EXTENSIONS: [&str; 15] = [
    "xml", "yaml", "yml", "toml", "hcl", "tf", "tofu", "tfvars", "md", "sh", "py", "png", "jpg", "svg", "pdf",
];

/// Whether no step that writes a plan would choose this name.
pub(super) fn rules_out_plan(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        OTHER_EXTENSIONS
            .iter()
            .any(|other| other.eq_ignore_ascii_case(extension))
    })
}

/// Whether it is a name such as `plan.json`, `tfplan` or `prod.plan`.
pub(crate) fn promises_plan(name: &str) -> bool {
    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let is_plans = file.contains("tfplan") || file.split('.').any(|part| part == "plan");
    is_plans && !rules_out_plan(file)
}
