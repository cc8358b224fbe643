// What --help and --version print.
#pragma once

#include <string>
#include <string_view>

#include "cli/command.hpp"

namespace npcsim::cli {

// A command with its arguments bound, and with those that all commands share.
struct DeclaredCommand {
  explicit DeclaredCommand(const CommandEntry& entry);

  std::string_view name;
  std::unique_ptr<Command> command;
  Usage usage;
};

// "--seed N", "EVENT...".
std::string spelling(const Argument& argument);
// "SCENARIO EVENT... [OPTIONS]".
std::string synopsis(const Usage& usage);

std::string program_help();
std::string command_help(const DeclaredCommand& declared);
std::string_view release_number();
std::string version_text();

}  // namespace npcsim::cli
