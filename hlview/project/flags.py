"""The flags that a file is compiled with: a database's, then the project file's, then the options."""

import os

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.project.compile_flags import Flags
from hlview.project.roots import databases_in, project_root
from hlview.structure.preprocessor.given import check_arch, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.project.header_files import Report


def flags_for(path: str, settings: Settings, report: "Report | None" = None) -> Flags:
    """A database that was named must be readable. One that was only found is reported, and left out."""
    settings = settings_for(path, settings)
    flags = Flags()
    if path and (settings.compile_commands or databases_in(project_root(path))):
        from hlview.project.entries import entry_for

        flags = entry_for(os.path.abspath(path), settings, report) or flags
    return _with_settings(flags, settings)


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
