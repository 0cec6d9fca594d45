"""The command line. It only parses; `options` acts on the result."""

from typing import Annotated, Any, Literal

import typer

from hlview.config.files import MOST_TABS
from hlview.errors import UsageError

_EXAMPLES = """\b
Examples:
  hlview kernel.cl                  print it, or page it if it is long
  hlview kernel.cu | less -R        colour in a pipe, with no flag
  hlview kernel.cu:26               open at a line; also +26 and +/pattern
  hlview src/                       browse a folder
  hlview --outline src/             map a project's kernels
  hlview -k reduce kernel.cu        show one function
  hlview --only sync,shared k.cu    show barriers and shared memory
  hlview --arch sm_90 kernel.cu     dim the branches for other GPUs
  hlview --explain __shfl_xor_sync  describe a built-in
  git diff | hlview                 review a diff
"""
When = Literal["auto", "always", "never"]

app = typer.Typer(
    rich_markup_mode=None, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


def _themes(incomplete: str) -> list[str]:
    from hlview.render.themes import theme_names

    return [name for name in ("auto", *theme_names()) if name.startswith(incomplete)]


def _languages(incomplete: str) -> list[str]:
    from hlview.syntax.foreign.lexers import foreign_languages
    from hlview.syntax.languages.registry import OWN_LANGUAGES

    names = dict.fromkeys(language.name for language in (*OWN_LANGUAGES, *foreign_languages()))
    return [name for name in names if name.startswith(incomplete)]


# fmt: off
@app.command(epilog=_EXAMPLES)
def hlview(
    files: Annotated[list[str] | None, typer.Argument(
        metavar="[FILE]...", help="Files or folders; - or none for standard input.")] = None,
    language: Annotated[str | None, typer.Option(
        "-l", "--language", metavar="NAME", autocompletion=_languages, help="Do not detect the language.")] = None,
    file_name: Annotated[str | None, typer.Option(
        "--file-name", metavar="NAME", help="Treat the input as a file of this name.")] = None,
    encoding: Annotated[str | None, typer.Option(
        "--encoding", metavar="NAME", help="For input that is not UTF-8 and has no byte-order mark.")] = None,
    theme: Annotated[str | None, typer.Option(
        "-t", "--theme", metavar="NAME", autocompletion=_themes, help="A name or a file; auto by default.")] = None,
    color: Annotated[When | None, typer.Option("--color", help="When to use colour.")] = None,
    force_colour: Annotated[bool, typer.Option("-f", "--force-colorization", help="As --color=always.")] = False,
    output_format: Annotated[Literal["ansi", "json", "html", "svg"], typer.Option(
        "--format", show_default=False, help="What to write; ansi by default.")] = "ansi",
    number: Annotated[bool, typer.Option("-n", "--number", help="Show line numbers.")] = False,
    style: Annotated[str | None, typer.Option(
        "--style", metavar="LIST", help="Any of plain, numbers, header, changes and full.")] = None,
    plain: Annotated[int, typer.Option(
        "-p", "--plain", count=True, show_default=False, help="No decorations; -pp, no pager either.")] = 0,
    line_range: Annotated[list[str] | None, typer.Option(
        "-r", "--line-range", metavar="N:M", help="Show only lines N:M, :M, N: or N:+K. Repeatable.")] = None,
    highlight_line: Annotated[list[str] | None, typer.Option(
        "-H", "--highlight-line", metavar="N:M", help="Tint these lines. Repeatable.")] = None,
    tabs: Annotated[int | None, typer.Option(
        "--tabs", metavar="N", min=0, max=MOST_TABS, help="Expand tabs to this width.")] = None,
    wrap: Annotated[Literal["auto", "never", "character"] | None, typer.Option(
        "--wrap", help="Wrap long lines.")] = None,
    chop: Annotated[bool, typer.Option("-S", "--chop-long-lines", help="As --wrap=never.")] = False,
    terminal_width: Annotated[int | None, typer.Option(
        "--terminal-width", metavar="N", min=1, max=10_000, help="The width to wrap and tint to.")] = None,
    outline: Annotated[bool, typer.Option(
        "--outline", help="List kernels, functions, launches, types and macros.")] = False,
    kernel: Annotated[list[str] | None, typer.Option("-k", "--kernel", metavar="NAME", help="Show a function.")] = None,
    only: Annotated[list[str] | None, typer.Option(
        "--only", metavar="LIST", help="Show the lines that use sync, shared, atomic, warp, launch or asm.")] = None,
    explain: Annotated[str | None, typer.Option("--explain", metavar="NAME", help="Describe a built-in.")] = None,
    define: Annotated[list[str] | None, typer.Option(
        "-D", "--define", metavar="NAME[=VALUE]", help="Take a macro as defined, and dim dead branches.")] = None,
    undefine: Annotated[list[str] | None, typer.Option(
        "-U", "--undefine", metavar="NAME", help="Take a macro as not defined.")] = None,
    arch: Annotated[str | None, typer.Option(
        "--arch", metavar="sm_NN", help="Dim the branches for other GPUs.")] = None,
    interactive: Annotated[bool, typer.Option(
        "-i", "--interactive", help="Open the pager, however short the text.")] = False,
    paging: Annotated[When | None, typer.Option("--paging", help="When to use a pager.")] = None,
    no_paging: Annotated[bool, typer.Option("-P", "--no-paging", help="As --paging=never.")] = False,
    pager: Annotated[str | None, typer.Option("--pager", metavar="CMD", help="Use another pager.")] = None,
    no_mouse: Annotated[bool, typer.Option("--no-mouse", help="Leave the mouse to the terminal.")] = False,
    lessopen: Annotated[bool, typer.Option(
        "--lessopen", help="For LESSOPEN: print nothing and fail if there are no colours.")] = False,
    list_languages: Annotated[bool, typer.Option("-L", "--list-languages", help="List the languages.")] = False,
    list_themes: Annotated[bool, typer.Option("--list-themes", help="List the themes, with a preview.")] = False,
    config_file: Annotated[bool, typer.Option("--config-file", help="Show where the configuration file is.")] = False,
    version: Annotated[bool, typer.Option("-V", "--version", help="Show the version.")] = False,
) -> dict[str, Any]:
    # fmt: on
    """Highlight and page GPU kernel source: CUDA, OpenCL, HIP and PTX."""
    return dict(locals())


def parse(arguments: list[str]) -> dict[str, Any] | int:
    """The value of each parameter above; or an exit status, if Typer has dealt with the call itself."""
    try:
        result: dict[str, Any] | int = app(arguments, prog_name="hlview", standalone_mode=False)
    except typer.TyperException as error:
        raise UsageError(f"{error.format_message()} (see --help)") from None
    return result or 0
