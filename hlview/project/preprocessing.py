"""Sets the preprocessor up for a file of a project."""

import os

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import UsageError
from hlview.project.compile_flags import Flags
from hlview.project.flags import flags_for, given_flags
from hlview.project.header_files import HeaderFiles, Report
from hlview.project.include_graph import files_reached
from hlview.project.libraries import library_of
from hlview.project.roots import shown_path
from hlview.structure.preprocessor.compilers import Compiler, Target
from hlview.structure.preprocessor.finding import Headers, Library, Missing
from hlview.structure.preprocessor.following import Preprocessor
from hlview.structure.preprocessor.header_names import HeaderName
from hlview.structure.preprocessor.headers import Header
from hlview.structure.preprocessor.macros import unknown
from hlview.structure.preprocessor.postponing import PostponingPreprocessor
from hlview.structure.preprocessor.table import MacroTable
from hlview.syntax.languages.language import Toolkit
from hlview.syntax.languages.registry import language_named

_OF_ANY_LANGUAGE = (".h", ".inc", ".inl", "")
_PASSED_ON = r"(?<![\w-]) -[DU] [\s,]* (?: -X\w+ [ ] )? (\w+)"
# CMake's list of C++ modules is written only by the build, and defines nothing.
_UNREAD = r"(?: ^ | [\s,=] ) ( @ (?!\S+\.modmap) \S+ | --options-file | -optf | -include | -imacros ) (?![\w-])"


class _Unread:
    """For a sweep over many files, which has no time for their headers."""

    def open(self, name: HeaderName, includer: str, line: int) -> Header | Library | Missing:
        return (name.is_angled and library_of(name.path)) or Missing(f"{name.written} was not read")

    def has(self, name: HeaderName, includer: str) -> bool | None:
        return None

    def report(self, includer: str, line: int, why: str) -> None:
        pass


class Build:
    """How one file is compiled. With `use_database`, one that was only found makes the flags exact too."""

    def __init__(
        self,
        name: str,
        settings: Settings,
        headers: bool = True,
        use_database: bool = False,
        report: Report | None = None,
    ) -> None:
        self.path = os.path.abspath(name or "-")
        self._settings = settings_for(name, settings)
        self._reads_headers = headers
        self._report = report
        self._given = given_flags(name, settings)
        self.flags = flags_for(name, settings, report) if headers else self._given
        self.is_exact = settings.exact or bool(self.flags.database and (use_database or settings.compile_commands))
        if not headers:  # A database may add to the flags.
            self.is_exact = False
        elif report and settings.compile_commands and not self.is_exact:
            report(f"{shown_path(self.path)} is not in {settings.compile_commands}, so its flags are unknown")

    def header_files(self, flags: Flags | None = None) -> HeaderFiles:
        folders = (flags or self.flags).include
        return HeaderFiles(folders, self.path, self._settings.encoding, self.is_exact, self._report)

    def preprocessor(self, language: str, keeps_history: bool = False, only_dims: bool = False) -> Preprocessor:
        def for_strings() -> Preprocessor:
            """A kernel in a string is compiled as the program runs, so its host's build says nothing about it."""
            compiler = Compiler(Target(None, True, self._archs(self._given), self._settings.exact))
            kernels = Preprocessor(self.path, MacroTable(compiler, keeps_history), self._headers(self._given))
            kernels.take_flags(self._given.defines, self._given.undefines)
            return kernels

        flags = self.flags
        is_guess = not self._settings.language and os.path.splitext(self.path)[1].lower() in _OF_ANY_LANGUAGE
        toolkit, files = _toolkit_of(flags.language, language), self.header_files()
        target = Target(toolkit, is_guess, self._archs(flags), self.is_exact, flags.options)
        if flags.program and self.is_exact:
            from hlview.project.named_compiler import named_compiler, own_folders

            target, files.compilers_folders = target._replace(compiler=named_compiler(flags)), own_folders(flags)
        compiler = Compiler(target)
        headers = files if self._reads_headers else _Unread()
        kind = PostponingPreprocessor if only_dims else Preprocessor
        preprocessor = kind(self.path, MacroTable(compiler, keeps_history), headers, for_strings)
        preprocessor.take_flags(flags.defines, flags.undefines, f" in {os.path.basename(flags.database)}")
        _allow_for_dropped(preprocessor.table, flags)
        preprocessor.take_flags(self._given.defines, self._given.undefines)
        for forced in flags.forced:
            if os.path.realpath(forced) != os.path.realpath(self.path):
                preprocessor.include(HeaderName(f'"{forced}"', forced), 0)
        if flags.borrowed_from and isinstance(source := files.read(flags.borrowed_from), Header):
            preprocessor.allow_for(source, set(files_reached([self.path], files, flags.defines)))
        return preprocessor

    def _archs(self, flags: Flags) -> tuple[str, ...]:
        """Of several options the last counts. A database's architectures are all compiled for."""
        return flags.archs[-1:] if self._given.archs else flags.archs

    def _headers(self, flags: Flags) -> Headers:
        return self.header_files(flags) if self._reads_headers else _Unread()


def _toolkit_of(given_by_x: str, language: str) -> Toolkit:
    """`-x` may say that a C++ file is for a GPU."""
    try:
        if given_by_x and (toolkit := language_named(given_by_x).toolkit).forms:
            return toolkit
    except UsageError:
        pass
    return language_named(language).toolkit


def _allow_for_dropped(table: MacroTable, flags: Flags) -> None:
    """An argument that was not taken may still define macros, as in `-Xcompiler -DN`."""
    dropped = " ".join(flags.dropped)
    by_stream = ["CUDA_API_PER_THREAD_DEFAULT_STREAM"] * ("per-thread" in dropped)
    for name in pattern(_PASSED_ON).findall(dropped) + by_stream:
        table.assign(name, unknown(name, "the database gives it in a way that is not followed"))
    if unread := pattern(_UNREAD).search(dropped):
        table.lose_track(f"the database's {unread[1]} is not followed")
