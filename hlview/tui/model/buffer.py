"""One open input. Any number of panes may show it."""

from hlview.base.settings import LineRange
from hlview.source.reader import Input
from hlview.tui.model.annotated import Annotated
from hlview.tui.model.document import Document
from hlview.tui.model.lines import Lines
from hlview.tui.model.viewport import Viewport


class Buffer(Annotated):
    document: Document

    def __init__(self, path: str, document: Document) -> None:
        super().__init__(document, document.source.title)
        self.path = path
        # The only lines to show at first.
        self.ranges: tuple[LineRange, ...] = ()
        # The view that showed it last, for coming back to the same place.
        self.last_view: Viewport | None = None
        self.reported: set[str] = set()
        self.is_released = False
        # A feature that reads it while no pane shows it sets this, so that its text is never given up.
        self.is_kept = False

    @property
    def source(self) -> Input:
        return self.document.source

    def release(self) -> None:
        """Gives up a file's text and keeps the position."""
        self.document.close()
        self.document.text, self.document.scan.painted = Lines(), Lines()
        self.is_released = True

    def replace_document(self, document: Document) -> None:
        self.document.close()
        self.document, self.is_released = document, False
        self.reported.clear()
        self.notes.clear()
