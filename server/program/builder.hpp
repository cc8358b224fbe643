// Compiles a Scenario. Its parts are in the files named build_*.cpp.
#pragma once

#include <optional>
#include <string_view>

#include "lang/compiler.hpp"
#include "program/program.hpp"

namespace npcsim::program {

class Builder {
 public:
  explicit Builder(Program& program) : program_(program), scenario_(program.scenario), symbols_(program.symbols) {}

  // Throws InputError with all that is wrong.
  void build();

 private:
  // build_symbols.cpp
  void define_names();
  void define_heirs();
  void define_enums();
  void define_places();
  void define_params();
  void define_world();
  void define_tick();
  bool check_name(const SourceText& name);

  // build_columns.cpp
  void define_vars(std::size_t machine);
  void check_inherited_vars();
  void compile_script_calls();
  void add_optional_columns(std::size_t machine);
  void find_presets_columns();
  bool sets_field(std::size_t machine, std::uint32_t row) const;
  bool uses_field(std::size_t machine, std::uint32_t row) const;
  void add_field_column(std::size_t machine, std::uint32_t row);

  // build_machines.cpp
  void compile_states();
  StateCode compile_state(StateId id);
  void compile_show(StateId id, StateCode& code);
  void compile_transition(TransitionId id);
  void mark_scored_lists();

  // build_spawns.cpp
  class Spawner;
  void compile_spawn(const Spawn& spawn);

  // build_rules.cpp
  void compile_input(const Input& input);
  void compile_expectation(const Expect& expect);
  void compile_metric(const Definition& metric);
  std::optional<Tick> constant_ticks(const SourceText& text);

  lang::Context context(lang::Mode mode, std::optional<StateId> subject = {}) {
    return {symbols_, program_.usage, errors_, broken_, mode, subject};
  }
  std::optional<lang::Symbol> define_constant(const SourceText& text, const lang::Wanted& wanted) {
    return lang::evaluate_constant(context(lang::Mode::Constant), text, wanted);
  }
  std::optional<Value> constant(const SourceText& text, Type wanted) {
    const std::optional<lang::Symbol> found = define_constant(text, wanted);
    return found ? std::optional(found->value) : std::nullopt;
  }

  Program& program_;
  const Scenario& scenario_;
  lang::Symbols& symbols_;
  Diagnostics errors_;
  lang::BrokenNames broken_;
  std::uint64_t spawned_ = 0;
};

}  // namespace npcsim::program
