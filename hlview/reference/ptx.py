"""Explains PTX: an instruction is decoded into its opcode and modifiers."""

import re
from collections.abc import Iterator

from hlview.reference.catalog import catalog
from hlview.reference.explanation import Explanation

# Tables of modifiers are named with this prefix, and their spellings are regular expressions.
_MODIFIER_TABLE = "."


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
    meanings = dict.fromkeys(meaning for table in tables for meaning in _meanings(word[1:], table))
    if not meanings:
        return None
    opening = "A modifier" if len(meanings) == 1 else "A modifier whose sense depends on the instruction"
    return Explanation(word, "ptx", "", f"{opening}: {'; or '.join(meanings)}.", "")


def _instruction(word: str) -> Explanation | None:
    entries = catalog().entries["ptx"]
    opcodes = [opcode for opcode in entries if (word + ".").startswith(opcode + ".")]
    if not opcodes:
        return None
    opcode = max(opcodes, key=len)
    modifiers = word.removeprefix(opcode).split(".")[1:]
    decoded = _decode(modifiers, [*" ".join(entries[opcode].takes).split(), "undescribed+"])
    if decoded is None:
        return None
    found = entries[opcode].explain(opcode, {})
    summary = f"{found.summary} Here {'; '.join(decoded)}." if decoded else found.summary
    return found._replace(name=word, summary=summary)


def _decode(modifiers: list[str], slots: list[str]) -> list[str] | None:
    """Each modifier uses up one slot that it fits, unless the slot ends in `+`. None if one fits nowhere."""
    decoded = []
    for modifier in modifiers:
        fits = ((slot, text) for slot in slots for text in _meanings(modifier, _MODIFIER_TABLE + slot.rstrip("+")))
        slot, meaning = next(fits, ("", ""))
        if not slot:
            return None
        if not slot.endswith("+"):
            slots.remove(slot)
        decoded.append(f".{modifier}: {meaning}")
    return list(dict.fromkeys(decoded))


def _meanings(modifier: str, table: str) -> Iterator[str]:
    for spelling, row in catalog().tables[table].items():
        if match := re.fullmatch(spelling, modifier):
            yield match.expand(row["meaning"])
