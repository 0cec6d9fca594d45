"""The bottom line: the file, the function and the position; or a prompt, or a message."""

from textual.strip import Strip

from hlview.base.stand_ins import one_line
from hlview.render import layout
from hlview.structure.symbols import function_at
from hlview.tui.modes import NextKey, Picker, Prompt, Reading, Styled
from hlview.tui.widgets.surface import Surface, typed


def _width(pieces: Styled) -> int:
    return sum(layout.width_of(one_line(text)) for _, text in pieces)


def _shortened(text: str, room: int) -> str:
    """Keeps the end, which is the telling part of a path."""
    return text if len(text) <= room else "…" + text[len(text) - max(0, room - 1) :]


class Status(Surface):
    DEFAULT_CSS = "Status { width: 1fr; height: 1; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        pager, mode = self.pager, self.pager.mode
        right: Styled = []
        if isinstance(mode, Prompt):
            right = self._joined([self._matches()]) if mode.field.text and mode.label in "/?" else []
            left = [("status.accent", mode.label), *typed(mode.field, width - len(mode.label) - _width(right))]
        elif isinstance(mode, NextKey):
            left = [("status.accent", mode.label)]
        elif pager.message:
            left = [("status.error" if pager.message_is_error else "status.accent", " " + pager.message)]
            right = self._joined([self._matches(), self._position()])
            right = right if _width(left + right) < width else []
        elif isinstance(mode, Picker):
            left = [("", " " + (mode.hint or "type to filter · enter chooses · esc cancels"))]
        elif isinstance(mode, Reading):
            left = [("", " j and k scroll · q closes" if mode.hidden_rows else " any key closes")]
        elif not pager.path:
            left = [("", " enter opens · / finds a file · h for help · q quits")]
        else:
            left, right = self._usual(width)
        return [self.row([*left, ("", " " * (width - _width(left + right))), *right], width, "status")]

    def _usual(self, width: int) -> tuple[Styled, Styled]:
        pager = self.pager
        document, paths, theme = pager.document, pager.tree.paths, pager.palette.look.theme
        state = "following" if pager.is_following else "working…" if pager.is_busy else ""
        filtered = f"&{_shortened(pager.buffer.filter.query.label, 16)}" if pager.buffer.filter else ""
        parts = [pager.count, state, filtered, self._matches(), pager.settings.arch or "", document.scan.language_title]
        right = self._joined([*parts, self._position(), _shortened(theme.name, 14) if theme else ""])
        among = (
            f" ({paths.index(pager.path) + 1}/{len(paths)})"
            if len(paths) > 1 and not pager.tree.folders and pager.path in paths
            else ""
        )
        function = function_at(document.scan.functions, pager.view.cursor[0] + 1)
        room = width - _width(right) - len(among) - 2
        title = pager.buffer.source.title
        inside: Styled = []
        if function:
            for_name = room - len(function.kind) - 3 - min(len(title), max(12, room // 3))
            name = function.name if len(function.name) <= for_name else function.name[: max(0, for_name - 1)] + "…"
            inside = [("", f"  {function.kind} "), ("status.accent", name)]
        return [("status.accent", " " + _shortened(title, max(8, room - _width(inside)))), ("", among), *inside], right

    @staticmethod
    def _joined(parts: list[str]) -> Styled:
        return [("", " " + " · ".join(filter(None, parts)) + " ")]

    def _matches(self) -> str:
        pager, search = self.pager, self.pager.buffer.search
        if search is None or not pager.shows_matches or search.is_too_slow:
            return ""
        total = f"{search.total}{'' if search.is_done else '+'}"
        ordinal = search.ordinal(pager.view.cursor)
        return f"match {ordinal}/{total}" if ordinal else f"{total} match{'es' * (total != '1')}"

    def _position(self) -> str:
        document, view = self.pager.document, self.pager.view
        count, rows = len(document.text), view.rows()
        line = min(view.cursor[0] + 1, count)
        if not document.is_loaded:
            return f"{line}/{count}+"
        return f"{line}/{count} {100 * (rows[-1][0] + 1) // count if rows else 100}%"
