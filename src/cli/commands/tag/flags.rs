//! The flags that `tag` and `init` share.

use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;

use brwsum::{Secret, Share, TagOptions};

use crate::cli::failure::{Failure, Result};
use crate::cli::flags::{
    AgainstFlags, AlgorithmFlags, ColumnName, ExcludeFlags, KdfFlags, ResourceFlags, SecretFlags, SignFlags,
    SummaryFlags, SumsFlags, parse_hex, parse_serial, reworded, set_list_options,
};
use crate::cli::input::SecretOrigin;
use crate::cli::output::{CommandWarning, Console, Report};

const EXCLUDE_HELP: &str = "Leave out what matches this glob; repeatable\n\n\
    A pattern with a slash in it matches the whole path as it is recorded, and any other the last \
    name. One that ends in a slash matches directories only. One that starts with ! brings back what \
    an earlier one has left out.";

#[derive(clap::Args)]
#[command(mut_arg("exclude", |flag| reworded(flag, EXCLUDE_HELP)))]
#[command(mut_arg("signer", |flag| flag.requires("like").requires("sign")))]
pub struct RecordFlags {
    #[command(flatten)]
    secret: SecretFlags,
    #[command(flatten)]
    sign: SignFlags,
    /// Record what the manifest is for
    #[arg(long, value_name = "TEXT")]
    pub label: Option<OsString>,
    /// Record this serial, which each change raises
    ///
    /// The default is 1 for init or with --sign, and otherwise none.
    #[arg(long, value_name = "N", value_parser = parse_serial)]
    pub serial: Option<NonZeroU64>,
    #[command(flatten)]
    pub excludes: ExcludeFlags,
    /// Leave out .git, and what .gitignore ignores
    ///
    /// The patterns of each .gitignore are recorded in the manifest, so a later edit of a .gitignore hides nothing. --exclude
    /// and --exclude-from override them.
    #[arg(long)]
    pub gitignore: bool,
    /// Also record: mode, owner, mtime, ... or all
    ///
    /// The others are caps (file capabilities), acl, xattr (all other extended attributes), links (the
    /// count of hard links) and device (the type and numbers of a pipe, socket or device).
    ///
    /// Every manifest records written (the mtime, only to tell rot from an edit) and setid (gaining setuid or
    /// setgid is a difference), unless the list has `none`. mtime and mode are their strict forms.
    #[arg(long, value_name = "LIST", value_delimiter = ',', hide_possible_values = true)]
    pub metadata: Vec<ColumnName>,
    #[command(flatten)]
    pub lists: AgainstFlags,
    /// Skip files that LIST has and the tree lacks
    #[arg(long, requires = "against")]
    pub ignore_missing: bool,
    #[command(flatten)]
    pub sums: SumsFlags,
    /// Also write parity for repair, such as 5%
    #[arg(long, value_name = "PERCENT")]
    pub parity: Option<Share>,
    /// Write the manifest even if it covers no file
    #[arg(long)]
    pub allow_empty: bool,
    /// Follow symbolic links in directories
    #[arg(long)]
    pub follow_links: bool,
    /// Do not enter other file systems
    #[arg(long)]
    pub one_file_system: bool,
    #[command(flatten)]
    pub algorithm: AlgorithmFlags,
    #[command(flatten)]
    pub kdf: KdfFlags,
    /// Tag like this manifest, so that diff can compare
    ///
    /// MANIFEST must be authentic. Its salt and its options are taken, but not its serial. --label replaces
    /// its label; any other flag that contradicts it is an error.
    #[arg(long, value_name = "MANIFEST")]
    pub like: Option<PathBuf>,
    /// Use this salt, for a reproducible manifest
    ///
    /// It has 32 hex digits.
    #[arg(long, value_name = "HEX", value_parser = parse_hex::<16>)]
    pub salt: Option<[u8; 16]>,
    #[command(flatten)]
    resources: ResourceFlags,
    #[command(flatten)]
    pub summary: SummaryFlags,
}

impl RecordFlags {
    /// The options that take no reading of a file.
    pub fn options(&self, console: &Console) -> Result<TagOptions> {
        let mut options = TagOptions::default();
        options.algorithm = self.algorithm.resolve()?;
        options.algorithm.require_fit_for_tags()?;
        if self.sign.sign.is_some() && self.algorithm.is_given() && options.algorithm.to_string() != "blake3"
        {
            return Err(Failure::usage(
                "a signed manifest has no secret, so it must use blake3: leave out -a",
            ));
        }
        options.kdf = self.kdf.resolve()?;
        options.resources = self.resources.resolve(console)?;
        options.ignore_missing = self.ignore_missing;
        options.serial = self.serial;
        options.parity = self.parity;
        options.salt = self.salt;
        options.label = self.label.clone();
        options.follow_links = self.follow_links;
        options.gitignore = self.gitignore;
        options.allow_empty = self.allow_empty;
        options.one_file_system = self.one_file_system;
        options.metadata = ColumnName::resolve(&self.metadata);
        Ok(options)
    }

    pub fn choose_secret(&self) -> Result<SecretOrigin> {
        self.secret.for_new(&self.sign)
    }

    /// Completes the `options` from the files that the flags name, and returns the secret.
    pub fn read_inputs(
        &self,
        secret: &SecretOrigin,
        options: &mut TagOptions,
        console: &Console,
    ) -> Result<Secret> {
        (options.excludes, options.exclude_files) = self.excludes.read()?;
        set_list_options!(options, self.lists);
        let secret = secret.for_kdf(options.kdf)?;
        options.secret_file = secret.file().map(Into::into);
        let take_from = |file| self.take_from(file, secret, options, console);
        let secret_of_like = self.like.as_deref().map(take_from).transpose()?;
        if let Some(warning) = CommandWarning::if_weak(options.algorithm) {
            console.warn(warning);
        }
        secret_of_like.map_or_else(|| secret.read_new("Passphrase or key: ", console), Ok)
    }

    pub fn open_report<'a>(
        &self,
        options: &TagOptions,
        writes_file: bool,
        console: &'a Console,
    ) -> Result<Report<'a>> {
        let stdout_is_free = writes_file && options.sums.iter().all(|list| list.path.is_some());
        self.summary.open(console, self.summary.json || stdout_is_free && !self.lists.against.is_empty())
    }
}
