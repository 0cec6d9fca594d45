"""Token classes, and the one-character kinds that stand for them while scanning.

A class is what users see, in JSON and themes. A kind is finer: `struct` and `return` are both of the class
`keyword`, but the grammar tells them apart. A string of kinds can be searched with a pattern.
`letters` says which characters these are.
"""

from hlview.syntax.engine import letters

CLASS_OF: dict[str, str] = {}
_unseen: list[str] = []
_in_class: dict[str, str] = {}


def _kind(token_class: str, grammar: bool = True) -> str:
    letter = letters.nth(len(CLASS_OF))
    CLASS_OF[letter] = token_class
    if not grammar:
        _unseen.append(letter)
    _in_class[token_class] = _in_class.get(token_class, "") + letter
    return letter


# Names, by how they are spelt, until a rule finds them a role.
NAME = _kind("text")
CAPITALISED = _kind("text")
SWIZZLE_LIKE = _kind("text")
ALL_CAPS = _kind("macro")
ENDS_IN_T = _kind("type")

# Roles.
TYPE = _kind("type")
DEFINED_TYPE = _kind("type")
CONSTANT = _kind("constant")
CALL = _kind("function")
METHOD_CALL = _kind("function")
DECLARED_FUNCTION = _kind("function.definition")
DECLARED_DEVICE_FUNCTION = _kind("function.definition")  # Known to be so without a qualifier.
FUNCTION_POINTER = _kind("function.definition")
MACRO = _kind("macro")
MACRO_CALL = _kind("macro")
NAMESPACE = _kind("namespace")
MEMBER = _kind("member")
SWIZZLE = _kind("member.swizzle")
PARAMETER = _kind("parameter")
LABEL = _kind("label")
ATTRIBUTE = _kind("attribute")
INVALID = _kind("invalid")

# Words of C and C++.
KEYWORD = _kind("keyword")
SPECIFIER = _kind("keyword")
CV = _kind("keyword")
ACCESS = _kind("keyword")
RECORD = _kind("keyword")
ENUM = _kind("keyword")
TYPEDEF = _kind("keyword")
TYPENAME = _kind("keyword")
TEMPLATE = _kind("keyword")
USING = _kind("keyword")
NAMESPACE_WORD = _kind("keyword")
OPERATOR_WORD = _kind("keyword")
DECLARED_OPERATOR = _kind("keyword")
CAST = _kind("keyword")
DECLTYPE = _kind("keyword")
NOEXCEPT = _kind("keyword")
NEW = _kind("keyword")
GOTO = _kind("keyword")
CASE = _kind("keyword")
CATCH = _kind("keyword")
TRY = _kind("keyword")
THROW = _kind("keyword")
REQUIRES = _kind("keyword")
ASM = _kind("keyword")
CONTEXTUAL = _kind("keyword")
MODULE = _kind("keyword")
ATTRIBUTE_LIST = _kind("attribute")
BUILTIN_TYPE = _kind("type.builtin")
VOID = _kind("type.builtin")
BUILTIN = _kind("function.builtin")
API = _kind("function.api")
LAUNCH_API = _kind("function.api")
KERNEL_BY_NAME = _kind("function.api")  # A call that takes a kernel's name as a string.

# Words of the GPU languages.
KERNEL_QUALIFIER = _kind("gpu.qualifier")
DEVICE_QUALIFIER = _kind("gpu.qualifier")
HOST_QUALIFIER = _kind("gpu.qualifier")
HOST_DEVICE_QUALIFIER = _kind("gpu.qualifier")
QUALIFIER = _kind("gpu.qualifier")
MEMORY = _kind("gpu.memory")
GLOBAL_MEMORY = _kind("gpu.memory.global")
SHARED_MEMORY = _kind("gpu.memory.shared")
CONSTANT_MEMORY = _kind("gpu.memory.constant")
PRIVATE_MEMORY = _kind("gpu.memory.private")
INDEX = _kind("gpu.index")
INDEX_CALL = _kind("gpu.index")
SYNC = _kind("gpu.sync")
WARP = _kind("gpu.warp")
ATOMIC = _kind("gpu.atomic")
GPU_NAMESPACE = _kind("namespace")
DECLARED_KERNEL = _kind("gpu.kernel")
LAUNCHED_KERNEL = _kind("gpu.kernel")
INLINE_LAUNCH = _kind("gpu.launch")  # A call whose argument is the kernel, as SYCL's parallel_for.

# Literals. A compound one is taken apart once the grammar has run.
NUMBER = _kind("number")
ODD_NUMBER = _kind("number")
STRING = _kind("string")
COMPOUND_STRING = _kind("string")
ASM_STRING = _kind("string")
NAME_STRING = _kind("string")  # Holds the name of a kernel.
WHOLE_LAUNCH = _kind("gpu.launch")
INSTRUCTION = _kind("asm.instruction")
MODIFIER = _kind("asm.modifier")
REGISTER = _kind("asm.register")
ASM_DIRECTIVE = _kind("asm.directive")

# What the grammar never sees.
TEXT = _kind("text", grammar=False)
COMMENT = _kind("comment", grammar=False)
DOC_COMMENT = _kind("comment.doc", grammar=False)
COMPOUND_COMMENT = _kind("comment", grammar=False)
COMMENT_TAG = _kind("comment.tag", grammar=False)
WHOLE_DIRECTIVE = _kind("preprocessor", grammar=False)
DIRECTIVE = _kind("preprocessor", grammar=False)
DIRECTIVE_NAME = _kind("preprocessor", grammar=False)  # Where a comment or a splice parts it from its `#`.
DIRECTIVE_END = _kind("text", grammar=False)  # An empty word, so that later stages see a directive's extent.
KERNEL_START = _kind("text", grammar=False)  # Likewise, at both ends of a kernel in a string.
KERNEL_END = _kind("text", grammar=False)
BODY_START = _kind("text", grammar=False)  # And of a function's body, in a language without braces.
BODY_END = _kind("text", grammar=False)
PREPROCESSOR = _kind("preprocessor", grammar=False)
DEFINED_MACRO = _kind("macro", grammar=False)
INACTIVE = _kind("inactive", grammar=False)
ESCAPE = _kind("string.escape", grammar=False)
FORMAT = _kind("string.format", grammar=False)
WRAPPER = _kind("string", grammar=False)  # The quotes around the pieces of a kernel in ordinary strings,
WRAPPER_ESCAPE = _kind("string.escape", grammar=False)  # its escaped white space,
WRAPPER_SIGN = _kind("punctuation", grammar=False)  # the host's commas between the pieces,
WRAPPER_OPERATOR = _kind("operator", grammar=False)  # its + and <<,
WRAPPER_MACRO = _kind("macro", grammar=False)  # and its macros that make strings or line ends.
WRAPPER_NAME = _kind("text", grammar=False)  # Between statements that append the pieces, also the host's names,
WRAPPER_CALL = _kind("function", grammar=False)  # calls,
WRAPPER_KEYWORD = _kind("keyword", grammar=False)  # keywords
WRAPPER_NUMBER = _kind("number", grammar=False)  # and numbers.
HEADER = _kind("string.header", grammar=False)
OPERATOR = _kind("operator", grammar=False)
PUNCTUATION = _kind("punctuation", grammar=False)
LAUNCH = _kind("gpu.launch", grammar=False)
REST_OF_KERNEL_NAME = _kind("gpu.kernel", grammar=False)  # Where a name is split between strings.
REST_OF_FUNCTION_NAME = _kind("function.definition", grammar=False)
FOREIGN_DEFINITION = _kind("function.definition", grammar=False)
CONTROL = _kind("invalid", grammar=False)
PAGE_BREAK = _kind("text", grammar=False)

# The furniture of a diff. A sign opens a line, and decides its tint.
ADDED_SIGN = _kind("operator", grammar=False)
REMOVED_SIGN = _kind("operator", grammar=False)
MOVED_TO_SIGN = _kind("operator", grammar=False)
MOVED_FROM_SIGN = _kind("operator", grammar=False)
CHANGE_START = _kind("punctuation", grammar=False)
CHANGE_END = _kind("punctuation", grammar=False)
COMMIT_HEADER = _kind("constant", grammar=False)
HUNK_HEADER = _kind("label", grammar=False)
FILE_HEADER = _kind("preprocessor", grammar=False)

UNSEEN = "".join(_unseen)
PLAIN_NAMES = NAME + CAPITALISED + ENDS_IN_T
NAMES = PLAIN_NAMES + ALL_CAPS
KEYWORDS = KEYWORD + TRY + THROW + REQUIRES  # Those that say nothing of a name beside them.
# Among a kernel's words, but no part of its code.
WRAPPING = WRAPPER + WRAPPER_ESCAPE + WRAPPER_SIGN + WRAPPER_OPERATOR + WRAPPER_MACRO
WRAPPING += WRAPPER_NAME + WRAPPER_CALL + WRAPPER_KEYWORD + WRAPPER_NUMBER

# Every kind has a twin for the changed words of a diff, one for each side.
AS_ADDED = letters.variant_table(1)
AS_REMOVED = letters.variant_table(2)


def unchanged(kind: str) -> str:
    """The kind that `kind` is a variant of, or else itself. A free kind is plain text."""
    return letters.base_of(kind) if ord(kind) < letters.FREE.start else TEXT


def class_of(kind: str) -> str:
    return CLASS_OF[unchanged(kind)]


def kinds_of(*token_classes: str) -> str:
    """Every kind in the given classes or below them."""
    above = tuple(name + "." for name in token_classes)
    return "".join([kinds for name, kinds in _in_class.items() if name in token_classes or name.startswith(above)])


CLASSES = sorted(_in_class)
