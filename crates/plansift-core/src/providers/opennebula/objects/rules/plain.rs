//! The verdicts that the tables give when no named rule knows better.

use super::prelude::*;

pub static CHANGE: Rule = Rule {
    id: "opennebula/object-change",
    title: "A change to an OpenNebula object",
    seen: "An attribute of an image, network, template or other object differs from the configuration.",
    why: "The configuration was edited.",
    apply: "The provider writes the new value in place.",
    fix: "None is needed.",
    versions: "",
    issues: &[],
};

pub static OUTSIDE: Rule = Rule {
    id: "opennebula/object-changed-outside",
    title: "An object was changed outside Terraform",
    seen: "The refresh reads another value than the last apply stored.",
    why: "Somebody changed the object on the server.",
    apply: "Puts the configuration's value back, where the configuration sets one and the provider can write it.",
    fix: "Apply to undo the change, or copy the server's value into the configuration to keep it.",
    versions: "",
    issues: &[],
};

pub static UNSEEN: Rule = Rule {
    id: "opennebula/object-differs-unseen",
    title: "The server lacks a value that the plan takes for applied",
    seen: "The plan shows no change, but the object's record differs from the configuration.",
    why: "The provider does not read the attribute back. An edit that it never wrote, or a change on the server, goes \
          unnoticed.",
    apply: "Nothing.",
    fix: "Make the change on the server.",
    versions: "",
    issues: &[],
};

pub static ALREADY_THERE: Rule = Rule {
    id: "opennebula/object-value-already-there",
    title: "The server already has the planned value",
    seen: "The plan sets a value that the object's record already holds.",
    why: "The provider does not read the attribute, or reads only the keys that the state names. That is usual after \
          an import.",
    apply: "Brings the state up to date.",
    fix: "None is needed.",
    versions: "",
    issues: &[],
};

pub static DERIVED: Rule = Rule {
    id: "opennebula/object-value-from-server",
    title: "A value that the server sets",
    seen: "An attribute that no configuration sets has changed, or has been read for the first time.",
    why: "The server assigns it, or it follows the object's use.",
    apply: "Nothing on the server.",
    fix: "None is needed.",
    versions: "",
    issues: &[],
};

pub static NOT_WRITTEN: Rule = Rule {
    id: "opennebula/object-never-written",
    title: "A change that the provider never sends",
    seen: "The plan shows an update in place of an attribute that the provider's update does not handle.",
    why: "The provider sends the attribute only when it creates the object.",
    apply: "Reports success, and leaves the server as it was.",
    fix: "Make the change on the server.",
    versions: "",
    issues: &[],
};

pub static NOT_REACHED: Rule = Rule {
    id: "opennebula/object-change-not-reached",
    title: "A change that an earlier error cuts off",
    seen: "Another change to the same object fails.",
    why: "The provider takes an object's changes in a fixed order, and stops at the first error.",
    apply: "Fails before this change is made.",
    fix: "Settle the change that fails, or apply this one without it.",
    versions: "",
    issues: &[],
};

pub static REPLACED: Rule = Rule {
    id: "opennebula/object-replaced",
    title: "A change that replaces the object",
    seen: "An attribute that the provider cannot change in place differs from the configuration.",
    why: "The provider can set it only when it creates the object.",
    apply: "Deletes the object, with any data in it, and makes a new one under a new id.",
    fix: "Keep the old value, or save the data first.",
    versions: "",
    issues: &[],
};

pub static IN_USE: Rule = Rule {
    id: "opennebula/object-in-use",
    title: "The server refuses to change an object that is in use",
    seen: "The plan deletes an object that is locked or still has users, or changes the persistence of an image that \
           a VM uses.",
    why: "The server protects such objects.",
    apply: "Fails, and leaves the object as it was.",
    fix: "Free or unlock the object first.",
    versions: "",
    issues: &[],
};
