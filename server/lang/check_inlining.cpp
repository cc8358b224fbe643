// Calls of [functions]. The body is checked afresh at each call, among the caller's names, and takes the call's place.
#include <fmt/core.h>

#include <algorithm>

#include "lang/checker.hpp"

namespace npcsim::lang {
namespace {

void shift_offsets(Syntax& syntax, std::size_t distance) {
  syntax.offset += distance;
  for (Syntax& part : syntax.parts) shift_offsets(part, distance);
}

bool may_return(const Node& step) {
  return step.op == Op::Return ||
         ((step.op == Op::Sequence || step.op == Op::If) && std::ranges::any_of(step.operands, may_return));
}

bool always_returns(const Node& step) {
  if (step.op == Op::If) return always_returns(step.operands[1]) && always_returns(step.operands[2]);
  return step.op == Op::Return || (step.op == Op::Sequence && std::ranges::any_of(step.operands, always_returns));
}

std::size_t count_nodes(std::span<const Node> nodes) {
  std::size_t count = nodes.size();
  for (const Node& node : nodes)
    count += count_nodes(node.operands) + count_nodes(node.filter) + count_nodes(node.measure);
  return count;
}

void gather_results(Node& step, std::vector<Node*>& results) {
  if (step.op == Op::Return) {
    if (!step.operands.empty()) results.push_back(step.operands.data());
  } else if (may_return(step)) {
    for (Node& part : step.operands) gather_results(part, results);
  }
}

Node ending_with(Node steps, Node last) {
  if (steps.operands.empty()) return last;
  steps.type = last.type;
  steps.enumeration = last.enumeration;
  steps.operands.push_back(std::move(last));
  return steps;
}

}  // namespace

void Checker::begin_call(const Syntax& call, const UserFunction& function) {
  if (!function.is_sound) throw AlreadyReported{};
  if (call.parts.size() != function.parameters.size()) {
    fail(call,
         fmt::format("wrong number of arguments ({}) for '{}', which takes {} and is defined at {}", call.parts.size(),
                     function.name, function.parameters.size(), to_string(function.text->where)));
  }
  count_inlined(call, function.text->text.size() + 1);
  context_.usage.functions_called.insert(function.name);
}

// Its parameters are the last locals, and have their names only in here.
void Checker::with_body(const Syntax& call, const UserFunction& function, FunctionRef<void(const Syntax&)> use) {
  const std::size_t first = locals_.size() - call.parts.size();
  for (std::size_t at = 0; at < call.parts.size(); ++at) locals_[first + at].name = function.parameters[at].name;
  Syntax body = function.body;
  shift_offsets(body, code_.add_inlined(function.name, function.text, call.offset));
  const Scope outer = scope_;
  scope_.first_own_local = first;
  deepen(call, body.height + 1);
  use(body);
  scope_ = outer;
  for (std::size_t at = 0; at < call.parts.size(); ++at) locals_[first + at].name = {};
}

Node Checker::inline_call(const Syntax& call, const UserFunction& function) {
  if (function.body.form == Form::Where)
    fail(call, fmt::format("'{0}' is a selector and no value, but nearest({0}) and count({0}) are", call.text));
  begin_call(call, function);
  const std::size_t outer_locals = locals_.size();
  Node settings = make_node(Op::Sequence, Nothing, call);
  for (std::size_t at = 0; at < call.parts.size(); ++at) {
    bind_parameter(function.parameters[at], call.parts[at], outer_locals, settings);
  }
  Node result;
  with_body(call, function, [&](const Syntax& body) { result = inline_body(body); });
  locals_.resize(outer_locals);
  return ending_with(std::move(settings), std::move(result));
}

// A selector has no steps before it in which to keep values, so each argument is written out where it is used.
void Checker::inline_selector(const Syntax& call, const UserFunction& function, FunctionRef<void(const Syntax&)> use) {
  begin_call(call, function);
  const std::size_t callers_locals = locals_.size();
  for (const Syntax& argument : call.parts)
    declare({.type = Dynamic, .argument = &argument, .callers_locals = callers_locals}, argument);
  with_body(call, function, use);
}

// A parameter gets a register of its own only where the value could otherwise be worked out twice, or change.
void Checker::bind_parameter(const UserFunction::Input& parameter, const Syntax& argument, std::size_t callers_locals,
                             Node& settings) {
  // Nothing tells whether an ignored parameter stands for a value, a selector or an event.
  const UserFunction* callee = function_called_by(argument);
  const bool may_be_name = argument.form == Form::Name || argument.form == Form::Member ||
                           argument.form == Form::Where || (callee != nullptr && callee->body.form == Form::Where);
  if (parameter.is_name || (parameter.uses == 0 && may_be_name) || argument.form == Form::String ||
      bound_name(argument) != nullptr) {
    declare({.type = Dynamic, .argument = &argument, .callers_locals = callers_locals}, argument);
    return;
  }
  const std::size_t number = locals_.size();
  Node value = expression(argument);
  LocalVariable local = local_for("", value);
  locals_.resize(number);
  if (!parameter.is_assigned && (value.op == Op::Constant || value.op == Op::Self || value.op == Op::Local)) {
    local.same_as = std::move(value);
  } else {
    settings.operands.push_back(
        make_node(Op::SetLocal, Nothing, argument, static_cast<std::int64_t>(number), std::move(value)));
  }
  declare(std::move(local), argument);
}

Node Checker::inline_body(const Syntax& body) {
  if (body.form == Form::Call) return call(body);
  if (body.form != Form::Block) return expression(body);
  const std::size_t earlier_failures = failures_;
  Node steps = statement(body);
  if (failures_ > earlier_failures) throw AlreadyReported{};

  std::vector<Node*> results;
  gather_results(steps, results);
  unify(results);
  Node model = make_node(Op::Sequence, results.empty() ? Nothing : results[0]->type, body);
  if (!results.empty()) model.enumeration = results[0]->enumeration;
  return without_returns(std::move(steps.operands), model, body);
}

// The steps that follow an `if` with a `return` move into its branches, so that no jump is needed.
Node Checker::without_returns(std::vector<Node> steps, const Node& model, const Syntax& body) {
  const auto returning = std::ranges::find_if(steps, may_return);
  Node before = make_node(Op::Sequence, Nothing, body);
  before.operands.assign(std::move_iterator(steps.begin()), std::move_iterator(returning));
  if (returning == steps.end() || (returning->op == Op::Return && returning->operands.empty())) {
    if (model.type == Nothing) return before;
    fail(body,
         fmt::format("this function can end without giving {}; end each way with a 'return'", describe(model.type)));
  }
  Node step = std::move(*returning);
  if (step.op == Op::Return) return ending_with(std::move(before), std::move(step.operands[0]));

  steps.erase(steps.begin(), returning + 1);
  const Scope outer = scope_;
  deepen(body, 1);
  const auto followed_by_rest = [&](Node branch, bool copies_rest) {
    std::vector<Node> all = branch.op == Op::Sequence ? std::move(branch.operands) : std::vector{std::move(branch)};
    if (std::ranges::any_of(all, always_returns)) return without_returns(std::move(all), model, body);
    if (copies_rest) count_inlined(body, count_nodes(steps));
    std::vector<Node> rest = copies_rest ? steps : std::move(steps);
    all.insert(all.end(), std::move_iterator(rest.begin()), std::move_iterator(rest.end()));
    return without_returns(std::move(all), model, body);
  };
  if (step.op == Op::Sequence) {
    step = followed_by_rest(std::move(step), false);
  } else {
    step.operands[1] = followed_by_rest(std::move(step.operands[1]), !always_returns(step.operands[2]));
    step.operands[2] = followed_by_rest(std::move(step.operands[2]), false);
    step.type = model.type;
    step.enumeration = model.enumeration;
  }
  scope_ = outer;
  return ending_with(std::move(before), std::move(step));
}

// Later passes recurse over the tree.
void Checker::deepen(const Syntax& syntax, int levels) {
  scope_.inlined_depth += levels;
  if (scope_.inlined_depth > kMaxNesting) {
    fail(syntax, fmt::format("code may nest at most {} deep, with the functions that it calls", kMaxNesting));
  }
}

void Checker::count_inlined(const Syntax& call, std::size_t size) {
  const bool was_within = inlined_ <= kMaxInlinedInBlock && context_.usage.inlined <= kMaxInlinedInScenario;
  if (!was_within && (failures_ > 0 || context_.usage.inlined > kMaxInlinedInScenario)) throw AlreadyReported{};
  inlined_ += size;
  context_.usage.inlined += size;
  if (inlined_ <= kMaxInlinedInBlock && context_.usage.inlined <= kMaxInlinedInScenario) return;
  fail(call, fmt::format("functions are written out at each call, and here they pass the limit of {} characters in one "
                         "block, or of {} in a scenario",
                         kMaxInlinedInBlock, kMaxInlinedInScenario));
}

const UserFunction* Checker::function_called_by(const Syntax& syntax) const {
  const auto number = syntax.form == Form::Call ? symbols_.functions.find(syntax.word) : std::nullopt;
  return number ? &symbols_.functions[*number] : nullptr;
}

const Checker::LocalVariable* Checker::bound_name(const Syntax& syntax) const {
  const auto local = syntax.form == Form::Name ? find_local(syntax.word) : std::nullopt;
  return local && locals_[*local].argument != nullptr ? &locals_[*local] : nullptr;
}

// The argument means what it meant at the call, so the locals declared since then are hidden from it.
void Checker::with_argument(const Syntax& syntax, FunctionRef<void(const Syntax&)> use) {
  const LocalVariable* bound = bound_name(syntax);
  if (bound == nullptr) {
    use(syntax);
    return;
  }
  const Syntax& argument = *bound->argument;
  count_inlined(syntax, argument.text.size());
  const Scope outer = scope_;
  deepen(syntax, argument.height);
  scope_.hidden_locals.emplace_back(bound->callers_locals, locals_.size());
  with_argument(argument, use);
  scope_ = outer;
}

}  // namespace npcsim::lang
