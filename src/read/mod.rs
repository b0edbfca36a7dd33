//! Brings the bytes of files and streams to [sinks](Sink): small files in one read, large ones on
//! all threads.

mod buffer;
mod bypass;
mod glance;
mod hard_links;
mod hashers;
mod large;
mod mmap;
mod random;
mod reader;
mod sink;
mod source;
mod stability;
mod throttle;

use std::io;

pub(crate) use buffer::Buffer;
use bypass::Bypass;
pub(crate) use hard_links::HardLinks;
pub(crate) use hashers::{Hashed, Hashers, WithPrefix};
use mmap::MmapSupport;
pub(crate) use random::RandomAccess;
pub(crate) use reader::{Checked, Reader};
pub(crate) use sink::Sink;
pub(crate) use source::SharedStream;
pub(crate) use stability::wait_until_settled;
use throttle::Throttle;

use crate::run::{Pool, Resources};
use crate::sys::Closer;
use crate::warning::Warning;

/// What the readers of one run share.
pub(crate) struct ReadContext<'a> {
    pub pool: &'a Pool,
    mmap: Option<MmapSupport>,
    throttle: Option<Throttle>,
    bypass: Option<Bypass>,
    closer: Option<Closer>,
}

impl<'a> ReadContext<'a> {
    /// With `no_cache`, files are read from their devices.
    pub fn new(pool: &'a Pool, resources: &Resources, no_cache: bool) -> Self {
        let mmap = resources.map.then(MmapSupport::new).flatten();
        Self {
            pool,
            mmap,
            throttle: resources.limit_rate.map(Throttle::new),
            bypass: no_cache.then(Bypass::default),
            closer: pool.reserve_descriptors(Closer::MOST_WAITING).then(Closer::default),
        }
    }

    /// Where the cache was to be bypassed, and may not have been.
    pub fn warnings(&self) -> Vec<Warning> {
        self.bypass.as_ref().map(Bypass::warnings).unwrap_or_default()
    }

    fn keep_to_rate(&self, bytes: u64) {
        if let Some(throttle) = &self.throttle {
            throttle.wait_for(bytes, self.pool);
        }
    }

    fn fail_if_stopped(&self) -> io::Result<()> {
        if self.pool.is_stopped() { Err(io::Error::other("the run was stopped")) } else { Ok(()) }
    }
}
