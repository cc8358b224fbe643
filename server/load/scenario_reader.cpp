#include "load/scenario_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "fsm/table.hpp"
#include "load/foreign_charts.hpp"
#include "load/inheritance.hpp"
#include "load/machine_section.hpp"
#include "load/map_memory.hpp"
#include "load/map_section.hpp"
#include "load/names.hpp"
#include "load/rows.hpp"
#include "load/sections.hpp"
#include "load/sheet.hpp"
#include "load/terrain_section.hpp"
#include "script/scripts.hpp"

namespace npcsim::load {
namespace {

class ScenarioReader {
 public:
  ScenarioReader(Files& files, program::Scenario& scenario, Diagnostics& errors)
      : files_(files), scenario_(scenario), errors_(errors), native_machines_(std::exchange(scenario.machines, {})) {}

  void read_toml(const std::shared_ptr<const SourceFile>& file) {
    gather_sections(file, files_, sections_, errors_);
    scenario_.format = sections_.format;
    scenario_.rules = sections_.rules;
    if (sections_.tick != nullptr) attempt(errors_, [&] { scenario_.tick = sections_.tick->expression(); });
    scenario_.params = read_definitions(sections_.params);
    scenario_.unread_names = sections_.unread_names;
    scenario_.code_functions = read_definitions(sections_.functions);
    for (const TomlValue* entry : sections_.enums) sections_.complete &= attempt(errors_, [&] { read_enum(*entry); });
    scenario_.world = read_definitions(sections_.world);
    scenario_.metrics = read_definitions(sections_.metrics);
    read_machines();
    scenario_.spawns = read_each<program::Spawn>(
        sections_.spawns, [&](const TomlValue& row, Diagnostics& errors) { return read_spawn(row, files_, errors); });
    scenario_.inputs = read_each<program::Input>(sections_.inputs, read_input);
    scenario_.expects = read_each<program::Expect>(sections_.expects, read_expect);
    check_expect_names();
    if (sections_.machines.empty() && native_machines_.empty() && sections_.complete) {
      errors_.error({file}, "this scenario has no machine; add one as [machine.NAME]");
    }
  }

  void read_table_alone(const std::shared_ptr<const SourceFile>& file) {
    std::string name = normalise_name(scenario_.name);
    std::replace(name.begin(), name.end(), '.', '_');
    read_sheet(file, scenario_.machines.emplace_back(name, Location{file}), errors_, scenario_.warnings);
    scenario_.settings.emplace_back();
    scenario_.spawns.push_back({.where = {file}, .machine = {name, {file}}});
  }

  bool finish(const Request& request, MapMemory* memory) {
    scenario_.machines.insert(scenario_.machines.end(), native_machines_.begin(), native_machines_.end());
    scenario_.settings.resize(scenario_.machines.size());
    scenario_.rules = request.rules.value_or(scenario_.rules);
    if (memory != nullptr) {
      memory->read_map(sections_, request, files_, scenario_, errors_);
    } else {
      read_map_section(sections_, request, files_, scenario_, errors_);
    }
    scenario_.lacks_map = scenario_.map == nullptr;
    if (scenario_.lacks_map) {
      Diagnostics reported_already;
      scenario_.map = std::make_shared<program::Map>(
          program::Map{.walls = nav::Grid(1, 1), .terrains = read_terrains(sections_.terrains, reported_already)});
    }
    for (program::MachineSettings& settings : scenario_.settings) {
      if (!settings.terrain_changes.empty())
        settings.terrain = changed_traits(scenario_.map->terrains, settings.terrain_changes, errors_);
    }
    return sections_.complete && !scenario_.machines.empty();
  }

 private:
  struct MachineDraft {
    const TomlValue* section = nullptr;
    SheetAnswers answers;
    bool has_all_states = true;
  };

  // A machine's TOML may add to the states of its table or script, so those are read first.
  void read_machines() {
    write_out_inheritance(sections_, errors_);
    for (const TomlValue* section : sections_.machines) {
      sections_.complete &= attempt(errors_, [&] { add_machine(*section); });
    }
    for (std::size_t index = 0; index < drafts_.size(); ++index) {
      drafts_[index].has_all_states = attempt(errors_, [&] { read_table(index); });
      check_size(scenario_.machines[index], drafts_[index].answers.size());
    }
    const bool scripts_loaded = attempt(errors_, [&] { read_scripts(); });
    sections_.complete &= scripts_loaded;
    for (std::size_t index = 0; index < drafts_.size(); ++index) {
      const MachineDraft& draft = drafts_[index];
      sections_.complete &= draft.has_all_states;
      if (!draft.has_all_states || (!scripts_loaded && draft.section->find("script") != nullptr)) continue;
      scenario_.settings[index] =
          read_machine_section(*draft.section, scenario_.machines[index], draft.answers, errors_);
    }
  }

  void read_enum(const TomlValue& entry) {
    if (entry.kind != TomlKind::List || entry.items.empty())
      entry.refuse("a list of names, such as [\"farmer\", \"hauler\"]");
    program::EnumDefinition& definition = scenario_.enums.emplace_back(program::EnumDefinition{entry.key});
    for (const TomlValue& value : entry.items) definition.values.push_back(value.string());
  }

  void add_machine(const TomlValue& section) {
    const SourceText& name = section.key;
    if (section.kind != TomlKind::Table) {
      throw InputError(name.where, fmt::format("'{}' is not a machine: each is a table of its own, [machine.NAME], "
                                               "and never an inline one",
                                               name.text));
    }
    if (name.text.find('.') != std::string::npos) throw InputError(name.where, "a machine's name cannot have a dot");
    scenario_.machines.emplace_back(name.text, name.where);
    scenario_.settings.emplace_back();
    drafts_.push_back({&section});
  }

  void read_table(std::size_t index) {
    const TomlValue* table = drafts_[index].section->find("table");
    if (table == nullptr) return;
    drafts_[index].answers =
        read_sheet(files_.read(table->string()), scenario_.machines[index], errors_, scenario_.warnings);
  }

  void read_scripts() {
    std::vector<script::Script> scripts;
    for (const TomlValue* path : sections_.scripts) {
      // A scenario and one that it includes may name the same script.
      const auto file = files_.read(path->string());
      const auto is_same = [&](const script::Script& earlier) { return earlier.file->path == file->path; };
      if (std::ranges::none_of(scripts, is_same)) scripts.push_back({file});
    }
    for (std::size_t index = 0; index < drafts_.size(); ++index) {
      const TomlValue* path = drafts_[index].section->find("script");
      if (path != nullptr) scripts.push_back({files_.read(path->string()), index});
    }
    const auto natives = std::ssize(scenario_.functions);
    script::attach_scripts(scenario_, std::move(scripts));
    // A native function replaces its namesake, but a script's is most likely a slip.
    for (const auto& [heading, body] : scenario_.code_functions) {
      const std::string name = heading.text.substr(0, heading.text.find_first_of("( "));
      if (name.empty() || std::count(scenario_.functions.begin() + natives, scenario_.functions.end(), name) == 0)
        continue;
      errors_.error(heading.where, fmt::format("the function '{}' is defined twice: here, and in Lua", name));
    }
  }

  // Many machines may name one table, so the size of the files alone does not bound this.
  void check_size(const fsm::Machine& machine, std::size_t rows) {
    table_rows_ += rows;
    states_ += machine.states().size();
    if (table_rows_ > kMaxTableRowsInAll || states_ > fsm::Table::kMaxStates) {
      throw InputError(machine.state(fsm::kRoot).where,
                       fmt::format("the machines pass the limit of {} states or of {} table rows",
                                   fsm::Table::kMaxStates, kMaxTableRowsInAll));
    }
  }

  std::vector<program::Definition> read_definitions(const Sections::Entries& entries) {
    std::vector<program::Definition> definitions;
    definitions.reserve(entries.size());
    for (const TomlValue* entry : entries) definitions.push_back(read_definition(*entry, errors_));
    return definitions;
  }

  template <class Row, class Reader>
  std::vector<Row> read_each(const Sections::Entries& entries, const Reader& read) {
    std::vector<Row> rows;
    for (const TomlValue* entry : entries) {
      if (std::optional<Row> row = read(*entry, errors_)) rows.push_back(std::move(*row));
    }
    return rows;
  }

  void check_expect_names() {
    std::map<std::string_view, const program::Expect*> named;
    for (const program::Expect& expect : scenario_.expects) {
      const auto [first, is_new] = named.try_emplace(expect.name, &expect);
      if (is_new) continue;
      errors_.error(expect.where, fmt::format("the expectation '{}' is defined twice; also at {}", expect.name,
                                              to_string(first->second->where)));
    }
  }

  Files& files_;
  program::Scenario& scenario_;
  Diagnostics& errors_;
  std::vector<fsm::Machine> native_machines_;
  Sections sections_;
  std::vector<MachineDraft> drafts_;  // one for each machine
  std::size_t table_rows_ = 0;
  std::size_t states_ = 0;
};

}  // namespace

bool read_scenario(const std::shared_ptr<const SourceFile>& file, const Request& request, Files& files,
                   program::Scenario& scenario, Diagnostics& errors, MapMemory* memory) {
  refuse_foreign_chart(file);
  const std::string extension = extension_of(file->path);
  if (extension == ".map" || extension == ".tmx" || extension == ".tmj" || extension == ".ldtk") {
    throw InputError({file}, "this is a map, not a scenario; give it to a scenario with --map");
  }
  if (request.rules && (*request.rules < 1 || *request.rules > program::kRulesVersion)) {
    throw InputError(fmt::format("rules {} are asked for, but this npcsim knows only rules 1 to {}", *request.rules,
                                 program::kRulesVersion));
  }
  scenario.name = request.name.empty() ? scenario_name(file->path) : request.name;
  scenario.where = {file};
  ScenarioReader reader(files, scenario, errors);
  if (extension == ".csv" || extension == ".tsv") {
    reader.read_table_alone(file);
  } else {
    reader.read_toml(file);
  }
  return reader.finish(request, memory);
}

}  // namespace npcsim::load
