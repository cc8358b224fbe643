#include "load/files.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "load/builtins.hpp"
#include "load/names.hpp"
#include "os/paths.hpp"

namespace npcsim::load {
namespace {

std::string builtin_bytes(const std::string& path) {
  const std::string wanted = plain_path(path.substr(kBuiltinFolder.size()));
  for (const BuiltinFile& file : builtin_files()) {
    if (file.path == wanted) return std::string(file.bytes);
  }
  throw InputError(fmt::format("there is no built-in file '{}'", wanted));
}

[[noreturn]] void refuse_unknown_scenario(const std::string& name, const std::vector<std::string>& builtins) {
  throw InputError(fmt::format("'{}' is neither a file nor a built-in scenario ({}){}", name, fmt::join(builtins, ", "),
                               suggestion(name, builtins)));
}

// A pack has no links, so ".." can be resolved. A start such as "res://" stays as it is.
std::string bytes_from_host(const FileSource& source, const std::string& path) {
  const std::size_t scheme = path.find("://");
  const std::size_t start = scheme == std::string::npos ? 0 : scheme + 3;
  std::string rest = path.substr(start);
  std::ranges::replace(rest, '\\', '/');
  const std::string wanted = path.substr(0, start) + plain_path(rest);
  if (std::optional<std::string> bytes = source(wanted)) return *std::move(bytes);
  throw InputError(fmt::format("'{}' is not among the host's files", wanted));
}

}  // namespace

Files::Files(std::map<std::string, std::string>& bundle, Reach reach, FileSource source)
    : bundle_(bundle), reach_(reach), source_(std::move(source)) {}

std::shared_ptr<const SourceFile> Files::read(const std::string& path, const Location& named_at,
                                              std::size_t max_bytes) {
  return decode_text(path, read_bytes(path, named_at, max_bytes));
}

const std::string& Files::read_bytes(const std::string& path, const Location& named_at, std::size_t max_bytes) {
  if (paths_read_.size() == kMaxReads)
    throw InputError(named_at, fmt::format("more than the limit of {} files", kMaxReads));
  paths_read_.push_back(path);
  const std::string* bytes = nullptr;
  try {
    bytes = &peek(path, max_bytes);
  } catch (const InputError& failure) {
    throw InputError(named_at, failure.diagnostics().front().message);
  }
  total_bytes_ += bytes->size();
  if (bytes->size() > max_bytes || total_bytes_ > kMaxTotalBytes) {
    throw InputError(named_at, fmt::format("'{}' passes the limit of {} MiB for itself, or of {} MiB for all files",
                                           path, max_bytes / kMebibyte, kMaxTotalBytes / kMebibyte));
  }
  return *bytes;
}

const std::string& Files::peek(const std::string& path, std::size_t max_bytes) {
  const auto found = bundle_.find(path);
  return (found != bundle_.end() ? found : bundle_.emplace(path, fetch(path, max_bytes)).first)->second;
}

std::string Files::fetch(const std::string& path, std::size_t max_bytes) {
  if (reach_ == Reach::BundleOnly) throw InputError(fmt::format("'{}' is not among the scenario's saved files", path));
  if (path.starts_with(kBuiltinFolder)) return builtin_bytes(path);
  if (source_) return bytes_from_host(source_, path);
  disk_paths_.push_back(path);
  return os::read_bytes(path, std::min(max_bytes, kMaxTotalBytes - std::min(total_bytes_, kMaxTotalBytes)));
}

// ".." is left for the system to follow, since the folder before it may be a link.
std::string Files::path_of(const SourceText& name) {
  if (name.empty() || name.text.find('\0') != std::string::npos)
    throw InputError(name.where, "this is not a file name");
  if (name.text.find_first_of("\b\t\n\f\r") != std::string::npos) {
    throw InputError(name.where,
                     "this file name holds a control character: in double quotes, a backslash starts an "
                     "escape, so write '/' in paths");
  }
  std::string path = name.text;
  std::replace(path.begin(), path.end(), '\\', '/');
  if (os::is_absolute(path)) return path;
  const std::string& holder = name.where.file->path;
  return holder.substr(0, holder.rfind('/') + 1) + path;
}

std::string Files::find_scenario(std::string name) const {
  name = os::with_slashes(std::move(name));
  std::string as_builtin = fmt::format("{}{}/{}", kBuiltinFolder, name, kScenarioFileName);
  std::string in_folder = fmt::format("{}{}{}", name, name.ends_with('/') ? "" : "/", kScenarioFileName);
  if (bundle_.contains(as_builtin)) return as_builtin;
  if (bundle_.contains(name)) return name;
  if (reach_ == Reach::BundleOnly) return bundle_.contains(in_folder) ? in_folder : name;

  const std::vector<std::string> builtins = builtin_names();
  if (std::find(builtins.begin(), builtins.end(), name) != builtins.end()) return as_builtin;
  if (source_) return extension_of(name).empty() ? in_folder : name;
  std::error_code ignored;
  if (std::filesystem::is_directory(os::to_system_path(name), ignored)) return in_folder;
  const bool looks_like_file = name.find_first_of("./") != std::string::npos;
  if (!looks_like_file && !std::filesystem::exists(os::to_system_path(name), ignored))
    refuse_unknown_scenario(name, builtins);
  return name;
}

std::string plain_path(const std::string& path) {
  return os::from_system_path(os::to_system_path(path).lexically_normal());
}

std::string extension_of(const std::string& path) {
  return normalise_name(os::from_system_path(os::to_system_path(path).extension()));
}

// From the path as given and never from the working folder, so that a bundle has the same name anywhere.
std::string scenario_name(const std::string& path) {
  const std::filesystem::path file = os::to_system_path(path).lexically_normal();
  const std::string folder = os::from_system_path(file.parent_path().filename());
  const bool is_folders = file.filename() == kScenarioFileName && !folder.empty() && folder != "..";
  return is_folders ? folder : os::from_system_path(file.stem());
}

}  // namespace npcsim::load
