// Where a scenario's files come from: the disk or the host, the built-ins or a bundle. Whatever is read ends up in the
// bundle.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/source.hpp"
#include "load/loader.hpp"
#include "load/text_file.hpp"

namespace npcsim::load {

// Paths of built-in files start with this, in bundles and in messages.
inline constexpr std::string_view kBuiltinFolder = "<built-in>/";

class Files {
 public:
  static constexpr std::size_t kMaxReads = 10'000;
  static constexpr std::size_t kMaxTotalBytes = 1024 * kMebibyte;

  enum class Reach : std::uint8_t { BundleOnly, Disk };

  // `bundle` is looked in first, and must outlive this. A `source` takes the place of the disk.
  Files(std::map<std::string, std::string>& bundle, Reach reach, FileSource source = {});

  // Throws InputError, at `named_at` if the file cannot be read.
  std::shared_ptr<const SourceFile> read(const std::string& path, const Location& named_at,
                                         std::size_t max_bytes = kMaxTextBytes);
  // The same, not decoded as text.
  const std::string& read_bytes(const std::string& path, const Location& named_at, std::size_t max_bytes);
  // Without counting toward the limits. Its InputError has no place.
  const std::string& peek(const std::string& path, std::size_t max_bytes);
  // The file that `name` names, relative to the file in which `name` is written.
  std::shared_ptr<const SourceFile> read(const SourceText& name) { return read(path_of(name), name.where); }
  static std::string path_of(const SourceText& name);

  // The main file of the scenario that a user calls `name`.
  std::string find_scenario(std::string name) const;
  const std::vector<std::string>& disk_paths() const { return disk_paths_; }
  const std::vector<std::string>& paths_read() const { return paths_read_; }  // in order, with repeats

 private:
  std::string fetch(const std::string& path, std::size_t max_bytes);

  std::map<std::string, std::string>& bundle_;
  Reach reach_;
  FileSource source_;
  std::vector<std::string> disk_paths_;
  std::vector<std::string> paths_read_;
  std::size_t total_bytes_ = 0;
};

// Without "." and "..", so that two spellings of a path compare equal.
std::string plain_path(const std::string& path);

// In lower case, with its dot; empty if there is none.
std::string extension_of(const std::string& path);

// The file's stem, or its folder's name for a scenario.toml.
std::string scenario_name(const std::string& path);

}  // namespace npcsim::load
