#include "save/bundle_codec.hpp"

#include "core/error.hpp"
#include "save/fields.hpp"
#include "save/machine_codec.hpp"
#include "sim/stand_ins.hpp"

namespace npcsim::save {
namespace {

// Smaller files are written again, which keeps most recordings in format 1.
constexpr std::size_t kLargeFileBytes = 65'536;

enum BundleField : std::uint8_t {
  kScenario = 1,
  kSettings,
  kMap,
  kLayer,
  kFiles,
  kWalls,
  kLevel,
  kRules,
  kNativeFunctions,
  kMachines,
  kUnchangedFiles = 15,
  kScenarioName = 60,
};

void encode_request(const load::Request& request, Writer& writer) {
  writer.add_bytes(kScenario, request.scenario);
  for (const auto& [name, value] : request.settings) add_pair(writer, kSettings, name, value);
  if (request.map) writer.add_bytes(kMap, *request.map);
  if (request.layer) writer.add_bytes(kLayer, *request.layer);
  for (const std::string& name : request.walls) writer.add_bytes(kWalls, name);
  if (request.level) writer.add_bytes(kLevel, *request.level);
  if (request.rules) writer.add_int32(kRules, *request.rules);
  if (!request.name.empty()) writer.add_bytes(kScenarioName, request.name);
}

void add_unchanged_file(const std::string& path, const SharedBundle* earlier, SharedBundle& bundle) {
  if (earlier == nullptr || !earlier->files.contains(path)) throw InputError("it refers to a file that it lacks");
  bundle.files.emplace(path, earlier->files.at(path));
}

}  // namespace

std::string encode_bundle(const SharedBundle& bundle, const SharedBundle* earlier) {
  return write_fields([&](Writer& writer) {
    encode_request(bundle.request, writer);
    for (const auto& [path, content] : bundle.files) {
      if (earlier != nullptr && content->size() >= kLargeFileBytes && earlier->files.contains(path) &&
          earlier->files.at(path) == content) {
        writer.add_bytes(kUnchangedFiles, path);
      } else {
        add_pair(writer, kFiles, path, *content);
      }
    }
    for (const std::string& name : bundle.natives.names) writer.add_bytes(kNativeFunctions, name);
    for (const load::NativeMachine& machine : bundle.natives.machines) {
      writer.add_message(kMachines, encode_machine(machine));
    }
  });
}

SharedBundle decode_bundle(std::string_view bytes, const SharedBundle* earlier) {
  SharedBundle bundle;
  load::Request& request = bundle.request;
  read_fields(bytes, [&](const Field& field) {
    switch (field.number()) {
      case kScenario: request.scenario = field.text(); break;
      case kScenarioName: request.name = field.text(); break;
      case kSettings: request.settings.push_back(read_pair(field)); break;
      case kMap: request.map = field.text(); break;
      case kLayer: request.layer = field.text(); break;
      case kWalls: request.walls.push_back(field.text()); break;
      case kLevel: request.level = field.text(); break;
      case kRules: request.rules = static_cast<int>(field.uint32()); break;
      case kFiles: {
        auto [path, content] = read_pair(field);
        bundle.add(path, std::move(content), earlier);
        break;
      }
      case kUnchangedFiles: add_unchanged_file(field.text(), earlier, bundle); break;
      case kNativeFunctions: bundle.natives.names.push_back(field.text()); break;
      case kMachines: bundle.natives.machines.push_back(decode_machine(field.bytes())); break;
      default: break;
    }
  });
  if (!bundle.natives.names.empty()) bundle.natives.make_extension = sim::make_stand_ins;
  return bundle;
}

}  // namespace npcsim::save
