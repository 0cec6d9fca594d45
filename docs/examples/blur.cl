// A horizontal box blur. Each work-group stages its row in local memory.
#define RADIUS 4
#define WIDTH 64

__constant sampler_t edges = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE;

float luminance(float4 colour) { return dot(colour.xyz, (float3)(0.2126f, 0.7152f, 0.0722f)); }

__kernel __attribute__((reqd_work_group_size(WIDTH, 1, 1)))
void blur(read_only image2d_t source, __global uchar4* target, __global uint* bright) {
    __local float4 row[WIDTH + 2 * RADIUS];
    const int x = get_global_id(0), y = get_global_id(1), lane = get_local_id(0);

    for (int i = lane; i < WIDTH + 2 * RADIUS; i += WIDTH)
        row[i] = read_imagef(source, edges, (int2)(x - lane + i - RADIUS, y));
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 sum = 0.0f;
    for (int i = 0; i <= 2 * RADIUS; ++i) sum += row[lane + i];
    sum /= 2 * RADIUS + 1;

    if (luminance(sum) > 0.9f) atomic_inc(bright);
    target[y * get_global_size(0) + x] = convert_uchar4_sat_rte(255 * sum);
}
