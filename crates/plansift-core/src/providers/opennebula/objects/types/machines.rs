//! VM groups, templates, images and services.

use super::*;

pub const VM_GROUP: &[Field] = &[field("role", Blocks, "ROLES/ROLE", Loosely, Discarded)
    .label("role")
    .by(&["name"])
    .rule(&vm_group::UPDATE)
    .check(vm_group::role)];

const BEFORE_CAPACITY: &[(Version, Write)] = &[(Version(0, 5, 0), Never)];
const BEFORE_PLACEMENT: &[(Version, Write)] = &[(Version(0, 4, 2), Carried)];
const BEFORE_DEVICES: &[(Version, Write)] = &[(Version(1, 4, 1), Never)];

pub const TEMPLATE: &[Field] = &[
    field("features", Blocks, "TEMPLATE/FEATURES", IfPresent, Template).read_since(Version(1, 2, 1)),
    field("raw", Blocks, "TEMPLATE/RAW", IfStated, Template).formerly(&[(Version(1, 3, 0), Carried)]),
    single("sched_requirements", "TEMPLATE/SCHED_REQUIREMENTS", Always, Template).formerly(BEFORE_PLACEMENT),
    single(
        "sched_ds_requirements",
        "TEMPLATE/SCHED_DS_REQUIREMENTS",
        Always,
        Template,
    )
    .formerly(BEFORE_PLACEMENT),
    single("description", "TEMPLATE/DESCRIPTION", Always, Template).formerly(BEFORE_PLACEMENT),
    single("cpu", "TEMPLATE/CPU", Always, Template)
        .absent("-1")
        .read_since(Version(0, 5, 0))
        .formerly(BEFORE_CAPACITY),
    single("vcpu", "TEMPLATE/VCPU", Always, Template)
        .absent("-1")
        .read_since(Version(0, 5, 0))
        .formerly(BEFORE_CAPACITY),
    single("memory", "TEMPLATE/MEMORY", Always, Template)
        .absent("-1")
        .read_since(Version(0, 5, 0))
        .formerly(BEFORE_CAPACITY),
    field("user_inputs", Keys, "TEMPLATE/USER_INPUTS", IfPresent, Template)
        .label("user input")
        .formerly(BEFORE_PLACEMENT)
        .check(template::input_case),
    field("cpumodel", Blocks, "TEMPLATE/CPU_MODEL", IfPresent, Carried)
        .formerly(BEFORE_CAPACITY)
        .rule(&template::CARRIED),
    field("disk", Blocks, "TEMPLATE/DISK", Always, Carried)
        .label("disk")
        .read_since(Version(0, 3, 0))
        .formerly(BEFORE_DEVICES)
        .rule(&template::CARRIED),
    field("nic", Blocks, "TEMPLATE/NIC", Always, Carried)
        .label("NIC")
        .check(template::nic)
        .read_since(Version(0, 3, 0))
        .formerly(BEFORE_DEVICES)
        .rule(&template::CARRIED),
    field("nic_alias", Blocks, "TEMPLATE/NIC_ALIAS", Loosely, Carried)
        .label("NIC alias")
        .rule(&template::ALIASES)
        .check(template::aliases),
    field("context", Keys, "TEMPLATE/CONTEXT", UNREAD, Never)
        .label("context key")
        .rule(&template::NEVER_WRITTEN),
    field("graphics", Blocks, "TEMPLATE/GRAPHICS", IfPresent, Never)
        .rule(&template::NEVER_WRITTEN)
        .check(template::graphics),
    field("os", Blocks, "TEMPLATE/OS", IfPresent, Never).rule(&template::NEVER_WRITTEN),
    field("vmgroup", Blocks, "TEMPLATE/VMGROUP", IfStated, Never).rule(&template::NEVER_WRITTEN),
    opaque("template", Loosely, Template),
    single("reg_time", "REGTIME", Always, Derived),
];

pub const IMAGE: &[Field] = &[
    single("persistent", "PERSISTENT", Always, Call("persistent")).check(image::in_use),
    field("type", ImageType, "TYPE", UNREAD, Call("chtype")),
    single("description", "TEMPLATE/DESCRIPTION", IfPresent, Template)
        .formerly(&[(Version(0, 4, 0), Never)])
        .check(image::description),
    single("dev_prefix", "TEMPLATE/DEV_PREFIX", IfPresent, Never).rule(&image::NEVER_WRITTEN),
    single("driver", "TEMPLATE/DRIVER", IfPresent, Never)
        .rule(&image::NEVER_WRITTEN)
        .check(image::format),
    single("format", "TEMPLATE/FORMAT", IfPresent, Never)
        .rule(&image::NEVER_WRITTEN)
        .check(image::format),
    single("target", "TEMPLATE/TARGET", UNREAD, Never).rule(&image::NEVER_WRITTEN),
    single("path", "PATH", Always, Never),
    single("size", "SIZE", UNREAD, Never).check(image::size),
    single("datastore_id", "DATASTORE_ID", UNREAD, Never).check(import::unread),
    opaque("clone_from_image", UNREAD, Never).check(import::unread),
    opaque("computed_size", Always, Derived),
];

pub const DOCUMENT: &[Field] = &[
    NAME[0],
    OWNED[1],
    single("gid", "GID", Always, Call("chown")),
    single("gname", "GNAME", Always, Crash).check(service::group_name),
    single("uid", "UID", Always, Call("chown")),
    single("uname", "UNAME", Always, Call("chown")),
];

pub const SERVICE: &[Field] = &[
    opaque("template_id", UNREAD, Never).check(import::unread),
    opaque("extra_template", UNREAD, Never)
        .rule(&service::EXTRA_TEMPLATE)
        .check(service::extra_template),
    opaque("state", Always, Derived).check(service::running),
    opaque("roles", Always, Derived)
        .label("role")
        .by(&["name"])
        .check(service::running),
    opaque("networks", Always, Derived)
        .label("network")
        .check(service::running),
];

pub const SERVICE_TEMPLATE: &[Field] = &[opaque("template", Loosely, Call("update")).check(service::defaults)];
