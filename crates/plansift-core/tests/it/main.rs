//! Tests of the core through its public entry point: plans and records in, verdicts out.

mod support;

mod altered;
mod general;
mod headline;
mod input;
mod layers;
mod libvirt;
mod next_steps;
mod objects;
mod proxmox;
mod recorded;
mod rules;
mod source;
mod summary;
mod titles;
mod vm;
mod vra7;
mod vsphere;
