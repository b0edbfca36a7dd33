//! The man pages of the command and its subcommands.

use std::io;

use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use super::headings;
use super::pages::{ENVIRONMENT, STATUSES, Term, examples};
use crate::cli::failure::{Failure, Result};
use crate::cli::text::shown;

/// The date of this version's manual.
const DATE: &str = "2026-12-26";

/// The page of a subcommand, of the `format`, or else of the whole command.
pub fn page(definition: clap::Command, name: Option<&str>) -> Result<String> {
    let mut top = headings::arrange(definition).disable_help_subcommand(true);
    top.build();
    let command = match name {
        None => &top,
        Some("format") => return Ok(include_str!("../../../man/brwsum.5").to_owned()),
        Some(name) => top.find_subcommand(name).ok_or_else(|| {
            let names: Vec<_> = top.get_subcommands().map(clap::Command::get_name).collect();
            Failure::usage(format_args!(
                "there is no page `{}`; the pages are {} and format",
                shown(name),
                names.join(", ")
            ))
        })?,
    };
    let text =
        from_definition(command).map_err(Failure::cannot_write)? + &closing_sections(command).to_roff();
    Ok(tidy(&text))
}

fn from_definition(command: &clap::Command) -> io::Result<String> {
    let title = command.get_display_name().unwrap_or(command.get_name()).to_uppercase();
    let man = Man::new(command.clone())
        .title(title)
        .date(DATE)
        .source(concat!("brwsum ", env!("CARGO_PKG_VERSION")));
    let mut text = Vec::new();
    man.render_title(&mut text)?;
    man.render_name_section(&mut text)?;
    man.render_synopsis_section(&mut text)?;
    man.render_description_section(&mut text)?;
    if command.has_subcommands() {
        man.render_subcommands_section(&mut text)?;
    }
    man.render_options_section(&mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn closing_sections(command: &clap::Command) -> Roff {
    let mut roff = Roff::new();
    for (heading, rows) in [("EXIT STATUS", STATUSES), ("ENVIRONMENT", ENVIRONMENT)] {
        roff.control("SH", [heading]);
        for Term { name, summary, details } in rows {
            roff.control("TP", []).text([bold(*name)]).text([roman(format!("{summary} {details}"))]);
        }
    }
    roff.control("SH", ["EXAMPLES"]);
    for (purpose, commands) in examples(command.get_name()) {
        roff.control("TP", []).text([roman(purpose)]).control("nf", []);
        commands.lines().for_each(|line| _ = roff.text([bold(line)]));
        roff.control("fi", []);
    }
    let others = if command.has_subcommands() { "brwsum(5), sha256sum(1)" } else { "brwsum(1), brwsum(5)" };
    roff.control("SH", ["SEE ALSO"]).text([roman(others)]);
    roff
}

/// Removes what mandoc objects to in generated roff: repeated preambles, spare breaks and trailing spaces.
fn tidy(roff: &str) -> String {
    let mut lines = Vec::new();
    for line in roff.lines().map(str::trim_end) {
        match line {
            _ if line.contains(".ds Aq") && lines.contains(&line) => {}
            ".br" if lines.last() == Some(&".sp") => {}
            "" => {
                lines.pop_if(|last| *last == ".br");
                lines.push(".sp");
            }
            _ => lines.push(line),
        }
    }
    lines.join("\n") + "\n"
}
