//! Reads `[…]` into the set of bytes that it matches.

use std::ops::RangeInclusive;

/// The longest word that is taken for a name in `[:name:]`.
const MAX_NAME: usize = 8;

/// Bytes that may stand in a name, so never `/`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    pub fn of(is_member: impl Fn(u8) -> bool) -> Self {
        let mut words = [0; 4];
        for byte in (0..=u8::MAX).filter(|&byte| byte != b'/' && is_member(byte)) {
            words[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        Self(words)
    }

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }
}

pub(super) struct Class {
    is_negated: bool,
    ranges: Vec<RangeInclusive<char>>,
}

impl Class {
    /// Reads what follows a `[`, and returns the text after the `]` too.
    pub fn parse(text: &str) -> Result<(Self, &str), String> {
        let after_negation = text.strip_prefix(['!', '^']);
        let mut rest = after_negation.unwrap_or(text);
        let mut ranges: Vec<RangeInclusive<char>> = Vec::new();
        loop {
            if let Some((name, after)) = split_name(rest) {
                ranges.extend_from_slice(named_ranges(name));
                rest = after;
                continue;
            }
            let mut chars = rest.chars();
            let next = chars.next().ok_or("a `[` has no `]`")?;
            match (next, ranges.last_mut()) {
                (']', Some(_)) => {
                    return Ok((Self { is_negated: after_negation.is_some(), ranges }, chars.as_str()));
                }
                ('-', Some(last)) if !chars.as_str().starts_with(']') => {
                    let (start, end) = (*last.start(), chars.next().ok_or("a `[` has no `]`")?);
                    if end < start {
                        return Err(format!("the range `{start}-{end}` runs backwards"));
                    }
                    *last = start..=end;
                }
                _ => ranges.push(next..=next),
            }
            rest = chars.as_str();
        }
    }

    pub fn is_ascii(&self) -> bool {
        self.ranges.iter().all(|range| range.end().is_ascii())
    }

    /// A character counts as each of its bytes. A range adds all from the last byte of its start to
    /// the first byte of its end.
    pub fn bytes(&self) -> ByteSet {
        let mut is_listed = [false; 256];
        for range in &self.ranges {
            let (start, end) = (range.start().to_string().into_bytes(), range.end().to_string().into_bytes());
            start.iter().chain(&end).for_each(|&byte| is_listed[usize::from(byte)] = true);
            if start != end {
                (start[start.len() - 1]..=end[0]).for_each(|byte| is_listed[usize::from(byte)] = true);
            }
        }
        ByteSet::of(|byte| is_listed[usize::from(byte)] != self.is_negated)
    }
}

/// The name in a `[:name:]` at the start of `text`, and what follows it.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix("[:")?;
    let (name, rest) = text.split_at(text.bytes().take(MAX_NAME).take_while(u8::is_ascii_lowercase).count());
    Some((name, rest.strip_prefix(":]")?))
}

/// The classes of the POSIX locale. Any other name stands for `[`.
fn named_ranges(name: &str) -> &'static [RangeInclusive<char>] {
    match name {
        "digit" => &['0'..='9'],
        "upper" => &['A'..='Z'],
        "lower" => &['a'..='z'],
        "alpha" => &['A'..='Z', 'a'..='z'],
        "alnum" => &['0'..='9', 'A'..='Z', 'a'..='z'],
        "xdigit" => &['0'..='9', 'A'..='F', 'a'..='f'],
        "punct" => &['!'..='/', ':'..='@', '['..='`', '{'..='~'],
        "graph" => &['!'..='~'],
        "print" => &[' '..='~'],
        "blank" => &['\t'..='\t', ' '..=' '],
        "space" => &['\t'..='\r', ' '..=' '],
        "cntrl" => &['\0'..='\x1f', '\x7f'..='\x7f'],
        _ => &['['..='['],
    }
}
