"""Metal, GLSL, SYCL, Triton and Numba on real packages: what is found, what else changes colour, and how fast.

The counts to compare with are made without our scanner: by Python's own parser, and for the others by plain patterns
over the tokens of Pygments' C++ lexer. Lines that we dim are left out on both sides.
"""

import ast
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from pygments.lexers.c_cpp import CppLexer
from pygments.token import Comment

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.structure.facts import facts_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import language_by_name, language_of
from hlview.syntax.languages.records import GLSL, METAL, NUMBA, SYCL, TRITON
from tests.benchmarks.inputs import CACHE, SIZE
from tests.benchmarks.timing import best_times, header, milliseconds, row

# Besides ggml, liger-kernel, fla-core and flashinfer.
MORE_WHEELS = ("mlx-cpu", "flag-gems", "numba-cuda")
MOST_PYTHON_FILES = 60
C_SUFFIXES = (".c", ".cc", ".cpp", ".h", ".hpp", ".inl", ".metal", ".comp", ".glsl")
KERNELS = {
    METAL: r"(?:\bkernel\s+|\[\[kernel\b[^;{]*?)void\s+(\w+)\s*\([^;{]*\{|template\s*\[\[(host_name)\(\"\w+\" *\)",
    GLSL: r"\bvoid\s+(main)\s*\(",
    SYCL: r"(?:\.|->)\s*(?:template\s+)?(parallel_for|parallel_for_work_group|single_task)\s*[<(]",
}
BARRIERS = {
    METAL: r"\b((?:thread|simd)group_barrier)\s*\(",
    GLSL: r"\b(barrier|\w+Barrier\w*)\s*\(",
    SYCL: r"(?:\b(?=group_)|\.|->)((?:group_)?barrier)\s*\(",
    TRITON: r"tl\.debug_barrier",
    NUMBA: r"cuda\.(syncthreads\w*|syncwarp|threadfence\w*)",
}


def _wheel(package):
    target = CACHE / "more-packages" / package
    if not target.exists():
        with tempfile.TemporaryDirectory() as scratch:
            pip = [sys.executable, "-m", "pip", "download", "-qq", "--no-deps", "--only-binary=:all:", package]
            subprocess.run(pip, cwd=scratch, check=True)
            shutil.unpack_archive(next(Path(scratch).glob("*.whl")), target, "zip")
    return target


def _text(path):
    return path.read_text(encoding="utf-8", errors="replace")


def _lines(pattern, text):
    return {text.count("\n", 0, match.start(match.lastindex)) + 1 for match in re.finditer(pattern, text)}


def _blank(text):
    return re.sub(r"[^\n]", " ", text)


def counted_in_c(language, text):
    """The lines of the kernels and of the barriers. A kernel in a macro's body is none until the macro is used."""
    is_comment = (Comment.Single, Comment.Multiline)
    code = "".join(
        _blank(value) if token in is_comment else value for _, token, value in CppLexer().get_tokens_unprocessed(text)
    )
    outside_macros = re.sub(r"(?m)^[ \t]*#(?:.*\\\n)*.*", lambda match: _blank(match[0]), code)
    return _lines(KERNELS[language], outside_macros), _lines(BARRIERS[language], code)


def _last_name(node):
    return getattr(node, "attr", None) or getattr(node, "id", "")


def _is_method_call(node):
    return isinstance(node, ast.Call) and isinstance(getattr(node.func, "value", None), ast.Name)


def launched_names(trees):
    """In a whole package. That is more than a look at one file can know."""
    calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {_last_name(call.func.value) for call in calls if isinstance(call.func, ast.Subscript)}


def counted_in_python(language, tree, launched):
    """A kernel is a function that is compiled for the device and that the package launches.

    Where this file calls it and does not launch it, another of its name was meant.
    """
    called = {node.func.id for node in ast.walk(tree) if isinstance(getattr(node, "func", None), ast.Name)}
    launched = launched - called | launched_names([tree])
    kernels, barriers = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name in launched:
            marks = [ast.unparse(each) for each in node.decorator_list]
            if any(re.match(r"(triton|cuda)\.jit\b(?!.*device=True)", mark) for mark in marks):
                kernels.add(node.lineno)
        elif _is_method_call(node) and re.fullmatch(BARRIERS[language], ast.unparse(node.func)):
            barriers.add(node.func.end_lineno)
    return kernels, barriers


def found(path, text):
    """The lines of the kernels, of the barriers, and those that are dimmed."""
    blocks = list(highlighter_for(str(path), Settings()).spans([text]))
    spans = Spans.join(blocks)
    lines = defaultdict(set)
    for index, kind in zip(spans.line_indexes(), spans.kinds, strict=False):
        lines[kind].add(index + 1)
    # A SYCL kernel that is an object is counted where it is launched.
    wanted = ("kernel", "launch") if lines[k.INLINE_LAUNCH] else ("kernel",)
    symbols = facts_of(blocks).outline()
    return {each.line for each in symbols if each.kind in wanted}, lines[k.SYNC], lines[k.INACTIVE]


def _expected_language(path, text):
    """By its name and its includes or decorators, so that a file that we fail to detect counts against us."""
    if path.suffix == ".py":
        return TRITON if "@triton.jit" in text else NUMBA if "@cuda.jit" in text else None
    if path.suffix == ".metal" or "[[thread_" in text:
        return METAL
    if path.suffix in (".comp", ".glsl") and not re.search(r"gl_(Frag|Position)", text):
        return GLSL
    return SYCL if "sycl" in text else None


def _sample(languages):
    """Pygments is slow, so only some of a package's Python files are taken, evenly."""
    python = [(path, language) for path, language in languages.items() if language in (TRITON, NUMBA)]
    others = [(path, language) for path, language in languages.items() if language in KERNELS]
    return others + python[:: 1 + len(python) // MOST_PYTHON_FILES]


def accuracy(folders):
    """Gives counts for each language, the misses, and the files of each language."""
    totals, misses, files = defaultdict(Counter), [], defaultdict(list)
    for folder in folders:
        paths = sorted(path for path in folder.rglob("*") if path.suffix in (*C_SUFFIXES, ".py") and path.is_file())
        languages = {path: _expected_language(path, _text(path)) for path in paths}
        has_python = {TRITON, NUMBA} & set(languages.values())
        trees = {path: _parsed(path) for path in paths if has_python and path.suffix == ".py" and "](" in _text(path)}
        launched = launched_names(trees.values())
        for path, language in _sample(languages):
            text = _text(path)
            if path.suffix == ".py":
                counted = counted_in_python(language, trees.get(path) or _parsed(path), launched)
            else:
                counted = counted_in_c(language, text)
            *ours, dimmed = found(path, text)
            files[language].append(path)
            for what, theirs, mine in zip(("kernels", "barriers"), counted, ours, strict=True):
                totals[language].update({what: len(theirs - dimmed), what + " found": len(theirs & mine - dimmed)})
                totals[language][what + " besides"] += len(mine - theirs)
                misses += [f"missed, of {what}: {path}:{line}" for line in sorted(theirs - mine - dimmed)]
                misses += [f"other {what}: {path}:{line}" for line in sorted(mine - theirs)[:1]]
    return totals, misses, files


def _parsed(path):
    try:
        return ast.parse(_text(path))
    except SyntaxError:
        return ast.parse("")


def changed_without_kernels(folders):
    """The C, C++ and Python files that are taken for a new language, have no device code, and so change colour."""
    changed, count = [], 0
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        by_name = language_by_name(str(path), {}) if path.suffix in (*C_SUFFIXES, ".py") else None
        if not by_name or not by_name.is_default:
            continue
        count += 1
        text = _text(path)
        has_jit = path.suffix == ".py" and re.search(r"(?m)^ *@(triton|cuda)\.jit", text)
        if has_jit or (language := language_of(by_name, text[: 1 << 18])) not in BARRIERS:
            continue
        blocks = list(language.stream([text], {}))
        kinds = {each.kind for each in facts_of(blocks).outline()}
        if not kinds & {"kernel", "device", "host-device", "launch"}:
            before, after = (Spans.join(each).painted() for each in (by_name.stream([text], {}), blocks))
            if before.translate(_CLASSES) != after.translate(_CLASSES):
                changed.append(f"{language.name}: {path}")
    return count, changed


_CLASSES = {ord(kind): name for kind, name in k.CLASS_OF.items()}


def speed(inputs, files):
    header("language", "size", "hlview", "highlight, as C++", "ratio")
    for language in (METAL, GLSL, SYCL):
        # Repeating files to fill the size would flatter the memos.
        data = b"\n".join(path.read_bytes() for path in files[language] if path.stat().st_size < 80_000)
        path = inputs.write("varied." + language.name, data[: data.rfind(b"\n", 0, SIZE) + 1])
        ours, theirs = best_times(
            inputs.env, f"hlview -l {language.name} {path}", f"highlight -O truecolor -S cpp {path}", rounds=2, runs=2
        )
        size = f"{path.stat().st_size / 1e6:.1f} MB"
        row(language.title, size, milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}x")


def start_up(inputs, files):
    """What is remembered of the other languages must not slow a CUDA file."""
    with tempfile.TemporaryDirectory() as alone, tempfile.TemporaryDirectory() as shared:
        for paths in files.values():
            subprocess.run(["hlview", paths[0]], env=inputs.env | {"XDG_CACHE_HOME": shared}, capture_output=True)
        commands = [f"env XDG_CACHE_HOME={cache} hlview {inputs.small}" for cache in (alone, shared)]
        before, after = best_times(inputs.env, *commands, runs=10)
    print(f"\nA small CUDA file: {before * 1000:.1f} ms, and {after * 1000:.1f} ms once every language has been used.")


def run(inputs):
    folders = [*sorted(inputs.packages.iterdir()), *map(_wheel, MORE_WHEELS)]
    totals, misses, files = accuracy(folders)
    report(totals, misses, files)
    count, changed = changed_without_kernels(folders)
    print(f"\nOf {count:,} C, C++ and Python files, {len(changed)} change colour and have no device code or launch.")
    print(*changed[:20], "", sep="\n")
    speed(inputs, files)
    start_up(inputs, files)


def report(totals, misses, files):
    header("language", "files", "kernels found", "besides", "barriers found", "besides")
    for language, counts in totals.items():
        cells = [
            cell
            for what in ("kernels", "barriers")
            for cell in (f"{counts[what + ' found']:,} of {counts[what]:,}", counts[what + " besides"])
        ]
        row(language.title, len(files[language]), *cells)
    print("", *sorted(misses)[:60], sep="\n")
