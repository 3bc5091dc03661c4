// Four elements to a thread, in one load and one store.
__global__ void softplus4(float4 *y, const float4 *x, int quads)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= quads)
        return;
    float4 v = x[i];
    y[i] = make_float4(logf(1 + expf(v.x)), logf(1 + expf(v.y)), logf(1 + expf(v.z)), logf(1 + expf(v.w)));
}
