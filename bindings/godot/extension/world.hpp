// What an NpcWorld holds, and the table of its methods.
#pragma once

#include <npcsim.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "loading.hpp"
#include "poses.hpp"
#include "variant.hpp"

namespace npcsim::godot {

class World {
 public:
  // These leave it as it was if they fail.
  void open(const std::string& path, const Variant& options);
  void reload(const std::string& path, const Variant& options);
  void close();

  bool is_open() const { return handle_ != nullptr; }
  npcsim_world* handle() const;
  const npcsim_npcs& npcs() const;
  const npcsim_events& events() const;
  const npcsim_description& description();
  // Its poses as of this tick. Once asked for, they are kept up at every step.
  const Poses& poses();

  void step();
  // After anything but a step that advances the world.
  void changed();

  bool listening = false;  // a viewer may then change the rules in any step

 private:
  void track();

  std::unique_ptr<Loaded> loaded_;
  WorldHandle handle_;
  ScenarioHandle rules_;  // those in force, once asked for
  Poses poses_;
  bool tracking_ = false;
};

struct Parameter {
  const char* name;
  Type type;
  std::optional<Variant> otherwise;
};

// If `run` throws, the script gets false, -1, null or an empty value. If it gives null for kBool, the script gets true.
struct Method {
  using Arguments = std::span<const Variant>;

  const char* name;
  Type result;
  std::vector<Parameter> parameters;
  Variant (*run)(World& world, Arguments arguments);
};

void add_running_methods(std::vector<Method>& methods);
void add_reading_methods(std::vector<Method>& methods);
void add_command_methods(std::vector<Method>& methods);
void add_drawing_methods(std::vector<Method>& methods);

}  // namespace npcsim::godot
