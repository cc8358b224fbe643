#include "load/scenario_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "fsm/table.hpp"
#include "load/machine_section.hpp"
#include "load/map_section.hpp"
#include "load/names.hpp"
#include "load/rows.hpp"
#include "load/sections.hpp"
#include "load/sheet.hpp"
#include "script/scripts.hpp"

namespace npcsim::load {
namespace {

class ScenarioReader {
 public:
  ScenarioReader(Files& files, program::Scenario& scenario, Diagnostics& errors)
      : files_(files), scenario_(scenario), errors_(errors), native_machines_(std::exchange(scenario.machines, {})) {}

  void read_toml(const std::shared_ptr<const SourceFile>& file) {
    gather_sections(file, files_, sections_, errors_);
    if (sections_.tick != nullptr) attempt(errors_, [&] { scenario_.tick = sections_.tick->expression(); });
    scenario_.params = read_definitions(sections_.params);
    scenario_.world = read_definitions(sections_.world);
    scenario_.metrics = read_definitions(sections_.metrics);
    read_machines();
    scenario_.spawns = read_each(sections_.spawns, read_spawn);
    scenario_.inputs = read_each(sections_.inputs, read_input);
    scenario_.expects = read_each(sections_.expects, read_expect);
    check_expect_names();
    if (sections_.machines.empty() && native_machines_.empty() && sections_.complete) {
      errors_.error({file}, "this scenario has no machine; add one as [machine.NAME]");
    }
  }

  void read_table_alone(const std::shared_ptr<const SourceFile>& file) {
    std::string name = normalise_name(scenario_.name);
    std::replace(name.begin(), name.end(), '.', '_');
    read_sheet(file, scenario_.machines.emplace_back(name, Location{file}), errors_);
    scenario_.settings.emplace_back();
    scenario_.spawns.push_back({.where = {file}, .machine = {name, {file}}});
  }

  bool finish(const Request& request) {
    scenario_.machines.insert(scenario_.machines.end(), native_machines_.begin(), native_machines_.end());
    scenario_.settings.resize(scenario_.machines.size());
    scenario_.map = read_map_section(sections_.map, sections_.places, request, files_, errors_);
    return sections_.complete && scenario_.map != nullptr && !scenario_.machines.empty();
  }

 private:
  struct MachineDraft {
    const TomlValue* section = nullptr;
    SheetAnswers answers;
    bool has_all_states = true;
  };

  // A machine's TOML may add to the states of its table or script, so those are read first.
  void read_machines() {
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
    drafts_[index].answers = read_sheet(files_.read(table->string()), scenario_.machines[index], errors_);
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
    script::attach_scripts(scenario_, std::move(scripts));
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

  template <class Row>
  std::vector<Row> read_each(const Sections::Entries& entries,
                             std::optional<Row> (*read)(const TomlValue&, Diagnostics&)) {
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
                   program::Scenario& scenario, Diagnostics& errors) {
  const std::string extension = extension_of(file->path);
  if (extension == ".map" || extension == ".tmx" || extension == ".tmj") {
    throw InputError({file}, "this is a map, not a scenario; give it to a scenario with --map");
  }
  scenario.name = scenario_name(file->path);
  scenario.where = {file};
  ScenarioReader reader(files, scenario, errors);
  if (extension == ".csv" || extension == ".tsv") {
    reader.read_table_alone(file);
  } else {
    reader.read_toml(file);
  }
  return reader.finish(request);
}

}  // namespace npcsim::load
