// A command's arguments as plain data, so that only parser.cpp has to compile CLI11.
#pragma once

#include <concepts>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npcsim::cli {

// Both take all of the text or throw InputError.
std::uint64_t parse_whole(std::string_view text, std::uint64_t lowest, std::uint64_t highest);
double parse_real(std::string_view text, double lowest, double highest);

struct Argument {
  // Gets each value given. An InputError that it throws is reported with the argument's name in front.
  using Reader = std::function<void(const std::string& value)>;

  std::string name;         // "--seed" for an option, "SCENARIO" for a positional argument
  std::string placeholder;  // "N"; empty for a flag or a positional argument
  std::string help;
  Reader read;
  bool required = false;
  bool repeatable = false;  // otherwise the last value counts, with a warning
  std::vector<std::string> choices;
  std::string same_as;    // another option that sets the same thing
  bool is_keyed = false;  // its values are NAME=VALUE, and the last of a name counts
  std::string advice;     // ends the warning about a replaced value

  bool is_option() const { return name.starts_with('-'); }
  bool is_flag() const { return is_option() && placeholder.empty(); }
};

struct Example {
  std::string command;
  std::string purpose;
};

// Options are spelt with their placeholder, as in "--trace FILE". Targets keep their value unless one is given.
class Usage {
 public:
  void summary(std::string sentence) { summary_ = std::move(sentence); }
  // `command` is a whole line for a shell.
  void example(std::string command, std::string purpose);

  // Required, unless the caller clears `required`.
  Argument& positional(std::string name, std::string& target, std::string help);
  Argument& positional(std::string name, std::vector<std::string>& target, std::string help);

  Argument& flag(std::string name, bool& target, std::string help);
  Argument& option(std::string_view spelling, Argument::Reader read, std::string help);
  // An empty value is refused, so an empty target means that the option was not given.
  Argument& text(std::string_view spelling, std::string& target, std::string help);
  Argument& text(std::string_view spelling, std::vector<std::string>& target, std::string help);
  Argument& choice(std::string_view spelling, std::string& target, std::vector<std::string> choices, std::string help);

  // `Target` is a double or an optional one.
  template <class Target>
  Argument& real(std::string_view spelling, Target& target, double lowest, double highest, std::string help) {
    const auto read = [&target, lowest, highest](const std::string& value) {
      target = parse_real(value, lowest, highest);
    };
    return option(spelling, read, std::move(help));
  }

  template <std::integral Whole>
  Argument& whole(std::string_view spelling, Whole& target, std::uint64_t lowest, std::uint64_t highest,
                  std::string help) {
    return option(spelling, whole_reader<Whole>(target, lowest, highest), std::move(help));
  }

  template <std::integral Whole>
  Argument& whole(std::string_view spelling, std::optional<Whole>& target, std::uint64_t lowest, std::uint64_t highest,
                  std::string help) {
    return option(spelling, whole_reader<Whole>(target, lowest, highest), std::move(help));
  }

  Argument& latest() { return arguments_.back(); }

  const std::string& summary() const { return summary_; }
  const std::deque<Argument>& arguments() const { return arguments_; }
  const std::vector<Example>& examples() const { return examples_; }

 private:
  template <class Whole, class Target>
  static Argument::Reader whole_reader(Target& target, std::uint64_t lowest, std::uint64_t highest) {
    constexpr auto kLargest = static_cast<std::uint64_t>(std::numeric_limits<Whole>::max());
    return [&target, lowest, top = highest < kLargest ? highest : kLargest](const std::string& value) {
      target = static_cast<Whole>(parse_whole(value, lowest, top));
    };
  }

  std::string summary_;
  std::deque<Argument> arguments_;
  std::vector<Example> examples_;
};

}  // namespace npcsim::cli
