"""The Typer application: help, completion, and the reading of any command line that is not plainly right."""

from typing import Any

import typer
import typer.core
import typer.main

from hlview.cli.options import ABOUT, Options
from hlview.errors import UsageError

_EXAMPLES = """\b
Examples:
  hlview kernel.cl                  print it, or page it if it is long
  hlview kernel.cu | less -R        colour in a pipe, with no flag
  hlview kernel.cu:26               open at a line; also +26 and +/pattern
  hlview src/                       browse a folder
  hlview --outline src/             map a project's kernels
  hlview --definition block_sum     find it anywhere in the project
  hlview --only sync,shared k.cu    show barriers and shared memory
  hlview --arch sm_90 kernel.cu     dim the branches for other GPUs
  hlview --resources kernel.cu      see whether it spills
  hlview --explain __shfl_xor_sync  describe a built-in
  git diff | hlview                 review a diff
  make 2>&1 | hlview                step through a build's errors
"""
_WIDEST_FLAGS = 28
# bat's options that hlview lacks, each with the nearest thing that it has.
_ONLY_IN_BAT = {
    "-A --show-all --nonprintable-notation": "control characters always show as stand-ins",
    "-d --diff --diff-context": "use git diff | hlview, or --style=changes",
    "--binary": "binary files are refused",
    "--ignored-suffix": "use --map-syntax",
    "--strip-ansi": "use --color=never",
    "--theme-light --theme-dark --italic-text": "use --theme",
    "--completion": "use --show-completion",
    "-s --squeeze-blank --squeeze-limit --diagnostic --acknowledgements --set-terminal-title": "see --help",
}


class _HelpByTopic(typer.core.TyperCommand):
    """Typer groups options only in Rich's boxes, which leave a third of 80 columns for the text."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        topics: dict[str, list[tuple[str, str]]] = {}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, typer.core.TyperOption) and not parameter.hidden:
                flags = ", ".join(sorted(parameter.opts, key=len)) + f" {parameter.metavar or ''}".rstrip()
                topics.setdefault(parameter.rich_help_panel or ABOUT, []).append((flags, parameter.help or ""))
        for topic, rows in topics.items():
            with formatter.section(topic):
                formatter.write_dl([(flags.ljust(_WIDEST_FLAGS), text) for flags, text in rows])


app = typer.Typer(
    rich_markup_mode=None, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
app.command("hlview", cls=_HelpByTopic, epilog=_EXAMPLES)(Options)


def parse(arguments: list[str]) -> Options | int:
    """The options; or an exit status, if Typer has dealt with the call itself."""
    try:
        result: Options | int = app(arguments, prog_name="hlview", standalone_mode=False)
    except typer.TyperException as error:
        flag = getattr(error, "option_name", "")
        for flags, advice in _ONLY_IN_BAT.items():
            if flag in flags.split():
                raise UsageError(f"bat's {flag} is not supported; {advice}") from None
        raise UsageError(f"{error.format_message()} (see --help)") from None
    return result or 0


def option_table() -> tuple[dict[str, object], dict[str, tuple[str, str, tuple[Any, ...]]]]:
    """The definitions as plain data: each field's default; and each flag's field, form and allowed values."""
    defaults = vars(Options())
    flags: dict[str, tuple[str, str, tuple[Any, ...]]] = {}
    for option in typer.main.get_command(app).params:
        if isinstance(option, typer.core.TyperOption) and option.name in defaults:
            kind: Any = option.type
            allowed: tuple[Any, ...]
            if option.is_flag or option.count:
                form, allowed = "count" if option.count else "switch", ()
            elif hasattr(kind, "max"):
                form, allowed = "number", (kind.min, kind.max)
            else:
                form, allowed = "list" if option.multiple else "text", tuple(getattr(kind, "choices", ()))
            flags |= dict.fromkeys(option.opts, (option.name, form, allowed))
    return defaults, flags
