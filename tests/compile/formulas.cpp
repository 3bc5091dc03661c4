// Runs the formulas of test_generated.c, whose wrapper comes before this.

template <class T, class Kernel>
static std::vector<T> evaluated(Kernel kernel, long long count, unsigned blocks, bool backwards)
{
    static std::vector<float> data;
    const long long n = 5000;
    float *x = (data.resize(n), data.data());
    for (long long j = 0; j < n; j++)
        x[j] = j ? 1 : 1 << 24;
    std::vector<T> out(count + 1, -7);
    host::launch(blocks, backwards, [&] { kernel(out.data(), count, SLOTS); });
    EXPECT(out[count] == -7);
    return out;
}

int main()
{
    for (bool backwards : {false, true}) {
        const unsigned blocks = backwards ? 2 : 1;
        // A float would lose every 1 after the first value, and an int would overflow.
        EXPECT(evaluated<double>(cubench_expect_total, 1, blocks, backwards)[0] == (1 << 24) + 4999);
        EXPECT(host::barriers > 4);
        EXPECT(evaluated<long long>(cubench_expect_wide, 1, blocks, backwards)[0] == 5000 * 2000000000LL);

        for (long long count : {3, 16385}) {
            const auto nested = evaluated<int>(cubench_expect_nested, count, blocks, backwards);
            const auto lambda = evaluated<int>(cubench_expect_lambda, count, blocks, backwards);
            for (long long i = 0; i < count; i++) {
                EXPECT(nested[i] == (i % 2 ? 2 * 40 : 40 * 33 * i + 64));
                EXPECT(lambda[i] == 33 * (34 * 33 / 2) + i);
            }
        }
        const auto mixed = evaluated<double>(cubench_expect_mixed, 2049, blocks, backwards);
        for (long long i = 0; i < 2049; i++)
            EXPECT(mixed[i] == -1 + 0.5 + (i + 2) / 3 - 2 + 3 + 4);
    }
}
