"""A kernel's resources in words, and as JSON."""

from hlview.structure.demangling import demangled, plain_name, short_name
from hlview.toolchain.code import Kernel
from hlview.toolchain.occupancy import Occupancy, occupancy_of


def figure(number: int | None) -> str:
    return "?" if number is None else str(number)


def spills(kernel: Kernel) -> str:
    """Bytes stored, then bytes loaded."""
    if kernel.spill_stores is None and kernel.spilled_registers:
        return f"{kernel.spilled_registers} VGPRs"
    return f"{kernel.spill_stores}/{kernel.spill_loads}" if has_spills(kernel) else figure(kernel.spill_stores)


def has_spills(kernel: Kernel) -> bool:
    return bool(kernel.spill_stores or kernel.spill_loads or kernel.spilled_registers)


def shared(kernel: Kernel) -> str:
    """Static bytes, then dynamic."""
    return figure(kernel.shared) + ("" if kernel.dynamic_shared == 0 else f"+{figure(kernel.dynamic_shared)}")


def percentage(kernel: Kernel, occupancy: Occupancy) -> str:
    if occupancy.fraction is None:
        return "?"
    return "≤" * (kernel.dynamic_shared is None) + f"{occupancy.fraction:.0%}"


def widths(counts: dict[int, int]) -> str:
    """Such as `2x16B 1x4B`, the widest first."""
    return " ".join(f"{counts[width]}x{width}B" for width in sorted(counts, reverse=True)) or "-"


def figures(kernel: Kernel, block: int | None) -> dict[str, str]:
    """By the names that the kernel's vendor uses."""
    if kernel.registers is None:
        return {}
    occupancy = occupancy_of(kernel, block)
    if not kernel.is_amd:
        named = {"registers": figure(kernel.registers), "spills": spills(kernel), "stack": figure(kernel.stack)}
        return named | {"shared": shared(kernel), "occupancy": percentage(kernel, occupancy)}
    return {
        "VGPRs": figure(kernel.registers), "SGPRs": figure(kernel.scalar_registers), "spills": spills(kernel),
        "scratch": figure(kernel.stack), "LDS": shared(kernel), "waves": figure(occupancy.resident),
        "occupancy": percentage(kernel, occupancy),
    }  # fmt: skip


def summary(kernel: Kernel, block: int | None) -> list[str]:
    """Such as "registers 40", leaving out what is none or not known."""
    parts = [f"{name} {value}" for name, value in figures(kernel, block).items() if value not in ("0", "?")]
    if (occupancy := occupancy_of(kernel, block)).fraction is not None:
        parts[-1] += f" at {'an assumed ' * (occupancy.block_from == 'default')}{occupancy.block} threads"
    return parts


def brief(kernels: list[Kernel]) -> str:
    """Such as "32-40 regs, no spills"."""
    counts = sorted({kernel.registers or 0 for kernel in kernels})
    registers = f"{counts[0]}-{counts[-1]} regs" if len(counts) > 1 else f"{counts[0]} regs"
    spilling = list(filter(has_spills, kernels))
    if not spilling:
        return registers + ", no spills" * all(kernel.spill_stores == 0 for kernel in kernels)
    if len(kernels) > 1:
        return f"{registers}, {len(spilling)} of {len(kernels)} spill"
    return f"{registers}, spills " + (f"{stored} B" if (stored := spilling[0].spill_stores) else spills(spilling[0]))


def changes(old: Kernel, new: Kernel, block: int | None) -> list[str]:
    """Such as "registers 40 → 32"."""
    before, after = figures(old, block), figures(new, block)
    return [f"{name} {before[name]} → {value}" for name, value in after.items() if before.get(name, value) != value]


def distinct_names(kernels: list[Kernel]) -> dict[str, str]:
    """By symbol: each kernel's name with its template arguments, or its whole declaration if that is shared."""
    names = {symbol: short_name(symbol) for symbol in dict.fromkeys(kernel.symbol for kernel in kernels)}
    if len(set(names.values())) == len(names):
        return names
    from collections import Counter

    counts = Counter(names.values())
    whole = {symbol: demangled(symbol).removeprefix("void ") for symbol, name in names.items() if counts[name] > 1}
    # The same declaration can have several symbols, each private to its own file.
    rivals = Counter(name for name, _ in {(names[symbol], text) for symbol, text in whole.items()})
    return names | {symbol: text for symbol, text in whole.items() if rivals[names[symbol]] > 1}


def as_json(kernel: Kernel, block: int | None) -> dict[str, object]:
    occupancy = occupancy_of(kernel, block)
    loads, stores = kernel.accesses or (None, None)
    entry: dict[str, object] = {
        "name": plain_name(kernel.symbol), "symbol": kernel.symbol, "arch": kernel.arch,
        "registers": kernel.registers, "spill_stores": kernel.spill_stores, "spill_loads": kernel.spill_loads,
        "stack": kernel.stack, "shared": kernel.shared, "block": occupancy.block, "occupancy": occupancy.fraction,
        "limited_by": occupancy.limited_by, "block_from": occupancy.block_from,
        "dynamic_shared": kernel.dynamic_shared, "global_loads": loads, "global_stores": stores,
        "demangled": demangled(kernel.symbol),
    }  # fmt: skip
    if not kernel.is_amd:
        return entry | {"barriers": kernel.barriers, "blocks": occupancy.resident}
    return entry | {
        "vgprs": kernel.registers, "sgprs": kernel.scalar_registers, "lds": kernel.shared, "scratch": kernel.stack,
        "waves": occupancy.resident, "vgpr_spills": kernel.spilled_registers,
        "sgpr_spills": kernel.spilled_scalar_registers,
    }  # fmt: skip
