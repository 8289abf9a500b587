//! The released interface. Add to these tests as it grows, and never edit one to make it pass.
//!
//! Other files hold the rest: `accept.rs` a saved `plansift.toml`, `collect.rs`, `proxmox.rs` and `vsphere.rs` the
//! servers' variables, the core's `rules/released.rs` the first rule ids, and `released.test.js` the JavaScript.

mod command;
mod reports;
mod rust;
