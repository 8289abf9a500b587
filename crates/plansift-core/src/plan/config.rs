//! The plan's `configuration`: what the user wrote, as far as the plan tells.

use rustc_hash::FxHashMap;

use super::Resource;
use crate::value::Value;

/// The plan's `configuration`. Empty for plan text.
#[derive(Default)]
pub(crate) struct Configuration<'a> {
    providers: Value<'a>,
    root: Value<'a>,
    /// By the address without instance keys.
    resources: FxHashMap<String, Value<'a>>,
}

impl<'a> Configuration<'a> {
    pub fn new(configuration: Value<'a>) -> Self {
        let (providers, root) = (configuration.get("provider_config"), configuration.get("root_module"));
        let mut this = Self {
            providers,
            root,
            resources: FxHashMap::default(),
        };
        this.index("", root);
        this
    }

    fn index(&mut self, prefix: &str, module: Value<'a>) {
        for resource in module.get("resources").items() {
            self.resources
                .insert(format!("{prefix}{}", resource.get("address").str()), *resource);
        }
        for (name, call) in module.get("module_calls").entries() {
            self.index(&format!("{prefix}module.{name}."), call.get("module"));
        }
    }

    /// The resource's entry, with its `expressions` and `depends_on`; null when there is none.
    pub fn entry(&self, resource: &Resource) -> Value<'a> {
        self.resources
            .get(&without_keys(resource.address))
            .copied()
            .unwrap_or_default()
    }

    /// The root module, with its `module_calls`.
    pub fn root(&self) -> Value<'a> {
        self.root
    }

    /// The plan's `provider_config`.
    pub fn providers(&self) -> Value<'a> {
        self.providers
    }

    /// Every version constraint on the provider with this source address.
    pub fn constraints(&self, source: &str) -> impl Iterator<Item = &'a str> {
        self.providers.entries().iter().filter_map(move |(_, config)| {
            let name = config.get("full_name").text().or(config.get("name").text())?;
            super::is_same_provider(name, source).then(|| config.get("version_constraint").text())?
        })
    }
}

/// An address without its instance keys, which are quoted strings that may hold anything.
pub(crate) fn without_keys(address: &str) -> String {
    if memchr::memchr2(b'[', b']', address.as_bytes()).is_none() {
        return address.to_owned();
    }
    super::address::outside_keys(address).map(|(_, c)| c).collect()
}
