//! The groups of flags that several commands take.

use std::ffi::{OsStr, OsString};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use brwsum::hash::{Algorithm, AlgorithmFamily, Kernel};
use brwsum::{Mapping, Resources, Separator};
use clap::builder::{
    OsStringValueParser, PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser,
};
use clap::{ArgGroup, Args, ValueHint};

use super::console::Console;
use super::failure::{Failure, Result, has_drive, shown};
use super::process;
use super::stdin::{self, Stdin, is_dash};

#[derive(Args)]
pub(super) struct ExpectFlags {
    /// Fail unless the manifest's label is TEXT
    #[arg(long, value_name = "TEXT")]
    pub label: Option<OsString>,
    /// Fail unless the manifest's seal is HEX
    #[arg(long, value_name = "HEX", value_parser = parse_hex::<32>, hide_short_help = true)]
    pub expect_seal: Option<[u8; 32]>,
}

pub(super) fn parse_hex<const N: usize>(text: &str) -> Result<[u8; N], String> {
    let bytes = base16ct::mixed::decode_vec(text.trim()).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| format!("it takes {} hex digits", 2 * N))
}

#[derive(Args)]
pub(super) struct MtimeFlags {
    /// Take mtimes that are at most SECONDS apart for equal
    ///
    /// tar, exFAT and shares keep mtimes less exactly, which 2 allows for. FAT may also shift them by an
    /// hour, which takes 3602. Telling CORRUPT from CHANGED allows for both without this flag.
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "0", hide_short_help = true)]
    pub mtime_window: Duration,
}

#[derive(Args)]
pub(super) struct IgnoreFlags {
    /// Do not report or fail on missing paths
    #[arg(long, hide_short_help = true)]
    pub ignore_missing: bool,
    /// Do not report or fail on added paths
    #[arg(long, hide_short_help = true)]
    pub ignore_added: bool,
    /// Do not report or fail on other metadata
    #[arg(long, hide_short_help = true)]
    pub ignore_metadata: bool,
}

impl IgnoreFlags {
    /// Such as " (ignoring missing, added)", for the end of a summary.
    pub fn describe(&self) -> String {
        let kinds = [
            (self.ignore_missing, "missing"),
            (self.ignore_added, "added"),
            (self.ignore_metadata, "metadata"),
        ];
        let ignored: Vec<_> =
            kinds.into_iter().filter_map(|(is_ignored, name)| is_ignored.then_some(name)).collect();
        if ignored.is_empty() { String::new() } else { format!(" (ignoring {})", ignored.join(", ")) }
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("it takes a number of seconds, such as 2 or 0.5")
}

#[derive(Args)]
pub(super) struct TreeFlags {
    /// Look for the files in DIR
    ///
    /// That holds for absolute paths too, but not for the manifest, the key or a list of paths. It
    /// is not a chroot: a `..` or a followed link that leads out of DIR only gets a warning.
    #[arg(short = 'C', long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub directory: Option<PathBuf>,
    /// Read files from the disk itself, and leave the page cache as it is
    ///
    /// Without this, a file that was just copied or read is checked in memory, and damage on the disk
    /// does not show. There is a warning or an error where the cache cannot be bypassed.
    #[arg(long, hide_short_help = true)]
    pub no_cache: bool,
}

#[derive(Args)]
pub(super) struct MapFlags {
    /// Look at NEW for what is recorded at or under OLD; repeatable
    ///
    /// NEW is absolute, or taken from the directory of -C. The longest OLD that fits a path is used. PATHs
    /// and results keep the recorded names. Write \= for a = in a name.
    #[arg(long, value_name = "OLD=NEW", hide_short_help = true)]
    #[arg(value_parser = OsStringValueParser::new().try_map(Mapping::parse))]
    pub map: Vec<Mapping>,
}

impl MapFlags {
    /// Such as " (photos at /mnt/copy)", for the end of a summary.
    pub fn describe(&self) -> String {
        let describe = |mapping: &Mapping| format!("{} at {}", shown(&mapping.old), shown(&mapping.new));
        match &self.map[..] {
            [] => String::new(),
            [only] => format!(" ({})", describe(only)),
            [first, others @ ..] => format!(" ({}, and {} more mapped)", describe(first), others.len()),
        }
    }
}

#[derive(Args)]
#[command(group(ArgGroup::new("lists").multiple(true)))]
pub(super) struct PathFlags {
    /// Read more PATHs from FILE, one on each line; - is standard input
    #[arg(long, value_name = "FILE", group = "lists", hide_short_help = true)]
    files_from: Option<PathBuf>,
    /// The paths in a list end in a zero byte, as from find -print0
    #[arg(short = '0', long, requires = "lists", hide_short_help = true)]
    pub null: bool,
}

/// The PATHs of a command.
pub(super) struct Paths {
    pub files: Vec<PathBuf>,
    pub has_stdin: bool,
}

impl PathFlags {
    /// Joins the `typed` PATHs and those of `--files-from`. In a list, `-` is a file.
    pub fn gather(
        &self,
        typed: Vec<PathBuf>,
        tree: &TreeFlags,
        implies_stdin: bool,
        stdin: &mut Stdin,
    ) -> Result<Paths> {
        // A path with a drive is refused later, with advice that must keep its wildcard.
        let has_drives = typed.iter().any(|path| has_drive(path));
        let typed =
            if has_drives { typed } else { process::expand_wildcards(typed, tree.directory.as_deref())? };
        typed.iter().try_for_each(|path| stdin.claim_if_named(path, stdin::CONTENT))?;
        let (dashes, mut files): (Vec<_>, Vec<_>) = typed.into_iter().partition(|path| is_dash(path));
        if implies_stdin && dashes.is_empty() {
            stdin.claim(stdin::CONTENT)?;
        }
        if let Some(list) = &self.files_from {
            stdin.claim_if_named(list, "the list of paths")?;
            let separator = if self.null { Separator::Zero } else { Separator::LineEnd };
            let file = stdin::open(list).map_err(|error| Failure::io("cannot open the list of paths", error));
            let listed = file.and_then(|file| Ok(brwsum::read_path_list(file, separator)?));
            files.extend(listed.map_err(|failure| failure.about_file(list))?);
        }
        Ok(Paths { files, has_stdin: implies_stdin || !dashes.is_empty() })
    }
}

#[derive(Args)]
pub(super) struct AlgorithmFlags {
    /// The hash function, or its family
    #[arg(short, long, value_name = "NAME", value_parser = AlgorithmName, hide_possible_values = true)]
    algorithm: Option<String>,
    /// The prime of a family: 1271 or 1305
    #[arg(long, value_name = "P", hide_short_help = true)]
    prime: Option<u32>,
    /// The parameter of a family
    #[arg(long, value_name = "N", hide_short_help = true)]
    param: Option<u32>,
}

impl AlgorithmFlags {
    pub fn is_given(&self) -> bool {
        self.algorithm.is_some() || self.prime.is_some() || self.param.is_some()
    }

    /// Whether the name is a family's, and not that of one member.
    pub fn names_family(&self, family: &AlgorithmFamily) -> bool {
        self.algorithm.as_ref().is_some_and(|name| family.name().eq_ignore_ascii_case(name))
    }

    /// `None` without `-a`, for a command that has no default.
    pub fn resolve_if_named(&self) -> Result<Option<Algorithm>> {
        if self.algorithm.is_none() && self.is_given() {
            return Err(Failure::usage("--prime and --param go with a family, so name one with -a"));
        }
        self.is_given().then(|| self.resolve()).transpose()
    }

    pub fn resolve(&self) -> Result<Algorithm> {
        let name = self.algorithm.as_deref().unwrap_or(Algorithm::default().family().name());
        if let Some(family) = AlgorithmFamily::all().find(|family| family.name().eq_ignore_ascii_case(name)) {
            return Ok(family.member(self.prime, self.param)?);
        }
        let algorithm = name.parse::<Algorithm>()?;
        if self.prime.is_some() || self.param.is_some() {
            let family = algorithm.family().name();
            return Err(Failure::usage(format_args!(
                "--prime and --param go with a family, as in `-a {family}`, not with the full name {algorithm}"
            )));
        }
        Ok(algorithm)
    }
}

/// Takes any text, for [`AlgorithmFlags::resolve`] to check, and offers the names to completion.
#[derive(Clone)]
struct AlgorithmName;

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
        let families = AlgorithmFamily::all().filter(|family| family.members().count() > 1);
        let names = Algorithm::all().map(|algorithm| algorithm.to_string());
        Some(Box::new(names.chain(families.map(|family| family.name().to_owned())).map(PossibleValue::new)))
    }
}

#[derive(Args)]
pub(super) struct ResourceFlags {
    /// Use at most N threads; 1 reads in manifest order
    ///
    /// The default is one for each core. While they wait for a disk or a share, it is as many or as few
    /// as prove fastest.
    #[arg(short = 'j', long, value_name = "N", hide_short_help = true)]
    threads: Option<NonZeroUsize>,
    /// Read at most RATE bytes a second, such as 500K, 50M or 1G, which are powers of 1024
    #[arg(long, value_name = "RATE", value_parser = parse_rate, hide_short_help = true)]
    limit_rate: Option<NonZeroU64>,
    /// Read large files instead of mapping them into memory
    #[arg(long, hide_short_help = true)]
    no_mmap: bool,
    /// Use no instructions above this level; a level that the processor lacks is an error
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = kernel_parser(), ignore_case = true, hide_short_help = true)]
    kernel: Kernel,
}

impl ResourceFlags {
    /// A kernel that the processor lacks is an error here, before any prompt or work.
    pub fn resolve(&self, console: &Console) -> Result<Resources> {
        self.kernel.require()?;
        let mut resources = Resources::default();
        resources.threads = self.threads;
        resources.limit_rate = self.limit_rate;
        resources.map = !self.no_mmap;
        resources.kernel = self.kernel;
        resources.progress = console.bar.progress();
        Ok(resources)
    }
}

/// A number of bytes, in which K, M and G are powers of 1024.
pub(super) fn parse_bytes(text: &str) -> Option<NonZeroU64> {
    NonZeroU64::new(parse_size::Config::new().with_binary().parse_size(text).ok()?)
}

fn parse_rate(text: &str) -> Result<NonZeroU64, &'static str> {
    parse_bytes(text).ok_or("it takes bytes a second, above zero, such as 500K or 50M")
}

fn kernel_parser() -> impl TypedValueParser<Value = Kernel> {
    PossibleValuesParser::new(Kernel::all().map(Kernel::name)).try_map(|name| name.parse())
}
