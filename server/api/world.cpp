// The public World: sim's, with the commands that wait for its next step.
#include <fmt/core.h>

#include <npcsim/world.hpp>
#include <utility>

#include "boundary.hpp"
#include "core/text.hpp"
#include "sim/world.hpp"

namespace npcsim {

struct World::Parts {
  static constexpr unsigned kMaxThreads = 1024;

  // While it lives, the engine may be in the middle of its work, and calling native functions.
  class Busy {
   public:
    explicit Busy(Parts& parts) : parts_(parts) { parts.busy = true; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { parts_.busy = false; }

   private:
    Parts& parts_;
  };

  void check(const sim::Command& command) const {
    if (const std::optional<std::string> refusal = world.refusal(command)) throw Error(*refusal);
  }
  void queue(sim::Command command) {
    check(command);
    commands.push_back(std::move(command));
  }
  bool is_unborn(NpcId npc) const { return npc >= world.next_id() && npc - world.next_id() < spawns; }

  sim::World world;
  std::vector<sim::Command> commands;
  NpcId spawns = 0;  // among `commands`
  bool busy = false;
};

World::World(const Scenario& scenario, const WorldOptions& options) {
  if (options.threads == 0 || options.threads > Parts::kMaxThreads) {
    throw Error(fmt::format("a world needs from 1 to {} threads, not {}", Parts::kMaxThreads, options.threads));
  }
  api::reporting_errors([&] {
    sim::World world(scenario.parts_->program, {.seed = options.seed, .threads = options.threads});
    parts_ = std::make_unique<Parts>(Parts{std::move(world)});
  });
}

World::World(World&& other) noexcept = default;
World& World::operator=(World&& other) noexcept = default;
World::~World() = default;

World::Parts& World::parts() const {
  if (!parts_) throw Error("this world has been moved from");
  if (parts_->busy) throw Error("a native function may not use the world that calls it");
  return *parts_;
}

void World::step() {
  Parts& own = parts();
  const Parts::Busy busy(own);
  own.spawns = 0;
  api::reporting_errors([&] { own.world.step(std::exchange(own.commands, {})); });
}

Tick World::tick() const { return parts().world.tick(); }
std::uint64_t World::hash() const { return parts().world.hash(); }

Npcs World::npcs() const {
  const sim::NpcColumns columns = parts().world.npcs();
  return {columns.id, columns.state, columns.x, columns.y};
}

std::optional<std::size_t> World::find(NpcId npc) const { return parts().world.find(npc); }

Datum World::get(NpcId npc, std::string_view variable) const {
  const std::optional<sim::NpcReport> report = parts().world.report(npc);
  if (!report) throw Error(fmt::format("there is no NPC {}", npc));
  std::vector<std::string> known;
  for (const sim::NamedValue& field : report->values) {
    if (field.name == variable) return api::to_datum(field.value);
    known.push_back(field.name);
  }
  throw Error(fmt::format("NPC {} has no variable '{}'{}", npc, variable, suggestion(variable, known)));
}

Datum World::evaluate(std::string_view expression) const {
  Parts& own = parts();
  const Parts::Busy busy(own);
  return api::reporting_errors([&] {
    const SourceText text = api::code_from("expression", std::string(expression));
    return api::to_datum(own.world.evaluate(program::compile_question(*own.world.program(), text)));
  });
}

std::vector<std::string> World::printed() const {
  std::vector<std::string> lines;
  for (const sim::Message& message : parts().world.messages()) lines.push_back(message.text);
  return lines;
}

NpcId World::spawn(std::string_view state, Vec2 place) {
  Parts& own = parts();
  own.queue(sim::SpawnNpc{std::string(state), api::to_point(place)});
  return own.world.next_id() + own.spawns++;
}

void World::remove(NpcId npc) {
  Parts& own = parts();
  if (!own.is_unborn(npc)) own.check(sim::RemoveNpc{npc});
  own.commands.emplace_back(sim::RemoveNpc{npc});
}

void World::send(NpcId npc, std::string_view event, double value) {
  Parts& own = parts();
  sim::SendEvent command{npc, std::string(event), api::to_number(value)};
  // The engine does not know an unborn NPC yet, so only the event can be checked.
  own.check(own.is_unborn(npc) ? sim::SendEvent{"any", command.event} : command);
  own.commands.emplace_back(std::move(command));
}

void World::send_all(std::string_view selector, std::string_view event, double value) {
  parts().queue(sim::SendEvent{std::string(selector), std::string(event), api::to_number(value)});
}

void World::set(NpcId npc, std::string_view variable, const Datum& value) {
  Parts& own = parts();
  if (own.is_unborn(npc)) throw Error(fmt::format("NPC {} has no variables until the next step has spawned it", npc));
  own.queue(sim::SetVariable{npc, std::string(variable), api::to_value(value)});
}

void World::set_world(std::string_view variable, const Datum& value) {
  parts().queue(sim::SetWorldVariable{std::string(variable), api::to_value(value)});
}

}  // namespace npcsim
