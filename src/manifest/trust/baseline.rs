//! What a tree can be compared with, and how far each kind may be trusted.

use super::{Authentic, Salvaged};
use crate::key::Tagger;
use crate::manifest::{Entry, Kind, List};

#[derive(Clone, Copy)]
pub(crate) enum Baseline<'a> {
    Authentic(&'a Authentic),
    /// Only its tags prove anything: not its header, its metadata, or that the list is complete.
    Salvaged(&'a Salvaged),
}

impl<'a> Baseline<'a> {
    pub fn list(self) -> &'a List {
        match self {
            Self::Authentic(manifest) => manifest.list(),
            Self::Salvaged(lines) => &lines.list,
        }
    }

    pub fn tagger(self) -> &'a Tagger {
        match self {
            Self::Authentic(manifest) => manifest.tagger(),
            Self::Salvaged(lines) => &lines.taggers[0],
        }
    }

    pub fn authentic(self) -> Option<&'a Authentic> {
        match self {
            Self::Authentic(manifest) => Some(manifest),
            Self::Salvaged(_) => None,
        }
    }

    /// Whether checking this entry proves anything. An unsealed line must not name a stream either,
    /// since opening one could block for ever.
    pub fn vouches_for(self, entry: Entry) -> bool {
        self.authentic().is_some() || matches!(entry.kind(), Kind::File | Kind::Link)
    }
}
