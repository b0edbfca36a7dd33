//! `brwsum generate`: man pages and completions, from the one definition of the command line.

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::{Cli, Generated};
use super::console::Console;
use super::{man, manual};
use crate::error::{Error, Result};

/// The command line, with an example at the top of each help.
pub(super) fn definition() -> clap::Command {
    let with_example = |command: clap::Command| {
        let (_, first) = manual::examples(command.get_name())[0];
        let indented: String = first.lines().map(|line| format!("\n  {line}")).collect();
        command.before_help(format!("Example:{indented}"))
    };
    with_example(Cli::command()).mut_subcommands(with_example)
}

pub(super) fn run(what: Generated, page: Option<&str>, console: &Console) -> Result<u8> {
    let shell = match what {
        Generated::Man => return console.print(man::page(page)?),
        _ if page.is_some() => return Err(Error::usage("only `generate man` takes a page")),
        Generated::Bash => Shell::Bash,
        Generated::Zsh => Shell::Zsh,
        Generated::Fish => Shell::Fish,
        Generated::Powershell => Shell::PowerShell,
    };
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(), "brwsum", &mut script);
    console.print(String::from_utf8_lossy(&script))
}
