"""One run of the worker over a document's text, and what has come back from it."""

import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Thread

from hlview.base.helper_process import start_helper
from hlview.base.settings import Settings
from hlview.structure.fact_lists import Facts, News
from hlview.syntax.notes import Note
from hlview.tui.model.text import Findings


class Scan(Findings):
    facts: Facts

    def __init__(self, name: str, settings: Settings, chunks: Iterable[str], notify: Callable[[], None]) -> None:
        super().__init__(facts=Facts())
        self.is_done = self._is_closed = False
        self._notify = notify
        self._process = start_helper("hlview.tui.model.worker")
        Thread(target=self._feed, args=(name, settings, chunks), daemon=True).start()
        Thread(target=self._receive, daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        self._process.kill()

    def _feed(self, name: str, settings: Settings, chunks: Iterable[str]) -> None:
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as pipe:
            pickle.dump((name, settings), pipe)
            for chunk in chunks:
                pickle.dump(chunk, pipe)
                pipe.flush()
            pickle.dump(None, pipe)

    def _receive(self) -> None:
        assert self._process.stdout is not None
        with suppress(EOFError, pickle.UnpicklingError), self._process.stdout as pipe:
            while True:
                subject, *details = pickle.load(pipe)
                getattr(self, f"_on_{subject}")(*details)
                self._notify()
        if (status := self._process.wait()) and not self._is_closed:
            fate = "was killed" if status < 0 else "failed"
            self.error = f"the scanner {fate}, so colours and the outline are incomplete; R tries again"
        self.is_done = True
        self._notify()

    def _on_painted(self, language: str, title: str, painted: str) -> None:
        self.language, self.language_title = language, title
        self.painted.append(painted)

    def _on_notes(self, notes: list[Note]) -> None:
        self.notes += notes

    def _on_facts(self, news: News) -> None:
        self.facts.take(news)

    def _on_notice(self, notice: str) -> None:
        self.notice = self.notice or notice

    def _on_failed(self, reason: str) -> None:
        self.error = reason
