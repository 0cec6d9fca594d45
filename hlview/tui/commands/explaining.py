"""Says what is under the cursor: a built-in, one of the project's names, or a conditional."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from itertools import islice, pairwise, starmap
from threading import Timer
from typing import TYPE_CHECKING, Any, NamedTuple

from hlview.errors import InputError
from hlview.render import layout
from hlview.render.look import Look
from hlview.structure.symbols import Symbol
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import runs
from hlview.tui.commands.found import name_from, scanned_to_cursor, subject_at
from hlview.tui.features import Feature, bind
from hlview.tui.model import words
from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import Reading
from hlview.tui.model.names import names_at, next_of_kinds
from hlview.tui.model.subject import Subject
from hlview.tui.model.text import Position, Styled
from hlview.tui.pager import Pager

if TYPE_CHECKING:
    from hlview.reference.explanation import Explanation

_BUILT_IN = k.kinds_of("gpu", "asm.instruction", "function.builtin", "function.api").translate(
    dict.fromkeys(map(ord, k.kinds_of("gpu.kernel")))
)
_OF_THE_LANGUAGE = _BUILT_IN + k.kinds_of("asm", "keyword", "type.builtin", "attribute", "constant")
_VARIABLES = k.NAME + k.SWIZZLE_LIKE + k.PARAMETER
_LINES_AROUND = 80  # That are read to tell the dialect of a kernel in a string.
# Once one definition has come, others are waited for this long.
_SECONDS_FOR_MORE = 0.3


class _Answer(NamedTuple):
    """Each paragraph is a style and prose, or a line of code and its kinds."""

    title: str
    paragraphs: list[tuple[str, str, bool]]


def explain_word(pager: Pager, _: int) -> Iterator[None]:
    kind = yield from scanned_to_cursor(pager)
    document, cursor = pager.document, pager.view.cursor
    if cursor[0] >= len(document.text):
        return
    line = document.text[cursor[0]]
    here = _built_in_at(pager, [cursor])
    # The cursor rests on a line's first word, so go on to the line's next built-in.
    later = _built_in_at(pager, next_of_kinds(document, cursor, _BUILT_IN))
    is_resting = not any(character.isalnum() for character in line[: cursor[1]])
    position, underlined = name_from(document, cursor), (words.word_span(line, cursor[1]) or (cursor[1], 0))[0]
    is_directive = line.lstrip(" +-\t").startswith("#") and document.scan.traits.has_directives
    unread: list[str] = []
    if here and kind in _OF_THE_LANGUAGE:
        found = [here]
    elif later and position[1] > underlined and not is_directive:
        found = [later]
    else:
        subject, on_directive = subject_at(pager, position), subject_at(pager) if is_directive else None
        own = yield from pager.wait_for(f"looking up {subject.name}", lambda job: _own(subject, on_directive, job))
        unread = subject.warnings[:1]
        found = [(cursor, own)] if own else [each for each in (here, later) if each][:1]
        if own and later and is_resting and kind in _VARIABLES:
            found.insert(0, later)
    if not found:
        name = words.word_at(document, position) or "this"
        raise InputError("; ".join([f"{name} is not a built-in, and has no definition here", *unread]))
    pager.view.cursor, first = found[0]
    more = [paragraph for _, each in found[1:] for paragraph in (("header", each.title, False), *each.paragraphs)]
    pager.mode = Reading(first.title, lambda width: _rows(first.paragraphs + more, width))


def _built_in_at(pager: Pager, positions: list[Position]) -> tuple[Position, _Answer] | None:
    from hlview.reference import explain, language_around

    document = pager.document
    for position in positions:
        index, offset = position
        names = names_at(document, position)
        span = words.word_span(document.text[index], offset)
        if span and k.unchanged(document.painted(index)[span[0]]) in _OF_THE_LANGUAGE:
            near = range(max(0, index - _LINES_AROUND), min(len(document.text), index + _LINES_AROUND))
            lines = [document.text[each] for each in near]
            names = [(name, language_around(language, lines)) for name, language in names] + names
        if found := next(filter(None, starmap(explain, names)), None):
            return position, _built_in(found)
    return None


def _built_in(found: list[Explanation]) -> _Answer:
    paragraphs = [
        (style, text, False)
        for each in found
        for style, text in (
            *(("function.builtin", line) for line in each.signature.splitlines()),
            ("", each.summary),
            *(("comment", counterpart) for counterpart in each.counterparts),
        )
    ]
    return _Answer(f"{found[0].name} ({', '.join(each.language for each in found)})", paragraphs)


def _own(subject: Subject, on_directive: Subject | None, job: Job[Any]) -> _Answer | None:
    from hlview.project.peek import condition_peek, definition_peek, macro_peek
    from hlview.render.snippets import snippet_lines

    view, place = subject.macro_view(), subject.place
    line = place.line if place and place.line <= len(view.lines) else 0
    peek = None
    if line and place:
        column = on_directive.place.column if on_directive and on_directive.place else place.column
        peek = condition_peek(view, line, column) or macro_peek(view, line, place.column)
    if not peek and (symbols := _first_definitions(subject, job)):
        peek = definition_peek(view, symbols, line)
    if not peek:
        return None
    paragraphs = []
    language = view.code_language(line) if subject.path else "cuda"
    for role, text in peek.parts:
        if role == "code":
            paragraphs += [(kinds, code, True) for code, kinds in snippet_lines(text, language, view.settings)]
        else:
            paragraphs.append(("gutter" if role == "place" else "", text, False))
    return _Answer(peek.title, paragraphs)


def _first_definitions(subject: Subject, job: Job[Any]) -> list[Symbol]:
    from hlview.project.definitions import definitions
    from hlview.project.peek import MOST_DEFINITIONS

    symbols: list[Symbol] = []
    timer = Timer(_SECONDS_FOR_MORE, subject.stop)
    try:
        for found in islice(subject.ask(definitions, subject.what, job), MOST_DEFINITIONS + 1):
            symbols.append(found.symbol)
            if len(symbols) == 1:
                timer.start()
    except InputError:  # There is no name here, though there may be a built-in.
        pass
    finally:
        timer.cancel()
        subject.stop()
    return symbols


def _rows(paragraphs: list[tuple[str, str, bool]], width: int) -> list[Styled]:
    rows: list[Styled] = []
    for style, text, is_code in paragraphs:
        if not is_code:
            rows += [[(style, row)] for row in textwrap.wrap(text, max(10, width), break_on_hyphens=False)]
            continue
        shown, kinds = layout.displayed(text, style, layout.TAB_WIDTH)
        starts, hang = layout.wrapped_between_words(shown, max(10, width - 2))
        for start, end in pairwise((*starts, len(shown))):
            pieces = [
                (" ".join(Look.names_for(kind)), piece) for kind, piece in runs(shown[start:end], kinds[start:end])
            ]
            rows.append([("", " " * (2 + hang * bool(start))), *pieces])
    return rows


FEATURE = Feature("Kernels", [bind("K", "explain a built-in, a name, a macro or an #if", explain_word)])
