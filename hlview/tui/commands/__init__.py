"""What the keys do, a topic a file. The help screen is made from these same tables."""

from hlview.tui.commands import copying, files, kernels, moving, searching, viewing
from hlview.tui.keys import Binding, bind
from hlview.tui.modes import Reading, Styled
from hlview.tui.pager import Pager

_KEY_COLUMN = 24


def _help_lines(width: int) -> list[Styled]:
    lines: list[Styled] = []
    for topic, bindings in TOPICS.items():
        lines += [], [("header", topic)]
        for binding in bindings:
            keys = " ".join("space" if key == " " else key for key in binding.keys)
            while len(keys) >= _KEY_COLUMN:
                keys = keys.rpartition(" ")[0]
            lines.append([("function.builtin", f"  {keys:<{_KEY_COLUMN}}"), ("", binding.help)])
    return lines


def show_help(pager: Pager, _: int) -> None:
    pager.mode = Reading("Keys (type a number first to repeat one); q closes", _help_lines, fills_screen=True)


TOPICS: dict[str, list[Binding]] = {
    "Leaving": [
        bind("q Q ctrl+c :q", "quit", lambda pager, _: pager.host.exit()),
        bind("ctrl+z", "suspend", files.suspend),
        bind("h H f1", "show this help", show_help),
    ],
    "Moving": moving.BINDINGS,
    "Searching": searching.BINDINGS,
    "Kernels": kernels.BINDINGS,
    "View": viewing.BINDINGS,
    "Files": files.BINDINGS,
    "Copying": copying.BINDINGS,
}
BINDINGS = [binding for bindings in TOPICS.values() for binding in bindings]
