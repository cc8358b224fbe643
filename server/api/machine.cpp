// The public Machine and Batch: fsm's, by name in place of by key.
#include <fmt/core.h>

#include <algorithm>
#include <npcsim/machine.hpp>

#include "boundary.hpp"
#include "core/text.hpp"
#include "fsm/batch.hpp"

namespace npcsim {
namespace {

using api::reporting_errors;

std::vector<std::string> paths_of(const fsm::Machine& machine) {
  std::vector<std::string> paths;
  for (const fsm::StateKey key : machine.states()) {
    if (key != fsm::kRoot) paths.push_back(machine.path(key));
  }
  return paths;
}

fsm::StateKey key_of(const fsm::Machine& machine, std::string_view path) {
  if (const std::optional<fsm::StateKey> key = machine.find(path)) return *key;
  throw Error(
      fmt::format("the machine '{}' has no state '{}'{}", machine.name(), path, suggestion(path, paths_of(machine))));
}

std::string full_name(const fsm::Machine& machine, std::string_view path) {
  return path.empty() ? machine.name() : fmt::format("{}.{}", machine.name(), path);
}

Transition to_public(const fsm::Machine& machine, std::string from, const fsm::Transition& transition) {
  return {std::move(from), transition.event, transition.target ? machine.path(*transition.target) : "",
          transition.guard.text, transition.action.text};
}

}  // namespace

Machine::Machine(std::string name) {
  if (name.find('.') != std::string::npos) throw Error(fmt::format("the machine's name '{}' has a dot", name));
  parts_ = reporting_errors([&] { return std::make_unique<Parts>(Parts{fsm::Machine(std::move(name))}); });
}

Machine::Machine(const Machine& other) : parts_(std::make_unique<Parts>(*other.parts_)) {}

Machine& Machine::operator=(const Machine& other) {
  if (this != &other) *parts_ = *other.parts_;
  return *this;
}

Machine::~Machine() = default;

std::string Machine::name() const { return parts_->machine.name(); }
std::vector<std::string> Machine::states() const { return paths_of(parts_->machine); }
bool Machine::has_state(std::string_view path) const { return parts_->machine.find(path).has_value(); }

void Machine::add_state(std::string_view path) {
  fsm::Machine& machine = parts_->machine;
  const std::size_t dot = path.rfind('.');
  const bool is_nested = dot != std::string_view::npos && dot > 0;
  const fsm::StateKey parent = is_nested ? key_of(machine, path.substr(0, dot)) : fsm::kRoot;
  reporting_errors([&] { machine.add_state(parent, std::string(is_nested ? path.substr(dot + 1) : path)); });
}

void Machine::remove_state(std::string_view path) {
  reporting_errors([&] { parts_->machine.remove_state(key_of(parts_->machine, path)); });
}

void Machine::set_initial(std::string_view path) {
  fsm::Machine& machine = parts_->machine;
  const fsm::StateKey key = key_of(machine, path);
  reporting_errors([&] { machine.set_initial(machine.state(key).parent.value_or(fsm::kRoot), key); });
}

void Machine::set_parallel(std::string_view path, bool parallel) {
  parts_->machine.behaviour(key_of(parts_->machine, path)).parallel = parallel;
}

std::vector<Transition> Machine::transitions(std::string_view from) const {
  const fsm::Machine& machine = parts_->machine;
  std::vector<Transition> found;
  for (const fsm::Transition& transition : machine.state(key_of(machine, from)).transitions) {
    found.push_back(to_public(machine, std::string(from), transition));
  }
  return found;
}

void Machine::add_transition(const Transition& transition) {
  fsm::Machine& machine = parts_->machine;
  const std::string origin = fmt::format("{} on {}", full_name(machine, transition.from), transition.event);
  fsm::Transition added{.event = transition.event,
                        .guard = api::code_from(origin, transition.when),
                        .action = api::code_from(origin, transition.action)};
  if (!transition.to.empty()) added.target = key_of(machine, transition.to);
  reporting_errors([&] { machine.add_transition(key_of(machine, transition.from), std::move(added)); });
}

Transition Machine::remove_transition(std::string_view from, std::size_t index) {
  fsm::Machine& machine = parts_->machine;
  return reporting_errors(
      [&] { return to_public(machine, std::string(from), machine.remove_transition(key_of(machine, from), index)); });
}

std::vector<Transition> Machine::disconnect(std::string_view path) {
  fsm::Machine& machine = parts_->machine;
  std::vector<Transition> removed;
  for (const fsm::RemovedTransition& each : machine.disconnect(key_of(machine, path))) {
    removed.push_back(to_public(machine, each.from, each.transition));
  }
  return removed;
}

void Machine::set_block(std::string_view path, Block block, std::string code) {
  fsm::Machine& machine = parts_->machine;
  fsm::StateActivity& behaviour = machine.behaviour(key_of(machine, path));
  const auto named = [&](const char* key) {
    return api::code_from(fmt::format("{} {}", full_name(machine, path), key), std::move(code));
  };
  switch (block) {
    case Block::Enter: behaviour.enter = named("enter"); break;
    case Block::Think: behaviour.think = named("think"); break;
    case Block::Exit: behaviour.exit = named("exit"); break;
  }
}

void Machine::set_variable(std::string name, std::string expression) {
  program::MachineSettings& settings = parts_->settings;
  const std::string origin = fmt::format("{} {}", parts_->machine.name(), name);
  SourceText value = api::code_from(origin, std::move(expression));
  const auto is_named = [&](const program::Definition& variable) { return variable.name.text == name; };
  if (name == "speed" || name == "think_every") {
    settings.fields[name] = std::move(value);
  } else if (const auto known = std::ranges::find_if(settings.vars, is_named); known != settings.vars.end()) {
    known->value = std::move(value);
  } else {
    settings.vars.push_back({api::code_from(origin, std::move(name)), std::move(value)});
  }
}

void Machine::set_claim(std::string_view path, std::string expression) {
  fsm::Machine& machine = parts_->machine;
  machine.behaviour(key_of(machine, path)).claim =
      api::code_from(full_name(machine, path) + " claim", std::move(expression));
}

void Machine::set_capacity(std::string expression) {
  parts_->settings.fields["capacity"] = api::code_from(parts_->machine.name() + " capacity", std::move(expression));
}

std::vector<std::string> Machine::current_states() const {
  const fsm::Machine::Configuration keys = parts_->machine.configuration();
  std::vector<std::string> paths(keys.size());
  std::ranges::transform(keys, paths.begin(), [&](fsm::StateKey key) { return parts_->machine.path(key); });
  return paths;
}

std::string Machine::current() const { return parts_->machine.path(parts_->machine.current()); }
void Machine::set_current(std::string_view path) { parts_->machine.set_current(key_of(parts_->machine, path)); }
std::string Machine::output(std::string_view event) const {
  return parts_->machine.path(parts_->machine.output(event));
}
std::string Machine::take(std::string_view event) { return parts_->machine.path(parts_->machine.take(event)); }

struct Batch::Parts {
  explicit Parts(const fsm::Machine& source) : machine(source), batch({&machine, 1}), names(batch.state_count()) {
    for (StateId number = 0; std::string & name : names) {
      for (const StateId state : batch.states_of(number++)) {
        if (!name.empty()) name += ' ';
        name += batch.table().state(state).path;
      }
    }
  }

  StateId id_of(std::string_view path) const {
    return batch.table().find_state(full_name(machine, machine.path(key_of(machine, path)))).value();
  }

  void require(StateId state) const {
    if (state >= names.size()) throw Error(fmt::format("there is no state number {}", state));
  }

  fsm::Machine machine;
  fsm::Batch batch;
  std::vector<std::string> names;  // by the batch's numbers
};

Batch::Batch(const Machine& machine)
    : parts_(reporting_errors([&] { return std::make_shared<const Parts>(machine.parts_->machine); })) {}

StateId Batch::state(std::string_view path) const { return parts_->batch.entering(parts_->id_of(path)); }

EventId Batch::event(std::string_view name) const {
  const fsm::Table& table = parts_->batch.table();
  if (const std::optional<EventId> event = table.find_event(name)) return *event;
  throw Error(fmt::format("the machine '{}' answers no event '{}'{}", parts_->machine.name(), name,
                          suggestion(name, table.events())));
}

const std::string& Batch::state_name(StateId state) const {
  parts_->require(state);
  return parts_->names[state];
}

bool Batch::is_in(StateId state, std::string_view path) const {
  parts_->require(state);
  const StateId outer = parts_->id_of(path);
  return std::ranges::any_of(parts_->batch.states_of(state),
                             [&](StateId inner) { return parts_->batch.table().holds(outer, inner); });
}

void Batch::step(std::span<StateId> states, std::span<const EventId> events) const {
  if (states.size() != events.size()) {
    throw Error(fmt::format("there are {} states, but {} events", states.size(), events.size()));
  }
  parts_->batch.step(states, events);
}

void Batch::step(std::span<StateId> states, EventId event) const { parts_->batch.step(states, event); }

}  // namespace npcsim
