"""What the help knows of one language: which names exist, and what the headers alone say about them."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

from hlview.reference.catalog import files_in, paragraphs_in
from hlview.reference.explanation import Explanation
from hlview.syntax.languages.registry import language_named
from hlview.syntax.languages.vocabulary import read_words

UNDESCRIBED = "There is no description of it here."

# A library's macro needs no entry of its own, since its section says what it is for.
_QUALIFIERS = {
    "kernel-qualifier": "declares a kernel",
    "device-qualifier": "compiles a function for the device",
    "host-qualifier": "compiles a function for the host",
    "host-device-qualifier": "compiles a function for both host and device",
    "gpu.qualifier": "makes a function callable on the device in some builds",
    "gpu.memory.constant": "puts a variable or a kernel's parameter in constant memory",
    "gpu.memory.global": "puts a variable in memory that host and device share",
    "gpu.memory.shared": "puts a variable in shared memory",
}
_KINDS = {"type.builtin": "A type", "constant": "A constant", "macro": "A macro"}
_GPU_SECTIONS = ("gpu.", "kernel-", "device-", "host-", "barrier-", "launch-")
_SECTIONS_BEYOND_C = ("gpu", "function", "type", "constant", "attribute")
_OF_C = ("bool", "int", "float", "double", "true", "false")


class Manual:
    """The records are in `manuals`. `name` is that of the language, and of its files in `descriptions/`.

    `read`: gives the meanings of a word as it is written in the language.
    `more_lists`: word lists that it describes besides those named after it.
    `origins`: a pattern for the start of a name, and the part of the language that such a name is from.
    `base`: the language whose words it takes too. It describes only those whose meaning differs, and `lacks` some.
    `model`: the language that its library was modelled on. It describes the functions that depart from that.
    `module`: how the word list spells the Python module that holds its built-ins.
    `wraps_ptx`: a word whose only counterpart is a PTX instruction needs what that instruction does.
    `is_embedded`: its kernels are met inside files of any language, in strings or inline.
    `is_machine_code`: its words are so short that they are tried last.
    `stands_alone`: it is not built on C++, so it has no namespaces or methods, and its list repeats C's words.
    """

    def __init__(
        self,
        name: str,
        read: Callable[[Manual, str], list[Explanation]],
        *,
        more_lists: tuple[str, ...] = (),
        origins: tuple[tuple[str, str], ...] = (),
        base: Manual | None = None,
        lacks: str = "",
        model: Manual | None = None,
        module: str = "",
        wraps_ptx: bool = False,
        is_embedded: bool = False,
        is_machine_code: bool = False,
        stands_alone: bool = False,
    ) -> None:
        self.name, self.read = name, read
        self.more_lists, self.origins = more_lists, origins
        self.base, self.lacks, self.model, self.module = base, lacks, model, module
        self.wraps_ptx, self.stands_alone = wraps_ptx, stands_alone
        self.is_embedded, self.is_machine_code = is_embedded, is_machine_code

    @cached_property
    def words(self) -> dict[str, str]:
        """Each name that the language adds to C, with its section."""
        lists = language_named(self.name).words
        found = read_words(*(name for name in lists if name.startswith(self.name) or name in self.more_lists))
        if not self.stands_alone:
            return found
        return {word: at for word, at in found.items() if word not in _OF_C and at.startswith(_SECTIONS_BEYOND_C)}

    @cached_property
    def signatures(self) -> dict[str, str]:
        files = (paragraphs_in("signatures/" + name) for name in files_in("signatures") if name.startswith(self.name))
        lines = (line for paragraphs in files for paragraph in paragraphs for line in paragraph)
        return {line.partition("(")[0].rpartition(" ")[2].lstrip("*&"): line for line in lines}

    def section_of(self, name: str) -> str:
        """`name` is as an explanation has it, with its namespace."""
        listed = re.sub(r"^\w+::", "::", name)
        return self.words.get(listed) or (self.base.section_of(name) if self.base else "")

    def is_gpu_word(self, name: str) -> bool:
        """Whether it is about threads, their memory or their cooperation."""
        return self.section_of(name).startswith(_GPU_SECTIONS)

    def undescribed(self, name: str) -> Explanation:
        """All that can be said of a name that has no entry."""
        section = self.words[name]
        if section in _QUALIFIERS and name.isupper():
            return Explanation(name, self.name, "", f"A library's macro that {_QUALIFIERS[section]}.", "")
        kind = "A function" if section.endswith("()") else _KINDS.get(section, "A name")
        origins = (origin for prefix, origin in self.origins if re.match(prefix, name))
        origin = next(origins, language_named(self.name).title)
        return Explanation(name, self.name, "", f"{kind} of {origin}. {UNDESCRIBED}", "")
