// Moves particles in place, and stops them at the walls of a box.

struct Particles {
    float4 *position;
    const float4 *velocity;
    int count;
};

struct Box {
    float low, high;
};

__device__ inline float confine(float coordinate, Box box)
{
    return fminf(fmaxf(coordinate, box.low), box.high);
}

__global__ void drift(Particles particles, Box box, float dt)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= particles.count)
        return;
    float4 p = particles.position[i], v = particles.velocity[i];
    particles.position[i] = make_float4(confine(p.x + dt * v.x, box), confine(p.y + dt * v.y, box),
                                        confine(p.z + dt * v.z, box), confine(p.w + dt * v.w, box));
}
