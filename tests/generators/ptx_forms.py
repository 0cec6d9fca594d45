"""Asks ptxas about every spelling of the forms in ptx_candidates.txt, and writes hlview/reference/forms/ptx.txt.

    python -m tests.generators.ptx_forms [--refused] [OPCODE ...]

Named opcodes are only shown, not written. `--refused` sums up why ptxas refused the spellings that it did.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from itertools import product
from pathlib import Path

from hlview.reference.ptx_forms import ABSENT, FORMS_FILE, slots_in
from hlview.reference.ptx_operands import operands_for, type_widths
from hlview.toolchain.tools import nvidia_tool

GENERAL = (20, 30, 32, 35, 50, 53, 60, 61, 70, 72, 75, 80, 86, 89, 90, 100, 103, 107, 110, 120)
LAST_WITHOUT_SYNC = 62
SPECIFIC = "90a 100a 100f 103a 103f 107a 107f 110a 110f 120a 120f 121a 121f".split()
# Whatever exists does so on one of these.
_RICHEST = ("107a", "120a", "100a", "103a", "90a", LAST_WITHOUT_SYNC)
_BATCH = 20_000

# An operand that is not named here, nor typed by the instruction, is a 32-bit register.
_OPERANDS = {
    **dict.fromkeys("p q accumulate".split(), "%rpred"),
    **dict.fromkeys("policy state aDescriptor bDescriptor texture surface tensorMap pointer".split(), "%r64"),
    **dict.fromkeys("table N event dimension transposeA transposeB signA signB shiftD".split(), "1"),
    **dict.fromkeys("copySize alignment halfOffset".split(), "8"),
    **{name: name for name in "_ label targets function prototype result arguments".split()},
    "registers": "64",
    "selector": "0",
    "code": "0",
}
_ANNOTATION = re.compile(r"(\w+):(\d+|#\d|wide|pred)\b")
_OPENING = """.address_size 64
.func (.param .b32 out) function(.param .b32 in) { ret; }
.entry kernel(.param .align 32 .b8 parameter[64]) {
.reg .pred %rpred; .reg .b8 %r8; .reg .b16 %r16; .reg .b32 %r32; .reg .b64 %r64; .reg .u32 %index;
.param .b32 result; .param .b32 arguments; .param .align 32 .b8 argument[64];
prototype: .callprototype (.param .b32 _) _ (.param .b32 _);
label: {late}
"""
# Eight narrow values pass ptxas's check of the text, but the ISA does not allow them, and they can crash it.
_MAKES_NO_CODE = re.compile(r"(ld|st)\.\S*v8\.[bus](8|16) ")
_WANTED_TARGET = re.compile(r"requires \.target sm_(\d+) or higher")


def ptxas():
    return nvidia_tool("ptxas")


@cache
def ptx_version():
    with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
        print(".version 99.0\n.target sm_75", file=file, flush=True)
        answer = subprocess.run([ptxas(), file.name], capture_output=True, text=True, timeout=60).stderr
    return re.search(r"current version is '([\d.]+)'", answer)[1]


def complaints(statements, target):
    """What ptxas has against each statement on that target."""
    found = [["no code can be made"] if _MAKES_NO_CODE.match(each) else [] for each in statements]
    number = int(re.match(r"\d+", str(target))[0])
    late = "targets: .branchtargets label;" * (number >= 30) + " .reg .b128 %r128;"
    opening = f".version {ptx_version()}\n.target sm_{target}\n" + _OPENING.replace("{late}", late)
    for start in range(0, len(statements), _BATCH):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "k.ptx").write_text(opening + "\n".join(statements[start : start + _BATCH]) + "\n}\n")
            # For a virtual architecture ptxas checks the text and makes no code.
            command = [ptxas(), f"-arch=compute_{target if number >= 75 else 75}", "k.ptx"]
            answer = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
        assert answer.returncode >= 0, "ptxas crashed"
        for line, severity, text in re.findall(r"line (\d+); (error|fatal) *: (.*)", answer.stderr):
            index = start + int(line) - opening.count("\n") - 1
            assert severity == "error", f"{text}: {statements[index]}"
            if index >= start:
                found[index].append(text)
    return found


def verdicts(statements, reasons=None):
    """The targets of each statement, as the forms file writes them, or None if it has none."""

    def ask(indexes, target):
        return zip(indexes, complaints([statements[index] for index in indexes], target), strict=True)

    result = [None] * len(statements)
    exist, unplaced = [], range(len(statements))
    for target in _RICHEST:
        answers, unplaced = list(ask(unplaced, target)), []
        for index, texts in answers:
            (unplaced if texts else exist).append(index)
            if texts and reasons is not None:
                reasons.setdefault(index, texts[0])
            elif reasons:
                reasons.pop(index, None)
    waiting = {target: [] for target in GENERAL} | {GENERAL[0]: exist, None: []}
    for target in GENERAL:
        for index, texts in ask(waiting[target], target):
            if texts:
                # Most complaints name the target that they want, which spares asking about those between.
                least = max(target + 1, *map(int, _WANTED_TARGET.findall(" ".join(texts))), 0)
                waiting[next((later for later in GENERAL if later >= least), None)].append(index)
            else:
                result[index] = str(target)
    for target in SPECIFIC:
        for index, texts in ask(waiting[None], target):
            if not texts:
                result[index] = f"{result[index]} {target}" if result[index] else target
    old = [index for index in exist if statements[index].startswith(("shfl", "vote"))]
    for index, texts in ask(old, GENERAL[-1]):
        result[index] += f"-{LAST_WITHOUT_SYNC}" * bool(texts)
    return result


def candidates():
    """Each form: its opcodes, slots and annotated operands."""
    names = {}
    for line in Path(__file__).with_name("ptx_candidates.txt").read_text().splitlines():
        if definition := re.fullmatch(r"(\$\w+) = (.*)", line):
            names[definition[1]] = re.sub(r"\$\w+", lambda name: names[name[0]], definition[2])
        elif line and not line.startswith("#"):
            line = re.sub(r"\$\w+", lambda name: names[name[0]], line)
            line = re.sub(r"m64n\*(k\d+)", lambda k: "|".join(f"m64n{n}{k[1]}" for n in range(8, 257, 8)), line)
            opcodes, slots, alternatives = line.split("  ")
            for operands in alternatives.split("; "):
                yield opcodes.split("|"), slots_in(slots), operands.removeprefix("-")


def without_annotations(operands):
    return _ANNOTATION.sub(r"\1", operands)


def statement(opcode, modifiers, shown, annotated):
    """An instruction for ptxas, with registers and numbers in place of the operands that the help shows."""
    annotations = dict(_ANNOTATION.findall(annotated))
    widths = [*type_widths(modifiers), *[1] * ("pred" in modifiers)] or [32]

    def register(name):
        kind = annotations.get(name)
        if kind is None and name in _OPERANDS:
            return _OPERANDS[name]
        if opcode == "brx.idx":
            return "%index"
        if kind is None and name not in ("d", "a", "b", "c"):
            return "%r32"
        if kind is None and re.search("mma|matrix|tcgen05", opcode):
            return "%r64" if "f64" in modifiers else "%r32"
        a = min(1, len(widths) - 1)
        kind = kind or "#" + str({"d": 0, "a": a, "b": 2 if len(widths) > 2 else a}.get(name, 0))
        bits = widths[int(kind[1])] if kind[0] == "#" else 2 * widths[0] if kind == "wide" else kind
        return "%rpred" if bits == 1 else f"%r{bits}"

    def operand(match):
        address, first, last, name = match.groups()
        if address and any(each.startswith("param") for each in modifiers) and opcode != "prefetch":
            return "[parameter]" if "param::entry" in modifiers else "[argument]"
        if address:
            return "[%r32]" if address.startswith(("tmem", "address")) else "[%r64]"
        if first:
            return ", ".join([register(first)] * (int(last) + 1))
        return register(name if name in _OPERANDS else name.rstrip("0123"))

    text = re.sub(r"\[(\w+)\]|(\w+)0, \.\.\., \D+(\d+)|\b([A-Za-z_]\w*)", operand, shown)
    return f"{'.'.join((opcode, *modifiers))} {text};"


def spelt(opcode, values, annotated):
    modifiers = [value for value in values if value]
    return statement(opcode, modifiers, operands_for(without_annotations(annotated), opcode, modifiers), annotated)


def variants(table):
    """Splits {values: targets} into products of choices, each with one set of targets."""
    cubes = {(*((value,) for value in values), targets) for values, targets in table.items() if targets}
    order = {value: rank for rank, value in enumerate(dict.fromkeys(value for values in table for value in values))}
    size = None
    while size != len(cubes) and cubes:
        size = len(cubes)
        for place in reversed(range(len(next(iter(table))))):
            merged = defaultdict(list)
            for cube in cubes:
                merged[cube[:place], cube[place + 1 :]] += cube[place]
            cubes = {(*before, tuple(sorted(slot, key=order.get)), *after) for (before, after), slot in merged.items()}
    return sorted(cubes, key=lambda cube: [[order[value] for value in slot] for slot in cube[:-1]])


def written(cube):
    def slot(values):
        choices = "|".join(value for value in values if value)
        return f".{{{choices}}}" if ABSENT in values else f".{choices}"

    return f"  {''.join(map(slot, cube[:-1])) or '-'} {cube[-1]}"


def main(arguments):
    wanted = [argument for argument in arguments if argument != "--refused"]
    forms = [form for form in candidates() if not wanted or set(wanted).intersection(form[0])]
    keys = [
        (number, opcode, values)
        for number, (opcodes, slots, _) in enumerate(forms)
        for opcode in opcodes
        for values in product(*slots)
    ]
    reasons = {}
    answers = verdicts([spelt(opcode, values, forms[number][2]) for number, opcode, values in keys], reasons)
    tables = defaultdict(dict)
    for (number, opcode, values), targets in zip(keys, answers, strict=True):
        tables[number, opcode][values] = targets
    paragraphs = defaultdict(list)
    for (number, opcode), table in tables.items():
        if lines := "\n".join(map(written, variants(table))):
            paragraphs[number, lines].append(opcode)
        else:
            print(f"nothing of {opcode} {forms[number][2]} was accepted", file=sys.stderr)
    heading = f"# Written by tests/generators/ptx_forms.py, from the answers of ptxas for PTX {ptx_version()}."
    text = heading + "".join(
        f"\n\n{'|'.join(opcodes)} {without_annotations(forms[number][2])}".rstrip(" ") + f"\n{lines}"
        for (number, lines), opcodes in paragraphs.items()
    )
    print(text) if wanted else (Path(__file__).parents[2] / "hlview/reference" / FORMS_FILE).write_text(text + "\n")
    print(f"ptxas accepted {sum(map(bool, answers))} of {len(answers)} spellings", file=sys.stderr)
    if "--refused" in arguments:
        examples = {(keys[index][1], re.sub(r"'[^']*'", "_", text)): index for index, text in reasons.items()}
        counts = Counter((keys[index][1], re.sub(r"'[^']*'", "_", text)) for index, text in reasons.items())
        for reason, index in sorted(examples.items()):
            print(counts[reason], *reason, "  as in", ".".join(filter(None, keys[index][2])), file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
