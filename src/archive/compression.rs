//! Tells the formats apart, and undoes the compression of a tar.

use std::io::{BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;
use ruzstd::decoding::StreamingDecoder;

use super::member::{BUFFER, Visit, refusal, require, require_end};
use super::tar;
use crate::error::Result;

const TRAILING: &str = "data follows the compressed stream, and only some unpackers read it";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Tar,
    Gzip,
    Zstd,
    Zip,
}

impl Format {
    /// `start` is the first block of the archive.
    pub fn of(start: &[u8]) -> Result<Self> {
        let format = match start {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Zstd,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            _ if tar::is_header(start) || start == [0; tar::BLOCK] => return Ok(Self::Tar),
            _ => return Err(refusal("this does not start as a zip, or as a plain, gzip or zstd tar")),
        };
        require(!tar::is_header(start), "this starts both as a tar and as another format").map(|()| format)
    }
}

/// Reads a tar in this `format`.
pub(super) fn read_tar(format: Format, source: impl Read, visit: Visit) -> Result<()> {
    let mut source = BufReader::with_capacity(BUFFER, source);
    let mut read = |plain: &mut dyn Read| tar::read(&mut BufReader::with_capacity(BUFFER, plain), visit);
    let flow = match format {
        Format::Gzip => read(&mut GzDecoder::new(&mut source))?,
        Format::Zstd => {
            let mut plain = StreamingDecoder::new(&mut source).map_err(refusal)?.take(u64::MAX);
            let flow = read(&mut plain)?;
            let (size, frame) = (u64::MAX - plain.limit(), plain.into_inner().into_frame_decoder());
            let fits = [0, size].contains(&frame.content_size())
                && frame
                    .get_checksum_from_data()
                    .is_none_or(|sum| Some(sum) == frame.get_calculated_checksum());
            require(fits || flow.is_break(), "the zstd stream does not fit its checksum or size")?;
            // Unlike gzip, zstd fails even on zeros.
            require(flow.is_break() || source.fill_buf()?.is_empty(), TRAILING)?;
            flow
        }
        _ => tar::read(&mut source as &mut dyn BufRead, visit)?,
    };
    if flow.is_break() { Ok(()) } else { require_end(source, TRAILING) }
}
