// What each commands/NAME.cpp implements, and the list of them all.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "cli/args/usage.hpp"

namespace npcsim::cli {

enum class Exit : std::uint8_t {
  Ok = 0,
  CheckFailed = 1,  // an expectation, a hash, a divergence, no route
  BadInput = 2,     // also what a thrown InputError gives
};

class Command {
 public:
  virtual ~Command() = default;

  // Says what the command does and binds its arguments to members. Help, manual and completion are made from this.
  virtual void declare(Usage& usage) = 0;
  virtual Exit run() = 0;
};

struct CommandEntry {
  std::string_view name;
  std::unique_ptr<Command> (*make)();
};

std::span<const CommandEntry> all_commands();

}  // namespace npcsim::cli
