"""Paths that tools give in full, as the user would type them."""

import os


def working_folder() -> str:
    """With a slash at its end. Nothing if it has been removed."""
    try:
        return os.path.join(os.getcwd(), "")
    except OSError:
        return ""


def short_path(path: str) -> str:
    return path.removeprefix(working_folder())


def with_short_paths(messages: str) -> str:
    import re

    folder = working_folder()
    return re.sub(rf'(?<![^\s"]){re.escape(folder)}', "", messages) if len(folder) > 1 else messages
