// A state machine as its author sees it: nested states and their transitions, open to editing.
// Guards and blocks are only text here. No edit leaves a dangling transition or drops one unasked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/source.hpp"

namespace npcsim::fsm {

// A state of one Machine. It stays valid through edits, until that state is deleted.
using StateKey = std::uint32_t;
inline constexpr StateKey kRoot = 0;

enum class Trigger : std::uint8_t { Event, Next, After, Every };

struct Transition {
  Trigger trigger = Trigger::Event;
  std::string event;               // for Trigger::Event
  SourceText delay;                // for After and Every: a duration expression
  std::optional<StateKey> target;  // without one, only `action` runs
  SourceText guard;
  SourceText action;
  Location where;
};

// What a state does; none of it refers to other states.
struct Behaviour {
  SourceText enter;
  SourceText exit;
  SourceText think;
  std::optional<std::uint32_t> think_function;  // an external function, called after `think`
  bool resume = false;
  std::optional<std::uint32_t> color;  // 0xRRGGBB
};

struct State {
  std::string name;
  Location where;
  std::optional<StateKey> parent;
  std::vector<StateKey> children;
  std::optional<StateKey> initial;      // the first child unless set
  std::vector<Transition> transitions;  // tried in this order
  Behaviour behaviour;
};

// A refused edit throws InputError and changes nothing.
class Machine {
 public:
  static constexpr std::size_t kMaxDepth = 64;

  explicit Machine(std::string name, Location where = {});

  const std::string& name() const;
  const State& state(StateKey key) const;
  Behaviour& behaviour(StateKey key);
  // Parents before their children, the root first.
  std::vector<StateKey> states() const;
  // Paths are dotted and leave out the machine's name; the root's is empty.
  std::optional<StateKey> find(std::string_view path) const;
  std::string path(StateKey key) const;

  StateKey add_state(StateKey parent, std::string name, Location where = {});
  void set_initial(StateKey parent, StateKey child);
  void add_transition(StateKey from, Transition transition);
};

}  // namespace npcsim::fsm
