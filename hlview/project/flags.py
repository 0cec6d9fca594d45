"""The flags that a file is compiled with: a database's, then the project file's, then the options."""

import os
from contextlib import suppress
from typing import NamedTuple

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.project.commands import Command
from hlview.project.database import Database, database_at
from hlview.project.header_files import HeaderFiles, Report
from hlview.project.include_graph import files_reached
from hlview.project.roots import databases_in, folders_up_from, project_root
from hlview.structure.preprocessor.given import check_arch, name_of

# A header is looked for among the includes of this many sources, the nearest first.
MOST_LENDERS = 200
_SOURCES = (".cu", ".hip", ".c", ".cc", ".cpp", ".cxx", ".m", ".mm")


class Flags(NamedTuple):
    """Folders are absolute. Only `dropped` holds text that nothing has checked."""

    include: tuple[str, ...] = ()
    # The headers of `-include`.
    forced: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    archs: tuple[str, ...] = ()
    # Enumerated and numeric options, in nvcc's spelling: `-std=c++17`, `-O3`, `--use_fast_math`.
    options: tuple[str, ...] = ()
    # The database's other arguments.
    dropped: tuple[str, ...] = ()
    # `nvcc`, `clang` or `gcc`: a label, never a program to run.
    compiler: str = ""
    # What `-x` says.
    language: str = ""
    # The database that knows the file, and for a header the source whose flags it has.
    database: str = ""
    borrowed_from: str = ""


def flags_for(path: str, settings: Settings, report: Report | None = None) -> Flags:
    """A database that was named must be readable. One that was only found is reported, and left out."""
    settings = settings_for(path, settings)
    return _with_settings(_from_database(os.path.abspath(path), settings, report) if path else Flags(), settings)


def given_flags(path: str, settings: Settings) -> Flags:
    """With no database."""
    return _with_settings(Flags(), settings_for(path, settings))


def _with_settings(flags: Flags, settings: Settings) -> Flags:
    defines = {name_of(define): define for define in (*flags.defines, *settings.defines)}
    undefines = [name for name in flags.undefines if name not in defines] + list(settings.undefines)
    # The pager changes `arch` alone.
    archs = settings.archs if settings.arch in settings.archs else (settings.arch,) if settings.arch else ()
    return flags._replace(
        include=tuple(dict.fromkeys((*map(os.path.abspath, settings.include), *flags.include))),
        defines=tuple(define for name, define in defines.items() if name not in undefines),
        undefines=tuple(dict.fromkeys(undefines)),
        archs=tuple(map(check_arch, archs)) or flags.archs,
    )


def _from_database(path: str, settings: Settings, report: Report | None) -> Flags:
    root = project_root(path)
    databases = [database_at(settings.compile_commands)] if settings.compile_commands else []
    for found in () if databases else databases_in(root):
        try:
            databases.append(database_at(found))
        except InputError as error:
            if report:
                report(str(error))
            continue
        if databases[-1].source_named(path):
            break
    for database in databases:
        if source := database.source_named(path):
            return Flags(*database.command_for(source), database=database.path)
    for database in () if path.lower().endswith(_SOURCES) else databases:
        if lender := _lender(path, database, settings):
            return Flags(*lender[1], database=database.path, borrowed_from=lender[0])
    return Flags()


def _lender(header: str, database: Database, settings: Settings) -> tuple[str, Command] | None:
    """A source that includes `header`. Its namesake is tried first, and then those nearest to it."""
    stem, real = "/" + os.path.splitext(os.path.basename(header))[0], os.path.realpath(header)
    above = [folder + "/" for folder in folders_up_from(os.path.dirname(header))]

    def distance(source: str) -> tuple[bool, int, bool]:
        is_namesake = source.rpartition(".")[0].endswith(stem)
        return not is_namesake, -sum(map(source.startswith, above)), not source.endswith(_SOURCES[:2])

    finders: dict[tuple[str, ...], tuple[HeaderFiles, set[str]]] = {}
    for source in sorted(database.sources, key=distance)[:MOST_LENDERS]:
        command = database.command_for(source)
        folders = (*map(os.path.abspath, settings.include), *command.include)
        # What one source has reached in vain, the next need not go through again.
        files, seen = finders.setdefault(folders, (HeaderFiles(folders, header, settings.encoding), set()))
        with suppress(OSError):
            for path in files_reached([source, *filter(os.path.isabs, command.forced)], files, command.defines, seen):
                if os.path.basename(path) == os.path.basename(header) and os.path.realpath(path) == real:
                    return source, command
    return None
