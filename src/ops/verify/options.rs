//! What a check is asked to do.

use std::path::PathBuf;

use crate::compare::Goal;
use crate::error::{Error, Result};
use crate::manifest::{Baseline, PathSet, Shard};
use crate::ops::SumsFile;
use crate::ops::shared::options::{Location, options};
use crate::ops::shared::{GivenPatterns, Run, Scope, Session};
use crate::store::RunFiles;

options! {
    /// What to verify, and how. The default checks everything.
    pub struct VerifyOptions: location, expected, reading, inputs, mtimes, tolerance {
        /// Check only what is at or under these paths. Without any, check everything.
        pub paths: Vec<PathBuf>,
        /// Take only what these glob patterns select, within the `paths`. One that selects nothing is an error.
        pub only: Vec<String>,
        /// Check names, kinds, sizes and metadata, and read no file.
        pub no_content: bool,
        /// Glob patterns for files that pass if they still start with their recorded bytes, such as logs.
        pub allow_growth: Vec<String>,
        /// Check only this part.
        pub shard: Option<Shard>,
        /// If the manifest is damaged, check the files whose lines still parse. That is never a success.
        pub salvage: bool,
        /// Lists for other tools, of the files that are checked.
        pub sums: Vec<SumsFile>,
    }
}

impl VerifyOptions {
    pub(super) fn refuse_conflicts(&self) -> Result<()> {
        match self.sums.is_empty() {
            false if self.no_content => Err(Error::usage("sums cannot be made without reading content")),
            false if !self.allow_growth.is_empty() => Err(Error::usage(
                "sums cannot be made of files that may have grown, since nothing vouches for their ends",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn goal(&self) -> Goal {
        Goal {
            reads_content: !self.no_content,
            // A move takes content to prove, and both of its ends in one run.
            seeks_moves: !self.no_content && self.shard.is_none(),
            shard: self.shard,
            ..self.tolerance().goal(self.mtime_window)
        }
    }

    /// A list of sums in the tree is an addition like any other, so no output is hidden.
    pub(super) fn open<'a>(
        &'a self,
        run: &'a Run,
        baseline: Baseline<'a>,
        location: Location,
        paths: PathSet,
        files: &'a RunFiles,
    ) -> Result<Session<'a>> {
        let scope = Scope {
            // Then the one path is that of the stream.
            is_stream_only: self.paths.is_empty() && !paths.is_empty(),
            only: &self.only,
            hidden: Vec::new(),
            excused: GivenPatterns { typed: &self.excludes, files: &self.exclude_files },
            ..Scope::new(location, paths, files)
        };
        Session::open(run, baseline, self.goal(), scope)
    }
}
