"""Explains the instructions of NVIDIA's SASS and of AMD's GPUs, part by part.

Neither maker publishes a grammar to check a spelling against, so one whose operation is known is taken to exist.
"""

import re

from hlview.reference.catalog import catalog
from hlview.reference.explanation import Explanation
from hlview.reference.modifiers import meanings, with_parts

_UNIFORM = "It runs once for the warp, on uniform registers."


def explain_sass(word: str) -> list[Explanation]:
    opcode, *modifiers = word.split(".")
    is_uniform = opcode.startswith("U") and not catalog().entry_for(opcode, "sass")
    found = catalog().describe(opcode[is_uniform:], "sass")
    entry = catalog().entry_for(opcode[is_uniform:], "sass")
    if entry is None or found is None or not all(map(str.isalnum, (each.replace("_", "") for each in modifiers))):
        return []
    tables = [f"sass.{table}" for table in entry.takes]
    known = {each: next((text for table in tables for text in meanings(each, table)), "") for each in modifiers}
    summary = f"{found.summary} {_UNIFORM}" if is_uniform else found.summary
    summary = with_parts(summary, [f".{each}: {meaning}" for each, meaning in known.items() if meaning])
    if unknown := [f".{each}" for each, meaning in known.items() if not meaning]:
        summary += f" NVIDIA does not document {', '.join(unknown)}."
    return [found._replace(name=word, summary=summary)]


def explain_amd(word: str) -> list[Explanation]:
    # Before gfx940, a matrix instruction's shape and type were written as one.
    parts = re.findall(r"d16_hi|\d+x\d+x\d+|[^_]+", word)
    known = {part: next(meanings(part, "amdgcn.part"), "") for part in parts[1:]}
    operation = "_".join(part for part in parts if not known.get(part))
    found = catalog().describe(operation, "amdgcn")
    if found is None:
        return []
    described = [f"{part}: {meaning}" for part, meaning in known.items() if meaning]
    return [found._replace(name=word, summary=with_parts(found.summary, described))]
