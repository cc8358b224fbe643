// Formatting for people.
#include "ui/words.hpp"

#include <fmt/core.h>

namespace npcsim::viewer {

std::string with_commas(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

std::string clock_time(const proto::Scene& scene, std::uint32_t tick) {
  const std::uint64_t hundredths = tick * scene.tick_us() / 10'000;
  return fmt::format("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100);
}

std::string_view own_name(const proto::State& state) {
  return std::string_view(state.name()).substr(state.name().rfind('.') + 1);
}

std::string_view name_in_machine(const proto::State& state) {
  return std::string_view(state.name()).substr(state.name().find('.') + 1);
}

std::string trigger_of(const proto::Transition& transition) {
  switch (transition.trigger()) {
    case proto::Transition::NEXT: return "next";
    case proto::Transition::AFTER: return "after " + abridged(transition.delay(), 16);
    case proto::Transition::EVERY: return "every " + abridged(transition.delay(), 16);
    default: return transition.event();
  }
}

std::string describe(const proto::Scene& scene, const proto::Transition& transition) {
  std::string text =
      fmt::format("{}: {}", trigger_of(transition), name_in_machine(scene.states(transition.from_state())));
  if (transition.has_to_state()) text += fmt::format(" → {}", name_in_machine(scene.states(transition.to_state())));
  if (!transition.guard().empty()) text += "\nwhen " + abridged(transition.guard(), 300);
  if (!transition.score().empty()) text += "\nscore " + abridged(transition.score(), 300);
  if (!transition.action().empty()) text += "\ndo " + abridged(transition.action(), 300);
  return text + "\n" + transition.source();
}

std::string describe(const proto::Scene& scene, const proto::State& state) {
  std::string text = state.name();
  const proto::Machine& machine = scene.machines(static_cast<int>(state.machine()));
  if (!state.has_parent() && machine.has_extends())
    text += ", a subtype of " + scene.machines(machine.extends()).name();
  if (state.parallel()) text += "\nparallel: all its regions are active at once";
  if (!state.claim().empty()) text += "\nclaim " + abridged(state.claim(), 300);
  return text + "\n" + state.source();
}

std::string npc_list(std::span<const std::uint32_t> npcs, std::uint32_t count) {
  constexpr std::size_t kMostNamed = 6;
  if (npcs.empty()) return "nobody";
  const std::size_t named = std::min(npcs.size(), kMostNamed);
  std::string text = count > 1 ? "NPCs " : "NPC ";
  for (std::size_t at = 0; at < named; ++at) text += fmt::format("{}{}", at == 0 ? "" : ", ", npcs[at]);
  return count > named ? text + " and " + with_commas(count - named) + " more" : text;
}

std::string abridged(std::string_view code, std::size_t letters) {
  std::string line;
  for (const char letter : code) {
    const bool blank = letter == ' ' || letter == '\n' || letter == '\t' || letter == '\r';
    if (blank && (line.empty() || line.back() == ' ')) continue;
    const bool continues = (static_cast<unsigned char>(letter) & 0xc0) == 0x80;
    if (!blank && line.size() >= letters + (continues ? 3 : 0)) return line + "…";
    line += blank ? ' ' : letter;
  }
  if (line.ends_with(' ')) line.pop_back();
  return line;
}

}  // namespace npcsim::viewer
