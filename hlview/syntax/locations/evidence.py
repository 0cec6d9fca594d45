"""Whether a text is a tool's output. Every unnamed text is asked, so a quick "no" matters most."""

import os
from itertools import pairwise

from hlview.base.patterns import pattern

_LINES_JUDGED = 20
_MESSAGE = r"""(?m) ^ (?: [ ]{0,2} (?! [*\#"'>] | // | /\* ) [^\s:] [^:\n]{0,500}+
                          (?: :\d++ (?::\d++)? | (?<=\d\)) ) : [ ] (?: fatal[ ]error | error | warning | catastrophic )
                          (?: : | [ ][\#e] )
                        | ptxas [ ] (?: info | warning | error | fatal | [^\n]+, [ ] line [ ] \d )
                        | ========= [ ] (?: COMPUTE-SANITIZER | CUDA-MEMCHECK | Invalid | ERROR | Error ) )"""
# A build is known by its start, since its first error may come minutes later.
_BUILD = r"""(?: -- [ ] [^\n]*+ \n )*+
             (?: \[ [ ]*+ \d++ (?: % | /\d++ ) \] [ ] [A-Z] | (?: g?make (?:\[\d++\])? | ninja ) : [ ]
               | (?: \S*/ )? (?: nvcc | hipcc | g?cc | [cg]\+\+ | clang[\w+-]*+ ) [ ] (?: [^\n]* [ ] )? -[co] [ ] )"""
_SEARCH_HIT = r"[^\s:] [^:\n]{0,500}+ : | -- $ | \S+ \. \w++ [=-] | \d++ [=-] | \S++ $ | [^:]+ \. \w++ $"


def is_tool_output(head: str) -> bool:
    if pattern(_BUILD).match(head) or _is_search_output(head):
        return True
    return any(
        sign in head for sign in (": error", ": warning", ": fatal", ": catas", "ptxas ", "========= ")
    ) and bool(pattern(_MESSAGE).search(head))


def _is_search_output(head: str) -> bool:
    lines = [line for line in head[: 1 << 14].split("\n", _LINES_JUDGED)[:_LINES_JUDGED] if line]
    if not lines or not all(map(pattern(_SEARCH_HIT).match, lines[:3])):
        return False
    from hlview.syntax.locations.mentions import is_heading, mention_in

    mentions = [mention for line in lines if (mention := mention_in(line))]
    headings = [line for line, following in pairwise(lines) if is_heading(line, following)]
    others = sum(line == "--" or line.startswith(("Binary file ", "grep: ", "rg: ")) for line in lines)
    if not mentions or len(mentions) + len(headings) + others < 0.8 * len(lines):
        return False
    # Too much else looks like `name:text` or `12:text`, so then the file must be there.
    paths = headings or [mention.path for mention in mentions]
    return any(each.line and "." in each.path for each in mentions) or any(map(os.path.isfile, paths))
