"""SASS, NVIDIA's machine code, as nvdisasm and cuobjdump print it."""

from hlview.base.memo import Memo
from hlview.base.patterns import as_written, pattern
from hlview.syntax.asm.listings import COMMON_RULES, OPCODES, Syntax
from hlview.syntax.c.words import SECTION_KINDS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Grammar, Rule, chain, last, replace, swap
from hlview.syntax.languages.vocabulary import read_words

_VOCABULARY = read_words("sass")
_WORDS = pattern(r"""( (?=[\w$./"(@]) (?:
      // .* | /\* [^*\n]*+ \*/ | "[^"\n]*+"? | \(\*" [^"\n]*+ "\*\) | @!?U?P[\dT]\b
    | \$ \w++ \$ | @?[A-Za-z_$][\w$]*+ | \.[\w$]++  # `$kernel$callee` is two words, for look-ups.
    | \d \w*+ (?: \.\d++ (?: e[-+]\d++ )? )? (?: (?<=\de) [-+]\d++ )? ) )""")
_REGISTER = pattern(r"(?:@!?)? U? (?: R\d++ | RZ | P[\dT] | PR ) | SRZ | SR_\w++ | (?: B | SB | gsb ) \d++")
_OPCODE = pattern(r"[A-Z][A-Z\d_]++")
# What an operand in brackets is read through: the constant bank of `c[0x0][0x28]`, or a descriptor.
_OPERAND_KINDS = {"c": k.CONSTANT_MEMORY, **dict.fromkeys(("desc", "gdesc", "idesc", "tmem"), k.MODIFIER)}
_KINDS_BY_START = {"/": k.COMMENT, '"': k.STRING, "(": k.ATTRIBUTE, "@": k.ATTRIBUTE, ".": k.MODIFIER}
_ONLY_OPCODES = OPCODES.replace(k.CONSTANT_MEMORY, "")
_RULES = (
    Rule("what a call names", "CALL.ABS.NOINC (`scale`) ;", k.CALL,
         chain(last(rf"{k.GOTO} [^;(]{{0,16}}+ \( [{k.NAME}{k.INSTRUCTION}]{{1,2}}+", k.CALL),
               swap(k.GOTO, k.INSTRUCTION))),
    *COMMON_RULES,
    Rule("only the first word of a line, after any predicate, is an opcode", "TEX R0, R2, `CUBE` ;", k.NAME,
         replace(rf"[{_ONLY_OPCODES}] (?<!;.) (?<!;{k.REGISTER}.) (?<!:.)", k.NAME)),
)  # fmt: skip
_LABEL = as_written(r"(?m)^(?:([A-Za-z_$][\w$]*+):|[ \t]*+Function : (\S++))")
_INSTRUCTION = as_written(r"[ \t]*+(?:/\*[\da-f]++\*/[ \t]*+)?[{ ]*+(?:@!?U?P\w[ \t]++)?[A-Z][A-Z\d_]++[ .;]")
_BRANCH = as_written(r"\bBRA\b[^;\n]{0,40}?`\(([\w$]++)")


def _kind(word: str) -> str:
    if word in _VOCABULARY:
        return SECTION_KINDS[_VOCABULARY[word]]
    if word == "CALL":
        return k.GOTO  # Until its rule has run.
    if _REGISTER.fullmatch(word):
        return k.REGISTER
    if word[0].isdigit() or word in ("INF", "QNAN", "SNAN"):
        return k.NUMBER
    if word.startswith(".L_"):
        return k.LABEL
    if _OPCODE.fullmatch(word):
        return k.INSTRUCTION
    return _OPERAND_KINDS.get(word) or _KINDS_BY_START.get(word[0], k.NAME)


def _is_kernel(name: str, before: str, body: str) -> bool:
    """nvdisasm marks the entries among its functions. cuobjdump does not, but only an entry ends its thread."""
    if "@function" in before:
        return "STO_CUDA_ENTRY" in before.rpartition("@function")[2]
    return not name.startswith("$") and ("EXIT" in body or "RET" not in body)


SYNTAX = Syntax(_WORDS, Memo(_kind), Grammar(_RULES), _LABEL, _INSTRUCTION, _BRANCH, _is_kernel)
