"""The spellings of each PTX instruction that ptxas accepts, with their operands and architectures.

`forms/ptx.txt` is written by `tests/generators/ptx_forms.py`. Each paragraph starts with opcodes and operands. Each of
its other lines is a variant: slots for modifiers, where `a|b` is a choice and `{a}` may be left out, then targets.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache

from hlview.reference.catalog import paragraphs_in
from hlview.structure.records import NamedTuple

ABSENT = ""
FORMS_FILE = "forms/ptx.txt"

Slot = tuple[str, ...]


class Variant(NamedTuple):
    slots: tuple[Slot, ...]
    targets: str  # "80" is that and later, "30-62" a range, and "90a 100f" just those.


class Form(NamedTuple):
    opcode: str
    operands: str
    variants: list[Variant]


class Fit(NamedTuple):
    """A form that some modifiers may belong to."""

    form: Form
    slots: list[Slot]  # What each slot may hold, given those modifiers.
    targets: set[str]
    is_whole: bool


def slots_in(text: str) -> tuple[Slot, ...]:
    return tuple(
        (ABSENT, *slot[1:-1].split("|")) if slot.startswith("{") else tuple(slot.split("|"))
        for slot in text.split(".")[1:]
    )


@cache
def _paragraphs() -> dict[str, list[tuple[str, list[str]]]]:
    by_opcode: dict[str, list[tuple[str, list[str]]]] = {}
    for heading, *lines in paragraphs_in(FORMS_FILE):
        opcodes, _, operands = heading.partition(" ")
        for opcode in opcodes.split("|"):
            by_opcode.setdefault(opcode, []).append((operands, lines))
    return by_opcode


@cache
def forms_of(opcode: str) -> list[Form]:
    def variant(line: str) -> Variant:
        slots, _, targets = line.strip().partition(" ")
        return Variant(slots_in(slots), targets)

    return [Form(opcode, operands, list(map(variant, lines))) for operands, lines in _paragraphs().get(opcode, ())]


def opcodes_under(prefix: str) -> list[str]:
    """The instructions that a word such as `mbarrier` stands for."""
    return [opcode for opcode in _paragraphs() if opcode.startswith((prefix + ".", prefix + "::"))]


def fits_of(opcode: str, modifiers: Sequence[str], group_of: Callable[[str], str]) -> list[Fit]:
    """The forms that `modifiers` spell; or else those of which they are a part.

    As for ptxas, order matters only among modifiers of one group, such as the types.
    """
    groups = list(map(group_of, modifiers))
    fits = []
    for form in forms_of(opcode):
        placed = [(each, places) for each in form.variants if (places := _places(each, modifiers, groups)) is not None]
        whole = [(each, places) for each, places in placed if _is_whole(each, places)]
        if placed := whole or placed:
            first_places = min(places for _, places in placed)
            variants = [each for each, places in placed if places == first_places]
            slots = [_union([each.slots[index] for each in variants]) for index in range(len(variants[0].slots))]
            for place, modifier in zip(first_places, modifiers, strict=True):
                slots[place] = (modifier,)
            fits.append(Fit(form, slots, {each.targets for each, _ in placed}, bool(whole)))
    return [fit for fit in fits if fit.is_whole] or fits


def _places(variant: Variant, modifiers: Sequence[str], groups: list[str]) -> list[int] | None:
    """The slot that each modifier takes."""
    places: list[int] = []
    next_of_group: dict[str, int] = {}
    for modifier, group in zip(modifiers, groups, strict=True):
        free = (index for index in range(next_of_group.get(group, 0), len(variant.slots)) if index not in places)
        place = next((index for index in free if modifier in variant.slots[index]), None)
        if place is None:
            return None
        places.append(place)
        next_of_group[group] = place + 1
    return places


def _is_whole(variant: Variant, places: list[int]) -> bool:
    return all(ABSENT in slot or index in places for index, slot in enumerate(variant.slots))


def _union(slots: list[Slot]) -> Slot:
    return tuple(dict.fromkeys(value for slot in slots for value in slot))


def least_targets(choices: set[str]) -> str:
    """The one of `choices` that starts earliest, and of those the one that reaches furthest."""

    def rank(targets: str) -> tuple[bool, int, bool, int]:
        return "-" in targets, int(re.split(r"\D", targets)[0]), not targets.isdigit(), -len(targets)

    return min(sorted(choices), key=rank)


def targets_in_words(targets: str) -> str:
    if targets.isdigit():
        return f"sm_{targets} or later"
    if "-" in targets:
        return "sm_{} to sm_{}, as later ones dropped it".format(*targets.split("-"))
    *others, last = (f"sm_{target}" for target in targets.split() if target.endswith("a"))
    families = [f"sm_{target}" for target in targets.split() if target.endswith("f")]
    text = f"{', '.join(others)} or {last}" if others else last
    return text + (", or the same with f" if len(families) > len(others) else "".join(f", or {f}" for f in families))
