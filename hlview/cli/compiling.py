"""What the modes for compiled code share: the cache of their answers, failures, and the document around them.

An answer from the cache loads none of the modules that run tools, read their output or lay it out.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice

from hlview.base import output, terminal
from hlview.base.background import background
from hlview.base.output import complain
from hlview.base.settings import Settings
from hlview.base.stand_ins import one_line, visible
from hlview.cli.destination import Write, deliver
from hlview.errors import InputError, UsageError
from hlview.render.choice import look_for
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.source.short_paths import with_short_paths, working_folder
from hlview.toolchain import store
from hlview.toolchain.failures import CompileError
from hlview.toolchain.request import Request, requests_for

_ROWS_AT_ONCE = 4000
_WRITERS = ("hlview.syntax.", "hlview.render.", "hlview.cli.print_")


class Document:
    """The output, in the format that was asked for. Nothing is written until there is something to show."""

    def __init__(self, title: str, settings: Settings, look: Look, write: Write) -> None:
        self._title, self._settings, self._look, self._write = one_line(title), settings, look, write
        self.markup = Markup(look)
        self._start = self._end = self._heading = self._picture = ""
        self._is_empty = True
        if settings.format == "html":
            from hlview.render.export import HtmlFormat

            page = HtmlFormat(look, settings, has_headers=False)
            self.markup, self._start, self._end = page.markup, page.start(title), page.finish()

    def head(self, path: str) -> None:
        """Names the file that comes next, if it has anything to show."""
        self._heading = "\n" * (not self._is_empty) + self.markup.styled("header", one_line(path)) + "\n"

    def add(self, text: str) -> None:
        text = self._start * self._is_empty + self._heading + text
        self._is_empty, self._heading = False, ""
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
        elif not self._is_empty:
            self._write(self._end)


class Answer:
    """What is said of one file. Its text is shown as it comes, and kept if all that it depends on is known."""

    def __init__(self, path: str, requests: list[Request], document: Document) -> None:
        self.path, self.requests, self.markup = path, requests, document.markup
        self.notes: list[str] = []
        self._size = 0
        self._document = document
        self._pieces: list[str] = []
        self._stamps: dict[str, store.Stamp] | None = {}

    def depends_on(self, stamps: Iterable[Mapping[str, store.Stamp] | None]) -> None:
        """None stands for something that no stamp tells of. A file's first stamp counts."""
        for each in stamps:
            self._stamps = None if each is None or self._stamps is None else {**each, **self._stamps}

    def add_rows(self, rows: Iterable[str]) -> None:
        rows = iter(rows)
        while text := "".join(islice(rows, _ROWS_AT_ONCE)):
            self._document.add(text)
            self._size += len(text)
            self._pieces.append(text)
            if self._size > store.LARGEST_ENTRY:
                self._pieces, self._stamps = [], None

    def keep(self, key: object) -> None:
        if self._stamps:
            # The text also depends on the code that coloured it and laid it out.
            modules = [module for name, module in sys.modules.items() if name.startswith(_WRITERS)]
            code = {path: store.stamp(path) for module in modules if (path := module.__file__)}
            store.save(key, (self._pieces, self.notes), self._stamps | code)


class Question:
    """`key` is whatever an answer depends on but the file and the settings. `form` is that of any instructions."""

    def __init__(self, option: str, key: object, form: str, work_out: Callable[[Answer], None]) -> None:
        self._option, self._key, self._form, self._work_out = option, key, form, work_out

    def answer(self, paths: list[str], settings: Settings) -> int:
        """What does not fit the terminal is paged. Returns the exit status."""
        if not paths:
            raise UsageError(f"{self._option} needs a file")
        print_to = partial(self.print_to, paths, settings, len(paths) > 1)

        def page() -> int:
            pieces: list[str] = []
            status = print_to(look_for(settings, background), pieces.append)
            text = "".join(pieces)
            is_wanted = settings.interactive or settings.paging == "always" or text.count("\n") >= terminal.size()[1]
            if not (text and is_wanted):
                output.write(text)
                return status
            from hlview.cli.page_answer import page_answer

            return page_answer(", ".join(paths[:3]), text, settings) or status

        return deliver(settings, print_to, page)

    def print_to(self, paths: list[str], settings: Settings, names_files: bool, look: Look, write: Write) -> int:
        """Reports a file that fails, and goes on."""
        document, status = Document(", ".join(paths[:3]), settings, look, write), 0
        for path in paths:
            if names_files and settings.format != "json":
                document.head(path)
            try:
                self._show(path, settings, document)
            except InputError as error:
                status = max(status, _report(path, error))
        document.finish()
        return status

    def _show(self, path: str, settings: Settings, document: Document) -> None:
        requests, look = requests_for(path, settings, self._form), document.markup.look
        theme = look.theme and (look.theme.resolved(look.depth), look.depth)
        # The style is a set, with no fixed order, and these modes draw no decorations.
        chosen = vars(settings.but(style=None))
        key = self._option, self._key, self._form, path, working_folder(), requests, chosen, theme
        if kept := store.load(key):
            pieces, notes = kept
            for piece in pieces:
                document.add(piece)
        else:
            self._work_out(answer := Answer(path, requests, document))
            answer.keep(key)
            notes = answer.notes
        for note in dict.fromkeys(notes):
            complain(f"{path}: {note}")


def _report(path: str, error: InputError) -> int:
    if isinstance(error, CompileError) and error.messages:
        output.write(visible(with_short_paths(error.messages.rstrip())) + "\n", terminal.STDERR)
    complain(f"{path}: {error}")
    return error.status
