"""AMD's GPU assembly, as clang and llvm-objdump print it."""

from hlview.base.memo import Memo
from hlview.base.patterns import as_written, pattern
from hlview.syntax.asm.listings import COMMON_RULES, OPCODES, Syntax
from hlview.syntax.c.words import SECTION_KINDS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Grammar, Rule, replace, within
from hlview.syntax.languages.vocabulary import read_words

_VOCABULARY = read_words("amdgcn")
_KINDS = SECTION_KINDS | {"asm.register": k.REGISTER, "asm.modifier": k.MODIFIER}
_WORDS = pattern(r"""( (?=[\w$./";@]) (?:
      (?: ; | // ) .* | /\* [^*\n]*+ \*/ | "[^"\n]*+"? | (?: [vsa] | acc | ttmp ) \[ [\d:]++ \] | [@.]?[A-Za-z_$][\w$]*+
    | \d \w*+ (?: \.\d++ (?: e[-+]?\d++ )? )? ) )""")
_REGISTER = pattern(r"(?: [vsa] | acc | ttmp ) (?: \d++ | \[.*+ )")
_KINDS_BY_START = {";": k.COMMENT, "/": k.COMMENT, '"': k.STRING, "@": k.ATTRIBUTE, ".": k.MODIFIER}
_RULES = (
    *COMMON_RULES,
    Rule("only the first word of a line is an opcode", "s_branch `s_done`", k.NAME,
         replace(rf"[{OPCODES}] (?<![;:].)", k.NAME)),
    Rule("an address that is worked out, as for a call", "s_add_u32 s4, s4, `scale`@rel32@lo+4", k.CALL,
         replace(rf"{k.NAME} (?={k.ATTRIBUTE}{k.ATTRIBUTE})", k.CALL)),
    Rule("a name with a value modifies its instruction", "ds_read_b32 v0, v1 `offset`:12", k.MODIFIER,
         within(rf"[{OPCODES}] [^;]*+", replace(rf"{k.NAME} (?=[:(])", k.MODIFIER))),
)  # fmt: skip
_LABEL = as_written(r"(?m)^(?:([A-Za-z_$][\w$.]*+):|[\da-f]{16} <(?!L\d|BB\d)([^>\s]++)>:)")
_FAMILIES = "|".join(word for word, section in _VOCABULARY.items() if section == "asm.instruction")
# What pads the space between functions is no part of them.
_INSTRUCTION = as_written(rf"[ \t]*+(?!s_nop|s_code_end)(?:{_FAMILIES})_\w++(?!:)")
_BRANCH = as_written(r"s_c?branch\w*+[ \t]++([\w$.]++)")


def _kind(word: str) -> str:
    if _REGISTER.fullmatch(word):
        return k.REGISTER
    if word[0].isdigit():
        return k.NUMBER
    if word.startswith(".L"):
        return k.LABEL
    if word[0] in _KINDS_BY_START:
        return _KINDS_BY_START[word[0]]
    parts = word.split("_", 5)
    prefixes = ("_".join(parts[:count]) for count in range(len(parts), 0, -1))
    section = next((_VOCABULARY[prefix] for prefix in prefixes if prefix in _VOCABULARY), None)
    if section is None or (section in ("asm.register", "asm.modifier") and word not in _VOCABULARY):
        return k.NAME
    return _KINDS[section]


def _is_kernel(name: str, before: str, body: str) -> bool:
    """A kernel ends its wave, where a function returns."""
    return "s_endpgm" in body or "s_setpc_b64" not in body


SYNTAX = Syntax(_WORDS, Memo(_kind), Grammar(_RULES), _LABEL, _INSTRUCTION, _BRANCH, _is_kernel)
