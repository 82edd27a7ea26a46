// PTX's integer, bit and video instructions, and what a statement may hold besides instructions.
#include "forms.h"

// The references follow the ISA's definitions bit by bit.
using s128 = __int128;
using u128 = unsigned __int128;

s64 clamp(s128 value, int bits, bool is_signed) {
  s128 most = (s128(1) << (bits - is_signed)) - 1;
  return std::min(std::max(value, is_signed ? -most - 1 : 0), most);
}

// Part `index` of those with so many bits.
s64 part(u64 word, int bits, int index, bool is_signed) {
  u64 at_top = word << (64 - bits * (index + 1));
  return is_signed ? s64(at_top) >> (64 - bits) : s64(at_top >> (64 - bits));
}

template <class Bit> u64 from_bits(int width, Bit bit) {
  u64 result = 0;
  for (int index = 0; index < width; ++index)
    result |= u64(bit(u32(index)) & 1) << index;
  return result;
}

template <class Lane> u32 from_lanes(int bits, Lane lane) {
  u32 result = 0;
  for (int index = 0; index < 32 / bits; ++index)
    result |= part(lane(index), bits, 0, false) << bits * index;
  return result;
}

u64 extract(u64 a, int width, bool is_signed, u32 start, u32 length) {
  u64 sign = is_signed && length ? a >> std::min<u32>(start + length - 1, width - 1) : 0;
  return from_bits(
      width, [&](u32 i) { return i < length && start + i < width ? a >> (start + i) : sign; });
}

u64 insert(u64 a, u64 b, int width, u32 start, u32 length) {
  return from_bits(
      width, [&](u32 i) { return i >= start && i - start < length ? a >> (i - start) : b >> i; });
}

int highest_bit(u64 a) { return a ? 63 - __builtin_clzll(a) : -1; }

int nth_bit(u32 mask, int base, int offset) {
  if (offset == 0)
    return mask >> base & 1 ? base : -1;
  for (int at = base, left = std::abs(offset); at >= 0 && at < 32; at += offset > 0 ? 1 : -1)
    if (mask >> at & 1 && --left == 0)
      return at;
  return -1;
}

template <class Select> u32 permute(u32 a, u32 b, Select selector) {
  return from_lanes(8, [&](int lane) {
    s64 byte = part(u64(b) << 32 | a, 8, selector(lane) & 7, true);
    return selector(lane) & 8 ? byte >> 7 : byte;
  });
}

s64 dot(u32 a, int bits, bool a_signed, u32 b, bool b_signed) {
  s64 sum = 0;
  for (int index = 0; index < 32 / bits; ++index)
    sum += part(a, bits, index, a_signed) * part(b, 8, index, b_signed);
  return sum;
}

TEST_FORMS(arithmetic_and_bits) {
  ON2(u16, u16, "add.u16", a + b);
  ON2(u64, u64, "sub.s64", a - b);
  ON2(s32, s32, "add.sat.s32", clamp(s64(a) + b, 32, true));
  ON2(s32, s32, "sub.sat.s32", clamp(s64(a) - b, 32, true));
  ON2(u32, u32, "add.u16x2", from_lanes(16, [&](int i) { return (a >> 16 * i) + (b >> 16 * i); }));
  ON2(u32, u32, "mul.lo.u32", a * b);
  ON2(s16, s16, "mul.hi.s16", a * b >> 16);
  ON2(u32, u32, "mul.hi.u32", u64(a) * b >> 32);
  ON2(s64, s64, "mul.hi.s64", s128(a) * b >> 64);
  ON2(s64, s32, "mul.wide.s32", s64(a) * b);
  ON2(u32, u16, "mul.wide.u16", u32(a) * b);
  ON3(u64, u64, "mad.hi.u64", (u128(a) * b >> 64) + c);
#if !defined(__NVCC__) || defined(__ROSEHIP__) // NVIDIA's optimiser saturates it to the wrong end.
  ON3(s32, s32, "mad.hi.sat.s32", clamp((s64(a) * b >> 32) + c, 32, true));
#endif
  FORM(u64, u32, "mad.wide.u32 %0, %1, %2, %6;", u64(a) * b + w);
  ON2(s32, s32, "mul24.hi.s32", part(a, 24, 0, true) * part(b, 24, 0, true) >> 16);
  ON3(u32, u32, "mad24.lo.u32", part(a, 24, 0, false) * part(b, 24, 0, false) + c);
  ON3(s32, s32, "sad.s32", c + std::abs(s64(a) - b));
  FORM(s32, s32, "{ .reg .b32 t; or.b32 t, %2, 1; div.s32 %0, %1, t; }", s64(a) / (b | 1));
  FORM(s64, s64, "{ .reg .b64 t; or.b64 t, %2, 1; rem.s64 %0, %1, t; }", s128(a) % (b | 1));
  FORM(u16, u16, "{ .reg .b16 t; or.b16 t, %2, 2; div.u16 %0, %1, t; }", a / (b | 2));
  ON1(s32, s32, "abs.s32", std::abs(s64(a)));
  ON1(u64, u64, "neg.s64", -a);
  ON2(s16, s16, "min.s16", std::min(a, b));
  ON2(u64, u64, "max.u64", std::max(a, b));
  ON2(u32, u32, "min.relu.s16x2", from_lanes(16, [&](int i) {
        return std::max(0ll, std::min(part(a, 16, i, true), part(b, 16, i, true)));
      }));
  ON3(u32, u32, "dp4a.s32.s32", c + dot(a, 8, true, b, true));
  ON3(u32, u32, "dp4a.u32.s32", c + dot(a, 8, false, b, true));
  ON3(u32, u32, "dp2a.lo.s32.u32", c + dot(a, 16, true, b, false));
  ON3(u32, u32, "dp2a.hi.u32.s32", c + dot(a, 16, false, b >> 16, true));

  ON2(u64, u64, "xor.b64", a ^ b);
  ON1(u16, u16, "not.b16", ~a);
  ON1(u32, u32, "cnot.b32", !a);
  FORM(u32, u32, "lop3.b32 %0, %1, %2, %3, (0xf0 & 0xcc) | 0xaa;", (a & b) | c);
  FORM(u32, u32, "lop3.b32 %0, %1, %2, %3, 0x1b;", (c & ~a) | (~c & ~b));
  FORM(u32, u32, "shl.b32 %0, %1, %4;", m < 32 ? a << m : 0);
  FORM(u16, u16, "shr.b16 %0, %1, %4;", m < 16 ? a >> m : 0);
  FORM(s64, s64, "shr.s64 %0, %1, %4;", a >> std::min(m, 63u));
  FORM(u32, u32, "shf.l.wrap.b32 %0, %1, %2, %4;", (u64(b) << 32 | a) << m % 32 >> 32);
  FORM(u32, u32, "shf.l.clamp.b32 %0, %1, %2, %4;", (u64(b) << 32 | a) << std::min(m, 32u) >> 32);
  FORM(u32, u32, "shf.r.clamp.b32 %0, %1, %2, %4;", (u64(b) << 32 | a) >> std::min(m, 32u));
  ON1(u32, u64, "popc.b64", __builtin_popcountll(a));
  ON1(u32, u32, "clz.b32", 31 - highest_bit(a));
  ON1(u64, u64, "brev.b64", from_bits(64, [&](u32 i) { return a >> (63 - i); }));
  ON1(s32, s64, "bfind.s64", highest_bit(a < 0 ? ~a : a));
  ON1(s32, u32, "bfind.shiftamt.u32", a ? 31 - highest_bit(a) : -1);
  FORM(s32, u32,
       "{ .reg .b32 t<2>; and.b32 t0, %2, 31; sub.s32 t1, %4, 20; fns.b32 %0, %1, t0, t1; }",
       nth_bit(a, b & 31, m - 20));
  FORM(u32, u32, "bfe.u32 %0, %1, %4, %5;", extract(a, 32, false, m, n));
  FORM(u32, u32, "bfe.s32 %0, %1, %2, %5;", extract(a, 32, true, b & 255, n));
  FORM(u64, u64, "bfe.s64 %0, %1, %4, %5;", extract(a, 64, true, m, n));
  FORM(u32, u32, "bfi.b32 %0, %1, %2, %4, %3;", insert(a, b, 32, m, c & 255));
  FORM(u64, u64, "bfi.b64 %0, %1, %2, %4, %5;", insert(a, b, 64, m, n));
  FORM(u32, u32, "szext.wrap.s32 %0, %1, %4;", extract(a, 32, true, 0, m % 32));
  FORM(u32, u32, "bmsk.clamp.b32 %0, %4, %5;", insert(~0u, 0, 32, m, n));
  ON3(u32, u32, "prmt.b32", permute(a, b, [&](int i) { return c >> 4 * i; }));
  ON3(u32, u32, "prmt.b32.f4e", permute(a, b, [&](int i) { return c % 4 + i; }));
  ON3(u32, u32, "prmt.b32.b4e", permute(a, b, [&](int i) { return (c % 4 - i) % 8; }));
  ON3(u32, u32, "prmt.b32.rc8", permute(a, b, [&](int) { return c % 4; }));
  ON3(u32, u32, "prmt.b32.ecl", permute(a, b, [&](u32 i) { return std::max(c % 4, i); }));
  ON3(u32, u32, "prmt.b32.ecr", permute(a, b, [&](u32 i) { return std::min(c % 4, i); }));
  ON3(u32, u32, "prmt.b32.rc16", permute(a, b, [&](int i) { return c % 2 * 2 + i % 2; }));
  FORM(u64, u32, "mov.b64 %0, {%1, %2};", u64(b) << 32 | a);
  FORM(u16, u64, "mov.b64 {_, _, %0, _}, %1;", a >> 32);

  ON3(u32, u32, "vabsdiff.s32.s32.s32.add", c + std::abs(s64(s32(a)) - s32(b)));
#if !defined(__NVCC__) || defined(__ROSEHIP__) // NVIDIA's assembler clamps a negative sum to 255.
  FORM(u32, u32, "vadd.u32.u32.s32.sat %0.b2, %1.h1, %2.b3, %3;",
       insert(clamp((a >> 16) + part(b, 8, 3, true), 8, false), c, 32, 16, 8));
#endif
  ON3(s32, s32, "vmin.s32.s32.s32.max", std::max(std::min(a, b), c));
  FORM(u32, u32, "vshl.u32.u32.u32.clamp.add %0, %1, %4, %3;", (m < 32 ? a << m : 0) + c);
  FORM(s32, s32, "vshr.s32.s32.u32.wrap %0, %1, %4;", a >> m % 32);
  FORM(u32, u32, "vset.s32.u32.lt %0, %1.h0, %2.b1;", part(a, 16, 0, true) < part(b, 8, 1, false));
  FORM(s32, s32, "vmad.s32.s32.s32.sat.shr7 %0, -%1.h1, %2, %3;",
       clamp((c - part(a, 16, 1, true) * b) >> 7, 32, true));
  ON3(u32, u32, "vmad.u32.u32.u32.po", a * b + c + 1);
  ON3(u32, u32, "vsub4.s32.s32.s32.sat", from_lanes(8, [&](int i) {
        return clamp(part(a, 8, i, true) - part(b, 8, i, true), 8, true);
      }));
  ON3(u32, u32, "vavrg2.s32.s32.s32", from_lanes(16, [&](int i) {
        return std::llround((part(a, 16, i, true) + part(b, 16, i, true)) / 2.0);
      }));
  FORM(u32, u32, "vabsdiff4.u32.u32.u32.add %0.b20, %1.b4567, %2.b0123, %3;",
       c + std::abs(part(b, 8, 3, false) - part(a, 8, 3, false)) +
           std::abs(part(b, 8, 1, false) - part(a, 8, 1, false)));
  FORM(u32, u32, "vmax2.u32.u32.u32 %0.h1, %1, %2, %3;",
       std::max(a >> 16, b >> 16) << 16 | (c & 0xffff));
  ON3(u32, u32, "vset4.u32.u32.ge",
      from_lanes(8, [&](int i) { return part(a, 8, i, false) >= part(b, 8, i, false); }));

  FORM(u64, u64, "{ .reg .b64 t; add.cc.u64 t, %1, %2; addc.cc.u64 t, t, %3; addc.u64 %0, t, 0; }",
       [&] {
         u128 first = u128(a) + b, second = u128(u64(first)) + c + (first >> 64);
         return second + (second >> 64);
       }());
  FORM(u32, u32, "{ .reg .b32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %3, 0; }", c - (a < b));
  // The flag is that of an addition of the complement.
  FORM(u32, u32, "{ .reg .b32 t; sub.cc.u32 t, %1, %2; addc.u32 %0, 0, 0; }", a >= b);
  FORM(s32, s32, "{ .reg .b32 t; mad.lo.cc.s32 t, %1, %2, %3; madc.hi.s32 %0, %1, %2, 0; }",
       (s64(a) * b + u32(c)) >> 32);

  FORM(u32, s32,
       "{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; @p mov.u32 %0, 010; @q mov.u32 %0, 0b11; }",
       a < b ? 8 : 3);
  FORM(u64, u64,
       "{ .reg .pred p, q; setp.ne.u32 q, %4, 0; setp.hs.xor.u64 p, %1, %2, !q; selp.b64 %0, %3, "
       "-1, p; }",
       (a >= b) ^ !m ? c : -1);
  ON2(u32, s16, "set.le.u32.s16", a <= b ? ~0u : 0);
  ON3(u32, s32, "slct.b32.s32", c >= 0 ? a : b);
  FORM(u32, u32,
       "{ .reg .u32 t; mov.u32 t, %1; { .reg .u32 t; mov.u32 t, %2; } // not %%0\n  add.u32 %0, t, "
       "/* and */ 2 * WARP_SZ - (1 << 2); }",
       a + 60);
  FORM(u32, u32,
       "{ .reg .pred %p; .reg .u32 left, sum; mov.u32 left, %4; mov.u32 sum, %1;\nagain: "
       "setp.eq.u32 %p, left, 0; @%p bra done;\n  add.u32 sum, sum, left; sub.u32 left, left, 1; "
       "bra again;\ndone: mov.u32 %0, sum; }",
       a + m * (m + 1) / 2);
}

// As libraries of big numbers have them: a function for each instruction.
#define STEP(name, text)                                                                           \
  __device__ inline u32 name(u32 a, u32 b, u32 c = 0) {                                            \
    u32 d;                                                                                         \
    asm volatile(text : "=r"(d) : "r"(a), "r"(b), "r"(c));                                         \
    return d;                                                                                      \
  }
STEP(add_first, "add.cc.u32 %0, %1, %2;")
STEP(add_next, "addc.cc.u32 %0, %1, %2;")
STEP(multiply_low, "madc.lo.cc.u32 %0, %1, %2, %3;")
STEP(multiply_high, "madc.hi.cc.u32 %0, %1, %2, %3;")

__global__ void pass_state_on(Verdict *verdict, int limbs) {
  Random random{blockIdx.x * 64ull + threadIdx.x};
  u32 x[4], y[4];
  u128 first = 0, second = 0;
  for (int limb = 0; limb < 4; ++limb) {
    x[limb] = random.next() % 2 ? ~0u : random.next(), y[limb] = random.next() % 3 * random.next();
    first |= u128(x[limb]) << 32 * limb, second |= u128(y[limb]) << 32 * limb;
  }
  u128 sum = add_first(x[0], y[0]);
  for (int limb = 1; limb < limbs; ++limb)
    sum |= u128(add_next(x[limb], y[limb])) << 32 * limb;
  u32 carry = add_next(0, 0);
  CHECK(sum == first + second && carry == (sum < first));

  add_first(0, 0);
  u64 low = multiply_low(x[0], y[0], x[1]), high = multiply_high(x[0], y[0], x[2]);
  u128 total = u128(add_next(0, 0)) << 64 | high << 32 | low;
  CHECK(total == u128(x[0]) * y[0] + (u64(x[2]) << 32 | x[1]));

  u32 larger = x[3];
  asm volatile("{ .reg .pred is_less;");
  asm volatile("setp.lt.u32 is_less, %0, %1;" ::"r"(x[3]), "r"(y[3]));
  asm volatile("@is_less mov.u32 %0, %1; }" : "+r"(larger) : "r"(y[3]));
  CHECK(larger == (x[3] < y[3] ? y[3] : x[3]));
}

TEST(the_carry_and_registers_last_from_one_statement_to_the_next) {
  RUN_CHECKS(pass_state_on, 8, 64, 4);
}
