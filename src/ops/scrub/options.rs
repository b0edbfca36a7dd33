//! What a scrub is asked to do.

use std::path::PathBuf;
use std::time::Duration;

use crate::ops::shared::options::options;

options! {
    /// What to scrub, and for how long. The default checks everything.
    pub struct ScrubOptions: location, expected, reading, inputs, mtimes, tolerance, parity {
        /// Check only what is at or under these paths. Without any, check everything.
        pub paths: Vec<PathBuf>,
        /// Take only what these glob patterns select, within the `paths`. One that selects nothing is an error.
        pub only: Vec<String>,
        /// Start no further file once the run has taken this long.
        pub max_time: Option<Duration>,
        /// Stop before the file that would bring the bytes read above this.
        pub max_bytes: Option<u64>,
        /// Take `state` for a directory, made if it is needed, that holds one state for each manifest and copy.
        pub state_per_copy: bool,
        /// Only report known damage, and the [coverage](crate::Summary::coverage): check nothing, and write nothing.
        pub coverage_only: bool,
    }
}
