#include "load/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "load/toml_scan.hpp"
#include "program/scenario.hpp"

namespace npcsim::load {
namespace {

void check_version(const TomlValue& document, std::string_view key, int newest) {
  const TomlValue* version = document.find(key);
  if (version == nullptr) return;
  if (version->integer() < 1) version->refuse("1 or more");
  if (version->integer() > newest) {
    throw InputError(
        version->text.where,
        fmt::format("this file needs {0} {1}, but this npcsim knows only up to {0} {2}; use a newer release", key,
                    version->integer(), newest));
  }
}

std::size_t count_values(const TomlValue& value) {
  std::size_t count = 1;
  for (const TomlValue& item : value.items) count += count_values(item);
  return count;
}

class Gatherer {
 public:
  Gatherer(Files& files, Sections& sections, Diagnostics& errors)
      : files_(files), sections_(sections), errors_(errors) {}

  void add_file(const std::shared_ptr<const SourceFile>& file) {
    const TomlValue& document = sections_.documents.emplace_back(parse_toml(file));
    check_version(document, "format", program::kScenarioFormat);
    check_version(document, "rules", program::kRulesVersion);
    values_ += count_values(document);
    seen_.insert(plain_path(file->path));
    open_.push_back(plain_path(file->path));
    if (const TomlValue* includes = document.find("include")) {
      for (const TomlValue& name : includes->one_or_many())
        sections_.complete &= attempt(errors_, [&] { include(name); });
    }
    open_.pop_back();

    sections_.complete &= check_keys(document,
                                     {"format", "rules", "include", "tick", "map", "places", "script", "params",
                                      "world", "machine", "spawn", "input", "expect", "metrics"},
                                     errors_);
    for (const TomlValue& section : document.entries()) {
      sections_.complete &= attempt(errors_, [&] { add_section(section); });
    }
  }

 private:
  // A file that two others include is read once.
  void include(const TomlValue& name) {
    const std::string path = plain_path(Files::path_of(name.string()));
    if (const auto start = std::find(open_.begin(), open_.end(), path); start != open_.end()) {
      std::string cycle;
      for (auto step = start; step != open_.end(); ++step) cycle += *step + " -> ";
      throw InputError(name.text.where, fmt::format("these files include each other in a cycle: {}{}", cycle, path));
    }
    if (seen_.contains(path)) return;
    if (open_.size() > kMaxIncludeDepth) {
      throw InputError(name.text.where, fmt::format("includes nest past the limit of {}", kMaxIncludeDepth));
    }
    if (values_ > kMaxTomlValues) {
      throw InputError(name.text.where,
                       fmt::format("the files so far hold more than the limit of {} keys and values", kMaxTomlValues));
    }
    add_file(files_.read(name.string()));
  }

  void add_section(const TomlValue& section) {
    const std::string& key = section.key.text;
    if (key == "tick" && claim("", section)) sections_.tick = &section;
    if (key == "map" && claim("", section)) sections_.map = &section;
    if (key == "script") sections_.scripts.push_back(&section);
    if (key == "params") add_named(section, sections_.params);
    if (key == "world") add_named(section, sections_.world);
    if (key == "places") add_named(section, sections_.places);
    if (key == "machine") add_named(section, sections_.machines);
    if (key == "metrics") add_named(section, sections_.metrics);
    if (key == "spawn") add_rows(section, sections_.spawns);
    if (key == "input") add_rows(section, sections_.inputs);
    if (key == "expect") add_rows(section, sections_.expects);
  }

  void add_named(const TomlValue& section, Sections::Entries& entries) {
    for (const TomlValue& entry : section.entries()) {
      if (claim(section.key.text, entry)) entries.push_back(&entry);
    }
  }

  static void add_rows(const TomlValue& section, Sections::Entries& rows) {
    if (section.kind != TomlKind::List)
      section.refuse(fmt::format("rows that each start with [[{}]]", section.key.text));
    for (const TomlValue& row : section.items) rows.push_back(&row);
  }

  bool claim(std::string_view section, const TomlValue& entry) {
    const auto [first, is_new] = defined_.try_emplace({section, entry.key.text}, &entry);
    if (!is_new) {
      errors_.error(entry.key.where,
                    fmt::format("'{}{}{}' is defined twice; also at {}", section, section.empty() ? "" : ".",
                                entry.key.text, to_string(first->second->key.where)));
    }
    return is_new;
  }

  Files& files_;
  Sections& sections_;
  Diagnostics& errors_;
  std::vector<std::string> open_;
  std::set<std::string> seen_;
  std::map<std::pair<std::string_view, std::string_view>, const TomlValue*> defined_;
  std::size_t values_ = 0;
};

}  // namespace

void gather_sections(const std::shared_ptr<const SourceFile>& file, Files& files, Sections& sections,
                     Diagnostics& errors) {
  Gatherer(files, sections, errors).add_file(file);
}

}  // namespace npcsim::load
