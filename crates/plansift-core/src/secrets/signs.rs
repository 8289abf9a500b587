//! What a provider says of where its server keeps secrets.

/// The signs of a secret on one server, beyond the names that look secret anywhere. They count in every input, since a
/// value can be copied anywhere.
pub(crate) struct SecretSigns {
    /// Names that hold a secret and do not say so, exactly as they are spelt.
    pub names: &'static [&'static str],
    /// A name that starts with one of these is secret, unless it only describes something.
    pub prefixes: &'static [&'static str],
    /// The same for a name that holds one of these, ignoring case and separators. In small letters.
    pub stems: &'static [&'static str],
    /// Arguments that are secret only in a certain block, each after the name of that block.
    pub in_blocks: &'static [(&'static str, &'static str)],
    /// The maps whose keys the server puts into capitals.
    pub capitalised_maps: &'static [&'static str],
    pub questions: Option<Questions>,
    /// Words that so many reports hold that they are not masked as copies, even where one is a password.
    pub common_words: &'static [&'static str],
}

/// A map of the values that a template asks for, by name. Some are passwords, whatever their names.
#[derive(Clone, Copy)]
pub(crate) struct Questions {
    /// Its name in a plan.
    pub attribute: &'static str,
    /// Its name in a record.
    pub element: &'static str,
    /// If a question asks for a password, its default answer, which may be empty.
    pub default_password: fn(&str) -> Option<&str>,
}

impl SecretSigns {
    pub const NONE: Self = Self {
        names: &[],
        prefixes: &[],
        stems: &[],
        in_blocks: &[],
        capitalised_maps: &[],
        questions: None,
        common_words: &[],
    };
}

/// The signs of all providers.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signs(pub &'static [&'static SecretSigns]);

impl Signs {
    pub(super) fn any(self, test: impl Fn(&SecretSigns) -> bool) -> bool {
        self.0.iter().any(|signs| test(signs))
    }

    /// Whether any sign is about the keys of the block or map of this name.
    pub(super) fn speak_of_block(self, name: &str) -> bool {
        self.any(|own| own.capitalised_maps.contains(&name) || own.in_blocks.iter().any(|(block, _)| *block == name))
    }

    pub(super) fn questions(self) -> impl Iterator<Item = Questions> {
        self.0.iter().filter_map(|signs| signs.questions)
    }
}
