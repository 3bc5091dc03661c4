// Never launched: the scripted worker only reads its arguments.
__global__ void scripted(float *y, int time_ns, int answer, int mishap)
{
    *y = time_ns + answer + mishap;
}
