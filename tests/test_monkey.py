"""Random keys, clicks, pastes and resizes. For a long run: HLVIEW_MONKEY_SEEDS=0:50 pytest tests/test_monkey.py"""

import os
import random
import re
from contextlib import nullcontext

import pytest
from rich.cells import cell_len
from support import EXAMPLES, compilers, needs, pilot, require
from textual import events

from hlview.base.stand_ins import CONTROLS
from hlview.tui.commands.all_features import all_features

page = pilot.page

SEEDS = range(*map(int, os.environ.get("HLVIEW_MONKEY_SEEDS", "0:1").split(":")))
BURSTS = 50
KEYS = sorted({key for feature in all_features() for each in feature.bindings for key in each.keys} - {"ctrl+z"})
COMMON = ["escape", "enter", "down", "j", "w", "tab", "s", "Z", "]", "3", "40"]
TYPED = ["sum", "reduce", "sync", "sm_90", "(", "核", ".*"]
SIZES = [(80, 24), (160, 50), (120, 9), (30, 6), (7, 3), (1, 1)]
AWKWARD = """\
#include "reduce.cu"
#define TWICE(x) ((x) + (x))
/* 核😀\t\x1b[2J
 */
#if 0
int dead;
#else
__device__ int odd(int 核) {
\tfor (;;) { if (核) {
\t\t__syncthreads(); } else {
\t\treturn TWICE(warp_sum(1)); }
""" + "x + " * 200 + "\n#endif\n"  # fmt: skip
PYTHON = '''\
import triton.language as tl
SOURCE = """
#if 0
#endif
__kernel void meet(__local int *sum) { barrier(CLK_LOCAL_MEM_FENCE); }
"""
@triton.jit
def reduce(sum, n: tl.constexpr):
    """核"""
    for i in range(n):
\t    if i: tl.debug_barrier()
reduce[(1,)](0, n=(
'''


def burst(chance, keys, size):
    for _ in range(chance.choice([1, 3, 8, 30])):
        roll = chance.random()
        if roll < 0.2:
            actions = chance.choice([["down", "up"], ["down", "move", "up"], ["down"], ["up"], ["wheel"], ["wheel up"]])
            for action in actions:
                x = chance.randrange(min(size[0], chance.choice([5, 200])))
                yield pilot.mouse_event(action, x, chance.randrange(size[1]))
        elif roll < 0.23:
            yield events.Paste(chance.choice([*TYPED, "q\x1b[2J\n"]))
        else:
            key = chance.choice(TYPED if roll < 0.3 else keys if roll < 0.6 else KEYS)
            is_name = len(key) > 1 and key[0].isalpha() and key not in TYPED
            yield from (events.Key(each, None if is_name else each) for each in ([key] if is_name else key))


def run(session, seed, favourites):
    """A failure prints what was sent. Threads make a run differ a little from the last, even with one seed."""
    chance, app, pager = random.Random(seed), session.app, session.pager
    app.exit, app.suspend = lambda: None, nullcontext

    async def play(pilot):
        for _ in range(BURSTS):
            if chance.random() < 0.08:
                await pilot.resize_terminal(*chance.choice(SIZES))
            for event in burst(chance, COMMON + favourites * 2, app.size):
                print(getattr(event, "key", event), end=" ")
                app.post_message(event)
            await pilot.pause(chance.choice([0, 0, 0.05]))
            print("|", *app.size)
            assert app.is_running
            assert not re.search(CONTROLS, session.text)
            assert {cell_len(strip.text) for strip in session.strips} == {app.size.width}
            assert pager.pane in pager.panes

    session.do(play).do(lambda pilot: pilot.resize_terminal(80, 24))
    session.until(lambda: not session.keys("<ctrl+c>", waits=False).pager.is_busy and not pager.mode)
    session.keys("h", waits=False).until("Keys")


@pytest.fixture(autouse=True)
def awkward(write, monkeypatch):
    monkeypatch.setenv("VISUAL", "true")
    write("awkward.cu", AWKWARD)


@pytest.mark.parametrize("seed", SEEDS)
def test_source_in_a_folder(page, seed):
    run(page("awkward.cu", "reduce.cu", ".", arch="sm_90"), seed, [*"{}IoDUCKE)&X", ":n", "ctrl+o"])


@needs("git")
@pytest.mark.parametrize("seed", SEEDS)
def test_a_diff(page, repository, shell, write, seed):
    write("reduce.cu", (EXAMPLES / "reduce.cu").read_text().replace("value", "part").replace("__syncthreads();", ""))
    assert shell("git rm -q blur.cl; git commit -qam Change; git log -p --stat > log.diff").status == 0
    run(page("log.diff", size=(160, 50)), seed, [*"|oO[DKvc", "ctrl+o"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_list_of_locations(page, write, seed):
    lines = [
        "reduce.cu(12): error: bad",
        "awkward.cu:9:300: warning: odd",
        "gone.cu:1:1: note: gone",
        "blur.cl:999:1: x",
    ]
    run(page(write("build.log", "\n".join(lines * 5))), seed, [*"O[c", "ctrl+o"])


@needs("nvcc")
@pytest.mark.parametrize("seed", SEEDS)
def test_a_running_compile(page, seed):
    run(page("reduce.cu:30", size=(160, 50)).keys("a", waits=False), seed, [*"aai~Rc"])


@pytest.mark.parametrize("seed", SEEDS)
def test_source_beside_its_assembly(page, seed):
    require(compilers.has_rocm(), "needs: apt install clang-16 rocm-device-libs")
    run(page("blur.cl:12", size=(160, 50)).keys("a"), seed, [*"ai~RDKAZ", "tab", "ctrl+o"])


@pytest.mark.parametrize("seed", SEEDS)
def test_kernels_in_python(page, write, seed):
    run(page(write("kernels.py", PYTHON), "."), seed, [*"{}oDUCKTLX", "ctrl+t", "ctrl+o"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_list_that_is_sifted_in_steps(page, write, seed):
    session = page(write("many.cu", "".join(f"void sum_{number}() {{}}\n" for number in range(7000))))
    run(session, seed, [*"oos_1", "backspace", "pagedown"])
