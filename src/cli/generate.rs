//! `brwsum generate`: man pages and completions, from the one definition of the command line.

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::args::{Cli, Generated};
use super::console::{Console, cannot_write};
use super::manual::{self, ENVIRONMENT, STATUSES};
use crate::error::{Error, Result};
use crate::escape::shown;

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
        Generated::Man => return console.print(man_page(page)?),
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

fn man_page(page: Option<&str>) -> Result<String> {
    let mut top = Cli::command().disable_help_subcommand(true);
    top.build();
    let command = match page {
        None => &top,
        Some("format") => return Ok(manual::FORMAT.to_owned()),
        Some(name) => top.find_subcommand(name).ok_or_else(|| {
            let names: Vec<_> = top.get_subcommands().map(clap::Command::get_name).collect();
            Error::usage(format_args!(
                "there is no page `{}`; the pages are {} and format",
                shown(name),
                names.join(", ")
            ))
        })?,
    };
    let mut text = Vec::new();
    Man::new(command.clone()).render(&mut text).map_err(cannot_write)?;
    let _ = (Roff::new(), bold(""), roman(""), ENVIRONMENT, STATUSES);
    Ok(String::from_utf8_lossy(&text).into_owned())
}
