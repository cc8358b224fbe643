#include "lang/entry_call.hpp"

#include <fmt/core.h>

#include <utility>

namespace npcsim::lang {
namespace {

// Throws InputError.
Code compile_call_text(const Context& context, NameUsage& usage, const UserFunction& entry, const std::string& text) {
  Diagnostics errors;
  const Context own{context.symbols, usage, errors, context.broken, context.mode, context.subject, nullptr, entry.name};
  Code code = compile_block(own, {text, entry.text->where});
  errors.throw_if_any();
  if (code.empty()) throw InputError("its body has an error");
  return code;
}

}  // namespace

EntryCall compile_entry_call(const Context& context, const UserFunction& entry) {
  EntryCall call{entry.name, entry.parameters.size()};
  std::string arguments;
  for (std::size_t number = 0; number < entry.parameters.size(); ++number) {
    if (entry.parameters[number].is_name) {
      call.error = fmt::format(
          "its parameter '{}' stands for a selector, an event or another name, which only a code "
          "block can give",
          entry.parameters[number].name);
      return call;
    }
    arguments += fmt::format("{}{}({})", number > 0 ? ", " : "", kArgumentFunctionName, number);
  }
  const std::string plain = fmt::format("{}({})", entry.name, arguments);
  // An entry that gives nothing compiles only as the second. If neither does, the first's error is the real one.
  for (const std::string& text : {fmt::format("{}({})", kResultFunctionName, plain), plain}) {
    try {
      NameUsage trial;
      compile_call_text(context, trial, entry, text);
      const std::size_t inlined = std::exchange(context.usage.inlined, 0);
      call.code = compile_call_text(context, context.usage, entry, text);
      context.usage.inlined = inlined;
      call.error.clear();
      break;
    } catch (const InputError& error) {
      if (call.error.empty()) call.error = error.diagnostics().front().message;
    }
  }
  return call;
}

}  // namespace npcsim::lang
