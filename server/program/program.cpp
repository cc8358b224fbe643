#include "program/program.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "program/builder.hpp"

namespace npcsim::program {
namespace {

template <class Step>
auto compile_late(const Program& program, lang::Mode mode, std::optional<StateId> subject, Step step) {
  lang::NameUsage unused;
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

std::optional<std::uint32_t> Program::find_column(StateId state, std::string_view name) const {
  if (const auto variable = symbols.vars[table().state(state).machine].find(name)) {
    return lang::kFirstVarColumn + *variable;
  }
  const std::optional<std::uint32_t> field = lang::find_stored_field(name);
  const std::uint32_t column = field ? machine_of(state).field_columns[*field] : lang::kNoColumn;
  return column == lang::kNoColumn ? std::nullopt : std::optional(column);
}

bool Program::has_field(std::uint32_t row) const {
  return std::ranges::any_of(machines,
                             [&](const MachineCode& code) { return code.field_columns[row] != lang::kNoColumn; });
}

void Program::for_each_code(FunctionRef<void(const lang::Code&, std::string_view, std::string_view)> visit) const {
  const auto offer = [&](std::string_view owner,
                         std::initializer_list<std::pair<std::string_view, const lang::Code*>> keys) {
    for (const auto& [key, code] : keys) {
      if (!code->empty()) visit(*code, key, owner);
    }
  };
  for (std::size_t machine = 0; machine < machines.size(); ++machine) {
    for (const ValueColumn& column : machines[machine].columns) {
      offer(scenario.machines[machine].name(), {{column.name, &column.starting_value}});
    }
  }
  for (std::size_t id = 0; id < states.size(); ++id) {
    const StateCode& state = states[id];
    offer(table().states()[id].full_name,
          {{"enter", &state.enter}, {"exit", &state.exit}, {"think", &state.think}, {"claim", &state.claim}});
  }
  for (TransitionId id = 0; id < transitions.size(); ++id) {
    const TransitionCode& code = transitions[id];
    offer("a transition of " + table().state(table().transition(id).source).full_name,
          {{"when", &code.guard}, {"do", &code.action}, {"delay", &code.delay}, {"score", &code.score}});
  }
  std::set<const lang::Code*> offered;
  for (const SpawnRule& spawn : spawns) {
    if (offered.insert(spawn.action.get()).second) offer("a spawn", {{"do", spawn.action.get()}});
  }
  for (const InputRule& input : inputs) offer("an input", {{"to", &input.receivers.filter}});
  for (const Expectation& expectation : expectations) {
    const std::string owner = "the expectation '" + expectation.name + "'";
    offer(owner, {{"condition", &expectation.condition}, {"whenever", &expectation.whenever}});
    if (expectation.subjects) offer(owner, {{"for", &expectation.subjects->filter}});
  }
  for (const Metric& metric : metrics) offer("the metric '" + metric.name + "'", {{"value", &metric.value}});
}

std::int64_t Program::area_of(PlaceId place) {
  const Map& map = *scenario.map;
  std::string name = place < map.places.size() ? map.places[place].name : "area";
  if (place >= map.places.size() || symbols.ambiguous_places.contains(name)) name += fmt::format(" #{}", place);
  return symbols.add_area(name, map.cells_of(place), map.points_of(place));
}

void Builder::build() {
  define_names();
  define_heirs();
  define_enums();
  define_places();
  define_params();
  define_world();
  define_tick();
  for (std::size_t machine = 0; machine < scenario_.machines.size(); ++machine) define_vars(machine);
  check_inherited_vars();
  compile_states();
  for (TransitionId id = 0; id < symbols_.table.transitions().size(); ++id) compile_transition(id);
  mark_scored_lists();
  for (const Spawn& spawn : scenario_.spawns) compile_spawn(spawn);
  for (const Input& input : scenario_.inputs) compile_input(input);
  for (const Expect& expect : scenario_.expects) compile_expectation(expect);
  for (const Definition& metric : scenario_.metrics) compile_metric(metric);
  compile_script_calls();
  for (std::size_t machine = 0; machine < scenario_.machines.size(); ++machine) add_optional_columns(machine);
  find_presets_columns();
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

lang::EntryCall compile_stand_in(const Program& program, std::uint32_t entry, std::optional<StateId> subjects) {
  return compile_late(program, lang::Mode::Observe, subjects, [&](const lang::Context& context) {
    return lang::compile_entry_call(context, program.symbols.functions[entry]);
  });
}

Value evaluate_constant(const Program& program, const SourceText& text) {
  return compile_late(program, lang::Mode::Constant, {}, [&](const lang::Context& context) {
    return lang::evaluate_constant(context, text).value_or(lang::Symbol{}).value;
  });
}

}  // namespace npcsim::program
