//! The vocabulary of verdicts, with the words that every view uses for it.

published! {
    /// Whether a plan is safe to apply.
    #[derive(Copy, Hash)]
    #[serde(rename_all = "snake_case")]
    pub enum Verdict {
        /// No findings, or only harmless ones.
        Clean,
        /// Apply does what the plan says.
        AsPlanned,
        /// Apply does harm that nobody asked for, or does not do what was asked.
        Surprises,
        /// The plan is errored or partial, or something is unexplained.
        Incomplete,
    }

    /// Where a difference is.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Source {
        /// In the planned changes.
        Plan,
        /// Between the server's record and the configuration; the plan does not show it.
        Server,
        /// In what the refresh read.
        Refresh,
    }

    /// Why a difference exists.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Cause {
        /// Genuine: the configuration asks for something that the server does not have.
        Requested,
        /// Genuine: the server differs from state, because it was changed outside Terraform or an apply stopped half-way.
        Drift,
        /// An artefact: the provider takes an inherited value for the user's.
        Template,
        /// An artefact: the server or Terraform derives the value, or it mirrors another change.
        Computed,
        /// An artefact: the server already matches the configuration, and the provider misreads it.
        Provider,
        /// The inputs do not settle it.
        Unexplained,
    }

    /// How far the inputs support a finding.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Confidence {
        /// The best reading of inputs that do not show it.
        Likely,
        /// The inputs show it.
        Proven,
    }

    /// What applying a finding does. The order is from the least harm to the most.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Effect {
        /// Nothing that matters changes on the server, and nothing needed to.
        None,
        /// Only Terraform's own books change.
        StateOnly,
        /// A new object is made.
        Create,
        /// The change is made in place.
        Update,
        /// The inputs do not say.
        Unknown,
        /// Apply leaves this mismatch as it is.
        Remains,
        /// Apply reports success, but the server does not get what was asked for.
        Ignored,
        /// The change is made, and the machine is power-cycled.
        Restart,
        /// A device that already exists is attached a second time.
        Duplicates,
        /// Apply stops with an error or a crash.
        Fails,
        /// Something is deleted, replaced, detached or erased.
        Destructive,
    }

    /// What a destructive effect costs. The order is from the least harm to the most.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    #[serde(rename_all = "snake_case")]
    pub enum Loss {
        /// Settings are erased.
        Settings,
        /// A network link drops.
        Connectivity,
        /// Stored data is deleted.
        Data,
    }
}

impl Verdict {
    /// The verdict in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Clean => "Clean",
            Self::AsPlanned => "As planned",
            Self::Surprises => "Surprises",
            Self::Incomplete => "Incomplete",
        }
    }
}

impl Source {
    /// The source in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Plan => "in the plan",
            Self::Server => "not in the plan",
            Self::Refresh => "seen by the refresh",
        }
    }
}

impl Cause {
    /// Whether the server really differs from what is asked for.
    pub fn is_genuine(self) -> bool {
        matches!(self, Self::Requested | Self::Drift)
    }

    /// Whether the difference is only apparent. That says nothing about what apply does with it.
    pub fn is_artefact(self) -> bool {
        matches!(self, Self::Template | Self::Computed | Self::Provider)
    }

    /// The cause in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Requested => "you asked for it",
            Self::Drift => "differs from state",
            Self::Template => "comes from the template",
            Self::Computed => "computed value",
            Self::Provider => "provider quirk",
            Self::Unexplained => "unexplained",
        }
    }
}

impl Confidence {
    /// The confidence in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Likely => "likely",
            Self::Proven => "proven",
        }
    }
}

impl Effect {
    /// The effect in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::None => "no effect",
            Self::StateOnly => "state only",
            Self::Create => "creates",
            Self::Update => "updates in place",
            Self::Unknown => "effect unknown",
            Self::Remains => "stays as it is",
            Self::Ignored => "silently ignored",
            Self::Restart => "restarts",
            Self::Duplicates => "attaches a duplicate",
            Self::Fails => "apply fails",
            Self::Destructive => "destructive",
        }
    }
}

impl Loss {
    /// The loss in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Settings => "loses settings",
            Self::Connectivity => "loses connectivity",
            Self::Data => "loses data",
        }
    }
}
