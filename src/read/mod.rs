//! Brings the bytes of files and streams to [sinks](Sink): small files in one read, large ones on
//! all threads.

mod buffer;
mod disk;
mod large;
mod map;
mod reader;
mod sink;
mod source;
mod stability;
mod stream;

use std::io;

use disk::Disks;
use map::Mapper;
pub(crate) use reader::{Checked, Reader};
pub(crate) use sink::Sink;
pub(crate) use stream::SharedStream;

use crate::run::{Pool, Resources};

/// What the readers of one run share.
pub(crate) struct ReadContext<'a> {
    pub pool: &'a Pool,
    mapper: Option<Mapper>,
    disks: Disks,
}

impl<'a> ReadContext<'a> {
    pub fn new(pool: &'a Pool, resources: &Resources) -> Self {
        let disks = Disks::new(resources.threads.is_none() && pool.threads() > 1);
        Self { pool, mapper: resources.map.then(Mapper::new).flatten(), disks }
    }

    fn fail_if_stopped(&self) -> io::Result<()> {
        if self.pool.is_stopped() { Err(io::Error::other("the run was stopped")) } else { Ok(()) }
    }
}
