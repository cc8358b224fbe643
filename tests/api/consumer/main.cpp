// A program written against version 1.0. It must build and print expected.txt with every 1.x, so never edit it.
#include <algorithm>
#include <iostream>
#include <npcsim/npcsim.hpp>
#include <vector>

namespace {

npcsim::Machine make_monster() {
  npcsim::Machine monster("monster");
  for (const char* mood : {"uncaring", "annoyed", "mad", "rage", "berserk"}) monster.add_state(mood);
  const std::vector<npcsim::Transition> moods{
      {"uncaring", "player_seen", "annoyed"},    {"uncaring", "player_attacks", "mad"},
      {"annoyed", "player_gone", "uncaring"},    {"annoyed", "player_attacks", "rage"},
      {"annoyed", "monster_healed", "uncaring"}, {"mad", "monster_hurt", "rage"},
      {"mad", "monster_healed", "uncaring"},     {"rage", "monster_hurt", "berserk"},
      {"rage", "monster_healed", "annoyed"},     {"berserk", "monster_hurt", "berserk"},
      {"berserk", "monster_healed", "rage"},
  };
  for (const npcsim::Transition& row : moods) monster.add_transition(row);
  return monster;
}

void step_one(npcsim::Machine monster) {
  for (const char* event : {"player_seen", "monster_hurt", "player_attacks", "monster_hurt"}) {
    std::cout << event << " -> " << monster.take(event) << '\n';
  }
  try {
    monster.remove_state("berserk");
  } catch (const npcsim::Error&) {
    std::cout << "berserk is held by " << monster.disconnect("berserk").size() << " transitions\n";
  }
  monster.remove_state("berserk");
  std::cout << monster.states().size() << " states are left, and it is " << monster.current() << '\n';
}

void step_many(const npcsim::Machine& monster) {
  const npcsim::Batch batch(monster);
  std::vector<npcsim::StateId> states(1000, batch.state());
  std::vector<npcsim::EventId> events(states.size(), batch.event("player_seen"));
  std::fill_n(events.begin(), 300, batch.event("player_attacks"));
  batch.step(states, events);
  batch.step(states, batch.event("monster_hurt"));
  std::cout << std::ranges::count(states, batch.state("rage")) << " of 1000 rage, and the last is "
            << batch.state_name(states.back()) << '\n';
}

void step_a_world(npcsim::Machine monster) {
  monster.set_variable("blows", "0");
  monster.add_transition({.event = "struck", .action = "blows += value; raise(player_attacks)"});
  monster.set_block("mad", npcsim::Block::Enter, "go_to(lair(blows))");

  npcsim::LoadOptions options{.machines = {monster}};
  options.functions["lair"] = [](const npcsim::NativeCall& call) {
    return npcsim::Vec2{std::get<double>(call.arguments[0]) + 0.5, 4.5};
  };
  const auto scenario = npcsim::Scenario::parse("map = { size = [20, 10] }", options);
  npcsim::World world(scenario, {.seed = 7, .threads = 2});
  const npcsim::NpcId struck = world.spawn("monster", {0.5, 0.5});
  const npcsim::NpcId removed = world.spawn("monster.rage", {1.5, 0.5});
  world.send(struck, "struck", 12);
  world.step();
  world.remove(removed);
  while (world.tick() < 250) world.step();

  const npcsim::Npcs npcs = world.npcs();
  const std::size_t index = world.find(struck).value();
  std::cout << npcs.size() << " NPC, " << scenario.state_name(npcs.states[index]) << " at " << npcs.position(index).x
            << ", " << npcs.position(index).y << " after " << std::get<double>(world.get(struck, "blows"))
            << " blows\n";
}

void step_a_built_in() {
  npcsim::World world(npcsim::Scenario::load("tag-lua", {.params = {{"npcs", "30"}}}));
  while (world.tick() < 100) world.step();
  std::cout << std::get<double>(world.evaluate("count(tag)")) << " play tag\n";
}

}  // namespace

int main() {
  step_one(make_monster());
  step_many(make_monster());
  step_a_world(make_monster());
  step_a_built_in();
}
