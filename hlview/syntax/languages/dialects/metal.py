"""Metal says in attributes what other dialects say in keywords and built-in variables."""

from collections.abc import Mapping

from hlview.base.patterns import Match, pattern
from hlview.syntax.c.library_words import with_kinds
from hlview.syntax.c.rules.idioms import SPACES
from hlview.syntax.c.scanner import CFamilyScanner
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Rule, replace
from hlview.syntax.engine.letters import hide
from hlview.syntax.engine.signs import ARROW, RETURNS
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.dialects.shaders import with_shader_spellings

_SPACE_IN_LIST = rf"\[\[ (?: ( [^]\[;]{{1,200}}? ) , )?? ( [{SPACES}] ) (?: , ( [^]\[;]*+ ) )? \]\]"
_MEMORY = k.kinds_of("gpu.memory")
_OPERATOR = pattern(k.DECLARED_OPERATOR)
_COMMENTS = k.kinds_of("comment")
_INSTANTIATION = pattern(rf"{k.TEMPLATE} [{_COMMENTS}{k.KERNEL_QUALIFIER}]*+ {k.ATTRIBUTE} ({k.STRING}++)")
_NAME = pattern(r'"\w++"')


def _space_after_list(match: Match[str]) -> str:
    before, after = (f"[[{part}]]" if part else "" for part in (match[1], match[3]))
    return before + match[2] + after


RULES = {
    "words": (
        Rule("[[kernel]] is the same as kernel", "[[kernel]] void `scale`() {}", k.DECLARED_KERNEL,
             replace(_SPACE_IN_LIST, _space_after_list)),
        Rule("an index counts only as an attribute", "int `grid_size` = 1;", k.NAME,
             replace(rf"{k.INDEX} (?<!\[\[.) (?! (?<=,.) \]\] )", k.NAME)),
        Rule("a type's name as an attribute", "void f(sampler s [[`sampler`(0)]]);", k.ATTRIBUTE,
             replace(rf"{k.BUILTIN_TYPE} (?<=\[\[.)", k.ATTRIBUTE)),
    ),
    "functions": (
        Rule("the address space of a method's object is hidden", "int `size`() const thread {}",
             k.DECLARED_DEVICE_FUNCTION,
             replace(rf"[{_MEMORY}] (?<=[){k.CV}].) (?= [{k.CV}{k.NOEXCEPT}]{{0,2}}+ [{{;:={RETURNS}{ARROW}] )",
                     lambda match: hide(match[0]))),
    ),
}  # fmt: skip


def revise(gaps: list[str], words: list[str], kinds: str, vocabulary: Mapping[str, str]) -> str:
    return with_shader_spellings(words, kinds)


class Scanner(CFamilyScanner):
    def classify(self, gaps: list[str], words: list[str]) -> Spans:
        spans = _with_instantiations(super().classify(gaps, words))
        # No kind says of an operator that it is the device's, so an empty qualifier does.
        kinds = k.DEVICE_QUALIFIER + k.DECLARED_OPERATOR
        operators = map(Match.start, _OPERATOR.finditer(spans.kinds))
        return spans.expand(operators, lambda index: Spans(["", "", ""], ["", spans.words[index]], kinds))


def _with_instantiations(spans: Spans) -> Spans:
    """`template [[host_name("add_f32")]] kernel T add<float>;` defines the kernel that the host calls add_f32."""
    spans = Spans(list(spans.gaps), spans.words, spans.kinds)
    pieces: list[Spans] = []
    done = 0
    for match in _INSTANTIATION.finditer(spans.kinds):
        first, after = match.span(1)
        if first < done or spans.words[first - 1] != "host_name" or not spans.gaps[after].lstrip().startswith(")"):
            continue
        end = next((index for index in range(after, len(spans.gaps)) if ";" in spans.gaps[index]), None)
        if end is None:
            break
        if after - first == 1 and _NAME.fullmatch(spans.words[first]):
            pieces.append(Spans(spans.gaps[done : first + 1], spans.words[done:first], spans.kinds[done:first]))
            pieces.append(_instantiation(spans.between(first, end)))
            spans.gaps[end], done = ";" + spans.gaps[end].partition(";")[2], end
    return Spans.join((*pieces, spans.between(done, len(spans.words)))) if pieces else spans


def _instantiation(spans: Spans) -> Spans:
    """From the string with the name up to the semicolon. It gets an empty body, to count as a definition."""
    gaps = ["", "", "", *spans.gaps[1:-1], spans.gaps[-1].partition(";")[0], "", ""]
    words = ['"', spans.words[0][1:-1], '"', *spans.words[1:], "", ""]
    # It does what its template does, so that counts as called.
    template = next((index for index, gap in enumerate(spans.gaps[1:-1]) if "<" in gap), 0)
    rest = with_kinds(spans.kinds, {template: k.CALL})[1:].replace(k.DECLARED_KERNEL, k.CALL)
    return Spans(gaps, words, k.STRING + k.DECLARED_KERNEL + k.STRING + rest + k.BODY_START + k.BODY_END)
