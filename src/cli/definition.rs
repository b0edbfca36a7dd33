//! The one definition of the command line, behind the help, the man pages and the completions.

use std::ffi::{OsStr, OsString};

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::commands::{self, diff, verify};
use super::failure::Result;
use super::output::{Console, When};

/// Prove that no file was changed, removed or added
///
/// From a key or a passphrase, brwsum writes a sealed manifest of tags for files and whole trees.
/// Without the secret, nobody can alter a file or the manifest so that they still verify.
/// Whoever has the secret can also forge, so for others to check a manifest, sign it with --sign.
#[derive(Parser)]
#[command(name = "brwsum", version, arg_required_else_help = true, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub terminal: TerminalFlags,
}

#[derive(Args)]
#[group(skip)]
pub struct TerminalFlags {
    /// Show a progress bar: auto, always or never
    ///
    /// The default is auto, which means on a terminal.
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    pub progress: When,
    /// Colour the verdicts: auto, always or never
    ///
    /// The default is auto, which means on a terminal.
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    pub color: When,
}

/// Declares the commands, each with the module of its name, and what else its `run` takes.
macro_rules! commands {
    ($($(#[$attribute:meta])* $variant:ident: $module:ident $(($extra:expr))?,)*) => {
        #[derive(Subcommand)]
        pub enum Command {
            $($(#[$attribute])* $variant(commands::$module::Args),)*
        }

        /// The definition of the command with this `name` alone.
        fn subcommand(name: &OsStr) -> Option<clap::Command> {
            $(if name == stringify!($module) {
                return Some(commands::$module::Args::augment_args(clap::Command::new(stringify!($module))));
            })*
            None
        }

        impl Command {
            /// Returns the exit status.
            pub fn run(self, console: &Console) -> Result<u8> {
                match self {
                    $(Self::$variant(args) => commands::$module::run(args, $($extra,)? console),)*
                }
            }
        }
    };
}

commands! {
    Keygen: keygen,
    Init: init,
    Tag: tag,
    #[command(short_flag = 'c', long_flag = "check")]
    #[command(override_usage = "brwsum verify [OPTIONS] [MANIFEST] [PATH]...")]
    Verify: verify,
    Update: update,
    Diff: diff,
    Scrub: scrub,
    Protect: protect,
    Repair: repair,
    Cat: cat,
    Copy: copy,
    Show: show,
    Retag: retag,
    Merge: merge,
    Algorithms: algorithms,
    Bench: bench,
    Generate: generate(Cli::command()),
    Digest: digest,
}

impl Cli {
    pub fn without_commands() -> clap::Command {
        clap::Command::new("brwsum").version(env!("CARGO_PKG_VERSION"))
    }

    /// `None` unless the line starts with a command, has no error, and asks for no help. Only that command is
    /// defined, since defining them all would take a third of a run on one small file.
    pub fn parse_quickly(words: &[OsString]) -> Option<Self> {
        let alone = Self::without_commands().subcommand(subcommand(words.get(1)?)?);
        let mut matches = TerminalFlags::augment_args(alone).try_get_matches_from(words).ok()?;
        Self::from_arg_matches_mut(&mut matches).ok()
    }
}

impl Command {
    pub fn is_silent(&self) -> bool {
        match self {
            Self::Verify(verify::Args { silence, .. }) | Self::Diff(diff::Args { silence, .. }) => {
                silence.status
            }
            _ => false,
        }
    }
}
