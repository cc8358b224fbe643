#include "lang/functions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "lang/builtins.hpp"

namespace npcsim::lang {
namespace {

UserFunction read_heading(const SourceText& heading) {
  const Syntax call = parse_expression(heading);
  const auto is_plain = [](const Syntax& part) { return part.form == Form::Name; };
  if (call.form != Form::Call || !std::ranges::all_of(call.parts, is_plain)) {
    throw InputError(heading.where, "a function's key has its name and parameters, as in \"loudness(source, level)\"");
  }
  UserFunction function{std::string(call.word)};
  for (const Syntax& part : call.parts) {
    if (std::ranges::count(function.parameters, part.word, &UserFunction::Input::name) > 0) {
      throw InputError(heading.locate(part.offset), fmt::format("two parameters are called '{}'", part.word));
    }
    function.parameters.push_back({std::string(part.word)});
  }
  return function;
}

// The kind of a call's argument, as far as it is not just a value. Users' functions hide built-in ones.
std::optional<Argument> kind_of(const Syntax& call, std::size_t at, const UserFunctions& functions) {
  if (const auto own = functions.find(call.word)) {
    const auto& parameters = functions[*own].parameters;
    return at < parameters.size() && parameters[at].is_name ? std::optional(Argument::Selector) : std::nullopt;
  }
  const Builtin* builtin = find_builtin(call.word);
  if (builtin == nullptr || at >= builtin->parameters.size()) return std::nullopt;
  return builtin->parameters.begin()[at].kind;
}

// Works out what each function does with its parameters, callees first.
class CallGraph {
 public:
  CallGraph(UserFunctions& functions, Diagnostics& errors)
      : functions_(functions), errors_(errors), done_(functions.size()) {}

  void study(std::uint32_t number) {
    if (done_[number]) return;
    UserFunction& function = functions_.edit(number);
    open_.push_back(function.name);
    try {
      if (function.is_sound) walk(function.body, function);
      if (function.body.form == Form::Where) mark_as_name(function.body, function);
    } catch (const InputError& failure) {
      errors_.add(failure);
      function.is_sound = false;
    }
    function.uses_it =
        function.is_sound && parameter_of(function, "it") == nullptr && mentions_it(function.body, functions_);
    open_.pop_back();
    done_[number] = true;
  }

 private:
  static UserFunction::Input* parameter_of(UserFunction& function, std::string_view name) {
    const auto found = std::ranges::find(function.parameters, name, &UserFunction::Input::name);
    return found == function.parameters.end() ? nullptr : &*found;
  }

  // Without recursion, since each call in a chain would add a whole body's depth.
  void walk(const Syntax& body, UserFunction& function) {
    for (std::vector<const Syntax*> waiting{&body}; !waiting.empty();) {
      const Syntax& syntax = *waiting.back();
      waiting.pop_back();
      for (const Syntax& part : syntax.parts) waiting.push_back(&part);
      if (syntax.form == Form::Call) study_call(syntax, function);
      if (UserFunction::Input* used = syntax.form == Form::Name ? parameter_of(function, syntax.word) : nullptr)
        ++used->uses;
      if (syntax.form != Form::Assign || syntax.parts[0].form != Form::Name) continue;
      if (UserFunction::Input* parameter = parameter_of(function, syntax.parts[0].word)) parameter->is_assigned = true;
    }
  }

  static void discount_ignored(const Syntax& call, const UserFunction& callee, UserFunction& caller) {
    for (std::size_t at = 0; at < std::min(call.parts.size(), callee.parameters.size()); ++at) {
      if (callee.parameters[at].uses > 0 || call.parts[at].form != Form::Name) continue;
      if (UserFunction::Input* parameter = parameter_of(caller, call.parts[at].word)) --parameter->uses;
    }
  }

  void study_call(const Syntax& call, UserFunction& caller) {
    if (const auto callee = functions_.find(call.word)) {
      if (const auto start = std::ranges::find(open_, call.word); start != open_.end()) {
        throw InputError(caller.text->locate(call.offset),
                         fmt::format("functions cannot call themselves: {} -> {}",
                                     fmt::join(start, open_.end(), " -> "), call.word));
      }
      if (open_.size() == kMaxCallDepth) {
        throw InputError(caller.text->locate(call.offset),
                         fmt::format("functions may call each other at most {} deep", kMaxCallDepth));
      }
      study(*callee);
      discount_ignored(call, functions_[*callee], caller);
    }
    for (std::size_t at = 0; at < call.parts.size(); ++at) {
      const std::optional<Argument> kind = kind_of(call, at, functions_);
      if (kind && Parameter{*kind}.is_name()) mark_as_name(call.parts[at], caller);
    }
  }

  // The parameter, if any, with which this selector or event starts.
  static void mark_as_name(const Syntax& name, UserFunction& function) {
    const Syntax* first = &name;
    while (first->form == Form::Where || first->form == Form::Member) first = first->parts.data();
    UserFunction::Input* parameter = first->form == Form::Name ? parameter_of(function, first->word) : nullptr;
    if (parameter != nullptr) parameter->is_name = true;
  }

  UserFunctions& functions_;
  Diagnostics& errors_;
  std::vector<bool> done_;
  std::vector<std::string> open_;
};

}  // namespace

UserFunctions define_functions(std::span<const FunctionText> written, Diagnostics& errors) {
  UserFunctions functions;
  for (const auto& [heading, body] : written) {
    std::optional<std::uint32_t> number;
    try {
      UserFunction function = read_heading(heading);
      if (functions.find(function.name)) {
        throw InputError(heading.where, fmt::format("the function '{}' is defined twice", function.name));
      }
      function.text = std::make_shared<const SourceText>(body);
      number = functions.add(std::move(function));
      functions.edit(*number).body = parse_function(*functions[*number].text);
    } catch (const InputError& failure) {
      if (number) functions.edit(*number).is_sound = false;
      errors.add(failure);
    }
  }
  CallGraph graph(functions, errors);
  for (std::uint32_t number = 0; number < functions.size(); ++number) graph.study(number);
  return functions;
}

bool mentions_it(const Syntax& syntax, const UserFunctions& functions) {
  if (syntax.form == Form::Name) return syntax.word == "it";
  if (syntax.form == Form::Where) return false;
  const auto callee = syntax.form == Form::Call ? functions.find(syntax.word) : std::nullopt;
  if (callee && functions[*callee].uses_it) return true;
  for (std::size_t at = 0; at < syntax.parts.size(); ++at) {
    const bool is_measure = syntax.form == Form::Call && kind_of(syntax, at, functions) == Argument::Measure;
    if (!is_measure && mentions_it(syntax.parts[at], functions)) return true;
  }
  return false;
}

}  // namespace npcsim::lang
