"""Token classes, and the one-character kinds that stand for them while scanning.

A class is what users see, in JSON and themes. A kind is finer: `struct` and `return` are both of the class
`keyword`, but the grammar tells them apart. A string of kinds can be searched with a pattern.
"""

CLASS_OF: dict[str, str] = {}

# Kinds that the grammar reads are ASCII, and mean nothing special in a verbose pattern.
_grammar_letters = iter(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_\x7f"
    + "".join(map(chr, (*range(1, 9), *range(14, 28))))
)
_other_letters = map(chr, range(0xA1, 0x100))


def _kind(token_class: str, grammar: bool = True) -> str:
    letter = next(_grammar_letters if grammar else _other_letters)
    CLASS_OF[letter] = token_class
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
ASM = _kind("keyword")
CONTEXTUAL = _kind("keyword")
MODULE = _kind("keyword")
ATTRIBUTE_LIST = _kind("attribute")
BUILTIN_TYPE = _kind("type.builtin")
VOID = _kind("type.builtin")
BUILTIN = _kind("function.builtin")
API = _kind("function.api")
LAUNCH_API = _kind("function.api")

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

# Literals. A compound one is taken apart once the grammar has run.
NUMBER = _kind("number")
ODD_NUMBER = _kind("number")
STRING = _kind("string")
COMPOUND_STRING = _kind("string")
ASM_STRING = _kind("string")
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
DIRECTIVE_END = _kind("text", grammar=False)  # An empty word, so that later stages see a directive's extent.
KERNEL_START = _kind("text", grammar=False)  # Likewise, at both ends of a kernel in a string.
KERNEL_END = _kind("text", grammar=False)
PREPROCESSOR = _kind("preprocessor", grammar=False)
DEFINED_MACRO = _kind("macro", grammar=False)
INACTIVE = _kind("inactive", grammar=False)
ESCAPE = _kind("string.escape", grammar=False)
FORMAT = _kind("string.format", grammar=False)
HEADER = _kind("string.header", grammar=False)
OPERATOR = _kind("operator", grammar=False)
PUNCTUATION = _kind("punctuation", grammar=False)
LAUNCH = _kind("gpu.launch", grammar=False)
DECLARED_DEVICE_FUNCTION = _kind("function.definition", grammar=False)  # In a language with no host side.
FOREIGN_DEFINITION = _kind("function.definition", grammar=False)
CONTROL = _kind("invalid", grammar=False)
PAGE_BREAK = _kind("text", grammar=False)

# The furniture of a diff. The first two open a line, and decide its tint.
ADDED_SIGN = _kind("operator", grammar=False)
REMOVED_SIGN = _kind("operator", grammar=False)
HUNK_HEADER = _kind("label", grammar=False)
FILE_HEADER = _kind("preprocessor", grammar=False)

# Every kind has a twin for the changed words of a diff, one for each side.
AS_ADDED = {ord(kind): ord(kind) + 0x100 for kind in CLASS_OF}
AS_REMOVED = {ord(kind): ord(kind) + 0x200 for kind in CLASS_OF}


def unchanged(kind: str) -> str:
    """The kind that `kind` is the twin of, or else itself."""
    return chr(ord(kind) & 0xFF)


def class_of(kind: str) -> str:
    return CLASS_OF[unchanged(kind)]


def kinds_of(*token_classes: str) -> str:
    """Every kind in the given classes or below them."""
    prefixes = tuple(name + "." for name in token_classes)
    return "".join(kind for kind, name in CLASS_OF.items() if (name + ".").startswith(prefixes))


CLASSES = sorted(set(CLASS_OF.values()))
