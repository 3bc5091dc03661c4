// Runs the pack kernel of test_generated.c, whose wrapper comes before this.
static cubench::PackField whole(int64_t value)
{
    return {cubench::PACK_INTEGER, (uint64_t)value};
}

static cubench::PackField real(double value)
{
    cubench::PackField field = {cubench::PACK_DOUBLE, 0};
    memcpy(&field.bits, &value, sizeof value);
    return field;
}

static Options options;

// Packs sound fields, but for one.
static int misfit_with(int index, cubench::PackField field)
{
    cubench::PackField fields[] = {whole(-3), real(0.5),   whole(255), {cubench::PACK_POINTER, 4096},
                                   whole(2),  real(1e300), whole(1)};
    int misfit = -1;
    fields[index] = field;
    cubench_pack_0_1(fields, (unsigned char *)&options, &misfit);
    return misfit;
}

int main()
{
    EXPECT(misfit_with(0, whole(-4)) == 0);
    EXPECT(options.n == -4 && options.inner.scale == 0.5f && options.inner.byte == 255);
    EXPECT((uintptr_t)options.x == 4096 && options.pair[0] == 2 && options.pair[1] == 1e300 && options.flag);
    EXPECT(misfit_with(0, whole(1LL << 31)) == 1);
    EXPECT(misfit_with(0, real(1)) == 1);
    EXPECT(misfit_with(1, real(1e300)) == 2);
    EXPECT(misfit_with(2, whole(-1)) == 3);
    EXPECT(misfit_with(3, whole(8)) == 4);
    EXPECT(misfit_with(4, {cubench::PACK_POINTER, 8}) == 5);
    EXPECT(misfit_with(6, whole(2)) == 7);
}
