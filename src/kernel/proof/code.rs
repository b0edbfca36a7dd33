//! The instructions of a kernel, decoded from this very program as they are reached.

use std::collections::HashMap;

use super::fault::Fault;
use super::isa::{self, Feature, Instruction};

pub fn program_bytes(address: u64, len: usize) -> &'static [u8] {
    // SAFETY: callers read only what the processor itself would if it ran the kernel: pages of the
    // program's code, or input that the kernel's wrapper vouches for. Neither changes meanwhile.
    unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address as usize), len) }
}

/// Changes instructions as they are decoded, to plant a fault.
pub type Patch<'a> = &'a dyn Fn(&mut Instruction);

pub struct Code<'a> {
    pub entry: u64,
    features: &'a [Feature],
    patch: Patch<'a>,
    decoded: HashMap<u64, Instruction>,
}

impl<'a> Code<'a> {
    /// The kernel at `entry`, which may use `features` beyond those of every processor of its kind.
    pub fn new(entry: u64, features: &'a [Feature], patch: Patch<'a>) -> Self {
        Self { entry, features, patch, decoded: HashMap::new() }
    }

    pub fn at(&mut self, address: u64) -> Result<Instruction, Fault> {
        if let Some(&instruction) = self.decoded.get(&address) {
            return Ok(instruction);
        }
        let mut instruction = isa::decode(address);
        (self.patch)(&mut instruction);
        isa::check_allowed(&instruction, self.features)?;
        self.decoded.insert(address, instruction);
        Ok(instruction)
    }
}
