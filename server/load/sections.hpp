// The top-level keys of a scenario's file and of all that it includes, gathered into one.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "load/files.hpp"
#include "load/toml_value.hpp"

namespace npcsim::load {

inline constexpr std::size_t kMaxIncludeDepth = 32;

// An included file's entries come before those of the file that includes it.
struct Sections {
  using Entries = std::vector<const TomlValue*>;

  std::deque<TomlValue> documents;        // which the rest point into
  bool complete = true;                   // no file or section had to be left out
  std::vector<std::string> unread_names;  // under unknown keys
  int format = 1;
  int rules = 1;
  const TomlValue* tick = nullptr;
  const TomlValue* map = nullptr;
  Entries scripts;
  Entries params;
  Entries enums;
  Entries functions;
  Entries world;
  Entries places;
  Entries terrains;
  Entries machines;
  Entries metrics;
  Entries spawns;
  Entries inputs;
  Entries expects;
};

// Throws InputError if `file` is not TOML or needs a newer release.
void gather_sections(const std::shared_ptr<const SourceFile>& file, Files& files, Sections& sections,
                     Diagnostics& errors);

}  // namespace npcsim::load
