//! The words of `--metadata`.

use brwsum::Columns;
use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ColumnName {
    Mode,
    Owner,
    Mtime,
    Caps,
    Acl,
    Xattr,
    Links,
    Device,
    Written,
    Setid,
    All,
    None,
}

impl ColumnName {
    pub fn resolve(words: &[Self]) -> Columns {
        Self::resolve_like(words, Columns::default())
    }

    /// `written` and `setid` are as in `like`, unless the words say otherwise.
    pub fn resolve_like(words: &[Self], like: Columns) -> Columns {
        if words.contains(&Self::All) {
            return Columns::ALL;
        }
        let (mut columns, has_defaults) = (Columns::NONE, !words.contains(&Self::None));
        columns.written = words.contains(&Self::Written) || has_defaults && like.written;
        columns.setid = words.contains(&Self::Setid) || has_defaults && like.setid;
        columns.mode = words.contains(&Self::Mode);
        columns.owner = words.contains(&Self::Owner);
        columns.mtime = words.contains(&Self::Mtime);
        columns.caps = words.contains(&Self::Caps);
        columns.acl = words.contains(&Self::Acl);
        columns.xattr = words.contains(&Self::Xattr);
        columns.links = words.contains(&Self::Links);
        columns.device = words.contains(&Self::Device);
        columns
    }
}
