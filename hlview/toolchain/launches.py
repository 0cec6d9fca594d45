"""Finds the block size and the dynamic shared memory that a kernel is launched with, where the source fixes them."""

import re
from math import prod

from hlview.structure.demangling import parts_of, plain_name
from hlview.structure.records import NamedTuple
from hlview.toolchain.code import Kernel

# How far before a launch its constants are looked for.
_REACH = 200_000
_COMMENT_OR_STRING = re.compile(r"""//.*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_LAUNCHED = re.compile(r"(\w+)\s*(<[^;{}]*>)?\s*\Z")
_HIP_LAUNCH = re.compile(r"hipLaunchKernelGGL\s*\(\s*(?:HIP_KERNEL_NAME)?[\s(]*(?:\w*::)*(\w+)\s*(<[^;()]*>)?[\s)]*,")
_SIZES = {"char": 1, "short": 2, "half": 2, "int": 4, "unsigned": 4, "unsignedint": 4, "float": 4, "double": 8}
_NUMBER = re.compile(r"(0|[1-9]\d{0,8}|0[xX][\da-fA-F]{1,8})[uUlL]*")
_LITERAL_ARGUMENT = re.compile(r"(?:\([^()]*\))?(\d+|true|false)[uUlL]*")


class _Launch(NamedTuple):
    """Sizes are None where they are not fixed. `block_text` is the block's argument as written."""

    template_arguments: list[str]
    block_text: str
    block: int | None
    shared: int | None


def with_launches(kernels: list[Kernel], source: str) -> list[Kernel]:
    """Adds the sizes on which all of a kernel's launches agree. `source` is best preprocessed."""
    launches = _launches(source)
    return (
        [_with_sizes(kernel, launches.get(plain_name(kernel.symbol), [])) for kernel in kernels]
        if launches
        else kernels
    )


def _with_sizes(kernel: Kernel, launches: list[_Launch]) -> Kernel:
    own = _template_arguments(parts_of(kernel.symbol).template_arguments)

    def may_be_its(launch: _Launch) -> bool:
        pairs = zip(launch.template_arguments, own, strict=False)
        return all(first == second or not (first.isdecimal() and second.isdecimal()) for first, second in pairs)

    def block_of(launch: _Launch) -> int | None:
        """In `k<SIZE><<<grid, SIZE>>>`, the instantiation tells."""
        meant = dict(zip(launch.template_arguments, own, strict=False)).get(launch.block_text, "")
        return int(meant) if meant.isdecimal() and len(meant) < 9 else launch.block

    exact = [launch for launch in launches if own and launch.template_arguments == own]
    if not (launches := exact or list(filter(may_be_its, launches))):
        return kernel
    blocks, shared = set(map(block_of, launches)), {launch.shared for launch in launches}
    # A size that is not known matters only to a kernel that has such memory.
    dynamic = shared.pop() if len(shared) == 1 and None not in shared else kernel.dynamic_shared
    return kernel._replace(launched_block=(blocks.pop() or 0) if len(blocks) == 1 else 0, dynamic_shared=dynamic)


def _template_arguments(text: str) -> list[str]:
    """Of `<a, b>`, with every literal spelt as a plain number."""
    arguments = _split("".join(text.split())[1:-1].replace("<", "[").replace(">", "]"), ",") if text else []
    plain = (literal[1] if (literal := _LITERAL_ARGUMENT.fullmatch(each)) else each for each in arguments)
    return [{"true": "1", "false": "0"}.get(each, each) for each in plain]


def without_comments(source: str) -> str:
    return _COMMENT_OR_STRING.sub(" ", source)


def _launches(source: str) -> dict[str, list[_Launch]]:
    """By the kernel's name."""
    starts = [(found.groups(""), found.end()) for found in _HIP_LAUNCH.finditer(source)]
    for opener in re.finditer(r"<< ?<", source):
        if name := _LAUNCHED.search(source, max(0, opener.start() - 300), opener.start()):
            starts.append((name.groups(""), opener.end()))
    launches: dict[str, list[_Launch]] = {}
    for (kernel, template_arguments), start in starts[:2000]:
        arguments = [*_split(re.split(r">> ?>", source[start : start + 500])[0], ","), "0", "0"]
        before = source[max(0, start - _REACH) : start]
        sizes = _value(arguments[1], before), _value(arguments[2], before)
        launches.setdefault(kernel, []).append(
            _Launch(_template_arguments(template_arguments), arguments[1].strip(), *sizes)
        )
    return launches


def _split(text: str, separator: str) -> list[str]:
    """At the separators that no bracket holds."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "({[") - (character in ")}]")
        if character == separator and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def _value(text: str, before: str, depth: int = 0) -> int | None:
    """Of a product of numbers, constants, `sizeof` and `dim3`. `before` is the source that leads up to it."""
    text = "".join(text.split())
    if number := _NUMBER.fullmatch(text):
        return int(number[1], 0)
    if depth > 6:
        return None
    if size := re.fullmatch(r"sizeof\((\w+)\)", text):
        return _SIZES.get(size[1])
    if text.isidentifier():
        return _constant(text, before, depth + 1)
    factors = _split(text, "*")
    if len(factors) == 1:
        inside = re.fullmatch(r"(?:dim3)?[({](.*)[)}]", text)
        factors = _split(inside[1], ",") if inside else []
    values = [_value(factor, before, depth + 1) for factor in factors]
    return prod(value or 0 for value in values) if values and None not in values else None


def _constant(name: str, before: str, depth: int) -> int | None:
    """Looks back for the declaration, and gives up at anything on the way that might hide or change it."""
    end = len(before)
    while (start := before.rfind(name, 0, end)) >= 0:
        end, stop = start, start + len(name)
        left, right = before[max(0, start - 60) : start], before[stop : stop + 200]
        if re.search(r"(?:[\w.]|->)\Z", left) or re.match(r"\w", right):
            continue
        if re.search(r"#\s*define\s+\Z", left):
            is_only = len(re.findall(rf"#\s*define\s+{name}\b", before)) == 1
            return _value(right.partition("\n")[0], before[:start], depth) if is_only else None
        if re.search(r"(?:\w\s+|[^&]&\s*)\Z", left) and not re.search(r"\breturn\s+\Z", left):
            given = re.match(r"\s*(?:=([^;]*)|([({][^;]*))[;]", right)
            if not given or not _is_still_in_scope(before[stop:]) or re.search(r"[(,][^;{}()]*\Z", left):
                return None
            return _value(_split(given[1] or given[2] or "", ",")[0], before[:start], depth)
        if re.match(r"\s*(?:\.\s*\w\s*)?(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)", right) or left.endswith(("++", "--")):
            return None
        if re.search(r",\s*\Z", left) and re.match(r"\s*[({]", right):  # `dim3 grid(4), block(64);`
            return _value(_split(right.partition(";")[0], ",")[0], before[:start], depth)
    return None


def _is_still_in_scope(since: str) -> bool:
    depth = 0
    for brace in re.findall("[{}]", since):
        depth += 1 if brace == "{" else -1
        if depth < 0:
            return False
    return True
