// States are numbered in the order of fsm::Machine::states, which is also the order of their keys in the machine read.
#include "save/machine_codec.hpp"

#include <map>

#include "save/fields.hpp"

namespace npcsim::save {
namespace {

enum MachineField : std::uint8_t { kStates = 1, kTransitions, kVars, kFields };
enum StateField : std::uint8_t { kStateName = 1, kParent, kInitial, kParallel, kEnter, kThink, kExit, kClaim };
enum TransitionField : std::uint8_t { kFrom = 1, kEvent, kTo, kGuard, kAction };
enum DefinitionField : std::uint8_t { kDefinedName = 1, kDefinedValue };

// Code is a Pair of the place that messages give it, and its text.
void add_code(Writer& writer, std::uint32_t number, const SourceText& code) {
  add_pair(writer, number, code.where.file ? code.where.file->path : "", code.text);
}

SourceText read_code(const Field& field) {
  auto [origin, text] = read_pair(field);
  auto file = std::make_shared<const SourceFile>(SourceFile{std::move(origin), text});
  return {std::move(text), {std::move(file), 1, 1}};
}

void add_definition(Writer& writer, std::uint32_t number, const SourceText& name, const SourceText& value) {
  add_message(writer, number, [&](Writer& part) {
    add_code(part, kDefinedName, name);
    add_code(part, kDefinedValue, value);
  });
}

program::Definition read_definition(const Field& field) {
  program::Definition definition;
  read_fields(field.bytes(), [&](const Field& part) {
    if (part.number() == kDefinedName) definition.name = read_code(part);
    if (part.number() == kDefinedValue) definition.value = read_code(part);
  });
  return definition;
}

class MachineReader {
 public:
  void read_state(const Field& field) {
    std::string name;
    fsm::StateKey parent = fsm::kRoot;
    bool is_initial = false;
    fsm::StateActivity behaviour;
    read_fields(field.bytes(), [&](const Field& part) {
      switch (part.number()) {
        case kStateName: name = part.text(); break;
        case kParent: parent = key_of(part.uint32()); break;
        case kInitial: is_initial = part.boolean(); break;
        case kParallel: behaviour.parallel = part.boolean(); break;
        case kEnter: behaviour.enter = read_code(part); break;
        case kThink: behaviour.think = read_code(part); break;
        case kExit: behaviour.exit = read_code(part); break;
        case kClaim: behaviour.claim = read_code(part); break;
        default: break;
      }
    });
    if (keys_.empty()) machine_.emplace(name);
    keys_.push_back(keys_.empty() ? fsm::kRoot : machine().add_state(parent, std::move(name)));
    machine().behaviour(keys_.back()) = std::move(behaviour);
    if (is_initial) machine().set_initial(parent, keys_.back());
  }

  void read_transition(const Field& field) {
    fsm::StateKey from = fsm::kRoot;
    fsm::Transition transition;
    read_fields(field.bytes(), [&](const Field& part) {
      switch (part.number()) {
        case kFrom: from = key_of(part.uint32()); break;
        case kEvent: transition.event = part.text(); break;
        case kTo: transition.target = key_of(part.uint32()); break;
        case kGuard: transition.guard = read_code(part); break;
        case kAction: transition.action = read_code(part); break;
        default: break;
      }
    });
    machine().add_transition(from, std::move(transition));
  }

  fsm::Machine& machine() {
    if (!machine_) throw Damage("a machine has no states");
    return *machine_;
  }

 private:
  fsm::StateKey key_of(std::uint32_t number) const {
    if (number >= keys_.size()) throw Damage("a machine refers to a state that it lacks");
    return keys_[number];
  }

  std::optional<fsm::Machine> machine_;
  std::vector<fsm::StateKey> keys_;
};

}  // namespace

std::string encode_machine(const load::NativeMachine& made) {
  const fsm::Machine& machine = made.machine;
  const std::vector<fsm::StateKey> keys = machine.states();
  std::map<fsm::StateKey, std::uint32_t> numbers;
  for (const fsm::StateKey key : keys) numbers.emplace(key, numbers.size());
  return write_fields([&](Writer& writer) {
    for (const fsm::StateKey key : keys) {
      const fsm::State& state = machine.state(key);
      add_message(writer, kStates, [&](Writer& part) {
        part.add_bytes(kStateName, state.name);
        if (state.parent) part.add_uint32(kParent, numbers.at(*state.parent));
        part.add_bool(kInitial, state.parent && machine.state(*state.parent).initial == key);
        part.add_bool(kParallel, state.behaviour.parallel);
        add_code(part, kEnter, state.behaviour.enter);
        add_code(part, kThink, state.behaviour.think);
        add_code(part, kExit, state.behaviour.exit);
        add_code(part, kClaim, state.behaviour.claim);
      });
    }
    for (const fsm::StateKey key : keys) {
      for (const fsm::Transition& transition : machine.state(key).transitions) {
        add_message(writer, kTransitions, [&](Writer& part) {
          part.add_uint32(kFrom, numbers.at(key));
          part.add_bytes(kEvent, transition.event);
          if (transition.target) part.add_uint32(kTo, numbers.at(*transition.target));
          add_code(part, kGuard, transition.guard);
          add_code(part, kAction, transition.action);
        });
      }
    }
    for (const auto& [name, value] : made.settings.vars) add_definition(writer, kVars, name, value);
    for (const auto& [name, value] : made.settings.fields) add_definition(writer, kFields, {name}, value);
  });
}

load::NativeMachine decode_machine(std::string_view bytes) {
  MachineReader reader;
  program::MachineSettings settings;
  read_fields(bytes, [&](const Field& field) {
    if (field.number() == kStates) reader.read_state(field);
    if (field.number() == kTransitions) reader.read_transition(field);
    if (field.number() == kVars) settings.vars.push_back(read_definition(field));
    if (field.number() == kFields) {
      program::Definition definition = read_definition(field);
      settings.fields[definition.name.text] = std::move(definition.value);
    }
  });
  return {std::move(reader.machine()), std::move(settings)};
}

}  // namespace npcsim::save
