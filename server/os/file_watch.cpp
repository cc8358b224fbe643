// Changes are found by polling, which also sees those made on another machine. Only inotify tells of an open writer.
#include "os/file_watch.hpp"

#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace npcsim::os {

FileWatch::FileWatch() : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

FileWatch::~FileWatch() {
  if (events_ >= 0) close(events_);
}

void FileWatch::watch(const std::vector<std::string>& paths) {
  std::map<std::string, Stamp> stamps;
  std::map<Entry, bool> open_for_writing;
  for (const std::string& path : paths) {
    stamps[path] = stamps_[path];
    std::error_code ignored;
    const auto file = std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
    const Entry entry{
        inotify_add_watch(events_, file.parent_path().c_str(), IN_MODIFY | IN_CLOSE_WRITE | IN_MOVED_TO | IN_DELETE),
        file.filename()};
    open_for_writing[entry] = open_for_writing_[entry];
  }
  stamps_ = std::move(stamps);
  open_for_writing_ = std::move(open_for_writing);
}

bool FileWatch::changed() {
  bool any = false;
  for (auto& [path, stamp] : stamps_) {
    Stamp now{};
    if (struct stat file{}; stat(path.c_str(), &file) == 0) {
      now = {static_cast<std::int64_t>(file.st_ino), file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    }
    any |= std::exchange(stamp, now) != now;
  }
  return any;
}

bool FileWatch::being_written() {
  std::array<char, 16'384> bytes{};
  for (ssize_t size = 0; (size = read(events_, bytes.data(), bytes.size())) > 0;) {
    inotify_event event{};
    for (const char* at = bytes.data(); at < bytes.data() + size; at += sizeof event + event.len) {
      std::memcpy(&event, at, sizeof event);
      const auto found = open_for_writing_.find({event.wd, event.len > 0 ? at + sizeof event : ""});
      if (found != open_for_writing_.end()) found->second = (event.mask & IN_MODIFY) != 0;
    }
  }
  return std::ranges::any_of(open_for_writing_, [](const auto& entry) { return entry.second; });
}

}  // namespace npcsim::os
