#include "sim/stand_ins.hpp"

#include <fmt/core.h>

#include <map>

#include "sim/npc/interpreter.hpp"

namespace npcsim::sim {
namespace {

class StandIns final : public Extension {
 public:
  Value call(Actor& actor, std::uint32_t function, std::span<const Value> arguments) override {
    const program::Program& program = actor.program();
    const std::string& name = program.scenario.functions[function];
    const std::optional<std::uint32_t> entry = program.symbols.functions.find(name);
    if (!entry)
      throw InputError(fmt::format("'{}' is a function of the game's, with no stand-in in [functions]", name));
    std::optional<StateId> machine;
    if (actor.self() != kNil)
      machine = program.table().root(program.table().state(actor.state_of(actor.self())).machine);
    auto compiled = compiled_.find({function, machine});
    if (compiled == compiled_.end()) {
      compiled =
          compiled_.emplace(std::pair(function, machine), program::compile_stand_in(program, *entry, machine)).first;
    }
    return Interpreter::call_entry(actor, compiled->second, arguments);
  }

 private:
  std::map<std::pair<std::uint32_t, std::optional<StateId>>, lang::EntryCall> compiled_;
};

}  // namespace

std::unique_ptr<Extension> make_stand_ins() { return std::make_unique<StandIns>(); }

}  // namespace npcsim::sim
