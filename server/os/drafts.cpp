#include "os/drafts.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "core/hash.hpp"
#include "os/file.hpp"

namespace npcsim::os {
namespace {

constexpr std::string_view kDraftPrefix = ".npcsim-";
constexpr std::string_view kDraftSuffix = ".part";
// Some network file systems keep each machine's locks to itself, so another machine's draft must also be this old.
constexpr std::time_t kForeignDraftSeconds = std::time_t{7} * 24 * 3600;

std::string this_machines_prefix() {
  utsname system{};
  uname(&system);
  return fmt::format("{}{:08x}-", kDraftPrefix, hash_text(system.nodename) >> 32);
}

void remove_if_abandoned(const std::string& path, bool from_this_machine) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  struct stat status{};
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor, &status) == 0 && status.st_nlink > 0 &&
      (from_this_machine || std::time(nullptr) - status.st_mtime > kForeignDraftSeconds)) {
    unlink(path.c_str());
  }
  close(descriptor);
}

}  // namespace

Draft create_draft(const std::filesystem::path& folder) {
  const std::string prefix = this_machines_prefix();
  for (int attempt = 0;; ++attempt) {
    Draft draft{folder / fmt::format("{}{}-{}{}", prefix, getpid(), attempt, kDraftSuffix)};
    draft.descriptor = open(draft.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
    if (draft.descriptor < 0 && errno == EEXIST) continue;
    if (draft.descriptor < 0) return draft;
    flock(draft.descriptor, LOCK_EX);
    // Another process may have removed it just before it was locked.
    if (struct stat status{}; fstat(draft.descriptor, &status) != 0 || status.st_nlink > 0) return draft;
    close(draft.descriptor);
  }
}

void remove_abandoned_drafts(const std::filesystem::path& folder) {
  const std::string own_prefix = this_machines_prefix();
  std::error_code error;
  std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error);
  for (; !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with(kDraftPrefix) && name.ends_with(kDraftSuffix)) {
      remove_if_abandoned(entry->path(), name.starts_with(own_prefix));
    }
  }
}

}  // namespace npcsim::os
