// Highway compiles this file once for each vector target. Results are integer, and the same on every target.
#include "sim/store/kernels.hpp"

#include <array>
#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/store/kernels.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace npcsim::sim::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Most slots are not listed, so whole blocks are tested into a word of bits first. CompressStore is far slower.
constexpr Slot kBlock = 64;
using SlotTag = hn::CappedTag<std::int32_t, 8>;

template <class Tag, class Mask>
HWY_INLINE std::uint64_t bits_of(Tag tag, Mask mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return bytes[0];
}

HWY_INLINE Slot* list_slots(std::uint64_t bits, Slot first, Slot* list) {
  for (; bits != 0; bits &= bits - 1) *list++ = first + std::countr_zero(bits);
  return list;
}

std::size_t find_due_in_lanes(const NpcStore& npcs, Slot begin, Slot end, Tick now, Slot* due) {
  const hn::RebindToUnsigned<SlotTag> ticks;
  const auto lanes = static_cast<Slot>(hn::Lanes(ticks));
  const Tick* thinks = npcs.next_think.data();
  const Tick* timers = npcs.timers.empty() ? thinks : npcs.next_timer.data();
  const auto this_tick = hn::Set(ticks, now);
  Slot* next = due;
  Slot slot = begin;
  for (; slot + kBlock <= end; slot += kBlock) {
    std::uint64_t bits = 0;
    for (Slot at = 0; at < kBlock; at += lanes) {
      bits |= bits_of(ticks, hn::Or(hn::LoadU(ticks, thinks + slot + at) == this_tick,
                                    hn::LoadU(ticks, timers + slot + at) == this_tick))
              << at;
    }
    next = list_slots(bits, slot, next);
  }
  for (; slot < end; ++slot) {
    if (thinks[slot] == now || timers[slot] == now) *next++ = slot;
  }
  return static_cast<std::size_t>(next - due);
}

std::size_t find_members_in_lanes(const NpcStore& npcs, Slot begin, Slot end, StateId first_state, StateId state_count,
                                  Slot* members) {
  const SlotTag slots;
  const hn::Rebind<StateId, SlotTag> narrow;
  const auto lanes = static_cast<Slot>(hn::Lanes(slots));
  const StateId* states = npcs.seen_state.data();
  const auto first = hn::Set(narrow, first_state);
  const auto limit = hn::Set(slots, state_count);
  Slot* next = members;
  Slot slot = begin;
  for (; slot + kBlock <= end; slot += kBlock) {
    std::uint64_t bits = 0;
    for (Slot at = 0; at < kBlock; at += lanes) {
      bits |= bits_of(slots, hn::PromoteTo(slots, hn::LoadU(narrow, states + slot + at) - first) < limit) << at;
    }
    next = list_slots(bits, slot, next);
  }
  for (; slot < end; ++slot) {
    if (static_cast<StateId>(states[slot] - first_state) < state_count) *next++ = slot;
  }
  return static_cast<std::size_t>(next - members);
}

// Floats only sift: the margin is wider than their error, and the caller measures exactly.
std::uint64_t find_near_in_lanes(const std::int32_t* xs, const std::int32_t* ys, PackedRange upper, PackedRange lower,
                                 Point centre, Fixed radius) {
  const hn::CappedTag<std::int32_t, 8> whole;
  const hn::CappedTag<float, 8> real;
  const auto limit = hn::Set(real, static_cast<float>(radius * radius) * 1.001F);
  const auto near_in = [&](PackedRange run) HWY_ATTR {
    std::uint64_t near = 0;
    std::uint32_t done = 0;
    do {
      const auto dx = hn::ConvertTo(real, hn::LoadU(whole, xs + run.first + done) - hn::Set(whole, centre.x));
      const auto dy = hn::ConvertTo(real, hn::LoadU(whole, ys + run.first + done) - hn::Set(whole, centre.y));
      near |= bits_of(real, dx * dx + dy * dy <= limit) << done;
      done += static_cast<std::uint32_t>(hn::Lanes(whole));
    } while (done < run.count);
    return near & ((std::uint64_t{1} << run.count) - 1);
  };
  return near_in(upper) | near_in(lower) << kLongestRange;
}

#if HWY_TARGET != HWY_SCALAR
// span × progress >> 31, from the 64-bit products of the even lanes and then of the odd ones.
template <class Vector>
HWY_INLINE Vector scale_by_progress(Vector span, Vector progress) {
  const SlotTag narrow;
  const hn::Repartition<std::uint64_t, SlotTag> wide;
  const Vector odd_span = hn::BitCast(narrow, hn::ShiftRight<32>(hn::BitCast(wide, span)));
  const Vector odd_progress = hn::BitCast(narrow, hn::ShiftRight<32>(hn::BitCast(wide, progress)));
  const auto even = hn::ShiftRight<31>(hn::BitCast(wide, hn::MulEven(span, progress)));
  const auto odd = hn::ShiftLeft<1>(hn::BitCast(wide, hn::MulEven(odd_span, odd_progress)));
  return hn::OddEven(hn::BitCast(narrow, odd), hn::BitCast(narrow, even));
}
#endif

Advanced advance_legs_in_lanes(NpcStore& npcs, Slot begin, Slot end, int shift, Advanced lists) {
  std::int32_t* const xs = npcs.x.data();
  std::int32_t* const ys = npcs.y.data();
  const std::int32_t* const from_x = npcs.from_x.data();
  const std::int32_t* const from_y = npcs.from_y.data();
  const std::int32_t* const span_x = npcs.span_x.data();
  const std::int32_t* const span_y = npcs.span_y.data();
  const std::uint32_t* const paces = npcs.pace.data();
  std::uint32_t* const progresses = npcs.progress.data();
  Slot slot = begin;
#if HWY_TARGET != HWY_SCALAR
  const SlotTag d;
  const hn::RebindToUnsigned<SlotTag> du;
  const auto lanes = static_cast<Slot>(hn::Lanes(d));
  const auto zero = hn::Zero(d);
  std::uint64_t crossed_bits = 0;
  std::uint64_t ending_bits = 0;
  const auto list_block = [&](Slot block_end) HWY_ATTR {
    lists.crossed = list_slots(std::exchange(crossed_bits, 0), block_end - kBlock, lists.crossed);
    lists.ending = list_slots(std::exchange(ending_bits, 0), block_end - kBlock, lists.ending);
  };
  const Slot whole_blocks = begin + (end - begin) / kBlock * kBlock;
  for (; slot < whole_blocks; slot += lanes) {
    const Slot in_block = (slot - begin) % kBlock;
    if (in_block == 0) list_block(slot);
    const auto pace = hn::LoadU(du, paces + slot);
    const auto walking = hn::BitCast(d, pace) != zero;
    if (hn::AllFalse(d, walking)) continue;
    const auto before = hn::LoadU(du, progresses + slot);
    const auto after = hn::BitCast(d, before + pace);
    const auto ending = after < zero;  // kWholeLeg is the sign bit
    const auto moving = hn::AndNot(ending, walking);
    const auto old_x = hn::LoadU(d, xs + slot);
    const auto old_y = hn::LoadU(d, ys + slot);
    const auto x = hn::IfThenElse(
        moving, hn::LoadU(d, from_x + slot) + scale_by_progress(hn::LoadU(d, span_x + slot), after), old_x);
    const auto y = hn::IfThenElse(
        moving, hn::LoadU(d, from_y + slot) + scale_by_progress(hn::LoadU(d, span_y + slot), after), old_y);
    hn::StoreU(x, d, xs + slot);
    hn::StoreU(y, d, ys + slot);
    hn::StoreU(hn::BitCast(du, hn::IfThenElse(moving, after, hn::BitCast(d, before))), du, progresses + slot);

    const auto crossed = hn::ShiftRightSame(hn::Or(hn::Xor(x, old_x), hn::Xor(y, old_y)), shift) != zero;
    crossed_bits |= bits_of(d, crossed) << in_block;
    ending_bits |= bits_of(d, ending) << in_block;
  }
  list_block(slot);
#endif
  for (; slot < end; ++slot) {
    if (paces[slot] == 0) continue;
    const std::uint32_t after = progresses[slot] + paces[slot];
    if (after >= kWholeLeg) {
      *lists.ending++ = slot;
      continue;
    }
    const Point position{along_leg(from_x[slot], span_x[slot], after), along_leg(from_y[slot], span_y[slot], after)};
    if (crosses({xs[slot], ys[slot]}, position, shift)) *lists.crossed++ = slot;
    xs[slot] = position.x;
    ys[slot] = position.y;
    progresses[slot] = after;
  }
  return lists;
}

}  // namespace npcsim::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace npcsim::sim {

HWY_EXPORT(find_due_in_lanes);
HWY_EXPORT(find_members_in_lanes);
HWY_EXPORT(find_near_in_lanes);
HWY_EXPORT(advance_legs_in_lanes);

std::size_t find_due(const NpcStore& npcs, Slot begin, Slot end, Tick now, Slot* due) {
  return HWY_DYNAMIC_DISPATCH(find_due_in_lanes)(npcs, begin, end, now, due);
}

std::size_t find_members(const NpcStore& npcs, Slot begin, Slot end, StateId first_state, StateId state_count,
                         Slot* members) {
  return HWY_DYNAMIC_DISPATCH(find_members_in_lanes)(npcs, begin, end, first_state, state_count, members);
}

std::uint64_t find_near(const std::int32_t* xs, const std::int32_t* ys, PackedRange upper, PackedRange lower,
                        Point centre, Fixed radius) {
  return HWY_DYNAMIC_DISPATCH(find_near_in_lanes)(xs, ys, upper, lower, centre, radius);
}

Advanced advance_legs(NpcStore& npcs, Slot begin, Slot end, int shift, Advanced lists) {
  return HWY_DYNAMIC_DISPATCH(advance_legs_in_lanes)(npcs, begin, end, shift, lists);
}

}  // namespace npcsim::sim
#endif
