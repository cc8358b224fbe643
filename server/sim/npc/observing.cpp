#include "sim/npc/observing.hpp"

#include <fmt/core.h>

#include "sim/npc/interpreter.hpp"

namespace npcsim::sim {

std::vector<Slot> select_slots(Engine& engine, const lang::Selector& selector) {
  std::vector<Slot> chosen;
  if (engine.population_of(selector.state) == 0) return chosen;
  const Membership members = engine.members_of(selector.state);
  engine.npcs.slots.for_each([&](Slot slot) {
    if (!members.has(slot)) return;
    if (selector.filter.empty() || observe(engine, selector.filter, slot).is_true()) chosen.push_back(slot);
  });
  return chosen;
}

Value observe(Engine& engine, const lang::Code& code, Slot subject, std::vector<NamedValue>* seen) {
  Actor actor = Actor::observer(engine, engine.workers[0], subject);
  try {
    actor.spend(steps_to_run(code));
    return Interpreter::value_of(actor, code.type(), Interpreter::run(actor, code, seen));
  } catch (const InputError& error) {
    const Diagnostic& cause = error.diagnostics().front();
    const Slot culprit = actor.self();
    throw RunError(cause.where, cause.message, engine.tick, actor.id_of(culprit),
                   culprit == kNil ? "" : engine.name_states(culprit));
  } catch (const WorkSpent&) {
    throw RunError(code.source.where,
                   fmt::format("this needs more than the limit of {} steps of work", engine.work_limit), engine.tick,
                   kNoNpc, "");
  }
}

}  // namespace npcsim::sim
