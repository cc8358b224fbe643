// The fields that NPCs have beside their machine's `vars`.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "lang/tree.hpp"

namespace npcsim::lang {

// The columns that every NPC has before its machine's `vars`. Adding one here would change every hash.
inline constexpr std::uint32_t kSpeedColumn = 0;
inline constexpr std::uint32_t kThinkEveryColumn = 1;
inline constexpr std::uint32_t kEnteredColumn = 2;  // the time at which it entered its innermost state
inline constexpr std::uint32_t kFirstVarColumn = 3;

inline constexpr Fixed kLargestRadius = to_fixed(8);
inline constexpr Fixed kInstantTurn = to_fixed(1'000'000);

// A field in a value column, which the hash, checkpoints, diff, reload and the inspector all walk.
// One without a fixed column is optional: it follows the `vars` of the machines that use it, and elsewhere reads as
// its default. A machine uses it by giving its key, by setting it, or by calling the function `set_by`.
struct StoredField {
  std::string_view name;
  Type type;
  std::int64_t fallback;  // the default, as Value::bits
  std::string_view summary;
  bool writable = false;
  bool has_key = false;  // a machine's key of this name gives the starting value
  std::optional<Op> set_by = std::nullopt;
  std::uint32_t column = kNoColumn;
  std::int64_t lowest = 0;  // these two hold for a field with a key
  std::int64_t highest = INT64_MAX;
};

inline constexpr auto kStoredFields = std::to_array<StoredField>({
    {"speed", Type::Number, to_fixed(5), "In cells a second.", true, true, {}, kSpeedColumn},
    {"think_every", Type::Duration, 100'000, "The pause between thinks.", true, true, {}, kThinkEveryColumn},
    {"capacity", Type::Number, kOne, "How many may hold it by a claim at once.", false, true},
    {"carrier", Type::Npc, kNilBits, "The NPC to which it is attached.", false, false, Op::Attach},
    {"carry_offset", Type::Point, 0, "Where it is held, from its carrier.", false, false, Op::Attach},
    {"radius", Type::Number, 0, "Of its body, in cells; 0 for none.", true, true, {}, kNoColumn, 0, kLargestRadius},
    {"pushable", Type::Boolean, 1, "Whether other bodies can push it aside.", true, true},
    {"facing", Type::Number, 0, "In degrees from +x toward +y.", true, true, Op::Face, kNoColumn, INT64_MIN},
    {"fov", Type::Number, to_fixed(360), "The full angle of its sight, in degrees.", true, true},
    {"turn_speed", Type::Number, kInstantTurn, "In degrees a second; by default it turns at once.", true, true},
});

// Its row in kStoredFields.
constexpr std::optional<std::uint32_t> find_stored_field(std::string_view name) {
  const auto* found = std::ranges::find(kStoredFields, name, &StoredField::name);
  return found == kStoredFields.end() ? std::nullopt
                                      : std::optional(static_cast<std::uint32_t>(found - kStoredFields.begin()));
}

inline constexpr std::uint32_t kCapacityField = *find_stored_field("capacity");
inline constexpr std::uint32_t kCarrierField = *find_stored_field("carrier");
inline constexpr std::uint32_t kCarryOffsetField = *find_stored_field("carry_offset");
inline constexpr std::uint32_t kRadiusField = *find_stored_field("radius");
inline constexpr std::uint32_t kPushableField = *find_stored_field("pushable");
inline constexpr std::uint32_t kFacingField = *find_stored_field("facing");
inline constexpr std::uint32_t kFovField = *find_stored_field("fov");
inline constexpr std::uint32_t kTurnSpeedField = *find_stored_field("turn_speed");

struct ComputedField {
  Op op;
  std::string_view name;
  Type type;
  std::string_view summary;
};

#define NPCSIM_FIELD_ROW(op, method, name, type, summary) ComputedField{Op::op, #name, Type::type, summary},
inline constexpr std::array kComputedFields{NPCSIM_COMPUTED_FIELDS(NPCSIM_FIELD_ROW)};
#undef NPCSIM_FIELD_ROW

constexpr const ComputedField* find_computed_field(std::string_view name) {
  const auto* found = std::ranges::find(kComputedFields, name, &ComputedField::name);
  return found == kComputedFields.end() ? nullptr : found;
}

inline constexpr auto kFieldNames = [] {
  std::array<std::string_view, kComputedFields.size() + kStoredFields.size()> names;
  auto* rest = std::ranges::transform(kComputedFields, names.begin(), &ComputedField::name).out;
  std::ranges::transform(kStoredFields, rest, &StoredField::name);
  return names;
}();

}  // namespace npcsim::lang
