// State machines made in code: edited and stepped one at a time, or stepped by the million.
#pragma once

#include <cstddef>
#include <memory>
#include <npcsim/types.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace npcsim {

enum class Block { Enter, Think, Exit };

struct Transition {
  std::string from{};  // empty for the machine itself, so that it applies in any state
  std::string event{};
  std::string to{};      // if empty, the state stays and only `action` runs
  std::string when{};    // a condition, in the language of code blocks
  std::string action{};  // a code block
  friend bool operator==(const Transition&, const Transition&) = default;
};

// States go by their dotted paths, such as "catcher.wait"; the empty path is the machine itself.
// A refused call throws Error and changes nothing.
class Machine {
 public:
  explicit Machine(std::string name);
  Machine(const Machine& other);
  Machine& operator=(const Machine& other);
  ~Machine();

  std::string name() const;
  // Parents before their children.
  std::vector<std::string> states() const;
  bool has_state(std::string_view path) const;
  // Its parent must exist. A parent's first child is its initial one.
  void add_state(std::string_view path);
  // With the states inside it. Refused while a transition leads from or to one of them; see `disconnect`.
  // If it was current, its parent is entered afresh.
  void remove_state(std::string_view path);
  // Makes it the child that its parent enters first.
  void set_initial(std::string_view path);
  // Makes all its children active at once, as regions.
  void set_parallel(std::string_view path, bool parallel = true);

  // Those that the state itself declares, in the order in which they are tried.
  std::vector<Transition> transitions(std::string_view from) const;
  void add_transition(const Transition& transition);
  // `index` is its place in `transitions(from)`.
  Transition remove_transition(std::string_view from, std::size_t index);
  // Takes out, and gives back, every transition that leads from or to the state or one inside it.
  std::vector<Transition> disconnect(std::string_view path);

  // Code is checked when a Scenario is made with this machine, and runs only in a World.
  void set_block(std::string_view path, Block block, std::string code);
  // Gives each NPC a variable, or its `speed` or `think_every`, with an expression for the starting value.
  void set_variable(std::string name, std::string expression);
  // The state reserves the NPC that the expression gives. `capacity` is how many may hold one of this machine at once.
  void set_claim(std::string_view path, std::string expression);
  void set_capacity(std::string expression);

  // Always an innermost state: with regions, that of the first.
  std::string current() const;
  // That of each active region, in the order of adding.
  std::vector<std::string> current_states() const;
  // Regions beside the state's own stay as they are.
  void set_current(std::string_view path);
  // Where the event would lead: the current state, if nothing answers it. A transition with a `when` is passed over.
  std::string output(std::string_view event) const;
  // Goes there, and returns that state.
  std::string take(std::string_view event);

 private:
  friend class Batch;
  friend class Scenario;
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Steps any number of copies of one machine. Each copy is just a StateId, in an array of the caller's.
// With regions, a StateId stands for a combination of their states.
// A number that is no state or no event changes nothing. A batch never changes, so threads may share one.
class Batch {
 public:
  // Later edits of the machine do not reach it. Refuses a transition with a `when`, and regions whose states
  // combine in more ways than a StateId can number.
  explicit Batch(const Machine& machine);
  Batch(const Batch&) = default;
  Batch& operator=(const Batch&) = default;
  ~Batch() = default;

  // The innermost state in which entering `path` ends; by default, the machine's first.
  StateId state(std::string_view path = {}) const;
  EventId event(std::string_view name) const;
  // With regions, the innermost state of each, with a space between.
  const std::string& state_name(StateId state) const;
  // Whether a copy in that state has `path` active.
  bool is_in(StateId state, std::string_view path) const;

  // Gives each copy its own event. The spans must be of one length.
  void step(std::span<StateId> states, std::span<const EventId> events) const;
  // Gives all of them the same one.
  void step(std::span<StateId> states, EventId event) const;

 private:
  struct Parts;
  std::shared_ptr<const Parts> parts_;
};

}  // namespace npcsim
