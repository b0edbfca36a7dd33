//! `-h` and `--help`.

use clap::Command;

use super::headings;
use super::pages::{ENVIRONMENT, EVERYDAY_COMMANDS, STATUSES, Term, everyday_flags, examples};
use crate::cli::text::only_if;

/// The `definition` as `-h` shows it. It parses as before.
pub fn short(definition: Command) -> Command {
    let header = *definition.get_styles().get_header();
    let shorten = |command: Command| {
        let everyday = everyday_flags(command.get_name());
        let body = match command.get_positionals().next() {
            _ if command.has_subcommands() => list_of_commands(&command),
            Some(_) => format!("{{positionals}}\n\n{header}Options:{header:#}\n{{options}}"),
            None => format!("\n{header}Options:{header:#}\n{{options}}"),
        };
        let template = format!("{}\n\n{{about}}\n\n{{usage-heading}} {{usage}}\n{body}", example(&command));
        command.help_template(template).mut_args(|flag| {
            let is_rare = flag.get_long().is_some_and(|name| !everyday.split(' ').any(|it| it == name));
            flag.hide_short_help(is_rare)
        })
    };
    shorten(headings::arrange(definition)).mut_subcommands(shorten)
}

/// Describes the everyday commands, and only names the others.
fn list_of_commands(definition: &Command) -> String {
    let literal = *definition.get_styles().get_literal();
    let (mut everyday, mut others) = (String::new(), Vec::new());
    for command in definition.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
        if EVERYDAY_COMMANDS.contains(&name) {
            everyday += &format!("  {literal}{name:9}{literal:#}{about}\n");
        } else {
            others.push(name);
        }
    }
    format!(
        "{everyday}  Others:  {}\n\n`brwsum COMMAND -h` shows the everyday flags, and --help all of them.",
        others.join(", ")
    )
}

/// The `definition` as `--help` shows it. It parses as before.
pub fn long(definition: Command) -> Command {
    let header = *definition.get_styles().get_header();
    let section = |title: &str, terms: &[Term]| {
        let width = terms.iter().map(|term| term.name.len()).max().unwrap_or_default();
        let row = |Term { name, summary, .. }: &Term| format!("  {name:width$}  {summary}\n");
        format!("{header}{title}:{header:#}\n{}\n", String::from_iter(terms.iter().map(row)))
    };
    let terms = section("Exit status", STATUSES) + &section("Environment", ENVIRONMENT);
    // Without any long text, clap gives each flag one line.
    let lengthen = |command: Command| {
        let about = command.get_long_about().or(command.get_about()).unwrap_or_default();
        let opening = format!("{}\n\n{about}", example(&command));
        let name = only_if(!command.has_subcommands(), format_args!(" {}", command.get_name()));
        let page = name.replace(' ', "-");
        command
            .help_template("{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}")
            .before_help(opening)
            .after_help(format!(
                "{terms}Details: `man brwsum{page}`, or `brwsum generate man{name} | man -l -`"
            ))
            .long_about(None)
            .mut_args(|flag| flag.long_help(None))
    };
    lengthen(headings::arrange(definition)).mut_subcommands(lengthen)
}

fn example(command: &Command) -> String {
    let header = *command.get_styles().get_header();
    let (_, lines) = examples(command.get_name()).next().unwrap_or_default();
    format!("{header}Example:{header:#}\n  {}", lines.replace('\n', "\n  "))
}
