#include "inspect/warnings.hpp"

#include <fmt/core.h>

#include <set>

#include "inspect/findings.hpp"

namespace npcsim::inspect {
namespace {

// Inherited code is compiled again for each machine. What its first machine is warned of is not repeated.
void add_compilers_warnings(Findings& findings) {
  const auto spelling = [](const Location& where) { return to_string(where) + (where.via ? *where.via : ""); };
  std::set<std::string> places;
  for (const Diagnostic& found : findings.program.usage.warnings) places.insert(spelling(found.where));
  for (const Diagnostic& found : findings.program.usage.warnings) {
    const std::string original = spelling(without_inheritance(found.where));
    if (original == spelling(found.where) || !places.contains(original)) findings.warn(found.where, found.message);
  }
}

}  // namespace

void Findings::warn(const Location& where, std::string message) {
  if (where.via) message += fmt::format(" ({})", *where.via);
  warnings.push_back({where.file ? where : program.scenario.where, std::move(message), Severity::Warning});
}

Location without_inheritance(Location where) {
  if (!where.via) return where;
  const std::string calls = where.via->substr(0, where.via->find(", inherited by '"));
  where.via = calls.starts_with("inherited by '") ? nullptr : std::make_shared<const std::string>(calls);
  return where;
}

std::vector<Diagnostic> find_warnings(const program::Program& program) {
  Findings findings{program, scan_scripts(program.scenario), program.scenario.warnings};
  warn_of_dead_ends(findings);
  warn_of_idle_calls(findings);
  warn_of_names(findings);
  add_compilers_warnings(findings);
  sort_diagnostics(findings.warnings);
  return std::move(findings.warnings);
}

}  // namespace npcsim::inspect
