"""How much of a multiprocessor a kernel can fill, and what stops it filling more."""

from hlview.base.patterns import pattern
from hlview.structure.records import NamedTuple
from hlview.toolchain.code import Kernel

DEFAULT_BLOCK = 256
MOST_THREADS = 1024


class Occupancy(NamedTuple):
    block: int
    # "option", "bounds", "launch" or "default".
    block_from: str
    # From 0 to 1, or None for an architecture that is not known here.
    fraction: float | None = None
    limited_by: str | None = None
    # Resident blocks on each multiprocessor for NVIDIA, and waves on each SIMD for AMD.
    resident: int | None = None


class _Multiprocessor(NamedTuple):
    threads: int
    blocks: int
    shared_kib: int
    # How many barriers there are for each block that it can hold. 0 if they set no limit.
    barriers: int = 0


# From libcu++'s `cuda::arch_traits`.
_NVIDIA = {
    70: _Multiprocessor(2048, 32, 96),
    75: _Multiprocessor(1024, 16, 64),
    80: _Multiprocessor(2048, 32, 164),
    87: _Multiprocessor(1536, 16, 164),
    89: _Multiprocessor(1536, 24, 100),
    103: _Multiprocessor(2048, 32, 228, 1),
    107: _Multiprocessor(1024, 16, 228, 1),
    110: _Multiprocessor(1536, 24, 228, 1),
    **dict.fromkeys((86, 88), _Multiprocessor(1536, 16, 100)),
    **dict.fromkeys((90, 100), _Multiprocessor(2048, 32, 228, 2)),
    **dict.fromkeys((120, 121), _Multiprocessor(1536, 24, 100, 1)),
}


class _Simd(NamedTuple):
    """Registers are counted for the narrowest wave that it runs. Four SIMDs share the LDS and the groups."""

    waves: int
    registers: int
    register_step: int
    lds_kib: int
    groups: int
    wave_size: int


# As clang reckons them; a test compares the two.
_AMD = (
    (r"gfx9(?:0a|4\d)", _Simd(8, 512, 8, 64, 16, 64)),
    (r"gfx(?:8\d\d|90[\dc])", _Simd(10, 256, 4, 64, 16, 64)),
    (r"gfx101\d", _Simd(20, 1024, 8, 128, 32, 32)),
    (r"gfx110[01]", _Simd(16, 1536, 24, 128, 32, 32)),
    (r"gfx(?:103\d|110[23])", _Simd(16, 1024, 16, 128, 32, 32)),
)
# With at most so many scalar registers, a SIMD before gfx10 holds so many waves.
_SCALAR_STEPS = ((80, 10), (88, 9), (100, 8), (1 << 30, 7))


def _rounded_up(number: int, step: int) -> int:
    return -(-number // step) * step


def nvidia_number(arch: str) -> int:
    """90 for sm_90 and sm_90a."""
    digits = pattern(r"\d{1,4}").search(arch)
    return int(digits[0]) if digits else 0


def occupancy_of(kernel: Kernel, block: int | None) -> Occupancy:
    """At `block` threads if that is given. Dynamic shared memory of unknown size counts as none."""
    default = kernel.most_threads or DEFAULT_BLOCK  # For AMD, what the compiler assumed.
    sizes = {"option": block, "bounds": kernel.bounds, "launch": kernel.launched_block, "default": default}
    found = next(Occupancy(size, origin) for origin, size in sizes.items() if size)
    if kernel.registers is None:
        return found
    if found.block > (kernel.bounds or kernel.most_threads or MOST_THREADS):
        return found._replace(fraction=0.0, limited_by="launch bounds" if kernel.bounds else "threads", resident=0)
    return (_on_amd if kernel.is_amd else _on_nvidia)(kernel, found)


def _least(limits: dict[str, int], is_full: bool) -> str:
    least = min(limits.values())
    return "threads" if is_full else ", ".join(name for name, limit in limits.items() if limit == least)


def _on_nvidia(kernel: Kernel, found: Occupancy) -> Occupancy:
    number = nvidia_number(kernel.arch)
    if (unit := _NVIDIA.get(number)) is None:
        return found
    warps, most_warps = _rounded_up(found.block, 32) // 32, unit.threads // 32
    limits = {"threads": most_warps // warps, "blocks": unit.blocks}
    if kernel.registers:
        # Each quarter of a multiprocessor has 16,384 registers, and gives them to warps 256 at a time.
        limits["registers"] = 16384 // _rounded_up(kernel.registers * 32, 256) * 4 // warps
    shared = (kernel.shared or 0) + (kernel.dynamic_shared or 0)
    # From sm_80 on, the driver keeps 1 KiB for each block.
    if shared := _rounded_up(shared + 1024, 128) if number >= 80 else _rounded_up(shared, 256):
        limits["shared"] = unit.shared_kib * 1024 // shared
    if unit.barriers and kernel.barriers:
        limits["barriers"] = unit.blocks * unit.barriers // kernel.barriers
    blocks = min(limits.values())
    if kernel.barriers == 1 and unit.barriers:
        del limits["barriers"]  # With one, the limit on blocks is met no later.
    fraction = blocks * warps / most_warps
    return found._replace(fraction=fraction, limited_by=_least(limits, fraction == 1), resident=blocks)


def _on_amd(kernel: Kernel, found: Occupancy) -> Occupancy:
    simd = next((simd for archs, simd in _AMD if pattern(archs).fullmatch(kernel.arch)), None)
    if simd is None or kernel.wave_size < simd.wave_size:
        return found._replace(resident=kernel.waves or None)
    width = kernel.wave_size // simd.wave_size
    group_waves = _rounded_up(found.block, kernel.wave_size) // kernel.wave_size

    def waves_of(groups: int) -> int:
        return min(simd.waves, _rounded_up(groups * group_waves, 4) // 4)

    limits = {
        "threads": waves_of(simd.waves * 4 // group_waves),
        "registers": simd.registers // _rounded_up(max(1, kernel.registers or 0) * width, simd.register_step),
    }
    if group_waves > 1:
        limits["blocks"] = waves_of(simd.groups)
    if simd.wave_size == 64:
        limits["scalar registers"] = next(waves for most, waves in _SCALAR_STEPS if kernel.scalar_registers <= most)
    if shared := (kernel.shared or 0) + (kernel.dynamic_shared or 0):
        limits["shared"] = waves_of(simd.lds_kib * 1024 // shared)
    waves = min(limits.values())
    limited_by = _least(limits, waves == simd.waves)
    # The compiler's own count stands where it is for this block size. It also knows of `amdgpu_waves_per_eu`.
    if kernel.waves and kernel.waves != waves and found.block == kernel.most_threads and not kernel.dynamic_shared:
        waves, limited_by = kernel.waves, "compiler" if kernel.waves < waves else limited_by
    return found._replace(fraction=waves / simd.waves, limited_by=limited_by, resident=waves)
