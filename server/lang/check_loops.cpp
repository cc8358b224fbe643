// `for` loops. The turns are counted before the first, so every loop ends.
#include "lang/checker.hpp"

namespace npcsim::lang {

Node Checker::loop(const Syntax& syntax) {
  // Queries and observers run code for many NPCs at once, and their limits on work count only NPCs.
  if (scope_.in_filter || context_.mode != Mode::Act)
    fail(syntax, "a loop cannot be used after 'where', on a candidate, or in code that only observes");

  Node steps = make_node(Op::Sequence, Nothing, syntax);
  const auto set = [&](const Node& local, Node value) {
    return make_node(Op::SetLocal, Nothing, syntax, local.immediate, std::move(value));
  };
  const auto keep_in_local = [&](const Syntax& part) {
    const std::size_t earlier_locals = locals_.size();
    Node value = typed(part, Type::Number);
    locals_.resize(earlier_locals);
    Node local = make_node(Op::Local, Number, syntax, declare({.type = Number}, syntax));
    steps.operands.push_back(set(local, std::move(value)));
    return local;
  };
  const Node counter = keep_in_local(syntax.parts[0]);
  const Node turns_left = keep_in_local(syntax.parts[1]);  // at first, the last value
  const Node step = keep_in_local(syntax.parts[2]);
  steps.operands.push_back(set(turns_left, make_node(Op::CountTurns, Number, syntax, 0, counter, turns_left, step)));

  LocalVariable& named = locals_[static_cast<std::size_t>(counter.immediate)];
  named.name = syntax.word;
  named.is_counter = true;
  doubt_locals_assigned_in(syntax.parts[3]);
  const Node one = make_node(Op::Constant, Number, syntax, kOne);
  Node turn = make_node(Op::Sequence, Nothing, syntax, 0, block(syntax.parts[3]),
                        set(counter, make_node(Op::Add, Number, syntax, 0, counter, step)),
                        set(turns_left, make_node(Op::Subtract, Number, syntax, 0, turns_left, one)));
  steps.operands.push_back(make_node(Op::While, Nothing, syntax, 0, turns_left, std::move(turn)));
  return steps;
}

// What a later line assigns, an earlier one reads in the next turn.
void Checker::doubt_locals_assigned_in(const Syntax& syntax) {
  if (syntax.form == Form::Assign) {
    if (const auto local = find_local(syntax.parts[0].word)) locals_[*local].is_sure = false;
    return;
  }
  for (const Syntax& part : syntax.parts) doubt_locals_assigned_in(part);
}

}  // namespace npcsim::lang
