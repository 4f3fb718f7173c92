// Types and control flow that few kernels use, each compared with the same code on the host.
// FLAGS: -fwrapv
#include <array>

#include "threads.h"

using Word = unsigned long long;

template <class Body>
static void check_against_host(Body body) {
  const auto results =
      per_thread<Masks<1>>(4, dim3(5, 3, 4), [=] __device__(int i) { return Masks<1>{body(i)}; });
  check_each(results, [=](int i) { return Masks<1>{body(i)}; });
}

struct Mixed {
  char letter;
  __int128 wide;
  short row[7];
  unsigned few : 5, more : 11;
};

TEST(wide_integers_and_bit_fields_keep_the_hosts_layout) {
  const Mixed given{1, __int128{12345678901234567} << 20, {1, 2, 3, 4, 5, 6, 7}, 3, 4};
  check_against_host([=] __host__ __device__(int i) {
    Mixed mixed = given;
    mixed.row[i % 7] += i;
    mixed.few += i;
    return Word(mixed.wide * (i + 3) >> 40) + Word(mixed.wide / (i + 1)) + mixed.row[3] +
           mixed.few + mixed.more;
  });
}

TEST(short_vectors_are_indexed_reinterpreted_and_reduced) {
  using Ints4 = int __attribute__((ext_vector_type(4)));
  using Bytes8 = unsigned char __attribute__((ext_vector_type(8)));
  check_against_host([] __host__ __device__(int i) {
    Ints4 ints = {i, 1, 2, 3};
    ints = ints.wzyx * ints + ints.xxyy;
    ints[i & 3] += 5;
    const Bytes8 bytes = __builtin_bit_cast(Bytes8, Word(i) * 0x0102030405060708);
    return __builtin_bit_cast(Word, bytes + bytes.s76543210) + ints[i >> 2 & 3] +
           __builtin_reduce_add(ints);
  });
}

TEST(long_and_narrow_divisions_are_exact) {
  check_against_host([] __host__ __device__(int i) {
    const long large = (i - 100) * 1234567891234L, small = i * 77777L, divisor = (i % 13 - 6) | 1;
    return Word(large / divisor + large % divisor + small / (i + 1) +
                static_cast<signed char>(i) / static_cast<signed char>(divisor));
  });
}

TEST(a_pointer_may_alternate_between_local_arrays) {
  check_against_host([] __host__ __device__(int i) {
    int first[8], second[8];
    for (int k = 0; k < 8; ++k) first[k] = k * i, second[k] = k;
    int* current = i & 1 ? first : second;
    for (int k = 0; k < i % 8; ++k, current = current == first ? second : first) current[k] += 9;
    return Word(first[i % 8] + second[i / 8 % 8]);
  });
}

TEST(small_tables_give_each_thread_its_own_entry) {
  check_against_host([] __host__ __device__(int i) {
    static const int few[5] = {9, 4, 7, 1, 8};
    static const float many[37] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 3, 1, 4, 1, 5, 9, 2, 6, 5,
                                   3, 5, 8, 9, 7, 9,  3,  2,  3,  8,  4, 6, 2, 6, 4, 3, 3, 8};
    return Word(few[scramble(i) % 5] * 100 + many[scramble(i) % 37]);
  });
}

TEST(warps_may_wait_at_different_barriers) {
  const auto swap_halves = [] __device__(int i) {
    __shared__ int cells[128];
    if (i < 64) {
      cells[i] = i;
      __syncthreads();
      return Ints<1>{cells[i + 64]};
    }
    cells[i] = 2 * i;
    __syncthreads();
    return Ints<1>{-cells[i - 64]};
  };
  check_each(per_thread<Ints<1>>(1, 128, swap_halves),
             [](int i) { return Ints<1>{i < 64 ? 2 * (i + 64) : 64 - i}; });
}
