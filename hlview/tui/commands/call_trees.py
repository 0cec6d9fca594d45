"""What a function calls and what calls it, as a tree with a preview."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from hlview.errors import InputError
from hlview.render.outline_table import styles_of
from hlview.source.places import Place
from hlview.structure.excerpts import FEATURES
from hlview.syntax.engine import kinds as k
from hlview.tui.commands.found import ask_and_list, place_of, reference_result, scanned_to_cursor, subject_at
from hlview.tui.commands.outline import feature_choices
from hlview.tui.commands.results import Result
from hlview.tui.features import Feature, bind
from hlview.tui.model.picker import Picker
from hlview.tui.model.subject import Subject
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

if TYPE_CHECKING:
    from hlview.project.calls import Call

_FUNCTIONS = k.kinds_of("gpu.kernel", "function.definition") + k.CALL + k.METHOD_CALL + k.MACRO_CALL
_DEEPEST_INDENT = 12


def show_calls(pager: Pager, _: int) -> Iterator[None]:
    """Of the function that is named under the cursor, or else of the one around it."""
    kind = yield from scanned_to_cursor(pager)
    subject = subject_at(pager)
    if kind not in _FUNCTIONS:
        yield from pager.until(lambda: pager.document.is_scanned)
        around = pager.document.facts.function_at(pager.view.cursor[0] + 1)
        if around is None:
            raise InputError("the cursor is neither on a call nor in a function")
        subject = subject_at(pager, (around.line - 1, around.column - 1))
    yield from _tree(pager, subject, is_upwards=False)


def _tree(pager: Pager, subject: Subject, is_upwards: bool) -> Iterator[None]:
    from hlview.project.callers import callers
    from hlview.project.calls import callees

    lookup = callers if is_upwards else callees
    subject.lends_flags = not is_upwards
    calls: list[Call] = []

    def as_result(call: Call) -> Result:
        calls.append(call)
        return _result(call, is_upwards)

    title = f"{'Callers of' if is_upwards else 'Calls from'} {subject.name}"
    yield from ask_and_list(pager, subject, title, lookup, subject.what, as_result, f"no function {subject.name}")
    if not isinstance(picker := pager.mode, Picker):
        return

    def leave() -> Iterator[None]:
        picker.press("escape")
        yield from pager.follow_up or ()
        pager.stop_follow_up()

    def turn_round(_: Result) -> Iterator[None]:
        yield from leave()
        yield from _tree(pager, subject, not is_upwards)

    def list_lines(_: Result) -> Iterator[None]:
        yield from leave()
        _pick_feature(pager, subject)

    picker.live_keys |= {"tab": turn_round, "ctrl+x": list_lines}
    picker.hint = (
        f"tab {'callees' if is_upwards else 'callers'} · ctrl+x barriers and so on · enter goes there · esc back"
    )
    if not is_upwards:
        picker.details = lambda _: _totals(calls, picker.is_filling)
    # Those keys need an entry, so any that were typed ahead wait for the root.
    yield from pager.until(lambda: picker.matches or not picker.is_filling)


def _result(call: Call, is_upwards: bool) -> Result:
    from hlview.project.call_totals import facts_in_words, notes_on

    symbol = call.symbol
    place = Place(call.file, call.line) if is_upwards and call.depth else place_of(symbol)
    styled = [
        ("gutter", "│ " * min(call.depth, _DEEPEST_INDENT)),
        (styles_of(symbol.kind)[1], symbol.qualified if symbol.depth else symbol.name),
        ("gpu.sync", (facts := facts_in_words(symbol)) and f"  {facts}"),
        ("comment", (notes := notes_on(call)) and f"  ({notes})"),
        ("gutter", f"  {os.path.basename(place.path)}:{place.line}"),
    ]
    return Result(place, styled, label=symbol.name, shows_place=False)


def _totals(calls: list[Call], is_growing: bool) -> Styled:
    from hlview.project.call_totals import doubts_about, totals_in_words

    if not (calls := list(calls)):
        return []
    doubt = " so far" if is_growing else (doubts := doubts_about(calls)) and f" ({doubts})"
    return [("gpu.sync", f"With all that it calls: {totals_in_words(calls)}{doubt}")]


def _pick_feature(pager: Pager, subject: Subject) -> None:
    from hlview.project.call_lines import feature_lines

    subject.lends_flags = True

    def accept(feature: str) -> Iterator[None]:
        title, question = f"{feature} in {subject.name} and what it calls", (subject.what, (feature,))
        return ask_and_list(pager, subject, title, feature_lines, question, reference_result, f"no {title}")

    pager.mode = Picker("List the lines with", feature_choices(FEATURES), accept, beside=True)


FEATURE = Feature("The project", [bind("C", "the tree of calls; tab turns to the callers", show_calls)])
