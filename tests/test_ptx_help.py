"""What the help says of PTX instructions is what ptxas says."""

import random
import re

import pytest
from generators import ptx_forms as generator
from support import wheel_tool

from hlview.reference import explain, similar_names
from hlview.reference.catalog import catalog
from hlview.reference.ptx_forms import forms_of, least_targets, opcodes_under, targets_in_words


def operands_of(word):
    (found,) = explain(word, "ptx")
    return [line.split("  //")[0].partition(" ")[2] for line in found.signature.splitlines()]


@pytest.mark.parametrize(
    ("word", "operands"),
    [
        ("cp.async.cg.shared.global", ["[dst], [src], 16" + more for more in ("", ", srcSize", ", ignoreSrc")]),
        ("mbarrier.arrive.expect_tx.shared.b64", ["state, [mbar], bytes"]),
        ("mbarrier.arrive.expect_tx", ["state, [mbar], bytes", "_, [mbar], bytes"]),
        ("mbarrier.arrive.shared::cluster.b64", ["_, [mbar]", "_, [mbar], count"]),
        ("mbarrier.try_wait.parity", ["p, [mbar], parity", "p, [mbar], parity, nanoseconds"]),
        ("match.any", ["d, a, mask"]),
        ("match.all.sync.b32", ["d, a, mask", "d|p, a, mask"]),
        ("atom.global.cas.b32", ["d, [a], compare, b"]),
        ("ld.global.L2::cache_hint.v2.f32", ["{d0, d1}, [a], policy"]),
        ("ld.global.relaxed.gpu.b32", ["d, [a]"]),
        ("cvt.rn.f16x2.f32", ["d, a, b"]),
        ("ldmatrix.sync.aligned.x2.m8n8.shared.b16", ["{d0, d1}, [row]"]),
        ("tcgen05.ld.sync.aligned.16x256b.x8.b32", ["{d0, ..., d31}, [address]"]),
    ],
)
def test_operands_follow_the_modifiers(word, operands):
    assert operands_of(word) == operands


@pytest.mark.parametrize(
    "word",
    [
        "wgmma.mma_async.sync.aligned.m64n7k16.f32.f16.f16",
        "wgmma.mma_async.sync.aligned.m64n8k8.f32.f16.f16",
        "wgmma.mma_async.sync.aligned.m64n40k32.s32.s8.s8",
        "wgmma.mma_async.m32n8k16",
        "mma.sync.aligned.m16n8k16.col.row.f32.f16.f16.f32",
        "mma.sync.aligned.m16n16k16",
        "wmma.load.a.sync.aligned.row.m16n8k16.f16",
        "ld.shared.nc.f32",
        "ld.global.v8.f64",
        "ld.global.v8.u8",
        "st.shared.v8.b16",
        "cp.async.cs",
        "cp.async.ca.global.shared",
        "add.rn.s32",
        "cvt.rna.f32.tf32",
    ],
)
def test_a_combination_that_cannot_exist_is_not_explained(word):
    assert explain(word) == []


def test_a_form_that_the_isa_has_and_ptxas_has_dropped_says_so():
    (found,) = explain("cvta.to.shared.u32")
    assert found.signature == "cvta.to.shared.u32 d, a"
    assert "CUDA 13's ptxas refuses" in found.summary


def test_a_wrong_shape_is_answered_with_real_ones():
    assert "wgmma.mma_async.sync.aligned.m64n8k16" in similar_names("wgmma.mma_async.sync.aligned.m64n7k16")


@pytest.mark.parametrize(
    ("word", "needs"),
    [
        ("cp.async.cg.shared.global", "sm_80 or later."),
        ("mbarrier.test_wait.shared.b64", "sm_80 or later."),
        ("mbarrier.try_wait.parity", "sm_90 or later."),
        ("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32", "sm_75 or later."),
        ("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32", "sm_89 or later."),
        ("wgmma.fence", "sm_90a."),
        ("shfl.down.b32", "sm_30 to sm_62"),
        ("atom", "sm_20 or later; some forms differ."),
    ],
)
def test_the_least_architecture(word, needs):
    assert f"Needs {needs}" in explain(word, "ptx")[0].summary


def test_every_instruction_has_forms_and_every_form_is_described():
    opcodes = [name for name in catalog().entries["ptx"] if name[0] not in ".%"]
    assert [name for name in opcodes if not (forms_of(name) or opcodes_under(name))] == []
    assert [name for name in opcodes if "Needs sm_" not in explain(name, "ptx")[0].summary] == []
    unexplained = []
    for form in (form for name in opcodes for form in forms_of(name)):
        for slots, _ in form.variants:
            word = ".".join(filter(None, (form.opcode, *(slot[-1] for slot in slots))))
            unexplained += [word] * (not explain(word, "ptx"))
    assert unexplained == []


def test_a_modifier_from_a_newer_version_gets_no_operands():
    (found,) = explain("cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes.ignore_oob")
    assert (found.signature, "Needs" in found.summary) == ("", False)


def test_ptxas_agrees_on_a_sample_of_every_form():
    wheel_tool("ptxas")
    chooser = random.Random(1)
    cases = [
        (chooser.choice(opcodes), [chooser.choice(slot) for slot in slots], annotated)
        for opcodes, slots, annotated in generator.candidates()
        for _ in range(6)
    ]
    statements = [generator.spelt(*case) for case in cases]
    wrong = []
    for (opcode, values, annotated), statement, targets in zip(
        cases, statements, generator.verdicts(statements), strict=True
    ):
        word, modifiers = statement.split()[0], [*filter(None, values)]
        operands = generator.operands_for(generator.without_annotations(annotated), opcode, modifiers)
        found = explain(word, "ptx")
        lines = dict(line.partition("  // ")[::2] for each in found for line in each.signature.splitlines())
        line = f"{word} {operands}".strip()
        said = line in lines and (lines[line] or re.search(r"Needs (.*?)[;.]", found[0].summary)[1])
        if said != bool(targets) and said != (targets and targets_in_words(least_targets({targets}))):
            wrong.append((line, said, targets))
    assert wrong == []
