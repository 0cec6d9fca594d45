"""Where a line is after its file has been edited."""

from collections.abc import Sequence

from hlview.source.comparison import changes_between


def moved_line(old: Sequence[str], new: Sequence[str], number: int) -> tuple[int, bool]:
    """Its new number, and whether it is still the same; if not, the nearest place."""
    shift = 0
    for old_start, old_end, new_start, new_end in changes_between(old, new):
        if number <= old_start:
            break
        if number <= old_end:
            return max(1, min(new_start + number - old_start, new_end)), False
        shift = new_end - old_end
    return number + shift, True
