// Fuzzes the code language: lexer, parser, checker, and the interpreter on whatever compiles.
#include <memory>

#include "fuzz/stage.hpp"
#include "fuzz/support.hpp"
#include "fuzz/targets.hpp"
#include "sim/world.hpp"

namespace npcsim::fuzz {
namespace {

const sim::World& stage() {
  static const sim::World world(stage_program(), {});
  return world;
}

void run_block(const SourceText& block) {
  program::Scenario changed = stage().program()->scenario;
  changed.machines.front().behaviour(fsm::kRoot).think = block;
  sim::World world(program::compile(std::move(changed)), {});
  while (world.tick() < 2) world.step();
}

bool accepts_in_any_role(const SourceText& text) {
  const program::Program& rules = *stage().program();
  static const StateId wolves = program::compile_selector(rules, {"wolf"}).state;
  bool accepted = accepts([&] { run_block(text); });
  accepted |= accepts([&] { program::evaluate_constant(rules, text); });
  accepted |= accepts([&] { stage().select(program::compile_selector(rules, text)); });
  accepted |= accepts([&] { stage().evaluate(program::compile_question(rules, text, wolves), 0); });
  return accepted;
}

}  // namespace

bool code(std::string_view input) {
  // Undecoded, since a client or a flag may give any bytes.
  const auto file = std::make_shared<SourceFile>(SourceFile{"code", std::string(input)});
  return accepts_in_any_role({file->text, {file, 1, 1}});
}

}  // namespace npcsim::fuzz
