"""The insides of comments and strings: tags, escapes and format fields."""

from hlview.base.patterns import Pattern, pattern
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_NOTE = r"T(?<!\wT)ODO\b | F(?<!\wF)IXME\b | X(?<!\wX)XX\b | H(?<!\wH)ACK\b"
_DOXYGEN = r"(?: [a-z]{2,}+ (?:\[[a-z, ]++\])? | [abcepn{}](?!\w) )"
_TAG = pattern(_NOTE)
_DOC_TAG = rf"{_NOTE} | @(?<![\w@]@){_DOXYGEN} | \\(?<![\w\\]\\){_DOXYGEN}"
_DOC_OPENER = pattern(r"/ (?: //(?!/) | /! | \*! | \*\*(?![*/]) )")

ESCAPE = r"""
    \\ (?: [0-7]{1,3} | x[\da-fA-F]++ | u[\da-fA-F]{4} | U[\da-fA-F]{8} | [Nuxo]\{[^}\n]{0,80}+\} | [ \t]*+ (?=\n) | . )
"""
_FORMAT = r"""
    % (?: % | (?:\d{1,3}\$)? [-+\#0]{0,5}+ (?:\d{1,9}+|\*)? (?:\.(?:\d{1,9}+|\*)?)? (?:v(?:2|3|4|8|16))?
              (?:hh|hl|ll|[hljztL])? [diouxXfFeEgGaAcspn] )
"""
_IN_STRING = f"{ESCAPE} | {_FORMAT}"


def comment_kind(comment: str) -> str:
    is_doc = _DOC_OPENER.match(comment)
    if "\n" in comment or (pattern(_DOC_TAG) if is_doc else _TAG).search(comment):
        return k.COMPOUND_COMMENT
    return k.DOC_COMMENT if is_doc else k.COMMENT


def comment_spans(comment: str) -> Spans:
    kind, tags = (k.DOC_COMMENT, pattern(_DOC_TAG)) if _DOC_OPENER.match(comment) else (k.COMMENT, _TAG)
    return _with_marks(kind, comment, tags, {}, k.COMMENT_TAG)


def string_kind(literal: str) -> str:
    is_compound = "\\" in literal or "%" in literal or "{" in literal or "\n" in literal or 'R"' in literal[:4]
    return k.COMPOUND_STRING if is_compound else k.STRING


def name_string_spans(literal: str) -> Spans:
    name = literal[1:-1]
    if literal == f'"{name}"' and name.isidentifier():
        return Spans([""] * 4, ['"', name, '"'], k.STRING + k.LAUNCHED_KERNEL + k.STRING)
    return Spans.of_kind(k.STRING, literal)


def string_spans(literal: str) -> Spans:
    return _with_marks(k.STRING, literal, pattern(_IN_STRING), {"%": k.FORMAT}, k.ESCAPE)


def _with_marks(kind: str, text: str, marks: Pattern[str], kinds_by_start: dict[str, str], usual: str) -> Spans:
    words, kinds = [], []
    done = 0
    for mark in marks.finditer(text):
        if mark.start() > done:
            words.append(text[done : mark.start()])
            kinds.append(kind)
        words.append(mark[0])
        kinds.append(kinds_by_start.get(mark[0][0], usual))
        done = mark.end()
    if not words:
        return Spans.of_kind(kind, text)
    if done < len(text):
        words.append(text[done:])
        kinds.append(kind)
    spans = Spans([""] * (len(words) + 1), words, "".join(kinds))
    return spans.broken_at_line_ends() if "\n" in text else spans
