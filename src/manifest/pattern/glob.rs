//! Reads the text of one pattern into tokens.

use super::class::{ByteSet, Class};

const MAX_BRACES: usize = 250;
/// Reading and inserting a glob recurse once for each level of `{…}`.
const MAX_DEPTH: usize = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Token {
    Byte(u8),
    /// `?` or `[…]`.
    OneOf(ByteSet),
    /// `*`: any bytes but `/`.
    WithinName,
    /// A final `**`: any bytes.
    Anything,
    /// `**/`: nothing, or any bytes that end in `/`.
    Directories,
    /// `{a,b}`. Without any alternative, it stands for no text.
    Either(Vec<Vec<Token>>),
}

impl Token {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Either(alternatives) if alternatives.is_empty())
    }
}

pub(super) struct Glob {
    pub tokens: Vec<Token>,
    pub has_class_beyond_ascii: bool,
}

impl Glob {
    /// The error says what is wrong with the text.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.matches('{').count() > MAX_BRACES {
            return Err("too many braces".into());
        }
        let mut parser = Parser { rest: text, depth: 0, has_class_beyond_ascii: false };
        let mut tokens = parser.sequence()?;
        if tokens == [Token::Directories] {
            tokens = vec![Token::Anything];
        }
        Ok(Self { tokens, has_class_beyond_ascii: parser.has_class_beyond_ascii })
    }
}

struct Parser<'a> {
    rest: &'a str,
    /// How many braces are open.
    depth: usize,
    has_class_beyond_ascii: bool,
}

impl Parser<'_> {
    /// Reads to the end of the pattern, or of one alternative.
    fn sequence(&mut self) -> Result<Vec<Token>, String> {
        let mut tokens = Vec::new();
        while !self.is_at_end_of_sequence()
            && let Some(next) = self.take()
        {
            match next {
                '*' if self.skip('*') => self.double_star(&mut tokens),
                '*' => tokens.push(Token::WithinName),
                '?' => tokens.push(Token::OneOf(ByteSet::of(|_| true))),
                '[' => tokens.push(self.class()?),
                '{' => tokens.push(self.alternatives()?),
                '}' => return Err("a `}` has no `{`; write `[}]` for the character itself".into()),
                '\\' => push_literal(&mut tokens, self.take().ok_or("it ends in a backslash")?),
                _ => push_literal(&mut tokens, next),
            }
        }
        Ok(tokens)
    }

    /// Reads what follows a `{`. Empty alternatives are left out.
    fn alternatives(&mut self) -> Result<Token, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("braces are nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let mut alternatives = vec![self.sequence()?];
        while self.skip(',') {
            alternatives.push(self.sequence()?);
        }
        if !self.skip('}') {
            return Err("a `{` has no `}`; write `[{]` for the character itself".into());
        }
        self.depth -= 1;
        alternatives.retain(|tokens| !tokens.iter().all(Token::is_empty));
        Ok(Token::Either(alternatives))
    }

    fn class(&mut self) -> Result<Token, String> {
        let (class, rest) = Class::parse(self.rest)?;
        self.rest = rest;
        self.has_class_beyond_ascii |= !class.is_ascii();
        Ok(Token::OneOf(class.bytes()))
    }

    /// `**` crosses names only where it stands for whole names. Elsewhere it is `*`.
    fn double_star(&mut self, tokens: &mut Vec<Token>) {
        let is_last = self.is_at_end_of_sequence();
        let ends_name = is_last || self.rest.starts_with('/');
        let crossing = if is_last { Token::Anything } else { Token::Directories };
        match &mut tokens[..] {
            [] if self.rest.is_empty() || self.rest.starts_with('/') => tokens.push(Token::Directories),
            [Token::Directories] if ends_name => {}
            [.., last @ Token::Directories] if ends_name => *last = crossing,
            [.., Token::Byte(b'/')] if ends_name => tokens.push(crossing),
            // In braces, format 1 takes an escaped `,` or `{` before `**` for a slash.
            [.., Token::Byte(last @ (b',' | b'{'))] if ends_name && self.depth > 0 => {
                *last = b'/';
                tokens.push(crossing);
            }
            _ => return tokens.push(Token::WithinName),
        }
        self.skip('/');
    }

    fn is_at_end_of_sequence(&self) -> bool {
        self.rest.is_empty() || self.depth > 0 && self.rest.starts_with([',', '}'])
    }

    fn take(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    /// Takes `expected` if it comes next.
    fn skip(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }
}

fn push_literal(tokens: &mut Vec<Token>, literal: char) {
    tokens.extend(literal.encode_utf8(&mut [0; 4]).bytes().map(Token::Byte));
}
