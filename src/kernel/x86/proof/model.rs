//! The checker's model of the instructions, in the place of a processor that lacks them.
//!
//! It takes the real arguments of a wrapper, reads the real key powers and message, and fills the real
//! output. So it uses none of the checker's account of how these are laid out.

use super::kernels::LEVELS;
use crate::kernel::arch::lanes::{Body, Lanes, Output};
use crate::kernel::proof::call::Call;
use crate::kernel::proof::contracts::UNCHANGED;
use crate::kernel::proof::inputs::Inputs;
use crate::kernel::proof::linear::{Linear, Region};
use crate::kernel::{Cpu, Kernel, MAX_LANES, Power};

impl Cpu {
    /// Only the vector lanes of `level`. The model runs them if the processor cannot.
    pub fn modelled(level: Kernel) -> Self {
        Self { lanes: Some(Lanes(level)), rows: Some(Lanes(level)), ..Self::default() }
    }
}

fn real<T>(pointer: *const T) -> Linear {
    Linear::start_of(Region::Program).plus(pointer.expose_provenance() as i64)
}

/// What to call for `body`, which is of this `level`.
///
/// # Safety
///
/// Each call of the result must be one that `body` allows.
pub unsafe fn stand_in(
    level: Kernel,
    body: Body,
) -> impl Fn(&mut Output, usize, *const Power, usize, &[*const u8; MAX_LANES], isize) {
    move |out, stride, powers, count, lanes, last| {
        if Cpu::up_to(level).is_some() {
            // SAFETY: the processor has the level, and the caller vouches for the arguments.
            return unsafe { body(out, stride, powers, count, lanes, last) };
        }
        let [stride, count, last] = [stride as i64, count as i64, last as i64].map(Linear::new);
        let [to_out, to_lanes] = [Region::Out, Region::Lanes].map(Linear::start_of);
        let call = Call {
            arithmetic: LEVELS.iter().find(|row| row.0 == level).expect("a vector level").1,
            entry: body as usize as u64,
            patch: UNCHANGED,
            // Only unknown values are taken mod p, and there are none.
            block: 16,
            arguments: vec![to_out, stride, real(powers), count, to_lanes, last],
            powers: 0,
            pointers: lanes.map(real).into(),
            spans: Vec::new(),
        };
        let mut machine = call.start(Inputs::Any);
        machine.run_to_return().unwrap();
        for (word, offset) in out.as_flattened_mut().iter_mut().zip((0..).step_by(8)) {
            if let Some(written) = machine.state.memory.cells.get(&(Region::Out, offset)) {
                *word = written.word().unwrap().constant().expect("known input gives known output");
            }
        }
    }
}
