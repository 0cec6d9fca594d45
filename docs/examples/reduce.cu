// Sums an array: first within each warp, then within each block, then across the grid.
#include <cstdio>
#include <cuda_runtime.h>

#define FULL_MASK 0xffffffffu
constexpr int kThreads = 256;

/// Leaves the sum of a warp's values in its first lane.
template <typename T>
__device__ __forceinline__ T warp_sum(T value) {
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(T) == 4 && T(0.5) == T(0)) return __reduce_add_sync(FULL_MASK, value);
#endif
    #pragma unroll
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(FULL_MASK, value, offset);
    return value;
}

__device__ unsigned lane_id() {
    unsigned lane;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

__global__ void __launch_bounds__(kThreads) reduce(const float4* input, float* total, int n) {
    __shared__ float partial[kThreads / 32];
    float sum = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        const float4 v = __ldg(&input[i]);
        sum += v.x + v.y + v.z + v.w;
    }
    sum = warp_sum(sum);
    if (lane_id() == 0) partial[threadIdx.x / 32] = sum;
    __syncthreads();  // Every warp has written its part.

    if (threadIdx.x < 32) {
        sum = warp_sum(threadIdx.x < kThreads / 32 ? partial[threadIdx.x] : 0.0f);
        if (threadIdx.x == 0) atomicAdd(total, sum);
    }
}

int main() {
    const int n = 1 << 20;
    float4* input = nullptr;
    float* total = nullptr;
    cudaMallocManaged(&input, n * sizeof(float4));
    cudaMallocManaged(&total, sizeof(float));
    for (int i = 0; i < n; ++i) input[i] = make_float4(1, 0, 1, 0);
    *total = 0;

    reduce<<<128, kThreads>>>(input, total, n);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    printf("total: %.1f\n", *total);
}
