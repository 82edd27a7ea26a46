// Memory layout, control flow and calls. Each file that includes this builds it with other flags.
#pragma once
#include "differential.h"

#pragma pack(push, 1)
struct Packed {
  u32 low : 3;
  i32 middle : 21;
  u8 : 0;
  u8 guard;
  i64 wide : 37;
  bool flag : 1;
  u8 : 0;
  u8 second_guard;
  u64 first : 61, straddling : 50;
};
#pragma pack(pop)

struct Rgb {
  u8 red, green, blue;
};

struct Padded {
  char tag;
  double number;
  short tail[3];
};

struct alignas(16) Quad {
  float x, y, z, w;
};

BOTH OUT_OF_LINE inline void scramble(Packed *fields, u64 a, u64 b) {
  fields->low += a;
  fields->middle = fields->middle / 3 + i16(b);
  fields->wide ^= i32(a);
  fields->flag = !fields->flag;
  fields->straddling += fields->first >> 7;
}

// It changes its own copies, which the caller must not see.
BOTH OUT_OF_LINE inline Padded blend(Rgb colour, Padded padded, int index) {
  colour.green += colour.blue;
  padded.tail[index] = colour.red + colour.green;
  padded.tag ^= colour.blue;
  return padded;
}

SAME_AS_HOST(bit_fields_punning_and_aggregates) {
  Packed fields[2];
  u64 words[] = {a, b, c, ~a, a * b, b - c};
  static_assert(sizeof fields == 48 && sizeof words == 48);
  memcpy(fields, words, sizeof fields);
  scramble(&fields[c & 1], b, a);
  for (const Packed &it : fields) {
    NOTE(it.low | it.guard << 3 | it.second_guard << 11 | it.flag << 19);
    NOTE(it.middle + it.wide);
    NOTE(it.first ^ u64(it.straddling) << 9);
  }

  union {
    u64 whole;
    float halves[2];
    u16 quarters[4];
    u8 bytes[8];
  } pun{a};
  pun.bytes[b & 7] = c;
  NOTE(pun.quarters[c & 3]);
  pun.halves[b >> 3 & 1] = static_cast<float>(c & 255);
  NOTE(pun.whole);

  u8 *bytes = reinterpret_cast<u8 *>(words);
#if !defined(__NVCC__) || defined(__ROSEHIP__) // NVIDIA's nvcc drops a kernel that calls it.
  __builtin_memmove(bytes + a % 9, bytes + b % 9, c % 33);
#endif
  memset(bytes + b % 20, static_cast<int>(a), c % 5);
  u32 unaligned;
  memcpy(&unaligned, bytes + a % 40, sizeof unaligned);
  NOTE(unaligned);
  for (u64 word : words)
    NOTE(word);

  Rgb colour{u8(a), u8(b), u8(c)};
  Padded padded{char(c & 127), static_cast<double>(a), {short(a), short(b), short(c)}};
  Padded blended = blend(colour, padded, c % 3);
  NOTE(colour.green + padded.tail[c % 3] + 1000 * blended.tail[b % 3] + 7 * (blended.tag & 127));
  NOTE(blended.number);

  Quad quads[3] = {{1, 2, 3, 4}, {float(a & 63), 6, 7, 8}};
  quads[b % 3] = quads[c % 3];
  NOTE(quads[a % 3].x + quads[b % 3].w);
  NOTE(reinterpret_cast<uintptr_t>(&quads[a % 3]) % alignof(Quad));
  NOTE(&quads[a % 3] - &quads[b % 3] + 8 * (&quads[a % 3] < &quads[c % 3]));
}

template <class Visit> BOTH void each_digit(u64 number, Visit visit) {
  do
    visit(number % 10);
  while (number /= 10);
}

SAME_AS_HOST(switches_loops_and_lambdas) {
  u64 sum = 0;
  for (int round = 0; round < 9; ++round) {
    switch (i8(a >> round) % 6) {
    case -5:
    case 1:
      sum += b;
      [[fallthrough]];
    case 2:
      sum *= 3;
      break;
    case -1:
      continue;
    case 4:
      if (b >> round & 1)
        goto done;
      [[fallthrough]];
    default:
      sum ^= c;
    }
    sum += round;
  }
done:
  NOTE(sum);
  switch (a) {
  case 1ull << 63:
    NOTE(b);
    break;
  case ~0ull:
  case 0x80000000:
    NOTE(c);
  }

  // The values swap on the back edge.
  u64 left = a, right = b;
  for (u32 count = c % 7; count > 0; --count) {
    u64 former = left;
    left = right;
    right = former;
    NOTE(left);
  }

  // A loop with two entries.
  u32 steps = b % 6;
  if (a & 1)
    goto inside;
  while (steps > 0) {
    --steps;
    left = left * 5 + 1;
  inside:
    left ^= left >> 7;
  }
  NOTE(left);

  // Its closed form would need 65 bits.
  u64 triangle = 0;
  for (u64 term = 0; term < c % 100; ++term)
    triangle += term * term;
  NOTE(triangle);

  int digits[10] = {};
  each_digit(a, [&](u64 digit) { ++digits[digit]; });
#pragma unroll
  for (int digit = 1; digit < 10; ++digit)
    digits[digit] += digits[digit - 1];
#pragma unroll 3
  for (u32 digit = 0; digit < b % 11; ++digit)
    NOTE(digits[digit]);
}

struct Shape {
  BOTH virtual u32 area(u32 scale) const = 0;
  BOTH virtual Rgb colour() const { return {1, 2, 3}; }
  BOTH u32 twice(u32 scale) const { return 2 * area(scale); }
};

struct Counted {
  u32 count = 5;
  BOTH virtual u32 next() { return ++count; }
};

struct Square : Shape {
  u32 side;
  BOTH explicit Square(u32 side) : side(side) {}
  BOTH u32 area(u32 scale) const override { return side * side * scale; }
};

struct Strip : Counted, Shape {
  BOTH u32 area(u32 scale) const override { return count + scale; }
  BOTH Rgb colour() const override { return {9, u8(count), 7}; }
  BOTH u32 next() override { return count += 10; }
};

BOTH inline u64 negate(u64 value) { return -value; }
BOTH inline u64 halve(u64 value) { return value / 2; }

BOTH OUT_OF_LINE inline u64 apply(u64 (*function)(u64), u64 value) {
  return function ? function(value) : 77;
}

SAME_AS_HOST(function_pointers_and_virtual_calls) {
  u64 (*functions[])(u64) = {negate, halve, [](u64 value) { return value + 9; }, nullptr};
  NOTE(apply(functions[a % 4], b));
  NOTE(functions[a % 4] == functions[b % 4]);

  Square square(a);
  Strip strip;
  Counted plain;
  Counted *counted[] = {&strip, &plain};
  NOTE(counted[c & 1]->next());
  const Shape *shapes[] = {&square, &strip};
  const Shape *shape = shapes[b & 1];
  NOTE(shape->area(c));
  NOTE(shape->colour().green);
  u32 (Shape::*members[])(u32) const = {&Shape::area, &Shape::twice};
  NOTE((shape->*members[a & 1])(b));
}
