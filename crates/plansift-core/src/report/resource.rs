//! What apply does to one resource.

use super::{Effect, Finding};

published! {
    /// A resource that has findings, and what apply does to it.
    pub struct Resource {
        /// The resource's address.
        pub address: String,
        /// The plan's number, when the run has several.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub plan: Option<usize>,
        /// The key of a deposed object.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub deposed: Option<String>,
        /// The resource type, such as `opennebula_virtual_machine`.
        #[serde(rename = "type")]
        pub type_name: String,
        /// The address of its module; absent in the root module.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub module: Option<String>,
        /// The object in the server's terms, such as "VM 786 (web)".
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub object: Option<String>,
        /// What the plan says that it will do.
        pub action: Action,
        /// Whether plansift has a model of this resource type. Without one, only the general rules apply.
        pub modelled: bool,
        /// The provider, with its version or range where that is known, such as "opennebula 1.3.0 to 1.4.1".
        pub provider: String,
        /// What applying the change does.
        pub outcome: Outcome,
        /// The server calls that apply makes, or null when that cannot be told.
        pub calls: Option<Vec<String>>,
        /// What apply does, in order.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub steps: Vec<ApplyStep>,
        /// For a machine whose devices change: all of them, with what becomes of each.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub devices: Vec<Device>,
        /// Remarks on the whole resource, such as that the next plan will look clean although the server is wrong.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub notes: Vec<String>,
        /// How far apply got with it, where the log of the apply was given. `notes` quote any error.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub progress: Option<Progress>,
    }

    /// What the log of an apply shows of one resource's change.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Progress {
        /// It was completed.
        Made,
        /// It ended in an error. A part of it may have been made.
        Failed,
        /// It was started, and the log shows neither its end nor an error.
        Unfinished,
        /// It was not started.
        NotStarted,
    }

    /// What a plan says that it will do to a resource.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Action {
        /// Nothing, apart from a move or an import.
        NoOp,
        /// Make it.
        Create,
        /// Change it in place.
        Update,
        /// Destroy it and make another.
        Replace,
        /// Destroy it.
        Delete,
        /// Read a data source during apply.
        Read,
        /// Drop it from state, and leave the object.
        Forget,
        /// An action that this release does not know.
        Other,
    }

    /// What applying a resource's change does. Null means that the inputs do not say.
    #[derive(Copy, Default)]
    pub struct Outcome {
        /// An object is deleted, or a disk or NIC is detached, before any failure.
        pub destroys: Option<bool>,
        /// The machine is power-cycled, before any failure. A replacement is not a restart.
        pub restarts: Option<bool>,
        /// Apply stops with an error.
        pub fails: Option<bool>,
        /// The next plan shows a change on this resource again.
        pub recurs: Option<bool>,
    }

    /// One thing that apply does.
    pub struct ApplyStep {
        /// The step, and what it costs.
        pub text: String,
        /// Its effect.
        pub effect: Effect,
    }

    /// A disk or NIC, now and after apply.
    pub struct Device {
        /// What kind of device it is.
        pub kind: DeviceKind,
        /// Its short name, such as `vdb` or `NIC 0`.
        pub name: String,
        /// What it is now, such as "100 GiB, image data". Absent for a device that apply attaches.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub now: Option<String>,
        /// What it is afterwards. Absent for a device that apply detaches.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub afterwards: Option<String>,
        /// What becomes of it.
        pub fate: Fate,
    }

    /// The kinds of device.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum DeviceKind {
        /// A disk.
        Disk,
        /// A network interface.
        Nic,
        /// A further address on a network interface.
        Alias,
    }

    /// What apply does to a device.
    #[derive(Copy)]
    #[serde(rename_all = "snake_case")]
    pub enum Fate {
        /// It stays as it is.
        Kept,
        /// It is made larger.
        Grown,
        /// It is new.
        Attached,
        /// It is removed.
        Detached,
        /// It is removed, and a fresh one takes its place.
        Replaced,
        /// It is a second copy of a device that stays.
        Duplicate,
        /// It is one of several of which apply detaches some, and the inputs do not say which.
        AtRisk,
        /// It is removed, and its data is deleted.
        Erased,
    }
}

impl Resource {
    /// Whether the finding is about this resource.
    pub fn owns(&self, finding: &Finding) -> bool {
        (&self.address, self.plan, &self.deposed) == (&finding.address, finding.plan, &finding.deposed)
    }
}

impl Action {
    /// The action in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::NoOp => "no planned change",
            Self::Create => "create",
            Self::Update => "update in place",
            Self::Replace => "replace",
            Self::Delete => "destroy",
            Self::Read => "read during apply",
            Self::Forget => "forget",
            Self::Other => "unknown action",
        }
    }
}

impl Fate {
    /// The fate in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Grown => "grown",
            Self::Attached => "attached",
            Self::Detached => "detached",
            Self::Replaced => "replaced",
            Self::Duplicate => "attached twice",
            Self::AtRisk => "may be detached",
            Self::Erased => "erased",
        }
    }
}
