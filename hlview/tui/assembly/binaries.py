"""Shows a compiled file that is opened in the pager as the table of its kernels."""

from hlview.toolchain.opening import builds_of
from hlview.toolchain.watch import Watch
from hlview.tui.assembly.showing import in_background
from hlview.tui.assembly.table import kernel_table
from hlview.tui.model.assembly import KernelTable
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import Document
from hlview.tui.pager import Pager


def list_kernels(pager: Pager, buffer: Buffer) -> None:
    """Puts the table in the place of the buffer's document."""
    settings, path, columns = pager.settings, buffer.path, pager.view.width

    def work(watch: Watch) -> KernelTable:
        return kernel_table(path, builds_of(path, [], settings, watch), settings.block, columns)

    def then(table: KernelTable) -> None:
        buffer.replace_document(Document(table, settings, pager.notify))
        pager.problems.pop(path, None)

    in_background(pager, "reading its kernels", work, then)
