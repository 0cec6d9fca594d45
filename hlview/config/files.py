"""Settings from the user's configuration file, the environment and a project's `.hlview.toml`."""

import os
from functools import cache

from hlview.base.settings import Settings
from hlview.base.user_folders import config_folder

PROJECT_FILE = ".hlview.toml"


def config_path() -> str:
    return os.path.join(config_folder(), "config.toml")


def load_settings() -> Settings:
    """The environment beats the file."""
    stored = _read(config_path(), is_of_project=False) if os.path.isfile(config_path()) else Settings()
    environment = {key: os.environ.get(f"HLVIEW_{key.upper()}") for key in ("theme", "pager")}
    return stored.but(**{key: value for key, value in environment.items() if value})


def settings_for(name: str, settings: Settings) -> Settings:
    """`settings` with what the nearest project file above `name` adds."""
    project = _project_settings(os.path.dirname(os.path.abspath(name or "-")))
    return merged(project, settings) if project else settings


def merged(weak: Settings, strong: Settings) -> Settings:
    return weak.but(**vars(strong)).but(
        defines=weak.defines + strong.defines,
        include=strong.include + weak.include,
        compiler_flags=weak.compiler_flags + strong.compiler_flags,
        words={**weak.words, **strong.words},
        languages={**weak.languages, **strong.languages},
    )


@cache
def _project_settings(folder: str) -> Settings | None:
    while not os.path.isfile(path := os.path.join(folder, PROJECT_FILE)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return _read(path, is_of_project=True)


def _read(path: str, is_of_project: bool) -> Settings:
    from hlview.config.keys import settings_in

    return settings_in(path, is_of_project)
