// A journal is a shard's file with its rows in the order in which they finished.
#include "cli/sweep/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "cli/log.hpp"
#include "core/error.hpp"

namespace npcsim::cli {

SweepJournal::SweepJournal(const std::string& out_path, ShardFile& shard) {
  std::error_code ignored;
  if (out_path == "-" || out_path.starts_with("/dev/std") || std::filesystem::is_other(out_path, ignored)) return;
  path_ = out_path + ".partial";
  if (std::optional<ShardFile> earlier = read_shard_if(path_, shard.label)) {
    shard.table.rows = std::move(earlier->table.rows);
    log_info(fmt::format("resuming: {} of {} runs are already in '{}'", shard.table.rows.size(), shard.label.own_runs(),
                         path_));
  } else if (std::filesystem::exists(path_, ignored)) {
    log_warning(fmt::format("'{}' is not of this sweep as it is now; starting afresh", path_));
  }
  // Written anew, since the last line may have been cut.
  os::write_whole_file(path_, to_csv(shard));
  descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor_ < 0)
    throw InputError(fmt::format("cannot write '{}': {}", path_, std::generic_category().message(errno)));
  output_.emplace(descriptor_, "'" + path_ + "'");
}

SweepJournal::~SweepJournal() {
  if (descriptor_ >= 0) close(descriptor_);
}

void SweepJournal::add(std::uint64_t run, const std::string& row) {
  if (!output_) return;
  try {
    output_->write(shard_row(row, run));
    output_->flush();
  } catch (const InputError&) {
    // Another row would join the half-written one.
    output_.reset();
    throw;
  }
}

void SweepJournal::remove() {
  if (!path_.empty()) unlink(path_.c_str());
}

}  // namespace npcsim::cli
