// A file is written as a hidden draft beside its target, and renamed over it once it is all on the disk.
#include "os/output.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "os/drafts.hpp"

namespace npcsim::os {
namespace {

constexpr std::size_t kOutputBufferBytes = std::size_t{64} * 1024;
constexpr int kMaxLinkDepth = 40;
constexpr const char* kStandardOutputName = "standard output";

// Where writing to `path` would land, also if the last link points at nothing yet.
std::filesystem::path behind_links(std::filesystem::path path) {
  std::error_code error;
  for (int depth = 0; depth < kMaxLinkDepth && std::filesystem::is_symlink(path, error); ++depth) {
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  }
  return path;
}

// The standard stream that already leads to `file`, as with /dev/stdout, or -1.
int stream_leading_to(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat status{};
    if (fstat(stream, &status) == 0 && status.st_dev == file.st_dev && status.st_ino == file.st_ino) return stream;
  }
  return -1;
}

void wait_until_writable(int descriptor) {
  pollfd request{.fd = descriptor, .events = POLLOUT};
  poll(&request, 1, -1);
}

}  // namespace

void Output::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= kOutputBufferBytes) flush();
}

void Output::flush() {
  for (std::string_view rest = buffer_; !rest.empty();) {
    const ssize_t written = ::write(descriptor_, rest.data(), rest.size());
    if (written >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      wait_until_writable(descriptor_);
    } else if (errno != EINTR) {
      buffer_.clear();
      fail(errno);
    }
  }
  buffer_.clear();
}

void Output::fail(int error) const {
  // A reader that has seen enough, such as `head`, needs no message.
  if (error == EPIPE && name_ == kStandardOutputName) throw Interrupted(SIGPIPE);
  throw InputError(fmt::format("cannot write {}: {}", name_, std::generic_category().message(error)));
}

Output& standard_output() {
  static Output output(STDOUT_FILENO, kStandardOutputName);
  return output;
}

void reserve_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // Read-only, so that writing to it still fails.
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

OutputFile::OutputFile(const std::string& path) : Output(-1, path == "-" ? kStandardOutputName : "'" + path + "'") {
  struct stat status{};
  const bool exists = path != "-" && stat(path.c_str(), &status) == 0;
  if (path == "-") {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (!exists) {
    if (errno == ENOENT) open_draft(path);
  } else if (const int stream = stream_leading_to(status); stream >= 0) {
    descriptor_ = dup(stream);
  } else if (!S_ISREG(status.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (access(path.c_str(), W_OK) == 0) {
    open_draft(path);
    if (descriptor_ >= 0) fchmod(descriptor_, status.st_mode & ACCESSPERMS);
  }
  if (descriptor_ < 0) fail(errno);
}

void OutputFile::open_draft(const std::string& path) {
  const std::filesystem::path target = behind_links(path);
  target_ = target;
  remove_abandoned_drafts(target.parent_path());
  Draft draft = create_draft(target.parent_path());
  if (draft.descriptor < 0) fail(errno);
  descriptor_ = draft.descriptor;
  draft_ = std::move(draft.path);
  cleanup_.emplace(draft_.c_str());
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::commit() {
  flush();
  // Some file systems report a full disk only now.
  if (!draft_.empty() && fsync(descriptor_) != 0 && errno != EINVAL) fail(errno);
  // Closing gives up the draft's lock, so it comes after the renaming.
  if (!draft_.empty() && rename(draft_.c_str(), target_.c_str()) != 0) fail(errno);
  if (close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  cleanup_.reset();
  draft_.clear();
}

void write_whole_file(const std::string& path, std::string_view content) {
  OutputFile file(path);
  file.write(content);
  file.commit();
}

void require_distinct_files(std::initializer_list<std::string_view> paths) {
  std::set<std::filesystem::path> seen;
  for (const std::string_view path : paths) {
    std::error_code error;
    if (path.empty() || std::filesystem::is_other(path, error)) continue;
    const auto place = std::filesystem::weakly_canonical(std::filesystem::absolute(behind_links(path), error), error);
    if (!error && !seen.insert(place).second) {
      throw InputError(fmt::format("'{}' is named twice, so one use would overwrite the other", path));
    }
  }
}

}  // namespace npcsim::os
