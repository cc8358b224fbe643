#include "load/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "core/text.hpp"
#include "load/toml_scan.hpp"
#include "program/scenario.hpp"

namespace npcsim::load {
namespace {

std::optional<int> version_in(const TomlValue& document, std::string_view key, int newest) {
  const TomlValue* version = document.find(key);
  if (version == nullptr) return std::nullopt;
  if (version->integer() < 1) version->refuse("1 or more");
  if (version->integer() > newest) {
    throw InputError(
        version->text.where,
        fmt::format("this file needs {0} {1}, but this npcsim knows only up to {0} {2}; use a newer release", key,
                    version->integer(), newest));
  }
  return static_cast<int>(version->integer());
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
    const std::optional<int> format = version_in(document, "format", program::kScenarioFormat);
    const std::optional<int> rules = version_in(document, "rules", program::kRulesVersion);
    values_ += count_values(document);
    seen_.insert(plain_path(file->path));
    open_.push_back(plain_path(file->path));
    if (const TomlValue* includes = document.find("include")) {
      for (const TomlValue& name : includes->one_or_many())
        sections_.complete &= attempt(errors_, [&] { include(name); });
    }
    open_.pop_back();
    // After the includes, so that the including file has the last word.
    sections_.format = format.value_or(sections_.format);
    sections_.rules = rules.value_or(sections_.rules);

    const std::initializer_list<std::string_view> keys{"format",  "rules",  "include", "tick",   "map",       "terrain",
                                                       "places",  "script", "params",  "enums",  "functions", "world",
                                                       "machine", "spawn",  "input",   "expect", "metrics"};
    if (!check_keys(document, keys, errors_)) note_unread(document, keys);
    for (const TomlValue& section : document.entries()) {
      sections_.complete &= attempt(errors_, [&] { add_section(section); });
    }
  }

 private:
  // Code can still be checked beside a misspelt key, unless that may have brought in machines, functions or places.
  void note_unread(const TomlValue& document, std::initializer_list<std::string_view> keys) {
    const std::vector<std::string> vital{"include", "script", "machine", "places", "map", "enums", "terrain"};
    for (const TomlValue& section : document.entries()) {
      if (std::ranges::count(keys, section.key.text) > 0) continue;
      if (!suggestion(section.key.text, vital).empty()) sections_.complete = false;
      for (const TomlValue& entry : section.items) sections_.unread_names.emplace_back(function_name(entry.key.text));
    }
  }

  static std::string_view function_name(std::string_view heading) {
    return heading.substr(0, heading.find_first_of("( "));
  }
  static std::string_view name_in(std::string_view section, const TomlValue& entry) {
    return section == "functions" ? function_name(entry.key.text) : entry.key.text;
  }

  // A file that two others include is read once.
  void include(const TomlValue& name) {
    const std::string path = plain_path(Files::path_of(name.string()));
    if (const auto start = std::find(open_.begin(), open_.end(), path); start != open_.end()) {
      std::string cycle;
      for (auto step = start; step != open_.end(); ++step) cycle += *step + " -> ";
      throw InputError(name.text.where, fmt::format("these files include each other in a cycle: {}{}", cycle, path));
    }
    included_[open_.back()].push_back(path);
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
    if (key == "params") add_replacing(section, sections_.params);
    if (key == "functions") add_replacing(section, sections_.functions);
    if (key == "enums") add_named(section, sections_.enums);
    if (key == "world") add_named(section, sections_.world);
    if (key == "places") add_named(section, sections_.places);
    if (key == "terrain") add_replacing(section, sections_.terrains);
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

  // An entry takes the place of one that its file includes. Any other repeat is an error.
  void add_replacing(const TomlValue& section, Sections::Entries& entries) {
    for (const TomlValue& entry : section.entries()) {
      const auto earlier = defined_.find({section.key.text, name_in(section.key.text, entry)});
      if (earlier != defined_.end() && includes(entry.key.where.file->path, earlier->second->key.where.file->path)) {
        std::ranges::replace(entries, std::exchange(earlier->second, &entry), &entry);
      } else if (claim(section.key.text, entry)) {
        entries.push_back(&entry);
      }
    }
  }

  // At any depth.
  bool includes(const std::string& outer, const std::string& inner) {
    std::vector<std::string> waiting{plain_path(outer)};
    std::set<std::string> reached;
    while (!waiting.empty()) {
      const std::string path = std::move(waiting.back());
      waiting.pop_back();
      for (const std::string& next : included_[path]) {
        if (reached.insert(next).second) waiting.push_back(next);
      }
    }
    return reached.contains(plain_path(inner));
  }

  static void add_rows(const TomlValue& section, Sections::Entries& rows) {
    if (section.kind != TomlKind::List)
      section.refuse(fmt::format("rows that each start with [[{}]]", section.key.text));
    for (const TomlValue& row : section.items) rows.push_back(&row);
  }

  bool claim(std::string_view section, const TomlValue& entry) {
    const auto [first, is_new] = defined_.try_emplace({section, name_in(section, entry)}, &entry);
    if (!is_new) {
      errors_.error(entry.key.where,
                    fmt::format("'{}{}{}' is defined twice; also at {}", section, section.empty() ? "" : ".",
                                name_in(section, entry), to_string(first->second->key.where)));
    }
    return is_new;
  }

  Files& files_;
  Sections& sections_;
  Diagnostics& errors_;
  std::vector<std::string> open_;
  std::set<std::string> seen_;
  std::map<std::string, std::vector<std::string>> included_;  // by the file that names them
  std::map<std::pair<std::string_view, std::string_view>, const TomlValue*> defined_;
  std::size_t values_ = 0;
};

}  // namespace

void gather_sections(const std::shared_ptr<const SourceFile>& file, Files& files, Sections& sections,
                     Diagnostics& errors) {
  Gatherer(files, sections, errors).add_file(file);
}

}  // namespace npcsim::load
