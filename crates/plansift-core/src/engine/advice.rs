//! The forms that a piece of advice takes.

use super::{Change, Context, Version};
use crate::plan::Resource;
use crate::quote;
use crate::report::{Arranged, Edit, Fix, Language, Literal, Standing, Step};
use crate::value::Value;

/// More blocks than any machine has devices. Each of their findings would repeat them all.
const MOST_APPENDED: usize = 64;

/// A block's arguments, each with its value as an HCL literal.
type Arguments<'a> = [(&'a str, String)];

impl Fix {
    /// Advice with nothing to copy.
    pub(crate) fn advice(summary: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            code: None,
            language: None,
            caution: None,
            needs_step: false,
            patch: None,
            by_hand: None,
            edits: Vec::new(),
            standing: Standing::Untried,
        }
    }

    /// Configuration to paste, for an edit that is not mechanical and so gets no patch. Strings in it go through [`quote::hcl`].
    pub(crate) fn hcl(summary: impl Into<String>, code: impl Into<String>) -> Self {
        Self {
            code: Some(code.into()),
            language: Some(Language::Hcl),
            ..Self::advice(summary)
        }
    }

    /// Advice to give the argument, or the key of a map, at the end of `path` a literal value.
    pub(crate) fn set_argument(summary: impl Into<String>, path: &[Step], literal: impl Into<String>) -> Self {
        let (path, literal) = (path.to_vec(), literal.into());
        let name = path.iter().rev().find_map(Step::key).unwrap_or_default();
        let code = format!("{} = {literal}", quote::hcl_key(name));
        Self::hcl(summary, code).edit(Edit::Set { path, literal })
    }

    /// Advice to write what the refresh read in place of a planned value. Nothing unless that is a single value, or a
    /// list of them, and may be shown.
    pub(crate) fn keep_value(summary: impl Into<String>, change: &Change, cx: &Context) -> Option<Self> {
        if !change.is_planned() || change.is_secret(cx) {
            return None;
        }
        let literal = match change.before {
            Value::List(items) => {
                let literals: Option<Vec<_>> = items.iter().map(|item| cx.literal(*item)).collect();
                format!("[{}]", literals?.join(", "))
            }
            single => cx.literal(single)?,
        };
        Some(Self::set_argument(summary, &change.path, literal))
    }

    /// As [`Fix::keep_value`], or else the summary alone.
    pub(crate) fn keep_value_or_advise(summary: &str, change: &Change, cx: &Context) -> Self {
        Self::keep_value(summary, change, cx).unwrap_or_else(|| Self::advice(summary))
    }

    /// Advice to add blocks to an ordered list, after the `existing` ones that the plan has.
    pub(crate) fn append_blocks(summary: &str, name: &str, existing: usize, new: &[Vec<(&str, String)>]) -> Self {
        if new.len() > MOST_APPENDED {
            return Self::advice(summary);
        }
        let kept = (0..existing).map(|position| Arranged {
            continues: Some(position),
            set: Vec::new(),
            remove: Vec::new(),
        });
        Self::set_blocks(summary, name, None, new).edit(Edit::Arrange {
            name: name.to_owned(),
            blocks: kept.chain(arrange(&[], new)).collect(),
        })
    }

    /// Advice to add a block of a kind that the resource has none of.
    pub(crate) fn add_block(summary: impl Into<String>, name: &str, arguments: &Arguments) -> Self {
        Self::hcl(summary, quote::block(name, arguments)).edit(Edit::AddBlock {
            name: name.to_owned(),
            arguments: arguments.iter().map(owned).collect(),
        })
    }

    /// Advice to make an ordered list of blocks read as `wanted`. Only what differs from `configured` is edited, so
    /// the other arguments keep their references. Without `configured`, there is no patch.
    pub(crate) fn set_blocks<'a>(
        summary: impl Into<String>,
        name: &str,
        configured: Option<&[Vec<(&'a str, String)>]>,
        wanted: &[Vec<(&'a str, String)>],
    ) -> Self {
        let texts: Vec<_> = wanted.iter().map(|block| quote::block(name, block)).collect();
        let fix = if texts.is_empty() {
            Self::advice(summary)
        } else {
            Self::hcl(summary, texts.join("\n\n"))
        };
        let Some(configured) = configured else {
            return fix;
        };
        fix.edit(Edit::Arrange {
            name: name.to_owned(),
            blocks: arrange(configured, wanted),
        })
    }

    /// Advice to tell Terraform that an object has a new address.
    pub(crate) fn moved(summary: impl Into<String>, from: &str, to: &str) -> Self {
        let (from, to) = (from.to_owned(), to.to_owned());
        let code = quote::block("moved", &[("from", from.clone()), ("to", to.clone())]);
        Self::hcl(summary, code).edit(Edit::Move { from, to })
    }

    /// Commands to run. Values in them go through [`quote::shell`].
    pub(crate) fn shell(summary: impl Into<String>, code: impl Into<String>) -> Self {
        Self {
            code: Some(code.into()),
            language: Some(Language::Shell),
            needs_step: true,
            ..Self::advice(summary)
        }
    }

    /// Advice to ignore attributes, which always says what that would hide.
    pub(crate) fn ignore_changes(attributes: &[&str], hides: &str) -> Self {
        let code = format!("lifecycle {{\n  ignore_changes = [{}]\n}}", attributes.join(", "));
        let names: Vec<_> = attributes.iter().map(|name| format!("`{name}`")).collect();
        let summary = format!("Tell Terraform to ignore {}.", quote::list(&names));
        let attributes = attributes.iter().map(|name| (*name).to_owned()).collect();
        Self::hcl(summary, code)
            .edit(Edit::Ignore { attributes })
            .caution(format!("This also hides {hides}."))
    }

    /// Advice to ignore one attribute; nothing if HCL cannot name it.
    pub(crate) fn ignore_attribute(name: &str) -> Option<Self> {
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        is_name.then(|| Self::ignore_changes(&[name], &format!("every real change to `{name}`")))
    }

    pub(crate) fn upgrade(release: Version) -> Self {
        Self::advice(format!("Upgrade the provider to {release} or later."))
            .caution("Read the first plan after the upgrade with care: it can differ on other resources too.")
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

    /// Adds a sentence to the caution.
    pub(crate) fn also(self, sentence: impl AsRef<str>) -> Self {
        let sentences: Vec<_> = self.caution.as_deref().into_iter().chain([sentence.as_ref()]).collect();
        let caution = sentences.join(" ");
        self.caution(caution)
    }

    /// Says what the edit would do to other instances of the block, if it may have any. The engine names them.
    pub(crate) fn if_shared(self, harm: &str, cx: &Context) -> Self {
        if cx.may_share_block() { self.also(harm) } else { self }
    }

    /// What the fix writes, if anything, takes the place of the argument or block at `path`.
    pub(crate) fn in_place_of(self, path: &[Step]) -> Self {
        self.edit(Edit::Remove { path: path.to_vec() })
    }

    /// Says whether the edit is only a part of the fix, beside a step outside the configuration.
    pub(crate) fn needs_step(self, needs_step: bool) -> Self {
        Self { needs_step, ..self }
    }

    /// Says how the fix did in its trials. One that failed any is never made into a patch.
    pub(crate) fn standing(mut self, standing: Standing) -> Self {
        if standing.has_failed() {
            self.edits.clear();
        }
        Self { standing, ..self }
    }

    fn edit(mut self, edit: Edit) -> Self {
        self.edits.push(edit);
        self
    }
}

fn owned((name, literal): &(&str, String)) -> Literal {
    ((*name).to_owned(), literal.clone())
}

/// For each wanted block, the position of the configured one that it is an edit of: an equal one, or else the one that
/// shares the most arguments.
pub(crate) fn continued<Argument: PartialEq>(
    configured: &[Vec<Argument>],
    wanted: &[Vec<Argument>],
) -> Vec<Option<usize>> {
    let mut free: Vec<usize> = (0..configured.len()).collect();
    let mut continued = vec![None; wanted.len()];
    for must_be_equal in [true, false] {
        for (block, continues) in wanted.iter().zip(&mut continued) {
            let shared = |at: &usize| block.iter().filter(|own| configured[*at].contains(own)).count();
            let fits = |at: &usize| configured[*at] == *block || !must_be_equal && shared(at) > 0;
            if continues.is_none() {
                *continues = free.iter().copied().filter(fits).rev().max_by_key(shared);
                free.retain(|at| Some(*at) != *continues);
            }
        }
    }
    continued
}

/// Each wanted block, as an edit of the configured one that it continues.
fn arrange<'a>(configured: &[Vec<(&'a str, String)>], wanted: &[Vec<(&'a str, String)>]) -> Vec<Arranged> {
    let mut blocks = Vec::new();
    for (new, continues) in wanted.iter().zip(continued(configured, wanted)) {
        let old: &Arguments = continues.map_or(&[], |at| &configured[at]);
        let dropped = old.iter().filter(|(name, _)| new.iter().all(|(kept, _)| kept != name));
        blocks.push(Arranged {
            continues,
            set: new.iter().filter(|own| !old.contains(own)).map(owned).collect(),
            remove: dropped.map(|(name, _)| (*name).to_owned()).collect(),
        });
    }
    blocks
}
