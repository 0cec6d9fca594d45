// Asks NVIDIA's own calculator. Each line of input is: sm, registers, shared bytes, barriers, threads a block.
#include <cstdio>
#include <cuda_occupancy.h>
#include <cuda/__device/arch_traits.h>

int main() {
    int sm, registers, shared, barriers, block;
    while (std::scanf("%d %d %d %d %d", &sm, &registers, &shared, &barriers, &block) == 5) {
        const auto traits = cuda::arch_traits_for(cuda::compute_capability{sm});
        cudaOccDeviceProp device;
        device.computeMajor = sm / 10;
        device.computeMinor = sm % 10;
        device.maxThreadsPerBlock = traits.max_threads_per_block;
        device.maxThreadsPerMultiprocessor = traits.max_threads_per_multiprocessor;
        device.regsPerBlock = traits.max_registers_per_block;
        device.regsPerMultiprocessor = traits.max_registers_per_multiprocessor;
        device.warpSize = traits.warp_size;
        device.sharedMemPerBlock = traits.max_shared_memory_per_block;
        device.sharedMemPerMultiprocessor = traits.max_shared_memory_per_multiprocessor;
        device.sharedMemPerBlockOptin = traits.max_shared_memory_per_block_optin;
        device.reservedSharedMemPerBlock = traits.reserved_shared_memory_per_block;
        device.numSms = 1;

        cudaOccFuncAttributes kernel;
        kernel.maxThreadsPerBlock = traits.max_threads_per_block;
        kernel.numRegs = registers;
        kernel.numBlockBarriers = barriers;
        kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
        kernel.maxDynamicSharedSizeBytes = shared;

        cudaOccDeviceState state;
        cudaOccResult result;
        if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, block, shared)) return 1;
        std::printf("%d %d\n", result.activeBlocksPerMultiprocessor, traits.max_warps_per_multiprocessor);
    }
}
