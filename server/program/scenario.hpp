// A scenario as a plain value: what the files say, with its code still text. `compile` checks it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "core/source.hpp"
#include "fsm/machine.hpp"
#include "nav/grid.hpp"

namespace npcsim::sim {
class Extension;
}

namespace npcsim::program {

inline constexpr int kScenarioFormat = 1;
inline constexpr int kRulesVersion = 1;

// Every value is the text of an expression: a loader writes TOML's 5, 1.5 and true as "5", "1.5" and "true".
struct Definition {
  SourceText name;
  SourceText value;
};

// A point is an area of one cell. `place("name")` is the centre of the middle cell.
struct Place {
  std::string name;
  CellBox cells;
};

struct Map {
  nav::Grid walls;
  std::vector<Place> places;
};

// What a machine has beside its states. Each value is worked out for each NPC as it spawns.
struct MachineSettings {
  std::vector<Definition> vars;
  SourceText speed;
  SourceText think_every;
};

struct Spawn {
  Location where;
  SourceText machine;
  SourceText count;
  SourceText state;
  SourceText action;
  std::optional<Cell> cell;
  SourceText place;  // without `cell` too, `place.where` says where `at` was written
};

struct Input {
  Location where;
  SourceText at;
  SourceText to;  // a selector or an id
  SourceText event;
  SourceText value;
};

enum class ExpectKind : std::uint8_t { Always, Never, Eventually };

struct Expect {
  Location where;
  std::string name;
  ExpectKind kind = ExpectKind::Always;
  SourceText condition;
  SourceText within;
  SourceText whenever;
  SourceText subjects;  // the key `for`
};

// Makes one worker's own host of the external functions.
using ExtensionFactory = std::function<std::unique_ptr<sim::Extension>()>;

struct Scenario {
  std::string name;
  Location where;
  SourceText tick;
  std::shared_ptr<const Map> map;
  std::vector<Definition> params;
  std::vector<Definition> overrides;  // of params, as `--set` gives them; the last of a name counts
  std::vector<Definition> world;
  std::vector<fsm::Machine> machines;
  std::vector<MachineSettings> settings;  // one for each machine
  std::vector<Spawn> spawns;
  std::vector<Input> inputs;
  std::vector<Expect> expects;
  std::vector<Definition> metrics;

  // Lua and native functions, by number. Code blocks call them by name; one without a name is a state's alone.
  std::vector<std::string> functions;
  ExtensionFactory make_extension;
  bool has_scripts = false;  // a script may read any variable of any NPC
  std::vector<std::shared_ptr<const SourceFile>> script_files;
  std::vector<std::string> script_output;  // what their top levels printed
};

}  // namespace npcsim::program
