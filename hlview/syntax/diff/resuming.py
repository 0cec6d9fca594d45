"""Finds the places in a file from which a scan gives the same as one from its top.

Every text here starts at such a place, and each place is the start of a line.
"""

from hlview.base.patterns import pattern
from hlview.syntax.c.lexer import RAW_DELIMITER
from hlview.syntax.languages.language import Language, ScannedLanguage

_RAW_OPENER = rf'R" ({RAW_DELIMITER}) \('
_IS_CODE = r"""(?: [^"'/]++ | " (?:[^"\\]|\\.)*+ " | ' (?:[^'\\]|\\.){1,4} ' | ' | /\* .*? \*/ | / (?!/) )*+"""
# Code, with the strings and comments that end before the text does.
_CLOSED_PYTHON = r"""(?: [^"'\#]++ | \# [^\n]*+ (?!\Z)
    | (?> "{3} (?: [^"\\]++ | \\(?s:.) | "(?!"") )*+ (?:"{3})? | '{3} (?: [^'\\]++ | \\(?s:.) | '(?!'') )*+ (?:'{3})?
        | " (?: [^"\\\n]++ | \\(?s:.) )*+ "? | ' (?: [^'\\\n]++ | \\(?s:.) )*+ '? ) (?!\Z) )*+"""
_IMPORT = r"(?m: ^ [ \t]*+ ( (?: from [ ] [\w.]++ [ ] )? import [ ] (?: [\w., ]++ | \( [\w,\s]++ \) ) \n ) )"
_LONGEST_KEPT, _LONGEST_MACRO_KEPT = 1 << 17, 1 << 13
_FENCES = (('"""', '"""'), ("```", "```"), ("/*", "*/"), ("<!--", "-->"))


def _less_middle(text: str, start: int, kept: int) -> str:
    """Whole lines go, from between the first and the last `kept` characters after `start`."""
    first, last = (text.find("\n", place) + 1 for place in (start + kept, len(text) - kept))
    return text[:first] + text[last:] if 0 < first < last else text


class Resumer:
    """For languages that Pygments scans: a blank line that is not inside a long string or comment."""

    ending = "\n\n"
    # What to put where text was left out, to end whatever stood before it. Without one, the scan starts afresh.
    separator = ""
    # Beyond these distances any line will do, so that a table of megabytes is not scanned for each hunk in it.
    farthest_back, farthest_ahead = 1 << 11, 1 << 8

    def opened_at(self, text: str, end: int) -> int:
        """Where the comment or string that `end` lies in begins, or -1."""
        for opener, closer in _FENCES:
            if opener == closer and text.count(opener, 0, end) % 2:
                return text.rfind(opener, 0, end)
            start = max(text.rfind(blank + opener, 0, end) for blank in " \n") + 1 if opener != closer else 0
            if (start or (opener != closer and text.startswith(opener))) and text.find(closer, start, end) < 0:
                return start
        return -1

    def suits(self, text: str, place: int) -> bool:
        return True

    def last_place(self, text: str) -> int:
        end = len(text)
        while end > 0:
            place = self._place_before(text, end)
            if (end := self.opened_at(text, place)) < 0:
                return place
        return 0

    def preamble(self, text: str, end: int) -> str:
        """The lines before `end` that give names their meaning from afar."""
        return ""

    def shortened(self, text: str) -> str:
        """Less the middle of a very long comment, string or macro that it ends in, or each batch would scan it all."""
        if len(text) > _LONGEST_MACRO_KEPT and text.count("\n") == text.count("\\\n") and "/*" not in text:
            return _less_middle(text, 0, _LONGEST_MACRO_KEPT // 4)
        if len(text) < _LONGEST_KEPT or (opener := self.opened_at(text, len(text))) < 0:
            return text
        return _less_middle(text, opener, _LONGEST_KEPT // 4)

    def _place_before(self, text: str, end: int) -> int:
        limit, before = max(0, end - self.farthest_back), end
        while (found := text.rfind(self.ending, limit, before)) >= 0:
            if self.suits(text, found + len(self.ending)):
                return found + len(self.ending)
            before = found + len(self.ending) - 1
        place = text.rfind("\n", 0, limit) + 1
        while text.endswith("\\\n", 0, place):
            place = text.rfind("\n", 0, place - 1) + 1
        return place

    def next_place(self, text: str, start: int) -> int:
        """The first that is far enough after `start` for the text before it to scan rightly, or else the end."""
        for _ in range(8):
            found = text.find(self.ending, max(0, start - len(self.ending)), start + self.farthest_ahead)
            place = found + len(self.ending) if found >= 0 else text.find("\n", start + self.farthest_ahead) + 1
            if not place:
                break
            if not text.endswith("\\\n", 0, place) and self.opened_at(text, place) < 0:
                return place
            start = 2 * place - start + len(self.ending) + 16
        return len(text)


class _Statements(Resumer):
    """No rule looks past a semicolon, and only directives reach further."""

    ending, separator = ";\n", "/**/;\n"
    farthest_back, farthest_ahead = 1 << 15, 1 << 11

    def opened_at(self, text: str, end: int) -> int:
        raw = text.rfind('R"', 0, end)
        while raw >= 0 and not (opener := pattern(_RAW_OPENER).match(text, raw)):
            raw = text.rfind('R"', 0, raw)
        if raw >= 0 and opener and text.find(f'){opener[1]}"', raw, end) < 0:
            return raw
        comment = text.rfind("/*", 0, end)
        while comment >= 0 and not _is_in_code(text, comment):
            comment = text.rfind("/*", 0, comment)
        return comment if comment >= 0 and text.find("*/", comment + 2, end) < 0 else -1

    def next_place(self, text: str, start: int) -> int:
        """The separator closes a comment, so one with no unfinished statement before it need not be read on."""
        opener = self.opened_at(text, start)
        if opener >= 0 and text[opener] == "/" and text[max(0, opener - 80) : opener].rstrip()[-1:] in ";{}":
            return start
        end = super().next_place(text, start)
        # What a header declares is known once its body opens.
        brace = text.find("{\n", start, end) + 2
        is_in_code = brace > 1 and self.suits(text, brace) and self.opened_at(text, brace) < 0
        return brace if is_in_code else end

    def suits(self, text: str, place: int) -> bool:
        return "//" not in text[text.rfind("\n", 0, place - 1) + 1 : place]


def _is_in_code(text: str, place: int) -> bool:
    """And not in a string or a line comment. Far into a long line we take it to be, which is the safe guess."""
    start = text.rfind("\n", 0, place) + 1
    return place - start > 1000 or pattern(_IS_CODE).fullmatch(text, start, place) is not None


class _Python(Resumer):
    """Only strings carry on from line to line, and the header that makes a function a kernel."""

    def __init__(self, has_kernels: bool) -> None:
        self._has_kernels = has_kernels
        self.ending = "\n\n" if has_kernels else "\n"
        self.farthest_back, self.farthest_ahead = 1 << 15, 1 << 11

    def opened_at(self, text: str, end: int) -> int:
        start = pattern(_CLOSED_PYTHON).match(text, 0, end).end()  # type: ignore[union-attr]
        return start if start < end else -1

    def suits(self, text: str, place: int) -> bool:
        if self._has_kernels:
            return text[place : place + 20].lstrip(" ").startswith(("@", "def ", "class "))
        return not text[max(0, place - 40) : place].rstrip().endswith(tuple("([{,=+%\\"))

    def preamble(self, text: str, end: int) -> str:
        imports = pattern(_IMPORT).findall(text, 0, end) if self._has_kernels else []
        return "".join(imports)


def resumer_for(language: Language) -> Resumer:
    if isinstance(language, ScannedLanguage):
        return _Statements()
    return _Python(language.has_outline) if language.has_triple_quotes else Resumer()
