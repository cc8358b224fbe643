// A part of a sweep in a file: the sweep's CSV with one more column. That column's name says which part of which
// sweep this is, and its cells hold the runs' numbers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npcsim::cli {

inline constexpr std::uint64_t kMaxShards = 100'000;

// Holds the runs `index`, `index + count` and so on, so that slow settings are spread over all shards.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  friend bool operator==(const Shard&, const Shard&) = default;
};

// "I/N". Throws InputError.
Shard parse_shard(std::string_view text);

struct ShardLabel {
  Shard shard;
  std::uint64_t sweep_runs = 0;
  std::uint64_t sweep_fingerprint = 0;

  std::uint64_t own_runs() const { return (sweep_runs + shard.count - 1 - shard.index) / shard.count; }
  friend bool operator==(const ShardLabel&, const ShardLabel&) = default;
};

// Lines of the sweep's CSV, without their ends.
struct SweepTable {
  std::string header;
  std::map<std::uint64_t, std::string> rows;  // by run
};

struct ShardFile {
  ShardLabel label;
  SweepTable table;

  bool complete() const { return table.rows.size() == label.own_runs(); }
};

std::string shard_header(const std::string& header, const ShardLabel& label);
std::string shard_row(const std::string& row, std::uint64_t run);

std::string to_csv(const SweepTable& table);
std::string to_csv(const ShardFile& file);

// Rows may be missing or in any order, and a last line without its end is passed over. Throws InputError.
ShardFile read_shard(const std::string& path);
// Nothing if there is no such file, or if it is anything but the shard with this label.
std::optional<ShardFile> read_shard_if(const std::string& path, const ShardLabel& label);

// The whole sweep. Throws InputError if a shard is missing, repeated, unfinished or of another sweep.
SweepTable merge_shards(const std::vector<std::string>& paths);

}  // namespace npcsim::cli
