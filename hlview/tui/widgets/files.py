"""The tree, or list, of files."""

from textual.strip import Strip

from hlview.tui.modes import first_visible
from hlview.tui.widgets.surface import Surface


class Files(Surface):
    DEFAULT_CSS = "Files { dock: left; width: 0; height: 1fr; }"

    def draw(self, width: int, height: int) -> list[Strip]:
        pager, tree = self.pager, self.pager.tree
        entries = tree.entries
        first = first_visible(tree.index, len(entries), height)
        rows = []
        for index, entry in enumerate(entries[first : first + height], first):
            marker = ("▾ " if tree.is_expanded(entry) else "▸ ") if entry.is_folder else "  " * bool(tree.folders)
            name = "header" if entry.path == pager.path else "function" if entry.is_folder else ""
            label = entry.label if tree.folders or len(entry.label) < width - 1 else "…" + entry.label[3 - width :]
            over = "panel.selected" if index == tree.index and tree.has_focus else ""
            rows.append(self.row([("gutter", " " + "  " * entry.depth + marker), (name, label)], width, "panel", over))
        if not entries:
            rows.append(self.row([("gutter", " no files" if tree.is_listed else " reading…")], width, "panel"))
        return rows + [self.row([], width, "panel")] * (height - len(rows))
