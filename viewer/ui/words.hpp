// Numbers, states and transitions, put into words.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "proto/world.pb.h"

namespace npcsim::viewer {

// "1,234,567"
std::string with_commas(std::uint64_t number);
// "1:05.25", in simulated time.
std::string clock_time(const proto::Scene& scene, std::uint32_t tick);

// "go", for tag.escapee.go.
std::string_view own_name(const proto::State& state);
// "escapee.go". A root keeps its name.
std::string_view name_in_machine(const proto::State& state);

// "tagged", "after 3s"
std::string trigger_of(const proto::Transition& transition);
// Its states, trigger, guard, score, action and place, on several lines.
std::string describe(const proto::Scene& scene, const proto::Transition& transition);
// Its name, kind, claim and place, on several lines.
std::string describe(const proto::Scene& scene, const proto::State& state);
// "NPCs 4, 9 and 12 more", for the first few of `count`.
std::string npc_list(std::span<const std::uint32_t> npcs, std::uint32_t count);
// One line of at most about `letters`.
std::string abridged(std::string_view code, std::size_t letters);

}  // namespace npcsim::viewer
