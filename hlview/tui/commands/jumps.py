"""Jumps to definitions, launches, uses and included files, and searches of the whole project."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from hlview.errors import InputError
from hlview.project.roots import shown_path
from hlview.source.places import Place
from hlview.structure.symbols import Symbol, is_named, no_such_function
from hlview.syntax.engine import kinds as k
from hlview.tui.commands.found import (
    ask_and_list,
    name_from,
    place_of,
    reference_result,
    scanned_to_cursor,
    subject_at,
    symbol_result,
)
from hlview.tui.commands.outline import show_symbol
from hlview.tui.commands.results import Result, jump, list_results
from hlview.tui.features import Feature, bind
from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import Prompt, Task
from hlview.tui.model.picker import Picker
from hlview.tui.model.subject import Subject
from hlview.tui.pager import Pager

_KERNELS = k.LAUNCHED_KERNEL + k.DECLARED_KERNEL


def go_to_definition(pager: Pager, _: int) -> Iterator[None]:
    from hlview.project.definitions import definitions

    yield from scanned_to_cursor(pager)
    document, index = pager.document, pager.view.cursor[0]
    if index >= len(document.text):
        return
    if k.HEADER in document.painted(index) and not pager.buffer.place_of:
        yield from _open_included(pager, subject_at(pager))
        return
    subject, defined = _on_a_name(pager)
    if defined:  # There is nowhere to go but the other way.
        yield from (_launches if defined.kind == "kernel" else _uses)(pager, subject)
        return
    title, nothing = f"Definitions of {subject.name}", f"no definition of {subject.name}"
    yield from ask_and_list(
        pager,
        subject,
        title,
        definitions,
        subject.what,
        lambda found: symbol_result(*found),
        nothing,
        jumps_if_one=True,
    )


def _on_a_name(pager: Pager) -> tuple[Subject, Symbol | None]:
    """Also gives what is defined right there, if anything is."""
    position = name_from(pager.document, pager.view.cursor)
    subject = subject_at(pager, position)
    place = position[0] + 1, position[1] + 1
    symbols = (each for each in pager.document.facts.symbols if (each.line, each.column) == place)
    return subject, next((each for each in symbols if each.kind not in ("prototype", "launch")), None)


def _open_included(pager: Pager, subject: Subject) -> Iterator[None]:
    from hlview.project.includes import includes_of

    index = pager.view.cursor[0]
    text, painted = pager.document.text[index], pager.document.painted(index)
    header = text[painted.index(k.HEADER) + 1 : painted.rindex(k.HEADER)]
    yield from pager.until(lambda: pager.tree.is_listed)
    in_tree = [path for path in pager.tree.paths if ("/" + path).endswith("/" + header)]

    def find(_: Job[Any]) -> Iterator[Result]:
        includes = includes_of(subject.path, subject.settings, subject.text)
        paths = next((each.matches for each in includes if each.line == index + 1), None)
        return (Result(Place(path), [("", path)], shows_place=False) for path in map(shown_path, paths or in_tree))

    nothing = f"cannot find {header}; A takes -I and a folder to look in"
    yield from list_results(pager, f"Files named {header}", find, nothing, jumps_if_one=True)


def list_uses(pager: Pager, _: int) -> Iterator[None]:
    yield from scanned_to_cursor(pager)
    yield from _uses(pager, _on_a_name(pager)[0])


def _uses(pager: Pager, subject: Subject) -> Iterator[None]:
    from hlview.project.references import references

    title, nothing = f"Uses of {subject.name}", f"no uses of {subject.name}"
    return ask_and_list(pager, subject, title, references, subject.what, reference_result, nothing)


def go_to_launches(pager: Pager, _: int) -> Iterator[None]:
    kind = yield from scanned_to_cursor(pager)
    subject = subject_at(pager)
    if kind not in _KERNELS:
        yield from pager.until(lambda: pager.document.is_scanned)
        facts, number = pager.document.facts, pager.view.cursor[0] + 1
        kernels = [each for each in facts.symbols if each.kind in ("kernel", "launch")]
        if not any(each.name == subject.name for each in kernels):
            kernel = next((each for each in kernels if each.line == number), facts.function_at(number))
            if kernel is None or kernel not in kernels:
                raise InputError("the cursor is not in a kernel")
            subject = subject_at(pager, (kernel.line - 1, kernel.column - 1))
    yield from _launches(pager, subject)


def _launches(pager: Pager, subject: Subject) -> Iterator[None]:
    from hlview.project.launches import launches
    from hlview.project.references import Reference

    what, name = subject.what, subject.name
    roles: set[str] = set()

    def as_result(found: Reference) -> Result:
        roles.add(found.role)
        return reference_result(found, is_sure=found.role == "launch")

    def retitle(picker: Picker[Result]) -> Iterator[None]:
        while picker.is_filling and not roles:
            yield
        if "launch" not in roles:
            picker.title = f"No direct launch; uses of {name}"

    title, nothing = f"Launches of {name}", f"no launch or use of {name}"
    yield from ask_and_list(pager, subject, title, launches, what, as_result, nothing, jumps_if_one=True)
    if isinstance(pager.mode, Picker):
        pager.background.append(retitle(pager.mode))


def search_project(pager: Pager, _: int) -> None:
    from hlview.project.matches import matches

    subject = subject_at(pager)

    def accept(text: str) -> Task:
        pattern = text or subject.name
        title, nothing = f"Lines with {pattern}", f"not found: {pattern}"
        return ask_and_list(pager, subject, title, matches, pattern, reference_result, nothing) if pattern else None

    pager.mode = Prompt("search the project: ", pager.histories["search"], accept)


def go_to_function(pager: Pager, name: str) -> Iterator[None]:
    from hlview.project.definitions import definitions

    document = pager.document
    yield from pager.until(lambda: document.is_scanned and pager.tree.is_listed)
    if symbol := next((each for each in document.facts.outline() if is_named(each, name)), None):
        pager.remember()
    elif len(pager.tree.paths) > 1 or pager.tree.folders:
        subject, opened = subject_at(pager), set(map(os.path.abspath, pager.tree.paths))

        def find(job: Job[Any]) -> Symbol | None:
            symbols = (each.symbol for each in subject.ask(definitions, name, job))
            return next((each for each in symbols if each.is_function and os.path.abspath(each.file) in opened), None)

        if symbol := (yield from pager.wait_for(f"looking for {name}", find)):
            yield from jump(pager, place_of(symbol))
    if symbol is None:
        raise InputError(no_such_function(name, (function.name for function in document.facts.functions)))
    yield from pager.until_line(symbol.line + pager.view.height)
    show_symbol(pager, symbol)
    pager.buffer.marked += ((symbol.line, symbol.line),)


def _start(pager: Pager) -> Task:
    return go_to_function(pager, pager.settings.kernels[0]) if pager.settings.kernels else None


FEATURE = Feature(
    "The project",
    [
        bind("D ctrl+]", "go to the definition, or the included file", go_to_definition),
        bind("U", "list the uses of a name", list_uses),
        bind("L", "go to this kernel's launches", go_to_launches),
        bind(":g", "search every file", search_project),
    ],
    on_start=_start,
)
