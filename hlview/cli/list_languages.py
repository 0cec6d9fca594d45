"""`--list-languages`."""

from hlview.base.output import write
from hlview.base.settings import Settings
from hlview.syntax.foreign.lexers import foreign_languages
from hlview.syntax.languages.registry import OWN_LANGUAGES, language_named


def run(_subject: str, _paths: list[str], _settings: Settings) -> int:
    own = [(language, [f"*.{extension}" for extension in language.extensions]) for language in OWN_LANGUAGES]
    others = sorted(foreign_languages(), key=lambda language: language.name)
    rows = own + [(language, language.extensions) for language in others if language_named(language.name) is language]
    write(
        "".join(
            f"{language.name:<22} {language.title:<30} {' '.join(globs)}".rstrip() + "\n" for language, globs in rows
        )
    )
    return 0
