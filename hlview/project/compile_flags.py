"""The record of how a file is compiled."""

from hlview.structure.records import NamedTuple


class Flags(NamedTuple):
    """Folders are absolute. Only `dropped` and `program` hold text that nothing has checked."""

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
    # The compiler's path or name, only ever to find the files beside it.
    program: str = ""
    # What `-x` says.
    language: str = ""
    # The database that knows the file, and for a header the source whose flags it has.
    database: str = ""
    borrowed_from: str = ""
