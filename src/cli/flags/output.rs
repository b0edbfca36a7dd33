//! The flags that name what a run writes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use brwsum::{Output, SumsFile};
use clap::builder::{OsStringValueParser, TypedValueParser};
use clap_lex::OsStrExt;

use crate::cli::failure::{Failure, Result};
use crate::cli::input::stdin::is_dash;
use crate::cli::process;

#[derive(clap::Args)]
#[group(skip)]
pub struct OutputFlags {
    /// Write the manifest here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace FILE if it is empty or a manifest
    #[arg(long)]
    pub force: bool,
}

impl OutputFlags {
    /// `None` for standard output.
    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|file| !is_stdout(file))
    }

    /// Opens the file, if there is one. `resume` and `json` are the flags that need one.
    pub fn open_file(&self, resume: bool, json: bool) -> Result<Option<Output<'static>>> {
        let needs_file =
            |flag| Failure::usage(format_args!("with {flag}, the manifest cannot go to standard output"));
        Ok(match self.file() {
            Some(file) if resume => Some(Output::resumable(file, self.force)?),
            Some(file) if self.force => Some(Output::replace(file)?),
            Some(file) => Some(Output::create(file)?),
            None if resume => return Err(needs_file("--resume")),
            None if json => return Err(needs_file("--json")),
            None => None,
        })
    }
}

/// For `mut_arg`: `--json` in a command whose manifest goes to standard output by default.
pub fn json_needs_output(json: clap::Arg) -> clap::Arg {
    json.help("Print JSON Lines; needs -o").requires("output")
}

fn is_stdout(path: &Path) -> bool {
    is_dash(path) || process::is_name_of_stdout(path)
}

#[derive(clap::Args)]
#[group(skip)]
pub struct SumsFlags {
    /// Also write checksums, as in sha256:SHA256SUMS
    ///
    /// HASH is md5, sha1, sha224, sha256, sha384, sha512, blake2b or blake3, and tools such as sha256sum -c
    /// and b3sum -c can check FILE. It comes from the same read, and is written only if the run succeeds. In
    /// tag and verify, --force replaces an earlier one. Repeatable.
    #[arg(long, value_name = "HASH:FILE")]
    #[arg(value_parser = OsStringValueParser::new().try_map(parse))]
    sums: Vec<SumsFile>,
}

fn parse(typed: OsString) -> Result<SumsFile, String> {
    let parts = typed.split_once(":").filter(|(_, file)| !file.is_empty());
    let (kind, file) = parts.ok_or("it takes a hash and a file, as in sha256:SHA256SUMS")?;
    let kind = kind.to_string_lossy().parse().map_err(|error: brwsum::Error| error.to_string())?;
    let mut list = SumsFile::new(kind, file);
    list.path.take_if(|path| is_stdout(path));
    Ok(list)
}

impl SumsFlags {
    pub fn resolve(&self, replace: bool, stdout_is_taken: bool) -> Result<Vec<SumsFile>> {
        let mut lists = self.sums.clone();
        if lists.iter().filter(|list| list.path.is_none()).count() + usize::from(stdout_is_taken) > 1 {
            return Err(Failure::usage("a list of sums cannot share standard output; give --sums a file"));
        }
        lists.iter_mut().for_each(|list| list.replace = replace);
        Ok(lists)
    }
}
