"""Colours a tool's output: places, severities, and quoted source in its file's own syntax."""

from collections.abc import Iterable, Iterator, Mapping
from operator import add

from hlview.base.memo import Memo
from hlview.base.patterns import Match, as_written
from hlview.syntax.diff.guesses import opener_for
from hlview.syntax.diff.line_codes import coded, decoded
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.fragments import Fragment, FragmentScanner
from hlview.syntax.languages.detection import is_final, language_by_name, language_of
from hlview.syntax.languages.registry import PLAIN, Language
from hlview.syntax.locations.mentions import CARET, MARGIN, SEVERITY, Mention, is_heading, mention_in, severity_named

_SEVERITY_KINDS = {"error": k.INVALID, "warning": k.LABEL, "note": k.TYPE}
_PART_KINDS = {"revision": k.CONSTANT, "path": k.HEADER, "line": k.NUMBER, "column": k.NUMBER}
_UNPLACED = as_written(
    rf"(?:[\w./+-]{{1,200}}:? ){SEVERITY} *:|(?P<stop>FAILED(?=:)|g?make(?:\[\d+\])?: \*\*\*)"
    r"|=====+ (?P<finding>(?i:error|fatal|warn(?:ing)?)(?=:)|(?:Potential i|I)nvalid|Uninitialized|Leaked"
    r"|(?:Barrier|Malloc/Free) error|Program hit|Deadlock detected|Internal Sanitizer Error)"
)
_COLON = coded(k.COMMENT, ":")
_COMMENT_LINE = as_written(r"[ \t]++\*(?: [^\n;]*+)?\n")
_SCOPE = as_written(r"(?P<path>[^\s:][^:]{0,1000}): (?:In|At) ")


def location_spans(
    chunks: Iterable[str], extra_words: Mapping[str, str], patterns: Mapping[str, str]
) -> Iterator[Spans]:
    reader = _Reader(extra_words, patterns)
    held = ""
    for chunk in chunks:
        lines = (held + chunk).split("\n")
        # What a line is may show only in the next, so the last waits for that unless the input stalls.
        held = lines.pop(-2) + "\n" if chunk and len(lines) > 1 and not lines[-1] else ""
        if lines != [""]:
            yield reader.read(lines, held.removesuffix("\n"))
    if held:
        yield reader.read(held.split("\n"), "")


class _Reader:
    def __init__(self, extra_words: Mapping[str, str], patterns: Mapping[str, str]) -> None:
        self._scanner = FragmentScanner(extra_words)
        self._by_name = Memo(lambda path: language_by_name(path, patterns))
        self._last_language: tuple[str, Language] = "", PLAIN
        self._path = ""
        self._is_headed = False
        self._caret_kind = k.TYPE
        # Of the lines in hand: each run of quoted source, with its path and the indexes of its lines.
        self._quotes: list[tuple[str, list[str], list[int]]] = []
        self._last_quoted = ("", 0)

    def read(self, lines: list[str], following: str) -> Spans:
        self._quotes, self._last_quoted = [], ("", 0)
        nexts = [*lines[1:-1], following, ""] if len(lines) > 1 and not lines[-1] else [*lines[1:], following]
        starts = [self._start_of(*each) for each in zip(range(len(lines)), lines, nexts, strict=True)]
        sources = [""] * len(lines)
        self._scanner.colour([self._fragment(*quote) for quote in self._quotes], sources)
        return decoded("\n".join(map(add, starts, sources)))

    def _fragment(self, path: str, lines: list[str], indexes: list[int]) -> Fragment:
        text = "\n".join(lines) + "\n"
        last_path, language = self._last_language
        if path != last_path or not is_final(language):
            language = language_of(self._by_name[path] or PLAIN, text)
            self._last_language = path, language
        # A diff has context to judge by. A search's hit may be one line of a comment, alone.
        opener = "/*\n" if language.has_c_comments and _COMMENT_LINE.fullmatch(text) else opener_for(language, text)
        holds_other_code = language.is_diff or language.is_tool_output
        return Fragment(PLAIN if holds_other_code else language, opener + text, [(bool(opener), indexes)])

    def _start_of(self, index: int, line: str, following: str) -> str:
        """The line, coded, up to any source that it quotes. That is set aside."""
        if CARET.match(line):
            return coded(self._caret_kind, line)
        if CARET.match(following) and self._path:
            return self._quote(index, line, 0)
        self._is_headed = self._is_headed and bool(line)
        if (mention := mention_in(line)) and (mention.path or self._is_headed):
            return self._mention(index, line, mention)
        if margin := MARGIN.match(line):
            rest = line[margin.end() :]
            start = coded(k.COMMENT, margin[0])
            return start + (self._quote(index, rest, 0) if margin["line"] else coded(self._caret_kind, rest))
        if is_heading(line, following):
            self._path, self._is_headed = line, True
            return coded(k.HEADER, line)
        if match := _UNPLACED.match(line):
            word = match["severity"] or match["finding"] or "error"
            kind = _SEVERITY_KINDS[severity_named(word) if match["severity"] or word[0] in "Ww" else "error"]
            return _with_parts(line, match, {"severity": kind, "stop": kind, "finding": kind})
        if match := _SCOPE.match(line):
            return _with_parts(line, match, _PART_KINDS)
        return coded(k.COMMENT if line == "--" else k.TEXT, line)

    def _mention(self, index: int, line: str, mention: Mention) -> str:
        self._path, self._is_headed = mention.path or self._path, not mention.path
        if mention.quotes_source:
            start = _start_of_hit(line[: mention.quoted], mention)
            return start + self._quote(index, line[mention.quoted :], mention.line)
        self._caret_kind = k.HEADER if mention.role == "error" else _SEVERITY_KINDS.get(mention.role, k.TYPE)
        if line.startswith("=") and (finding := _UNPLACED.match(line)) and finding["finding"]:
            kind = k.LABEL if finding["finding"][0] in "Ww" else k.INVALID
            end = finding.end()
            return _with_parts(line[:end], finding, {"finding": kind}) + _with_parts(
                line, mention.match, _PART_KINDS, start=end
            )
        return _with_parts(line, mention.match, {**_PART_KINDS, "severity": _SEVERITY_KINDS.get(mention.role, k.TEXT)})

    def _quote(self, index: int, source: str, number: int) -> str:
        """Neighbouring lines of one file are scanned together."""
        if not number or self._last_quoted != (self._path, number - 1):
            self._quotes.append((self._path.strip('"'), [], []))
        self._quotes[-1][1].append(source)
        self._quotes[-1][2].append(index)
        self._last_quoted = self._path, number or -1
        return ""


def _start_of_hit(text: str, hit: Mention) -> str:
    # A search may write a million lines, nearly all of this one form.
    if text == f"{hit.path}:{hit.line}:":
        return f"{coded(k.HEADER, hit.path)}{_COLON}{coded(k.NUMBER, str(hit.line))}{_COLON}"
    return _with_parts(text, hit.match, _PART_KINDS, k.COMMENT)


def _with_parts(line: str, match: Match[str], kinds: dict[str, str], between: str = k.TEXT, start: int = 0) -> str:
    """`line` from `start` on, coded, with each of the match's named groups in its kind."""
    pieces: list[str] = []
    for (first, last), name in sorted((match.span(name), name) for name in kinds if name in match.re.groupindex):
        if first >= start:
            pieces += coded(between, line[start:first]), coded(kinds[name], line[first:last])
            start = last
    return "".join(pieces) + coded(between, line[start:])
