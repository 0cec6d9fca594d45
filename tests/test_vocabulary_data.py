"""The word lists hold the right names, in the right sections."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from hlview.syntax.languages.vocabulary import read_sections, read_words

ROOT = Path(__file__).parent.parent
DERIVED = ["cuda", "cuda-host", "opencl", "opencl-host", "hip-host"]
LISTS = [*DERIVED, *(name + "-headers" for name in DERIVED), "hip", "libraries", "opencl-libraries"]


def words_of(name):
    return read_words(name + "-headers", name) if name in DERIVED else read_words(name)


@pytest.mark.parametrize(
    ("name", "section", "words"),
    [
        ("cuda", "kernel-qualifier", "__global__"),
        ("cuda", "gpu.index", "threadIdx warpSize"),
        ("cuda", "gpu.sync()", "__syncthreads __threadfence_system __mbarrier_arrive ::sync .arrive_and_wait"),
        ("cuda", "gpu.warp()", "__shfl_xor_sync __ballot_sync __reduce_add_sync ::mma_sync .shfl_down"),
        ("cuda", "gpu.atomic()", "atomicAdd atomicCAS_system __nv_atomic_fetch_add .fetch_add"),
        ("cuda", "function.builtin()", "rsqrtf __fmaf_rz __hfma2 make_float4 tex2D __nv_cvt_float_to_fp8"),
        ("cuda", "type.builtin", "dim3 float4 __nv_bfloat162 __nv_fp4_e2m1 ::fragment ::atomic_ref"),
        ("cuda-host", "function.api()", "cudaMalloc cuLaunchKernel cudaThreadSynchronize nvrtcCompileProgram"),
        ("cuda-host", "constant", "cudaSuccess cudaMemcpyHostToDevice CUDA_SUCCESS CUDART_VERSION"),
        ("opencl", "gpu.memory.shared", "local __local"),
        ("opencl", "gpu.warp()", "sub_group_reduce_add work_group_scan_inclusive_max"),
        ("opencl", "function.builtin()", "convert_uchar3_sat_rte vstorea_half3_rtz as_float16 read_imageui clamp"),
        ("opencl", "constant", "CLK_LOCAL_MEM_FENCE M_PI_F memory_order_relaxed"),
        ("opencl-host", "type.builtin", "cl_mem cl_float4 cl_image_format"),
        ("hip-host", "function.api()", "hipMalloc hiprtcCompileProgram"),
        ("hip-host", "launch-call()", "hipLaunchKernelGGL"),
        ("libraries", "kernel-qualifier", "_CCCL_KERNEL_ATTRIBUTES KERNEL_FQ CUTLASS_GLOBAL"),
        ("ptx", "gpu.sync", "bar cp.async.wait_group"),
        ("ptx", "gpu.index", "%tid %nctaid %lanemask_lt"),
    ],
)
def test_words_are_in_their_sections(name, section, words):
    known = words_of(name)
    assert {word: known.get(word) for word in words.split()} == dict.fromkeys(words.split(), section)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cuda", "dim1 dim2 dim4 float8 __fmaf_rx global kernel .size .load .wait return if"),
        ("opencl", "convert_float4_sat convert_float4_sat_rte convert_int5 vload vstore vloada_half vload_half2_rte"),
        ("opencl", "atomic_fetch_key read_imagefui UCHAR_MIN M_PI2 float1 aligned packed"),
        ("libraries", "KERNEL DECLSPEC LOCAL_MEM"),
    ],
)
def test_unreal_and_ambiguous_names_are_left_out(name, words):
    assert not set(words.split()) & words_of(name).keys()


def test_conversions_are_exactly_those_of_the_specification():
    integers, floats, widths, roundings = 8, 3, 6, 5
    conversions = [word for word in words_of("opencl") if word.startswith("convert_")]
    assert len(conversions) == (2 * integers + floats) * widths * roundings


@pytest.mark.parametrize("name", ["cuda-host", "opencl-host", "hip-host"])
def test_host_names_cannot_be_mistaken_in_plain_c(name):
    prefixes = ("cu", "CU", "cl", "CL_", "hip", "HIP", "nvrtc", "NVRTC", "make_cuda", "make_hip", "libraryPropertyType")
    assert [word for word in words_of(name) if not word.startswith(prefixes)] == []


@pytest.mark.parametrize("name", LISTS)
def test_no_word_is_listed_twice(name):
    counts = Counter(word for _, words in read_sections(name) for word in words)
    assert [word for word, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("name", DERIVED)
def test_derived_lists_do_not_repeat_curated_ones(name):
    assert not read_words(name + "-headers").keys() & read_words(name).keys()


def test_ptx_prefixes_start_with_an_opcode():
    sections = dict(read_sections("ptx"))
    prefixes = [*sections["gpu.sync"], *sections["gpu.warp"], *sections["gpu.atomic"]]
    assert {prefix.partition(".")[0] for prefix in prefixes} <= set(sections["asm.instruction"])


def test_refreshing_reads_names_and_signatures_from_headers(tmp_path):
    (tmp_path / "cl.h").write_text("""
        /* clInComment(void); */
        #define CL_NEW_FLAG (1 << 3)
        typedef struct _cl_new * cl_new;
        typedef int cl_int;
        extern CL_API_ENTRY cl_int CL_API_CALL
        clNewCall(cl_new   thing,
                  void *   data) CL_API_SUFFIX__VERSION_3_0;
    """)
    script = ROOT / "tests/generators/refresh_vocabulary.py"
    subprocess.run([sys.executable, script, "--opencl", tmp_path, "--package", tmp_path / "out"], check=True)

    listed = (
        (tmp_path / "out/syntax/languages/vocabulary/opencl-host-headers.txt").read_text().split("\n", 1)[1].split()
    )
    assert listed == ["[function.api()]", "clNewCall", "[type.builtin]", "cl_new", "[constant]", "CL_NEW_FLAG"]
    signatures = (tmp_path / "out/reference/signatures/opencl-host.txt").read_text()
    assert signatures.splitlines()[1:] == ["cl_int clNewCall(cl_new thing, void *data)"]
