"""Finds the kernels that are built by many statements, as in `source += "kernel void f("; source += ...;`.

Everything from the string that starts the kernel to the one that closes its body becomes one word, so that the host's
semicolons in between end no block. To the host's grammar it is then a single long string.
"""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer
from hlview.syntax.engine.spans import interleave

# What a word is to the kernel.
TEXT, VALUE, LINE_END, HOST = range(4)

_HEADER = r"""
    (?: (?<![\w.]) | (?<=\\[nt]) ) (?: (?:__)? kernel | __global__ ) [ ] void [ ]?+ (?: \w*+ " \Z | \w++ [ ]? \( )
"""
_NOT_VALUES = ("std", "string", "append", "c_str", "str")


def is_joined(word: str) -> bool:
    return word[0] == '"' and "\n" in word and lexer.split(word)[1][0] != word


def joined(gaps: list[str], words: list[str]) -> tuple[list[str], list[str]]:
    """With each such kernel, and each that may yet turn out to be one, as a word."""
    starts = [index for index, word in enumerate(words) if word[0] == '"' and pattern(_HEADER).search(word)]
    for start, limit in reversed(list(zip(starts, (*starts[1:], len(words)), strict=False))):
        last, is_closed = _extent(gaps[start : limit + 1], words[start:limit], _names_before(gaps, words, start))
        is_open = not is_closed and limit == len(words)
        if is_open or last:
            stop = limit if is_open else start + last + 1
            word = interleave(["", *gaps[start + 1 : stop], gaps[stop] * is_open], words[start:stop])
            if "\n" in word and ";" in word[len(words[start]) :]:
                gaps[start + 1 : stop + 1], words[start:stop] = [gaps[stop] * (not is_open)], [word]
    return gaps, words


def _names_before(gaps: list[str], words: list[str], index: int) -> list[str]:
    """Those in the same statement."""
    start = index
    while start > max(0, index - 64) and ";" not in gaps[start]:
        start -= 1
    return words[start:index]


def _extent(gaps: list[str], words: list[str], receivers: list[str]) -> tuple[int, bool]:
    """The last piece of the kernel that starts at the first word, or 0; and whether no later word can add to it."""
    if _receiver(gaps, words) not in (*receivers, ""):
        return 0, True
    host_depth = open_braces = last = 0
    has_body = is_appended = False
    for index, role in enumerate(roles(gaps, words)):
        if words[index][0] in "#%":  # Later stages must see the host's directives.
            return last * has_body, True
        if role == TEXT:
            open_braces += words[index].count("{") - words[index].count("}")
            has_body = has_body or "{" in words[index]
            last = index if is_appended and not host_depth else last
        for sign in pattern("[;{}]").findall(gaps[index + 1]):
            host_depth += (sign == "{") - (sign == "}")
            if host_depth < 0 or (has_body and open_braces <= 0 and not host_depth):
                return last * has_body, True
            is_appended = True
    return last * has_body, False


def roles(gaps: list[str], words: list[str]) -> Iterator[int]:
    """That of each word, when the first is a piece of the kernel."""
    receiver, is_appending = _receiver(gaps, words), True
    for index, word in enumerate(words):
        is_appending = is_appending and not (index and ";" in gaps[index])
        if not is_appending or word[0] == "/" or word in _NOT_VALUES or word == receiver:
            yield HOST
        else:
            yield TEXT if word[0] == word[-1] == '"' and len(word) > 1 else LINE_END if word == "endl" else VALUE
        is_appending = is_appending or (word == receiver and _appends(gaps, words, index))


def _receiver(gaps: list[str], words: list[str]) -> str:
    """What the first later statement that appends to anything appends to."""
    later = next((index for index in range(1, len(words)) if ";" in gaps[index]), len(words))
    found = (index for index in range(later, len(words)) if _appends(gaps, words, index))
    return next((words[index] for index in found if "".join(words[index + 1 : index + 3]).count('"')), "")


def _appends(gaps: list[str], words: list[str], index: int) -> bool:
    sign = gaps[index + 1].strip()
    if sign in (".", "->"):
        return words[index + 1 : index + 2] == ["append"]
    return sign.startswith(("+=", "<<")) or (sign == "," and words[index - 1] == "strcat")
