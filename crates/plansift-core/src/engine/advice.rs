//! The forms that a piece of advice takes.

use crate::plan::Resource;
use crate::quote;
use crate::report::{Fix, Language};

impl Fix {
    /// Advice with nothing to copy.
    pub(crate) fn advice(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            code: None,
            language: None,
            caution: None,
        }
    }

    /// Configuration to paste. Strings in it go through [`quote::hcl`].
    pub(crate) fn hcl(summary: impl Into<String>, code: impl Into<String>) -> Self {
        Self {
            code: Some(code.into()),
            language: Some(Language::Hcl),
            ..Self::advice(summary)
        }
    }

    /// Commands to run. Values in them go through [`quote::shell`].
    pub(crate) fn shell(summary: impl Into<String>, code: impl Into<String>) -> Self {
        Self {
            code: Some(code.into()),
            language: Some(Language::Shell),
            ..Self::advice(summary)
        }
    }

    /// Advice to ignore attributes, which always says what that would hide.
    pub(crate) fn ignore_changes(attributes: &[&str], hides: &str) -> Self {
        let code = format!("lifecycle {{\n  ignore_changes = [{}]\n}}", attributes.join(", "));
        let names: Vec<_> = attributes.iter().map(|name| format!("`{name}`")).collect();
        let summary = format!("Tell Terraform to ignore {}.", quote::list(&names));
        Self::hcl(summary, code).caution(format!("This also hides {hides}."))
    }

    /// Advice to ignore one attribute; nothing if HCL cannot name it.
    pub(crate) fn ignore_attribute(name: &str) -> Option<Self> {
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        is_name.then(|| Self::ignore_changes(&[name], &format!("every real change to `{name}`")))
    }

    /// Advice to plan a resource's replacement.
    pub(crate) fn replace(summary: impl Into<String>, resource: &Resource) -> Self {
        let address = quote::shell(resource.address);
        Self::shell(summary, format!("terraform plan -out=tfplan -replace={address}"))
    }

    pub(crate) fn caution(mut self, caution: impl Into<String>) -> Self {
        self.caution = Some(caution.into());
        self
    }
}
