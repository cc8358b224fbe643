// Tells when files change, and whether a program is still writing one. It goes by path, so saving by renaming, and a
// file that is missing for a while, need nothing special.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace npcsim::os {

class FileWatch {
 public:
  FileWatch();
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;
  ~FileWatch();

  // In place of those watched so far. A path that is new counts as changed.
  void watch(const std::vector<std::string>& paths);
  // Since the last call.
  bool changed();
  // Whether one of them has been written to, and not closed since.
  bool being_written();

 private:
  using Stamp = std::array<std::int64_t, 4>;
  using Entry = std::pair<int, std::string>;  // a watched folder, and a name in it

  int events_;  // inotify
  std::map<std::string, Stamp> stamps_;
  std::map<Entry, bool> open_for_writing_;
};

}  // namespace npcsim::os
