"""Runs every real file through printing, JSON and the outline, and a sample through the pager."""

import json
import re
from collections import Counter
from contextlib import closing
from multiprocessing import Pool

from hlview.base.settings import Settings
from hlview.base.stand_ins import visible
from hlview.project.reading import highlighter_for
from hlview.render.formats import JsonFormat, ListingFormat
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.render.themes import load_theme
from hlview.source.reader import Input
from hlview.structure.excerpts import LinePicker
from hlview.structure.outline import outline_of
from hlview.syntax.engine import kinds as k
from tests.support.terminal import Terminal

SUFFIXES = (".cu", ".cuh", ".cl", ".ptx", ".h", ".hpp", ".cpp", ".inc", ".inl", ".py")
PAGED = 40
PROBE = "the_end_of_the_file"


def faults(path):
    chunks = list(Input(str(path)).chunks())
    # A name after the end shows whether any state has run away.
    text = "".join(chunks) + f"\n\n{PROBE}\n"
    blocks = list(highlighter_for(str(path), Settings()).spans([text]))
    excerpts = list(LinePicker(Settings()).excerpts(blocks))
    listing = ListingFormat(Markup(Look(load_theme("dark"), "256")), Settings(), None, False, False)
    printed = re.sub(r"\x1b\[[\d;]*m", "", "".join(listing.file("", excerpts, {})))
    lines = [json.loads(line)["spans"] for line in "".join(JsonFormat(False).file("", excerpts, {})).split("\n")[:-1]]
    outline_of(blocks)
    checks = {
        "altered text": printed != visible(text)
        or "".join("".join(piece for _, piece in spans) + "\n" for spans in lines) != text,
        "invalid span": any(k.INVALID in block.kinds or k.CONTROL in block.kinds for block in blocks),
        "runaway colour": lines[-1][0][0].startswith(("comment", "string", "inactive")),
    }
    return [(fault, str(path)) for fault, found in checks.items() if found]


def run(inputs):
    paths = inputs.files(*SUFFIXES)
    with Pool() as pool:
        found = [fault for each in pool.imap_unordered(faults, paths, 20) for fault in each]
    sample = [path for path in paths if path.stat().st_size][:PAGED]
    for path in sample:
        with closing(Terminal(["hlview", "-i", path], inputs.env)) as terminal:
            if terminal.send("fGo\x1b50%]wKg/a\rnNSq").exit_status() or not terminal.is_as_found():
                found.append(("pager", str(path)))
    size = sum(path.stat().st_size for path in paths) >> 20
    counts = dict(Counter(fault for fault, _ in found)) or "none"
    print(f"{len(paths):,} files, {size} MB, {len(sample)} also paged. Faults: {counts}")
    for fault, path in found[:40]:
        print(fault, path.replace(str(inputs.packages), ""))
