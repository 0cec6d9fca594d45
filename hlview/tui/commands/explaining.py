"""Help on the word under the cursor, and the architecture that decides which branches are live."""

import textwrap
from collections.abc import Iterator
from itertools import starmap

from hlview.structure.preprocessor.branches import known_macros
from hlview.syntax.engine.kinds import kinds_of
from hlview.tui.features import Feature, bind
from hlview.tui.model import words
from hlview.tui.model.modes import Prompt, Reading
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

_BUILT_IN = kinds_of("gpu", "asm.instruction", "function.builtin", "function.api")


def explain_word(pager: Pager, _: int) -> Iterator[None]:
    from hlview.reference import explain

    yield from pager.until(lambda: pager.document.is_scanned or pager.view.cursor[0] < len(pager.document.scan.painted))
    document, view = pager.document, pager.view
    found = None
    # The cursor rests on a line's first word, so go on to the line's next built-in.
    for position in (view.cursor, *words.next_of_kinds(document, view.cursor, _BUILT_IN)):
        if found := next(filter(None, starmap(explain, words.names_at(document, position))), None):
            view.cursor = position
            break
    if not found:
        pager.say(f"{words.word_at(pager.document, pager.view.cursor) or 'this'} is not a built-in; w moves the cursor")
        return

    def lines(width: int) -> list[Styled]:
        paragraphs = [
            (style, text)
            for each in found
            for style, text in (
                *(("function.builtin", line) for line in each.signature.splitlines()),
                ("", each.summary),
                ("comment", each.counterpart and f"Counterpart: {each.counterpart}"),
            )
        ]
        return [[(style, row)] for style, text in paragraphs for row in textwrap.wrap(text, max(10, width))]

    pager.mode = Reading(f"{found[0].name} ({', '.join(each.language for each in found)})", lines)


def change_architecture(pager: Pager, _: int) -> None:
    def accept(text: str) -> None:
        arch = text.strip() or None
        known_macros((), (), arch)
        pager.settings = pager.settings.but(arch=arch)
        pager.rescan()

    pager.mode = Prompt("architecture (such as sm_90; empty for any): ", pager.histories["arch"], accept)


FEATURE = Feature(
    "Kernels",
    [
        bind("K", "explain the built-in under the cursor", explain_word),
        bind("A", "choose the architecture whose branches are live", change_architecture),
    ],
)
