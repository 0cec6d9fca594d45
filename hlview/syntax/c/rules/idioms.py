"""The sets and pieces that rules are written with.

A pattern is verbose, so spaces mean nothing. Each kind is one character, put in by an f-string; a literal brace is
therefore doubled. Statements are joined by semicolons, with one at each end, so there is always a character on
either side of a word. These idioms recur:

    [{NAMES}]            any one word of a set
    X (?<=Y.)            an X that follows a Y: the dot steps back over the X itself. This means the same as `(?<=Y) X`,
                         but a pattern that opens with a character is searched for many times faster
    X (?<!Y.)            an X that does not follow a Y
    X (?=Y)              an X before a Y, where the Y must stay free for the next match
    *+  ++  ?+  (?> )    repeats that never give back, so that no input takes more than linear time
    {{0,64}}             a bound, for a stretch that a failed match would otherwise read again from each word
    HIDDEN               a finished part, such as template arguments or an attribute. `hide` puts it out of sight,
                         so that later rules step over it as one run, however deeply it nests
    BREAK                a mark that a rule leaves where a declaration may start
"""

from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.letters import HIDDEN, hide
from hlview.syntax.engine.signs import BREAK, ELLIPSIS, LOGICAL, POINTER, SCOPE, TIMES

# Sets of kinds, to go inside square brackets.
PLAIN, NAMES, KEYWORDS = k.PLAIN_NAMES, k.NAMES, k.KEYWORDS
APIS = k.API + k.LAUNCH_API + k.KERNEL_BY_NAME
BUILTINS = k.BUILTIN + APIS + k.INDEX_CALL + k.SYNC + k.WARP + k.ATOMIC + k.INLINE_LAUNCH
CALLED = k.CALL + k.MACRO_CALL + BUILTINS
SPACES = k.KERNEL_QUALIFIER + k.DEVICE_QUALIFIER + k.HOST_QUALIFIER + k.HOST_DEVICE_QUALIFIER
QUALIFIERS = k.CV + k.QUALIFIER + k.MEMORY + k.GLOBAL_MEMORY + k.SHARED_MEMORY + k.CONSTANT_MEMORY + k.PRIVATE_MEMORY
SPECIFIERS = k.SPECIFIER + k.TYPEDEF + k.TYPENAME + k.RECORD + k.ENUM + k.ATTRIBUTE + SPACES + QUALIFIERS
TYPES = k.BUILTIN_TYPE + k.VOID + k.TYPE + k.DECLTYPE
SCOPES = k.NAMESPACE + k.GPU_NAMESPACE + SCOPE
STRINGS = k.STRING + k.COMPOUND_STRING
STARS = POINTER + TIMES + LOGICAL
START = ";{}" + BREAK  # What a declaration follows.
DECLARATOR = NAMES + TYPES + SPECIFIERS + SCOPES + STARS + ELLIPSIS + HIDDEN + k.MACRO + "#"  # `const a::B<c>* d`


def parentheses(depth: int) -> str:
    """A balanced pair, with others nested in it to this depth."""
    return rf"\( [^();]*+ (?> (?: {parentheses(depth - 1)} [^();]*+ )* ) \)" if depth else r"\( [^();]*+ \)"


# Pieces of pattern.
PARENTHESES = parentheses(4)
HIDDEN_PART = f"[{HIDDEN}]*+"
ARGUMENTS = f"(?: {hide('<')} {HIDDEN_PART} )?+"  # A template's, if there are any.
QUALIFIED = f"(?> (?: [{k.NAMESPACE}{k.GPU_NAMESPACE}{k.TYPE}] {ARGUMENTS} {SCOPE} ){{0,8}} )"  # `a::B<c>::`, if any.
