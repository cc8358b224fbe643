#include "loading.hpp"

#include <limits>
#include <vector>

#include "values.hpp"

namespace npcsim::godot {
namespace {

constexpr std::int64_t kOpenHash = 1247358404;
constexpr std::int64_t kReadMode = 1;
constexpr std::int64_t kLargestInt32 = std::numeric_limits<std::int32_t>::max();

// To the library, "res://a" is a path with one slash too many.
std::string with_scheme(std::string path) {
  for (const std::string_view scheme : {"res:/", "user:/"}) {
    if (path.starts_with(scheme) && path[scheme.size()] != '/') path.insert(scheme.size(), "/");
  }
  return path;
}

std::int32_t read_file(void* user, const char* path, const void** bytes, std::size_t* size) try {
  // If there is no such file, this is null, and calling it throws.
  const Variant file = call_bound("FileAccess", "open", kOpenHash, nullptr, {with_scheme(path).c_str(), kReadMode});
  Variant& last = *static_cast<Variant*>(user);
  last = file.call("get_buffer", {file.call("get_length")});
  const std::span content = last.elements<const char>();
  *bytes = content.empty() ? "" : content.data();
  *size = content.size();
  return 0;
} catch (const std::exception&) {
  return 1;
}

std::int32_t call_function(void* user, const npcsim_call* call, npcsim_value* result) {
  thread_local std::string text;  // read once this has returned
  try {
    const Variant arguments = Variant::make(kArray);
    for (const npcsim_value& argument : std::span(call->arguments, call->argument_count))
      arguments.call("append", {from_value(argument)});
    // `callv` would not report a call that fails.
    const Variant bound = static_cast<const Variant*>(user)->call("bindv", {arguments});
    *result = to_value(bound.call("call", {from_id(call->npc)}), NPCSIM_NUMBER, text);
    return 0;
  } catch (const std::exception& failure) {
    text = failure.what();
    result->name = text.c_str();
    return 1;
  }
}

// Owns all that the library's options point at.
class Options {
 public:
  explicit Options(Loaded& loaded) : loaded_(loaded) {
    check(npcsim_load_defaults(&options_, sizeof options_));
    check(npcsim_world_defaults(&loaded.world_options, sizeof loaded.world_options));
    options_.read_file = read_file;
    options_.read_file_user = &last_file_;
  }

  void set(const std::string& key, const Variant& value) {
    const std::string what = "the option '" + key + "'";
    npcsim_world_options& world = loaded_.world_options;
    if (key == "seed") {
      world.seed = static_cast<std::uint64_t>(value.as(kInt, what).integer());
    } else if (key == "threads") {
      world.threads = static_cast<std::uint32_t>(to_integer(value, what, 0, kLargestInt32));
    } else if (key == "halt_failing_npcs") {
      world.halt_failing_npcs = value.as(kBool, what).boolean() ? 1 : 0;
    } else if (key == "list_transitions") {
      world.list_transitions = value.as(kBool, what).boolean() ? 1 : 0;
    } else if (key == "text") {
      options_.text = keep(value.as(kString, what).text());
    } else if (key == "map" && value.type() == kDictionary) {
      set_grid(value);
    } else if (key == "map") {
      options_.map = keep(value.as(kString, what).text());
    } else if (key == "level") {
      options_.level = keep(value.as(kString, what).text());
    } else if (key == "walls") {
      walls_ = keep_all(value.as(kStrings, what));
    } else if (key == "rules") {
      options_.rules = static_cast<std::int32_t>(to_integer(value, what, 1, kLargestInt32));
    } else if (key == "params") {
      for (const auto& [name, param] : value.as(kDictionary, what).entries())
        params_.push_back({keep(name), keep(to_expression(param))});
    } else if (key == "functions") {
      for (const auto& [name, function] : value.as(kDictionary, what).entries()) {
        Variant& kept = loaded_.functions.emplace_back(function.as(kCallable, "the function '" + name + "'"));
        natives_.push_back({keep(name), call_function, &kept});
      }
    } else {
      throw Failure("there is no option called '" + key + "'");
    }
  }

  const npcsim_load_options* get() {
    options_.params = params_.data();
    options_.param_count = params_.size();
    options_.natives = natives_.data();
    options_.native_count = natives_.size();
    options_.walls = walls_.data();
    options_.wall_count = walls_.size();
    return &options_;
  }

 private:
  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }

  std::vector<const char*> keep_all(const Variant& strings) {
    std::vector<const char*> kept;
    for (const Variant& string : strings.items()) kept.push_back(keep(string.text()));
    return kept;
  }

  void set_grid(const Variant& map) {
    Vector2i size{};
    for (const auto& [key, value] : map.entries()) {
      if (key == "size") {
        size = value.as(kVector2i, "the map's size").cell();
      } else if (key == "cells" && value.type() == kBytes) {
        cells_ = value;
      } else if (key == "terrains") {
        terrains_ = keep_all(value.as(kStrings, "the map's terrains"));
      } else {
        throw Failure("a map has a size, terrains, and cells in a PackedByteArray, but no such '" + key + "'");
      }
    }
    const std::span cells = cells_.elements<const std::uint8_t>();
    if (std::ssize(cells) != std::int64_t{size.x} * size.y) {
      throw Failure("a map of " + std::to_string(size.x) + " by " + std::to_string(size.y) + " cannot have " +
                    std::to_string(cells.size()) + " cells");
    }
    grid_ = {size.x, size.y, cells.data(), terrains_.empty() ? nullptr : terrains_.data(), terrains_.size()};
    options_.grid = &grid_;
  }

  Loaded& loaded_;
  npcsim_load_options options_{};
  std::deque<std::string> texts_;
  std::vector<npcsim_param> params_;
  std::vector<npcsim_native> natives_;
  std::vector<const char*> walls_;
  std::vector<const char*> terrains_;
  npcsim_grid grid_{};
  Variant cells_ = Variant::make(kBytes);
  Variant last_file_;
};

}  // namespace

std::unique_ptr<Loaded> load(const std::string& path, const Variant& options) {
  auto loaded = std::make_unique<Loaded>();
  Options read(*loaded);
  for (const auto& [key, value] : options.entries()) read.set(key, value);
  npcsim_scenario* scenario = nullptr;
  check(npcsim_scenario_load(path.c_str(), read.get(), &scenario));
  loaded->scenario.reset(scenario);
  return loaded;
}

}  // namespace npcsim::godot
