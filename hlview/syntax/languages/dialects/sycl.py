"""SYCL is a library, with no keywords: types tell device code, and a kernel is the argument of its launch."""

from collections.abc import Mapping
from itertools import compress, count

from hlview.base.memo import Memo
from hlview.base.patterns import Match, pattern
from hlview.syntax.c.library_words import with_kinds
from hlview.syntax.c.words import SECTION_KINDS
from hlview.syntax.engine import kinds as k

_TYPE = pattern(f"{k.TYPE} (?<![{k.RECORD}{k.TYPENAME}].)")
_FUNCTION = pattern(k.DECLARED_FUNCTION)
_KERNEL_NAME = pattern(f"{k.INLINE_LAUNCH} {k.RECORD}? {k.NAMESPACE}{{0,8}}+ [{k.TYPE}{k.ALL_CAPS}{k.DEFINED_TYPE}]")
_CALL_OPERATOR = pattern(
    f"{k.VOID} {k.DECLARED_OPERATOR} {k.CV}? [{k.GPU_NAMESPACE}{k.NAMESPACE}]{{0,2}}+ {k.BUILTIN_TYPE}"
)
_TYPE_SECTIONS = ("type.builtin", "gpu.memory.shared", "gpu.atomic", "gpu.memory.private")
# Only a kernel can make one of these, so a function that takes one is the device's.
_DEVICE_TYPES = {"nd_item", "item", "h_item", "group", "sub_group"}
# An object that is called with one of these alone is a kernel.
_WORK_ITEMS = {"nd_item", "item", "id"}
# These count in any namespace, since `sycl` often goes by another name.
_UNMISTAKABLE = {"nd_item", "h_item", "sub_group", "nd_range", "local_accessor", "local_ptr", "atomic_ref"}
_LONGEST_HEADER = 400  # In words.
_ends_header = Memo(lambda gap: "{" in gap or ";" in gap)


def revise(gaps: list[str], words: list[str], kinds: str, vocabulary: Mapping[str, str]) -> str:
    changes = {}
    for index in map(Match.start, _TYPE.finditer(kinds)):  # As after `using namespace sycl`.
        section = vocabulary.get("::" + words[index], "")
        if section in _TYPE_SECTIONS and (kinds[index - 1 : index] != k.NAMESPACE or words[index] in _UNMISTAKABLE):
            changes[index] = SECTION_KINDS[section]
    kinds = with_kinds(kinds, changes)
    changes = {}
    for index in map(Match.start, _FUNCTION.finditer(kinds)):
        names = _DEVICE_TYPES.intersection(words[index : _end_of_header(gaps, index)])
        if any(kinds[words.index(name, index)] == k.BUILTIN_TYPE for name in names):
            changes[index] = k.DECLARED_DEVICE_FUNCTION
    for call in _CALL_OPERATOR.finditer(kinds):
        index, item = call.start() + 1, call.end() - 1
        takes_more = "," in "".join(gaps[index + 1 : _end_of_header(gaps, index)])
        if words[item] in _WORK_ITEMS and gaps[index + 1].replace(" ", "").startswith("()(") and not takes_more:
            changes[index] = k.DECLARED_KERNEL
    for launch in _KERNEL_NAME.finditer(kinds):
        if gaps[launch.start() + 1].strip() == "<":
            changes[launch.end() - 1] = k.LAUNCHED_KERNEL
    return with_kinds(kinds, changes)


def _end_of_header(gaps: list[str], index: int) -> int:
    """The first word after the next brace or semicolon."""
    limit = min(len(gaps) - 1, index + _LONGEST_HEADER)
    return next(compress(count(index + 1), map(_ends_header.__getitem__, gaps[index + 1 : limit])), limit)
