"""Writes commands.md from the commands' own help: run `make docs`."""

import inspect
from pathlib import Path

import click

from tracker.cli import main

PAGE = Path(__file__).with_name("commands.md")
HEAD = """# Commands

Generated from `tracker COMMAND --help` by `make docs`. `python -m tracker` is the same program.
[Using tracker](usage.md) explains `CARD`, the output's columns and the exit status.
"""
SHARED = {
    "home": ["--home", "--demo"],
    "price": ["--as-of", "--days", "--currency", "--market", "--raw"],
    "output": ["--format", "--output"],
}


def commands(group, parent):
    for name, command in group.commands.items():
        context = click.Context(command, parent, name)
        yield context
        if isinstance(command, click.Group):
            yield from commands(command, context)


def flags(context):
    options = (each for each in context.command.params if isinstance(each, click.Option))
    return {option.opts[0]: option.get_help_record(context) for option in options}


def table(records):
    rows = (
        f"`{flag}` \0 {words}".replace("|", "\\|").replace("\0", "|") for flag, words in records
    )
    return "| Flag | Meaning |\n|---|---|\n" + "".join(f"| {row} |\n" for row in rows)


def page():
    root = click.Context(main, None, "tracker")
    contexts = list(commands(main, root))
    usual = flags(click.Context(main.commands["ranges"], root, "ranges"))
    links = (f"[`{name}`](#tracker-{name})" for name in main.commands)
    parts = [HEAD, " · ".join(links) + "\n", "## Shared flags\n"]
    for group, names in SHARED.items():
        parts += [f"### {group.capitalize()} flags\n", table(usual[name] for name in names)]
    for context in contexts:
        own, takes = flags(context), []
        for group, names in SHARED.items():
            if all(own.get(name) == usual[name] for name in names):
                own = {name: record for name, record in own.items() if name not in names}
                takes.append(f"[{group} flags](#{group}-flags)")
        arguments = (p for p in context.command.params if isinstance(p, click.Argument))
        usage = " ".join([context.command_path, *(p.make_metavar(context) for p in arguments)])
        parts += [f"## {context.command_path}\n", f"`{usage}`\n"]
        parts.append(inspect.cleandoc(context.command.help) + "\n")
        parts += [table(own.values())] if own else []
        parts += [f"Takes the {', '.join(takes)}.\n"] if takes else []
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
