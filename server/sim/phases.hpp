// The steps of a tick, in the order in which World::step takes them. Each throws RunError if the run must stop.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/engine.hpp"

namespace npcsim::sim {

// merging.cpp
void begin_tick(Engine& engine);
// After NPCs' code has run: gathers what the workers queued.
void merge_workers(Engine& engine);
void throw_if_failed(const Engine& engine);

// spawning.cpp
void spawn_first_npcs(Engine& engine);
void admit(Engine& engine, std::span<const Birth> births);
// Why one more NPC cannot be spawned.
std::optional<std::string> lack_of_room(const Engine& engine);

// inputs.cpp
std::optional<std::string> refusal_of(const Engine& engine, const Command& command);
void apply_commands(Engine& engine, std::span<const Command> commands);
void queue_input_rows(Engine& engine);

// thinking.cpp
void think(Engine& engine);
// In place of `think`: what is due waits for the next tick.
void postpone_due(Engine& engine);

// delivery.cpp
void deliver_events(Engine& engine);
void apply_world_writes(Engine& engine);

// moving.cpp
void replan_routes_through(Engine& engine, std::span<const Cell> blocked);
void move(Engine& engine);

// upkeep.cpp
// A birth or death disturbs the storage order as much as this many crossings of a bucket's border.
inline constexpr std::uint64_t kDisorderOfALife = 8;
// Makes this tick's changes what everyone sees in the next, and tidies storage.
void publish(Engine& engine);

// storage_order.cpp
void sort_storage(Engine& engine);

}  // namespace npcsim::sim
