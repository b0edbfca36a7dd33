//! Reads the text of one glob into tokens.

use super::class::{Class, Syntax};

const MAX_BRACES: usize = 250;
/// Reading and inserting a glob recurse once for each level of `{…}`.
const MAX_DEPTH: usize = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Token {
    Literal(char),
    /// `?` or `[…]`.
    OneOf(Class),
    /// `*`: any characters but `/`.
    WithinName,
    /// A final `**`: any characters.
    Anything,
    /// `**/`: nothing, or any characters that end in `/`.
    Directories,
    /// `{a,b}`.
    Either(Vec<Vec<Token>>),
}

/// The error says what is wrong with the text.
pub(super) fn parse(text: &str) -> Result<Vec<Token>, String> {
    GlobParser { rest: text, depth: 0, braces: 0 }.sequence()
}

struct GlobParser<'a> {
    rest: &'a str,
    /// How many braces are open.
    depth: usize,
    /// How many have been opened.
    braces: usize,
}

impl GlobParser<'_> {
    /// Reads to the end of the glob, or of one alternative.
    fn sequence(&mut self) -> Result<Vec<Token>, String> {
        let mut tokens = Vec::new();
        while !self.is_at_end_of_sequence()
            && let Some(next) = self.take()
        {
            let token = match next {
                '*' if self.skip('*') => self.double_star(tokens.last()),
                '*' => Token::WithinName,
                '?' => Token::OneOf(Class::any()),
                '[' => self.class()?,
                '{' => self.alternatives()?,
                '}' => return Err("a `}` has no `{`; write `[}]` for the character itself".into()),
                '\\' => Token::Literal(self.take().ok_or("it ends in a backslash")?),
                _ => Token::Literal(next),
            };
            // A repeated `*` or `**/` matches nothing more, and would cost twice as much.
            if !matches!(token, Token::WithinName | Token::Directories) || tokens.last() != Some(&token) {
                tokens.push(token);
            }
        }
        Ok(tokens)
    }

    /// Reads what follows a `{`.
    fn alternatives(&mut self) -> Result<Token, String> {
        if self.depth == MAX_DEPTH {
            return Err(format!("braces are nested more than {MAX_DEPTH} deep"));
        }
        if self.braces == MAX_BRACES {
            return Err("too many braces".into());
        }
        (self.depth, self.braces) = (self.depth + 1, self.braces + 1);
        let mut alternatives = vec![self.sequence()?];
        while self.skip(',') {
            alternatives.push(self.sequence()?);
        }
        if !self.skip('}') {
            return Err("a `{` has no `}`; write `[{]` for the character itself".into());
        }
        self.depth -= 1;
        Ok(Token::Either(alternatives))
    }

    fn class(&mut self) -> Result<Token, String> {
        let class;
        (class, self.rest) = Class::parse(self.rest, Syntax::Own)?;
        Ok(Token::OneOf(class))
    }

    /// `**` crosses names only where it stands for whole names. Elsewhere it is `*`.
    fn double_star(&mut self, before: Option<&Token>) -> Token {
        let starts_name = matches!(before, None | Some(Token::Literal('/') | Token::Directories));
        if starts_name && self.is_at_end_of_sequence() {
            Token::Anything
        } else if starts_name && self.skip('/') {
            Token::Directories
        } else {
            Token::WithinName
        }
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
