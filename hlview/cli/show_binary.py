"""A file that is already compiled: its kernels, or with -k their instructions."""

from hlview.base.settings import Settings
from hlview.cli import print_assembly, print_resources


def run(subject: str, paths: list[str], settings: Settings) -> int:
    mode = print_assembly.run if settings.kernels else print_resources.run
    return mode("", paths, settings)
