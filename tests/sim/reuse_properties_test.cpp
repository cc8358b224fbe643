// A subtype and a function mean the same as their text written out, on random machines and code.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

// Gives the transitions taken.
std::uint64_t expect_same_run(const std::string& reusing, const std::string& written_out, std::uint64_t seed) {
  SCOPED_TRACE(reusing + "\n\nagainst\n\n" + written_out);
  World one = world_of(reusing, {.seed = seed});
  World other = world_of(written_out, {.seed = seed});
  for (; one.tick() < 60 && one.hash() == other.hash(); other.step()) one.step();
  EXPECT_EQ(one.hash(), other.hash()) << "seed " << seed << ", tick " << one.tick();
  return one.transition_count();
}

// Keys such as "on.hit" and their values, or states and their keys, in the order first written.
template <class Item>
using WrittenOrder = std::vector<std::pair<std::string, Item>>;
using MachineText = WrittenOrder<WrittenOrder<std::string>>;

template <class Item>
Item& entry_called(WrittenOrder<Item>& entries, const std::string& name) {
  const auto found = std::ranges::find(entries, name, &std::pair<std::string, Item>::first);
  return found == entries.end() ? entries.emplace_back(name, Item{}).second : found->second;
}

std::string as_toml(const std::string& name, const MachineText& machine) {
  std::string toml;
  for (const auto& [path, keys] : machine) {
    toml += fmt::format("[machine.{}{}]\n", name, path);
    for (const auto& [key, value] : keys) toml += fmt::format("{} = {}\n", key, value);
  }
  return toml;
}

// Writes each generation twice: as what it changes, and in full.
class FamilyWriter {
 public:
  explicit FamilyWriter(Dice& dice) : dice_(dice) {}

  void add_generation(int number) {
    own_ = {{"", {}}};
    for (int added = 0; added < 3; ++added) {
      const std::string parent = dice_.one_in(2) ? "" : dice_.pick(paths_);
      paths_.push_back(fmt::format("{}.s{}", parent, paths_.size()));
      entry_called(own_, paths_.back());
      entry_called(full_, paths_.back());
      if (parent.empty() || dice_.one_in(2)) continue;
      const bool was_parallel = !parallel_.insert(parent).second;
      set(parent, "parallel", was_parallel && dice_.one_in(2) ? "false" : "true");
    }
    if (number == 0 || dice_.one_in(2)) set("", "vars.trail", std::to_string(dice_.below(9)));
    set("", fmt::format("vars.own{}", number), "'random()'");
    if (dice_.one_in(2)) set("", "think_every", fmt::format("'{}ms'", 20 + dice_.below(60)));
    if (dice_.one_in(2)) set("", "capacity", std::to_string(dice_.below(3)));
    if (dice_.one_in(2)) set("", "initial", fmt::format("'{}'", top_state()));
    for (int keys = 0; keys < 14; ++keys) add_key(dice_.pick(paths_));

    const std::string name = fmt::format("m{}", number);
    if (number > 0) entry_called(own_[0].second, "extends") = fmt::format("'m{}'", number - 1);
    std::ranges::stable_sort(own_, {}, [&](const auto& state) { return std::ranges::find(paths_, state.first); });
    const std::string spawn = fmt::format("[[spawn]]\nmachine = '{}'\ncount = 3\n", name);
    reusing += as_toml(name, own_) + spawn;
    written_out += as_toml(name, full_) + spawn;
  }

  std::string reusing = "map.size = [8, 8]\n";
  std::string written_out = reusing;

 private:
  void set(const std::string& path, const std::string& key, const std::string& value) {
    entry_called(entry_called(own_, path), key) = entry_called(entry_called(full_, path), key) = value;
  }

  std::string top_state() {
    const std::string& path = paths_[1 + dice_.below(paths_.size() - 1)];
    return path.substr(1, path.find('.', 1) - 1);
  }

  std::string mark() { return fmt::format("trail = (trail * 31 + {}) % 100003", dice_.below(1000)); }

  std::string transition(const std::string& more) {
    const std::string target = paths_[1 + dice_.below(paths_.size() - 1)].substr(1);
    return fmt::format("{{ to = '{}', do = '{}'{} }}", target, mark(), more);
  }

  void add_key(const std::string& path) {
    const std::string event = dice_.pick({"hit", "seen"});
    switch (dice_.below(7)) {
      case 0: return set(path, dice_.pick({"enter", "exit"}), fmt::format("'{}'", mark()));
      case 1: return set(path, "think", fmt::format("'{}; wander(2); send(nearest(any), {})'", mark(), event));
      case 2: return set(path, "after", transition(", delay = 'random(20ms, 300ms)'"));
      case 3: return set(path, "claim", "'nearest(any)'");
      case 4: return set(path, "next", transition(", when = 'claimed or chance(0.3)'"));
      default: {
        const std::string first = transition(", when = 'chance(0.5)'");
        return set(path, "on." + event, fmt::format("[{}, {{ do = '{}' }}]", first, mark()));
      }
    }
  }

  Dice& dice_;
  std::vector<std::string> paths_{""};
  std::set<std::string> parallel_;
  MachineText own_;
  MachineText full_{{"", {}}};
};

TEST(ReuseProperties, ASubtypeIsItsMachineWrittenOutInFull) {
  std::uint64_t transitions = 0;
  for (std::uint64_t seed = 0; seed < 25 && !HasFailure(); ++seed) {
    Dice dice(seed);
    FamilyWriter family(dice);
    for (int generation = 0; generation < 3; ++generation) family.add_generation(generation);
    transitions += expect_same_run(family.reusing, family.written_out, seed);
    EXPECT_EQ(ask(world_of(family.reusing), "count(m0) * 100 + count(m1) * 10 + count(m2)"), "963");
  }
  EXPECT_GT(transitions, 1000U);
}

// Function N is "fN(a, b, whom, what)", whose body follows from the seed, and may call those before it. Written out, a
// call has locals of its own, and a flag that stands for having returned.
class FunctionWriter {
 public:
  FunctionWriter(std::uint64_t seed, bool writes_out) : seed_(seed), writes_out_(writes_out) {}

  std::string scenario() {
    constexpr int kFunctions = 3;
    std::string toml = "map.size = [6, 6]\n[functions]\n";
    for (int number = 0; number < kFunctions && !writes_out_; ++number) {
      toml += fmt::format("'f{}(a, b, whom, what)' = '{}'\n", number, body(number, {"", "whom", "what"}));
    }
    Dice dice(seed_);
    const Frame caller{"", "m where it.total > total", "ping"};
    std::string think = "local a = id; local b = random(); local t = 0; ";
    for (int calls = 0; calls < 2; ++calls) think += call(dice, kFunctions - 1 - calls, caller) + "; ";
    return toml + fmt::format(R"([machine.m]
      think_every = "100ms"
      vars = {{ total = 0, heard = 0, kept = 0 }}
      think = "{} kept = (kept + a + b * 3 + t * 5) % 1000"
      on.ping = {{ do = "heard = (heard * 3 + value) % 1000", to = "s" }}
      [machine.m.s]
      [[spawn]]
      machine = "m"
      count = 5)",
                              think);
  }

 private:
  struct Frame {
    std::string suffix;  // of its locals
    std::string whom;
    std::string what;
  };

  static std::string value(Dice& dice, const Frame& frame, int depth = 2) {
    if (depth == 0 || dice.one_in(3)) {
      return dice.pick({"a" + frame.suffix, "b" + frame.suffix, "t" + frame.suffix, "total", "random(0, 9)", "2",
                        fmt::format("count({}, 3)", frame.whom)});
    }
    const std::string left = value(dice, frame, depth - 1);
    const std::string joint = dice.pick({"+", "-", "*"});
    return fmt::format("(({} {} {}) % 17)", left, joint, value(dice, frame, depth - 1));
  }

  // It leaves its result in the caller's `t`.
  std::string call(Dice& dice, int function, const Frame& caller) {
    const std::string first = value(dice, caller, 1);
    const std::string second = value(dice, caller, 1);
    if (!writes_out_) {
      return fmt::format("t = f{}({}, {}, {}, {})", function, first, second, caller.whom, caller.what);
    }
    const Frame own{std::to_string(++calls_), caller.whom, caller.what};
    return fmt::format(
        "local a{0} = {1}; local b{0} = {2}; local done{0} = false; local result{0} = 0; {3}; t{4} = result{0}",
        own.suffix, first, second, body(function, own), caller.suffix);
  }

  std::string body(int function, const Frame& frame) {
    Dice dice(combine(seed_, static_cast<std::uint64_t>(function) + 1));
    const std::string first = steps(dice, function, frame, 2);
    return fmt::format("local t{} = 1; {} {}", frame.suffix, first, unless_done(frame, give(dice, frame)));
  }

  std::string steps(Dice& dice, int function, const Frame& frame, int depth) {
    std::string text;
    for (int count = 1 + dice.below(3); count > 0; --count) {
      text += unless_done(frame, step(dice, function, frame, depth)) + "; ";
    }
    return text;
  }

  std::string step(Dice& dice, int function, const Frame& frame, int depth) {
    const int kind = dice.below(depth == 0 ? 3 : 7);
    if (kind == 3 && function > 0) return call(dice, dice.below(function), frame);
    const std::string amount = value(dice, frame);
    if (kind == 0) return "total = " + amount;
    if (kind == 1) return fmt::format("{}{} = {}", dice.pick({"a", "b", "t"}), frame.suffix, amount);
    if (kind <= 3) return fmt::format("raise({}, {})", frame.what, amount);
    std::string text = fmt::format("if {} > 3 + random(0, 4) then ", amount);
    for (const char* ending : {" else ", " end"}) {
      text += steps(dice, function, frame, depth - 1);
      if (dice.one_in(2)) text += unless_done(frame, give(dice, frame));
      text += ending;
    }
    return text;
  }

  std::string give(Dice& dice, const Frame& frame) const {
    const std::string result = value(dice, frame);
    return writes_out_ ? fmt::format("result{0} = {1}; done{0} = true", frame.suffix, result) : "return " + result;
  }

  std::string unless_done(const Frame& frame, const std::string& code) const {
    return writes_out_ ? fmt::format("if not done{} then {} end", frame.suffix, code) : code;
  }

  std::uint64_t seed_;
  bool writes_out_;
  int calls_ = 0;
};

TEST(ReuseProperties, AFunctionIsItsCodeWrittenOut) {
  std::uint64_t transitions = 0;
  for (std::uint64_t seed = 0; seed < 20 && !HasFailure(); ++seed) {
    transitions += expect_same_run(FunctionWriter(seed, false).scenario(), FunctionWriter(seed, true).scenario(), seed);
  }
  EXPECT_GT(transitions, 500U);
}

}  // namespace
}  // namespace npcsim::sim::test
