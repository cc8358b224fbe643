// A checked and compiled scenario. It never changes, so any number of worlds and threads may share one.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lang/code.hpp"
#include "lang/symbols.hpp"
#include "program/scenario.hpp"

namespace npcsim::program {

inline constexpr std::uint32_t kMaxNpcs = 20'000'000;
inline constexpr std::uint32_t kMaxVars = 1000;  // of one machine

struct MachineCode {
  std::vector<lang::Code> starting_values;  // by column; lang::kEnteredColumn has none
  std::uint32_t columns = 0;
  std::uint32_t timers = 0;     // the most that run at once
  std::uint32_t histories = 0;  // its states with `resume`
};

struct StateCode {
  lang::Code enter;
  lang::Code exit;
  lang::Code think;
  std::optional<std::uint32_t> think_function;
  std::optional<std::uint32_t> history;  // with `resume`: where an NPC keeps the last active child
  std::uint32_t first_timer = 0;         // its timers come after those of its parents
  std::uint32_t color = 0;               // 0xRRGGBB: its own, a parent's, or one picked for it
  Location where;
};

struct TransitionCode {
  lang::Code guard;
  lang::Code action;
  lang::Code delay;
  Location where;
};

struct SpawnRule {
  Location where;
  StateId state = kNoState;  // entered from its machine's root, and on down through `initial`
  std::uint32_t count = 0;
  std::optional<CellBox> area;
  lang::Code action;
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
  lang::Usage usage;
  Micros tick_length = 0;
  std::vector<MachineCode> machines;
  std::vector<StateCode> states;            // by StateId
  std::vector<TransitionCode> transitions;  // by TransitionId
  std::vector<SpawnRule> spawns;
  std::vector<InputRule> inputs;  // by tick, then as written
  std::vector<Expectation> expectations;
  std::vector<Metric> metrics;

  const fsm::Table& table() const { return symbols.table; }
  const std::string& machine_name(StateId state) const {
    return scenario.machines[table().state(state).machine].name();
  }
  const std::string& event_name(EventId event) const { return usage.events[event].name; }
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
// "5", "300ms", "cell(3, 4)", "sight * 2".
Value evaluate_constant(const Program& program, const SourceText& text);

}  // namespace npcsim::program
