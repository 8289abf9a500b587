//! The model against itself, against fixes that were tried on a real server, and against recorded applies.

mod fixes;
mod properties;
mod recorded;

use std::cell::Cell;

use bumpalo::Bump;

use super::*;
use crate::engine::{Release, Version};
use crate::evidence::Evidence;

const LATEST: Version = Version(1, 5, 0);

/// A server with one VM, and Terraform's state of it.
struct World<'a> {
    conditions: Conditions<'a>,
    machine: Machine<'a>,
    state: Lists<'a>,
}

/// What an apply did.
#[derive(Debug, PartialEq, Eq, Default)]
struct Applied {
    detached: usize,
    attached: usize,
    fails: bool,
    recurs: bool,
}

/// What a fix that works leaves behind: no call, and an empty plan.
const SETTLES: Applied = Applied {
    detached: 0,
    attached: 0,
    fails: false,
    recurs: false,
};

/// Runs `test` with a VM that was made with these blocks.
fn with_vm(version: Version, blocks: &[&str], test: impl FnOnce(World)) {
    let (evidence, arena, asked) = (Evidence::default(), Bump::new(), Cell::new(Version::FIRST));
    let conditions = Conditions {
        release: Release::new(version, &asked),
        evidence: &evidence,
        arena: &arena,
        inherited: Default::default(),
        keep_nic_order: false,
        is_router: false,
        reuses_addresses: true,
    };
    let blocks = lists(blocks);
    let machine = Run::instantiate(&conditions, &blocks)
        .expect("the server takes the blocks")
        .machine;
    test(World {
        conditions,
        state: read(&conditions, &blocks, &machine),
        machine,
    });
}

/// Blocks written as `"image_id=1 target=vda"`.
fn lists<'a>(blocks: &[&'a str]) -> Lists<'a> {
    let mut lists = Lists::default();
    for block in blocks {
        let kind = if block.contains("network_id") {
            Kind::Nic
        } else {
            Kind::Disk
        };
        let mut set = Fields::default();
        for (argument, value) in block.split_whitespace().filter_map(|pair| pair.split_once('=')) {
            set[*kind
                .fields()
                .iter()
                .find(|field| field.argument() == argument)
                .expect("a known argument")] = value;
        }
        lists[kind].push(Block::new(set));
    }
    lists
}

impl<'a> World<'a> {
    /// Changes a device on the server, behind Terraform's back.
    fn change(&mut self, device: usize, field: Field, value: &'a str) {
        self.machine.devices[device].has[field] = value;
    }

    /// Refreshes, applies a configuration and plans again, on a copy of the world.
    fn apply(&self, blocks: &[&'a str]) -> Applied {
        let (before, after) = (read(&self.conditions, &self.state, &self.machine), lists(blocks));
        let mut run = Run::new(&self.conditions, self.machine.clone());
        let fails = run.all(&before, &after).is_err();
        let next = settled(&self.conditions, &after, &run.machine);
        let recurs = Kind::ALL.into_iter().any(|kind| !next.same(&after, kind));
        Applied {
            detached: run.detached().count(),
            attached: run.attached().count(),
            fails,
            recurs,
        }
    }
}
