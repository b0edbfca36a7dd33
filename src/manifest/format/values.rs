//! The values of the optional columns, to and from text.

use super::{digits, number, push_number, split_once};
use crate::sys::{Special, Time};

/// What a column holds. Each value has one spelling, and `parse` refuses all others.
pub(super) trait Value: Sized + PartialEq {
    fn parse(field: &[u8]) -> Option<Self>;
    fn write(self, out: &mut Vec<u8>);

    /// True if a recorded value that has become `new` is a difference.
    fn differs(self, new: Self) -> bool {
        self != new
    }
}

/// Permission bits, as four octal digits.
impl Value for u16 {
    fn parse(field: &[u8]) -> Option<Self> {
        digits(field, 8).filter(|_| field.len() == 4)?.try_into().ok()
    }

    fn write(self, out: &mut Vec<u8>) {
        out.extend([9, 6, 3, 0].map(|shift| b'0' + (self >> shift & 7) as u8));
    }
}

impl Value for u64 {
    fn parse(field: &[u8]) -> Option<Self> {
        number(field)
    }

    fn write(self, out: &mut Vec<u8>) {
        push_number(out, self);
    }
}

impl Value for (u32, u32) {
    fn parse(field: &[u8]) -> Option<Self> {
        split_once(field, b':').and_then(|(first, second)| number(first).zip(number(second)))
    }

    fn write(self, out: &mut Vec<u8>) {
        push_number(out, self.0);
        out.push(b':');
        push_number(out, self.1);
    }
}

impl Value for Time {
    fn parse(field: &[u8]) -> Option<Self> {
        let (seconds, nanos) = split_once(field, b'.').filter(|(_, nanos)| nanos.len() == 9)?;
        let seconds = match seconds.strip_prefix(b"-") {
            Some(size) => 0i64.checked_sub_unsigned(number(size).filter(|&size| size > 0)?)?,
            None => number(seconds)?,
        };
        Some((seconds, digits(nanos, 10)?.try_into().ok()?))
    }

    fn write(self, out: &mut Vec<u8>) {
        push_number(out, self.0);
        // A leading 1 keeps the zeros of the fraction, and then gives way to the point.
        let point = out.len();
        push_number(out, 1_000_000_000 + u64::from(self.1));
        out[point] = b'.';
    }
}

/// An mtime that is only evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Written(pub Time);

impl Value for Written {
    fn parse(field: &[u8]) -> Option<Self> {
        Time::parse(field).map(Self)
    }

    fn write(self, out: &mut Vec<u8>) {
        self.0.write(out)
    }

    fn differs(self, _new: Self) -> bool {
        false
    }
}

/// The setuid and setgid bits of a mode, in their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SetId(pub u16);

impl SetId {
    pub const BITS: u16 = 0o6000;
    const NAMES: [&[u8]; 4] = [b"none", b"setgid", b"setuid", b"setuid,setgid"];
}

impl Value for SetId {
    fn parse(field: &[u8]) -> Option<Self> {
        Self::NAMES.iter().position(|&name| name == field).map(|bits| Self((bits as u16) << 10))
    }

    fn write(self, out: &mut Vec<u8>) {
        out.extend_from_slice(Self::NAMES[usize::from(self.0 >> 10)]);
    }

    /// Copies lose these bits, and that gives nobody a right.
    fn differs(self, new: Self) -> bool {
        new.0 & !self.0 != 0
    }
}

impl Value for Special {
    fn parse(field: &[u8]) -> Option<Self> {
        let numbers = |prefix: &[u8]| <(u32, u32)>::parse(field.strip_prefix(prefix)?);
        match field {
            b"pipe" => Some(Self::Pipe),
            b"socket" => Some(Self::Socket),
            [b'c', ..] => numbers(b"char:").map(|(major, minor)| Self::Character(major, minor)),
            _ => numbers(b"block:").map(|(major, minor)| Self::Block(major, minor)),
        }
    }

    fn write(self, out: &mut Vec<u8>) {
        let (name, numbers) = match self {
            Self::Pipe => ("pipe", None),
            Self::Socket => ("socket", None),
            Self::Character(major, minor) => ("char:", Some((major, minor))),
            Self::Block(major, minor) => ("block:", Some((major, minor))),
        };
        out.extend_from_slice(name.as_bytes());
        numbers.into_iter().for_each(|numbers| numbers.write(out));
    }
}
