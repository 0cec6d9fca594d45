"""One file as the preprocessor sees it, for questions about any of its lines."""

import re
from collections import deque
from collections.abc import Iterable
from functools import cached_property

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.project.header_files import Report
from hlview.project.preprocessing import Build
from hlview.source.reader import Input
from hlview.structure.preprocessor.branches import with_dead_branches_dimmed
from hlview.structure.preprocessor.expander import Lookup
from hlview.structure.preprocessor.headers import directives_in, without_comments
from hlview.structure.preprocessor.macros import Macro, Meaning
from hlview.structure.preprocessor.table import MacroTable
from hlview.structure.preprocessor.trace import Trace
from hlview.syntax.languages.detection import head_size, language_by_name, language_of
from hlview.syntax.languages.registry import language_named
from hlview.syntax.pipeline import Highlighter

_STRING_OF_MANY_LINES = re.compile(r'''R"|"""|\'\'\'|\\n[ \t]*#''')


class MacroView:
    """It reads the file's headers whether or not flags are given. `text` stands in for the file's own."""

    def __init__(
        self,
        path: str,
        settings: Settings,
        text: str | None = None,
        use_database: bool = False,
        report: Report | None = None,
    ) -> None:
        self.path = path
        self.settings = settings_for(path, settings)
        self.text = "".join(Input(path, settings.encoding).chunks()) if text is None else text
        self.lines = self.text.removesuffix("\n").split("\n")
        self.build = Build(path, settings, use_database=use_database, report=report)
        self.language = self._language()
        self._preprocessor = self.build.preprocessor(self.language, keeps_history=True)
        self.trace = self._preprocessor.trace = Trace()
        self._follow()

    def _language(self) -> str:
        if self.settings.language:
            return language_named(self.settings.language).name
        by_name = language_by_name(self.path, self.settings.languages)
        return language_of(by_name, self.text[: head_size(by_name)]).name

    def _follow(self) -> None:
        preprocessor = self._preprocessor
        if _STRING_OF_MANY_LINES.search(self.text):  # Only the scanner can tell whether it holds a kernel.
            settings = self.settings.but(language=self.language)
            highlighter = Highlighter(self.path, settings, lambda b: with_dead_branches_dimmed(b, lambda: preprocessor))
            deque(highlighter.spans([self.text]), maxlen=0)
        else:
            preprocessor.glance_at(self.text)
            for directive in directives_in(self.text):
                preprocessor.follow(*directive)

    @cached_property
    def code(self) -> list[str]:
        """The lines, with blanks for comments."""
        return without_comments(self.text).removesuffix("\n").split("\n")

    def check_line(self, line: int) -> None:
        if not 0 < line <= len(self.lines):
            raise InputError(f"{self.path}: there is no line {line}; the last is {len(self.lines)}")

    def extent(self, line: int) -> tuple[int, int]:
        """The first and last of the lines that backslashes join to this one."""
        first = last = line
        while first > 1 and self.code[first - 2].rstrip().endswith("\\"):
            first -= 1
        while last < len(self.code) and self.code[last - 1].rstrip().endswith("\\"):
            last += 1
        return first, last

    def meaning_at(self, name: str, line: int) -> Meaning:
        return self._table_at(line).meaning_of(name, line)

    def macro_at(self, name: str, line: int) -> Macro | None:
        """The definition that a compiler would most likely have there."""
        table = self._table_at(line)
        meaning = table.meaning_of(name, line)
        if isinstance(meaning.choices[0], Macro):
            return meaning.choices[0]
        # A name in capitals that is used at all is a macro, so the flags that define it are the likely ones.
        is_plainly_a_macro = name.isupper() and not table.compiler.is_exact and not table.compiler.may_define(name)
        return next(iter(meaning.macros), None) if is_plainly_a_macro else None

    def lookup_at(self, line: int) -> Lookup:
        """For the expander."""
        known: dict[str, Macro | None] = {}

        def lookup(name: str) -> Macro | None:
            if name not in known:
                known[name] = self.macro_at(name, line) if name[0].isalpha() or name[0] in "_$" else None
            return known[name]

        return lookup

    def switches(self, meanings: Iterable[Meaning]) -> list[str]:
        """The macros to give with `-D` or `-U`, and perhaps `--arch`, that would settle those meanings."""
        return self._preprocessor.table.switches({name for meaning in meanings for name in meaning.deciders})

    def code_language(self, line: int) -> str:
        """The file's language, or one that suits a kernel in its strings."""
        return self.language if self._table_at(line) is self._preprocessor.table else "cuda"

    def _table_at(self, line: int) -> MacroTable:
        kernels = self._preprocessor.in_strings
        if kernels and any(first < line <= last for first, last in kernels.string_lines):
            return kernels.table
        return self._preprocessor.table
