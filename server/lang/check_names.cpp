// Reading and assigning names. A local hides a variable, that a param, that a value of an enum, and that a built-in
// name.
#include <fmt/core.h>

#include <algorithm>

#include "core/text.hpp"
#include "lang/advice.hpp"
#include "lang/builtins.hpp"
#include "lang/checker.hpp"

namespace npcsim::lang {
namespace {

// Variables hold an NPC's id, since its handle lasts only while the code runs.
Node loaded(Node stored, const Syntax& syntax) {
  return stored.type == StaticType::Npc ? make_node(Op::ToNpc, StaticType::Npc, syntax, 0, std::move(stored)) : stored;
}

Node for_storing(Node value, const Syntax& syntax) {
  return value.type == StaticType::Npc ? make_node(Op::ToId, StaticType::Npc, syntax, 0, std::move(value)) : value;
}

void append(std::vector<std::string>& names, const NamedList<Symbol>& more) {
  for (const Symbol& symbol : more) names.push_back(symbol.name);
}

}  // namespace

Node Checker::name(const Syntax& syntax) {
  const std::string_view word = syntax.word;
  if (const auto number = find_local(word)) {
    const LocalVariable& local = locals_[*number];
    if (local.same_as) return *local.same_as;
    Node value = make_node(Op::Local, local.type, syntax, *number);
    value.enumeration = local.enumeration;
    if (local.argument != nullptr) with_argument(syntax, [&](const Syntax& argument) { value = expression(argument); });
    return value;
  }
  if (const auto machine = machine_of(scope_.subject);
      machine && scope_.stand_in && symbols_.vars[*machine].find(word)) {
    return variable_of(self(syntax), syntax).value_or(Node{});
  }
  if (auto variable = own_variable(syntax)) {
    context_.usage.vars_read.emplace(machine_of(scope_.subject).value_or(0),
                                     static_cast<std::uint32_t>(variable->immediate));
    return loaded(std::move(*variable), syntax);
  }
  if (const auto property = context_.properties == nullptr ? std::nullopt : context_.properties->find(word)) {
    return make_constant((*context_.properties)[*property].value, syntax);
  }
  if (const auto param = symbols_.params.find(word)) {
    context_.usage.params_read.insert(*param);
    return typed_like(symbols_.params[*param], make_constant(symbols_.params[*param].value, syntax));
  }
  if (context_.broken.contains(word)) throw AlreadyReported{};
  if (scope_.subject == kAnyState) {
    if (auto variable = variable_of(self(syntax), syntax)) return std::move(*variable);
  }
  if (auto value = enum_value(syntax)) return std::move(*value);
  if (word == "self") return self(syntax);
  if (word == "time") {
    need_world(syntax);
    return make_node(Op::Time, Duration, syntax);
  }
  if (word == "sender" || word == "value") {
    if (context_.mode != Mode::Act) fail(syntax, fmt::format("'{}' belongs to an event, and there is none here", word));
    return word == "sender" ? make_node(Op::Sender, Npc, syntax) : make_node(Op::EventValue, Number, syntax);
  }
  if (std::ranges::count(kFieldNames, word) > 0) {
    if (auto property = property_of(self(syntax), syntax)) return std::move(*property);
  }
  fail(syntax, fmt::format("unknown name '{}'{}", word, meant_by(word)));
}

// A name that is known as something else says more than a near spelling does.
std::string Checker::meant_by(std::string_view word) const {
  if (symbols_.world.find(word)) return fmt::format("; did you mean 'world.{}'?", word);
  if (symbols_.places.find(word)) return fmt::format("; did you mean 'place(\"{}\")'?", word);
  if (std::ranges::count(context_.later_vars, word) > 0)
    return "; it has no value yet, since speed and think_every are worked out first, and then the vars in order";
  if (word == "it") return "; it is the candidate only after 'where', and in the expression of least, sum and the like";
  if (scope_.stand_in && is_variable(word))
    return "; in an expression without 'it' all names are the candidate's, so write it.NAME for those";
  const Builtin* builtin = find_builtin(word);
  if (symbols_.functions.find(word) || (builtin != nullptr && builtin->parameters.size() == 0))
    return fmt::format("; did you mean '{}()'?", word);
  if (context_.mode != Mode::Constant && symbols_.find_selector(word, machine_of(scope_.subject))) {
    return fmt::format("; a machine or state is no value, but nearest({0}), count({0}) and is(self, {0}) are", word);
  }
  const std::string spelling = suggestion(word, names_in_scope());
  return spelling.empty() ? advice_on_name(word) : spelling;
}

Node Checker::member(const Syntax& syntax) {
  const Syntax& owner_syntax = syntax.parts[0];
  if (is_world(owner_syntax)) {
    Node variable = world_variable(syntax);
    context_.usage.world_read.insert(static_cast<std::uint32_t>(variable.immediate));
    return loaded(std::move(variable), syntax);
  }
  if (auto value = qualified_enum_value(syntax)) return std::move(*value);
  refuse_unknown_enum_value(syntax);
  Node owner = expression(owner_syntax);
  if ((owner.type == StaticType::Point || owner.type == Dynamic) && (syntax.word == "x" || syntax.word == "y")) {
    if (owner.type == Dynamic) owner = make_node(Op::UnwrapPlace, StaticType::Point, syntax, 0, std::move(owner));
    return fold(make_node(syntax.word == "x" ? Op::PointX : Op::PointY, Number, syntax, 0, std::move(owner)));
  }
  owner = convert(std::move(owner), Npc, owner_syntax);
  if (auto variable = variable_of(owner, syntax)) return std::move(*variable);
  if (auto property = property_of(owner, syntax)) return std::move(*property);
  if (context_.broken.contains(syntax.word)) throw AlreadyReported{};
  std::vector<std::string> known(kFieldNames.begin(), kFieldNames.end());
  for (const NamedList<Symbol>& vars : symbols_.vars) append(known, vars);
  const std::string spelling = suggestion(syntax.word, known);
  fail(syntax, fmt::format("no machine has a variable '{}'{}", syntax.word,
                           spelling.empty() ? advice_on_name(syntax.word) : spelling));
}

Node Checker::assignment(const Syntax& syntax) {
  const Syntax& target = syntax.parts[0];
  const std::string_view word = target.word;
  if (target.form == Form::Member) {
    if (is_world(target.parts[0])) return world_assignment(syntax);
    if (target.parts[0].text != "self") {
      fail(target, fmt::format("an NPC writes only itself; to change '{}', send an event", target.text));
    }
  } else if (const auto local = find_local(word)) {
    if (*local < scope_.first_own_local || locals_[*local].argument != nullptr) {
      fail(target, fmt::format("a function can read its caller's '{}', but not change it", word));
    }
    if (locals_[*local].is_counter) fail(target, fmt::format("'{}' counts the loop, and can only be read", word));
    Node value = assigned_value(syntax, name(target));
    locals_[*local].is_sure = false;
    return make_node(Op::SetLocal, Nothing, target, *local, std::move(value));
  }
  need_to_act(target, syntax.word);
  std::optional<Node> variable = own_variable(target);
  if (!variable) {
    variable = target.form == Form::Member ? member(target) : name(target);
    if (variable->op == Op::Constant && symbols_.params.find(word))
      fail(target, fmt::format("'{}' is a param, which code cannot change", word));
    if (variable->op == Op::Constant && variable->type == Enum && find_stored_field(word))
      fail(target, fmt::format("here '{0}' is a value of an enum; for the NPC's own, write self.{0}", word));
    if (const auto row = find_stored_field(word); row && variable->op != Op::Var && kStoredFields[*row].writable) {
      context_.usage.fields_set.emplace(machine_of(scope_.subject).value_or(0), *row);
      return make_node(Op::SetOptional, Nothing, target, *row, for_storing(assigned_value(syntax, *variable), syntax));
    }
    if (variable->op != Op::Var) fail(target, fmt::format("'{}' can only be read", word));
  }
  const std::int64_t column = variable->immediate;
  return make_node(Op::SetVar, Nothing, target, column, for_storing(assigned_value(syntax, *variable), syntax));
}

void Checker::need_to_act(const Syntax& syntax, std::string_view what) const {
  if (!scope_.in_filter && context_.mode == Mode::Act) return;
  fail(syntax, fmt::format("'{}' cannot be used {}: it would change the run", what,
                           scope_.in_filter && context_.mode == Mode::Act ? "after 'where', or on a candidate"
                                                                          : "in code that only observes"));
}

Node Checker::world_assignment(const Syntax& syntax) {
  need_to_act(syntax, syntax.word);
  const Node variable = world_variable(syntax.parts[0]);
  // `+=` queues only its amount, so that all NPCs' amounts add up.
  if (syntax.word == "*=" || syntax.word == "/=") {
    fail(syntax,
         fmt::format("many NPCs may write '{0}' in one tick, and only '+=' and '-=' add up; to let the last one "
                     "win, write {0} = {0} {1} ...",
                     syntax.parts[0].text, syntax.word[0]));
  }
  if (syntax.word != "=" && variable.type == StaticType::Point) {
    fail(syntax, "only a number or a duration of the world can be added to");
  }
  Node zero = make_node(Op::Constant, variable.type, syntax);
  zero.enumeration = variable.enumeration;
  Node value = assigned_value(syntax, std::move(zero));
  return make_node(syntax.word == "=" ? Op::SetWorld : Op::AddWorld, Nothing, syntax, variable.immediate,
                   for_storing(std::move(value), syntax));
}

Node Checker::assigned_value(const Syntax& syntax, Node current) {
  const StaticType type = current.type;
  const std::uint32_t enumeration = current.enumeration;
  Node value = expression(syntax.parts[1]);
  if (syntax.word != "=") {
    // Arithmetic would take the NPC for its place.
    if (type == Npc) fail(syntax, fmt::format("'{}' cannot take an NPC and {}", syntax.word, describe(value.type)));
    constexpr std::array kOperations{Op::Add, Op::Subtract, Op::Multiply, Op::Divide};
    value = arithmetic(kOperations.at(std::string_view("+-*/").find(syntax.word[0])), syntax, std::move(current),
                       std::move(value));
  }
  return type == Enum ? as_enum(std::move(value), enumeration, syntax.parts[1])
                      : convert(std::move(value), type, syntax.parts[1]);
}

std::optional<Node> Checker::own_variable(const Syntax& syntax) const {
  const auto machine = machine_of(scope_.subject);
  const auto number = machine ? symbols_.vars[*machine].find(syntax.word) : std::nullopt;
  if (!machine || !number) return std::nullopt;
  return typed_like(symbols_.vars[*machine][*number], make_node(Op::Var, Nothing, syntax, kFirstVarColumn + *number));
}

std::optional<Node> Checker::variable_of(const Node& npc, const Syntax& syntax) {
  const auto type_in = [&](std::size_t machine) {
    const auto number = symbols_.vars[machine].find(syntax.word);
    return number ? to_static(symbols_.vars[machine][*number].value.type) : Nothing;
  };
  const std::optional<std::size_t> likely = machine_of(npc);
  const StaticType likely_type = likely ? type_in(*likely) : Nothing;
  // An NPC that may be of another machine has that one's variable, rather than a field that came after release 1.0.
  constexpr auto kFirstFields =
      std::to_array<std::string_view>({"id", "x", "y", "here", "time_in_state", "controlled", "speed", "think_every"});
  const bool is_field = std::ranges::count(kFirstFields, syntax.word) > 0 ||
                        (is_sure(npc) && std::ranges::count(kFieldNames, syntax.word) > 0);
  if (likely && likely_type == Nothing && is_field) return std::nullopt;

  Node field = make_node(Op::Field, likely_type, syntax, 0, npc);
  const auto enum_in = [&](std::size_t machine) {
    return symbols_.vars[machine][symbols_.vars[machine].find(syntax.word).value_or(0)].enumeration;
  };
  if (likely_type != Nothing) field.enumeration = enum_in(*likely);
  field.name = syntax.word;
  field.columns.assign(symbols_.vars.size(), kNoColumn);
  for (std::size_t machine = 0; machine < symbols_.vars.size(); ++machine) {
    const auto number = symbols_.vars[machine].find(syntax.word);
    if (!number) continue;
    if (field.type == Nothing) {
      field.type = type_in(machine);
      field.enumeration = enum_in(machine);
    }
    if (field.type != type_in(machine) || field.enumeration != enum_in(machine)) {
      if (likely_type != Nothing) continue;
      fail(syntax, fmt::format("'{}' is {} in one machine and {} in another; rename one of them", syntax.word,
                               describe(field.type), describe(type_in(machine))));
    }
    field.columns[machine] = kFirstVarColumn + *number;
    context_.usage.vars_read.emplace(machine, field.columns[machine]);
    if (context_.mode == Mode::Act && npc.op != Op::Self) context_.usage.shared_columns.insert(field.columns[machine]);
  }
  if (field.type == Nothing) return std::nullopt;
  warn_if_lacking(npc, field, syntax);
  return loaded(std::move(field), syntax);
}

void Checker::warn_if_lacking(const Node& npc, const Node& field, const Syntax& syntax) const {
  const std::optional<StateId> selected = selected_by(npc);
  if (!is_sure(npc) || !machine_of(selected)) return;
  const auto has_it = [&](StateId state) { return field.columns[symbols_.table.state(state).machine] != kNoColumn; };
  if (has_it(*selected) || std::ranges::any_of(symbols_.heirs[*selected], has_it)) return;
  warn(syntax, fmt::format("the machine '{}' has no variable '{}', so reading it will stop the run",
                           symbols_.table.state(symbols_.table.root(*machine_of(selected))).full_name, syntax.word));
}

std::optional<Node> Checker::property_of(const Node& npc, const Syntax& syntax) {
  const auto share = [&](std::uint32_t column) {
    if (context_.mode == Mode::Act && npc.op != Op::Self) context_.usage.shared_columns.insert(column);
  };
  if (const ComputedField* field = find_computed_field(syntax.word)) {
    if (field->op == Op::TimeInState) share(kEnteredColumn);
    if (field->op == Op::Velocity) context_.usage.reads_velocity = true;
    // An observer, or another NPC, is in no one state's code, so it reads the innermost claim.
    const bool is_own = npc.op == Op::Self && context_.mode == Mode::Act;
    const StateId state =
        is_own || (field->op != Op::Claimed && is_sure(npc)) ? selected_by(npc).value_or(kAnyState) : kAnyState;
    const bool needs_state = field->op == Op::Claimed || field->op == Op::TimeInState;
    return make_node(field->op, to_static(field->type), syntax, needs_state ? state : 0, npc);
  }
  const std::optional<std::uint32_t> row = find_stored_field(syntax.word);
  if (!row) return std::nullopt;
  const StoredField& field = kStoredFields[*row];
  const StaticType type = to_static(field.type);
  if (*row == kFacingField)
    context_.usage.facings_read.insert(is_sure(npc) ? machine_of(npc).value_or(kAnyState) : kAnyState);
  if (field.column == kNoColumn) return loaded(make_node(Op::Optional, type, syntax, *row, npc), syntax);
  share(field.column);
  if (npc.op == Op::Self) return make_node(Op::Var, type, syntax, field.column);
  return make_node(Op::Column, type, syntax, field.column, npc);
}

Node Checker::world_variable(const Syntax& syntax) const {
  need_world(syntax);
  const auto number = symbols_.world.find(syntax.word);
  if (number) return typed_like(symbols_.world[*number], make_node(Op::World, Nothing, syntax, *number));
  if (context_.broken.contains(syntax.word)) throw AlreadyReported{};
  fail(syntax,
       fmt::format("[world] has no variable '{}'{}", syntax.word, suggestion(syntax.word, symbols_.world.names())));
}

std::optional<std::uint32_t> Checker::find_local(std::string_view name) const {
  for (auto local = static_cast<std::uint32_t>(locals_.size()); local-- > 0;) {
    const auto hides = [local](const auto& range) { return local >= range.first && local < range.second; };
    if (locals_[local].name != name || std::ranges::any_of(scope_.hidden_locals, hides)) continue;
    if (locals_[local].type == Nothing) throw AlreadyReported{};
    return local;
  }
  return std::nullopt;
}

bool Checker::is_variable(std::string_view name) const {
  const auto has_it = [&](const NamedList<Symbol>& symbols) { return symbols.find(name).has_value(); };
  return find_local(name) || has_it(symbols_.params) || std::ranges::any_of(symbols_.vars, has_it);
}

bool Checker::is_world(const Syntax& syntax) const {
  return syntax.form == Form::Name && syntax.word == "world" && !find_local("world") && !own_variable(syntax) &&
         !symbols_.params.find("world");
}

std::optional<std::size_t> Checker::machine_of(std::optional<StateId> selector) const {
  if (!selector || *selector == kAnyState) return std::nullopt;
  return symbols_.table.state(*selector).machine;
}

std::optional<std::size_t> Checker::machine_of(const Node& npc) const { return machine_of(selected_by(npc)); }

std::optional<StateId> Checker::selected_by(const Node& npc) const {
  if (npc.op == Op::Self) return scope_.subject;
  if (npc.op == Op::Local) return locals_[static_cast<std::size_t>(npc.immediate)].selected;
  if (npc.op == Op::Sequence && npc.type == Npc && npc.operands.back().op != Op::Local)
    return selected_by(npc.operands.back());
  const Builtin* builtin = find_builtin(npc.op);
  if (builtin == nullptr || builtin->result != Npc || !builtin->parameters.has(Argument::Selector)) return std::nullopt;
  return static_cast<StateId>(npc.immediate);
}

bool Checker::is_sure(const Node& npc) const {
  return npc.op != Op::Local || locals_[static_cast<std::size_t>(npc.immediate)].is_sure;
}

std::vector<std::string> Checker::names_in_scope() const {
  std::vector<std::string> known;
  known.reserve(locals_.size());
  for (const LocalVariable& local : locals_) known.emplace_back(local.name);
  if (const auto machine = machine_of(scope_.subject)) append(known, symbols_.vars[*machine]);
  append(known, symbols_.params);
  for (const auto& [value, enums] : symbols_.enums_of_name) known.push_back(value);
  if (scope_.subject) {
    known.insert(known.end(), kFieldNames.begin(), kFieldNames.end());
    known.insert(known.end(), {"self", "sender", "value"});
  }
  known.insert(known.end(), {"time", "true", "false", "nil"});
  return known;
}

void Checker::need_world(const Syntax& syntax) const {
  if (context_.mode != Mode::Constant) return;
  fail(syntax, fmt::format("this must be a constant, but '{}' is known only while the world runs", syntax.word));
}

Node Checker::self(const Syntax& syntax) const {
  need_world(syntax);
  if (!scope_.subject) {
    fail(syntax, fmt::format("'{}' needs an NPC, and there is none here; use `for`, or a total such as count or sum",
                             syntax.word));
  }
  return scope_.stand_in ? make_node(Op::Local, Npc, syntax, *scope_.stand_in) : make_node(Op::Self, Npc, syntax);
}

}  // namespace npcsim::lang
