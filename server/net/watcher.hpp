// Notices when a scenario's files have changed. It asks by path, so saving by renaming, and a file that is missing
// for a while, need nothing special.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "load/loader.hpp"

namespace npcsim::net {

class Watcher {
 public:
  static constexpr Micros kInterval = 100'000;

  explicit Watcher(load::Request request) : request_(std::move(request)) {}

  // Loads the scenario once a change has stood for one interval. It may turn out to be the same as before.
  std::optional<load::Attempt> poll(Micros now);

 private:
  using Stamp = std::array<std::int64_t, 4>;
  using Stamps = std::map<std::string, Stamp>;

  load::Request request_;
  std::optional<Stamps> loaded_;  // as they were just before the last load
  Stamps seen_;
  Micros next_poll_ = 0;
};

}  // namespace npcsim::net
