#include "program/program.hpp"

#include <algorithm>
#include <utility>

#include "program/builder.hpp"

namespace npcsim::program {
namespace {

template <class Step>
auto compile_late(const Program& program, lang::Mode mode, std::optional<StateId> subject, Step step) {
  lang::Usage unused;
  Diagnostics errors;
  const lang::BrokenNames none;
  auto result = step(lang::Context{program.symbols, unused, errors, none, mode, subject});
  errors.throw_if_any();
  return result;
}

}  // namespace

Tick Program::ticks_in(Micros duration) const {
  const Micros nearest = duration / tick_length + (2 * (duration % tick_length) >= tick_length ? 1 : 0);
  return static_cast<Tick>(std::clamp<Micros>(nearest, 1, kLastTick));
}

void Builder::build() {
  define_names();
  define_places();
  define_params();
  define_world();
  define_tick();
  for (std::size_t machine = 0; machine < scenario_.machines.size(); ++machine) define_vars(machine);
  for (std::size_t id = 0; id < symbols_.table.states().size(); ++id) compile_state(static_cast<StateId>(id));
  for (TransitionId id = 0; id < symbols_.table.transitions().size(); ++id) compile_transition(id);
  for (const Spawn& spawn : scenario_.spawns) compile_spawn(spawn);
  for (const Input& input : scenario_.inputs) compile_input(input);
  for (const Expect& expect : scenario_.expects) compile_expectation(expect);
  for (const Definition& metric : scenario_.metrics) compile_metric(metric);
  std::ranges::stable_sort(program_.inputs, {}, &InputRule::tick);
  errors_.throw_if_any();
}

std::shared_ptr<const Program> compile(Scenario scenario) {
  auto program = std::make_shared<Program>();
  program->scenario = std::move(scenario);
  program->scenario.settings.resize(program->scenario.machines.size());
  if (!program->scenario.map) throw InputError(program->scenario.where, "the scenario has no map");
  Builder(*program).build();
  return program;
}

lang::Code compile_condition(const Program& program, const SourceText& text, std::optional<StateId> subjects) {
  return compile_late(program, lang::Mode::Observe, subjects, [&](const lang::Context& context) {
    return lang::compile_expression(context, text, Type::Boolean);
  });
}

lang::Code compile_question(const Program& program, const SourceText& text, std::optional<StateId> subjects) {
  return compile_late(program, lang::Mode::Observe, subjects,
                      [&](const lang::Context& context) { return lang::compile_expression(context, text); });
}

lang::Selector compile_selector(const Program& program, const SourceText& text) {
  return compile_late(program, lang::Mode::Observe, {}, [&](const lang::Context& context) {
    return lang::compile_selector(context, text).value_or(lang::Selector{});
  });
}

Value evaluate_constant(const Program& program, const SourceText& text) {
  return compile_late(program, lang::Mode::Constant, {}, [&](const lang::Context& context) {
    return lang::evaluate_constant(context, text).value_or(Value{});
  });
}

}  // namespace npcsim::program
