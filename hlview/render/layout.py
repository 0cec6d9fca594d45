"""How a line of source becomes cells on a screen: stand-ins, tabs, wrapping and the gutter.

The printer and the pager both use this. `painted` is a string with the kind of each character of a text.
"""

import re

from hlview.syntax.controls import CONTROLS, has_controls

TAB_WIDTH = 8
# Six digits and two more cells make one tab stop, so tabs that are left to the terminal still line up.
NUMBER_WIDTH = 6
CHANGE_STYLES = {"+": "added.sign", "~": "modified.sign", "_": "removed.sign"}


def _stand_in(control: re.Match[str]) -> str:
    code = ord(control[0])
    if code < 0x80:
        return "\u2421" if code == 0x7F else chr(0x2400 + code)
    return f"<{code & 0xFF:02X}>" if 0xDC80 <= code <= 0xDCFF else f"<U+{code:04X}>"


def visible(text: str) -> str:
    """`text` with a stand-in for each character that a terminal would obey. Tabs and line ends stay."""
    return re.sub(CONTROLS, _stand_in, text) if has_controls(text) else text


def one_line(text: str) -> str:
    """A name or a message, safe to show on one line."""
    return visible(text).replace("\n", "\u240a").replace("\t", "\u2409")


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def displayed(text: str, painted: str, tab_width: int) -> tuple[str, str]:
    """One line with stand-ins and with tabs expanded, unless `tab_width` is 0; and the kinds to match."""
    if not has_controls(text) and not (tab_width and "\t" in text):
        return text, painted
    texts, kinds = [], []
    done = column = 0
    for special in re.finditer(rf"\t|{CONTROLS}" if tab_width else CONTROLS, text):
        before = text[done : special.start()]
        column += width_of(before)
        shown = " " * (tab_width - column % tab_width) if special[0] == "\t" else _stand_in(special)
        column += len(shown)
        texts += before, shown
        kinds += painted[done : special.start()], painted[special.start()] * len(shown)
        done = special.end()
    return "".join(texts) + text[done:], "".join(kinds) + painted[done:]


def row_starts(shown: str, width: int) -> list[int] | range:
    """The offsets at which the rows of a displayed line begin, when it is wrapped."""
    if shown.isascii():
        return range(0, len(shown) or 1, width)
    from rich.cells import chop_cells

    starts = [0]
    for row in chop_cells(shown, max(2, width))[:-1]:
        starts.append(starts[-1] + len(row))
    return starts
