// Collects a command's arguments, and reads their values strictly.
#include "cli/args/usage.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace npcsim::cli {
namespace {

template <class Number>
bool read_all_of(std::string_view text, Number& number) {
  const char* const begin = text.data();
  const auto [end, error] = std::from_chars(begin, begin + text.size(), number);
  return error == std::errc{} && end == begin + text.size();
}

std::string not_empty(const std::string& value) {
  if (value.empty()) throw InputError("the value is empty");
  return value;
}

Argument::Reader store_in(std::string& target) {
  return [&target](const std::string& value) { target = not_empty(value); };
}

Argument::Reader append_to(std::vector<std::string>& target) {
  return [&target](const std::string& value) { target.push_back(not_empty(value)); };
}

}  // namespace

std::uint64_t parse_whole(std::string_view text, std::uint64_t lowest, std::uint64_t highest) {
  std::uint64_t number = 0;
  if (read_all_of(text, number) && number >= lowest && number <= highest) return number;
  throw InputError(fmt::format("'{}' is not a whole number from {} to {}", text, lowest, highest));
}

double parse_real(std::string_view text, double lowest, double highest) {
  double number = 0;
  if (read_all_of(text, number) && number >= lowest && number <= highest) return number;
  throw InputError(fmt::format("'{}' is not a number from {} to {}", text, lowest, highest));
}

void Usage::example(std::string command, std::string purpose) {
  examples_.push_back({std::move(command), std::move(purpose)});
}

Argument& Usage::positional(std::string name, std::string& target, std::string help) {
  return arguments_.emplace_back(
      Argument{.name = std::move(name), .help = std::move(help), .read = store_in(target), .required = true});
}

Argument& Usage::positional(std::string name, std::vector<std::string>& target, std::string help) {
  return arguments_.emplace_back(Argument{.name = std::move(name),
                                          .help = std::move(help),
                                          .read = append_to(target),
                                          .required = true,
                                          .repeatable = true});
}

Argument& Usage::flag(std::string name, bool& target, std::string help) {
  const auto raise = [&target](const std::string&) { target = true; };
  return arguments_.emplace_back(Argument{.name = std::move(name), .help = std::move(help), .read = raise});
}

Argument& Usage::option(std::string_view spelling, Argument::Reader read, std::string help) {
  const std::size_t space = spelling.find(' ');
  return arguments_.emplace_back(Argument{.name = std::string(spelling.substr(0, space)),
                                          .placeholder = std::string(spelling.substr(space + 1)),
                                          .help = std::move(help),
                                          .read = std::move(read)});
}

Argument& Usage::text(std::string_view spelling, std::string& target, std::string help) {
  return option(spelling, store_in(target), std::move(help));
}

Argument& Usage::text(std::string_view spelling, std::vector<std::string>& target, std::string help) {
  Argument& argument = option(spelling, append_to(target), std::move(help));
  argument.repeatable = true;
  return argument;
}

Argument& Usage::choice(std::string_view spelling, std::string& target, std::vector<std::string> choices,
                        std::string help) {
  const auto read = [&target, choices](const std::string& value) {
    if (std::find(choices.begin(), choices.end(), value) == choices.end()) {
      throw InputError(
          fmt::format("'{}' is not one of {}{}", value, fmt::join(choices, ", "), suggestion(value, choices)));
    }
    target = value;
  };
  Argument& argument = option(spelling, read, std::move(help));
  argument.choices = std::move(choices);
  return argument;
}

}  // namespace npcsim::cli
