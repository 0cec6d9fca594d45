"""The lines of a diff that are no part of a hunk: commits, files' headers and the graph of `git log --graph`."""

import codecs

from hlview.base.patterns import pattern
from hlview.syntax.diff.line_codes import coded
from hlview.syntax.engine import kinds as k
from hlview.syntax.notes import NO_FILE, Commit, File, Note

HUNK_HEADER = pattern(r"(@@++) [ ] (?: -(\d{1,9}) (?:,(\d{1,9}))? [ ] )++ \+(\d{1,9}) (?:,(\d{1,9}))? [ ] \1")
COMMIT = pattern(r"( (?: [|/\\ ]*+ \* [-.|/\\ ]*+ )? ) (commit[ ]|From[ ])? ([\da-f]{7,64}) (?![^ \t])")
_START = r"""diff[ ]--(?:git|cc)[ ] | @@[ ]-\d | (?:\*[ ])? commit[ ][\da-f]{7,} [^\n]*+ \n [|\\ ]*+ (?:Author|Merge):
           | \*[ ] [^\n]*+ \n (?: [^\n]*+ \n ){0,400}? [|/\\ ]++ diff[ ]--(?:git|cc)[ ]"""
_GRAPH_BEFORE_DIFF = pattern(r"( [|/\\_ ]*+ ) (?<![ ]{5}) diff[ ]--(?:git|cc|combined)[ ]")
_INDEX = pattern(r"index[ ] ([\da-f]{4,64}) \.\. ([\da-f]{4,64})")
_DETAILS = ("index ", "new ", "old ", "deleted ", "similarity ", "dissimilarity ", "rename ", "copy ", "Binary ", "\\ ")


def starts_as_diff(head: str) -> bool:
    return pattern(_START).match(head) is not None


class Graph:
    """Takes the graph off the lines of each commit's diff."""

    def __init__(self) -> None:
        self._columns = ""

    def split(self, lines: list[str]) -> tuple[list[str], list[str]]:
        graphs = []
        for line in lines:
            graph = _GRAPH_BEFORE_DIFF.match(line) if "diff --" in line else None
            if graph and graph[1] != self._columns + " " * bool(self._columns):  # That would be a line of context.
                self._columns = graph[1]
            elif not line.startswith(self._columns) and line != self._columns.rstrip():
                self._columns = ""
            graphs.append(line[: len(self._columns)])
        return graphs, [line[len(graph) :] for graph, line in zip(graphs, lines, strict=True)]


class Headers:
    """Colours header lines, and notes the commits and files that they begin."""

    def __init__(self) -> None:
        self.notes: list[Note] = []
        self._file: File | None = None
        self._has_paths = False

    def file_for_hunk(self, index: int) -> File:
        self._has_paths = True
        return self._file or self._new_file(index)

    def read(self, line: str, index: int) -> str:
        """The line in `line_codes` form."""
        if line.startswith(("diff ", "Index: ")):
            self._read_command(line, self._new_file(index))
        elif line.startswith("--- "):
            file = self._file if self._file and not self._has_paths else self._new_file(index)
            file.old_path = _unquoted(line[4:])
        elif line.startswith("+++ "):
            (self._file or self._new_file(index)).new_path, self._has_paths = _unquoted(line[4:]), True
        elif line.startswith(_DETAILS):
            if self._file:
                _read_detail(line, self._file)
            return coded(k.COMMENT, line)
        elif commit := COMMIT.match(line):
            self.notes.append(Commit(index, commit[3]))
            self._file = None
            end = len(line) if commit[2] else commit.end()
            return (
                coded(k.TEXT, commit[1]) + coded(k.COMMIT_HEADER, line[commit.end(1) : end]) + coded(k.TEXT, line[end:])
            )
        else:
            return coded(k.TEXT, line)
        return coded(k.FILE_HEADER, line)

    def _new_file(self, index: int) -> File:
        self._file, self._has_paths = File(index), False
        self.notes.append(self._file)
        return self._file

    def _read_command(self, line: str, file: File) -> None:
        """A binary file, or a change of mode, has no other line with its path."""
        _, option, paths = (*line.split(" ", 2), "")[:3]
        file.is_from_git = option in ("--git", "--cc", "--combined")
        if option == "--git":
            file.new_path = _unquoted(paths[len(paths) // 2 + 1 :])
        elif file.is_from_git:
            file.new_path = "b/" + _unquoted(paths)


def _read_detail(line: str, file: File) -> None:
    if hashes := _INDEX.match(line):
        file.old_hash, file.new_hash = (each if each.strip("0") else "" for each in hashes.groups())
    elif line.startswith(("rename from ", "copy from ")):
        file.old_path = "a/" + _unquoted(line.partition(" from ")[2])
    elif line.startswith(("rename to ", "copy to ")):
        file.new_path = "b/" + _unquoted(line.partition(" to ")[2])
    elif line.startswith("new file "):
        file.old_path = NO_FILE
    elif line.startswith("deleted file "):
        file.old_path, file.new_path = file.new_path, NO_FILE


def _unquoted(path: str) -> str:
    """git quotes an odd path as C would. Other programs put a date after a tab."""
    path = path.partition("\t")[0]
    if not (len(path) > 1 and path[0] == path[-1] == '"'):
        return path
    escape = pattern(r"\\ (?: [0-3][0-7]{2} | [abfnrtv\\\"] )")
    as_bytes = path[1:-1].encode("utf-8", "replace").decode("latin-1")
    unescaped = escape.sub(lambda match: codecs.decode(match[0], "unicode_escape"), as_bytes)
    return unescaped.encode("latin-1").decode("utf-8", "replace")
