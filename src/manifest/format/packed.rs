//! Records in few bytes, for memory only. These bytes never come from outside, so unpacking checks nothing.

use super::attributes::AttributeGroup;
use super::{Kind, Layout, Metadata, Record, SetId, Written};
use crate::key::Tag;
use crate::sys::{Special, Time};

pub(super) trait Packed {
    fn pack(self, out: &mut Vec<u8>);
    /// Takes a value from the start of `bytes`.
    fn unpack(bytes: &mut &[u8]) -> Self;
}

impl Record {
    /// Appends what `layout` has of this record.
    pub fn pack(&self, layout: Layout, out: &mut Vec<u8>) {
        out.extend_from_slice(&[self.kind as u8, self.followed.into()]);
        self.size.pack(out);
        if self.kind.has_tag() {
            out.extend_from_slice(&self.tag.0[..layout.tag_len]);
        }
        self.metadata.pack(layout.columns, out);
    }

    /// The record at the start of `bytes`.
    pub fn unpack(mut bytes: &[u8], layout: Layout) -> Self {
        let ((kind, followed, size), mut tag) = (Self::unpack_start(&mut bytes), Tag::default());
        if kind.has_tag() {
            tag.0[..layout.tag_len].copy_from_slice(take(&mut bytes, layout.tag_len));
        }
        Self { kind, followed, tag, size, metadata: Metadata::unpack(layout.columns, &mut bytes) }
    }

    /// Takes the kind, whether it was followed, and the size.
    #[inline]
    pub(super) fn unpack_start(bytes: &mut &[u8]) -> (Kind, bool, u64) {
        let start = take(bytes, 2);
        (Kind::from_letter(start[0]).expect("a kind was packed"), start[1] != 0, u64::unpack(bytes))
    }
}

#[inline]
pub(super) fn take<'a>(bytes: &mut &'a [u8], len: usize) -> &'a [u8] {
    bytes.split_off(..len).expect("these bytes were packed")
}

/// Seven bits to a byte, the lowest first. The top bit says that more follow.
impl Packed for u64 {
    #[inline]
    fn pack(mut self, out: &mut Vec<u8>) {
        while self >= 0x80 {
            out.push(self as u8 | 0x80);
            self >>= 7;
        }
        out.push(self as u8);
    }

    #[inline]
    fn unpack(bytes: &mut &[u8]) -> Self {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = take(bytes, 1)[0];
            value |= Self::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return value;
            }
            shift += 7;
        }
    }
}

/// Packs a type as another one, given the conversions there and back.
macro_rules! packed_as {
    ($($type:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl Packed for $type {
            #[inline]
            fn pack(self, out: &mut Vec<u8>) {
                let to: fn(Self) -> $other = $to;
                to(self).pack(out);
            }

            #[inline]
            fn unpack(bytes: &mut &[u8]) -> Self {
                let from: fn($other) -> Self = $from;
                from(Packed::unpack(bytes))
            }
        }
    )*};
}

packed_as! {
    u16 as u64: u64::from, |number| number as u16;
    u32 as u64: u64::from, |number| number as u32;
    i64 as u64: |number| number as u64, |number| number as i64;
    usize as u64: |number| number as u64, |number| number as usize;
    Written as Time: |written| written.0, Written;
    SetId as u16: |bits| bits.0, SetId;
    AttributeGroup as Option<[u8; 16]>:
        |group| if let AttributeGroup::Tag(tag) = group { Some(tag) } else { None },
        |tag| tag.map_or(AttributeGroup::Empty, AttributeGroup::Tag);
    Special as (u16, (u32, u32)):
        |special| match special {
            Special::Pipe => (0, (0, 0)),
            Special::Socket => (1, (0, 0)),
            Special::Character(major, minor) => (2, (major, minor)),
            Special::Block(major, minor) => (3, (major, minor)),
        },
        |(variant, (major, minor))| {
            [Special::Pipe, Special::Socket, Special::Character(major, minor), Special::Block(major, minor)]
                [usize::from(variant)]
        };
}

impl Packed for [u8; 16] {
    fn pack(self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        take(bytes, 16).as_chunks().0[0]
    }
}

impl<A: Packed, B: Packed> Packed for (A, B) {
    fn pack(self, out: &mut Vec<u8>) {
        self.0.pack(out);
        self.1.pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        (A::unpack(bytes), B::unpack(bytes))
    }
}

impl<T: Packed> Packed for Option<T> {
    fn pack(self, out: &mut Vec<u8>) {
        out.push(self.is_some().into());
        self.into_iter().for_each(|value| value.pack(out));
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        (take(bytes, 1)[0] != 0).then(|| T::unpack(bytes))
    }
}
