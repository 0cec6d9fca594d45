"""Finding a symbol: the list shows this file's at once, and the project is searched for whatever is typed."""

import os
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from hlview.structure.symbols import Symbol
from hlview.tui.commands.found import name_from, subject_at, symbol_result
from hlview.tui.commands.results import Result, choice_of, keep_for_stepping, list_of_places
from hlview.tui.features import Feature, bind
from hlview.tui.model import words
from hlview.tui.model.jobs import Job
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.pager import Pager

_PAUSE_IN_TYPING = 0.15
# Beyond these, only a symbol of the very name is added, so that typing stays quick.
_MOST_FOUND = 5000


class _Finder:
    """With nothing typed, it looks for the name at the cursor: so a kernel's twins in other languages come first."""

    def __init__(self, pager: Pager) -> None:
        self._pager, self._subject = pager, subject_at(pager)
        name = words.word_at(pager.document, name_from(pager.document, pager.view.cursor))
        self._name_at_cursor = name if name.isidentifier() else ""
        symbols = pager.document.facts.outline() if pager.document.is_file else []
        self._own = [self._choice(each._replace(file=pager.path)) for each in symbols if each.kind != "launch"]
        self._typed_at = 0.0
        self.picker: Picker[Result] = list_of_places(pager, "Symbols", self._own)
        self.picker.hint = "type a few letters to search the project · enter goes there · esc goes back"
        self.picker.separator, self.picker.on_type = "::", self._note_typing

    def _choice(self, symbol: Symbol, twin_of: str = "") -> Choice[Result]:
        from hlview.project.symbol_finder import closeness

        _, kind, length, _ = closeness(symbol, "")
        group = 0 if symbol.name == self._name_at_cursor else 1 if twin_of else 2
        rank = ((group * 10 + kind) * 1000 + min(length, 999)) * 10
        # A twin need not have the letters that were typed, and must pass the list's filter all the same.
        label = f"{twin_of or symbol.scope}/{symbol.name}".replace("::", "/").lstrip("/")
        return choice_of(symbol_result(symbol, rank=rank + min(symbol.depth, 9))._replace(label=label))

    def _note_typing(self) -> None:
        self._typed_at = time.monotonic()
        self.ask_again()

    def ask_again(self) -> None:
        if not self.picker.is_filling:
            self._pager.background.append(self._keep_searching())
        self.picker.is_filling = self.picker.is_stale = True

    def _find(self, typed: str, found: list[Choice[Result]], job: Job[Any]) -> None:
        from hlview.project.symbol_finder import symbols_like
        from hlview.project.twins import is_twin

        query, ending = typed or self._name_at_cursor, os.path.splitext(self._pager.path)[1]
        for symbol in self._subject.ask(symbols_like, query, job):
            is_other = symbol.name != query and is_twin(symbol.name, query)
            is_abroad = is_other and symbol.is_function and not symbol.file.endswith(ending)
            if symbol.name == query or (len(found) < _MOST_FOUND and (typed or is_abroad or not query)):
                found.append(self._choice(symbol, query if is_other else ""))
                job.notify()
            elif not query:
                job.cancel()

    def _keep_searching(self) -> Iterator[None]:
        """A search makes way for the next as soon as the text changes."""
        while self.picker.is_open and self.picker.is_stale:
            if (pause := self._typed_at + _PAUSE_IN_TYPING - time.monotonic()) > 0:
                self._pager.notify_after(pause)
                yield
            else:
                yield from self._search()
        self.picker.is_filling = False

    def _search(self) -> Iterator[None]:
        picker, found = self.picker, list[Choice[Result]]()
        picker.keep_only_matches(and_these=self._own)
        listed, taken = set(map(_key, picker.choices)), 0
        job = self._pager.start("symbols", partial(self._find, picker.text, found), then=lambda _: None)
        picker.is_stale, picker.job = False, job
        while picker.is_open and not picker.is_stale:
            is_running, new = job.is_running, found[taken:]
            if new:
                taken += len(new)
                picker.add(choice for choice in new if _key(choice) not in listed)
            if not is_running:
                break
            yield
        job.cancel()


def _key(choice: Choice[Result]) -> tuple[str, int, str]:
    return os.path.abspath(choice.value.place.path), choice.value.place.line, choice.label.rpartition("/")[2]


def find_symbol(pager: Pager, _: int) -> None:
    finder = _Finder(pager)
    pager.mode = finder.picker
    keep_for_stepping(pager, finder.picker)
    finder.ask_again()


FEATURE = Feature("The project", [bind("T", "find a symbol", find_symbol)])
