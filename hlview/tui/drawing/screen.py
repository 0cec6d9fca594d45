"""What depends on the whole pager: the bottom line, and a pane's matches and selection."""

import time

from hlview.render.layout import without_middle, without_start
from hlview.tui.drawing.pieces import total_width
from hlview.tui.drawing.rows import Mark
from hlview.tui.drawing.status import joined, position, spread, status_row
from hlview.tui.model.modes import NextKey, Prompt, Reading
from hlview.tui.model.pane import Pane
from hlview.tui.model.picker import Picker
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

_QUIET_SECONDS = 0.15
_COUNT_WIDTH = 22


def status_pieces(pager: Pager, width: int) -> Styled:
    """A prompt, a message or a hint; or else the file, the function and the position."""
    mode = pager.mode
    right: Styled = []
    if isinstance(mode, Prompt):
        left = [("status.accent", mode.label)]
        right = joined([_match_count(pager)]) if mode.text and _has_count(mode, width) else []
    elif isinstance(mode, NextKey):
        left = [("status.accent", mode.label)]
    elif pager.message:
        left = [("status.error" if pager.message_is_error else "status.accent", " " + pager.message)]
        right = joined(["working…" * pager.is_busy, _match_count(pager), position(pager.view)])
        right = right if total_width(left + right) < width else []
    elif work := _work(pager, width):
        left, right = [("status.accent", " " + work)], joined(["esc cancels", position(pager.view)])
    elif isinstance(mode, Picker):
        left = [("", " " + (mode.hint or "type to filter · enter chooses · esc cancels"))]
    elif isinstance(mode, Reading):
        left = [("", " space, j and k scroll · q closes" if mode.hidden_rows else " any key closes")]
    elif not pager.path:
        left = [("", " enter opens · / finds a file · h for help · q quits")]
    else:
        return _usual(pager, width)
    return spread(left, right, width)


def prompt_field(prompt: Prompt, width: int) -> range:
    """The columns that are left for typing."""
    return range(total_width([("", prompt.label)]), width - _COUNT_WIDTH * _has_count(prompt, width))


def _has_count(prompt: Prompt, width: int) -> bool:
    return prompt.label in "/?" and width > 2 * _COUNT_WIDTH


def _usual(pager: Pager, width: int) -> Styled:
    paths, theme, found, settings = pager.tree.paths, pager.palette.look.theme, pager.pane.filter, pager.settings
    state = "following" if pager.is_following else "working…" if pager.is_busy else ""
    filtered = f"&{without_start(found.query.label, 16)}" if found else ""
    is_one_of_several = len(paths) > 1 and not pager.tree.folders and pager.path in paths
    among = f"{paths.index(pager.path) + 1}/{len(paths)}" if is_one_of_several else ""
    notices = [pager.count, state, filtered, _match_count(pager), settings.arch or "", "exact" * settings.exact]
    return status_row(pager.view, width, theme.name if theme else "", notices, among)


def _work(pager: Pager, width: int) -> str:
    job = next((job for job in reversed(pager.jobs) if job.is_running and job.seconds > _QUIET_SECONDS), None)
    if job is None:
        return ""
    parts = job.label, job.progress, f"{job.seconds:.0f} s" if job.seconds >= 1 else ""
    return without_middle(" · ".join(filter(None, parts)), max(10, width - 34))


def _match_count(pager: Pager) -> str:
    search = pager.pane.search
    if search is None or not pager.searching.shows_matches or search.is_too_slow:
        return ""
    total = f"{search.total}{'' if search.is_done else '+'}"
    ordinal = search.ordinal(pager.view.cursor)
    return f"match {ordinal}/{total}" if ordinal else f"{total} match{'es' * (total != '1')}"


def pane_marks(pager: Pager, pane: Pane, deadline: float, index: int, near: int) -> list[Mark]:
    """Those of one line. Past the deadline matches are left out, so that a slow pattern cannot hold a key up."""
    marks: list[Mark] = []
    search = pane.search if pager.searching.shows_matches and pane.search else pane.filter
    if search and not (search is pane.filter and search.query.by_kind) and time.monotonic() < deadline:
        cursor = pane.view.cursor if pane is pager.pane else None
        found = search.matches_in(index, near)
        marks += [(start, end, "match.current" if (index, start) == cursor else "match") for start, end in found]
    if (selected := pane.selected()) and selected[0][0] <= index <= selected[1][0]:
        (first, start), (last, end) = selected
        marks.append((start if index == first else 0, end if index == last else 1 << 62, "selection"))
    return marks
