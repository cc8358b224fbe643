// The only file that compiles CLI11. It splits the words; the values are read by our own, stricter readers.
#include "cli/parser.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/error.hpp"
#include "core/text.hpp"

namespace npcsim::cli {
namespace {

CLI::Option* register_argument(CLI::App& app, const Argument& argument) {
  if (argument.is_flag()) return app.add_flag(argument.name)->disable_flag_override();
  CLI::Option* option = app.add_option(argument.name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (!argument.is_option() && argument.repeatable) option->expected(1, -1)->allow_extra_args();
  return option;
}

[[noreturn]] void refuse_usage(std::string_view command, const std::string& cause) {
  throw InputError(fmt::format("{} (see 'npcsim {} --help')", cause, command));
}

void refuse_extras(std::string_view command, const Usage& usage, const std::vector<std::string>& extras) {
  std::vector<std::string> known;
  for (const Argument& argument : usage.arguments()) known.push_back(argument.name);
  for (const std::string& word : extras) {
    if (word == "--" || !word.starts_with('-')) continue;
    const std::string name = word.substr(0, word.find('='));
    refuse_usage(command, fmt::format("unknown option '{}'{}", name, suggestion(name, known)));
  }
  for (const std::string& word : extras) {
    if (word != "--") refuse_usage(command, fmt::format("unexpected argument '{}'", word));
  }
}

void read_values(const Argument& argument, const std::vector<std::string>& values) {
  try {
    for (const std::string& value : values) argument.read(value);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", argument.name, error.diagnostics().front().message));
  }
}

}  // namespace

Parsed parse_arguments(std::string_view command, const Usage& usage, std::span<const std::string> words) {
  CLI::App app;
  app.allow_extras();
  std::vector<const CLI::Option*> options;
  for (const Argument& argument : usage.arguments()) options.push_back(register_argument(app, argument));

  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::CallForHelp&) {
    return Parsed::Help;
  } catch (const CLI::ParseError& error) {
    refuse_usage(command, error.what());
  }

  refuse_extras(command, usage, app.remaining());
  for (std::size_t index = 0; index < options.size(); ++index) {
    const Argument& argument = usage.arguments()[index];
    if (argument.required && options[index]->empty()) refuse_usage(command, argument.name + " is missing");
    read_values(argument, options[index]->results());
  }
  return Parsed::Run;
}

}  // namespace npcsim::cli
