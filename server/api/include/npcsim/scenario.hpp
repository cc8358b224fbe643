// A loaded and checked scenario, with any machines and functions of the host program's.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <npcsim/description.hpp>
#include <npcsim/machine.hpp>
#include <npcsim/types.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace npcsim {

struct NativeCall {
  std::optional<NpcId> npc;  // the caller; none in a question about the whole world
  Tick tick = 0;
  std::span<const Datum> arguments;
  // One for each argument: text in quotes, or the name of an enum's value. Such an argument is nil in `arguments`.
  std::span<const std::optional<std::string>> names{};
  std::optional<std::string>* named_result = nullptr;

  // To give an enum's value: `return call.name("hauler");`
  Datum name(std::string text) const {
    if (named_result != nullptr) *named_result = std::move(text);
    return {};
  }
};

// A world calls it from all its threads, in no set order. An exception from it stops the run like any mistake.
using NativeFunction = std::function<Datum(const NativeCall&)>;

// Gives a file's bytes, or nothing if there is no such file. The path has forward slashes, and no "." or ".." that
// can be resolved.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

// A map as an array.
struct Grid {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> cells{};  // row by row, as indices into `terrains`
  std::vector<std::string>
      terrains{};  // "ground", "wall" or names from [terrain]; if empty, 0 is ground, all else wall
};

struct LoadOptions {
  std::map<std::string, std::string> params{};        // as `--set NAME=VALUE` gives them
  std::optional<std::string> map{};                   // a map file, in place of the scenario's own
  std::vector<Machine> machines{};                    // added to the scenario's own
  std::map<std::string, NativeFunction> functions{};  // by name; each replaces its namesake in [functions]
  FileReader read_file{};                             // supplies every file but the built-in ones, in place of the disk
  std::optional<Grid> grid{};                         // in place of the scenario's map
  std::optional<int> rules{};                         // as `--rules`
  std::vector<std::string> walls{};                   // as `--walls`
  std::optional<std::string> level{};                 // as `--level`
};

// It never changes, so copies are cheap, and any number of worlds and threads may share one.
class Scenario {
 public:
  // A built-in's name, or the path of a .toml or .csv file. Throws an Error that lists all that is wrong.
  static Scenario load(const std::string& name_or_path, const LoadOptions& options = {});
  // The text of a .toml file. The paths in it start from the working folder.
  static Scenario parse(std::string_view text, const LoadOptions& options = {});
  // The same, as if the file lay at `path`.
  static Scenario parse_as(const std::string& path, std::string_view text, const LoadOptions& options = {});

  Scenario(const Scenario&) = default;
  Scenario& operator=(const Scenario&) = default;
  ~Scenario() = default;

  Description describe() const;
  std::chrono::microseconds tick_length() const;
  // A state's name starts with its machine's: "tag.catcher.wait". A machine is a state too.
  StateId state(std::string_view name) const;
  const std::string& state_name(StateId state) const;
  // Whether `inner` is `outer` or lies inside it.
  bool holds(StateId outer, StateId inner) const;
  // Of one of [enums], or of "terrain", in written order.
  std::vector<std::string> enum_values(std::string_view name) const;
  // Doubtful readings of the map and of tables, each as "file:line:column: message".
  std::vector<std::string> warnings() const;

 private:
  friend class World;
  struct Parts;
  explicit Scenario(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}
  Scenario(const std::string& path, std::optional<std::string_view> text, const LoadOptions& options);
  std::shared_ptr<const Parts> parts_;
};

}  // namespace npcsim
