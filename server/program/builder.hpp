// Compiles a Scenario. Its parts are in build_symbols.cpp, build_machines.cpp and build_rules.cpp.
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
  void define_places();
  void define_params();
  void define_world();
  void define_tick();
  void define_vars(std::size_t machine);
  bool check_name(const SourceText& name);

  // build_machines.cpp
  void compile_state(StateId id);
  void compile_transition(TransitionId id);

  // build_rules.cpp
  void compile_spawn(const Spawn& spawn);
  std::optional<StateId> spawn_state(const Spawn& spawn);
  std::uint32_t spawn_count(const Spawn& spawn);
  std::optional<CellBox> spawn_area(const Spawn& spawn, bool anyone_spawns);
  void compile_input(const Input& input);
  void compile_expectation(const Expect& expect);
  void compile_metric(const Definition& metric);
  std::optional<Tick> constant_ticks(const SourceText& text);

  lang::Context context(lang::Mode mode, std::optional<StateId> subject = {}) {
    return {symbols_, program_.usage, errors_, broken_, mode, subject};
  }
  std::optional<Value> constant(const SourceText& text, std::optional<Type> wanted = {}) {
    return lang::evaluate_constant(context(lang::Mode::Constant), text, wanted);
  }

  Program& program_;
  const Scenario& scenario_;
  lang::Symbols& symbols_;
  Diagnostics errors_;
  lang::BrokenNames broken_;
  std::uint64_t spawned_ = 0;
};

}  // namespace npcsim::program
