"""Decides where an answer goes: to standard output, to our pager or to another."""

from __future__ import annotations

import os
from collections.abc import Callable

from hlview.base import terminal
from hlview.base.background import background
from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.errors import UsageError
from hlview.render.choice import look_for
from hlview.render.look import Look
from hlview.source.places import Place

Write = Callable[[str], None]
_NO_OTHER_PAGER = (None, "", "never", "builtin", "hlview")


def deliver(
    settings: Settings,
    print_to: Callable[[Look, Write], int],
    page: Callable[[], int] | None = None,
    start: Place | None = None,
) -> int:
    """Calls `page` if our pager may show the answer, and otherwise `print_to`. Another pager opens at `start`.

    An answer with no `page` is printed as it is found, unless `-i` asks for the pager.
    """
    on_terminal = os.isatty(terminal.STDOUT)
    if settings.interactive and not on_terminal:
        raise UsageError("--interactive needs a terminal")
    paging = "never" if settings.pager == "never" else settings.paging
    may_page = settings.interactive or (paging != "never" and on_terminal and not terminal.is_dumb())
    if settings.pager not in _NO_OTHER_PAGER and not settings.interactive and (may_page or paging == "always"):
        from hlview.cli.other_pager import other_pager

        look = look_for(settings, background)
        with other_pager(str(settings.pager), start or Place(""), quits_if_short=paging == "auto") as write_to_pager:
            return print_to(look, write_to_pager)
    if page and may_page and settings.format == "ansi":
        return page()
    if settings.interactive and settings.format == "ansi":
        from hlview.cli.page_answer import page_answer

        pieces: list[str] = []
        status = print_to(look_for(settings, background), pieces.append)
        return (page_answer("answer", "".join(pieces), settings, "locations") if pieces else 0) or status
    return print_to(look_for(settings, background), write)
