#include "inspect/warnings.hpp"

#include <fmt/core.h>

#include <set>

#include "inspect/findings.hpp"

namespace npcsim::inspect {
namespace {

// Without any [[spawn]], a game brings the NPCs, and there may be any number.
bool may_have_crowd(const Findings& findings) {
  constexpr std::uint64_t kMostInNoCrowd = 100;
  std::uint64_t npcs = 0;
  for (const program::SpawnRule& spawn : findings.program.spawns) npcs += spawn.count;
  return npcs == 0 || npcs > kMostInNoCrowd || !findings.program.usage.spawned.empty() ||
         findings.scripts_mention("spawn");
}

// Inherited code is compiled again for each machine. What its first machine is warned of is not repeated.
void add_compilers_warnings(Findings& findings, const std::vector<Diagnostic>& warnings) {
  const auto spelling = [](const Location& where) { return to_string(where) + (where.via ? *where.via : ""); };
  std::set<std::string> places;
  for (const Diagnostic& found : warnings) places.insert(spelling(found.where));
  for (const Diagnostic& found : warnings) {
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
  warn_of_stale_reads(findings);
  add_compilers_warnings(findings, program.usage.warnings);
  if (may_have_crowd(findings)) add_compilers_warnings(findings, program.usage.warnings_for_crowds);
  sort_diagnostics(findings.warnings);
  return std::move(findings.warnings);
}

}  // namespace npcsim::inspect
