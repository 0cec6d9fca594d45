"""Keeps a project's names and values off the compiler's command line.

nvcc passes its arguments, a source's real name and its working folder through a shell, and both compilers read `@file`
in a value as more options. So they compile a file of ours, which includes the real one, and reach include folders
through links with plain names.
"""

import os
from functools import cache

from hlview.base.patterns import pattern
from hlview.errors import InputError
from hlview.toolchain.request import Request
from hlview.toolchain.running import Workshop
from hlview.toolchain.store import Stamp, stamps_before

DEPENDENCIES = "read.d"
_PLAIN_DEFINE = r"[A-Za-z_]\w* (?: = [\w.+-]* )?"
_DEFINE = r"( [A-Za-z_]\w* (?: \( [\w \t,.]* \) )? ) (?: = ([^\r\n\0]*) )?"
_UNSPELLABLE = r"""["\n\r\0] | \?\?[-=/'()!<>]"""
_HEADER_NAME = r'include(?:_next)? [ \t]* \(? [ \t]* [<"] ([^>"\n\0]{1,200})'
# In a rule for make, a name's blanks and `#` have a backslash before them, and its `$` is doubled.
_PREREQUISITE, _ESCAPE = r"(?: \\[ \t] | \S )+", r"\\[ \t#] | \$\$"
_LARGEST_SEARCHED = 1 << 24


class Wrapper:
    """Writes the file `name` for a request. `arguments` go with it."""

    def __init__(self, request: Request, shop: Workshop, name: str) -> None:
        self._request, self._shop, self._name = request, shop, name
        self._links = {shop.link(f"i{index}", folder): folder for index, folder in enumerate(request.include)}
        self.arguments = [f"-I{link}" for link in self._links]
        # The real path for each that the compiler's line tables have given.
        self.paths: dict[str, str] = {}
        lines: list[str] = []
        # A plain define is passed as such, so that it also reaches the headers that the compiler includes by itself.
        for define in request.defines:
            if pattern(_PLAIN_DEFINE).fullmatch(define):
                self.arguments.append(f"-D{define}")
            elif parts := pattern(_DEFINE).fullmatch(define):
                value = "1" if parts[2] is None else parts[2]
                lines += f"#undef {parts[1].partition('(')[0]}", f"#define {parts[1]} {value}", ""
            else:
                raise InputError(f"cannot define '{define[:60]}': write NAME or NAME=VALUE, on one line")
        for macro in request.undefines:
            if not (macro.isascii() and macro.isidentifier()):
                raise InputError(f"cannot undefine '{macro[:60]}': it is not a name")
            self.arguments.append(f"-U{macro}")
            lines.append(f"#undef {macro}")
        for path in (*request.forced, request.path):
            if pattern(_UNSPELLABLE).search(path):
                raise InputError(f"cannot compile a path with a quote, a line end or a trigraph in it: {path}")
            lines.append(f'#include "{path}"')
        shop.write(name, "\n".join(lines) + "\n")

    def _as_named(self, path: str) -> str:
        """A path that the compiler gave, as it is reached from outside the temporary folder."""
        link, slash, rest = path.removeprefix(self._shop.folder + "/").removeprefix("./").partition("/")
        return self._links[link] + slash + rest if link in self._links else os.path.join(self._shop.folder, path)

    def real_path(self, path: str) -> str:
        if path not in self.paths:
            self.paths[path] = os.path.realpath(self._as_named(path))
        return self.paths[path]

    def with_real_names(self, messages: str) -> str:
        """A compiler's messages, as they would be without the wrapper."""
        import re

        ours = rf"(?:{re.escape(self._shop.folder)}/|\./)?"
        wrapper = rf"{ours}{re.escape(self._name)}"
        messages = re.sub(rf"(?m)^In file included from {wrapper}:\d+:\n|,\n +from {wrapper}:\d+(?=:$)", "", messages)
        messages = re.sub(rf'(?<=")(?:{wrapper})(?=")', lambda _: self._request.path, messages)
        return re.sub(
            rf"(?<![\w/.]){ours}(i\d+)/", lambda found: self._links.get(found[1], found[1]) + "/", messages
        )  # fmt: skip

    def stamps(self, start: int, tools: list[str]) -> dict[str, Stamp] | None:
        """Of all that the result depends on, or None if that is not certain. The compiler started at `start` ns."""
        try:
            rule = os.fsdecode(self._shop.read(DEPENDENCIES)).partition(":")[2].replace("\\\n", " ")
        except InputError:
            return None
        names = (pattern(_ESCAPE).sub(lambda sign: sign[0][1], name) for name in pattern(_PREREQUISITE).findall(rule))
        read = [path for path in map(self._as_named, names) if not path.startswith(self._shop.folder + "/")]
        # The user's flags may name files too, such as one of more flags.
        named = filter(os.path.isabs, pattern(r"[=,@\0]").split("\0".join(self._request.user_flags)))
        stamps = stamps_before(start, [self._request.path, *read, *filter(os.path.isfile, (*tools, *named))])
        return stamps and stamps | dict.fromkeys(self._absent(read))

    def _absent(self, read: list[str]) -> set[str]:
        """Where a new file would be read in place of one that was, or would change what `__has_include` says."""
        folders = self._request.include
        own = tuple(os.path.join(folder, "") for folder in (os.path.dirname(self._request.path), *folders))
        anywhere = {os.path.basename(path) for path in read}
        candidates = set()
        for path in read:
            if path.startswith(own) and os.path.isfile(path):
                with open(path, "rb") as file:
                    names = set(pattern(_HEADER_NAME).findall(os.fsdecode(file.read(_LARGEST_SEARCHED))))
                anywhere |= names
                candidates |= {(os.path.dirname(path), name) for name in names}
        candidates |= {(folder, name) for folder in folders for name in anywhere}
        exists = cache(os.path.exists)
        absent = set()
        for path, name in candidates:
            # The first part that is missing stands for all that would lie below it.
            for part in ("", *name.split("/")):
                if not exists(path := os.path.join(path, part)):
                    absent.add(path)
                    break
        return absent
