import pytest
from rich.color import Color

from hlview.config.theme_files import theme_names
from hlview.render.look import Look
from hlview.render.themes import load_theme
from hlview.syntax.engine.kinds import CLASSES

BLACK, WHITE = Color.parse("#000000"), Color.parse("#ffffff")
GPU_CLASSES = [name for name in CLASSES if name.startswith("gpu.") and name not in ("gpu.launch", "gpu.memory")]


def luminance(colour):
    linear = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in colour.get_truecolor().normalized
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(first, second):
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("depth", ["truecolor", "256"])
@pytest.mark.parametrize(
    ("name", "backgrounds", "least"),
    [
        ("dark", [], 4.5),
        ("light", [], 4.5),
        ("colour-blind", [], 4.5),
        ("high-contrast", [], 7),
        ("neutral", [BLACK, WHITE], 3),
    ],
)
def test_contrast(name, backgrounds, least, depth):
    styles = Look(load_theme(name), depth).styles
    assert styles["text"].color is None
    for token_class in filter(lambda each: styles[each].color, CLASSES):
        for background in backgrounds or [styles["canvas"].bgcolor]:
            # Dead code is meant to recede.
            needed = 3 if token_class == "inactive" and least < 7 else least
            assert contrast(styles[token_class].color, background) >= needed, token_class
    for part in (
        "status",
        "panel",
        "panel.selected",
        "match",
        "match.current",
        "selection",
        "added.word",
        "removed.word",
    ):
        assert contrast(styles[part].color, styles[part].bgcolor) >= 3, part


@pytest.mark.parametrize("depth", ["truecolor", "256"])
def test_every_theme_tells_the_gpu_classes_apart(depth):
    assert {"monokai", "dracula", "nord"} <= set(theme_names())
    for name in theme_names():
        look = Look(load_theme(name), depth)
        assert len({look.code(token_class) for token_class in GPU_CLASSES}) == len(GPU_CLASSES), name


def test_the_ansi_theme_uses_only_the_terminals_colours(hlview):
    assert "38;" not in hlview("-t", "ansi", "reduce.cu", COLORTERM="truecolor").out


def test_a_users_theme_inherits_and_falls_back(hlview, write):
    write(".config/hlview/themes/dark.toml", 'inherits = "dark"\n[palette]\nsync = "color(9)"\n')
    write("bare.toml", '[palette]\nhot = "red"\n[styles]\ngpu = "hot"\ncomment.doc = "blue"')
    assert "\x1b[1;91m__syncthreads" in hlview("-t", "dark", "reduce.cu").out
    bare = hlview("-t", "bare.toml", "reduce.cu").out
    assert all(text in bare for text in ("\x1b[31m__shared__", "\x1b[34m/// Leaves", "\n#include <cstdio>"))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[styles]\nkeywrod = "red"', "styles.keywrod"),
        ('[styles]\nkeyword = "bold rde"', "'rde'"),
        ('[palette]\na = "#12345"', "palette.a"),
        ('[styles]\nkeyword = "red on"', "styles.keyword"),
        ('[styles]\nkeyword = "link http://a"', "'link'"),
        ('[styles]\n"\\u001b[2J" = "red"', "␛[2J"),
        ("[styles]\nkeyword = 1", "styles.keyword"),
        ("styles = 1", "styles"),
        ('inherit = "dark"', "'inherit'"),
        ('inherits = "bad.toml"', "circle"),
        ('inherits = "nope"', "'nope'"),
        ("[styles", "Expected"),
    ],
)
def test_a_mistake_is_named(hlview, write, text, named):
    result = hlview("-t", write("bad.toml", text), "blur.cl")
    assert (result.status, result.out, "bad.toml" in result.err, named in result.err) == (2, "", True, True)


def test_the_list_has_previews(hlview):
    assert hlview("--list-themes").plain.count("__syncthreads") == len(theme_names())
    assert hlview("--list-themes", "--color=never").out.splitlines() == theme_names()


@pytest.mark.parametrize(
    ("background", "theme"), [("0000/0000/0000", "dark"), ("ff/ff/ff", "light"), (None, "neutral")]
)
def test_auto_asks_the_terminal(terminal, hlview, background, theme):
    screen = terminal("hlview -r 16 blur.cl", background=background, **({"SSH_TTY": "slow"} if background else {}))
    assert screen.exit_status() == 0
    assert hlview("-r16", "-t", theme, "blur.cl").out.rstrip().encode() in screen.output
    assert screen.is_as_found()


def test_auto_does_not_ask_when_piped(terminal):
    screen = terminal("hlview blur.cl | cat", background="0/0/0")
    assert screen.exit_status() == 0
    assert b"\x1b]11" not in screen.output
