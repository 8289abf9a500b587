//! Provider versions, and the constraints that users write on them.

use std::fmt;

/// A release of a provider.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(pub u32, pub u32, pub u32);

impl Version {
    /// Older than every release.
    pub const FIRST: Self = Self(0, 0, 0);
    /// Newer than every release.
    pub const NEVER: Self = Self(u32::MAX, 0, 0);

    /// Reads `1.4`, `v1.4.1` or `1.4.1-rc1`. A pre-release counts as its release.
    pub fn parse(text: &str) -> Option<Self> {
        Self::with_precision(text).map(|(version, _)| version)
    }

    fn with_precision(text: &str) -> Option<(Self, usize)> {
        let numbers = text.trim().trim_start_matches('v').split(['-', '+']).next()?;
        let parts: Vec<u32> = numbers
            .split('.')
            .map(|part| part.parse().ok())
            .collect::<Option<_>>()?;
        let part = |at: usize| parts.get(at).copied().unwrap_or_default();
        Some((Self(part(0), part(1), part(2)), parts.len()))
    }

    /// Whether a constraint such as `>= 1.2, ~> 1.3` allows this version. A clause that cannot be read allows all.
    pub fn satisfies(self, constraint: &str) -> bool {
        constraint.split(',').all(|clause| {
            let clause = clause.trim();
            let number = clause.trim_start_matches(['=', '!', '<', '>', '~']);
            let Some((bound, precision)) = Self::with_precision(number) else {
                return true;
            };
            match &clause[..clause.len() - number.len()] {
                "!=" => self != bound,
                ">" => self > bound,
                ">=" => self >= bound,
                "<" => self < bound,
                "<=" => self <= bound,
                "~>" => self >= bound && self.0 == bound.0 && (precision < 3 || self.1 == bound.1),
                _ => self == bound,
            }
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn constraints_read_as_terraform_reads_them() {
        let allows = |constraint| Version(1, 5, 0).satisfies(constraint);
        assert!(allows("~> 1.3") && allows("1.5.0") && allows(">= 1.2, < 2") && allows("= 1.5.0-rc1"));
        assert!(!allows("~> 1.3.0") && !allows("1.4.1") && !allows(">= 1.2, != 1.5.0") && !allows("~> 0.5"));
    }
}
