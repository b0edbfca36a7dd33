//! The instructions of a kernel, decoded from this very program as they are reached.

use std::collections::HashMap;

use iced_x86::{CpuidFeature, Decoder, DecoderError, DecoderOptions, Instruction, Register};

use super::fault::{Fault, require};

/// The longest instruction.
const LONGEST: u64 = 15;

fn program_bytes(address: u64, len: usize) -> &'static [u8] {
    // SAFETY: callers stay within pages that the processor itself would read if it ran the kernel.
    // Those belong to the program's code, which is readable and never changes.
    unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(address as usize), len) }
}

fn decode(address: u64) -> Instruction {
    // The next page is touched only if the instruction runs into it.
    let mut len = (4096 - address % 4096).min(LONGEST);
    loop {
        let mut decoder =
            Decoder::with_ip(64, program_bytes(address, len as usize), address, DecoderOptions::NONE);
        let instruction = decoder.decode();
        if decoder.last_error() != DecoderError::NoMoreBytes || len == LONGEST {
            return instruction;
        }
        len = LONGEST;
    }
}

/// Changes instructions as they are decoded, to plant a fault.
pub type Patch<'a> = &'a dyn Fn(&mut Instruction);

pub struct Code<'a> {
    pub entry: u64,
    features: &'a [CpuidFeature],
    patch: Patch<'a>,
    decoded: HashMap<u64, Instruction>,
}

impl<'a> Code<'a> {
    /// The kernel at `entry`, which may use `features` beyond those of every x86-64 processor.
    pub fn new(entry: u64, features: &'a [CpuidFeature], patch: Patch<'a>) -> Self {
        Self { entry, features, patch, decoded: HashMap::new() }
    }

    pub fn at(&mut self, address: u64) -> Result<Instruction, Fault> {
        use CpuidFeature::{CMOV, INTEL186, INTEL386, INTEL8086, MULTIBYTENOP, SSE, X64};
        if let Some(&instruction) = self.decoded.get(&address) {
            return Ok(instruction);
        }
        let mut instruction = decode(address);
        (self.patch)(&mut instruction);
        let modified = instruction.op_mask() != Register::None
            || matches!(instruction.segment_prefix(), Register::FS | Register::GS)
            || instruction.has_lock_prefix()
            || instruction.has_rep_prefix()
            || instruction.has_repne_prefix();
        require(!modified, Fault::Unknown)?;
        let baseline = [INTEL8086, INTEL186, INTEL386, X64, CMOV, SSE, MULTIBYTENOP];
        let proved = |feature| baseline.contains(feature) || self.features.contains(feature);
        require(instruction.cpuid_features().iter().all(proved), Fault::MissingFeature)?;
        self.decoded.insert(address, instruction);
        Ok(instruction)
    }
}
