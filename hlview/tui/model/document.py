"""An input's text as it arrives, and its scan. Threads fill it, and call `notify` when there is news."""

from collections.abc import Callable, Iterator
from threading import Condition, Thread

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.source.reader import Input, TextInput
from hlview.structure.fact_lists import Facts
from hlview.tui.model.scan import Scan
from hlview.tui.model.text import Findings, Text
from hlview.tui.model.watch import Watch

MOST_HELD = 1 << 28
# Input is read this far and no further until it is wanted: an endless pipe waits, and so does a large file
# while the screen is still being set up.
_LINES_AHEAD, _SIZE_AHEAD = 2000, 1 << 22
EVERYTHING = 1 << 62


class GivenText(TextInput):
    """Text that hlview has made, and no file. With `findings`, it needs no scan."""

    def __init__(self, title: str, text: str, language: str | None = None, findings: Findings | None = None) -> None:
        super().__init__(text, title)
        self.language, self.findings = language, findings


class Document(Text):
    across: "Document | None" = None  # One whose rows run beside this one's, as a diff's other side does.

    def __init__(self, source: Input, settings: Settings, notify: Callable[[], None], follows: bool = False) -> None:
        is_given = isinstance(source, GivenText)
        super().__init__(source.text if isinstance(source, GivenText) else "", is_loaded=is_given)
        self.source = source
        self.error = ""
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
        self._watch: Watch | None = None
        if not is_given:
            Thread(target=self._load, args=(settings,), daemon=True).start()

    @property
    def facts(self) -> Facts:
        return self.scan.facts or Facts()

    def has_line(self, index: int) -> bool:
        """Whether that line has been read, or waiting for it is no use."""
        return index < len(self.text) or self.is_loaded or self.is_stalled

    @property
    def is_scanned(self) -> bool:
        """Whether the scan has caught up with all the text that there is for now."""
        return self.scan.is_done or (self._is_waiting and len(self.scan.painted) >= len(self.text))

    def want(self, index: int) -> None:
        """Lets a pipe be read some way past this line, and a file to its end."""
        index = EVERYTHING if self.is_file else index
        if index > self._wanted:
            with self._news:
                self._wanted = index
                self._news.notify_all()

    def forget_wants(self) -> None:
        """Whoever still wants more of a pipe will say so again."""
        if not self.is_file:
            self._wanted = 0

    def rescan(self, settings: Settings) -> None:
        self.scan.close()
        self.scan = self._new_scan(settings)

    def close(self) -> None:
        self.scan.close()
        with self._news:
            self._is_closed, self.is_followed = True, False
            self._news.notify_all()

    def _new_scan(self, settings: Settings) -> Findings:
        source = self.source
        if isinstance(source, GivenText):
            return source.findings or Scan(
                source.name, settings.but(language=source.language), self._chunks(), self._notify
            )
        return Scan(source.name, settings_for(source.name, settings), self._chunks(), self._notify)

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
        self._watch = Watch(self.source.path) if self.is_followed else None
        try:
            for chunk in self.source.chunks():
                if chunk and self.is_stalled and self._was_written_anew():
                    break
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
        self._notify()  # It may hold this thread back for a moment, so the lock must be free.
        with self._news:
            self._news.wait_for(lambda: self._is_closed or not self._is_far_ahead())

    def _is_far_ahead(self) -> bool:
        return self.text.size > _SIZE_AHEAD and len(self.text) > self._wanted + _LINES_AHEAD

    def _keep_following(self) -> bool:
        return self.is_followed and self.is_file and not self._was_written_anew()

    def _was_written_anew(self) -> bool:
        self.was_replaced = self.was_replaced or (self._watch is not None and not self._watch.has_only_grown())
        return self.was_replaced
