//! Reads the extended attributes that a run records or compares.

use std::io;

use super::{Fault, Observer, Tree};
use crate::error::{Error, Result, cause};
use crate::manifest::{Attributes, Column, Columns, Record, RecordedPath};
use crate::sys;

impl Tree<'_> {
    /// From now on, the attributes in these `columns` are read too.
    pub fn read_attributes_of(&mut self, columns: Columns) -> Result<()> {
        if columns.has_attributes() && !sys::CAN_READ_ATTRIBUTES {
            return Err(Error::usage("the metadata caps, acl and xattr can only be read on Linux"));
        }
        self.columns = self.columns.union(columns);
        Ok(())
    }

    pub fn reads_attributes(&self) -> bool {
        self.columns.has_attributes()
    }
}

impl Observer<'_> {
    /// Completes the `record` of what is at `path`. Returns the same attributes under the keys of a second
    /// manifest, if the run has one.
    pub fn add_attributes(&mut self, path: &RecordedPath, record: &mut Record) -> Result<Attributes, Fault> {
        let (columns, second_tagger) = (self.cursor.tree.columns, self.cursor.tree.extras.second_tagger);
        if !columns.has_attributes() || !record.kind.has_attributes() {
            return Ok(Attributes::default());
        }
        let (directory, name) = self.cursor.locate(path)?;
        let is_wanted = |name: &[u8]| columns.has(Column::of_attribute(name));
        let mut all =
            sys::read_attributes(directory, name, record.followed.into(), is_wanted).map_err(|error| {
                Fault::Io(io::Error::new(
                    error.kind(),
                    format!("cannot read its attributes: {}", cause(&error)),
                ))
            })?;
        all.sort_unstable();
        record.metadata.attributes = Attributes::new(&all, columns, self.tagger);
        Ok(second_tagger.map(|tagger| Attributes::new(&all, columns, tagger)).unwrap_or_default())
    }
}
