// Unbuffered, so that what has been written outlives the process.
#include "os/file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

namespace npcsim::os {
namespace {

int open_flags(const std::string& path, File::Mode mode) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer before it could be refused.
  if (mode == File::Mode::Read) return O_RDONLY | O_NONBLOCK;
  if (path == "-") throw WriteError("a recording cannot go to standard output: name a file");
  // To hold a pipe's reading end would hide that its reader has gone.
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) ? O_WRONLY : O_RDWR | O_CREAT | O_TRUNC;
}

}  // namespace

File::File(std::string path, Mode mode)
    : path_(std::move(path)),
      mode_(mode),
      descriptor_(open(path_.c_str(), open_flags(path_, mode) | O_CLOEXEC, kNewFileMode)) {
  struct stat status{};
  if (descriptor_ < 0 || fstat(descriptor_, &status) != 0) fail(errno);
  regular_ = S_ISREG(status.st_mode);
  size_ = regular_ ? static_cast<std::uint64_t>(status.st_size) : 0;
}

File::File(std::string name, std::string bytes)
    : path_(std::move(name)), size_(bytes.size()), memory_(std::move(bytes)) {}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::string File::read(std::uint64_t offset, std::uint64_t count) const {
  if (offset >= size_) return {};
  if (descriptor_ < 0) return memory_.substr(offset, count);
  std::string bytes(std::min(count, size_ - offset), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t got = pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno != EINTR) fail(errno);
    if (got == 0) bytes.resize(done);
    if (got > 0) done += static_cast<std::size_t>(got);
  }
  return bytes;
}

void File::write_end(std::uint64_t offset, std::string_view bytes) {
  const std::uint64_t end = offset + bytes.size();
  // A full disk must show before the old end is overwritten, not halfway through.
  if (offset < size_ && end > size_ &&
      fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, static_cast<off_t>(size_), static_cast<off_t>(end - size_)) != 0 &&
      (errno == ENOSPC || errno == EDQUOT)) {
    fail(errno);
  }
  if (end < size_ && ftruncate(descriptor_, static_cast<off_t>(offset)) != 0) fail(errno);
  while (!bytes.empty()) {
    const ssize_t written =
        regular_ ? pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(end - bytes.size()))
                 : write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  size_ = end;
}

void File::overwrite(std::uint64_t offset, std::string_view bytes) {
  if (pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) != std::ssize(bytes)) fail(errno);
}

void File::close() {
  // Some file systems report a full disk only now.
  if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
}

void File::fail(int error) const {
  const std::string cause = std::generic_category().message(error);
  if (mode_ == Mode::Write) throw WriteError(fmt::format("cannot write '{}': {}", path_, cause));
  throw InputError(fmt::format("cannot read '{}': {}", path_, cause));
}

bool is_regular_file(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

bool same_file(const std::string& a, const std::string& b) {
  struct stat first{};
  struct stat second{};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

}  // namespace npcsim::os
