// The hidden files that outputs are written to first. A draft is locked while its process lives, so one that can be
// locked was left by a process that was killed.
#pragma once

#include <filesystem>
#include <string>

namespace npcsim::os {

struct Draft {
  std::string path;
  int descriptor = -1;  // holds the lock; -1, with errno set, if the draft could not be made
};

Draft create_draft(const std::filesystem::path& folder);
void remove_abandoned_drafts(const std::filesystem::path& folder);

}  // namespace npcsim::os
