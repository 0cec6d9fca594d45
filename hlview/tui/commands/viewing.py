"""How the code looks: line numbers, wrapping and themes."""

from hlview.config.files import config_path
from hlview.config.theme_files import theme_names
from hlview.errors import UsageError
from hlview.render.look import Look
from hlview.render.themes import load_theme
from hlview.tui.features import Feature, bind
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager
from hlview.tui.palette import Palette


def toggle_numbers(pager: Pager, _: int) -> None:
    pager.has_numbers = not pager.has_numbers


def toggle_wrap(pager: Pager, _: int) -> None:
    view = pager.view
    view.wraps, view.left, view.top = not view.wraps, 0, (view.top[0], 0)
    pager.say("long lines wrap" if view.wraps else "long lines are cut; left and right scroll")


def pick_theme(pager: Pager, _: int) -> None:
    before = pager.palette
    if before.look.theme is None:
        pager.say("colour is off; --color=always turns it on")
        return
    current = before.look.theme.name

    def apply(name: str) -> None:
        pager.palette = Palette(Look(load_theme(name), before.look.depth), pager.terminal_background)

    def preview(name: str) -> None:
        try:
            apply(name)
        except UsageError as error:
            pager.say(str(error), is_error=True)

    def save(name: str) -> None:
        from hlview.config.writer import save_theme

        apply(name)
        save_theme(name)
        pager.say(f"{name} is now the default, in {config_path()}")

    names = theme_names()
    names += [current] * (current not in names)
    picker = Picker("Theme", [Choice(name, name, [("", name)]) for name in names], apply, beside=True)
    picker.index, picker.hint = names.index(current), "enter keeps · ctrl+s saves as the default · esc restores"
    picker.on_move, picker.other_keys = preview, {"ctrl+s": save}
    picker.on_cancel = lambda: setattr(pager, "palette", before)
    pager.mode = picker


FEATURE = Feature(
    "View",
    [
        bind("t", "pick a theme; ctrl+s there makes it the default", pick_theme),
        bind("# -N -n", "line numbers on or off", toggle_numbers),
        bind("S -S", "wrapping on or off", toggle_wrap),
        bind("ctrl+l r", "draw the screen again", lambda pager, _: pager.host.repaint()),
    ],
)
