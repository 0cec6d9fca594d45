"""The built-in help: what it accepts, what it says, and that its data is whole."""

import re
from functools import cache

import pytest

from hlview.reference import explain, similar_names
from hlview.reference.catalog import catalog
from hlview.reference.known_names import LANGUAGES, words

UNDESCRIBED = "There is no description of it here."


def only(name, language=None):
    """The one meaning, or the first: HIP's own is listed after CUDA's."""
    found, *others = explain(name, language)
    assert all(other.language == "hip" for other in others)
    return found


@cache
def meanings(language):
    """Each word that the scanner knows, with what the help says of it in that language."""
    return {word: [one for one in explain(word, language) if one.language == language] for word in words(language)}


@pytest.mark.parametrize(
    ("asked", "name", "language"),
    [
        ("threadIdx.x", "threadIdx", "cuda"),
        (" __syncthreads() ", "__syncthreads", "cuda"),
        ("get_global_id(0)", "get_global_id", "opencl"),
        ("tex2D<float>(t, x, y);", "tex2D", "cuda"),
        ("cg::sync", "cg::sync", "cuda"),
        ("cooperative_groups::tiled_partition<32>", "cg::tiled_partition", "cuda"),
        ("nvcuda::wmma::mma_sync", "wmma::mma_sync", "cuda"),
        ("mma_sync", "wmma::mma_sync", "cuda"),
        ("cuda::ptx::mbarrier_arrive", "ptx::mbarrier_arrive", "cuda"),
        ("tile.shfl_down", ".shfl_down", "cuda"),
        ("<<<", "<<<", "cuda"),
        (">> >", ">>>", "cuda"),
        ("%tid.x", "%tid", "ptx"),
        ("%%laneid", "%laneid", "ptx"),
        (".shared", ".shared", "ptx"),
        (".shared::cta", ".shared::cta", "ptx"),
        ("cp.async", "cp.async", "ptx"),
        ("hipThreadIdx_x", "hipThreadIdx_x", "hip"),
    ],
)
def test_names_are_found_as_they_are_written(asked, name, language):
    assert only(asked)[:2] == (name, language)


def test_a_language_selects_its_own_meaning():
    assert [found.language for found in explain("min")] == ["cuda", "opencl", "ptx"]
    assert only("min", "opencl").language == "opencl"
    assert only("min", "hip").language == "cuda"
    assert only("get_local_id", "cuda").language == "opencl"
    assert explain("min", "python") == explain("min")


def test_an_instruction_is_told_from_a_method_call():
    assert only("bar.arrive", "cuda").language == "ptx"
    assert only("bar.arrive()", "cuda").name == ".arrive"


def test_a_bare_word_has_each_of_its_qualified_meanings():
    assert [found.name for found in explain("sync", "cuda")] == ["cg::sync", ".sync"]
    assert [found.name for found in explain("memcpy_async")] == ["cg::memcpy_async", "cuda::memcpy_async"]
    assert "Waits" in only(".sync", "cuda").summary
    assert "modifier" in only(".sync", "ptx").summary


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("convert_uchar4_sat_rte", ["4 components to uchar", "nearest even", "saturates"]),
        ("convert_int", ["towards zero", "not clamped"]),
        ("convert_float8_rtn", ["8 components to float", "-infinity"]),
        ("vloada_half3", ["3 components", "offset * 4"]),
        ("vload_half3", ["offset * 3"]),
        ("__fmaf_rz", ["x * y + z", "single", "towards zero"]),
        ("__ull2float_ru", ["an unsigned long long to a float", "+infinity"]),
        ("__bfloat162float", ["a bfloat16 to a float"]),
        ("__bfloat1622float2", ["both halves"]),
        ("__hgeu2_mask", [">=", "0xffff", "NaN makes it true"]),
        ("__vaddus4", ["four bytes", "unsigned saturation"]),
        ("__viaddmax_s16x2_relu", ["max(a + b, c)", "16-bit", "negative result to 0"]),
        ("atomicMax_block", ["greater", "this block"]),
        ("erff", ["error function", "single-precision"]),
        ("modf", ["fractional part"]),
        ("sub_group_non_uniform_scan_exclusive_mul", ["product", "before this one", "active"]),
        ("ld.global.nc.v4.f32", ["Loads", "global memory", "non-coherent", "a vector of 4", "32-bit float"]),
        ("mul.lo.s32", ["low half"]),
        ("setp.lo.u32", ["unsigned less than"]),
        ("cp.async.bulk.wait_group.read", ["bulk operations", "sources"]),
        ("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32", ["A is 16 by 32, and B is 32 by 8", "8-bit float"]),
    ],
)
def test_families_are_decoded_from_their_parts(name, phrases):
    summary = explain(name)[0].summary
    assert [phrase for phrase in phrases if phrase not in summary] == []


@pytest.mark.parametrize(
    ("name", "signature"),
    [
        ("convert_uchar4_sat_rte", "uchar4 convert_uchar4_sat_rte(T4 x)"),
        ("__fmaf_rz", "float __fmaf_rz(float x, float y, float z)"),
        ("__shfl_xor_sync", "T __shfl_xor_sync(unsigned mask, T var, int laneMask, int width = warpSize)"),
        ("cudaMalloc", "cudaError_t cudaMalloc(void **devPtr, size_t size)"),
        ("hipMalloc", "hipError_t hipMalloc(void **ptr, size_t size)"),
        ("clFinish", "cl_int clFinish(cl_command_queue command_queue)"),
    ],
)
def test_signatures(name, signature):
    assert only(name).signature == signature


@pytest.mark.parametrize(
    ("cuda", "opencl"),
    [("threadIdx", "get_local_id"), ("__syncthreads", "barrier"), ("__shared__", "local"), ("__popc", "popcount")],
)
def test_counterparts_point_at_each_other(cuda, opencl):
    assert f"OpenCL: {opencl}" in only(cuda, "cuda").counterpart
    assert f"CUDA: {cuda}" in only(opencl, "opencl").counterpart


def test_a_false_friend_is_not_offered_as_a_counterpart():
    assert "OpenCL" not in only("atomicInc").counterpart


def test_hip_is_explained_through_cuda_in_its_own_names():
    found = only("hipMalloc")
    assert "Allocates device memory" in found.summary
    assert "hipFree" in found.summary
    assert found.counterpart == "CUDA: cudaMalloc"


def test_a_real_name_without_a_description_says_what_is_known():
    found = only("cuGraphNodeGetType")
    assert found.summary == f"A function of the CUDA driver API. {UNDESCRIBED}"
    assert found.signature.startswith("CUresult cuGraphNodeGetType(")


@pytest.mark.parametrize(
    "name",
    [
        *["convert_float4_sat_rte", "vload5", "__fmaf_rx", "__frsqrt_rz", "float5", "cudaErrorBogus", "hipBogus"],
        *["ld.bogus", "ld.rn.f32", "ld.global.shared.f32", "ld.", "%bogus", "%laneid.x", "%tid.q", ".bogus"],
        *["wmma::sync", "cg::bogus", "threadIdx.q", "sqrt.x", "", " ", ".", "%", "::", "(", "<", "x" * 10_000],
    ],
    ids=lambda name: name[:30],
)
def test_unreal_names_have_no_explanation(name):
    assert explain(name) == []


@pytest.mark.parametrize(
    ("mistake", "meant"),
    [
        ("threadidx", "threadIdx"),
        ("__syncthread", "__syncthreads"),
        ("convert_float4_sat_rte", "convert_float4_rte"),
        ("ld.global.bogus.f32", "ld.global"),
    ],
)
def test_similar_names(mistake, meant):
    assert meant in similar_names(mistake)


def test_nothing_is_similar_to_nonsense():
    assert similar_names("zzzzqqqq") == similar_names("") == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_known_word_exists(language):
    assert [word for word, found in meanings(language).items() if not found] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_gpu_word_and_device_function_is_described(language):
    required = ("gpu", "asm", "kernel-", "device-", "host-") + (() if language == "hip" else ("function.builtin",))
    wanted = [word for word, section in words(language).items() if section.startswith(required)]
    assert [word for word in wanted if UNDESCRIBED in meanings(language)[word][0].summary] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_placeholder_is_left_unfilled(language):
    placeholder = re.compile(r"<(?!count>)[a-z_]+(\.\w+)?>")
    texts = (" ".join(one) for found in meanings(language).values() for one in found)
    assert [text for text in texts if placeholder.search(text)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_counterpart_exists_in_its_language(language):
    texts = {one.counterpart for found in meanings(language).values() for one in found}
    texts |= {entry.explain(name, {}).counterpart for name, entry in catalog().entries[language].items()}
    twins = {twin for text in texts for twin in re.findall(r"(CUDA|OpenCL|PTX): ([^\s,;(]+)", text)}
    missing = [
        name for label, name in twins if label.lower() not in {one.language for one in explain(name, label.lower())}
    ]
    assert twins
    assert missing == []


@pytest.mark.parametrize("language", ["cuda", "opencl", "hip"])
def test_only_known_words_are_described(language):
    described = {re.sub(r"^\w+::", "::", name) for name in catalog().entries[language]}
    known = words(language).keys() | (words("cuda").keys() if language == "hip" else set())
    assert described - known <= {"<<<", ">>>", "__match_any", "__match_all"}


def test_ptx_instructions_take_only_tables_that_exist():
    taken = {slot for entry in catalog().entries["ptx"].values() for slot in " ".join(entry.takes).split()}
    assert {"." + slot.rstrip("+") for slot in taken} <= catalog().tables.keys()


@pytest.mark.parametrize(
    "name", ["__ballot", "__activemask", "__ballot_sync", "__match_any_sync", "__match_all_sync", "tile.ballot"]
)
def test_hip_gives_64_bit_masks(name):
    assert only(name, "hip").signature.startswith("unsigned long long ")
    assert not only(name, "cuda").signature.startswith("unsigned long long ")


def test_every_mask_that_hip_takes_is_64_bit():
    masked = [
        word for word in words("cuda") if re.search(r"\(unsigned( int)? mask", explain(word, "cuda")[0].signature)
    ]
    hip = {word: only(word, "hip") for word in masked if word.endswith(("_sync", "warp"))}
    assert len(hip) > 15
    assert [word for word, found in hip.items() if "long long mask" not in found.signature] == ["__uni_sync"]
    assert "CUDA's alone" in hip["__uni_sync"].summary


def test_hip_counts_waves_in_launch_bounds(hlview):
    assert "minWavesPerExecutionUnit" in hlview("-l", "hip", "--explain", "__launch_bounds__").out
    assert "minWaves" not in hlview("-l", "cuda", "--explain", "__launch_bounds__").out
    both = hlview("--explain", "__launch_bounds__", "--format", "json").objects
    assert [each["language"] for each in both] == ["cuda", "hip"]
