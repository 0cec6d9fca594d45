"""`--list-languages`."""

from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.syntax.languages.registry import all_languages


def run(_subject: str, _paths: list[str], _settings: Settings) -> int:
    rows = all_languages()
    write(
        "".join(
            f"{language.name:<22} {language.title:<30} {' '.join(globs)}".rstrip() + "\n" for language, globs in rows
        )
    )
    return 0
