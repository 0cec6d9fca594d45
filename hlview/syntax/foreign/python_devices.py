"""Kernels that are written in Python itself, for Triton and Numba.

Pygments has lexed the text already. This finds what it cannot know: which functions a decorator compiles for the
device, where each function ends, the launches, and the libraries' built-ins.
"""

import builtins
import keyword
from bisect import bisect
from collections.abc import Iterable, Iterator
from functools import lru_cache

from hlview.base.cache import remember
from hlview.base.patterns import pattern
from hlview.syntax.c.words import SECTION_KINDS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.marks import Mark, marked
from hlview.syntax.engine.spans import Spans
from hlview.syntax.foreign.python_layout import (
    IMPORT,
    Definition,
    called_subscripts,
    code_of,
    definitions_in,
    imports_in,
    parameters_of,
)
from hlview.syntax.languages.vocabulary import FOLDER, read_words

_LIBRARIES = "triton numba".split()
_VOCABULARY = remember(_LIBRARIES, lambda: read_words(*_LIBRARIES), made_from=[FOLDER])
# How the word lists spell each module, the longest first. Gluon's language is Triton's at a lower level.
_MODULES = {
    "triton.experimental.gluon.language": "tl", "triton.experimental.gluon": "gluon", "triton.language.standard": "tl",
    "triton.language.math": "tl", "triton.language.core": "tl", "triton.language": "tl", "triton.runtime.jit": "triton",
    "triton.runtime": "triton", "numba.cuda": "cuda",
}  # fmt: skip
# A hunk of a diff has no imports, and a project may import these through a module of its own.
_USUAL_NAMES = {"tl": "triton.language", "cuda": "numba.cuda"} | {name: name for name in _LIBRARIES}
_DOTTED = pattern(r"(?u: (?<![\w.]) [^\W\d] \w*+ (?: \. \w++ ){0,8}+ )")
_NAME = pattern(r"(?u: \w++ )")
_SUBSCRIPT = pattern(r"""(?u:
    (?<!\w) (?: (?:wrap|capture)_triton \( (?: \w++ \. )*+ (\w++) \) | (\w++) ) (?: (\[) | \.forall\( ) )""")
_GRID = pattern(r"\s*+ (?: \( | lambda\b ) | (?is: .{0,200}? (?: grid | block | thread ) )")
_CALL = pattern(r"(?u: @ [\w.]++ | (\.?) \b (\w++) \( )")
_PYTHONS_OWN = {*keyword.kwlist, *vars(builtins)}
_RETURNS_VALUE = pattern(r"\b return [ \t]++ (?!None\b) \S")
_JIT_CALL = pattern(r"(?: \( (?: [^()] | \( [^()]{0,200}+ \) ){0,200}+ \) (?=\() )? \( (\w++) [,)]")
_DEVICE_ONLY = pattern(r"\b device \s*+ = \s*+ True")
_DECLARED = {True: k.DECLARED_KERNEL, False: k.DECLARED_DEVICE_FUNCTION, None: k.DECLARED_FUNCTION}
_OF_THE_DEVICE = k.kinds_of("gpu.kernel", "gpu.index", "gpu.sync", "gpu.warp", "gpu.atomic", "gpu.memory")
_OF_THE_DEVICE += k.DECLARED_DEVICE_FUNCTION + k.QUALIFIER + k.BUILTIN


def with_device_code(text: str, blocks: Iterable[Spans]) -> Iterator[Spans]:
    """`blocks` are the spans of `text`. What Pygments leaves plain becomes a name, which can be looked up."""
    named = (Spans(block.gaps, block.words, block.kinds.replace(k.TEXT, k.NAME)) for block in blocks)
    return marked(named, _marks(text))


def shows_device_code(text: str) -> bool:
    """Whether it defines or launches a kernel, or is part of one. To compile a function from elsewhere is neither."""
    return any(kind in _OF_THE_DEVICE for _, _, kind in _marks(text))


@lru_cache(maxsize=1)  # Detection has mostly asked for the same text.
def _marks(text: str) -> list[Mark]:
    code = code_of(text)
    names = _imports(code)
    built_ins = list(_built_ins(code, names))
    definitions = list(definitions_in(code))
    decorators = _decorators(built_ins, definitions)
    compiled = {code[each.name : each.name_end] for each in decorators}
    compiled_later = dict(_compiled_by_calls(code, built_ins))
    launches = list(_launches(code, compiled))
    launched = {code[start:end] for start, end, kind in launches if kind == k.LAUNCHED_KERNEL}
    defined = {each.name for each in definitions}
    calls = [mark for mark in _calls(code) if mark[0] not in defined]
    called = {code[start:end] for start, end, kind in calls if kind == k.CALL}
    kinds = {start: kind for start, _, kind in built_ins}
    with_index = _asking_for_an_index(built_ins, definitions)
    index_names = {"program_id", *(code[each.name : each.name_end] for each in with_index)}
    marks = launches
    for each in definitions:
        is_kernel = compiled_later.get(code[each.name : each.name_end])
        if each in decorators:
            is_numba = names[_NAME.findall(code, decorators[each] + 1, each.name)[0]].startswith("numba")
            is_likely = is_numba or not index_names.isdisjoint(_NAME.findall(code, each.colon, each.end))
            is_kernel = _is_kernel(code, each, launched, called, is_likely)
            kinds[decorators[each]] = k.KERNEL_QUALIFIER if is_kernel else k.DEVICE_QUALIFIER
        elif is_kernel is None and each in with_index:  # A project's own decorator compiles it.
            is_kernel = _is_kernel(code, each, launched, called, True)
        kind = k.DEFINED_TYPE if each.is_class else _DECLARED[is_kernel]
        marks += (each.name, each.name_end, kind), (each.colon, each.colon, k.BODY_START)
    marks += [(each.end, each.end, k.BODY_END) for each in definitions]
    marks += [(start, end, kinds[start]) for start, end, _ in built_ins]
    marks += [(*name, k.PARAMETER) for each in definitions if not each.is_class for name in parameters_of(code, each)]
    ends = {end for _, end, _ in marks}
    return marks + [mark for mark in calls if mark[1] not in ends]


def _calls(code: str) -> Iterator[Mark]:
    for call in _CALL.finditer(code):
        if call[1]:
            yield *call.span(2), k.METHOD_CALL
        elif call[2] and call[2] not in _PYTHONS_OWN:
            yield *call.span(2), k.CALL


def _imports(code: str) -> dict[str, str]:
    """What each imported name stands for, if it is Triton's or Numba's."""
    names = dict(_USUAL_NAMES)
    for name, whole in imports_in(code):
        if whole.partition(".")[0] in _LIBRARIES:
            names[name] = whole
        elif name == "cuda" or (name == "tl" and not whole.endswith((".tl", ".language"))):
            names.pop(name, None)
    return names


def _built_ins(code: str, names: dict[str, str]) -> Iterator[Mark]:
    blanked = IMPORT.sub(lambda statement: " " * len(statement[0]), code)
    for dotted in _DOTTED.finditer(blanked):
        parts = dotted[0].split(".")
        if parts[0] not in names:
            continue
        while parts and not (section := _section(".".join((names[parts[0]], *parts[1:])))):
            parts.pop()
        if not parts:
            continue
        start, end = dotted.start(), dotted.start() + len(".".join(parts))
        kind = SECTION_KINDS.get(section) or SECTION_KINDS[section + "()"]
        if code[start - 1 : start] == "@":
            yield start - 1, end, kind
        elif len(parts) > 1:
            yield start, start + len(parts[0]), k.NAMESPACE
            yield start + len(parts[0]) + 1, end, kind
        else:
            yield start, end, kind


def _section(name: str) -> str:
    module = next((module for module in _MODULES if name.startswith(module + ".")), "")
    return _VOCABULARY.get(_MODULES.get(module, "") + name[len(module) :], "")


def _decorators(built_ins: list[Mark], definitions: list[Definition]) -> dict[Definition, int]:
    """The functions that are compiled for the device, each with the start of the decorator that says so."""
    starts = {start for start, _, kind in built_ins if kind == k.KERNEL_QUALIFIER}
    return {each: start for each in definitions for start in each.decorators if start in starts}


def _asking_for_an_index(built_ins: list[Mark], definitions: list[Definition]) -> set[Definition]:
    """The functions whose own bodies do, which only the device can."""
    places = [start for start, _, kind in built_ins if kind == k.INDEX]
    found = set()
    for each in definitions:  # An inner one comes first, and takes its places away.
        first, last = bisect(places, each.colon), bisect(places, each.end)
        if first < last and not each.is_class:
            found.add(each)
        del places[first:last]
    return found


def _compiled_by_calls(code: str, built_ins: list[Mark]) -> Iterator[tuple[str, bool]]:
    """The `f` of `cuda.jit(f)` or `cuda.jit(options)(f)`, and whether it is a kernel."""
    for start, end, kind in built_ins:
        if kind == k.KERNEL_QUALIFIER and code[start] != "@" and (call := _JIT_CALL.match(code, end)):
            yield call[1], not _DEVICE_ONLY.search(call[0])


def _launches(code: str, compiled: set[str]) -> Iterator[Mark]:
    """`f[x](…)` is a launch if `f` is compiled in this file, or if `x` reads like a grid."""
    closers = called_subscripts(code)
    for match in _SUBSCRIPT.finditer(code):
        start, end = match.span(1 if match[1] else 2)
        is_known = code[start:end] in compiled
        if not match[3]:
            yield start, end, k.LAUNCHED_KERNEL
            continue
        closer = closers.get(match.start(3), 0)
        is_called = closer and not code.endswith(("def ", "class "), 0, start)
        if is_called and (is_known or _GRID.match(code, match.end(), closer) or code[start:end].endswith("kernel")):
            yield from ((start, end, k.LAUNCHED_KERNEL), (*match.span(3), k.LAUNCH), (closer, closer + 1, k.LAUNCH))


def _is_kernel(code: str, function: Definition, launched: set[str], called: set[str], is_likely: bool) -> bool:
    """Triton marks kernels and their helpers alike, and so may Numba, so their use must tell them apart."""
    name = code[function.name : function.name_end]
    decorators, body = (
        code[min(function.decorators, default=function.name) : function.name],
        code[function.colon : function.end],
    )
    if _DEVICE_ONLY.search(decorators):
        return False
    if name in launched or "autotune" in decorators or "heuristics" in decorators:
        return True
    if name in called or _RETURNS_VALUE.search(body):
        return False
    return is_likely or "kernel" in name
