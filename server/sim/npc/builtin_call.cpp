#include "sim/npc/builtin_call.hpp"

namespace npcsim::sim {

#define NPCSIM_CHECK(name, method, ...)                                                                            \
  static_assert(MethodCall<decltype(&Actor::method)>::kOperands ==                                                 \
                    std::ranges::find(lang::kBuiltins, lang::Op::name, &lang::Builtin::op)->parameters.operands(), \
                "the method " #method " does not take what its row lists");
NPCSIM_NPC_FUNCTIONS(NPCSIM_CHECK)
#undef NPCSIM_CHECK

std::int64_t call_builtin(Actor& actor, lang::Op op, const Selection& selection, const lang::Operands& operands) {
  const auto operand = [&](std::size_t number) { return operands[number]; };
  switch (op) {
#define NPCSIM_CASE(name, method, ...) \
  case lang::Op::name: return MethodCall<decltype(&Actor::method)>::run<&Actor::method>(actor, selection, operand);
    NPCSIM_NPC_FUNCTIONS(NPCSIM_CASE)
    NPCSIM_COMPUTED_FIELDS(NPCSIM_CASE)
#undef NPCSIM_CASE
    default: return lang::evaluate_pure(op, operands);
  }
}

}  // namespace npcsim::sim
