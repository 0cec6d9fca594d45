"""What the commands that ask the project share: their subject, and the rows of their lists."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any

from hlview.render.layout import without_middle
from hlview.render.outline_table import styles_of
from hlview.source.places import Place
from hlview.structure.symbols import Symbol
from hlview.syntax.engine import kinds as k
from hlview.tui.commands.results import Result, list_results
from hlview.tui.model import words
from hlview.tui.model.jobs import Job
from hlview.tui.model.names import next_of_kinds
from hlview.tui.model.subject import Answer, Question, Subject
from hlview.tui.model.text import Position, Text
from hlview.tui.pager import Pager

if TYPE_CHECKING:
    from hlview.project.codebase import Codebase
    from hlview.project.references import Reference

_ROLE_STYLES = {"definition": "function.definition", "declaration": "function", "launch": "gpu.launch"}
_CONTEXT = 24
_LONGEST_FUNCTION = 22
_CALLS = k.kinds_of("gpu.kernel", "function.definition", "label") + k.CALL + k.METHOD_CALL + k.MACRO_CALL
_NAMES = k.NAME + k.CAPITALISED + k.SWIZZLE_LIKE + k.kinds_of("macro", "parameter", "member") + k.TYPE + k.DEFINED_TYPE
_NEVER_DEFINED = k.kinds_of(
    "keyword", "gpu.qualifier", "gpu.memory", "asm.instruction", "asm.modifier", "preprocessor", "punctuation"
)
# Other built-in types, such as `half`, a project may define for itself.
_KEYWORD_TYPES = "auto bool char double float int long short signed unsigned void".split()


def subject_at(pager: Pager, position: Position | None = None) -> Subject:
    """By default at the cursor."""
    return Subject(pager.buffer, position or pager.view.cursor, pager.settings, pager.tree)


def scanned_to_cursor(pager: Pager) -> Generator[None, None, str]:
    """Waits until the kinds of the cursor's line are known, and returns that of its word."""
    document, (index, offset) = pager.document, pager.view.cursor
    yield from pager.until(lambda: document.is_scanned or index < len(document.scan.painted))
    span = words.word_span(document.text[index], offset) if index < len(document.text) else None
    return k.unchanged(document.painted(index)[span[0]]) if span else k.TEXT


def ask_and_list(
    pager: Pager,
    subject: Subject,
    title: str,
    lookup: Callable[[Codebase, Question], Iterator[Answer]],
    question: Question,
    as_result: Callable[[Answer], Result],
    nothing: str,
    jumps_if_one: bool = False,
) -> Iterator[None]:
    """Lists what a look-up finds, and then says if it had to leave a file out."""
    jobs: list[Job[Any]] = []

    def find(job: Job[Any]) -> Iterator[Result]:
        jobs.append(job)
        return map(as_result, subject.ask(lookup, question, job))

    def warn() -> Iterator[None]:
        while any(job.is_running for job in jobs):
            yield
        if subject.warnings:
            pager.say(
                f"left out {subject.warnings[0]}"
                + f", and {len(subject.warnings) - 1} more" * (len(subject.warnings) > 1)
            )

    yield from list_results(pager, title, find, nothing, jumps_if_one)
    pager.background.append(warn())


def name_from(document: Text, position: Position) -> Position:
    """The cursor rests on a line's first word, so from a keyword this goes on to the line's next call, or name."""
    index, offset = position
    span = words.word_span(document.text[index], offset) if index < len(document.text) else None
    if span is None:
        return position
    start = index, span[0]
    kind, word = k.unchanged(document.painted(index)[span[0]]), document.text[index][slice(*span)]
    if kind not in _NEVER_DEFINED and word not in _KEYWORD_TYPES:
        return start
    later = next_of_kinds(document, start, _CALLS) or next_of_kinds(document, start, _NAMES)
    return later[0] if later else start


def place_of(symbol: Symbol) -> Place:
    return Place(symbol.file, symbol.line, symbol.column)


def symbol_result(symbol: Symbol, is_sure: bool = True, rank: float = 0) -> Result:
    kind_style, name_style = styles_of(symbol.kind)
    # A kernel that is a lambda is named after the function around it.
    is_local = symbol.kind in ("parameter", "template-parameter", "label") or (symbol.kind, symbol.scope) == (
        "kernel",
        symbol.name,
    )
    styled = [
        (kind_style, f"{symbol.kind} "),
        ("gutter", f"{symbol.scope}::" if symbol.scope and not is_local else ""),
        (name_style, symbol.name),
        ("inactive", " (dead)" * symbol.is_dead),
        ("comment", f"  {_after_name(symbol)}"),
    ]
    details = (("gutter", symbol.file), ("", symbol.signature))
    return Result(place_of(symbol), styled, rank=rank, details=details, is_sure=is_sure)


def _after_name(symbol: Symbol) -> str:
    """Overloads share all that comes before their parameters."""
    _, name, rest = symbol.signature.partition(symbol.name + "(")
    return "(" + rest if name else symbol.signature


def reference_result(reference: Reference, is_sure: bool = True) -> Result:
    text, start = reference.text.replace("\t", " "), reference.column - 1
    before = text[:start].lstrip()
    style = "inactive" if reference.is_dead else ""
    styled = [
        (_ROLE_STYLES.get(reference.role, "gutter"), "" if reference.role == "text" else f"{reference.role:<6} "),
        ("function", reference.function and f"{without_middle(reference.function, _LONGEST_FUNCTION)}  "),
        (style, before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:]),
        ("match", text[start : start + reference.length]),
        (style, text[start + reference.length :]),
    ]
    place = Place(reference.file, reference.line, reference.column)
    where = f"{reference.function}, in {reference.file}" if reference.function else reference.file
    label = f"{os.path.basename(reference.file)} {reference.role} {reference.function} {text}".replace("/", " ")
    return Result(place, styled, label, details=(("gutter", where),), is_sure=is_sure)
