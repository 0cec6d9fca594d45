"""The bottom line: the file, the function and the position; or a prompt, or a message."""

from textual.strip import Strip

from hlview.render.layout import without_middle, without_start
from hlview.tui.drawing.pieces import total_width
from hlview.tui.drawing.status import joined, position, spread, status_row
from hlview.tui.model.modes import NextKey, Prompt, Reading
from hlview.tui.model.picker import Picker
from hlview.tui.model.text import Styled
from hlview.tui.widgets.surface import Surface

_QUIET_SECONDS = 0.15
_COUNT_WIDTH = 22


class Status(Surface):
    DEFAULT_CSS = "Status { dock: bottom; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        return [self.strip(self._pieces(width), width)]

    def _pieces(self, width: int) -> Styled:
        pager, mode = self.pager, self.pager.mode
        right: Styled = []
        if isinstance(mode, Prompt):
            left, right = [("status.accent", mode.label)], self._count_while_typing(mode)
        elif isinstance(mode, NextKey):
            left = [("status.accent", mode.label)]
        elif pager.message:
            left = [("status.error" if pager.message_is_error else "status.accent", " " + pager.message)]
            right = joined(["working…" * pager.is_busy, self._matches(), position(pager.view)])
            right = right if total_width(left + right) < width else []
        elif work := self._work(width):
            left, right = [("status.accent", " " + work)], joined(["esc cancels", position(pager.view)])
        elif isinstance(mode, Picker):
            left = [("", " " + (mode.hint or "type to filter · enter chooses · esc cancels"))]
        elif isinstance(mode, Reading):
            left = [("", " space, j and k scroll · q closes" if mode.hidden_rows else " any key closes")]
        elif not pager.path:
            left = [("", " enter opens · / finds a file · h for help · q quits")]
        else:
            return self._usual(width)
        return spread(left, right, width)

    def field(self, prompt: Prompt, width: int) -> range:
        """The columns that are left for typing."""
        return range(total_width([("", prompt.label)]), width - _COUNT_WIDTH * self._is_search(prompt, width))

    @staticmethod
    def _is_search(prompt: Prompt, width: int) -> bool:
        return prompt.label in "/?" and width > 2 * _COUNT_WIDTH

    def _count_while_typing(self, prompt: Prompt) -> Styled:
        return joined([self._matches()]) if prompt.text and self._is_search(prompt, self.pager.width) else []

    def _usual(self, width: int) -> Styled:
        pager = self.pager
        paths, theme, found = pager.tree.paths, pager.palette.look.theme, pager.pane.filter
        state = "following" if pager.is_following else "working…" if pager.is_busy else ""
        filtered = f"&{without_start(found.query.label, 16)}" if found else ""
        is_one_of_several = len(paths) > 1 and not pager.tree.folders and pager.path in paths
        among = f"{paths.index(pager.path) + 1}/{len(paths)}" if is_one_of_several else ""
        notices = [
            pager.count,
            state,
            filtered,
            self._matches(),
            pager.settings.arch or "",
            "exact" * pager.settings.exact,
        ]
        return status_row(pager.view, width, theme.name if theme else "", notices, among)

    def _work(self, width: int) -> str:
        job = next((job for job in reversed(self.pager.jobs) if job.is_running and job.seconds > _QUIET_SECONDS), None)
        if job is None:
            return ""
        parts = job.label, job.progress, f"{job.seconds:.0f} s" if job.seconds >= 1 else ""
        return without_middle(" · ".join(filter(None, parts)), max(10, width - 34))

    def _matches(self) -> str:
        pager, search = self.pager, self.pager.pane.search
        if search is None or not pager.searching.shows_matches or search.is_too_slow:
            return ""
        total = f"{search.total}{'' if search.is_done else '+'}"
        ordinal = search.ordinal(pager.view.cursor)
        return f"match {ordinal}/{total}" if ordinal else f"{total} match{'es' * (total != '1')}"
