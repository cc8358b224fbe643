// All clients' breakpoints, checked after each tick.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "net/breakpoint.hpp"
#include "net/mail.hpp"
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
  std::optional<Hit> check(const sim::World& world);
  // After a jump in time: what holds now is no hit.
  void rearm(const sim::World& world) { check(world); }
  // Gives the texts of those that no longer fit, and removes them.
  std::vector<std::string> renumber(const Renumbering& renumbering, const sim::World& world);

  void describe(proto::Status& status) const;
  // Rises when the list changes.
  std::uint64_t version() const { return version_; }

 private:
  struct Entry {
    ClientId owner = 0;
    Breakpoint breakpoint;
  };

  std::optional<Hit> check_expectations(const sim::World& world);

  std::vector<Entry> entries_;
  verify::Judge judge_;
  std::uint32_t next_id_ = 1;
  std::uint64_t version_ = 0;
};

}  // namespace npcsim::net
