//! Plants a fault in a real kernel, as it is decoded.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use super::code::Patch;
use super::fault::{Failure, Fault};
use super::isa::Instruction;

pub type Check = fn(Patch) -> Result<(), Failure>;

/// What the checker finds when `change` is made to every instruction that is `chosen`.
pub fn found(
    check: Check,
    chosen: impl Fn(&Instruction) -> bool,
    change: impl Fn(&mut Instruction),
) -> Option<Fault> {
    let planted = Cell::new(false);
    let result = check(&|instruction| {
        if chosen(instruction) {
            planted.set(true);
            change(instruction);
        }
    });
    assert!(planted.get(), "the kernel has no such instruction");
    result.err().map(|failure| failure.fault)
}

/// The same, for each such instruction on its own.
pub fn found_in_each(
    check: Check,
    chosen: impl Fn(&Instruction) -> bool,
    change: impl Fn(&mut Instruction),
) -> Vec<Option<Fault>> {
    let addresses = RefCell::new(BTreeSet::new());
    assert_eq!(found(check, chosen, |i| _ = addresses.borrow_mut().insert(i.ip())), None);
    addresses.take().into_iter().map(|address| found(check, |i| i.ip() == address, &change)).collect()
}
