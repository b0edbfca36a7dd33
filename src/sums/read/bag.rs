//! The files that describe a BagIt bag: `bagit.txt`, and a manifest for each hash.

use std::io::Read;

use encoding_rs::{UTF_16BE, UTF_16LE};

use super::hash_name::kind_named;
use super::lines::ListLines;
use super::{Malformed, Quirk, Spelling, SumList, hex_digest, is_comment, split_at_blank, sum_of};
use crate::error::{Error, Result};
use crate::sums::SumKind;
use crate::text::{Charset, escape};

/// What `bagit.txt` says of the other files.
pub(crate) struct BagDeclaration {
    charset: Charset,
    /// Before version 1.0, it is enough that one payload manifest has a file.
    pub may_split_payload: bool,
}

/// What the name of a manifest says of it.
#[derive(Clone, Copy)]
pub(crate) struct BagManifest {
    /// It lists the files under `data`. A tag manifest need not list anything.
    pub is_for_payload: bool,
    kind: SumKind,
}

impl BagDeclaration {
    pub fn read(source: impl Read) -> Result<Self> {
        let (mut is_old, mut charset) = (None, Charset::UTF_8);
        ListLines::open(source, Charset::UTF_8)?.for_each(|_, line| {
            let mut parts = line.splitn(2, |&byte| byte == b':').map(<[u8]>::trim_ascii);
            match (&parts.next().unwrap_or_default().to_ascii_lowercase()[..], parts.next()) {
                (b"bagit-version", Some(version)) => is_old = Some(version.starts_with(b"0.")),
                (b"tag-file-character-encoding", Some(name)) => charset = charset_named(name)?,
                _ => {}
            }
            Ok(())
        })?;
        let may_split_payload = is_old.ok_or_else(|| Error::usage("it has no `BagIt-Version` line"))?;
        Ok(Self { charset, may_split_payload })
    }
}

fn charset_named(name: &[u8]) -> Result<Charset, Malformed> {
    Ok(match &name.to_ascii_uppercase()[..] {
        b"UTF-8" | b"UTF8" | b"US-ASCII" | b"ASCII" => Charset::UTF_8,
        b"UTF-16" | b"UTF-16BE" => Charset::Standard(UTF_16BE),
        b"UTF-16LE" => Charset::Standard(UTF_16LE),
        b"ISO-8859-1" | b"LATIN1" => Charset::Latin1,
        _ => return Err(format!("the encoding {} is not supported", escape(name))),
    })
}

impl BagManifest {
    /// `None` for a name other than `manifest-HASH.txt` and `tagmanifest-HASH.txt`.
    pub fn named(file_name: &[u8]) -> Option<Result<Self>> {
        let without_tag = file_name.strip_prefix(b"tag");
        let hash = without_tag.unwrap_or(file_name).strip_prefix(b"manifest-")?.strip_suffix(b".txt")?;
        let unknown = || Error::usage(format_args!("the hash {} is not supported", escape(hash)));
        let is_for_payload = without_tag.is_none();
        Some(kind_named(hash).map(|kind| Self { is_for_payload, kind }).ok_or_else(unknown))
    }

    /// The list may be empty, since a bag may be.
    pub fn read(self, source: impl Read, declaration: &BagDeclaration) -> Result<SumList> {
        let mut list = SumList::default();
        ListLines::open(source, declaration.charset)?.for_each(|number, line| {
            if line.trim_ascii().is_empty() || is_comment(line) {
                return Ok(());
            }
            let (digest, path) = split_at_blank(line.trim_ascii_start()).unwrap_or((line, b""));
            let sum = sum_of(self.kind, hex_digest(digest).ok_or("it is not `DIGEST PATH`")?)?;
            // The `*` is from md5sum, which many bags were made with.
            let ([b'*', path @ ..] | path) = path.trim_ascii_start();
            if path.is_empty() {
                return Err("the digest has no path after it".into());
            }
            let loosely_read = Spelling::LOOSEST_IN_A_BAG.path(path);
            if loosely_read.starts_with(b"/")
                || loosely_read.split(|&byte| byte == b'/').any(|name| name == b"..")
            {
                return Err("the path leads out of the bag".into());
            }
            if path.contains(&b'%') {
                list.quirks.insert(Quirk::EscapedLineEnds);
                list.quirks.insert(Quirk::EscapedPercent);
            }
            list.push(number, path.to_vec(), sum.into(), None);
            Ok(())
        })?;
        list.finish()
    }
}
