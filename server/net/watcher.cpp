// Polling files' sizes and times.
#include "net/watcher.hpp"

#include <sys/stat.h>

namespace npcsim::net {

std::optional<load::Attempt> Watcher::poll(Micros now) {
  if (now < next_poll_) return std::nullopt;
  next_poll_ = now + kInterval;

  const Stamps before = seen_;
  for (auto& [path, stamp] : seen_) {
    struct stat file{};
    stamp = stat(path.c_str(), &file) != 0 ? Stamp{}
                                           : Stamp{static_cast<std::int64_t>(file.st_ino), file.st_size,
                                                   file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
  }
  if (seen_ != before || seen_ == loaded_) return std::nullopt;

  load::Attempt attempt = load::try_load(request_);
  // A file that is new to us has no stamp from before it was read, so it is read once more.
  Stamps stamps;
  for (const std::string& path : attempt.disk_paths) stamps[path] = seen_[path];
  loaded_ = seen_ = std::move(stamps);
  return attempt;
}

}  // namespace npcsim::net
