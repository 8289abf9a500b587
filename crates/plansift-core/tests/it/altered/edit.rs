//! Finds the values of a plan that a user could edit, and edits one.

use plansift_core::report::Step;
use serde_json::{Value, json};

/// Attributes that a configuration cannot set under the latest release, by how the resource's type begins.
const READ_ONLY: [(&str, &[&str]); 10] = [
    (
        "proxmox_virtual_environment_",
        &[
            "file_modification_date",
            "file_name",
            "file_size",
            "file_tag",
            "ipv4_addresses",
            "ipv6_addresses",
            "mac_addresses",
            "network_interface_names",
        ],
    ),
    (
        "proxmox_vm_qemu",
        &[
            "current_node",
            "default_ipv4_address",
            "default_ipv6_address",
            "linked_vmid",
            "reboot_required",
            "ssh_host",
            "ssh_port",
            "unused_disk",
        ],
    ),
    ("libvirt_", &["allocation", "key", "path", "physical", "uuid"]),
    (
        "opennebula_",
        &[
            "default_tags",
            "gid",
            "gname",
            "held_ips",
            "reg_time",
            "tags_all",
            "uid",
            "uname",
        ],
    ),
    ("opennebula_cluster", &["datastores", "hosts", "virtual_networks"]),
    ("opennebula_service", &["roles"]),
    ("opennebula_user_quotas", &["type"]),
    ("opennebula_virtual_router_nic", &["network"]),
    (
        "opennebula_virtual_",
        &[
            "instance",
            "ip",
            "ip6",
            "ip6_global",
            "ip6_link",
            "ip6_ula",
            "lcmstate",
            "state",
            "template_disk",
            "template_nic",
            "template_nic_alias",
            "template_section_names",
            "template_tags",
        ],
    ),
    (
        "vra7_",
        &["created_date", "deployment_id", "name", "owners", "request_status"],
    ),
];
/// Keys that no configuration can set at any depth, beside those that [`recordings::is_derived`] names.
const READ_ONLY_KEYS: [&str; 3] = ["id", "linked_disk_id", "vms"];

/// Added to a number, so that it becomes one that no record has.
const OFFSET: f64 = 7919.0;

/// Where an edit is, relative to what the plan changes already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// A value that changes already, or that is in a new or moved block.
    ChangedValue,
    /// In a block or a map that has another change.
    ChangedBlock,
    /// In a block or a map that has none, of a resource that changes.
    UntouchedBlock,
    /// An attribute of a resource that changes.
    ChangedResource,
    /// Anywhere in a resource that does not change.
    UnchangedResource,
}

impl Place {
    pub const EACH: [Self; 5] = [
        Self::ChangedValue,
        Self::ChangedBlock,
        Self::UntouchedBlock,
        Self::ChangedResource,
        Self::UnchangedResource,
    ];
}

/// A planned value that the configuration could set.
pub struct Edit {
    /// The resource's position in `resource_changes`.
    entry: usize,
    pub address: String,
    pub path: Vec<Step>,
    /// Where its finding belongs. A block that is added whole is one finding.
    pub subject: Vec<Step>,
    pub place: Place,
}

impl Edit {
    /// Every edit to the resources whose type begins with `prefix`.
    pub fn all(plan: &Value, prefix: &str) -> Vec<Self> {
        let mut edits = Vec::new();
        for (position, entry) in plan["resource_changes"].as_array().into_iter().flatten().enumerate() {
            let type_name = entry["type"].as_str().unwrap();
            let change = &entry["change"];
            let stays = !change["before"].is_null() && !change["after"].is_null();
            if !stays || entry["mode"] != "managed" || !type_name.starts_with(prefix) {
                continue;
            }
            for path in leaves(&change["after"], &[]) {
                if is_read_only(type_name, &path) || is_unknown(change, &path) || would_undo(change, &path) {
                    continue;
                }
                edits.push(Self {
                    entry: position,
                    address: entry["address"].as_str().unwrap().to_owned(),
                    subject: subject(change, &path),
                    place: place(change, &path),
                    path,
                });
            }
        }
        edits
    }

    /// The plan with this edit in its change and in its configuration.
    pub fn apply(&self, plan: &Value) -> Value {
        let mut edited = plan.clone();
        let change = &mut edited["resource_changes"][self.entry]["change"];
        if change["actions"] == json!(["no-op"]) {
            change["actions"] = json!(["update"]);
        }
        let leaf = change["after"].pointer_mut(&pointer(&self.path)).unwrap();
        *leaf = another(leaf);
        if let Some(expressions) = expressions(&mut edited, &plan["resource_changes"][self.entry]) {
            refer_to_variable(expressions, &self.path);
        }
        edited
    }
}

/// The path of every scalar, and of every empty map.
fn leaves(value: &Value, path: &[Step]) -> Vec<Vec<Step>> {
    let under = |step: Step, inner: &Value| leaves(inner, &[path, &[step]].concat());
    match value {
        Value::Array(items) => {
            let items = items.iter().enumerate();
            items.flat_map(|(at, item)| under(Step::Index(at), item)).collect()
        }
        Value::Object(entries) if !entries.is_empty() => {
            let entries = entries.iter();
            entries
                .flat_map(|(key, item)| under(Step::Key(key.clone()), item))
                .collect()
        }
        _ => vec![path.to_vec()],
    }
}

fn pointer(path: &[Step]) -> String {
    let part = |step: &Step| match step {
        Step::Index(index) => format!("/{index}"),
        Step::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
        other => unreachable!("a plan has no step {other:?}"),
    };
    path.iter().map(part).collect()
}

fn is_read_only(type_name: &str, path: &[Step]) -> bool {
    let mut keys = Vec::new();
    for step in path {
        if let Step::Key(key) = step {
            keys.push(key.as_str());
        }
    }
    let is_listed = |(prefix, names): &(&str, &[&str])| type_name.starts_with(prefix) && names.contains(&keys[0]);
    let is_filled_in = |key: &&str| READ_ONLY_KEYS.contains(key) || recordings::is_derived(key);
    READ_ONLY.iter().any(is_listed) || keys.iter().any(is_filled_in)
}

fn is_unknown(change: &Value, path: &[Step]) -> bool {
    change["after_unknown"].pointer(&pointer(path)) == Some(&Value::Bool(true))
}

/// Whether the edit would put back the value from before, as it does to a flag that changes already.
fn would_undo(change: &Value, path: &[Step]) -> bool {
    let pointer = pointer(path);
    let edited = change["after"].pointer(&pointer).map(another);
    change["before"].pointer(&pointer) == edited.as_ref()
}

/// The path of the new block that holds the value, or else that of the value.
fn subject(change: &Value, path: &[Step]) -> Vec<Step> {
    for end in 1..path.len() {
        let is_block = matches!(path[end - 1], Step::Index(_));
        if is_block && change["before"].pointer(&pointer(&path[..end])).is_none() {
            return path[..end].to_vec();
        }
    }
    path.to_vec()
}

fn is_unchanged(change: &Value, path: &[Step]) -> bool {
    let pointer = pointer(path);
    change["before"].pointer(&pointer) == change["after"].pointer(&pointer)
}

fn place(change: &Value, path: &[Step]) -> Place {
    if change["actions"] == json!(["no-op"]) {
        return Place::UnchangedResource;
    }
    if !is_unchanged(change, path) {
        return Place::ChangedValue;
    }
    // The block is what holds the last key. Any steps after that key are positions in a list of scalars.
    let last_key = path.iter().rposition(|step| matches!(step, Step::Key(_))).unwrap();
    let block = &path[..last_key];
    if block.is_empty() {
        Place::ChangedResource
    } else if is_unchanged(change, block) {
        Place::UntouchedBlock
    } else {
        Place::ChangedBlock
    }
}

/// A value of the same type that no spelling, unit or cut to length makes equal. A null has no type, and becomes text.
fn another(value: &Value) -> Value {
    match value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) => json!((number.as_f64().unwrap() + OFFSET) as i64),
        Value::String(text) => json!(format!("edited{text}")),
        Value::Object(_) => json!({"added": "edited"}),
        _ => json!("edited"),
    }
}

/// The arguments of an entry's resource, as they are written.
fn expressions<'a>(plan: &'a mut Value, entry: &Value) -> Option<&'a mut Value> {
    let mut module = plan.pointer_mut("/configuration/root_module")?;
    let calls = entry["module_address"].as_str().unwrap_or_default().split("module.");
    for call in calls.skip(1) {
        let name = call.split(['.', '[']).next()?;
        module = module.pointer_mut(&format!("/module_calls/{name}/module"))?;
    }
    let is_own = |resource: &&mut Value| ["mode", "type", "name"].iter().all(|key| resource[key] == entry[key]);
    let resource = module.get_mut("resources")?.as_array_mut()?.iter_mut().find(is_own)?;
    resource.get_mut("expressions")
}

/// Makes the argument that holds the path take its value from a variable.
fn refer_to_variable(block: &mut Value, path: &[Step]) {
    let [Step::Key(key), rest @ ..] = path else {
        return;
    };
    if let [Step::Index(index), rest @ ..] = rest
        && let Some(inner) = block[key].get_mut(index)
    {
        return refer_to_variable(inner, rest);
    }
    block[key] = json!({"references": ["var.edited"]});
}
