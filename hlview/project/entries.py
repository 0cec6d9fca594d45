"""Finds a file's entry in a database; or, for a header, that of a source which includes it."""

import os
from contextlib import suppress

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.compile_flags import Flags
from hlview.project.database import Database, database_at
from hlview.project.header_files import HeaderFiles, Report
from hlview.project.include_graph import files_reached
from hlview.project.roots import COMPILED_ALONE, databases_in, folders_up_from, project_root

# A header is looked for among the includes of this many sources, the nearest first.
MOST_LENDERS = 200


def entry_for(path: str, settings: Settings, report: Report | None) -> Flags | None:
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
            return database.command_for(source)._replace(database=database.path)
    for database in () if path.lower().endswith(COMPILED_ALONE) else databases:
        if flags := _borrowed(path, database, settings):
            return flags
    return None


def _borrowed(header: str, database: Database, settings: Settings) -> Flags | None:
    """The flags of a source that includes `header`. Its namesake is tried first, and then those nearest to it."""
    stem, real = "/" + os.path.splitext(os.path.basename(header))[0], os.path.realpath(header)
    above = [folder + "/" for folder in folders_up_from(os.path.dirname(header))]

    def distance(source: str) -> tuple[bool, int, bool]:
        is_namesake = source.rpartition(".")[0].endswith(stem)
        return not is_namesake, -sum(map(source.startswith, above)), not source.endswith(COMPILED_ALONE[:2])

    finders: dict[tuple[str, ...], tuple[HeaderFiles, set[str]]] = {}
    for source in sorted(database.sources, key=distance)[:MOST_LENDERS]:
        command = database.command_for(source)
        folders = (*map(os.path.abspath, settings.include), *command.include)
        # What one source has reached in vain, the next need not go through again.
        files, seen = finders.setdefault(folders, (HeaderFiles(folders, header, settings.encoding), set()))
        with suppress(OSError):
            for path in files_reached([source, *filter(os.path.isabs, command.forced)], files, command.defines, seen):
                if os.path.basename(path) == os.path.basename(header) and os.path.realpath(path) == real:
                    return command._replace(database=database.path, borrowed_from=source)
    return None
