"""The macros that follow from a GPU's architecture."""

from hlview.base.patterns import pattern
from hlview.structure.preprocessor.macros import Meaning, Opaque

# With an architecture given, any of these that it does not define is undefined.
OF_AN_ARCH = pattern(
    r"__CUDA_ARCH(?:|_SPECIFIC|_FAMILY_SPECIFIC)__|__CUDA_ARCH_FEAT_SM\d+_ALL|__gfx\w+__|__GFX\d+__|__AMD(?:GCN|GPU)__"
    r"|__AMDGCN_WAVEFRONT_SIZE(?:__)?|__amdgcn_(?:processor|target_id)__"
)
OF_CUDA = "__CUDACC__ __NVCC__ __CUDA__ __CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_RTC__ __CUDA_ARCH_LIST__"
AMD_EXTENSIONS = """
    cl_amd_media_ops cl_amd_media_ops2 cl_khr_byte_addressable_store cl_khr_fp16 cl_khr_fp64
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_int64_base_atomics
    cl_khr_int64_extended_atomics cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
"""
# These turn on `-cl-std`, or on what the runtime adds for a device. From clang 16 to 23 there are no others.
AMD_MAY_HAVE = (
    "cl_amd_", "cl_clang_", "cl_khr_3d_image_writes", "cl_khr_mipmap_image", "cl_khr_subgroups", "cl_khr_depth_images",
    "cl_khr_image2d_from_buffer", "cl_khr_gl_",
)  # fmt: skip
# The first release of nvcc that compiles for each architecture, and for all that come after it here.
_FIRST_RELEASES = {0: (7, 0), 70: (9, 0), 75: (10, 0), 80: (11, 0), 86: (11, 1), 89: (11, 8), 100: (12, 8)}
_USUAL_RELEASE = 13


def nvidia_macros(arch: str) -> dict[str, str | None]:
    """As the device pass of nvcc."""
    number = arch[3:].rstrip("af")
    values: dict[str, str | None] = {"__CUDA_ARCH__": f"{number}0", "__HIP__": None, "__HIP_PLATFORM_AMD__": None}
    if arch.endswith(("a", "f")):
        values["__CUDA_ARCH_FAMILY_SPECIFIC__"] = f"{number}0"
    if arch.endswith("a"):
        values |= {"__CUDA_ARCH_SPECIFIC__": f"{number}0", f"__CUDA_ARCH_FEAT_SM{number}_ALL": "1"}
    return values


def nvcc_release(arch: str) -> dict[str, Meaning]:
    """It is not known, but is no older than the first that compiles for the architecture."""
    number = int(arch[3:].rstrip("af"))
    major, minor = (12, 0) if arch == "sm_90a" else max(at for first, at in _FIRST_RELEASES.items() if first <= number)
    why = f"it depends on nvcc's release, which for {arch} is {major}.{minor} or later"
    # Each release is tried apart, so that `major > 12 || major == 12 && minor >= 0` can be decided.
    majors = [Opaque(why, each, each, is_only_least=True) for each in range(_USUAL_RELEASE, major - 1, -1)]
    minors = Opaque(why, 0, 0, least_beside={majors[-1]: minor})
    choices = {"__CUDACC_VER_MAJOR__": [*majors, Opaque(why, _USUAL_RELEASE + 1)], "__CUDACC_VER_MINOR__": [minors]}
    return {name: Meaning(*each, deciders=frozenset((name,))) for name, each in choices.items()}


def amd_macros(arch: str, has_wide_waves: bool) -> dict[str, str | None]:
    """As the device pass of clang."""
    processor, *features = arch.split(":")
    generation = int(processor[3:-2])
    return {
        **dict.fromkeys(f"{OF_CUDA} __HIP_PLATFORM_NVIDIA__ __HIP_PLATFORM_NVCC__".split()),
        **dict.fromkeys(("__AMDGCN__", "__AMDGPU__", "__AMD__", "__clang__", f"__{processor}__"), "1"),
        **{f"__amdgcn_feature_{feature[:-1]}__": str(int(feature.endswith("+"))) for feature in features},
        f"__GFX{generation}__": "1",
        "__amdgcn_processor__": f'"{processor}"',
        "__amdgcn_target_id__": f'"{arch}"',
        "__AMDGCN_WAVEFRONT_SIZE": "64" if generation < 10 or has_wide_waves else "32",
    }
