"""An input's text as it arrives, and its scan. Threads fill it, and call `notify` when there is news."""

import os
from collections.abc import Callable, Iterator
from threading import Condition, Thread

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.source.reader import Input
from hlview.syntax.engine.kinds import TEXT
from hlview.tui.lines import Lines
from hlview.tui.scan import Scan

MOST_HELD = 1 << 28
# Input is read this far and no further until it is wanted: an endless pipe waits, and so does a large file
# while the screen is still being set up.
_LINES_AHEAD, _SIZE_AHEAD = 2000, 1 << 22
EVERYTHING = 1 << 62


class Document:
    def __init__(self, source: Input, settings: Settings, notify: Callable[[], None], follows: bool = False) -> None:
        self.source = source
        self.text = Lines()
        self.changes: dict[int, str] = {}
        self.error = ""
        self.is_loaded = False
        self.is_stalled = False  # A pipe with nothing more to give for now.
        self.is_followed = follows
        self.was_replaced = False
        self.is_file = source.is_regular_file
        self._notify = notify
        self._wanted = 0
        self._is_waiting = self._is_closed = False
        self._news = Condition()
        self.scan = self._new_scan(settings)
        source.keep_waiting = self._keep_following
        self._seen: os.stat_result | None = None
        Thread(target=self._load, args=(settings,), daemon=True).start()

    def painted(self, index: int) -> str:
        """The kinds of a line, which are plain until the scan gets there."""
        painted = self.scan.painted
        return painted[index] if index < len(painted) else TEXT * len(self.text[index])

    @property
    def is_scanned(self) -> bool:
        """Whether the scan has caught up with all the text that there is for now."""
        return self.scan.is_done or (self._is_waiting and len(self.scan.painted) >= len(self.text))

    def want(self, index: int) -> None:
        """Lets a pipe be read some way past this line, and a file to its end."""
        index = EVERYTHING if self.is_file else index
        if index != self._wanted:
            with self._news:
                self._wanted = index
                self._news.notify_all()

    def rescan(self, settings: Settings) -> None:
        self.scan.close()
        self.scan = self._new_scan(settings)

    def close(self) -> None:
        self.scan.close()
        with self._news:
            self._is_closed, self.is_followed = True, False
            self._news.notify_all()

    def _new_scan(self, settings: Settings) -> Scan:
        return Scan(self.source.name, settings_for(self.source.name, settings), self._chunks(), self._notify)

    def _chunks(self) -> Iterator[str]:
        """The text from its start, as the scanner wants it."""
        sent, has_flushed = 0, False
        while not self._is_closed:
            if sent < len(self.text.chunks):
                yield self.text.chunks[sent]
                sent, has_flushed = sent + 1, False
            elif self._is_waiting and not has_flushed:
                yield ""
                has_flushed = True
            else:
                with self._news:
                    if sent == len(self.text.chunks) and (has_flushed or not self._is_waiting) and not self._is_closed:
                        if self.is_loaded:
                            return
                        self._news.wait()

    def _load(self, settings: Settings) -> None:
        try:
            for chunk in self.source.chunks():
                if self.text.size + len(chunk) > MOST_HELD:
                    raise InputError(f"the pager holds at most {MOST_HELD >> 20} MB; --paging=never streams any size")
                if chunk or not self.is_stalled:
                    self._add(chunk)
                if self._is_closed:
                    return
        except InputError as error:
            self.error = str(error)
        except MemoryError:
            self.error = "out of memory; --paging=never streams any size"
        with self._news:
            self.is_loaded, self._is_waiting = True, False
            self._news.notify_all()
        self._notify()
        if settings.shows("changes"):
            from hlview.source.changes import changed_lines

            self.changes = changed_lines(self.source)
            self._notify()

    def _add(self, chunk: str) -> None:
        with self._news:
            self.text.append(chunk)
            self.is_stalled = not chunk
            self._is_waiting = not chunk or (self._is_far_ahead() and not self.is_file)
            self._news.notify_all()
            self._notify()
            self._news.wait_for(lambda: self._is_closed or not self._is_far_ahead())

    def _is_far_ahead(self) -> bool:
        return self.text.size > _SIZE_AHEAD and len(self.text) > self._wanted + _LINES_AHEAD

    def _keep_following(self) -> bool:
        if not self.is_followed or not self.is_file:
            return False
        try:
            now, before = os.stat(self.source.path), self._seen
        except OSError:
            return True  # It may be about to come back.
        self._seen = now
        self.was_replaced = before is not None and (now.st_size < before.st_size or now.st_ino != before.st_ino)
        return not self.was_replaced
