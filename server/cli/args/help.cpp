// Lays out the help texts.
#include "cli/args/help.hpp"

#include <fmt/core.h>

#include "cli/log.hpp"
#include "program/scenario.hpp"
#include "proto/framing.hpp"
#include "replay/recording.hpp"

namespace npcsim::cli {
namespace {

constexpr std::size_t kHelpWidth = 100;
constexpr std::size_t kHelpIndent = 26;

// A term, and its meaning wrapped in a column beside it.
std::string help_row(std::string_view term, std::string_view meaning) {
  std::string row = fmt::format("  {:<{}}  ", term, kHelpIndent - 4);
  while (meaning.size() > kHelpWidth - kHelpIndent) {
    const std::size_t space = meaning.rfind(' ', kHelpWidth - kHelpIndent);
    if (space == std::string_view::npos) break;
    row += fmt::format("{}\n{:{}}", meaning.substr(0, space), "", kHelpIndent);
    meaning.remove_prefix(space + 1);
  }
  return fmt::format("{}{}\n", row, meaning);
}

}  // namespace

DeclaredCommand::DeclaredCommand(const CommandEntry& entry) : name(entry.name), command(entry.make()) {
  command->declare(usage);
  usage.option("--log LEVEL", set_log_level, "The least that is logged: info (default), warning or error").choices =
      log_levels();
}

std::string spelling(const Argument& argument) {
  if (!argument.is_option()) return argument.name + (argument.repeatable ? "..." : "");
  return argument.is_flag() ? argument.name : argument.name + ' ' + argument.placeholder;
}

std::string synopsis(const Usage& usage) {
  std::string text;
  for (const Argument& argument : usage.arguments()) {
    if (argument.required) {
      text += spelling(argument) + ' ';
    } else if (!argument.is_option()) {
      text += fmt::format("[{}] ", spelling(argument));
    }
  }
  return text + "[OPTIONS]";
}

std::string program_help() {
  std::string text =
      "npcsim simulates NPCs driven by state machines. The same seed gives the same result everywhere.\n\n"
      "Usage: npcsim COMMAND [ARGUMENTS]\n"
      "       npcsim COMMAND --help\n"
      "       npcsim --version\n\n"
      "Commands:\n";
  for (const CommandEntry& entry : all_commands()) {
    text += fmt::format("  {:<8}{}\n", entry.name, DeclaredCommand(entry).usage.summary());
  }
  return text +
         "\nExamples:\n"
         "  npcsim run tag --seed 7\n"
         "  npcsim serve monster        (then watch it with npcsim-viewer)\n"
         "  npcsim init village\n\n"
         "Exit status: 0 fine, 1 a check failed, 2 bad input or an error in a scenario.\n";
}

std::string command_help(const DeclaredCommand& declared) {
  const Usage& usage = declared.usage;
  std::string text = fmt::format("{}\n\nUsage: npcsim {} {}\n\n", usage.summary(), declared.name, synopsis(usage));
  for (const Argument& argument : usage.arguments()) text += help_row(spelling(argument), argument.help);
  text += "\nExamples:\n";
  for (const Example& example : usage.examples())
    text += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
  return text;
}

std::string_view release_number() { return NPCSIM_RELEASE; }

std::string version_text() {
  return fmt::format("npcsim {}\nscenario format {}\nrules {}\nrecording format {}\nprotocol {}\n", release_number(),
                     program::kScenarioFormat, program::kRulesVersion, replay::kNewestRecordingFormat,
                     proto::kProtocolVersion);
}

}  // namespace npcsim::cli
