// Files in, a Scenario out. Code stays text here: `program::compile` checks it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "program/scenario.hpp"

namespace npcsim::load {

class MapMemory;

using Settings = std::vector<std::pair<std::string, std::string>>;

struct Request {
  std::string scenario;  // a built-in's name, a .toml or .csv file, or a folder with a scenario.toml
  Settings settings;     // --set
  std::optional<std::string> map;
  std::optional<std::string> layer;
  std::vector<std::string> walls;
  std::optional<std::string> level;
  std::optional<int> rules;
  std::string name = {};  // the scenario's; if empty, its path tells
  friend bool operator==(const Request&, const Request&) = default;
};

// All that is needed to load a scenario again: the bytes of every file read, a built-in's too, by path.
struct Bundle {
  Request request;
  std::map<std::string, std::string> files;
  friend bool operator==(const Bundle&, const Bundle&) = default;
};

struct NativeMachine {
  fsm::Machine machine;
  program::MachineSettings settings;
};

// What the host program adds to a scenario.
struct Natives {
  std::vector<std::string> names;  // of its functions, which come first in `Scenario::functions`
  program::ExtensionFactory make_extension;
  std::vector<NativeMachine> machines;  // they come after the files' own
};

// Gives a file's bytes, or nothing if there is no such file.
using FileSource = std::function<std::optional<std::string>(const std::string& path)>;

struct Loaded {
  Bundle bundle;
  program::Scenario scenario;
};

// These four throw an InputError that holds every error found.
Loaded load_request(const Request& request, const Natives& natives = {});
// Never touches the disk.
Loaded load_bundle(Bundle bundle, const Natives& natives = {}, MapMemory* memory = nullptr);
// `text` stands in for the file `request.scenario`; the files that it names are read from the disk.
Loaded load_text(std::string_view text, const Request& request = {"scenario.toml"}, const Natives& natives = {});
// The files that `start` lacks come from `source`, or without one from the disk.
Loaded load_rest(Bundle start, const Natives& natives, const FileSource& source);

struct Attempt {
  Loaded loaded;                        // with errors, as much as could be read
  std::vector<Diagnostic> errors;       // in the order of their files and lines
  bool can_compile = false;             // enough was read for `program::compile`'s errors to be worth showing
  std::vector<std::string> disk_paths;  // every file read or looked for
};

// Like `load_request`, but bad input does not throw.
Attempt try_load(const Request& request, const Natives& natives = {}, MapMemory* memory = nullptr);

// The same scenario with these settings in place of its own. It reads nothing, and shares the map.
program::Scenario with_settings(program::Scenario scenario, const Settings& settings);

}  // namespace npcsim::load
