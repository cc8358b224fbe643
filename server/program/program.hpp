// A checked and compiled scenario. It never changes, so any number of worlds and threads may share one.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lang/code.hpp"
#include "lang/entry_call.hpp"
#include "lang/symbols.hpp"
#include "nav/terrain_cells.hpp"
#include "program/scenario.hpp"

namespace npcsim::program {

inline constexpr std::uint32_t kMaxNpcs = 20'000'000;
inline constexpr std::uint32_t kMaxVars = 1000;  // of one machine

inline constexpr std::uint32_t kMaxRegions = 256;  // active at once in one NPC
inline constexpr std::uint32_t kMaxClaims = 256;   // the same

// A reload matches a column by its name, or else by the state that it belongs to.
enum class ColumnRole : std::uint8_t { Named, RegionState, RegionEntered, Claim, Gaze };

// The columns of one claim: the NPC asked for, the tick of asking, and that NPC again once it is granted.
enum class ClaimPart : std::uint8_t { Wanted, Since, Held };

// One of the values that each NPC of a machine holds.
struct ValueColumn {
  std::string name;
  Type type = Type::Number;
  std::int64_t fallback = 0;  // its value until one is given
  lang::Code starting_value;  // may be empty
  bool writable = false;
  std::uint32_t enumeration = 0;  // of an Enum
  ColumnRole role = ColumnRole::Named;
  std::int64_t lowest = INT64_MIN;
  std::int64_t highest = INT64_MAX;
  bool is_hashed = true;
  std::uint64_t name_hash = hash_text(name);

  bool admits(std::int64_t bits) const { return bits >= lowest && bits <= highest; }
  // For bits that it does not admit: "cannot be negative".
  std::string why_not(std::int64_t bits) const {
    return bits < lowest ? "cannot be negative" : "cannot be more than " + format_fixed(highest);
  }
};

struct MachineCode {
  // Speed, think_every, the time of entry, the `vars`, and from `required_columns` on the optional ones.
  // An optional column counts in the hash only while it differs from its fallback.
  std::vector<ValueColumn> columns;
  std::uint32_t required_columns = 0;
  std::vector<std::uint32_t> nonzero_columns;  // those after the fixed three whose fallback is not 0
  std::array<std::uint32_t, lang::kStoredFields.size()> field_columns{};  // lang::kNoColumn for those it lacks
  std::uint32_t gaze_column = lang::kNoColumn;                            // the place given to `face`
  std::uint32_t timers = 0;                                               // the most that run at once
  std::uint32_t histories = 0;                                            // its states with `resume`
  nav::TerrainTable terrain;                                              // as this machine sees each
  std::uint32_t regions = 1;                                              // the most that are active at once
  std::uint32_t claims = 0;                                               // the same

  // The optional columns start with two for each region after the first, and three for each claim.
  std::uint32_t state_column(std::uint32_t region) const { return required_columns + 2 * (region - 1); }
  std::uint32_t entered_column(std::uint32_t region) const {
    return region == 0 ? lang::kEnteredColumn : state_column(region) + 1;
  }
  std::uint32_t claim_column(std::uint32_t claim, ClaimPart part) const {
    return state_column(regions) + 3 * claim + static_cast<std::uint32_t>(part);
  }
  bool is_var(std::size_t column) const { return column >= lang::kFirstVarColumn && column < required_columns; }
};

struct StateCode {
  lang::Code enter;
  lang::Code exit;
  lang::Code think;
  lang::Code claim;
  std::array<lang::Code, fsm::kShowKeys.size()> show;  // these only observe
  std::optional<std::uint32_t> think_function;
  std::optional<std::uint32_t> enclosing_claim;  // its number: this state's own, or its nearest parent's
  std::optional<std::uint32_t> history;          // with `resume`: where an NPC keeps the last active child
  std::uint32_t first_timer = 0;                 // its timers come after those of its parents
  std::uint32_t color = 0;                       // 0xRRGGBB: its own, a parent's, or one picked for it
  Location where;
};

struct TransitionCode {
  lang::Code guard;
  lang::Code action;
  lang::Code delay;
  lang::Code score;
  bool is_scored = false;  // it or another of its list has a score
  Location where;
};

// A starting value from a map's object or a table's row, in place of the machine's own.
struct Preset {
  std::uint32_t number = 0;  // a column
  bool is_field = false;     // while compiling: `number` is a row of lang::kStoredFields instead
  std::int64_t bits = 0;
};

struct SpawnRule {
  Location where;
  StateId state = kNoState;  // entered from its machine's root, and on down through `initial`
  std::uint32_t count = 0;
  std::optional<CellBox> area;
  std::shared_ptr<const lang::Code> action;
  std::optional<Point> point;   // in `area`, which is then one cell
  std::vector<Preset> presets;  // of two for one column, the last counts
  bool distinct = false;        // among all the rules of its [[spawn]] row
  bool starts_row = true;
};

struct InputRule {
  Location where;
  Tick tick = 0;
  std::optional<NpcId> id;  // or else `receivers`
  lang::Selector receivers;
  EventId event = kNoEvent;
  Fixed value = 0;
};

struct Expectation {
  Location where;
  std::string name;
  ExpectKind kind = ExpectKind::Always;
  lang::Code condition;
  lang::Code whenever;
  std::optional<Tick> within;
  std::optional<lang::Selector> subjects;
};

struct Metric {
  std::string name;
  lang::Code value;  // a number, a duration or a boolean
};

struct Program {
  Scenario scenario;
  lang::Symbols symbols;
  lang::NameUsage usage;
  Micros tick_length = 0;
  std::vector<MachineCode> machines;
  std::vector<StateCode> states;            // by StateId
  std::vector<TransitionCode> transitions;  // by TransitionId
  std::vector<SpawnRule> spawns;
  std::vector<InputRule> inputs;  // by tick, then as written
  std::vector<Expectation> expectations;
  std::vector<Metric> metrics;
  // For each entry of [functions] that a script names: a call by each machine, and then one by no NPC.
  std::map<std::uint32_t, std::vector<lang::EntryCall>> script_calls;

  // Whether any machine has that row of lang::kStoredFields.
  bool has_field(std::uint32_t row) const;
  int format() const { return scenario.format; }
  int rules() const { return scenario.rules; }
  const fsm::Table& table() const { return symbols.table; }
  const std::string& machine_name(StateId state) const {
    return scenario.machines[table().state(state).machine].name();
  }
  const std::string& event_name(EventId event) const { return usage.events[event].name; }
  const MachineCode& machine_of(StateId state) const { return machines[table().state(state).machine]; }
  Value value_in(const ValueColumn& column, std::int64_t bits) const { return symbols.value_of(column.type, bits); }
  // A variable of that state's machine, or else a stored field that it has.
  std::optional<std::uint32_t> find_column(StateId state, std::string_view name) const;
  // With the key that it is written under, and what has that key.
  void for_each_code(FunctionRef<void(const lang::Code&, std::string_view key, std::string_view owner)> visit) const;
  // While compiling: the value of an area, which gets a name if it has none of its own.
  std::int64_t area_of(PlaceId place);
  // A pause or delay in ticks: the nearest, and at least one.
  Tick ticks_in(Micros duration) const;
};

// Throws InputError with all that is wrong.
std::shared_ptr<const Program> compile(Scenario scenario);

// For asking a running world: these read as an expectation does, and change nothing. They throw InputError.
// With `subjects`, a selector's state, the code may use an NPC's own names.
lang::Code compile_condition(const Program& program, const SourceText& text, std::optional<StateId> subjects = {});
lang::Code compile_question(const Program& program, const SourceText& text, std::optional<StateId> subjects = {});
lang::Selector compile_selector(const Program& program, const SourceText& text);
// An entry of [functions] by its number, even if a native function replaces it. It throws nothing.
lang::EntryCall compile_stand_in(const Program& program, std::uint32_t entry, std::optional<StateId> subjects);
// "5", "300ms", "cell(3, 4)", "sight * 2".
Value evaluate_constant(const Program& program, const SourceText& text);

}  // namespace npcsim::program
