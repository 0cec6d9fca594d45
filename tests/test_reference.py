"""The built-in help: what it accepts, what it says, and that its data is whole."""

import re
from functools import cache

import pytest
from support import pilot

from hlview.reference import explain, similar_names
from hlview.reference.catalog import catalog, paragraphs_in
from hlview.reference.manual import UNDESCRIBED
from hlview.reference.manuals import MANUALS
from hlview.syntax.languages.vocabulary import read_words

page = pilot.page
LANGUAGES = [name for name, manual in MANUALS.items() if not manual.is_machine_code]
OTHERS = ("metal", "glsl", "sycl", "triton", "numba")


def only(name, language=None):
    """The one meaning, or the first: HIP's and the other languages' come after CUDA's."""
    found, *others = explain(name, language)
    assert all(other.language in ("hip", *OTHERS) for other in others)
    return found


@cache
def meanings(language):
    """Each word that the scanner knows, with what the help says of it in that language."""
    return {
        word: [one for one in explain(word, language) if one.language == language] for word in MANUALS[language].words
    }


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


@pytest.mark.parametrize(
    ("asked", "name", "language"),
    [
        ("[[thread_position_in_grid]]", "thread_position_in_grid", "metal"),
        ("metal::simd_sum(x)", "simd_sum", "metal"),
        ("mem_flags::mem_threadgroup", "mem_threadgroup", "metal"),
        ("gl_GlobalInvocationID.x", "gl_GlobalInvocationID", "glsl"),
        ("sycl::reduce_over_group", "reduce_over_group", "sycl"),
        ("item.get_local_range(2)", ".get_local_range", "sycl"),
        ("local_accessor<float, 1>", "sycl::local_accessor", "sycl"),
        ("tl.program_id(0)", "tl.program_id", "triton"),
        ("triton.language.math.exp2", "tl.exp2", "triton"),
        ("next_power_of_2", "triton.next_power_of_2", "triton"),
        ("@triton.jit", "triton.jit", "triton"),
        ("numba.cuda.atomic.add", "cuda.atomic.add", "numba"),
        ("cuda.threadIdx.x", "cuda.threadIdx", "numba"),
        ("LDG.E.128", "LDG.E.128", "sass"),
        ("s_waitcnt", "s_waitcnt", "amdgcn"),
    ],
)
def test_the_other_languages_are_found_with_or_without_being_named(asked, name, language):
    assert only(asked)[:2] == only(asked, language)[:2] == (name, language)


def test_a_files_own_names_are_not_taken_for_another_languages():
    assert explain("sum", "cuda") == explain("range", "cuda") == explain("NOP", "cpp") == explain("half2", "glsl") == []


def test_a_porter_is_told_what_to_write_and_what_differs(hlview):
    rows = dict(each.split(": ", 1) for each in explain("__shfl_down_sync", "cuda")[0].counterparts)
    assert list(rows) == ["HIP", "OpenCL", "Metal", "GLSL", "SYCL", "Triton", "Numba", "PTX"]
    assert rows["SYCL"].startswith("shift_group_left")
    assert "undefined" in rows["GLSL"] and "keep their own" in rows["Metal"]
    assert "\n    Metal: simd_shuffle_down" in hlview("--explain", "__shfl_down_sync").out
    assert "CUDA: __shfl_down_sync" in only("subgroupShuffleDown").counterpart


@pytest.mark.parametrize("language", ["cuda", "opencl", "hip", *OTHERS])
def test_every_gpu_word_has_a_counterpart_and_says_what_it_needs(language):
    found = [one for each in meanings(language).values() for one in each if MANUALS[language].is_gpu_word(one.name)]
    assert len(found) > 25
    assert [one.name for one in found if not one.counterpart] == []
    assert [one.name for one in found if one.summary.count("Needs ") != 1] == []


def test_a_librarys_macro_has_the_counterparts_of_what_it_stands_for():
    assert "Metal: kernel" in only("CUTLASS_GLOBAL", "cuda").counterpart
    assert "Metal: threadgroup" in only("LOCAL_VK", "opencl").counterpart


@pytest.mark.parametrize(
    ("name", "language", "needs"),
    [
        ("__reduce_add_sync", "cuda", "sm_80"),
        ("atomicAdd_block", "cuda", "sm_60"),
        ("cuda::ptx::mbarrier_try_wait", "cuda", "sm_90 or later"),
        ("warpgroup_arrive", "cuda", "sm_90a"),
        ("__shfl_sync", "hip", "ROCm 7.0"),
        ("sub_group_shuffle_down", "opencl", "cl_khr_subgroup_shuffle_relative"),
        ("subgroupAdd", "glsl", "GL_KHR_shader_subgroup_arithmetic"),
        ("simd_sum", "metal", "Metal 2.1"),
        ("intel_sub_group_block_read_uc16", "opencl", "cl_intel_subgroups_char"),
        ("item.get_group_id", "sycl", "SYCL 2020"),
        ("tl.dot_scaled", "triton", "Triton 3.2"),
        ("cuda.atomic.cas", "numba", "Numba 0.57"),
    ],
)
def test_the_least_version(name, language, needs):
    assert f"Needs {needs}" in only(name, language).summary


@pytest.mark.parametrize(
    ("word", "language", "phrases"),
    [
        ("LDG.E.128.CONSTANT", "sass", ["global memory", "128 bits", "read-only"]),
        ("UIADD3.X", "sass", ["three integers", "once for the warp", "carry"]),
        ("HMMA.16816.F32.BF16", "sass", ["tensor cores", "A is 16 by 16, and B is 16 by 8", "bfloat16"]),
        ("BAR.SYNC.DEFER_BLOCKING", "sass", ["and waits", "does not document .DEFER_BLOCKING"]),
        ("SR_TID.X", "sass", ["within its block"]),
        ("global_load_dwordx4", "amdgcn", ["global memory", "128 bits"]),
        ("v_cmp_ngt_f32_e64", "amdgcn", ["not greater", "32-bit float", "long encoding"]),
        ("v_mfma_f32_32x32x8f16", "amdgcn", ["matrix cores", "A is 32 by 8", "16-bit float"]),
        ("ds_add_rtn_u32", "amdgcn", ["Atomically adds", "old value"]),
        ("s_and_saveexec_b64", "amdgcn", ["Saves exec"]),
    ],
)
def test_machine_code_is_decoded(word, language, phrases):
    assert [phrase for phrase in phrases if phrase not in only(word, language).summary] == []


def test_every_gpu_word_of_machine_code_is_described():
    sass = [word for word, section in read_words("sass").items() if section.startswith("gpu")]
    amd = [word for word, section in read_words("amdgcn").items() if section.startswith("gpu")]
    assert [word for word in sass if not explain(word, "sass")] == []
    assert [word for word in amd if not explain(word + "_add" * word.endswith("atomic"), "amdgcn")] == []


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


def test_the_driver_api_is_explained_through_the_runtime():
    assert "number of multiprocessors" in only("CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT").summary
    assert "form of cudaStreamQuery" in only("cuStreamQuery").summary
    assert "48 KB" in only("cudaFuncAttributeMaxDynamicSharedMemorySize").summary
    assert only("CUtensorMapSwizzle::CU_TENSOR_MAP_SWIZZLE_128B").name == "CU_TENSOR_MAP_SWIZZLE_128B"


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
    required = ("gpu", "asm", "kernel-", "device-", "host-", "barrier-", "launch-")
    required += ("function.builtin",) * (language != "hip")
    wanted = [word for word, section in MANUALS[language].words.items() if section.startswith(required)]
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
    twins = {twin for text in texts for twin in re.findall(r"(?:^|; )(\w+): (?!none)([^\s,;(']+)", text)}
    missing = [
        name
        for label, name in twins
        if not {label.lower(), label.lower().replace("hip", "cuda")}
        & {e.language for e in explain(name, label.lower())}
    ]
    assert twins
    assert missing == []


@pytest.mark.parametrize("language", ["cuda", "opencl", "hip", *OTHERS])
def test_only_known_words_are_described(language):
    described = {re.sub(r"^\w+::", "::", name) for name in catalog().entries[language]}
    known = MANUALS[language].words.keys() | (MANUALS["cuda"].words.keys() if language == "hip" else set())
    lines = [
        line
        for name in ("metal", "glsl")
        for each in paragraphs_in(f"descriptions/{name}-attributes.txt")
        for line in each
    ]
    attributes = {name for line in lines if line[0] != " " for name in line.split()}
    assert described - known - attributes <= {"<<<", ">>>", "__match_any", "__match_all"}


def test_ptx_instructions_take_only_tables_that_exist():
    taken = {slot for entry in catalog().entries["ptx"].values() for slot in entry.takes}
    assert {"." + slot.rstrip("+") for slot in taken} <= catalog().tables.keys()


@pytest.mark.parametrize(
    "name", ["__ballot", "__activemask", "__ballot_sync", "__match_any_sync", "__match_all_sync", "tile.ballot"]
)
def test_hip_gives_64_bit_masks(name):
    assert only(name, "hip").signature.startswith("unsigned long long ")
    assert not only(name, "cuda").signature.startswith("unsigned long long ")


def test_every_mask_that_hip_takes_is_64_bit():
    masked = [
        word
        for word in MANUALS["cuda"].words
        if re.search(r"\(unsigned( int)? mask", explain(word, "cuda")[0].signature)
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


@pytest.mark.parametrize(
    ("name", "text", "phrase"),
    [
        ("k.hip", "auto mask = __ballot(1);\n", "64-bit mask"),
        ("k.metal", "float total = simd_sum(x);\n", "SIMD-group"),
        ("k.py", "y = tl.load(p)\nimport triton.language as tl\n@triton.jit\ndef k(p): pass\n", "tensor of pointers"),
        ("k.sass", "        /*0010*/  LDG.E.128 R4, [R2.64] ;\n        /*0020*/  EXIT ;\n", "128 bits at once"),
        ("k.gcn", "\tglobal_load_dwordx4 v[0:3], v[0:1], off\n", "Loads from global memory"),
    ],
)
def test_the_key_explains_in_the_files_language(page, write, name, text, phrase):
    assert phrase in page(write(name, text), size=(160, 40)).keys("K").text


@pytest.mark.parametrize(
    ("name", "text", "keys", "phrase"),
    [
        ("k.comp", "layout(set = 0) buffer A { float a[]; };\n", ["/set", "<enter>"], "descriptor sets"),
        ("k.metal", "kernel void k(device int* p [[buffer(0)]]) { }\n", ["/buffer", "<enter>"], "host binds"),
        ("k.cpp", 'auto s = R"(\nkernel void k(device int* p [[buffer(0)]]) { })";\n', ["j"], "thread of a grid"),
        ("k.cu", "void helper() { }\nvoid f() {\n    helper(); __syncthreads();\n}\n", ["3", "g"], "k.cu:1"),
    ],
)
def test_the_key_explains_the_underlined_word(page, write, name, text, keys, phrase):
    shown = page(write(name, text), size=(160, 40)).keys(*keys, "K").text
    assert phrase in shown


@pytest.mark.parametrize("language", ["metal", "glsl"])
def test_a_function_that_departs_from_opencls_is_not_given_its_meaning(language):
    texts = [only(name, language).summary for name in ("abs", "any", "all", "isnan", "fract", "cross")]
    assert [text for text in texts if re.search("unsigned|top bit|-1|stores|fourth", text)] == []
