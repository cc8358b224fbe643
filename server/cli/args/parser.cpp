// The only file that compiles CLI11. It splits the words; the values are read by our own, stricter readers.
#include "cli/args/parser.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <map>
#include <utility>

#include "cli/log.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace npcsim::cli {
namespace {

CLI::Option* register_argument(CLI::App& app, const Argument& argument) {
  if (argument.is_flag()) return app.add_flag(argument.name)->disable_flag_override();
  std::string name = argument.name;
  std::erase(name, ':');  // CLI11 refuses the one in HOST:PORT from version 2.4
  CLI::Option* option = app.add_option(name)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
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

void warn_of_replaced_values(const Usage& usage, const std::vector<const CLI::Option*>& options) {
  std::map<std::string, std::string> spelt;  // by what is set
  for (std::size_t index = 0; index < options.size(); ++index) {
    const Argument& argument = usage.arguments()[index];
    if (argument.is_flag() || (argument.repeatable && !argument.is_keyed)) continue;
    for (const std::string& value : options[index]->results()) {
      const std::string target = (argument.same_as.empty() ? argument.name : argument.same_as) +
                                 (argument.is_keyed ? " " + value.substr(0, value.find('=')) : "");
      const std::string words = fmt::format("{} {}", argument.name, value);
      const std::string earlier = std::exchange(spelt[target], words);
      if (!earlier.empty() && earlier != words)
        log_warning(fmt::format("'{}' replaces '{}'{}", words, earlier, argument.advice));
    }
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
  warn_of_replaced_values(usage, options);
  return Parsed::Run;
}

}  // namespace npcsim::cli
