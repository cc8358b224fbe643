// All clients' breakpoints, checked after each tick.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "net/debug/breakpoint.hpp"
#include "net/link/mail.hpp"
#include "verify/judge.hpp"

namespace npcsim::net {

struct Hit {
  std::uint32_t breakpoint = 0;
  NpcId npc = kNoNpc;
  std::string text;
};

class Breakpoints {
 public:
  // Gives its id. These two throw InputError.
  std::uint32_t add(ClientId owner, proto::Breakpoint asked, const sim::World& world);
  void remove(std::uint32_t id);
  void remove_all_of(ClientId owner);

  // One of those that the last tick hit: an expectation's, or else the oldest.
  // If together they pass the limit on work, the costliest is removed.
  std::optional<Hit> check(const sim::World& world);
  // After a seek: a condition that already holds does not count as hit.
  void rearm(const sim::World& world) { check(world); }
  // Gives the texts of those that no longer fit, and removes them.
  std::vector<std::string> renumber(const Renumbering& renumbering, const sim::World& world);

  // The texts of those removed for their cost since the last call.
  std::vector<std::string> take_too_costly() { return std::exchange(too_costly_, {}); }

  void describe(proto::Status& status) const;
  // Rises when the list changes.
  std::uint64_t version() const { return version_; }

 private:
  struct Entry {
    ClientId owner = 0;
    Breakpoint breakpoint;
    std::uint64_t steps = 0;  // that its last check took
  };

  std::optional<Hit> check_expectations(const sim::World& world);

  std::vector<Entry> entries_;
  std::vector<std::string> too_costly_;
  verify::Judge judge_;
  std::uint32_t next_id_ = 1;
  std::uint64_t version_ = 0;
};

}  // namespace npcsim::net
