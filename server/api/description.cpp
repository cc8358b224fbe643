// A scenario's machines, states, variables and terrains, as plain values.
#include <npcsim/scenario.hpp>

#include "boundary.hpp"

namespace npcsim {
namespace {

Description::Variable describe_variable(const lang::Symbols& symbols, const std::string& name, Type type,
                                        std::uint32_t enumeration) {
  Description::Variable variable{.name = name};
  switch (type) {
    case Type::Number: variable.type = ValueType::Number; break;
    case Type::Duration: variable.type = ValueType::Duration; break;
    case Type::Boolean: variable.type = ValueType::Boolean; break;
    case Type::Point: variable.type = ValueType::Point; break;
    case Type::Npc: variable.type = ValueType::Npc; break;
    case Type::Enum:
      variable.type = ValueType::Name;
      variable.values = symbols.enums[enumeration].values;
      break;
  }
  return variable;
}

void describe_variables(const program::Program& program, std::vector<Description::Variable>& variables) {
  for (std::size_t machine = 0; machine < program.machines.size(); ++machine) {
    for (const program::ValueColumn& column : program.machines[machine].columns) {
      if (column.role != program::ColumnRole::Named) continue;
      variables.push_back(describe_variable(program.symbols, column.name, column.type, column.enumeration));
      variables.back().machine = program.table().root(machine);
      variables.back().writable = column.writable;
    }
  }
  for (const lang::Symbol& shared : program.symbols.world) {
    variables.push_back(describe_variable(program.symbols, shared.name, shared.value.type, shared.enumeration));
  }
}

}  // namespace

Description Scenario::describe() const {
  const program::Program& program = *parts_->rules.program;
  const program::Map& map = *program.scenario.map;
  Description about{.name = program.scenario.name,
                    .width = map.walls.width(),
                    .height = map.walls.height(),
                    .events = program.usage.events.names()};
  for (const fsm::StateRow& row : program.table().states()) {
    about.states.push_back({row.full_name, program.table().root(row.machine),
                            row.parent == kNoState ? std::nullopt : std::optional(row.parent), row.end,
                            program.states[about.states.size()].color});
  }
  describe_variables(program, about.variables);
  for (const program::TerrainKind& kind : map.terrains) {
    about.terrains.push_back({kind.name, kind.traits.walk, kind.traits.see});
  }
  for (const lang::Symbol& param : program.symbols.params) {
    about.params.push_back({param.name, to_string(program.symbols.value_of(param.value.type, param.value.bits))});
  }
  return about;
}

}  // namespace npcsim
