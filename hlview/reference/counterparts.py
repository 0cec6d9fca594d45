"""What to write in the other languages, from `counterparts.txt`.

Each paragraph there is one job. A line is a language's title, what to write, and after a comma how it behaves. Its
first word is the one that the line is about, unless the line ends in `=` and a list of such words, which may be empty.
A paragraph that starts with `for: TABLE` stands for one job for each row. A line that needs an empty cell is left out,
and `-` is a cell that adds nothing. A word belongs to the first job that names it or, failing that, to the first with
a pattern that fits it. `@section` stands for the macros that a word list has under that heading.
"""

import re
from collections.abc import Iterator
from functools import cache

from hlview.reference.catalog import Row, Tables, catalog, fits, paragraphs_in
from hlview.reference.explanation import SEPARATOR, Explanation
from hlview.reference.manual import Manual

Job = dict[str, str]

_ORDER = ("CUDA", "HIP", "OpenCL", "Metal", "GLSL", "SYCL", "Triton", "Numba", "PTX", "SASS")
_FIRST_WORD = re.compile(r"[^\s,(]+")


def with_counterparts(manual: Manual, found: Explanation) -> Explanation:
    """Adds to the counterparts that the word's own entry has, and overrides those in the same languages."""
    job = _job_of(manual, found.name)
    if not job:
        return found
    lines = dict(each.split(": ", 1) for each in found.counterparts) | job
    titles = (title for title in _ORDER if title in lines and title.lower() != found.language)
    return found._replace(counterpart=SEPARATOR.join(f"{title}: {lines[title]}" for title in titles))


def _job_of(manual: Manual, name: str) -> Job | None:
    jobs = _jobs().get(manual.name, {})
    job = jobs.get(name) or (jobs.get("@" + manual.section_of(name)) if name.isupper() else None)
    if not job and manual.is_gpu_word(name):
        job = next((job for glob, job in jobs.items() if "*" in glob and fits(name, glob)), None)
    return _job_of(manual.base, name) if manual.base and not job else job


@cache
def _jobs() -> dict[str, dict[str, Job]]:
    """By language and word."""
    jobs: dict[str, dict[str, Job]] = {}
    for lines in _spelt_out(paragraphs_in("counterparts.txt")):
        job: Job = {}
        for line in lines:
            title, _, rest = line.partition(": ")
            job[title], is_listed, names = rest.partition(" =")
            for name in names.split() if is_listed else _FIRST_WORD.findall(rest)[:1]:
                jobs.setdefault(title.lower(), {}).setdefault(name, job)
    return jobs


def _spelt_out(paragraphs: list[list[str]]) -> Iterator[list[str]]:
    tables = Tables(dict(catalog().tables.lines))
    for lines in paragraphs:
        if lines[0].startswith("["):
            tables.add(lines)
    for first, *rest in paragraphs:
        if first.startswith("for: "):
            table = first.removeprefix("for: ")
            yield from (_for_row(rest, table, spelling, row) for spelling, row in tables[table].items())
        elif not first.startswith("["):
            yield [first, *rest]


def _for_row(lines: list[str], table: str, spelling: str, row: Row) -> list[str]:
    cells = {f"<{table}>": spelling} | {f"<{table}.{column}>": cell for column, cell in row.items()}
    for placeholder, cell in cells.items():
        kept = (line for line in lines if cell or placeholder not in line)
        lines = [line.replace(placeholder, "" if cell == "-" else cell) for line in kept]
    return lines
