"""What a language's record holds, and the ways in which its text is scanned. The records are in `records`."""

from __future__ import annotations

from hlview.syntax.engine.kinds import TEXT
from hlview.syntax.engine.spans import Spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from hlview.syntax.engine.blocks import BlockScanner


class Toolkit:
    """What a language's compilers make of it, and what they define before a file says anything.

    `forms`: the instructions that hlview can compile it to, by their names for `--asm`.
    `is_assembly`: it is the first of those forms already, and names its own architecture.
    `clang_flags`: make clang compile it for the AMD GPU `{arch}`. `clang_options` matches those of a project's options
    that may be added, `fast_math` is its spelling of `--use_fast_math`, and `most_threads` its bound on any block.
    `is_hosted`: this system's compiler builds it, as C or, with `is_cpp`, as C++.
    `is_apples`: Apple's compiler builds it, on any system.
    `has_cl_macros`: the compiler defines OpenCL C's macros, or many of the same names.
    `has_extensions`: the device's extensions are macros too, and there are no standard headers.
    `macro_prefixes`: the compiler may define any name that starts so.
    """

    def __init__(
        self,
        *,
        forms: str = "",
        is_assembly: bool = False,
        clang_flags: str = "",
        clang_options: str = "",
        fast_math: str = "",
        most_threads: int = 0,
        is_hosted: bool = False,
        is_cpp: bool = False,
        is_apples: bool = False,
        has_cl_macros: bool = False,
        has_extensions: bool = False,
        macro_prefixes: str = "",
    ) -> None:
        self.forms = tuple(forms.split())
        self.is_assembly = is_assembly
        self.clang_flags = clang_flags
        self.clang_options = clang_options
        self.fast_math = fast_math
        self.most_threads = most_threads
        self.is_hosted = is_hosted
        self.is_cpp = is_cpp
        self.is_apples = is_apples
        self.has_cl_macros = has_cl_macros
        self.has_extensions = has_extensions
        self.macro_prefixes = tuple(macro_prefixes.split())


NO_TOOLKIT = Toolkit()


class Language:
    """A record. This class itself shows text plain. Other code asks for its traits, and never tests its name.

    `words`: the lists in `vocabulary/`, a later one overriding an earlier.
    `evidence`: the name in `signs.py` of what in a text shows this language.
    `may_be`: the languages that a file named like this one may really be in. The strongest evidence wins.
    `is_default`: the name says little, so text that is still to come may yet show one of `may_be`.
    `has_outline`: a folder's outline takes in every file of this language.
    `lexer`: the name of the Pygments lexer, for a language that goes through one.
    """

    holds_kernels = False  # Whether its strings may hold kernels of the C dialects.
    has_dotted_names = False  # Whether `a.b` is one built-in, as `tl.load` and `LDG.E` are, and not a member.
    has_directives = False  # Whether a line that starts with `#` may be for the preprocessor.
    has_c_comments = False
    has_triple_quotes = False  # And blocks by indentation, as Python.
    is_plain = False
    is_diff = False
    is_tool_output = False

    def __init__(
        self,
        name: str,
        title: str,
        extensions: str = "",
        aliases: str = "",
        *,
        words: str = "",
        evidence: str = "",
        may_be: Iterable[Language] = (),
        is_default: bool = False,
        has_outline: bool = False,
        lexer: str = "",
        toolkit: Toolkit = NO_TOOLKIT,
    ) -> None:
        self.name = name
        self.title = title
        self.extensions = extensions.split()
        self.aliases = aliases.split()
        self.words = words.split()
        self.evidence = evidence
        self.may_be = tuple(may_be)
        self.is_default = is_default
        self.has_outline = has_outline
        self.lexer = lexer
        self.toolkit = toolkit

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        """The spans of `chunks`, which hold whole lines. An empty chunk means that the input is waiting."""
        return (Spans.of_kind(TEXT, chunk) for chunk in chunks if chunk)


class Plain(Language):
    is_plain = True


class Diff(Language):
    """Holds code of other languages, so the pipeline has a reader for it."""

    is_diff = has_directives = True


class ToolOutput(Language):
    """Places in files, with lines quoted from them. The pipeline has a reader for it too."""

    is_tool_output = True


class ScannedLanguage(Language):
    """One whose statements end in semicolons, so that many pieces of it can be scanned as one text."""

    has_c_comments = True

    def scanner(self, extra_words: Mapping[str, str]) -> BlockScanner:
        raise NotImplementedError

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        return self.scanner(extra_words).stream(chunks)
