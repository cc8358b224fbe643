// The steps of a tick, in the order in which World::step takes them. Each throws RunError if the run must stop.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/command.hpp"
#include "sim/engine/engine.hpp"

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

// granting.cpp
void grant_claims(Engine& engine);
// From the claimants' columns, between ticks.
void rebuild_claims(Engine& engine);

// moving.cpp
// For each list of newly blocked cells, in reading order, the NPCs whose states have its number plan again if they
// must.
void replan_routes_through(Engine& engine, std::span<const std::vector<Cell>> blocked,
                           FunctionRef<std::size_t(StateId)> list_of);
// After this tick's changes of the ground.
void follow_ground(Engine& engine);
// Velocities are measured from here.
void note_places(Engine& engine);
void move(Engine& engine);

// jostling.cpp
void stir_bodies_by_changed_cells(Engine& engine);
// Lets the bodies of stirred NPCs follow them.
void refresh_bodies(Engine& engine);
void move_bodies(Engine& engine);
// Divides so many items, each of so many bodies, among the workers.
void share_out(Engine& engine, std::size_t count, std::size_t bodies_each,
               FunctionRef<void(Worker&, std::size_t begin, std::size_t end)> work);

// spreading.cpp
void spread_parties(Engine& engine);

// turning.cpp
void turn(Engine& engine);

// carrying.cpp
void carry(Engine& engine);

// upkeep.cpp
// A birth or death disturbs the storage order as much as this many crossings of a bucket's border.
inline constexpr std::uint64_t kDisorderPerBirthOrDeath = 8;
// Makes this tick's changes what everyone sees in the next, and tidies storage.
void publish(Engine& engine);
void pack_busy_indexes(Engine& engine);

// storage_order.cpp
void sort_storage(Engine& engine);

}  // namespace npcsim::sim
