"""The one field that is typed into, for a prompt or for filtering a list: Textual's `Input`, in the theme's styles."""

from rich.style import Style
from textual.binding import Binding
from textual.geometry import Region, Size
from textual.reactive import var
from textual.strip import Strip
from textual.widgets import Input

from hlview.base.stand_ins import one_line
from hlview.tui.model.modes import Typing
from hlview.tui.pager import Pager

_MOST_TYPED = 4000
# Its own keys for moving and erasing. They are called at once, since later keys could overtake a message.
_ACTIONS = {
    key: f"action_{binding.action}"
    for binding in Binding.make_bindings(Input.BINDINGS)
    for key in binding.key.split(",")
    if binding.action.startswith(("cursor_", "delete_", "home", "end")) and "(" not in binding.action
}


class LineEditor(Input, inherit_css=False):
    DEFAULT_CSS = "LineEditor { overflow: hidden; }"
    # Its width is given, so typing need not have the screen laid out again.
    virtual_size = var(Size(0, 0))

    def __init__(self, pager: Pager) -> None:
        super().__init__(select_on_focus=False)
        self.cursor_blink = False
        self._pager = pager
        self._mode: Typing | None = None
        self._drawn_with: tuple[object, ...] = ()
        self._base = ""

    def edit(self, mode: Typing, key: str = "", pasted: str = "") -> str:
        """Returns the mode's text after a key or a paste."""
        self._load(mode)
        if key in _ACTIONS:
            getattr(self, _ACTIONS[key])()
        elif typed := pasted or key * (len(key) == 1):
            self.insert_text_at_cursor(one_line(" ".join(typed.splitlines()))[: _MOST_TYPED - len(self.value)])
        return self.value

    def show(self, mode: Typing, base: str) -> None:
        """`base` names the style of what it stands on."""
        self._load(mode)
        self._base = base
        if self._drawn_with != (self._pager.palette, base):
            self._drawn_with = self._pager.palette, base
            self.refresh()

    def _load(self, mode: Typing) -> None:
        if mode is not self._mode or one_line(mode.text) != self.value:
            self._mode, self.value = mode, one_line(mode.text)
            self.cursor_position = len(self.value)

    def get_component_rich_style(self, *names: str, partial: bool = False, default: Style | None = None) -> Style:
        return self._pager.palette.styles[f"{self._base} {'' if 'input--placeholder' in names else 'match.current'}"]

    def render_lines(self, crop: Region) -> list[Strip]:
        return [self.render_line(0).crop(crop.x, crop.right)]

    @property
    def rich_style(self) -> Style:
        return self._pager.palette.styles[self._base]
