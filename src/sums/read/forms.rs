//! The other forms in which projects publish digests, as a table. They may be mixed with the lines of the coreutils.
//!
//! No line is skipped for being unknown: it may be a damaged checksum.

use std::collections::{HashMap, HashSet};

use super::hash_name::{Naming, kind_named};
use super::{Malformed, Quirk, SumList, at_line, coreutils, decimal, hex_digest, is_comment, sum_of};
use crate::error::Result;
use crate::sums::SumKind;

/// What a line does to a statement: a digest with its hash and path, which may take several lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Whole,
    Opens,
    /// It adds to the statement that is open.
    Continues,
    /// It has no digest.
    Remark,
}

/// The first form that fits counts. A space stands for any run of blanks, and a comma for a semicolon or a tab
/// too. `<groups>` is hex with blanks in it.
const FORMS: &[(Role, &str)] = &[
    // PowerShell's Get-FileHash: as a table, whose rows Buildroot's .hash files have too; as CSV; and as a list
    (Role::Remark, "Algorithm Hash Path"),
    (Role::Remark, "--------- ---- ----"),
    (Role::Whole, "<hash> <digest> <path>"),
    (Role::Remark, r#""Algorithm","Hash","Path""#),
    (Role::Remark, "Algorithm,Hash,Path"),
    (Role::Whole, r#""<hash>","<digest>","<path>""#),
    (Role::Whole, r#"<hash>,<digest>,"<path>""#),
    (Role::Whole, "<hash>,<digest>,<path>"),
    (Role::Opens, "Algorithm : <hash>"),
    (Role::Continues, "Hash : <digest>"),
    (Role::Continues, "Path : <path>"),
    // certutil -hashfile
    (Role::Opens, "<hash> hash of <path>:"),
    (Role::Remark, "CertUtil: -hashfile command completed successfully."),
    // The distinfo of a port
    (Role::Whole, "<hash> (<path>) = <digest>"),
    (Role::Whole, "SIZE (<path>) = <size>"),
    (Role::Whole, "Size (<path>) = <size> bytes"),
    (Role::Remark, "TIMESTAMP = <size>"),
    (Role::Remark, "$NetBSD$"),
    (Role::Remark, "$NetBSD: <path>$"),
    // Digests with a prefix, as from container tools and xxhsum
    (Role::Whole, "<hash>:<digest> <path>"),
    (Role::Whole, "<hash>:<digest>"),
    (Role::Whole, "<hash>_<digest> <path>"),
    // gpg --print-md and --print-mds, for files and for standard input
    (Role::Opens, "<path>: <hash> = <groups>"),
    (Role::Opens, "<path>: <groups>"),
    (Role::Opens, "<path>:"),
    (Role::Continues, "<hash> = <groups>"),
    (Role::Continues, "<groups>"),
    (Role::Opens, "<groups>"),
];

/// Hashes that we lack, with the bytes in a digest. Such a line is passed over if its file has another hash too.
const LACKING: [(&str, usize); 3] = [("rmd160", 20), ("blake2s", 32), ("whirlpool", 64)];
/// The fewest bytes of a digest that gpg puts on its first line. A CRC of SFV has fewer.
const MIN_FIRST_LINE: usize = 12;

#[derive(Clone, Copy)]
enum Hash {
    Known(SumKind),
    Lacking(&'static str, usize),
}

#[derive(Default)]
struct Statement {
    line: u64,
    hash: Option<Hash>,
    digest: Vec<u8>,
    path: Option<Vec<u8>>,
    size: Option<u64>,
}

pub(super) struct Forms {
    naming: Naming,
    /// From the last comment, if that is a heading such as `# SHA512 HASH`.
    section: Option<Hash>,
    statements: Vec<Statement>,
    /// The last statement may go on.
    is_open: bool,
}

impl Forms {
    pub fn new(naming: Naming) -> Self {
        Self { naming, section: None, statements: Vec::new(), is_open: false }
    }

    /// Whether a list may start with `line`.
    pub fn may_start(line: &[u8], naming: Naming) -> bool {
        coreutils::parse(line, naming).is_ok() || first_fit(line, false).is_some()
    }

    pub fn read_line(&mut self, number: u64, line: &[u8], list: &mut SumList) -> Result<(), Malformed> {
        if is_comment(line) {
            let heading = line.trim_ascii().strip_prefix(b"# ").and_then(|it| it.strip_suffix(b" HASH"));
            self.section = heading.and_then(Hash::named);
            return Ok(());
        }
        if let Some(open) = self.statements.last_mut().filter(|_| self.is_open)
            && first_fit(line, true).is_some_and(|(_, more)| open.extend(more))
        {
            return Ok(());
        }
        self.is_open = false;
        let lacking = self.section.filter(|hash| matches!(hash, Hash::Lacking(..)));
        let in_lacking = lacking.and_then(|_| fit("<digest> <path>", line));
        let (role, statement) = match (in_lacking, coreutils::parse(line, self.naming())) {
            (Some(statement), _) => (Role::Whole, Statement { hash: lacking, ..statement }),
            (_, Ok(parsed)) => {
                parsed.add_to(number, list);
                return Ok(());
            }
            (_, Err(problem)) => first_fit(line, false).ok_or(problem)?,
        };
        if statement
            .path
            .as_ref()
            .is_some_and(|path| path.ends_with(b"...") || path.ends_with("…".as_bytes()))
        {
            return Err("PowerShell has cut the path short; have it write the list with Export-Csv".into());
        }
        if role == Role::Opens
            && statement.hash.is_some()
            && statement.path.as_ref().is_some_and(|path| path.starts_with(b"file "))
        {
            list.quirks.insert(Quirk::FileWord);
        }
        if role != Role::Remark {
            self.statements.push(Statement { line: number, ..statement });
        }
        self.is_open = role == Role::Opens;
        Ok(())
    }

    /// Adds the statements to the list. Fails if one leaves its file without a digest that can be checked.
    pub fn finish(self, list: &mut SumList) -> Result<()> {
        let (mut sizes, mut unchecked) = (HashMap::new(), Vec::new());
        for Statement { line, hash, digest, path, size } in self.statements {
            let mut unchecked_for = |problem: Malformed| unchecked.push((line, path.clone(), problem));
            match (hash, size) {
                (_, Some(size)) => {
                    if sizes.insert(path.clone().unwrap_or_default(), size).is_some_and(|other| other != size)
                    {
                        return Err(at_line(line, "an earlier line gives the file another size"));
                    }
                    unchecked_for("the file has a size, but no digest".into());
                }
                _ if digest.is_empty() => return Err(at_line(line, "it is not followed by a digest")),
                (Some(Hash::Lacking(name, len)), _) => match digest.len() == len {
                    true => unchecked_for(format!("the hash {name} is not supported")),
                    false => return Err(at_line(line, format_args!("the digest is not one of {name}"))),
                },
                (Some(Hash::Known(kind)), _) => {
                    let sum = sum_of(self.naming.forced.unwrap_or(kind), digest);
                    list.push_digest(line, path, sum.map_err(|problem| at_line(line, problem))?, false);
                }
                (None, _) => {
                    let sum = self.naming.untagged(digest).map_err(|problem| at_line(line, problem))?;
                    list.push_digest(line, path, sum, self.naming.is_by_length());
                }
            }
        }
        if unchecked.is_empty() {
            return Ok(());
        }
        list.files.iter_mut().for_each(|file| file.size = sizes.get(&file.path).copied());
        let checked: HashSet<_> = list.files.iter().map(|file| &file.path).collect();
        let alone =
            unchecked.iter().find(|(_, path, _)| path.as_ref().is_none_or(|path| !checked.contains(path)));
        alone.map_or(Ok(()), |(line, _, problem)| Err(at_line(*line, problem)))
    }

    fn naming(&self) -> Naming {
        match self.section {
            Some(Hash::Known(kind)) => Naming { by_context: Some(kind), ..self.naming },
            _ => self.naming,
        }
    }
}

impl Hash {
    fn named(name: &[u8]) -> Option<Self> {
        let lacking = LACKING.iter().find(|(known, _)| name.eq_ignore_ascii_case(known.as_bytes()));
        lacking.map(|&(name, len)| Self::Lacking(name, len)).or_else(|| kind_named(name).map(Self::Known))
    }
}

impl Statement {
    /// Returns false if `more` would replace a field, or name the hash of a digest that has begun.
    fn extend(&mut self, more: Self) -> bool {
        let has_begun = self.hash.is_some() || !self.digest.is_empty();
        if more.hash.is_some() && has_begun || more.path.is_some() && self.path.is_some() {
            return false;
        }
        (self.hash, self.path) = (self.hash.or(more.hash), self.path.take().or(more.path));
        self.digest.extend(more.digest);
        true
    }
}

/// The first form that fits `line`, among those that continue a statement or among the others.
fn first_fit(line: &[u8], continues: bool) -> Option<(Role, Statement)> {
    let forms = FORMS.iter().filter(|(role, _)| (*role == Role::Continues) == continues);
    let mut fitting = forms.filter_map(|&(role, form)| Some((role, fit(form, line)?)));
    fitting.find(|(role, statement)| {
        *role != Role::Opens || !(1..MIN_FIRST_LINE).contains(&statement.digest.len())
    })
}

/// The fields of `line`, if it has this `form`. A path ends at the last place where the form can go on.
fn fit(mut form: &str, line: &[u8]) -> Option<Statement> {
    let (mut rest, mut statement) = (line.trim_ascii(), Statement::default());
    while let Some(&next) = form.as_bytes().first() {
        let token;
        (token, form) = form.split_at(if next == b'<' { form.find('>')? + 1 } else { 1 });
        let run = |is_in: fn(&u8) -> bool| rest.iter().take_while(|&byte| is_in(byte)).count();
        let len = match (token, form.as_bytes().first()) {
            (" ", _) => run(u8::is_ascii_whitespace),
            (",", _) => matches!(rest, [b',' | b';' | b'\t', ..]).into(),
            ("<hash>", _) => run(|byte| byte.is_ascii_alphanumeric() || b"-/".contains(byte)),
            ("<digest>" | "<size>", _) => run(u8::is_ascii_alphanumeric),
            ("<path>", Some(&end)) => memchr::memrchr(end, rest)?,
            ("<path>" | "<groups>", _) => rest.len(),
            _ => rest.starts_with(&[next]).into(),
        };
        let field;
        (field, rest) = rest.split_at(len);
        match token {
            _ if field.is_empty() => return None,
            "<hash>" => statement.hash = Some(Hash::named(field)?),
            "<digest>" => statement.digest = hex_digest(field)?,
            "<groups>" => statement.digest = grouped_digest(field)?,
            "<size>" => statement.size = Some(decimal(field)?),
            "<path>" => statement.path = Some(field.to_vec()),
            _ => {}
        }
    }
    rest.is_empty().then_some(statement)
}

/// Hex in one word, or in groups of up to 8 digits. So `DIGEST  cafe` is a line of its own.
fn grouped_digest(field: &[u8]) -> Option<Vec<u8>> {
    let groups: Vec<_> = field.split(u8::is_ascii_whitespace).collect();
    let is_grouped = groups.len() == 1 || groups.iter().all(|group| group.len() <= 8);
    hex_digest(&groups.concat()).filter(|_| is_grouped)
}
