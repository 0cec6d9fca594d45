"""The files that can be opened, as a tree for a folder and as a list for named files."""

import os
from typing import NamedTuple


class Entry(NamedTuple):
    path: str
    label: str
    depth: int
    is_folder: bool


class FileTree:
    # What shows while there are no entries.
    no_files, not_yet = (Entry("-", "no files", 0, False),), (Entry("-", "reading…", 0, False),)

    def __init__(self, named: list[str], folders: list[str]) -> None:
        self.folders = folders
        self.paths = list(named)
        self.is_listed = not folders
        self.is_visible = self.has_focus = False
        self.index = 0
        self.entries: list[Entry] = []
        self._named = named
        self._within: dict[str, dict[str, bool]] = {}
        self._expanded = set(folders)
        self._rebuild()

    def list_files(self) -> None:
        """Walks the folders, which may take a while."""
        from hlview.source.folders import files_under

        paths = list(self._named)
        within: dict[str, dict[str, bool]] = {}
        for folder in self.folders:
            for path in files_under(folder):
                paths.append(path)
                child, is_folder = path, False
                while child != folder and child not in within.setdefault(parent := os.path.dirname(child) or ".", {}):
                    within[parent][child] = is_folder
                    child, is_folder = parent, True
        self.paths, self._within = paths, within
        self._rebuild()
        self.is_listed = True

    @property
    def chosen(self) -> Entry | None:
        return self.entries[self.index] if self.index < len(self.entries) else None

    def is_expanded(self, entry: Entry) -> bool:
        return entry.path in self._expanded

    def move_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self.entries) - 1))

    def move(self, rows: int) -> None:
        self.move_to(self.index + rows)

    def toggle(self, entry: Entry) -> None:
        self._expanded ^= {entry.path}
        self._rebuild()

    def go_up(self) -> None:
        """Closes the chosen folder, or else moves to the one around it."""
        if (entry := self.chosen) and self.is_expanded(entry):
            self.toggle(entry)
        elif entry:
            outer = (index for index in range(self.index, -1, -1) if self.entries[index].depth < entry.depth)
            self.index = next(outer, self.index)

    def reveal(self, path: str) -> None:
        folder, was_expanded = path, len(self._expanded)
        while (folder := os.path.dirname(folder)) in self._within and folder != "/":
            self._expanded.add(folder)
        if len(self._expanded) > was_expanded:
            self._rebuild()
        self.index = next((index for index, entry in enumerate(self.entries) if entry.path == path), self.index)

    def _rebuild(self) -> None:
        waiting = [Entry(folder, folder, 0, True) for folder in reversed(self.folders)]
        if len(waiting) == 1 and not self._named:
            waiting = self._children(self.folders[0], 0)
        entries = [Entry(path, path, 0, False) for path in self._named]
        while waiting:
            entries.append(entry := waiting.pop())
            if entry.is_folder and self.is_expanded(entry):
                waiting += self._children(entry.path, entry.depth + 1)
        self.entries = entries

    def _children(self, folder: str, depth: int) -> list[Entry]:
        """Folders first, and all in reverse."""
        children = sorted(self._within.get(folder, {}).items(), key=lambda child: (not child[1], child[0].lower()))
        return [Entry(path, os.path.basename(path), depth, is_folder) for path, is_folder in reversed(children)]
