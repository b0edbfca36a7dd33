//! Files on their way: copies, archives and pipes.

mod cat;
mod copy;
