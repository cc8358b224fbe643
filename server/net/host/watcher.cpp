// The first half of a file often loads, and a reload would then drop the variables and states of the second half.
#include "net/host/watcher.hpp"

#include <algorithm>

#include "net/debug/renumbering.hpp"

namespace npcsim::net {
namespace {

// For a program that keeps a file open after it has saved it.
constexpr Micros kOpenFilePatience = 10 * kMicrosPerSecond;
// For one that closes it between the parts.
constexpr Micros kSuspectPatience = 2 * kMicrosPerSecond;

bool is_shorter(const load::Bundle& after, const replay::SharedBundle& before) {
  std::ptrdiff_t growth = 0;
  for (const auto& [path, content] : after.files) growth += std::ssize(content);
  for (const auto& [path, content] : before.files) growth -= std::ssize(*content);
  return growth < 0;
}

bool lacks_any(const lang::NamedList<lang::Symbol>& after, const lang::NamedList<lang::Symbol>& before) {
  return std::any_of(before.begin(), before.end(), [&](const lang::Symbol& old) { return !after.find(old.name); });
}

bool takes_something_away(const program::Program& before, const program::Program& after) {
  const Renumbering renumbering(before, after);
  if (after.transitions.size() < before.transitions.size() || std::ranges::count(renumbering.states, kNoState) > 0 ||
      lacks_any(after.symbols.world, before.symbols.world)) {
    return true;
  }
  for (std::size_t machine = 0; machine < before.machines.size(); ++machine) {
    const StateId root = renumbering.states[before.table().root(machine)];
    if (lacks_any(after.symbols.vars[after.table().state(root).machine], before.symbols.vars[machine])) return true;
  }
  return false;
}

bool looks_cut_short(const load::Attempt& attempt, const replay::CompiledRules& running) {
  if (!attempt.errors.empty() || !is_shorter(attempt.loaded.bundle, *running.rules.bundle)) return false;
  try {
    return takes_something_away(*running.program, *program::compile(attempt.loaded.scenario));
  } catch (const InputError&) {
    return false;  // it will be reported, and not taken
  }
}

}  // namespace

std::optional<load::Attempt> Watcher::poll(Micros now, const replay::CompiledRules& running) {
  if (now < next_poll_) return std::nullopt;
  next_poll_ = now + kInterval;
  const auto note_change = [&] {
    if (!files_.changed()) return false;
    changed_at_ = now;
    suspect_ = false;
    return true;
  };

  const bool open = files_.being_written();
  if (note_change() || !changed_at_) return std::nullopt;
  if (now - *changed_at_ < (open ? kOpenFilePatience : suspect_ ? kSuspectPatience : 0)) return std::nullopt;

  load::Attempt attempt = load::try_load(request_, {}, &map_memory_);
  files_.watch(attempt.disk_paths);
  if (note_change()) return std::nullopt;  // while it was read
  if (!suspect_ && looks_cut_short(attempt, running)) {
    suspect_ = true;
    return std::nullopt;
  }
  changed_at_.reset();
  return attempt;
}

}  // namespace npcsim::net
