// Reading and assigning names. A local hides a variable, that a param, and that a built-in name.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "lang/advice.hpp"
#include "lang/builtins.hpp"
#include "lang/checker.hpp"

namespace npcsim::lang {
namespace {

constexpr auto kProperties =
    std::to_array<std::string_view>({"id", "x", "y", "here", "speed", "think_every", "time_in_state", "controlled"});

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
  if (const auto local = find_local(word)) return make_node(Op::Local, locals_[*local].type, syntax, *local);
  if (auto variable = own_variable(syntax)) {
    context_.usage.vars_read.emplace(machine_of(subject_).value_or(0), static_cast<std::uint32_t>(variable->immediate));
    return loaded(std::move(*variable), syntax);
  }
  if (const auto param = symbols_.params.find(word)) {
    context_.usage.params_read.insert(*param);
    return make_constant(symbols_.params[*param].value, syntax);
  }
  if (context_.broken.contains(word)) throw AlreadyReported{};
  if (subject_ == kAnyState) {
    if (auto variable = variable_of(self(syntax), syntax)) return std::move(*variable);
  }
  if (word == "self") return self(syntax);
  if (word == "time") {
    need_world(syntax);
    return make_node(Op::Time, Duration, syntax);
  }
  if (word == "sender" || word == "value") {
    if (context_.mode != Mode::Act) fail(syntax, fmt::format("'{}' belongs to an event, and there is none here", word));
    return word == "sender" ? make_node(Op::Sender, Npc, syntax) : make_node(Op::EventValue, Number, syntax);
  }
  if (std::ranges::count(kProperties, word) > 0) {
    if (auto property = property_of(self(syntax), syntax)) return std::move(*property);
  }
  fail(syntax, fmt::format("unknown name '{}'{}", word, meant_by(word)));
}

// A name that is known as something else says more than a near spelling does.
std::string Checker::meant_by(std::string_view word) const {
  if (symbols_.world.find(word)) return fmt::format("; did you mean 'world.{}'?", word);
  if (symbols_.places.find(word)) return fmt::format("; did you mean 'place(\"{}\")'?", word);
  const auto* builtin = std::ranges::find(kBuiltins, word, &Builtin::name);
  if (builtin != kBuiltins.end() && builtin->arguments.empty()) return fmt::format("; did you mean '{}()'?", word);
  if (context_.mode != Mode::Constant && symbols_.find_selector(word, machine_of(subject_))) {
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
  Node owner = expression(owner_syntax);
  if ((owner.type == StaticType::Point || owner.type == Dynamic) && (syntax.word == "x" || syntax.word == "y")) {
    if (owner.type == Dynamic) owner = make_node(Op::UnwrapPlace, StaticType::Point, syntax, 0, std::move(owner));
    return fold(make_node(syntax.word == "x" ? Op::PointX : Op::PointY, Number, syntax, 0, std::move(owner)));
  }
  owner = convert(std::move(owner), Npc, owner_syntax);
  if (auto variable = variable_of(owner, syntax)) return std::move(*variable);
  if (auto property = property_of(owner, syntax)) return std::move(*property);
  if (context_.broken.contains(syntax.word)) throw AlreadyReported{};
  std::vector<std::string> known(kProperties.begin(), kProperties.end());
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
    return make_node(Op::SetLocal, Nothing, target, *local, assigned_value(syntax, name(target)));
  }
  std::optional<Node> variable = own_variable(target);
  if (!variable) {
    variable = target.form == Form::Member ? member(target) : name(target);
    if (variable->op == Op::Constant) fail(target, fmt::format("'{}' is a param, which code cannot change", word));
    if (variable->op != Op::Var) fail(target, fmt::format("'{}' can only be read", word));
  }
  const std::int64_t column = variable->immediate;
  return make_node(Op::SetVar, Nothing, target, column, for_storing(assigned_value(syntax, *variable), syntax));
}

Node Checker::world_assignment(const Syntax& syntax) {
  const Node variable = world_variable(syntax.parts[0]);
  // `+=` queues only its amount, so that all NPCs' amounts add up.
  Node value = assigned_value(syntax, make_node(Op::Constant, variable.type, syntax));
  return make_node(syntax.word == "=" ? Op::SetWorld : Op::AddWorld, Nothing, syntax, variable.immediate,
                   for_storing(std::move(value), syntax));
}

Node Checker::assigned_value(const Syntax& syntax, Node current) {
  const StaticType type = current.type;
  Node value = expression(syntax.parts[1]);
  if (syntax.word != "=") {
    value = arithmetic(syntax.word == "+=" ? Op::Add : Op::Subtract, syntax, std::move(current), std::move(value));
  }
  return convert(std::move(value), type, syntax.parts[1]);
}

std::optional<Node> Checker::own_variable(const Syntax& syntax) const {
  const auto machine = machine_of(subject_);
  const auto number = machine ? symbols_.vars[*machine].find(syntax.word) : std::nullopt;
  if (!machine || !number) return std::nullopt;
  const Type type = symbols_.vars[*machine][*number].value.type;
  return make_node(Op::Var, to_static(type), syntax, kFirstVarColumn + *number);
}

std::optional<Node> Checker::variable_of(const Node& npc, const Syntax& syntax) {
  const auto type_in = [&](std::size_t machine) {
    const auto number = symbols_.vars[machine].find(syntax.word);
    return number ? to_static(symbols_.vars[machine][*number].value.type) : Nothing;
  };
  const std::optional<std::size_t> likely = machine_of(npc);
  const StaticType likely_type = likely ? type_in(*likely) : Nothing;
  if (likely && likely_type == Nothing && std::ranges::count(kProperties, syntax.word) > 0) return std::nullopt;

  Node field = make_node(Op::Field, likely_type, syntax, 0, npc);
  field.name = syntax.word;
  field.columns.assign(symbols_.vars.size(), kNoColumn);
  for (std::size_t machine = 0; machine < symbols_.vars.size(); ++machine) {
    const auto number = symbols_.vars[machine].find(syntax.word);
    if (!number) continue;
    if (field.type == Nothing) field.type = type_in(machine);
    if (field.type != type_in(machine)) {
      if (likely_type != Nothing) continue;
      fail(syntax, fmt::format("'{}' is {} in one machine and {} in another; rename one of them", syntax.word,
                               describe(field.type), describe(type_in(machine))));
    }
    field.columns[machine] = kFirstVarColumn + *number;
    context_.usage.vars_read.emplace(machine, field.columns[machine]);
    if (context_.mode == Mode::Act && npc.op != Op::Self) context_.usage.shared_columns.insert(field.columns[machine]);
  }
  if (field.type == Nothing) return std::nullopt;
  return loaded(std::move(field), syntax);
}

std::optional<Node> Checker::property_of(const Node& npc, const Syntax& syntax) {
  const auto column = [&](std::uint32_t number, StaticType type) {
    if (npc.op == Op::Self) return make_node(Op::Var, type, syntax, number);
    if (context_.mode == Mode::Act) context_.usage.shared_columns.insert(number);
    return make_node(Op::Column, type, syntax, number, npc);
  };
  const auto here = [&] { return make_node(Op::PlaceOf, StaticType::Point, syntax, 0, npc); };
  const std::string_view word = syntax.word;
  if (word == "id") return make_node(Op::IdOf, Number, syntax, 0, npc);
  if (word == "x") return make_node(Op::PointX, Number, syntax, 0, here());
  if (word == "y") return make_node(Op::PointY, Number, syntax, 0, here());
  if (word == "here") return here();
  if (word == "speed") return column(kSpeedColumn, Number);
  if (word == "think_every") return column(kThinkEveryColumn, Duration);
  if (word == "controlled") return make_node(Op::Controlled, Boolean, syntax, 0, npc);
  if (word != "time_in_state") return std::nullopt;
  return make_node(Op::Subtract, Duration, syntax, 0, make_node(Op::Time, Duration, syntax),
                   column(kEnteredColumn, Duration));
}

Node Checker::world_variable(const Syntax& syntax) const {
  need_world(syntax);
  const auto number = symbols_.world.find(syntax.word);
  if (number) return make_node(Op::World, to_static(symbols_.world[*number].value.type), syntax, *number);
  if (context_.broken.contains(syntax.word)) throw AlreadyReported{};
  fail(syntax,
       fmt::format("[world] has no variable '{}'{}", syntax.word, suggestion(syntax.word, symbols_.world.names())));
}

std::optional<std::uint32_t> Checker::find_local(std::string_view name) const {
  for (auto local = static_cast<std::uint32_t>(locals_.size()); local-- > 0;) {
    if (locals_[local].name != name) continue;
    if (locals_[local].type == Nothing) throw AlreadyReported{};
    return local;
  }
  return std::nullopt;
}

bool Checker::is_world(const Syntax& syntax) const {
  return syntax.form == Form::Name && syntax.word == "world" && !find_local("world") && !own_variable(syntax) &&
         !symbols_.params.find("world");
}

std::optional<std::size_t> Checker::machine_of(std::optional<StateId> selector) const {
  if (!selector || *selector == kAnyState) return std::nullopt;
  return symbols_.table.state(*selector).machine;
}

std::optional<std::size_t> Checker::machine_of(const Node& npc) const {
  if (npc.op == Op::Self) return machine_of(subject_);
  if (npc.op == Op::Local) return locals_[static_cast<std::size_t>(npc.immediate)].machine;
  if (npc.op == Op::Nearest || npc.op == Op::NearestVisible) return machine_of(static_cast<StateId>(npc.immediate));
  return std::nullopt;
}

std::vector<std::string> Checker::names_in_scope() const {
  std::vector<std::string> known;
  known.reserve(locals_.size());
  for (const LocalVariable& local : locals_) known.emplace_back(local.name);
  if (const auto machine = machine_of(subject_)) append(known, symbols_.vars[*machine]);
  append(known, symbols_.params);
  if (subject_) {
    known.insert(known.end(), kProperties.begin(), kProperties.end());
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
  if (!subject_) {
    fail(syntax, fmt::format("'{}' needs an NPC, and there is none here; use `for`, or a total such as count or sum",
                             syntax.word));
  }
  return make_node(Op::Self, Npc, syntax);
}

}  // namespace npcsim::lang
