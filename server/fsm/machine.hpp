// A state machine as its author sees it: nested states and their transitions, open to editing.
// Guards and blocks are only text here. No edit leaves a dangling transition or drops one unasked.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/function_ref.hpp"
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
  SourceText score = {};
};

inline constexpr std::array<std::string_view, 3> kShowKeys{"bar", "ring", "label"};

// What a state does; none of it refers to other states.
struct StateActivity {
  SourceText enter;
  SourceText exit;
  SourceText think;
  std::optional<std::uint32_t> think_function;  // an external function, called after `think`
  bool resume = false;
  bool parallel = false;  // all its children are active at once
  SourceText claim;
  std::array<SourceText, kShowKeys.size()> show;
  std::optional<std::uint32_t> color;  // 0xRRGGBB
};

struct State {
  std::string name;
  Location where;
  std::optional<StateKey> parent;
  std::vector<StateKey> children;
  std::optional<StateKey> initial;      // the first child unless set
  std::vector<Transition> transitions;  // tried in this order
  StateActivity behaviour;
};

// A transition that an edit took out, and the path of the state that had it.
struct RemovedTransition {
  std::string from;
  Transition transition;
};

using GuardTest = FunctionRef<bool(const SourceText& guard)>;

// A refused edit throws InputError and changes nothing.
class Machine {
 public:
  static constexpr std::size_t kMaxDepth = 64;

  explicit Machine(std::string name, Location where = {});

  const std::string& name() const;
  const State& state(StateKey key) const;
  StateActivity& behaviour(StateKey key);
  // Parents before their children, the root first.
  std::vector<StateKey> states() const;
  // Paths are dotted and leave out the machine's name; the root's is empty.
  std::optional<StateKey> find(std::string_view path) const;
  std::string path(StateKey key) const;

  StateKey add_state(StateKey parent, std::string name, Location where = {});
  void set_initial(StateKey parent, StateKey child);
  void add_transition(StateKey from, Transition transition);
  // `index` is its place in `state(from).transitions`.
  Transition remove_transition(StateKey from, std::size_t index);
  // Takes out, and gives back, every transition that leads from or to the state or one inside it.
  std::vector<RemovedTransition> disconnect(StateKey key);
  // Also removes the states inside it. Refused while `disconnect` would find anything.
  // If it was current, its parent is entered afresh.
  void remove_state(StateKey key);

  // Whether `inner` is `outer` or lies inside it.
  bool holds(StateKey outer, StateKey inner) const;
  // Where entering the state ends, going down through `resume` and `initial`, and into the first of regions.
  StateKey innermost(StateKey key) const;

  // The innermost state of each active region, in written order.
  using Configuration = std::vector<StateKey>;
  // Of a machine that is in these states, and elsewhere as if just entered. Of two that exclude each other, the later.
  Configuration configuration_with(std::span<const StateKey> states) const;
  // Conflicts between regions are settled as in SCXML. Without `holds_now`, guarded transitions are passed over.
  Configuration configuration_after(const Configuration& before, std::string_view event,
                                    GuardTest holds_now = {}) const;

  Configuration configuration() const { return configuration_with(current_); }
  // The first of those; at first, the one that the root leads down to.
  StateKey current() const { return configuration().front(); }
  // Regions beside the state's own stay as they are.
  void set_current(StateKey key);
  // What `current` would be after `event`.
  StateKey output(std::string_view event, GuardTest holds_now = {}) const;
  // Goes to that state, and returns it.
  StateKey take(std::string_view event, GuardTest holds_now = {});

 private:
  struct Entry {
    State state;
    std::optional<StateKey> last_child;  // for `resume`
    bool removed = false;
  };

  State& edit(StateKey key);
  std::vector<StateKey> subtree(StateKey top) const;
  bool touches(StateKey top, StateKey from, const Transition& transition) const;
  std::string display_name(StateKey key) const;
  StateKey child_to_enter(StateKey key) const;
  void settle_in(Configuration configuration);

  std::vector<Entry> entries_;  // by key; keys are never reused
  std::map<std::pair<StateKey, std::string>, StateKey> by_parent_and_name_;
  std::vector<StateKey> current_;  // as `configuration_with` takes them, so that edits may add states inside these
};

}  // namespace npcsim::fsm
