// Names that nothing reads, that scripts misspell, or that Lua hides.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text.hpp"
#include "inspect/findings.hpp"
#include "lang/builtins.hpp"
#include "program/lineage.hpp"

namespace npcsim::inspect {
namespace {

void warn_of_unknown_states(Findings& findings) {
  std::vector<std::string> paths;
  for (const fsm::StateRow& row : findings.program.table().states()) {
    if (row.parent != kNoState) paths.push_back(row.path);
  }
  std::ranges::sort(paths);
  for (const LuaLiteral& state : findings.scripts.states) {
    if (std::ranges::binary_search(paths, state.text)) continue;
    findings.warn(state.where, fmt::format("no machine has a state '{}'{}", state.text, suggestion(state.text, paths)));
  }
}

class UnusedNames {
 public:
  explicit UnusedNames(Findings& findings)
      : findings_(findings), program_(findings.program), symbols_(program_.symbols), usage_(program_.usage) {}

  void report() {
    report_functions();
    report_each("param", symbols_.params, [&](std::uint32_t param) {
      return usage_.params_read.contains(param) ||
             (symbols_.params[param].name == "sight" && findings_.scripts_mention("IsSeeEnemy"));
    });
    report_each("world variable", symbols_.world, [&](std::uint32_t variable) {
      // The classic calls use `catcher`.
      return usage_.world_read.contains(variable) ||
             (symbols_.world[variable].name == "catcher" && program_.scenario.has_scripts);
    });
    for (std::size_t machine = 0; machine < symbols_.vars.size(); ++machine) {
      report_each("variable", symbols_.vars[machine], [&](std::uint32_t number) {
        const lang::Symbol& variable = symbols_.vars[machine][number];
        return is_inherited(machine, variable) || is_read_in_family(machine, variable.name);
      });
    }
  }

 private:
  // An included file may be a library, of which each scenario uses a part.
  void report_functions() {
    for (const lang::UserFunction& function : symbols_.functions) {
      if (usage_.functions_called.contains(function.name)) continue;
      note_words(function.body);
      const Location& where = function.text->where;
      if (findings_.scripts_mention(function.name) || symbols_.externals.find(function.name)) continue;
      if (where.file != program_.scenario.where.file) continue;
      findings_.warn(where, fmt::format("the function '{}' is unused: nothing calls it, so its code is not checked",
                                        function.name));
    }
  }

  void note_words(const lang::Syntax& syntax) {
    idle_words_.insert(syntax.word);
    for (const lang::Syntax& part : syntax.parts) note_words(part);
  }

  void report_each(std::string_view kind, const lang::NamedList<lang::Symbol>& symbols,
                   FunctionRef<bool(std::uint32_t)> is_excused) {
    for (std::uint32_t number = 0; number < symbols.size(); ++number) {
      const lang::Symbol& symbol = symbols[number];
      if (is_excused(number) || findings_.scripts_mention(symbol.name) || idle_words_.contains(symbol.name)) continue;
      findings_.warn(symbol.where, fmt::format("the {} '{}' is unused: nothing reads it", kind, symbol.name));
    }
  }

  bool is_inherited(std::size_t machine, const lang::Symbol& variable) const {
    const std::optional<std::size_t> base = program::base_machine(program_, machine);
    if (!base) return false;
    const std::optional<std::uint32_t> number = symbols_.vars[*base].find(variable.name);
    return number && program::is_same_place(variable.where, symbols_.vars[*base][*number].where);
  }

  // What observes a machine's NPCs reads its heirs too, and an heir's code reads what it inherits.
  bool is_read_in_family(std::size_t machine, const std::string& name) const {
    const auto is_read_in = [&](std::size_t relative) {
      const std::optional<std::uint32_t> number = symbols_.vars[relative].find(name);
      return number && usage_.vars_read.contains({relative, lang::kFirstVarColumn + *number});
    };
    for (std::optional<std::size_t> base = machine; base; base = program::base_machine(program_, *base)) {
      if (is_read_in(*base)) return true;
    }
    return std::ranges::any_of(symbols_.heirs[symbols_.table.root(machine)],
                               [&](StateId heir) { return is_read_in(symbols_.table.state(heir).machine); });
  }

  Findings& findings_;
  const program::Program& program_;
  const lang::Symbols& symbols_;
  const lang::NameUsage& usage_;
  std::set<std::string_view> idle_words_;  // of the functions that nothing calls
};

void warn_of_names_hidden_in_lua(Findings& findings) {
  const auto check = [&](const lang::NamedList<lang::Symbol>& symbols, std::string_view kind, std::string_view owner) {
    for (const lang::Symbol& symbol : symbols) {
      if (!std::ranges::binary_search(lang::first_lua_globals(), symbol.name)) continue;
      if (!findings.scripts.bare_names.contains(symbol.name)) continue;
      findings.warn(without_inheritance(symbol.where),
                    fmt::format("in Lua, the built-in '{0}' hides this {1}; write {2}.{0} there, or rename it",
                                symbol.name, kind, owner));
    }
  };
  check(findings.program.symbols.params, "param", "params");
  for (const lang::NamedList<lang::Symbol>& vars : findings.program.symbols.vars) check(vars, "variable", "self");
}

}  // namespace

void warn_of_names(Findings& findings) {
  warn_of_unknown_states(findings);
  UnusedNames(findings).report();
  warn_of_names_hidden_in_lua(findings);
}

}  // namespace npcsim::inspect
