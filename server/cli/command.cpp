// Turns the list of commands in CMakeLists.txt into a table.
#include "cli/command.hpp"

namespace npcsim::cli {

#define COMMAND(name) std::unique_ptr<Command> make_##name##_command();
#include "commands.inc"
#undef COMMAND

std::span<const CommandEntry> all_commands() {
  static const std::vector<CommandEntry> entries = {
#define COMMAND(name) {#name, make_##name##_command},
#include "commands.inc"
#undef COMMAND
  };
  return entries;
}

}  // namespace npcsim::cli
