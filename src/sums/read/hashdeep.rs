//! The lists of hashdeep: a header that names the columns, and then `SIZE,DIGEST,...,PATH`.

use super::hash_name::kind_named;
use super::{Malformed, SumList, decimal, hex_digest, is_comment, sum_of};
use crate::sums::SumKind;

pub(super) const MAGIC: &[u8] = b"%%%% HASHDEEP-";
const HEADER: &[u8] = b"%%%% ";

/// The hash of each column between the size and the path. Those that we lack, such as Tiger, are `None`.
#[derive(Default)]
pub(super) struct HashColumns(Vec<Option<SumKind>>);

impl HashColumns {
    /// A header may come again, where lists were joined.
    pub fn read_line(&mut self, number: u64, line: &[u8], list: &mut SumList) -> Result<(), Malformed> {
        if line.starts_with(MAGIC) || is_comment(line) {
            Ok(())
        } else if let Some(names) = line.strip_prefix(HEADER) {
            self.read_header(names.trim_ascii())
        } else {
            self.read_file(number, line.trim_ascii_start(), list)
        }
    }

    fn read_header(&mut self, names: &[u8]) -> Result<(), Malformed> {
        let hashes = names.strip_prefix(b"size,").and_then(|rest| rest.strip_suffix(b",filename"));
        let hashes = hashes.ok_or("the header is not `size,HASH,...,filename`")?;
        self.0 = hashes.split(|&byte| byte == b',').map(kind_named).collect();
        match self.0.iter().any(Option::is_some) {
            true => Ok(()),
            false => Err("none of the hashes in the header is supported".into()),
        }
    }

    fn read_file(&self, number: u64, line: &[u8], list: &mut SumList) -> Result<(), Malformed> {
        if self.0.is_empty() {
            return Err("the header that names the columns should be here".into());
        }
        let fields: Vec<_> = line.splitn(self.0.len() + 2, |&byte| byte == b',').collect();
        let (size, digests, path) = match fields[..] {
            [size, ref sums @ .., path @ [_, ..]] if sums.len() == self.0.len() => (size, sums, path),
            _ => return Err("it has fewer columns than the header".into()),
        };
        let size = decimal(size).ok_or("the size is not a number")?;
        if is_piece(path) {
            return Err("it is for a piece of a file, as from `hashdeep -p`, which is not supported".into());
        }
        for (kind, field) in self.0.iter().zip(digests) {
            let digest = hex_digest(field).ok_or("a digest is not hex")?;
            if let Some(kind) = *kind {
                list.push(number, path.to_vec(), sum_of(kind, digest)?.into(), Some(size));
            }
        }
        Ok(())
    }
}

/// Whether `path` ends as ` offset 0-4095` does.
fn is_piece(path: &[u8]) -> bool {
    const OFFSET: &[u8] = b" offset ";
    memchr::memmem::rfind(path, OFFSET).is_some_and(|at| {
        let range = path[at + OFFSET.len()..].trim_ascii_end();
        range.split(|&byte| byte == b'-').map(|bound| decimal(bound).is_some()).eq([true, true])
    })
}
