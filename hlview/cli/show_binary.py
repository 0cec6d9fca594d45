"""A file that is already compiled: its kernels, or with -k their instructions."""

from hlview.base.settings import Settings
from hlview.cli import print_assembly, print_resources


def run(subject: str, paths: list[str], settings: Settings) -> int:
    return (print_assembly if settings.kernels else print_resources).run("", paths, settings)
