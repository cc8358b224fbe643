// `npcsim init`: writes a scenario to start from.
#include <fmt/core.h>

#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "load/builtins.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

constexpr std::string_view kStarterScenario = R"toml(# Villagers stroll about, and rest when they are tired.
# Try `npcsim run` on this file, `npcsim check` after an edit, and `npcsim view` to watch it as you edit.
format = 1
rules = 2

# '.' is open and '#' is a wall. A map can also be a file of such rows, a Tiled or LDtk map, or a PNG.
[map]
rows = """
....................
....................
....######....##....
.........#....##....
.........#..........
....#....#..........
....#.........####..
....####.........#..
.................#..
....................
"""

# Names for cells, as [x, y] from the top left.
[places]
well = [7, 4]

# Constants that `--set villagers=50` can change.
[params]
villagers = 8

# A machine is a kind of NPC. Each NPC has its own copy of the vars.
[machine.villager]
initial = "strolling"
speed = 3
vars = { energy = 5 }

# A table inside a machine is a state. `think` runs ten times a second, and then `next` is tried.
[machine.villager.strolling]
color = "#4c9be8"
think = "if not moving() and wander(6) then energy -= 1 end"
next = { when = "energy <= 0", to = "going_to_rest" }

[machine.villager.going_to_rest]
color = "#e8b44c"
enter = 'go_to(place("well"))'
next = { when = "arrived()", to = "resting" }

[machine.villager.resting]
color = "#5cb870"
after = { delay = "3s", to = "strolling", do = "energy = 5" }

[[spawn]]
machine = "villager"
count = "villagers"

# Reported at the end of a run.
[metrics]
rests = "entered(villager.resting)"

# What `npcsim test` checks.
[[expect]]
name = "every villager gets a rest"
for = "villager"
eventually = "is(self, villager.resting)"
within = "40s"
)toml";

// By their names in the new folder.
std::vector<load::BuiltinFile> files_to_write(const std::string& builtin) {
  if (builtin.empty()) return {{load::kScenarioFileName, kStarterScenario}};
  const std::string folder = builtin + "/";
  std::vector<load::BuiltinFile> files;
  for (const load::BuiltinFile& file : load::builtin_files()) {
    if (file.path.starts_with(folder)) files.push_back({file.path.substr(folder.size()), file.bytes});
  }
  return files;
}

class InitCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Write a small scenario to edit, or a copy of a built-in one");
    usage.positional("DIR", folder_, "The folder for scenario.toml; it is made if need be, and nothing is overwritten");
    usage.choice("--from BUILTIN", builtin_, load::builtin_names(), "Copy this built-in scenario with its files");
    usage.example("npcsim init village", "Start a scenario of your own");
    usage.example("npcsim init my-tag --from tag", "Start from the game of tag");
  }

  Exit run() override {
    const std::vector<load::BuiltinFile> files = files_to_write(builtin_);
    std::error_code error;
    for (const load::BuiltinFile& file : files) {
      if (std::filesystem::exists(std::filesystem::symlink_status(path_of(file), error))) {
        throw InputError(fmt::format("'{}' exists already, and init overwrites nothing", path_of(file)));
      }
    }
    std::filesystem::create_directories(folder_, error);
    if (error) throw InputError(fmt::format("cannot make the folder '{}': {}", folder_, error.message()));

    // No file appears until all are written.
    std::deque<os::OutputFile> outputs;
    for (const load::BuiltinFile& file : files) {
      outputs.emplace_back(path_of(file)).write(file.bytes);
      outputs.back().flush();
    }
    for (os::OutputFile& output : outputs) output.commit();
    for (const load::BuiltinFile& file : files) os::standard_output().print("wrote {}\n", printable(path_of(file)));
    return Exit::Ok;
  }

 private:
  std::string path_of(const load::BuiltinFile& file) const {
    return (std::filesystem::path(folder_) / file.path).string();
  }

  std::string folder_;
  std::string builtin_;
};

}  // namespace

std::unique_ptr<Command> make_init_command() { return std::make_unique<InitCommand>(); }

}  // namespace npcsim::cli
