//! Files on their way: copies, archives and pipes.

mod archive;
mod archive_refusals;
mod cat;
mod copy;
