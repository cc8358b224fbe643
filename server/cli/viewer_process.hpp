// npcsim-viewer as a child of this program, which does not outlive it.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace npcsim::cli {

// The one beside this program. Throws InputError if there is none.
std::string find_viewer();

class ViewerProcess {
 public:
  ViewerProcess(const std::string& program, std::vector<std::string> arguments);
  ViewerProcess(const ViewerProcess&) = delete;
  ViewerProcess& operator=(const ViewerProcess&) = delete;
  ~ViewerProcess();

  bool has_ended();
  // Whether it has ended with an error, which it has then reported.
  bool has_failed() const { return status_.value_or(0) != 0; }

 private:
  pid_t child_ = 0;
  std::optional<int> status_;
};

}  // namespace npcsim::cli
