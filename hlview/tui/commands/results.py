"""Jumping to a place, and lists of places: they fill as results come, preview each, and can be stepped through."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from hlview.errors import InputError
from hlview.source.places import Place
from hlview.tui.commands.panes import leave_tree
from hlview.tui.features import Command, Feature, bind
from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import Task
from hlview.tui.model.pane import Spot
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

MOST_RESULTS = 200_000
# A look-up that ends within this time opens no list if it found nothing, or one sure answer.
_QUIET_SECONDS = 0.4
_MOST_SECONDS_AWAITED = 2.5
# Taken at full speed, a flood of results keeps every core busy, and a key takes twice as long.
_FLOOD, _BETWEEN_RESTS, _SECONDS_OF_REST = 5000, 100, 0.002


class Result(NamedTuple):
    """A row shows the place and then `styled`. Typing filters on `label`, or else on all that shows.

    Results of lower rank come first, and those of one rank in the order given. `details` show under the list.
    """

    place: Place
    styled: Styled
    label: str = ""
    rank: float = 0
    details: tuple[tuple[str, str], ...] = ()
    is_sure: bool = True  # If not, it is listed even when it is the only one.
    shows_place: bool = True


class _LastList:
    picker: Picker[Result] | None = None


def show_place(pager: Pager, place: Place) -> None:
    """Turns the focused pane to a place, without waiting and without a way back."""
    buffer = pager.buffer if place.path == pager.path else pager.buffer_for(place.path)
    pager.unvisited.pop(buffer.path, None)
    pager.show(buffer)
    if place.line:
        pager.pane.aim((place.line - 1, max(0, place.column - 1)), rows_above=pager.view.height // 3)


def jump(pager: Pager, place: Place, origin: Spot | None = None) -> Iterator[None]:
    """Goes to a place. Going back leads to `origin`, or else to here."""
    origin = origin or pager.spot()
    show_place(pager, place)
    pager.remember(origin)
    leave_tree(pager)
    yield from pager.until(lambda: not pager.pane.is_aiming)


def list_results(
    pager: Pager,
    title: str,
    find: Callable[[Job[Any]], Iterable[Result]],
    nothing: str = "nothing found",
    jumps_if_one: bool = False,
) -> Iterator[None]:
    """`find` runs in a thread. Once this has returned, `pager.mode` is the list, unless none was needed."""
    found: list[Choice[Result]] = []

    def work(job: Job[Any]) -> None:
        for result in find(job):
            found.append(choice_of(result))
            job.notify()
            if job.is_cancelled or len(found) >= MOST_RESULTS:
                return
            if len(found) > _FLOOD and len(found) % _BETWEEN_RESTS == 0:
                time.sleep(_SECONDS_OF_REST)

    last = pager.state(_LastList)
    if last.picker and last.picker.job:
        last.picker.job.cancel()
    job = pager.start(title, work)
    picker = list_of_places(pager, title)
    picker.job, picker.is_filling = job, True

    def is_worth_showing() -> bool:
        if pager.is_typed_ahead:  # Those keys were meant for the whole answer.
            return job.is_done or job.seconds > _MOST_SECONDS_AWAITED
        return job.is_done or len(found) > jumps_if_one or job.seconds > _QUIET_SECONDS

    try:
        yield from pager.until(is_worth_showing)
    except GeneratorExit:
        job.cancel()
        raise
    pager.mode = picker
    filling = _fill(pager, picker, job, found, nothing, jumps_if_one)
    if job.is_done:
        yield from filling
    else:
        pager.background.append(filling)


def _fill(
    pager: Pager, picker: Picker[Result], job: Job[Any], found: list[Choice[Result]], nothing: str, jumps_if_one: bool
) -> Iterator[None]:
    pager.update()
    while picker.is_filling:
        picker.is_filling, picker.is_open = job.is_running, pager.mode is picker and picker.is_open
        if new := found[len(picker.choices) :]:
            picker.add(new)
            keep_for_stepping(pager, picker)
        if picker.is_filling:
            yield
    if job.is_cancelled:
        return
    picker.is_open = picker.is_open and bool(found)
    job.result()
    if not found:
        raise InputError(nothing)
    if len(found) >= MOST_RESULTS:
        pager.say(f"only the first {MOST_RESULTS:,} are listed")
    if jumps_if_one and len(found) == 1 and found[0].value.is_sure and picker.is_open:
        yield from picker.press("enter") or ()


def choice_of(result: Result) -> Choice[Result]:
    place = result.place
    where = f"{os.path.basename(place.path)}:{place.line}"
    label = result.label or f"{where} {''.join([text for _, text in result.styled])}".replace("/", " ")
    return Choice(label, result, result.styled, None, result.rank, where * result.shows_place)


def keep_for_stepping(pager: Pager, picker: Picker[Result]) -> None:
    pager.state(_LastList).picker = picker


def list_of_places(pager: Pager, title: str, choices: Iterable[Choice[Result]] = ()) -> Picker[Result]:
    """It previews the chosen one, and Esc puts the pane back as it was."""
    origin, undo = pager.spot(), pager.undoer()

    def unmark() -> None:
        pager.buffer.tints.pop("result", None)

    def preview(result: Result) -> None:
        unmark()
        try:
            show_place(pager, result.place)
        except InputError as error:
            pager.say(str(error), is_error=True)
        else:
            pager.buffer.tints["result"] = (result.place.line - 1,)

    def accept(result: Result) -> Task:
        unmark()
        return jump(pager, result.place, origin)

    def restore() -> None:
        unmark()
        undo()

    picker = Picker[Result](title, choices, accept)
    picker.on_move, picker.on_cancel = preview, restore
    picker.details = lambda result: list(result.details)
    picker.hint = "type to filter · enter goes there, then ) and ( step · esc goes back"
    return picker


def _step(direction: int) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        picker = pager.state(_LastList).picker
        if picker is None or not picker.matches:
            raise InputError("there is no list to step through yet")
        picker.sift_the_rest()
        index = picker.index + direction * (count or 1)
        if index not in range(len(picker.matches)):
            raise InputError(f"{picker.title}: no {'more' if direction > 0 else 'earlier'}{' yet' * picker.is_filling}")
        picker.on_move = lambda _: None
        picker.move_to(index)
        yield from jump(pager, picker.matches[index].value.place)
        where = f"{pager.buffer.title}:{pager.view.cursor[0] + 1}"
        pager.say(f"{picker.title}: {index + 1}/{len(picker.matches)}{'+' * picker.is_filling} · {where}")

    return command


def go_back(pager: Pager, _: int) -> Task:
    while pager.jumps:
        if (spot := pager.jumps.pop()) != pager.spot():
            return pager.return_to(spot)
    pager.say("nowhere to go back to")
    return None


def _keep_sifting(pager: Pager) -> None:
    if isinstance(pager.mode, Picker) and pager.mode.is_sifting:
        pager.mode.sift()
        pager.notify()


FEATURE = Feature(
    "Moving",
    [
        bind("ctrl+o backspace", "go back", go_back),
        bind(")", "the next entry of the last list", _step(1)),
        bind("(", "the previous entry", _step(-1)),
    ],
    on_update=_keep_sifting,
)
