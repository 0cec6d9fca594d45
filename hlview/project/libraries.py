"""The headers of the toolkits and of the system. They define only their own vocabulary, so they need not be found."""

from functools import lru_cache

from hlview.base.patterns import pattern
from hlview.structure.preprocessor.finding import Library

# What these define is in the lists beside `structure/preprocessor/compilers.py`, which are made from them.
LISTED_HEADERS = """
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype
    aio alloca byteswap dirent dlfcn endian err execinfo fcntl features fnmatch getopt glob grp iconv ifaddrs
    langinfo libgen malloc memory netdb omp poll pthread pwd regex sched semaphore spawn strings syslog termios
    ucontext unistd utime wordexp arpa/inet net/if netinet/in netinet/tcp
    sys/epoll sys/file sys/ioctl sys/mman sys/param sys/prctl sys/resource sys/select sys/socket sys/stat
    sys/syscall sys/sysinfo sys/time sys/types sys/uio sys/un sys/utsname sys/wait
""".split()
_SYSTEM = pattern(
    r"[a-z_0-9]+|(?:sys|bits|asm|linux|mach|mach-o|netinet|debug|experimental|ext|sanitizer|tr1)/.*|\w*intrin\.h|arm_\w+\.h"
    r"|(?:altivec|riscv_vector|wasm_simd128|cxxabi|stdc-predef|TargetConditionals|crt_externs)\.h"
    r"|(?i:win(?:dows|sock2?|base|evt|nt|reg)|ws2tcpip|psapi|sysinfoapi|shlobj|io|direct|process|sal|tchar|conio|yvals|crtdbg)\.h"
)
# A pattern for a toolkit's headers, and how the names start that are not in the lists.
_TOOLKITS = {
    r"cuda\w*\.h(?:pp)?|cuComplex\.h|mma\.h|math_\w+\.h|cooperative_groups(?:\.h|/.*)|crt/.*|sm_\d+_\w+\.h": "",
    r"(?:builtin|device|driver|library|surface|texture|vector)_(?:\w+_)?(?:types|functions)\.h": "",
    r"(?:device_launch_parameters|channel_descriptor|host_defines|host_config)\.h|__clang_\w+\.h|nvfunctional": "",
    r"(?:cccl|cuda|nv)/.*": "CCCL_ LIBCUDACXX_ NV_",
    r"(?:cub|thrust)/.*": "CCCL_ LIBCUDACXX_ NV_ CUB_ THRUST_ Cub",
    r"cublas\w*\.h": "CUBLAS cublas",
    r"cu(?:fft|rand|sparse|solver|dnn|tensor|pti|file)\w*\.h": "CUFFT CURAND CUSPARSE CUSOLVER CUDNN CUTENSOR CUPTI",
    r"(?:nvrtc|nvml|nvjpeg|nvJitLink|nvToolsExt\w*|npp\w*)\.h|nvtx3/.*": "NVRTC NVML NVJPEG NVTX NPP",
    r"(?:nccl\w*|rccl/.*|nvshmem\w*)\.h": "NCCL RCCL NVSHMEM",
    r"(?:hip|hsa)/.*": "HIP_VERSION ROCM_ HSA_",
    r"(?:hip|roc)(?:blas|blaslt|cub|fft|prim|rand|solver|sparse|thrust|wmma)(?:/.*|\w*\.h(?:pp)?)": (
        "HIPBLAS HIPCUB HIPFFT HIPRAND HIPSOLVER HIPSPARSE ROC"
    ),
    r"mu(?:sa|blas|dnn)\w*\.h": "MUSA MUBLAS MUDNN",
    r"(?:CL|OpenCL|sycl)/.*|opencl-c(?:-base)?\.h": "CL_ cl_ SYCL_",
    r"(?:oneapi|level_zero)/.*": "ONEAPI ONEMKL ONEDPL INTEL_MKL MKL_ DNNL_ TBB_ ZE_",
    r"cpuid\.h": "bit_ signature_",
    r"(?:elf|link|sys/auxv|asm/hwcap)\.h": "AT_ HWCAP ELF DT_ EM_ PT_ R_ SHT_",
    r"(?:simd|Metal\w*)/.*": "METAL_",
}


@lru_cache(4096)
def library_of(header: str) -> Library | None:
    for headers, prefixes in _TOOLKITS.items():
        if pattern(headers).fullmatch(header):
            return Library(tuple(prefixes.split()))
    return Library() if header.removesuffix(".h") in LISTED_HEADERS or _SYSTEM.fullmatch(header) else None
