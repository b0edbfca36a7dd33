//! The one check that a run writes to none of the files that it needs.

use super::{Origin, Place};
use crate::error::{Error, Result};

/// A file of a run, and what it is for, such as "a part".
pub(crate) type RunFile = (&'static str, Origin);

/// The files that a run is given by name, beside those of its trees. No output is one of the others.
pub(crate) struct RunFiles {
    /// The manifest that the run reads, or else the one that it writes.
    pub manifest: Origin,
    /// The other files that it writes.
    pub outputs: Vec<Origin>,
}

impl RunFiles {
    /// For a run that has no file but its manifest.
    pub fn of(manifest: Origin) -> Self {
        Self { manifest, outputs: Vec::new() }
    }

    pub fn new(
        manifest: Origin,
        inputs: impl IntoIterator<Item = RunFile>,
        outputs: impl IntoIterator<Item = RunFile>,
    ) -> Result<Self> {
        let mut files = Vec::from_iter(inputs);
        let first_output = files.len() + 1;
        for (role, output) in std::iter::once(("the manifest", manifest.clone())).chain(outputs) {
            let is_same = |(_, other): &&RunFile| match (&output.place, &other.place) {
                (Some(output), Some(other)) => output.is_same_file(other),
                _ => false,
            };
            if let Some((other_role, _)) = files.iter().find(is_same) {
                return Err(output.name_in(Error::usage(format_args!(
                    "this run needs the file for something else: it cannot be both {other_role} and the output"
                ))));
            }
            files.push((role, output));
        }
        Ok(Self { manifest, outputs: files.drain(first_output..).map(|(_, output)| output).collect() })
    }

    pub fn output_places(&self) -> Vec<Place> {
        self.outputs.iter().filter_map(|output| output.place.clone()).collect()
    }
}
