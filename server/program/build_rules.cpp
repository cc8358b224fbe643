// Spawns, inputs, expectations and metrics.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "program/builder.hpp"

namespace npcsim::program {
namespace {

CellBox clipped(CellBox area, const nav::Grid& walls) {
  return {{std::max(area.first.x, 0), std::max(area.first.y, 0)},
          {std::min(area.last.x, walls.width() - 1), std::min(area.last.y, walls.height() - 1)}};
}

bool has_open_cell(const nav::Grid& walls, CellBox area) {
  for (int y = area.first.y; y <= area.last.y; ++y) {
    for (int x = area.first.x; x <= area.last.x; ++x) {
      if (walls.open({x, y})) return true;
    }
  }
  return false;
}

std::string why_nowhere(const Spawn& spawn, const nav::Grid& walls) {
  if (spawn.cell && walls.contains(*spawn.cell))
    return fmt::format("cell ({}, {}) is a wall", spawn.cell->x, spawn.cell->y);
  if (spawn.cell) {
    return fmt::format("cell ({}, {}) is off the {} x {} map", spawn.cell->x, spawn.cell->y, walls.width(),
                       walls.height());
  }
  return spawn.place.empty() ? "the map has no open cell" : fmt::format("'{}' has no open cell", spawn.place.text);
}

}  // namespace

void Builder::compile_spawn(const Spawn& spawn) {
  const std::optional<StateId> state = spawn_state(spawn);
  const std::uint32_t count = spawn_count(spawn);
  const std::optional<CellBox> area = spawn_area(spawn, count > 0);
  if (!state) return;
  program_.spawns.push_back(
      {spawn.where, *state, count, area, lang::compile_block(context(lang::Mode::Act, state), spawn.action)});
}

std::optional<StateId> Builder::spawn_state(const Spawn& spawn) {
  const fsm::Table& table = symbols_.table;
  const std::string& name = spawn.machine.text;
  const std::optional<StateId> root = table.find_state(name);
  std::vector<std::string> known;
  if (!root || table.state(*root).parent != kNoState) {
    for (const fsm::Machine& machine : scenario_.machines) known.push_back(machine.name());
    errors_.error(spawn.machine.where, fmt::format("no machine is called '{}'{}", name, suggestion(name, known)));
    return std::nullopt;
  }
  if (spawn.state.empty()) return root;
  if (const auto state = table.find_state(name + "." + spawn.state.text)) return state;
  for (StateId id = *root; id < table.state(*root).end; ++id) known.push_back(table.state(id).path);
  errors_.error(spawn.state.where, fmt::format("machine '{}' has no state '{}'{}", name, spawn.state.text,
                                               suggestion(spawn.state.text, known)));
  return root;
}

std::uint32_t Builder::spawn_count(const Spawn& spawn) {
  const auto value = spawn.count.empty() ? Value::number(kOne) : constant(spawn.count, Type::Number);
  if (!value) return 0;
  if (value->bits < 0) {
    errors_.error(spawn.count.where,
                  fmt::format("count cannot be negative, but '{}' is {}", spawn.count.text, to_string(*value)));
    return 0;
  }
  const auto count = static_cast<std::uint64_t>(value->bits >> kFractionBits);
  if (spawned_ + count > kMaxNpcs) {
    errors_.error(spawn.count.empty() ? spawn.where : spawn.count.where,
                  fmt::format("this makes {} NPCs, and the limit is {}", spawned_ + count, kMaxNpcs));
    return 0;
  }
  spawned_ += count;
  return static_cast<std::uint32_t>(count);
}

std::optional<CellBox> Builder::spawn_area(const Spawn& spawn, bool anyone_spawns) {
  const nav::Grid& walls = scenario_.map->walls;
  std::optional<CellBox> area;
  if (spawn.cell) {
    area = clipped({*spawn.cell, *spawn.cell}, walls);
  } else if (!spawn.place.empty()) {
    const std::string& name = spawn.place.text;
    const auto place = symbols_.places.find(name);
    if (!place) {
      errors_.error(spawn.place.where, symbols_.unknown_place(name));
      return std::nullopt;
    }
    area = clipped(symbols_.place_cells[*place], walls);
  }
  if (anyone_spawns && !has_open_cell(walls, area.value_or(CellBox{{}, {walls.width() - 1, walls.height() - 1}}))) {
    errors_.error(spawn.place.where.file ? spawn.place.where : spawn.where,
                  "this spawn has nowhere to stand: " + why_nowhere(spawn, walls));
  }
  return area;
}

void Builder::compile_input(const Input& input) {
  InputRule rule{.where = input.where, .tick = constant_ticks(input.at).value_or(0)};
  if (!input.to.empty() && input.to.text.find_first_not_of("-0123456789") == std::string::npos) {
    const std::optional<std::int64_t> id = parse_decimal(input.to.text, 1);
    if (!id || *id >= kNoNpc) errors_.error(input.to.where, fmt::format("{} is no NPC's id", input.to.text));
    rule.id = static_cast<NpcId>(id.value_or(0));
  } else {
    rule.receivers = lang::compile_selector(context(lang::Mode::Observe), input.to).value_or(lang::Selector{});
  }
  rule.event = program_.usage.note_sending(input.event.text, input.event.where);
  if (!input.value.empty()) rule.value = constant(input.value, Type::Number).value_or(Value{}).bits;
  program_.inputs.push_back(std::move(rule));
}

void Builder::compile_expectation(const Expect& expect) {
  Expectation expectation{.where = expect.where, .name = expect.name, .kind = expect.kind};
  std::optional<StateId> subject;
  if (!expect.subjects.empty()) {
    expectation.subjects = lang::compile_selector(context(lang::Mode::Observe), expect.subjects);
    subject = expectation.subjects ? expectation.subjects->state : lang::kAnyState;
  }
  const lang::Context observing = context(lang::Mode::Observe, subject);
  expectation.condition = lang::compile_expression(observing, expect.condition, Type::Boolean);
  if (!expect.whenever.empty())
    expectation.whenever = lang::compile_expression(observing, expect.whenever, Type::Boolean);
  if (!expect.within.empty()) expectation.within = constant_ticks(expect.within);
  program_.expectations.push_back(std::move(expectation));
}

void Builder::compile_metric(const Definition& metric) {
  lang::Code value = lang::compile_expression(context(lang::Mode::Observe), metric.value);
  if (!value.empty() && (value.type() == Type::Point || value.type() == Type::Npc)) {
    errors_.error(metric.value.where,
                  fmt::format("a metric is a number, a duration or a boolean, not {}", describe(value.type())));
  }
  program_.metrics.push_back({metric.name.text, std::move(value)});
}

std::optional<Tick> Builder::constant_ticks(const SourceText& text) {
  const std::optional<Value> duration = constant(text, Type::Duration);
  if (!duration) return std::nullopt;
  if (duration->bits < 0) errors_.error(text.where, "this time cannot be negative");
  return program_.ticks_in(duration->bits);
}

}  // namespace npcsim::program
