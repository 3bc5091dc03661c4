// A pass does the same to each item of an array. The host loops over the items, and the GPU has a kernel for each kind.
#pragma once

#include "bench/check/compare.h"
#include "bench/check/digest.h"
#include "bench/check/fill.h"

// X(KIND, name) for each kind. Its kernel is cubench_name.
// clang-format off
#define EACH_PASS(X)                                                                                                   \
    X(PASS_SET, set) X(PASS_COPY, copy) X(PASS_FILL, fill) X(PASS_PERTURB, perturb) X(PASS_SET_GUARDS, set_guards)     \
    X(PASS_FIND_IN_GUARDS, find_in_guards) X(PASS_FIND_CHANGED, find_changed) X(PASS_FIND_UNWRITTEN, find_unwritten)   \
    X(PASS_COMPARE, compare) X(PASS_SENSITIVITY, sensitivity) X(PASS_DIGEST, digest) X(PASS_HASH, hash)                \
    X(PASS_HASH_UNORDERED, hash_unordered) X(PASS_SORT, sort) X(PASS_TRIM, trim) X(PASS_SAMPLE, sample)     \
    X(PASS_EXTREMES, extremes) X(PASS_TAG, tag) X(PASS_COUNT_TAGGED, count_tagged)
// clang-format on

#define PASS_ENUMERATOR(kind, name) kind,
typedef enum { EACH_PASS(PASS_ENUMERATOR) PASS_COUNT } PassKind;

// PASS_SET gives each scalar `bits`, and PASS_COPY the scalar of `other`. PASS_FIND_CHANGED finds those that differ
// from `other`, and PASS_FIND_UNWRITTEN those that are `bits` here and its complement there. PASS_HASH and
// PASS_EXTREMES need only the array.
typedef struct {
    Array array;
    unsigned char *other;
    uint64_t bits;
} PlainPass;

// What a pass finds. It starts as all zeros.
typedef union {
    Errors errors;
    Digest digest;
    Finding finding;
    Movements movements;
    Extremes extremes;
    Tagged tagged;
    Counter hash;
} Totals;

typedef struct {
    PassKind kind;
    Totals *totals; // In the processor's memory; NULL for a pass that finds nothing.
    union {
        PlainPass plain;
        FillPass fill;
        PerturbPass perturb;
        TagPass tag;
        GuardPass guard;
        ComparePass compare;
        SensitivityPass sensitivity;
        DigestPass digest;
        ElementPass elements;
        TrimPass trim;
        SamplePass sample;
    };
} Pass;

HOST_DEVICE uint64_t pass_items(PassKind kind, const Pass *pass)
{
    switch (kind) {
    case PASS_FILL:
        return pass->fill.to.count;
    case PASS_PERTURB:
        return pass->perturb.to.count;
    case PASS_TAG:
    case PASS_COUNT_TAGGED:
        return pass->tag.array.count;
    case PASS_SET_GUARDS:
    case PASS_FIND_IN_GUARDS:
        return 2 * guard_scalars(pass->guard.inside.scalar);
    case PASS_COMPARE:
        return pass->compare.truth.count;
    case PASS_SENSITIVITY:
        return pass->sensitivity.truth.count;
    case PASS_DIGEST:
        return pass->digest.array.count;
    case PASS_HASH_UNORDERED:
    case PASS_SORT:
        return pass->elements.array.count / pass->elements.lanes;
    case PASS_TRIM:
        return pass->trim.array.count;
    case PASS_SAMPLE:
        return pass->sample.to.count;
    default:
        return pass->plain.array.count;
    }
}

HOST_DEVICE bool pass_is_needless(PassKind kind, const Pass *pass)
{
    return kind == PASS_COMPARE && pass->compare.hash && *pass->compare.hash == pass->compare.known_hash;
}

HOST_DEVICE bool is_unwritten(const PlainPass *pass, uint64_t index)
{
    const uint64_t other = array_bits(array_at(pass->array, pass->other), index);
    return array_bits(pass->array, index) == pass->bits &&
           (other ^ pass->bits) == bits_of_bytes(pass->array.scalar, 0xff);
}

// `kind` is the pass's. It is given apart so that a kernel has it as a constant.
HOST_DEVICE void pass_item(PassKind kind, const Pass *pass, uint64_t i, Totals *totals)
{
    const PlainPass *plain = &pass->plain;
    switch (kind) {
    case PASS_SET:
        array_set_bits(plain->array, i, plain->bits);
        break;
    case PASS_COPY:
        array_set_bits(plain->array, i, array_bits(array_at(plain->array, plain->other), i));
        break;
    case PASS_FILL:
        array_set_bits(pass->fill.to, i, fill_bits(&pass->fill, i));
        break;
    case PASS_PERTURB:
        array_set_bits(pass->perturb.to, i, perturbed_bits(&pass->perturb, i));
        break;
    case PASS_TAG:
        array_set_bits(pass->tag.array, i, tagged_bits(&pass->tag, i));
        break;
    case PASS_COUNT_TAGGED:
        count_tagged(&pass->tag, i, &totals->tagged);
        break;
    case PASS_SET_GUARDS:
        array_set_bits(guard_array(&pass->guard), guard_index(&pass->guard, i), guard_bits(&pass->guard, i));
        break;
    case PASS_FIND_IN_GUARDS:
        if (array_bits(guard_array(&pass->guard), guard_index(&pass->guard, i)) != guard_bits(&pass->guard, i))
            finding_add(&totals->finding, i);
        break;
    case PASS_FIND_CHANGED:
        if (array_bits(plain->array, i) != array_bits(array_at(plain->array, plain->other), i))
            finding_add(&totals->finding, i);
        break;
    case PASS_FIND_UNWRITTEN:
        if (is_unwritten(plain, i))
            finding_add(&totals->finding, i);
        break;
    case PASS_COMPARE:
        compare_scalar(&pass->compare, i, &totals->errors);
        break;
    case PASS_SENSITIVITY:
        sensitivity_scalar(&pass->sensitivity, i, &totals->movements);
        break;
    case PASS_DIGEST:
        digest_scalar(&pass->digest, i, &totals->digest);
        break;
    case PASS_HASH:
        totals->hash += hash_of_scalar(i, array_bits(plain->array, i));
        break;
    case PASS_HASH_UNORDERED:
        totals->hash += hash_of_element(&pass->elements, i);
        break;
    case PASS_EXTREMES:
        extremes_scalar(plain->array, i, &totals->extremes);
        break;
    case PASS_SORT:
        sort_element(&pass->elements, i);
        break;
    case PASS_TRIM:
        trim_scalar(&pass->trim, i);
        break;
    default:
        sample_scalar(&pass->sample, i);
    }
}
