"""Reads the files in `descriptions/`, each of which is named after its language.

An entry is a line of names, then indented lines: the summary, and fields that start with `use:` (the signature),
`twin:` (one counterpart, beyond those of `counterparts.txt`) or `takes:` (the tables of modifiers that an instruction
accepts).

A table gives the parts from which families are spelt. Its heading names the columns, and `-` spells an absent part:

    [rounding] way
    rn | to nearest even

    __fadd_<rounding>
        Adds x and y, rounding <rounding.way>.

`<from:table>` lets a name use a table twice, `<name>` is the whole name, and `*` matches any letters. A table whose
only row is `-` holds sentences that any entry may use.
The first entry that fits a name wins, and plain names come before families.
"""

import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache, cached_property

from hlview.reference.explanation import SEPARATOR, Explanation

Row = dict[str, str]
Table = dict[str, Row]

_FOLDER = os.path.dirname(__file__)
_LABELS = ("use: ", "twin: ", "takes: ")
_SLOT = re.compile(r"<(?:(\w+):)?(\w+)>")
_CELL_BORDER = re.compile(r"(?<= )\|(?= |$)")
_PLACEHOLDER = re.compile(r"<[\w.]+>")


class Tables(Mapping[str, Table]):
    """Each is read from its lines when it is first wanted, since a look-up needs only a few."""

    def __init__(self, lines: dict[str, list[str]]) -> None:
        self.lines = lines
        self._read: dict[str, Table] = {}

    def __getitem__(self, name: str) -> Table:
        if name not in self._read:
            heading, *rows = self.lines[name]
            cells = ([cell.strip() for cell in _CELL_BORDER.split(row)] for row in rows)
            columns = heading.split()[1:]
            self._read[name] = {
                "" if key == "-" else key: dict(zip(columns, rest, strict=True)) for key, *rest in cells
            }
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.lines)

    def __len__(self) -> int:
        return len(self.lines)

    def add(self, lines: list[str]) -> None:
        name = lines[0].split()[0].strip("[]")
        assert name not in self.lines, name
        self.lines[name] = lines


class Entry:
    """Keeps its indented lines as they are, since a look-up reads only a few entries."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.lines: list[str] = []

    def field(self, label: str) -> list[str]:
        start = label + ": "
        return [line.removeprefix(start) for line in map(str.strip, self.lines) if line.startswith(start)]

    @property
    def takes(self) -> list[str]:
        return " ".join(self.field("takes")).split()

    def explain(self, name: str, parts: Row) -> Explanation:
        values = {"<name>": name, **parts}

        def fill(lines: list[str]) -> str:
            text = _PLACEHOLDER.sub(lambda slot: values.get(slot[0], _shared(slot[0])), " ".join(lines))
            return " ".join(text.split())

        # An empty cell means that this member of the family has no such counterpart.
        twins = [twin for twin in self.field("twin") if all(values.get(slot) != "" for slot in _cells_in(twin))]
        summary = [line for line in self.lines if not line.lstrip().startswith(_LABELS)]
        return Explanation(name, self.language, fill(self.field("use")), fill(summary), fill([SEPARATOR.join(twins)]))


def _shared(placeholder: str) -> str:
    table, _, column = placeholder.strip("<>").partition(".")
    return catalog().tables.get(table, {}).get("", {}).get(column, placeholder)


def _cells_in(template: str) -> list[str]:
    return [slot for slot in _PLACEHOLDER.findall(template) if "." in slot]


class Family:
    def __init__(self, pattern: str, entry: Entry) -> None:
        self.pattern = pattern
        self.entry = entry

    @cached_property
    def _tables(self) -> dict[str, Table]:
        return {alias or table: catalog().tables[table] for alias, table in _SLOT.findall(self.pattern)}

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        def choices(slot: re.Match[str]) -> str:
            alias = slot[1] or slot[2]
            return f"(?P<{alias}>{'|'.join(self._tables[alias])})"

        return re.compile(_SLOT.sub(choices, self.pattern.replace(".", r"\.").replace("*", r"\w*")))

    def _may_hold(self, name: str) -> bool:
        """Judges by the start alone, which spares compiling most patterns."""
        start = self.pattern.partition("<")[0].partition("*")[0]
        if not name.startswith(start):
            return False
        slot = _SLOT.match(self.pattern, len(start))
        return not slot or name.startswith(tuple(catalog().tables[slot[2]]), len(start))

    def parts_of(self, name: str) -> Row | None:
        """What each placeholder stands for in `name`, or None if it is not of this family."""
        match = self._may_hold(name) and self._regex.fullmatch(name)
        if not match:
            return None
        parts = {}
        for alias, spelling in match.groupdict().items():
            parts[f"<{alias}>"] = spelling
            parts.update({f"<{alias}.{column}>": cell for column, cell in self._tables[alias][spelling].items()})
        return parts


class Catalog:
    def __init__(self) -> None:
        self.tables = Tables({})
        self.entries: dict[str, dict[str, Entry]] = {}
        self.families: dict[str, list[Family]] = {}

    def describe(self, name: str, language: str) -> Explanation | None:
        """Families fit loosely, so whether the name exists is for the caller to check."""
        entry, parts = self._match(name, language)
        return entry.explain(name, parts) if entry else None

    def entry_for(self, name: str, language: str) -> Entry | None:
        return self._match(name, language)[0]

    def _match(self, name: str, language: str) -> tuple[Entry | None, Row]:
        if entry := self.entries[language].get(name):
            return entry, {}
        for family in self.families[language]:
            if (parts := family.parts_of(name)) is not None:
                return family.entry, parts
        return None, {}

    def add_entries(self, language: str, lines: list[str]) -> None:
        entry = Entry(language)
        entries, families = self.entries.setdefault(language, {}), self.families.setdefault(language, [])
        for line in lines:
            if line[0] == " ":
                entry.lines.append(line)
                continue
            if entry.lines:
                entry = Entry(language)
            for name in line.split():
                if "*" in name or ("<" in name and name != "<<<"):
                    families.append(Family(name, entry))
                else:
                    entries[name] = entry


def fits(name: str, glob: str) -> bool:
    """Looks at both ends first, since compiling every pattern would cost more than all the rest of a look-up."""
    start, end = re.split(r"[*?[]", glob, maxsplit=1)[0], re.split(r"[]*?]", glob)[-1]
    return name.startswith(start) and name.endswith(end) and fnmatchcase(name, glob)


def files_in(folder: str) -> list[str]:
    return sorted(os.listdir(os.path.join(_FOLDER, folder)))


def paragraphs_in(name: str) -> list[list[str]]:
    """Those of one of the help's files, less comments."""
    with open(os.path.join(_FOLDER, name), encoding="utf-8") as file:
        paragraphs = (paragraph.split("\n") for paragraph in file.read().split("\n\n"))
    return [kept for lines in paragraphs if (kept := [line for line in lines if line and line[0] != "#"])]


@cache
def catalog() -> Catalog:
    result = Catalog()
    for name in files_in("descriptions"):
        for lines in paragraphs_in("descriptions/" + name):
            if lines[0].startswith("["):
                result.tables.add(lines)
            else:
                result.add_entries(name.partition("-")[0], lines)
    return result
