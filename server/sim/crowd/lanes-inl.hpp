// Whole numbers in vector lanes, with the operators of plain ones. Included once for each of Highway's targets.
// Roots and quotients start from a float, and are then corrected, so they are exact on every target.
#if defined(NPCSIM_CROWD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef NPCSIM_CROWD_LANES_INL
#undef NPCSIM_CROWD_LANES_INL
#else
#define NPCSIM_CROWD_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace npcsim::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::CappedTag<std::int32_t, 8>;
using FloatTag = hn::CappedTag<float, 8>;
inline constexpr std::size_t kLanes = hn::MaxLanes(IntTag());

struct Flags {
  hn::Mask<IntTag> mask;
};

struct Ints {
  HWY_INLINE Ints(hn::Vec<IntTag> vector) : lanes(vector) {}                // NOLINT(google-explicit-constructor)
  HWY_INLINE Ints(std::int32_t all = 0) : lanes(hn::Set(IntTag(), all)) {}  // NOLINT(google-explicit-constructor)

  hn::Vec<IntTag> lanes;
};

HWY_INLINE Ints load(const std::int32_t* from) { return hn::LoadU(IntTag(), from); }
HWY_INLINE void store(Ints a, std::int32_t* to) { hn::StoreU(a.lanes, IntTag(), to); }

HWY_INLINE Ints operator+(Ints a, Ints b) { return hn::Add(a.lanes, b.lanes); }
HWY_INLINE Ints operator-(Ints a, Ints b) { return hn::Sub(a.lanes, b.lanes); }
HWY_INLINE Ints operator-(Ints a) { return Ints(0) - a; }
HWY_INLINE Ints operator*(Ints a, Ints b) { return hn::Mul(a.lanes, b.lanes); }
HWY_INLINE Ints operator&(Ints a, Ints b) { return hn::And(a.lanes, b.lanes); }
HWY_INLINE Ints operator|(Ints a, Ints b) { return hn::Or(a.lanes, b.lanes); }
HWY_INLINE Ints operator>>(Ints a, int bits) { return hn::ShiftRightSame(a.lanes, bits); }
HWY_INLINE Ints operator<<(Ints a, int bits) { return hn::ShiftLeftSame(a.lanes, bits); }
HWY_INLINE Ints operator>>(Ints a, Ints bits) { return hn::Shr(a.lanes, bits.lanes); }
HWY_INLINE Ints operator<<(Ints a, Ints bits) { return hn::Shl(a.lanes, bits.lanes); }
HWY_INLINE Ints min(Ints a, Ints b) { return hn::Min(a.lanes, b.lanes); }
HWY_INLINE Ints max(Ints a, Ints b) { return hn::Max(a.lanes, b.lanes); }
HWY_INLINE Ints abs(Ints a) { return hn::Abs(a.lanes); }
HWY_INLINE Ints clamp(Ints a, Ints low, Ints high) { return min(max(a, low), high); }

HWY_INLINE Flags operator&(Flags a, Flags b) { return {hn::And(a.mask, b.mask)}; }
HWY_INLINE Flags operator|(Flags a, Flags b) { return {hn::Or(a.mask, b.mask)}; }
HWY_INLINE Flags operator!(Flags a) { return {hn::Not(a.mask)}; }
HWY_INLINE Flags operator<(Ints a, Ints b) { return {hn::Lt(a.lanes, b.lanes)}; }
HWY_INLINE Flags operator>(Ints a, Ints b) { return b < a; }
HWY_INLINE Flags operator<=(Ints a, Ints b) { return !(b < a); }
HWY_INLINE Flags operator>=(Ints a, Ints b) { return !(a < b); }
HWY_INLINE Flags operator==(Ints a, Ints b) { return {hn::Eq(a.lanes, b.lanes)}; }
HWY_INLINE Flags operator!=(Ints a, Ints b) { return !(a == b); }
HWY_INLINE Flags has(Ints a, std::int32_t bit) { return {hn::TestBit(a.lanes, Ints(bit).lanes)}; }
HWY_INLINE Flags none() { return {hn::FirstN(IntTag(), 0)}; }
HWY_INLINE bool any(Flags a) { return !hn::AllFalse(IntTag(), a.mask); }
HWY_INLINE Ints pick(Flags which, Ints yes, Ints no) { return hn::IfThenElse(which.mask, yes.lanes, no.lanes); }
HWY_INLINE Ints only(Flags which, Ints yes) { return hn::IfThenElseZero(which.mask, yes.lanes); }

template <class Tag>
HWY_INLINE std::uint32_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return bytes[0];
}
HWY_INLINE std::uint32_t bits_of(Flags a) { return bits_of(IntTag(), a.mask); }

HWY_INLINE hn::Vec<FloatTag> to_floats(Ints a) { return hn::ConvertTo(FloatTag(), a.lanes); }

// Rounded down, for a square below 2^31 - 2^17.
HWY_INLINE Ints root(Ints square) {
  const Ints guess = hn::ConvertTo(IntTag(), hn::Sqrt(to_floats(square)) + hn::Set(FloatTag(), 0.5F));
  return guess - only(guess * guess > square, 1);
}

// Divides by a positive number, toward zero. A quotient must stay below 2^20.
class Divisor {
 public:
  HWY_INLINE explicit Divisor(Ints by) : by_(by), inverse_(hn::Set(FloatTag(), 1) / to_floats(by)) {}

  HWY_INLINE Ints of_positive(Ints dividend) const {
    const Ints guess = hn::ConvertTo(IntTag(), to_floats(dividend) * inverse_ + hn::Set(FloatTag(), 0.5F));
    return guess - only(dividend - guess * by_ < 0, 1);
  }
  HWY_INLINE Ints of(Ints dividend) const {
    const Ints size = of_positive(abs(dividend));
    return pick(dividend < 0, -size, size);
  }

 private:
  Ints by_;
  hn::Vec<FloatTag> inverse_;
};

struct Vectors {
  // GCC would compile an implicit constructor for no vector target.
  HWY_INLINE Vectors() : x(0), y(0) {}
  HWY_INLINE Vectors(Ints across, Ints down) : x(across), y(down) {}

  Ints x;
  Ints y;
};

HWY_INLINE Vectors operator+(Vectors a, Vectors b) { return {a.x + b.x, a.y + b.y}; }
HWY_INLINE Vectors operator-(Vectors a, Vectors b) { return {a.x - b.x, a.y - b.y}; }
HWY_INLINE Vectors operator*(Vectors a, Ints factor) { return {a.x * factor, a.y * factor}; }
HWY_INLINE Vectors operator>>(Vectors a, int bits) { return {a.x >> bits, a.y >> bits}; }
HWY_INLINE Vectors operator>>(Vectors a, Ints bits) { return {a.x >> bits, a.y >> bits}; }
HWY_INLINE Ints dot(Vectors a, Vectors b) { return a.x * b.x + a.y * b.y; }
// Positive if `b` points to the right of `a`, with y down.
HWY_INLINE Ints cross(Vectors a, Vectors b) { return a.x * b.y - a.y * b.x; }
HWY_INLINE Vectors right_of(Vectors a) { return {-a.y, a.x}; }
HWY_INLINE Flags is_zero(Vectors a) { return (a.x | a.y) == 0; }
HWY_INLINE Vectors pick(Flags which, Vectors yes, Vectors no) {
  return {pick(which, yes.x, no.x), pick(which, yes.y, no.y)};
}
HWY_INLINE Vectors only(Flags which, Vectors yes) { return {only(which, yes.x), only(which, yes.y)}; }
HWY_INLINE Vectors clamp(Vectors a, std::int32_t most) { return {clamp(a.x, -most, most), clamp(a.y, -most, most)}; }

// A vector whose parts fit in 16 bits, as one word. Its products take one instruction.
struct Pairs {
  Ints words;
};

HWY_INLINE Vectors unpack(Pairs a) { return {a.words << 16 >> 16, a.words >> 16}; }
HWY_INLINE Pairs pack(Vectors a) { return {(a.x & 0xFFFF) | a.y << 16}; }

HWY_INLINE Ints dot(Pairs a, Pairs b) {
#if HWY_TARGET == HWY_SCALAR
  return dot(unpack(a), unpack(b));
#else
  const hn::Repartition<std::int16_t, IntTag> halves;
  auto second = hn::Zero(IntTag());
  const auto first = hn::ReorderWidenMulAccumulate(IntTag(), hn::BitCast(halves, a.words.lanes),
                                                   hn::BitCast(halves, b.words.lanes), hn::Zero(IntTag()), second);
  return hn::RearrangeToOddPlusEven(first, second);
#endif
}

// Four words of each lane's record.
struct Quads {
  Ints a;
  Ints b;
  Ints c;
  Ints d;
};

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE Quads load_quads(const auto& address_of) {
  const std::int32_t* words = address_of(0);
  return {words[0], words[1], words[2], words[3]};
}

HWY_INLINE void store_quads(Quads quads, std::uint32_t lanes, const auto& address_of) {
  if (lanes == 0) return;
  std::int32_t* words = address_of(0);
  for (const Ints word : {quads.a, quads.b, quads.c, quads.d}) store(word, words++);
}
#else
// Exchanges rows and columns within each half of the vectors.
HWY_INLINE Quads transposed(Quads rows) {
  const hn::Repartition<std::uint64_t, IntTag> pairs;
  const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(IntTag(), rows.a.lanes, rows.b.lanes));
  const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(IntTag(), rows.a.lanes, rows.b.lanes));
  const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(IntTag(), rows.c.lanes, rows.d.lanes));
  const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(IntTag(), rows.c.lanes, rows.d.lanes));
  return {hn::BitCast(IntTag(), hn::InterleaveLower(pairs, ab_low, cd_low)),
          hn::BitCast(IntTag(), hn::InterleaveUpper(pairs, ab_low, cd_low)),
          hn::BitCast(IntTag(), hn::InterleaveLower(pairs, ab_high, cd_high)),
          hn::BitCast(IntTag(), hn::InterleaveUpper(pairs, ab_high, cd_high))};
}

// Far quicker than four gathers. `address_of(lane)` gives the first word.
template <class Tag = IntTag>
HWY_INLINE Quads load_quads(const auto& address_of) {
  const hn::Full128<std::int32_t> quad;
  const auto row = [&](std::size_t lane) HWY_ATTR -> Ints {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
      return hn::LoadU(Tag(), address_of(lane));
    } else {
      return hn::Combine(Tag(), hn::LoadU(quad, address_of(lane + 4)), hn::LoadU(quad, address_of(lane)));
    }
  };
  return transposed({row(0), row(1), row(2), row(3)});
}

// Only for the lanes whose bits are set.
HWY_INLINE void store_quads(Quads quads, std::uint32_t lanes, const auto& address_of) {
  const hn::Full128<std::int32_t> quad;
  const Quads rows = transposed(quads);
  std::array<std::int32_t, 4 * kLanes> words;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  store(rows.a, words.data());
  store(rows.b, words.data() + kLanes);
  store(rows.c, words.data() + 2 * kLanes);
  store(rows.d, words.data() + 3 * kLanes);
  HWY_UNROLL(8)
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    if ((lanes >> lane & 1) != 0)
      hn::StoreU(hn::LoadU(quad, words.data() + lane % 4 * kLanes + lane / 4 * 4), quad, address_of(lane));
  }
}
#endif

}  // namespace npcsim::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
