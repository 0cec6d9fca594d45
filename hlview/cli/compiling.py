"""What the modes for compiled code share: progress, stopping, failures, and the document around their rows."""

import os
import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from hlview.base import terminal
from hlview.base.background import background
from hlview.base.output import OutputError, complain, write
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line, visible
from hlview.errors import InputError, UsageError
from hlview.render.choice import look_for
from hlview.render.markup import Markup
from hlview.toolchain.failures import CompileError
from hlview.toolchain.watch import Watch

_CLEAR_LINE = "\r\x1b[K"
_TICK_SECONDS = 0.25


class _Signalled(BaseException):
    pass


class Document:
    """Standard output, in the format that was asked for. Nothing is written until there is something to show."""

    def __init__(self, title: str, settings: Settings) -> None:
        self._title, self._settings = one_line(title), settings
        self._look = look_for(settings, background)
        self.markup = Markup(self._look)
        self._start = self._end = self._picture = ""
        self.is_empty = True
        if settings.format == "html":
            from hlview.render.export import HtmlFormat

            page = HtmlFormat(self._look, settings, has_headers=False)
            self.markup, self._start, self._end = page.markup, page.start(title), page.finish()

    def add(self, rows: Iterable[str]) -> None:
        text = self._start * self.is_empty + "".join(rows)
        self.is_empty = False
        if self._settings.format == "svg":
            self._picture += text
        else:
            write(text)

    def finish(self) -> None:
        if self._picture:
            from hlview.render.export import MOST_SVG_LINES, svg_of_screen

            if self._picture.count("\n") > MOST_SVG_LINES:
                raise UsageError(f"an SVG holds at most {MOST_SVG_LINES} lines; pick a kernel with -k")
            write(svg_of_screen(self._picture, self._title, self._look, self._settings.terminal_width))
        elif not self.is_empty:
            write(self._end)


def for_each_file(option: str, paths: list[str], settings: Settings, show: Callable[[str, Document], None]) -> int:
    """Reports a file that fails, and goes on. Returns the exit status."""
    if not paths:
        raise UsageError(f"{option} needs a file")
    document, status = Document(", ".join(paths[:3]), settings), 0
    for path in paths:
        try:
            show(path, document)
        except InputError as error:
            if isinstance(error, CompileError) and error.messages:
                write(visible(error.messages.rstrip()) + "\n", terminal.STDERR)
            complain(f"{path}: {error}")
            status = error.status
        except _Signalled as stop:
            return 128 + int(stop.args[0])
    document.finish()
    return status


@contextmanager
def watched(settings: Settings) -> Iterator[Watch]:
    """Shows what the tools are doing. They have a session of their own, so a signal to hlview must be passed on."""
    doing, has_ended, start = [""], Event(), time.monotonic()
    watch = Watch(settings.compile_timeout, doing.append)

    def show_progress() -> None:
        with suppress(OutputError):
            has_shown = False
            while not has_ended.wait(_TICK_SECONDS):
                if doing[-1]:
                    text = f"{one_line(doing[-1])} · {time.monotonic() - start:.0f} s"[-(terminal.size()[0] - 1) :]
                    write(_CLEAR_LINE + text, terminal.STDERR)
                    has_shown = True
            write(_CLEAR_LINE * has_shown, terminal.STDERR)

    def stop(number: int, _: object) -> None:
        raise _Signalled(number)

    ticker = Thread(target=show_progress, daemon=True)
    # Piped into less or fzf, the screen is theirs.
    owns_screen = os.isatty(terminal.STDOUT) or terminal.is_regular_file(terminal.STDOUT)
    if os.isatty(terminal.STDERR) and owns_screen and not terminal.is_dumb():
        ticker.start()
    ending = [
        each for each in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT) if signal.getsignal(each) == signal.SIG_DFL
    ]
    for each in ending:
        signal.signal(each, stop)
    try:
        yield watch
    finally:
        watch.cancel()
        for each in ending:
            signal.signal(each, signal.SIG_DFL)
        has_ended.set()
        if ticker.is_alive():
            ticker.join()
