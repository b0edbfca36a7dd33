//! The encodings that a list may be saved in.

use std::str::FromStr;

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;

use crate::error::{Error, Result};
use crate::text::{Charset, escape};

/// The encoding of a checksum list. It parses from the labels of the WHATWG Encoding Standard, such as
/// `windows-1252` and `shift_jis`, and from those of DOS, such as `cp437` and `cp850`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ListEncoding(pub(super) Charset);

impl FromStr for ListEncoding {
    type Err = Error;

    fn from_str(label: &str) -> Result<Self> {
        let dos = || {
            let page = label.to_ascii_lowercase().strip_prefix("cp")?.parse().ok()?;
            DECODING_TABLE_CP_MAP.contains_key(&page).then_some(Charset::Dos(page))
        };
        let standard = Encoding::for_label_no_replacement(label.as_bytes()).map(Charset::Standard);
        standard.or_else(dos).map(Self).ok_or_else(|| {
            let (label, usual) =
                (escape(label.as_bytes()), "windows-1252, cp437, cp850, shift_jis, gbk, utf-16le");
            Error::usage(format_args!("unknown encoding `{label}`; these are usual: {usual}"))
        })
    }
}
