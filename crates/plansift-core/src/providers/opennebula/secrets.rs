//! Where the server keeps secrets under names that do not say so.

use crate::secrets::{Questions, SecretSigns};

pub(super) const SIGNS: SecretSigns = SecretSigns {
    names: &[
        "USER_DATA",
        "USERDATA",
        "ISCSI_USAGE",
        "PROVISION_BODY",
        "EC2_ACCESS",
        "AZ_CERT",
        "AZ_ID",
    ],
    prefixes: &["ONEAPP_"],
    stems: &["startscript"],
    in_blocks: &[("ceph", "key")],
    capitalised_maps: &["context"],
    questions: Some(Questions {
        attribute: "user_inputs",
        element: "USER_INPUTS",
        default_password,
    }),
    common_words: &["oneadmin", "opennebula"],
};

/// A user input is `M|type|description|options|default`.
fn default_password(question: &str) -> Option<&str> {
    let mut fields = question.splitn(5, '|');
    (fields.nth(1)? == "password").then(|| fields.nth(2).unwrap_or_default())
}
