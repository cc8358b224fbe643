#include "verify/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "sim/extension.hpp"

namespace npcsim::verify {

std::uint64_t steady_nanoseconds() {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

std::vector<ProfileLine> list_costs(const program::Program& program, const sim::Profile& profile) {
  std::vector<ProfileLine> lines;
  program.for_each_code([&](const lang::Code& code, std::string_view key, std::string_view owner) {
    const auto found = profile.code.find(&code);
    if (found != profile.code.end())
      lines.push_back({fmt::format("{} of {}", key, owner), code.source.where, found->second});
  });
  if (!profile.functions.empty()) {
    const std::unique_ptr<sim::Extension> extension = program.scenario.make_extension();
    for (const auto& [function, cost] : profile.functions) {
      const SourceText definition = extension->definition_of(function);
      lines.push_back(
          {definition.empty() ? "function " + program.scenario.functions[function] : "Lua function " + definition.text,
           definition.where, cost});
    }
  }
  std::ranges::stable_sort(lines, std::greater(), [](const ProfileLine& line) { return line.cost.nanoseconds; });
  return lines;
}

}  // namespace npcsim::verify
