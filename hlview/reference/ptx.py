"""Explains PTX: an instruction is decoded into its opcode and modifiers."""

import re
from itertools import islice

from hlview.reference.catalog import catalog
from hlview.reference.explanation import Explanation
from hlview.reference.modifiers import meanings, with_parts
from hlview.reference.ptx_forms import (
    ABSENT,
    Fit,
    Slot,
    fits_of,
    forms_of,
    least_targets,
    opcodes_under,
    targets_in_words,
)
from hlview.reference.ptx_operands import operands_for

# Tables of modifiers are named with this prefix, and their spellings are regular expressions.
_MODIFIER_TABLE = "."
# Among these the order tells the destination from the source. Other modifiers may come in any order.
_ORDERED_GROUPS = ("type", "space", "layout")
_MOST_FORMS, _MOST_MODIFIERS, _WIDEST_CHOICE = 6, 16, 14


def explain_word(word: str) -> list[Explanation]:
    if word.startswith("%"):
        found = _special_register(word)
    elif word.startswith("."):
        found = _directive_or_modifier(word)
    else:
        found = _instruction(word)
    return [found] if found else []


def _special_register(word: str) -> Explanation | None:
    # Inline assembly doubles the percent sign.
    name, dot, component = word.replace("%%", "%", 1).partition(".")
    found = catalog().describe(name, "ptx")
    if found and dot and not (component in ("x", "y", "z", "w") and ".v4" in found.signature):
        return None
    return found


def _directive_or_modifier(word: str) -> Explanation | None:
    if entry := catalog().entries["ptx"].get(word):
        return entry.explain(word, {})
    tables = (name for name in catalog().tables if name.startswith(_MODIFIER_TABLE))
    senses = dict.fromkeys(meaning for table in tables for meaning in meanings(word[1:], table))
    if not senses:
        return None
    opening = "A modifier" if len(senses) == 1 else "A modifier whose sense depends on the instruction"
    return Explanation(word, "ptx", "", f"{opening}: {'; or '.join(senses)}.", "")


def least_architecture(word: str) -> str:
    found = _instruction(word)
    return re.split(r"; some|\.$", found.summary.partition(" Needs ")[2])[0] if found else ""


def nearest_spellings(word: str) -> list[str]:
    """Real instructions that differ from `word` in one modifier, or failing that the longest real start of it."""
    from difflib import get_close_matches

    opcode, modifiers = _parts(word)
    others = dict.fromkeys(
        value for form in forms_of(opcode) for variant in form.variants for slot in variant.slots for value in slot
    )
    near = [
        ".".join((opcode, *modifiers[:index], other, *modifiers[index + 1 :]))
        for index, modifier in enumerate(modifiers[:_MOST_MODIFIERS])
        for other in get_close_matches(modifier, others, n=3)
    ]
    starts = (word[: dot.start()] for dot in reversed(list(re.finditer(r"(?<=\w)\.", word))))
    return [*filter(_instruction, near)][:3] or [*islice(filter(_instruction, starts), 1)]


def _parts(word: str) -> tuple[str, list[str]]:
    opcodes = (opcode for opcode in catalog().entries["ptx"] if (word + ".").startswith(opcode + "."))
    opcode = max(opcodes, key=len, default="")
    return opcode, word.removeprefix(opcode).split(".")[1:]


def _instruction(word: str) -> Explanation | None:
    opcode, modifiers = _parts(word)
    if not opcode:
        return None
    entry = catalog().entries["ptx"][opcode]
    takes = entry.takes
    decoded = _decode(modifiers, [*takes, "undescribed+"])
    if decoded is None:
        return None
    found = entry.explain(opcode, {})._replace(name=word)
    summary = with_parts(found.summary, decoded)
    if any(_group_of(modifier, takes) == "" for modifier in modifiers):
        return found._replace(summary=f"{summary} The operands and targets of this form are not known here.")

    def group_of(modifier: str) -> str:
        group = _group_of(modifier, takes)
        return group if group in _ORDERED_GROUPS else modifier

    fits = fits_of(opcode, modifiers, group_of)
    kin = [] if modifiers or fits else [fit for each in opcodes_under(opcode) for fit in fits_of(each, [], group_of)]
    if not (fits or kin):
        return None
    choices = {targets for fit in fits or kin for targets in fit.targets}
    needs = f"Needs {targets_in_words(least_targets(choices))}" + "; some forms differ" * (len(choices) > 1)
    return found._replace(signature=_signature(word, modifiers, fits, takes), summary=f"{summary} {needs}.")


def _signature(word: str, modifiers: list[str], fits: list[Fit], takes: list[str]) -> str:
    """A line for each form, which names its targets if they are not those of the rest."""
    least = least_targets({targets for fit in fits for targets in fit.targets}) if fits else ""
    lines: dict[str, str] = {}
    for fit in fits:
        spelling = word if fit.is_whole else fit.form.opcode + "".join(_slot_text(slot, takes) for slot in fit.slots)
        certain = modifiers if fit.is_whole else [slot[0] for slot in fit.slots if len(slot) == 1]
        possible = None if fit.is_whole else {value for slot in fit.slots for value in slot}
        operands = operands_for(fit.form.operands, fit.form.opcode, certain, possible)
        targets = least_targets(fit.targets)
        lines.setdefault(f"{spelling} {operands}".strip(), f"  // {targets_in_words(targets)}" * (targets != least))
    shown = [line + note for line, note in lines.items()]
    return "\n".join(shown if len(shown) <= _MOST_FORMS + 1 else [*shown[:_MOST_FORMS], "// and other forms"])


def _slot_text(slot: Slot, takes: list[str]) -> str:
    values = [value for value in slot if value != ABSENT]
    if len(values) > 2 and sum(map(len, values)) > _WIDEST_CHOICE:
        values = list(dict.fromkeys(_group_of(value, takes) for value in values))
    text = "|".join("." + value for value in values)
    return "" if not values else f"{{{text}}}" if ABSENT in slot else f"({text})" if len(values) > 1 else text


def _group_of(modifier: str, takes: list[str]) -> str:
    """The first of an instruction's tables that has the modifier."""
    tables = (slot.rstrip("+") for slot in takes)
    return next((table for table in tables if any(meanings(modifier, _MODIFIER_TABLE + table))), "")


def _decode(modifiers: list[str], slots: list[str]) -> list[str] | None:
    """Each modifier uses up one slot that it fits, unless the slot ends in `+`. None if one fits nowhere."""
    decoded = []
    for modifier in modifiers:
        fits = ((slot, text) for slot in slots for text in meanings(modifier, _MODIFIER_TABLE + slot.rstrip("+")))
        slot, meaning = next(fits, ("", ""))
        if not slot:
            return None
        if not slot.endswith("+"):
            slots.remove(slot)
        decoded.append(f".{modifier}: {meaning}")
    return decoded
