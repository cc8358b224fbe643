// Filling in scenes, values and transitions.
#include "net/describe.hpp"

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "replay/command_codec.hpp"

namespace npcsim::net {
namespace {

// Of the UTF-8 character that the text begins with; 0 if it is malformed.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  if (!std::all_of(text.begin() + 1, text.begin() + length, continues_character)) return 0;
  const int start = lead << 8 | static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && start < 0xE0A0) || (lead == 0xF0 && start < 0xF090);
  const bool no_character = (lead == 0xED && start >= 0xEDA0) || start >= 0xF490;
  return overlong || no_character ? 0 : length;
}

proto::Transition::Trigger describe_trigger(fsm::Trigger trigger) {
  switch (trigger) {
    case fsm::Trigger::Next: return proto::Transition::NEXT;
    case fsm::Trigger::After: return proto::Transition::AFTER;
    case fsm::Trigger::Every: return proto::Transition::EVERY;
    default: return proto::Transition::EVENT;
  }
}

void add_states(const program::Program& program, proto::Scene& scene) {
  for (std::size_t id = 0; id < program.states.size(); ++id) {
    const fsm::StateRow& row = program.table().states()[id];
    proto::State& state = *scene.add_states();
    state.set_name(row.full_name);
    state.set_machine(row.machine);
    if (row.parent != kNoState) state.set_parent(row.parent);
    if (row.initial != kNoState) state.set_initial(row.initial);
    state.set_color(program.states[id].color);
    state.set_source(as_utf8(to_string(program.states[id].where)));
  }
}

void add_transitions(const program::Program& program, proto::Scene& scene) {
  for (std::size_t id = 0; id < program.transitions.size(); ++id) {
    const fsm::TransitionRow& row = program.table().transitions()[id];
    const program::TransitionCode& code = program.transitions[id];
    proto::Transition& transition = *scene.add_transitions();
    transition.set_from_state(row.source);
    if (row.target != kNoState) transition.set_to_state(row.target);
    transition.set_trigger(describe_trigger(row.trigger));
    if (row.event != kNoEvent) transition.set_event(program.event_name(row.event));
    transition.set_delay(code.delay.source.text);
    transition.set_guard(code.guard.source.text);
    transition.set_action(code.action.source.text);
    transition.set_source(as_utf8(to_string(code.where)));
  }
}

void add_places(const program::Map& map, proto::Scene& scene) {
  for (const auto& [name, box] : map.places) {
    proto::Place& place = *scene.add_places();
    place.set_name(as_utf8(name));
    describe(clipped(box.first.x, box.first.y, std::int64_t{box.last.x} - box.first.x + 1,
                     std::int64_t{box.last.y} - box.first.y + 1, map.walls.width(), map.walls.height()),
             *place.mutable_area());
  }
}

}  // namespace

std::string as_utf8(std::string_view text) {
  std::string mended;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    mended += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return mended;
}

void describe(Point point, proto::Point& message) {
  message.set_x(to_double(point.x));
  message.set_y(to_double(point.y));
}

void describe(Area area, proto::Area& message) {
  message.set_x(area.x);
  message.set_y(area.y);
  message.set_width(static_cast<std::uint32_t>(area.width));
  message.set_height(static_cast<std::uint32_t>(area.height));
}

void describe(const sim::NamedValue& value, proto::NamedValue& message) {
  message.set_name(value.name);
  replay::encode(value.value, *message.mutable_value());
  message.set_text(to_string(value.value));
}

void describe(const program::Program& program, Tick tick, const sim::TransitionRecord& record, proto::Taken& message) {
  message.set_tick(tick);
  message.set_npc(record.npc);
  message.set_from_state(record.from);
  message.set_to_state(record.to);
  if (record.transition != kNoTransition) message.set_transition(record.transition);
  message.set_cause(std::string(sim::cause_of(program, record)));
  if (record.sender != kNoNpc) message.set_sender(record.sender);
}

proto::Scene describe_scene(const sim::World& world) {
  const program::Program& program = *world.program();
  proto::Scene scene;
  scene.set_name(as_utf8(program.scenario.name));
  scene.set_seed(world.seed());
  scene.set_tick_us(static_cast<std::uint64_t>(program.tick_length));
  add_places(*program.scenario.map, scene);
  for (std::size_t number = 0; number < program.machines.size(); ++number) {
    proto::Machine& machine = *scene.add_machines();
    machine.set_name(program.scenario.machines[number].name());
    machine.set_root(program.table().root(number));
  }
  add_states(program, scene);
  add_transitions(program, scene);
  for (const lang::Name& event : program.usage.events) scene.add_events(event.name);
  for (const lang::Symbol& param : program.symbols.params) describe({param.name, param.value}, *scene.add_params());
  for (const program::Metric& metric : program.metrics) scene.add_metrics(metric.name);
  for (const program::Expectation& expectation : program.expectations) scene.add_expectations(expectation.name);
  return scene;
}

proto::Bitmap describe_walls(const nav::Grid& map) {
  proto::Bitmap bitmap;
  describe(Area{0, 0, map.width(), map.height()}, *bitmap.mutable_area());
  std::string& bits = *bitmap.mutable_bits();
  for (std::int32_t y = 0; y < map.height(); ++y) {
    for (std::int32_t x = 0; x < map.width(); x += 8) {
      bits.push_back(static_cast<char>(~map.bits(x, y) & nav::low_bits(std::min(8, map.width() - x))));
    }
  }
  return bitmap;
}

}  // namespace npcsim::net
