// Hashes say whether two ticks differ; only then are their fields listed.
#include "replay/diff.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace npcsim::replay {
namespace {

TransitionLog transitions_until(const std::shared_ptr<const Recording>& recording, const Difference& difference,
                                unsigned threads) {
  Timeline timeline(recording, 0, {.world = {.threads = threads, .log_transitions = true}});
  TransitionLog log(difference.npc);
  log.add_tick(timeline.world());
  while (timeline.tick() < std::min(difference.tick, recording->last_tick())) {
    timeline.step();
    log.add_tick(timeline.world());
  }
  return log;
}

std::optional<Difference> recorded_hashes_differ(const Recording& a, const Recording& b, Tick tick) {
  const std::optional<std::uint64_t> first = a.hash_at(tick);
  const std::optional<std::uint64_t> second = b.hash_at(tick);
  if (!first || !second || first == second) return std::nullopt;
  return Difference{tick, kNoNpc, "hash", fmt::format("{:016x}", *first), fmt::format("{:016x}", *second)};
}

std::optional<Difference> lengths_differ(Tick a, Tick b) {
  if (a == b) return std::nullopt;
  return Difference{std::min(a, b) + 1, kNoNpc, "ticks", Value::number(to_fixed(a)), Value::number(to_fixed(b))};
}

// A world's hash covers what has changed, but not the map or the names that it started with.
bool worth_listing(const Timeline& a, const Timeline& b, const RecordingPair& recordings) {
  const auto changes_rules = [&](const auto& recording) {
    const auto inputs = recording->inputs().find(a.tick());
    return inputs != recording->inputs().end() && !inputs->second.rule_changes.empty();
  };
  return a.tick() == std::max(a.first_tick(), b.first_tick()) || std::ranges::any_of(recordings, changes_rules) ||
         a.world().hash() != b.world().hash();
}

}  // namespace

Comparison compare(const RecordingPair& recordings, unsigned threads, FunctionRef<void(Tick)> tick_compared) {
  const TimelineOptions options{.world = {.threads = threads}};
  Timeline a(recordings[0], 0, options);
  Timeline b(recordings[1], 0, options);
  const Tick last = std::min(a.last_tick(), b.last_tick());
  const Tick first = std::max(a.tick(), b.tick());
  if (first > last) {
    throw InputError(fmt::format(
        "the recordings have no tick in common: one ends at tick {}, and the other begins at {}", last, first));
  }
  a.seek(first);
  b.seek(first);
  std::optional<Difference> in_fields;
  std::optional<Difference> in_hashes;
  while (true) {
    if (worth_listing(a, b, recordings)) in_fields = first_difference(a.world(), b.world());
    if (in_fields) break;
    if (!in_hashes && (a.drift() || b.drift()))
      in_hashes = recorded_hashes_differ(*recordings[0], *recordings[1], a.tick());
    if (tick_compared) tick_compared(a.tick());
    if (a.tick() == last) break;
    a.step();
    b.step();
  }

  Comparison comparison{.first = in_hashes ? in_hashes : in_fields, .drift = {a.drift(), b.drift()}};
  for (const Timeline* side : {&a, &b}) {
    const std::vector<Diagnostic>& warnings = side->world().program()->scenario.warnings;
    comparison.warnings.insert(comparison.warnings.end(), warnings.begin(), warnings.end());
  }
  if (in_hashes) comparison.later = in_fields;
  if (comparison.first) {
    comparison.before = {transitions_until(recordings[0], *comparison.first, threads),
                         transitions_until(recordings[1], *comparison.first, threads)};
  } else {
    comparison.first = lengths_differ(a.last_tick(), b.last_tick());
  }
  return comparison;
}

}  // namespace npcsim::replay
