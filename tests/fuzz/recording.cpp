// Fuzzes the reader of recordings, then plays the start of what it accepts and goes on from its checkpoints.
#include "replay/recording.hpp"

#include <algorithm>
#include <memory>

#include "fuzz/stage.hpp"
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "replay/timeline.hpp"

namespace npcsim::fuzz {
namespace {

void play(const std::shared_ptr<const replay::Recording>& played, Tick start) {
  constexpr Tick kTicks = 8;
  replay::Timeline timeline(played, start, {});
  while (timeline.tick() < std::min(start + kTicks, played->last_tick())) timeline.step();
}

bool stays_small(const replay::Recording& played) {
  const auto is_small_game = [](const replay::Rules& rules) { return is_small(*replay::compile(rules).program); };
  return is_small_game(played.first_rules()) && std::ranges::all_of(played.inputs(), [&](const auto& inputs) {
           return std::ranges::all_of(inputs.second.rule_changes, is_small_game);
         });
}

}  // namespace

bool recording(std::string_view input) {
  return accepts([&] {
    const auto played = std::make_shared<const replay::Recording>("fuzzed.npcrec", std::string(input));
    if (!stays_small(*played)) return;
    for (const replay::Recording::Checkpoint& checkpoint : played->checkpoints()) play(played, checkpoint.tick);
    play(played, 0);
  });
}

}  // namespace npcsim::fuzz
