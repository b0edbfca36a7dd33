//! From the words of a command line to [`Cli`], and from its raw values to settings.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;

use clap::FromArgMatches;
use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::args::{AlgorithmArgs, Cli, HashingArgs};
use super::{console, generate};
use crate::error::{Error, Result};
use crate::escape::{escape, shown, unhex};
use crate::hash::{self, Algorithm, FAMILIES, Kernel};
use crate::kernel::Cpu;
use crate::options::Resources;
use crate::progress::Progress;

/// The command line, or the exit status once help or an error has been printed.
pub(super) fn arguments(mut words: Vec<OsString>) -> Result<Cli, u8> {
    let mut command = generate::definition();
    // As with sha256sum, -c may come after other flags.
    let is_verb = |word: &OsString| word == "--" || command.find_subcommand(word).is_some();
    if let Some(at) = words
        .iter()
        .skip(1)
        .take_while(|word| !is_verb(word))
        .position(|word| word == "-c" || word == "--check")
    {
        words.remove(at + 1);
        words.insert(1, "verify".into());
    }
    let parsed = command
        .try_get_matches_from_mut(&words)
        .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches));
    parsed.map_err(|error| match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => {
            error.print().and_then(|()| std::io::stdout().flush()).map_or(2, |()| 0)
        }
        _ => {
            let _ = console::say(&explain(error, &words));
            2
        }
    })
}

/// clap's message, with the user's words made safe for a terminal.
fn explain(mut error: clap::Error, words: &[OsString]) -> String {
    if let (ErrorKind::InvalidSubcommand, Some(ContextValue::String(typed))) =
        (error.kind(), error.get(ContextKind::InvalidSubcommand))
        && let Some(word) = words.iter().find(|word| word.to_string_lossy() == **typed)
        && (Path::new(word).exists() || error.get(ContextKind::SuggestedSubcommand).is_none())
    {
        let word = shown(word);
        return format!(
            "brwsum: `{word}` is not a command; to tag a file, run `brwsum tag {word}`; for all commands, `brwsum --help`\n"
        );
    }
    for kind in [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand] {
        if let Some(ContextValue::String(typed)) = error.get(kind) {
            error.insert(kind, ContextValue::String(escape(typed.as_bytes()).into_owned()));
        }
    }
    // Tips repeat the user's words too.
    let safe = |c: char| {
        if c.is_ascii_graphic() || c == ' ' || c == '\n' { c.to_string() } else { shown(c.to_string()) }
    };
    error.render().to_string().chars().map(safe).collect()
}

pub(super) fn hex<const N: usize>(text: &str) -> Result<[u8; N], String> {
    unhex(text.trim().to_ascii_lowercase().as_bytes()).ok_or_else(|| format!("it takes {} hex digits", 2 * N))
}

pub(super) fn size(text: &str) -> Result<usize, &'static str> {
    let (digits, shift) = match text.as_bytes().last() {
        Some(b'K' | b'k') => (&text[..text.len() - 1], 10),
        Some(b'M' | b'm') => (&text[..text.len() - 1], 20),
        _ => (text, 0),
    };
    let size = digits.parse::<usize>().ok().and_then(|number| number.checked_mul(1 << shift));
    size.filter(|size| (1..=1 << 30).contains(size)).ok_or("it takes a size from 1 to 1024M")
}

pub(super) fn kernel() -> impl TypedValueParser<Value = Kernel> {
    let names = [Kernel::Auto].into_iter().chain(Kernel::LEVELS).map(Kernel::name);
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Takes any text, for [`AlgorithmArgs::resolve`] to judge, and offers the names to completion.
#[derive(Clone)]
pub(super) struct AlgorithmName;

impl TypedValueParser for AlgorithmName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let families = FAMILIES
            .iter()
            .filter(|family| family.members().count() > 1)
            .map(|family| family.name.to_owned());
        Some(Box::new(
            Algorithm::all().map(|algorithm| algorithm.to_string()).chain(families).map(PossibleValue::new),
        ))
    }
}

impl AlgorithmArgs {
    pub fn is_given(&self) -> bool {
        self.algorithm.is_some() || self.prime.is_some() || self.param.is_some()
    }

    pub fn resolve(&self) -> Result<Algorithm> {
        let name = self.algorithm.as_deref().unwrap_or(Algorithm::default().family.name);
        if let Some(family) = FAMILIES.iter().find(|family| family.name.eq_ignore_ascii_case(name)) {
            return family.member(self.prime, self.param).map_err(Error::usage);
        }
        let algorithm = name.parse::<Algorithm>()?;
        if self.prime.is_some() || self.param.is_some() {
            let family = algorithm.family.name;
            return Err(Error::usage(format_args!(
                "--prime and --param go with a family, as in `-a {family}`, not with the full name {algorithm}"
            )));
        }
        Ok(algorithm)
    }
}

impl HashingArgs {
    /// A kernel that the processor lacks is an error here, before any prompt or work.
    pub fn resolve(&self, progress: Progress) -> Result<Resources> {
        Cpu::up_to(self.kernel).ok_or(hash::Error::MissingKernel(self.kernel))?;
        Ok(Resources { threads: self.threads, map: !self.no_mmap, kernel: self.kernel, progress })
    }
}
