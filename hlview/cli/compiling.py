"""What the modes for compiled code share: progress, stopping, failures, and the document around their rows."""

import signal
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event, Thread

from hlview.base import output, terminal
from hlview.base.background import background
from hlview.base.output import OutputError, complain
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line, visible
from hlview.cli.destination import Write, deliver
from hlview.cli.progress import Progress
from hlview.errors import InputError, UsageError
from hlview.render.assembly import with_short_paths
from hlview.render.choice import look_for
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.toolchain.failures import CompileError
from hlview.toolchain.watch import Watch

_ENDINGS = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_PIECE = 1 << 16
_TICK_SECONDS = 0.25


class Signalled(BaseException):
    def __init__(self, number: int) -> None:
        self.status = 128 + number


class _Coloured(Input):
    """Our own output, for the pager to read as it would another program's."""

    def __init__(self, title: str, text: str) -> None:
        super().__init__("-", name=title)
        self._data = text.encode()

    def _reads(self) -> Iterator[bytes]:
        yield from (self._data[start : start + _PIECE] for start in range(0, len(self._data), _PIECE))
        yield b""


class Document:
    """The output, in the format that was asked for. Nothing is written until there is something to show."""

    def __init__(self, title: str, settings: Settings, look: Look, write: Write) -> None:
        self._title, self._settings, self._look, self._write = one_line(title), settings, look, write
        self.markup = Markup(look)
        self._start = self._end = self._picture = ""
        self.is_empty = True
        if settings.format == "html":
            from hlview.render.export import HtmlFormat

            page = HtmlFormat(look, settings, has_headers=False)
            self.markup, self._start, self._end = page.markup, page.start(title), page.finish()

    def add(self, rows: Iterable[str]) -> None:
        text = self._start * self.is_empty + "".join(rows)
        self.is_empty = False
        if self._settings.format == "svg":
            self._picture += text
        else:
            self._write(text)

    def finish(self) -> None:
        if self._picture:
            from hlview.render.export import MOST_SVG_LINES, svg_of_screen

            if self._picture.count("\n") > MOST_SVG_LINES:
                raise UsageError(f"an SVG holds at most {MOST_SVG_LINES} lines; pick a kernel with -k")
            self._write(svg_of_screen(self._picture, self._title, self._look, self._settings.terminal_width))
        elif not self.is_empty:
            self._write(self._end)


def for_each_file(option: str, paths: list[str], settings: Settings, show: Callable[[str, Document], None]) -> int:
    """Reports a file that fails, and goes on. What does not fit the terminal is paged. Returns the exit status."""
    if not paths:
        raise UsageError(f"{option} needs a file")
    title = ", ".join(paths[:3])

    def print_to(look: Look, write: Write) -> int:
        document = Document(title, settings, look, write)
        status = max(_attempt(path, partial(show, path, document)) for path in paths)
        document.finish()
        return status

    def page() -> int:
        pieces: list[str] = []
        status = print_to(look_for(settings, background), pieces.append)
        text = "".join(pieces)
        is_wanted = settings.interactive or settings.paging == "always" or text.count("\n") >= terminal.size()[1]
        if not (text and is_wanted):
            output.write(text)
            return status
        from hlview.tui.launch import run_pager

        plain = settings.but(language="text", kernels=(), style=frozenset())
        return run_pager([Place(title)], [_Coloured(title, text)], plain) or status

    try:
        return deliver(settings, print_to, page)
    except Signalled as stop:
        return stop.status


def _attempt(path: str, action: Callable[[], object]) -> int:
    try:
        action()
    except InputError as error:
        if isinstance(error, CompileError) and error.messages:
            output.write(visible(with_short_paths(error.messages.rstrip())) + "\n", terminal.STDERR)
        complain(f"{path}: {error}")
        return error.status
    return 0


@contextmanager
def watched(settings: Settings) -> Iterator[Watch]:
    """Shows what the tools are doing. They have a session of their own, so a signal to hlview must be passed on."""
    doing, has_ended, start, progress = [""], Event(), time.monotonic(), Progress()
    watch = Watch(settings.compile_timeout, doing.append)

    def show_progress() -> None:
        with suppress(OutputError):
            while not has_ended.wait(_TICK_SECONDS):
                progress.show(f"{time.monotonic() - start:.0f} s {doing[-1]}")
            progress.clear()

    def stop(number: int, _: object) -> None:
        raise Signalled(number)

    ticker = Thread(target=show_progress, daemon=True)
    ticker.start()
    endings = [each for each in _ENDINGS if signal.getsignal(each) == signal.SIG_DFL]
    for each in endings:
        signal.signal(each, stop)
    try:
        yield watch
    finally:
        watch.cancel()
        for each in endings:
            signal.signal(each, signal.SIG_DFL)
        has_ended.set()
        ticker.join()
