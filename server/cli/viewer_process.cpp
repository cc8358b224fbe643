// It forks, since posix_spawn cannot ask for a signal when the parent dies.
#include "cli/viewer_process.hpp"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>

#include "core/error.hpp"

namespace npcsim::cli {

std::string find_viewer() {
  std::string path = std::filesystem::read_symlink("/proc/self/exe").replace_filename("npcsim-viewer");
  if (access(path.c_str(), X_OK) == 0) return path;
  throw InputError(fmt::format("there is no viewer at '{}': install the package npcsim-viewer", path));
}

ViewerProcess::ViewerProcess(const std::string& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> words;
  words.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  const pid_t parent = getpid();
  child_ = fork();
  if (child_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start the viewer");
  if (child_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  closefrom(STDERR_FILENO + 1);
  if (getppid() == parent) execv(words[0], words.data());
  constexpr std::string_view kRefusal = "npcsim: cannot start the viewer\n";
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kRefusal.data(), kRefusal.size());
  _exit(2);
}

// The viewer has nothing to save.
ViewerProcess::~ViewerProcess() {
  if (status_) return;
  kill(child_, SIGKILL);
  while (waitpid(child_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool ViewerProcess::has_ended() {
  int status = 0;
  if (!status_ && waitpid(child_, &status, WNOHANG) != 0) status_ = status;
  return status_.has_value();
}

}  // namespace npcsim::cli
