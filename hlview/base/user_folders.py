"""Where the user's configuration and caches are, by the XDG Base Directory Specification."""

import os


def config_folder(program: str = "hlview") -> str:
    return os.path.join(_base("XDG_CONFIG_HOME", "~/.config"), program)


def cache_folder() -> str:
    return os.path.join(_base("XDG_CACHE_HOME", "~/.cache"), "hlview")


def _base(variable: str, usual: str) -> str:
    # A relative path would lie in whatever project is being viewed, and the specification calls it invalid.
    named = os.environ.get(variable, "")
    return named if os.path.isabs(named) else os.path.expanduser(usual)
