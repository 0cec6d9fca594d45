"""The colours and text attributes that an input brings along, each known by one character."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count

# SGR parameters: the attributes as digits, then the foreground and the background, as in ("14", "38;5;208", "").
InputStyle = tuple[str, str, str]
Rgb = tuple[int, int, int]

NO_STYLE: InputStyle = ("", "", "")
UNSTYLED = "\0"
BOLD, DIM, ITALIC, UNDERLINE, REVERSE, STRIKE = ATTRIBUTES = "1", "2", "3", "4", "7", "9"
# The letters double as kinds, so they lie in the range that the scanner leaves free.
FIRST_LETTER = 0x4000
_MOST_EXACT = 0x9000
_TURNED_OFF = {"22": BOLD + DIM, "23": ITALIC, "24": UNDERLINE, "27": REVERSE, "29": STRIKE}
_CUBE = (0, 95, 135, 175, 215, 255)
_FOREGROUNDS = tuple(map(str, (*range(30, 38), *range(90, 98))))
_BACKGROUNDS = tuple(map(str, (*range(40, 48), *range(100, 108))))

# The pager reads each input in a thread, so these change only in steps that are atomic.
_styles = {UNSTYLED: NO_STYLE}
_letters = {NO_STYLE: UNSTYLED}
_free_letters = map(chr, count(FIRST_LETTER))


def letter_of(style: InputStyle) -> str:
    """Once there are too many, as in a picture, new styles keep only the nearest of 16 foregrounds."""
    if style not in _letters and len(_styles) > _MOST_EXACT:
        style = (style[0], style[1] and _nearest_basic(rgb_of(style[1])), "")
    if style not in _letters:
        letter = next(_free_letters)
        _styles[letter] = style
        _letters.setdefault(style, letter)
    return _letters[style]


def style_of(letter: str) -> InputStyle:
    return _styles[letter]


def adopt(legend: Mapping[str, InputStyle]) -> None:
    """For a fork, which is sent text with letters that its parent has given out since."""
    _styles.update(legend)


def changed_by(style: InputStyle, parameters: str) -> InputStyle:
    """`style` after `ESC [ parameters m`. Whatever else those ask for, such as concealing or blinking, is left out."""
    attributes, foreground, background = set(style[0]), style[1], style[2]
    codes = iter(parameters.split(";"))
    for part in codes:
        code, *details = (number.lstrip("0") or "0" for number in part.split(":"))
        if code == "0":
            attributes, foreground, background = set(), "", ""
        elif code in ("38", "48", "58"):
            details = details or [next(codes, "").lstrip("0")]
            if len(details) == 1:
                details += [next(codes, "") for _ in range({"5": 1, "2": 3}.get(details[0], 0))]
            foreground = (code == "38" and _extended(code, details)) or foreground
            background = (code == "48" and _extended(code, details)) or background
        elif code in _TURNED_OFF or (code, details) == (UNDERLINE, ["0"]):
            attributes.difference_update(_TURNED_OFF.get(code, UNDERLINE))
        elif code in ATTRIBUTES or code == "21":
            attributes.add(UNDERLINE if code == "21" else code)
        elif code in _FOREGROUNDS or code == "39":
            foreground = "" if code == "39" else code
        elif code in _BACKGROUNDS or code == "49":
            background = "" if code == "49" else code
    return "".join(sorted(attributes)), foreground, background


def _extended(code: str, details: list[str]) -> str:
    """One of 256 colours, or one of 24 bits. With colons, a colour space may stand before the three numbers."""
    count = {"5": 1, "2": 3}.get(details[0], 0)
    numbers = [int(number or 0) for number in details[1:][-count:] if len(number) < 5 and ":" not in number]
    if not count or len(numbers) != count or max(numbers) > 255:
        return ""
    if count == 1 and numbers[0] < 16:
        return (_FOREGROUNDS if code == "38" else _BACKGROUNDS)[numbers[0]]
    return ";".join(map(str, (code, details[0], *numbers)))


def rgb_of(colour: str) -> Rgb:
    """Roughly, for the first 16, which each terminal sets for itself."""
    numbers = list(map(int, colour.split(";")))
    if len(numbers) == 5:
        return numbers[2], numbers[3], numbers[4]
    if len(numbers) == 1:
        bits, is_bright = numbers[0] % 10, numbers[0] >= 90
        on, off = (255, 85 if bits else 127) if is_bright else (205 + 24 * (bits == 7), 0)
        return on if bits & 1 else off, on if bits & 2 else off, on if bits & 4 else off
    if numbers[2] >= 232:
        grey = 8 + 10 * (numbers[2] - 232)
        return grey, grey, grey
    cell = numbers[2] - 16
    return _CUBE[cell // 36], _CUBE[cell // 6 % 6], _CUBE[cell % 6]


def distance(first: Rgb, second: Rgb) -> int:
    return max(abs(one - other) for one, other in zip(first, second, strict=True))


def _nearest_basic(rgb: Rgb) -> str:
    return min(_FOREGROUNDS, key=lambda colour: distance(rgb_of(colour), rgb))
