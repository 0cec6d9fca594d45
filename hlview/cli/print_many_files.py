"""Prints many small files on every core."""

from collections.abc import Callable, Iterator

from hlview.base.output import write_bytes
from hlview.errors import InputError
from hlview.project.parallel import in_order
from hlview.source.each_input import for_each
from hlview.source.reader import Input

_MOST_AHEAD = 16


def print_many_files(inputs: list[Input], output_of: Callable[[Input], Iterator[str]]) -> int:
    """Faults are reported in the order of the files, as one process would. Returns the exit status."""

    def printed(index: int) -> tuple[bytes, InputError | None, bool]:
        pieces, fault = [], None
        try:
            for piece in output_of(inputs[index]):
                pieces.append(piece.encode())
        except InputError as error:
            fault = error
        return b"".join(pieces), fault, inputs[index].had_bad_bytes

    def show(source: Input) -> None:
        data, fault, source.had_bad_bytes = next(waiting)
        write_bytes(data)
        if fault:
            raise fault

    waiting = in_order(printed, range(len(inputs)), most_ahead=_MOST_AHEAD)
    status = for_each(inputs, show)
    next(waiting, None)  # Dismisses the workers.
    return status
