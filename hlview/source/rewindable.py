"""An input that can be read from its start again, even if it is a pipe."""

from __future__ import annotations

from collections.abc import Iterator

from hlview.base import terminal
from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.reader import Input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.source.reader import LanguageTraits

_SECONDS_FOR_MORE = 0.002


class Rewindable(Input):
    """What a pipe gives is kept for as long as `is_kept` says. A file is simply opened again."""

    def __init__(self, path: str, settings: Settings, language: LanguageTraits | None) -> None:
        super().__init__(path, settings.encoding, settings.file_name, language)
        self.move_off_stdin()
        self.is_kept = True
        self.has_ended = False
        self._error: InputError | None = None
        self._seen: list[str] = []
        self._rest: Iterator[str] | None = None

    def chunks(self) -> Iterator[str]:
        return super().chunks() if self.is_regular_file else self._from_the_start()

    def chunks_at_hand(self) -> Iterator[str]:
        """From the start, and only as far as needs no wait once there is some text."""
        has_text = False
        for count, chunk in enumerate(self.chunks(), 1):
            has_text |= bool(chunk)
            if chunk:
                yield chunk
            is_next_known = self.is_regular_file or count < len(self._seen) or self.has_ended
            if not is_next_known and (not chunk or (has_text and not self._has_more_ready())):
                return
        self.has_ended = True

    def is_still_written(self) -> bool:
        """Whether this is standard input from a pipe that its writer has not closed."""
        if self.path != "-" or self.has_ended or terminal.is_regular_file(self._descriptor):
            return False
        import select

        poll = select.poll()
        poll.register(self._descriptor, select.POLLHUP)
        return not poll.poll(0)

    def _has_more_ready(self) -> bool:
        return self.path == "-" and terminal.is_readable(self._descriptor, _SECONDS_FOR_MORE)

    def _from_the_start(self) -> Iterator[str]:
        self._rest = self._rest or super().chunks()
        yield from list(self._seen)
        if self._error:
            raise self._error
        try:
            for chunk in self._rest:
                if self.is_kept:
                    self._seen.append(chunk)
                yield chunk
        except InputError as error:
            self._error = error
            raise
        self.has_ended = True
