//! The groups of options that several operations have. Each is declared here, once.

use crate::compare::Goal;
use crate::key::Secret;
use crate::manifest::Trust;
use crate::store::{Origin, RunFile};

/// Declares a struct with the fields of the named groups, and then its own. Where a group has a struct
/// below, such as [`Location`], it also gets a method with the group's name, which gives those fields as that struct.
macro_rules! options {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident: $($group:ident),+ { $($own:tt)* }) => {
        options!(@next [$(#[$doc])* $visibility struct $name] $name [$($group)+] { $($own)* });
    };
    (@next $head:tt $name:ident [location $($rest:ident)*] $fields:tt) => {
        options!(@add $head $name [$($rest)*] $fields location Location {
            /// Look for the files in this directory, those with absolute paths too.
            directory: Option<std::path::PathBuf>,
            /// Look for these parts somewhere else than where they were recorded.
            map: Vec<crate::tree::Mapping>,
        });
    };
    (@next $head:tt $name:ident [expected $($rest:ident)*] $fields:tt) => {
        options!(@add $head $name [$($rest)*] $fields expected Expected {
            /// Fail unless the manifest has this label.
            label: Option<std::ffi::OsString>,
            /// Fail unless the manifest has this seal.
            seal: Option<[u8; 32]>,
            /// Fail unless the manifest has a serial, and it is at least this.
            min_serial: Option<std::num::NonZeroU64>,
        });
    };
    (@next $head:tt $name:ident [reading $($rest:ident)*] $fields:tt) => {
        options!(@add $head $name [$($rest)*] $fields reading Reading {
            /// Read files from their devices, and leave the page cache as it is. A scrub and a
            /// repair do that in any case; with this, a repair also warns where it may not have worked.
            no_cache: bool,
            /// Threads, mmap, kernel and progress.
            resources: crate::run::Resources,
        });
    };
    (@next $head:tt $name:ident [inputs $($rest:ident)*] $fields:tt) => {
        options!(@add $head $name [$($rest)*] $fields inputs Inputs {
            /// The files that the caller has read for this run, such as the secret's. No output replaces one.
            input_files: Vec<std::path::PathBuf>,
        });
    };
    (@next $head:tt $name:ident [lists $($rest:ident)*] $fields:tt) => {
        options!(@add $head $name [$($rest)*] $fields lists Lists {
            /// Other tools' lists of checksums, or directories that are BagIt bags, to check the files against as they
            /// are read. In a run with a secret, one may be a manifest that is authentic under it.
            against: Vec<std::path::PathBuf>,
            /// The hash of those lists, whatever their names and lines say. SFV, hashdeep and bags keep their own.
            against_hash: Option<crate::sums::SumKind>,
            /// The encoding of those lists that have no byte-order mark. Bags name their own.
            against_encoding: Option<crate::sums::ListEncoding>,
            /// The one list must be a manifest that one of these has signed.
            against_signers: Option<crate::key::Signers>,
        });
    };
    (@next $head:tt $name:ident [mtimes $($rest:ident)*] { $($fields:tt)* }) => {
        options!(@next $head $name [$($rest)*] {
            $($fields)*
            /// Treat mtimes that are at most this far apart as equal.
            pub mtime_window: std::time::Duration,
        });
    };
    (@next $head:tt $name:ident [parity $($rest:ident)*] { $($fields:tt)* }) => {
        options!(@next $head $name [$($rest)*] {
            $($fields)*
            /// The directory of the manifest's [parity](crate::protect), if it is not where `protect` has noted it.
            pub parity_directory: Option<std::path::PathBuf>,
        });
    };
    (@next $head:tt $name:ident [tolerance $($rest:ident)*] $fields:tt) => {
        options!(@add $head $name [$($rest)*] $fields tolerance Tolerance {
            /// Neither report nor fail on missing paths.
            ignore_missing: bool,
            /// Neither report nor fail on added paths.
            ignore_added: bool,
            /// Neither report nor fail on other metadata.
            ignore_metadata: bool,
            /// Neither report nor fail on additions that match these patterns. Recorded entries are
            /// checked anyway.
            excludes: Vec<String>,
            /// Files with more such patterns, which `excludes` override.
            exclude_files: Vec<crate::store::PatternFile>,
            /// Report intact paths too.
            report_ok: bool,
        });
    };
    (@next [$($head:tt)*] $name:ident [] $fields:tt) => {
        #[derive(Clone, Debug, Default)]
        #[non_exhaustive]
        $($head)* $fields
    };
    (@add $head:tt $name:ident $rest:tt { $($fields:tt)* } $method:ident $group:ident {
        $($(#[$doc:meta])* $field:ident: $type:ty,)+
    }) => {
        impl $name {
            // The group's own struct has this method too, and no use for it.
            #[allow(dead_code)]
            pub(in crate::ops) fn $method(&self) -> crate::ops::shared::options::$group {
                crate::ops::shared::options::$group { $($field: self.$field.clone()),+ }
            }
        }
        options!(@next $head $name $rest { $($fields)* $($(#[$doc])* pub $field: $type,)+ });
    };
}

pub(in crate::ops) use options;

options!(pub(in crate::ops) struct Location: location {});
options!(pub(in crate::ops) struct Expected: expected {});
options!(pub(in crate::ops) struct Reading: reading {});
options!(pub(in crate::ops) struct Inputs: inputs {});
options!(pub(in crate::ops) struct Lists: lists {});
options!(pub(in crate::ops) struct Tolerance: tolerance {});

impl Expected {
    pub fn trust<'a>(&'a self, secret: &'a Secret) -> Trust<'a> {
        Trust { secret, label: self.label.as_deref(), seal: self.seal, min_serial: self.min_serial }
    }
}

impl Inputs {
    pub fn files(self) -> impl Iterator<Item = RunFile> {
        self.input_files.into_iter().map(|file| ("an input", Origin::file(&file)))
    }
}

impl Tolerance {
    /// A [check](Goal::check) that tolerates this much.
    pub fn goal(&self, mtime_window: std::time::Duration) -> Goal {
        Goal {
            reports_intact: self.report_ok,
            ignores_missing: self.ignore_missing,
            ignores_added: self.ignore_added,
            ignores_metadata: self.ignore_metadata,
            ..Goal::check(mtime_window)
        }
    }
}
