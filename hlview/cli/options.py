"""Every option of the command. Typer reads these fields, and hands them back filled in."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import typer

from hlview.base.settings import MOST_TABS
from hlview.config.theme_files import theme_names
from hlview.syntax.languages.registry import all_languages

When = Literal["auto", "always", "never"]

INPUT, LOOK, LINES, PROJECT = "Input", "Look", "Which lines", "Across a project"
BRANCHES, COMPILED, PAGING, ABOUT = "Macros and live branches", "Compiled code", "Paging", "About hlview"


def _option(topic: str, usage: str, help: str, **more: Any) -> Any:
    """`usage` is the flags, then the name of any value: "-l --language NAME"."""
    flags = [word for word in usage.split() if word.startswith("-")]
    metavar = None if usage.split()[-1] in flags else usage.split()[-1]
    return typer.Option(*flags, metavar=metavar, help=help, rich_help_panel=topic, show_default=False, **more)


def _themes(incomplete: str) -> list[str]:
    return [name for name in ("auto", *theme_names()) if name.startswith(incomplete)]


def _languages(incomplete: str) -> list[str]:
    return [language.name for language, _ in all_languages() if language.name.startswith(incomplete)]


# fmt: off
@dataclass
class Options:
    """Read GPU kernel source: in colour, across a project, and down to the instructions."""

    files: Annotated[list[str] | None, typer.Argument(
        metavar="[FILE]...", help="Files, folders or FILE:LINE; - or none for standard input.")] = None

    language: Annotated[str | None, _option(
        INPUT, "-l --language NAME", "Do not detect the language.", autocompletion=_languages)] = None
    file_name: Annotated[list[str] | None, _option(
        INPUT, "--file-name NAME", "Treat the input as a file of this name.")] = None
    map_syntax: Annotated[list[str] | None, _option(
        INPUT, "-m --map-syntax GLOB:NAME", "Read files that match as this language.")] = None
    encoding: Annotated[str | None, _option(
        INPUT, "--encoding NAME", "For text that is not UTF-8.")] = None

    theme: Annotated[str | None, _option(
        LOOK, "-t --theme NAME", "A name or a file; auto by default.", autocompletion=_themes)] = None
    color: Annotated[When | None, _option(LOOK, "--color WHEN", "auto, always or never.")] = None
    force_colour: Annotated[bool, _option(LOOK, "-f --force-colorization", "As --color=always.")] = False
    format: Annotated[Literal["ansi", "json", "html", "svg"] | None, _option(
        LOOK, "--format FORMAT", "ansi (the default), json, html or svg.")] = None
    number: Annotated[bool, _option(LOOK, "-n --number", "Show line numbers.")] = False
    style: Annotated[str | None, _option(
        LOOK, "--style LIST", "Any of plain, numbers, header, changes, full.")] = None
    plain: Annotated[int, _option(LOOK, "-p --plain", "No decorations; -pp, no pager either.", count=True)] = 0
    highlight_line: Annotated[list[str] | None, _option(LOOK, "-H --highlight-line N:M", "Tint these lines.")] = None
    tabs: Annotated[int | None, _option(LOOK, "--tabs N", "Expand tabs to this width.", min=0, max=MOST_TABS)] = None
    wrap: Annotated[Literal["auto", "never", "character"] | None, _option(
        LOOK, "--wrap HOW", "auto, never or character.")] = None
    chop: Annotated[bool, _option(LOOK, "-S --chop-long-lines", "As --wrap=never.")] = False
    terminal_width: Annotated[str | None, _option(
        LOOK, "--terminal-width N", "The width to wrap to; +N and -N are offsets.")] = None
    side_by_side: Annotated[bool, _option(LOOK, "--side-by-side", "Show a diff in two columns.")] = False

    line_range: Annotated[list[str] | None, _option(
        LINES, "-r --line-range N:M", "Only these: N:M, :M, N:, N:+K, N::K or -K:.")] = None
    kernel: Annotated[list[str] | None, _option(LINES, "-k --kernel NAME", "Only this function.")] = None
    only: Annotated[list[str] | None, _option(
        LINES, "--only LIST", "Only sync, shared, atomic, warp, launch, asm.")] = None
    outline: Annotated[bool, _option(LINES, "--outline", "List kernels, functions, types and macros.")] = False
    compare: Annotated[bool, _option(LINES, "--compare", "Diff two files, or two -k functions.")] = False

    definition: Annotated[list[str] | None, _option(
        PROJECT, "--definition WHAT", "Where a name or FILE:LINE:COLUMN is defined.")] = None
    references: Annotated[list[str] | None, _option(PROJECT, "--references WHAT", "Where it is used in code.")] = None
    peek: Annotated[list[str] | None, _option(
        PROJECT, "--peek PLACE", "Explain the name or #if at FILE:LINE:COLUMN.")] = None
    calls: Annotated[list[str] | None, _option(PROJECT, "--calls NAME", "The tree of what it calls.")] = None
    callers: Annotated[list[str] | None, _option(PROJECT, "--callers NAME", "The tree of what calls it.")] = None
    search: Annotated[list[str] | None, _option(PROJECT, "--search PATTERN", "The lines that match.")] = None
    symbols: Annotated[list[str] | None, _option(
        PROJECT, "--symbols QUERY", "The symbols with these letters in order.")] = None

    define: Annotated[list[str] | None, _option(
        BRANCHES, "-D --define NAME[=VALUE]", "Take a macro as defined; dim dead branches.")] = None
    undefine: Annotated[list[str] | None, _option(
        BRANCHES, "-U --undefine NAME", "Take a macro as not defined.")] = None
    arch: Annotated[list[str] | None, _option(BRANCHES, "--arch GPU", "Such as sm_90 or gfx90a.")] = None
    include: Annotated[list[str] | None, _option(BRANCHES, "-I --include DIR", "Look for headers here.")] = None
    compile_commands: Annotated[str | None, _option(
        BRANCHES, "--compile-commands FILE", "Take these flags from a database.")] = None
    exact: Annotated[bool, _option(BRANCHES, "--exact", "These flags are all: the rest is undefined.")] = False
    hide_inactive: Annotated[bool, _option(BRANCHES, "--hide-inactive", "Leave dead branches out.")] = False
    expand: Annotated[list[str] | None, _option(BRANCHES, "--expand FILE:LINE", "Expand that line's macros.")] = None

    resources: Annotated[bool, _option(COMPILED, "--resources", "Registers, spills and occupancy.")] = False
    asm: Annotated[Literal["ptx", "sass", "gcn"] | None, _option(
        COMPILED, "--asm FORM", "Show ptx, sass or gcn under the source.")] = None
    block: Annotated[int | None, _option(
        COMPILED, "--block N", "Threads in a block, for occupancy.", min=1, max=1024)] = None
    compiler_flag: Annotated[list[str] | None, _option(
        COMPILED, "--compiler-flag FLAG", "Pass this to the compiler.")] = None
    compile_timeout: Annotated[int | None, _option(
        COMPILED, "--compile-timeout SECONDS", "Give a compiler this long.", min=1, max=86_400)] = None

    interactive: Annotated[bool, _option(PAGING, "-i --interactive", "Open the pager, however short the text.")] = False
    paging: Annotated[When | None, _option(PAGING, "--paging WHEN", "auto, always or never.")] = None
    no_paging: Annotated[bool, _option(PAGING, "-P --no-paging", "As --paging=never.")] = False
    pager: Annotated[str | None, _option(PAGING, "--pager CMD", "Use another pager.")] = None
    no_mouse: Annotated[bool, _option(PAGING, "--no-mouse", "Leave the mouse to the terminal.")] = False
    keep_screen: Annotated[bool, _option(PAGING, "-X --keep-screen", "Leave the last screen in the terminal.")] = False
    lessopen: Annotated[bool, _option(PAGING, "--lessopen", "For LESSOPEN: colours, or else nothing.")] = False

    explain: Annotated[list[str] | None, _option(ABOUT, "--explain NAME", "Describe a built-in.")] = None
    list_languages: Annotated[bool, _option(ABOUT, "-L --list-languages", "List the languages.")] = False
    list_themes: Annotated[bool, _option(ABOUT, "--list-themes", "List the themes, with a preview.")] = False
    config_file: Annotated[bool, _option(ABOUT, "--config-file", "Show where the configuration file is.")] = False
    version: Annotated[bool, _option(ABOUT, "-V --version", "Show the version.")] = False

    # So that command lines written for bat work.
    decorations: Annotated[When | None, _option(LOOK, "--decorations WHEN", "", hidden=True)] = None
    unbuffered: Annotated[bool, _option(LOOK, "-u --unbuffered", "", hidden=True)] = False
