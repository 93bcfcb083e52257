//! The man pages. Their flags come from the definitions that the programs themselves go by.

use clap::{Arg, Command, CommandFactory};
use xpilot::usage::Usage;
use xpilot::{flags, map_tool, mapmapper, play, replay_tool, ship_tool};
use xpilot_client::controls::{Action, Bindings, Keysym};
use xpilot_formats::options;

use crate::page::Page;

pub(crate) fn all() -> Vec<Page> {
    let pages = [
        (game(), "docs/playing.md"),
        (server(), "docs/hosting.md"),
        (tool(ship_tool::Arguments::command()), "docs/ships.md"),
        (tool(map_tool::Arguments::command()), "docs/maps.md"),
        (tool(replay_tool::Arguments::command()), "docs/replays.md"),
        (described(&mapmapper::usage(), "OPTIONS"), "docs/maps.md"),
    ];
    let programs = pages.each_ref().map(|(page, _)| page.program().to_owned());
    let with_references = |(mut page, doc): (Page, &str)| {
        let others = programs.iter().filter(|name| *name != page.program());
        let others: Vec<_> = others.map(|name| format!("`{name}`(6)")).collect();
        page.section("SEE ALSO");
        page.paragraph(&others.join(", "));
        page.paragraph(&format!("`{doc}`, which comes with XPilot, says more."));
        page
    };
    pages.map(with_references).into()
}

fn game() -> Page {
    let mut page = described(&play::usage(), "SETTINGS");
    page.section("KEYS");
    page.paragraph("Each action's setting, and its keys in the default preset. `@a` is the key in the place where a US keyboard has `a`.");
    let bindings = Bindings::default();
    for (heading, actions) in Action::groups() {
        page.subsection(heading);
        for action in actions {
            let keys: Vec<_> = bindings.keys(action).map(Keysym::spelling).collect();
            let keys = if keys.is_empty() {
                "none".into()
            } else {
                keys.join(" ")
            };
            for (name, _) in Action::options().filter(|option| option.1 == action) {
                page.entry(
                    &format!("-{name}"),
                    &format!("{}. [{keys}]", action.label()),
                );
            }
        }
    }
    page.section("FILES");
    page.entry(
        "~/.xpilotrc",
        "Your own settings, in lines such as `xpilot.turnSpeed: 20`. It is never written. \
         `$XPILOTRC` names another file in its place.",
    );
    page.entry(
        "~/.config/xpilot/",
        "What you chose in the menu, in `settings` and `ship.shp`. Maps in its folder `maps` appear \
         in the menu. `$XDG_CONFIG_HOME` takes the place of `~/.config`.",
    );
    page.section("EXIT STATUS");
    page.paragraph(
        "1 if the game could not start or the connection was lost, and 2 for wrong usage.",
    );
    page
}

fn server() -> Page {
    let mut page = described(&flags::usage(), "OPTIONS");
    for topic in options::all().chunk_by(|a, b| a.topic() == b.topic()) {
        page.subsection(topic[0].topic());
        for spec in topic {
            let (flags, help) = flags::described(spec);
            page.entry(&flags, &help);
        }
    }
    page.section("ENVIRONMENT");
    page.entry(
        "RUST_LOG",
        "How much the log on standard error tells: `warn`, `info` or `debug`. [info]",
    );
    page.section("EXIT STATUS");
    page.paragraph("0 after SIGINT or SIGTERM, 1 if it cannot serve, and 2 for wrong usage.");
    page
}

fn described(usage: &Usage, flags_title: &str) -> Page {
    let summary = usage.about.split_once(". ").map_or(usage.about, |it| it.0);
    let mut page = Page::new(usage.program, summary);
    page.section("SYNOPSIS");
    for (arguments, purpose) in usage.forms {
        let line = format!("{} {arguments}", usage.program);
        match *purpose {
            "" => page.command(&line),
            _ => page.entry(&line, purpose),
        }
    }
    page.section("DESCRIPTION");
    page.paragraph(usage.about);
    for note in &usage.notes {
        page.paragraph(note);
    }
    page.section(flags_title);
    if !usage.preface.is_empty() {
        page.paragraph(usage.preface);
    }
    for (flag, help) in &usage.flags {
        page.entry(flag, help);
    }
    page
}

/// One page has all of a tool's commands.
fn tool(command: Command) -> Page {
    let mut tool = command.disable_help_subcommand(true);
    tool.build();
    let mut page = Page::new(tool.get_name(), &about(&tool));
    page.section("SYNOPSIS");
    if !tool.has_subcommands() {
        page.command(&synopsis(&tool));
    }
    for command in tool.get_subcommands() {
        page.command(&synopsis(command));
    }
    page.section("DESCRIPTION");
    explain(&mut page, &tool);
    page.section("OPTIONS");
    for argument in tool.get_arguments() {
        list(&mut page, argument);
    }
    if tool.has_subcommands() {
        page.section("COMMANDS");
    }
    for command in tool.get_subcommands() {
        page.subsection(&synopsis(command));
        explain(&mut page, command);
        for argument in command.get_arguments().filter(|it| it.get_id() != "help") {
            list(&mut page, argument);
        }
    }
    page
}

fn synopsis(command: &Command) -> String {
    let usage = command.clone().render_usage().to_string();
    usage.trim_start_matches("Usage: ").replace(['<', '>'], "")
}

/// Clap drops the full stop of a doc comment.
fn about(command: &Command) -> String {
    format!("{}.", command.get_about().cloned().unwrap_or_default())
}

fn explain(page: &mut Page, command: &Command) {
    page.paragraph(&about(command));
    if let Some(more) = command.get_after_help() {
        for paragraph in more.to_string().split("\n\n") {
            page.paragraph(paragraph);
        }
    }
}

fn list(page: &mut Page, argument: &Arg) {
    let short = argument.get_short().map(|letter| format!("-{letter}, "));
    let term = short.unwrap_or_default() + &argument.to_string().replace(['<', '>'], "");
    let mut sentences = Vec::from_iter(argument.get_help().map(|help| format!("{help}.")));
    if argument.get_action().takes_values() {
        let choices = argument.get_possible_values().into_iter();
        let choices = Vec::from_iter(choices.map(|choice| match choice.get_help() {
            Some(help) => format!("`{}`: {help}", choice.get_name()),
            None => format!("`{}`", choice.get_name()),
        }));
        if !choices.is_empty() {
            sentences.push(format!("Choices: {}.", choices.join("; ")));
        }
        let default = argument.get_default_values().first();
        let default = default.filter(|_| !argument.is_hide_default_value_set());
        sentences.extend(default.map(|value| format!("[default: {}]", value.display())));
    }
    page.entry(&term, &sentences.join(" "));
}
