// Loads a scenario again once its files have been saved in full.
#pragma once

#include <optional>

#include "load/map_memory.hpp"
#include "os/file_watch.hpp"
#include "replay/rules.hpp"

namespace npcsim::net {

class Watcher {
 public:
  static constexpr Micros kInterval = 100'000;

  explicit Watcher(load::Request request) : request_(std::move(request)) {}

  // Gives the scenario as it was last saved, once. It may turn out to be the same as the one that is running.
  std::optional<load::Attempt> poll(Micros now, const replay::CompiledRules& running);

 private:
  load::Request request_;
  load::MapMemory map_memory_;
  os::FileWatch files_;
  Micros next_poll_ = 0;
  std::optional<Micros> changed_at_ = 0;  // the latest change that has not been passed on
  bool suspect_ = false;                  // that change looks like half a file
};

}  // namespace npcsim::net
