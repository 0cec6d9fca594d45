"""Makes a theme from a Pygments style. Those know nothing of GPUs, so the `gpu` classes keep our colours."""

from collections.abc import Callable

from pygments.styles import get_style_by_name
from pygments.token import string_to_tokentype
from rich.color import Color, blend_rgb

from hlview.render.theme import Theme

_TOKENS = {
    "comment": "Comment", "comment.doc": "String.Doc", "comment.tag": "Comment.Special", "string": "String",
    "string.escape": "String.Escape", "string.format": "String.Interpol", "string.header": "String",
    "number": "Number", "keyword": "Keyword", "type": "Name.Class", "type.builtin": "Keyword.Type",
    "constant": "Name.Constant", "function": "Name.Function", "function.definition": "Name.Function",
    "function.builtin": "Name.Builtin", "function.api": "Name.Builtin", "preprocessor": "Comment.Preproc",
    "macro": "Name.Constant", "namespace": "Name.Namespace", "member": "Name.Property",
    "member.swizzle": "Name.Attribute",
    "parameter": "Name.Variable", "label": "Name.Label", "attribute": "Name.Decorator", "operator": "Operator",
    "punctuation": "Punctuation", "asm.instruction": "Keyword", "asm.modifier": "Keyword.Type",
    "asm.register": "Name.Variable", "asm.directive": "Comment.Preproc",
}  # fmt: skip


def _mix(first: str, second: str, share: float) -> str:
    return blend_rgb(Color.parse(first).get_truecolor(), Color.parse(second).get_truecolor(), share).hex


def _full_hex(colour: str) -> str:
    digits = colour.lstrip("#")
    return "#" + ("".join(digit * 2 for digit in digits) if len(digits) == 3 else digits).lower()


def apply_pygments_style(theme: Theme, name: str, apply_base: Callable[[str], None]) -> None:
    style = get_style_by_name(name)
    background = _full_hex(style.background_color or "#ffffff")
    is_dark = sum(Color.parse(background).get_truecolor()) < 384
    apply_base("dark" if is_dark else "light")
    plain = style.style_for_token(string_to_tokentype("Text"))["color"]
    foreground = _full_hex(plain) if plain else "#dadada" if is_dark else "#000000"
    for token_class, token in _TOKENS.items():
        look = style.style_for_token(string_to_tokentype(token))
        words = [attribute for attribute in ("bold", "italic") if look[attribute]]
        theme.styles[token_class] = " ".join([*words, _full_hex(look["color"])] if look["color"] else words)
    shades = {
        "background": background, "foreground": foreground, "surface": _mix(background, foreground, 0.12),
        "raised": _mix(background, foreground, 0.25), "faint": _mix(background, foreground, 0.55),
        "muted": _mix(background, foreground, 0.8),
    }  # fmt: skip
    theme.palette |= {shade: (colour, colour) for shade, colour in shades.items()}
    theme.description, theme.has_own_canvas = "from Pygments", True
