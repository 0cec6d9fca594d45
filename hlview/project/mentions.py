"""Tells from a file's bytes whether it is worth scanning for a name. Scanning takes a hundred times as long."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise

_QUALIFIERS = re.compile(rb"(?:::\s*(?:>[^<>]*<)?\w*)*+\s*+(\w+|.?)", re.DOTALL)  # To match text in reverse.
_PARENTHESES = rb"\((?:[^();]++|\((?:[^();]++|\([^();]*+\))*+\))*+\)"
_ARGUMENTS = rb"\s*+(?:<[^;(){}]*>\s*)?" + _PARENTHESES + rb"\s*+"
_WHOLE_CALL = re.compile(_ARGUMENTS + rb"[;,]")
_IN_AN_EXPRESSION = re.compile(_ARGUMENTS + rb"(?:[]).+*?<>!|%^}]|==|/(?![/*])|-(?!> )|\[(?!\[)|&& *+[\w!(])")
_BEFORE_A_BODY = re.compile(rb"\)?" + _ARGUMENTS + rb"(?:[^;,/]|/[/*])")
_DECLARES_ANOTHER = re.compile(rb"[ \t]*+[*&]|[ \t]++(?!asm|final|try)[a-z]")
_COMMENT_OR_INCLUDE = re.compile(rb'[^"]*//|\s*+(?:\* +\S|#\s*include)')
_INTRODUCERS = frozenset(b"struct class union enum define using concept def".split())
_BEFORE_A_RECORD = re.compile(
    rb"(?s:.*)(?:(?:struct|class|union|buffer|uniform)\)?\s[^;{},<>]*+|>::|\}[^;{}\n]*+\s*+)\Z"
)
_INTRODUCES_TYPE = re.compile(rb"(?:(?:struct|class|union|enum|define|using)\s++(?:[A-Z_]\S*+\s++)?|\} *+)\Z")
INCLUDE = re.compile(rb"#[ \t]*+include\w*+([^\n]*+)")
_NAMESPACE = re.compile(rb"namespace\s++([\w:]++)")
_LONGEST_NAME = 200
_ONLY_WORDS = re.sub(rb"[^\w$\x80-\xff]", b" ", bytes(range(256)))
_BEFORE_A_USE = frozenset(b"= + - / % ! | ? ^ [ < return public typename new else case namespace".split())


def spelling(name: str) -> bytes:
    """What a file must hold if it has the name, which may be `~S`, `operator+` or `TEST(a, b)`."""
    word = re.search(r"[\w$]+", name)
    return (word[0] if word else name).encode(errors="replace")


def distinct_words(data: bytes) -> set[bytes]:
    return set(data.translate(_ONLY_WORDS).split())


def mentions(data: bytes, word: bytes) -> Iterator[re.Match[bytes]]:
    return _whole_word(word).finditer(data)


def word_around(data: bytes, offset: int) -> tuple[int, int]:
    start = max(0, offset - _LONGEST_NAME)
    near = data[start : offset + _LONGEST_NAME].translate(_ONLY_WORDS) + b" "
    return start + near.rfind(b" ", 0, offset - start) + 1, start + near.index(b" ", offset - start)


def holds(data: bytes, word: bytes) -> bool:
    return word in data


def includes(data: bytes, name: bytes) -> bool:
    """Whether a line of an `#include` has this name of a file."""
    return name in data and any(name in line for line in INCLUDE.findall(data))


def opens_namespace(data: bytes, word: bytes) -> bool:
    return any(word in each.split(b"::") for each in _NAMESPACE.findall(data))


def may_define(data: bytes, word: bytes) -> bool:
    """False if each mention is plainly a use, or names a namespace. A prototype may pass for a use."""
    return any(True for _ in _possible_definitions(data, word))


def may_give_body(data: bytes, word: bytes) -> bool:
    """Whether the name may be followed by parameters and a function's body."""
    ends = (start + len(word) for start in _possible_definitions(data, word))
    return any(_BEFORE_A_BODY.match(data, end, end + 8000) for end in ends)


def may_open_record(data: bytes, word: bytes) -> bool:
    """Whether the name may be that of a record with a body, which a `typedef` may give after it."""
    starts = (mention.start() for mention in mentions(data, word))
    return any(_BEFORE_A_RECORD.match(data, max(0, start - 120), start) for start in starts)


def may_name_type(data: bytes, word: bytes) -> bool:
    """Stricter than `may_define`, for a type as common as `uint8_t`."""
    for start, end in map(re.Match.span, mentions(data, word)):
        before = data[max(0, start - 200) : start]
        if _INTRODUCES_TYPE.search(before[-40:]) or (
            data[end : end + 1] in b";[, \n" and b"typedef" in before.rpartition(b";")[2]
        ):
            return True
    return False


def lines_of_mentions(data: bytes, word: bytes) -> list[int]:
    return lines_at(data, (mention.start() for mention in mentions(data, word)))


def lines_of_definitions(data: bytes, word: bytes) -> list[int]:
    """Or of all mentions, if none looks like one."""
    return lines_at(data, sorted(_possible_definitions(data, word))) or lines_of_mentions(data, word)


def lines_at(data: bytes, offsets: Iterable[int]) -> list[int]:
    """`offsets` ascend."""
    return list(accumulate((data.count(b"\n", *pair) for pair in pairwise([0, *offsets])), initial=1))[1:]


def _possible_definitions(data: bytes, word: bytes) -> Iterator[int]:
    if b"%d%s" % (len(word), word) in data and b"_Z" in data:
        yield len(data)  # It is in a mangled name.
    for start, end in map(re.Match.span, _not_an_owner(word).finditer(data)):
        if may_define_at(data, start, end):
            yield start


def may_define_at(data: bytes, start: int, end: int) -> bool:
    """For one whole word."""
    line = data[data.rfind(b"\n", max(0, start - 300), start) + 1 or max(0, start - 300) : start]
    if _COMMENT_OR_INCLUDE.match(line):
        return False
    lead = _QUALIFIERS.match((line.rpartition(b"/*")[0] if line.rstrip().endswith(b"*/") else line)[::-1])
    before = lead[1][::-1] if lead else b""
    if before in _INTRODUCERS or line.lstrip().startswith(b"typedef"):
        return True
    if before in _BEFORE_A_USE or _DECLARES_ANOTHER.match(data, end):
        return False
    if _IN_AN_EXPRESSION.match(data, end, end + 2000) and not line.endswith((b"(*", b"(&")):
        return False
    return before not in b";{}():," or not (data[end : end + 1] == b"<" or _WHOLE_CALL.match(data, end, end + 2000))


@lru_cache(1024)
def _whole_word(word: bytes) -> re.Pattern[bytes]:
    # With the word first, the search skips ahead to it.
    return re.compile(rb"%s(?<![\w$]%s)(?![\w$])" % ((re.escape(word),) * 2))


@lru_cache(1024)
def _not_an_owner(word: bytes) -> re.Pattern[bytes]:
    escaped = re.escape(word)
    return re.compile(_whole_word(word).pattern + rb"(?!::|\.|->|/\w)(?<![\w)\]]\.%s)(?<!->%s)" % (escaped, escaped))
