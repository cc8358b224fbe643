// No field of a sweep holds a line end, so a row is a line, and merging never has to take one apart.
#include "cli/sweep/shard.hpp"

#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/args/usage.hpp"
#include "cli/report/formats.hpp"
#include "core/error.hpp"
#include "load/text_file.hpp"
#include "os/file.hpp"
#include "verify/sweep.hpp"

namespace npcsim::cli {
namespace {

constexpr std::size_t kMaxShardBytes = 4096 * kMebibyte;
constexpr std::size_t kMaxMissingListed = 20;

std::string spell_label(const ShardLabel& label) {
  return fmt::format("run (shard {}/{} of {} runs of sweep {})", label.shard.index, label.shard.count, label.sweep_runs,
                     format_hash(label.sweep_fingerprint));
}

// The text before the next `separator`, which is taken off `rest` with it.
std::string_view take_until(char separator, std::string_view& rest) {
  const std::string_view taken = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
  return taken;
}

std::optional<ShardLabel> parse_label(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::string_view rest = text; !rest.empty() && words.size() < 9;) words.push_back(take_until(' ', rest));
  if (words.size() != 9 || words[1] != "(shard") return std::nullopt;
  ShardLabel label{parse_shard(words[2]), parse_whole(words[4], 1, verify::kMaxSweepRuns)};
  std::from_chars(words[8].data(), words[8].data() + words[8].size(), label.sweep_fingerprint, 16);
  return spell_label(label) == text ? std::optional(label) : std::nullopt;
}

void add_line(std::string_view line, bool is_header, ShardFile& file) {
  const std::size_t comma = line.rfind(',');
  const std::string_view last_field = line.substr(comma + 1);
  if (is_header) {
    const std::optional<ShardLabel> label = parse_label(last_field);
    if (!label) throw InputError("this is not a shard, as `sweep --shard` writes it");
    file = {*label, {std::string(line.substr(0, comma))}};
    return;
  }
  const std::uint64_t run = parse_whole(last_field, 0, file.label.sweep_runs - 1);
  if (run % file.label.shard.count != file.label.shard.index)
    throw InputError(fmt::format("run {} is of another shard", run));
  if (!file.table.rows.emplace(run, line.substr(0, comma)).second)
    throw InputError(fmt::format("run {} is repeated", run));
}

void require_same_sweep(const ShardFile& file, const std::string& path, const ShardFile& first,
                        const std::string& first_path) {
  if (file.label.sweep_fingerprint != first.label.sweep_fingerprint ||
      file.label.sweep_runs != first.label.sweep_runs || file.table.header != first.table.header) {
    throw InputError(fmt::format("'{}' is of another sweep than '{}': the scenario, the options or the release differ",
                                 path, first_path));
  }
  if (file.label.shard.count != first.label.shard.count) {
    throw InputError(fmt::format("'{}' is one of {} shards, and '{}' one of {}", path, file.label.shard.count,
                                 first_path, first.label.shard.count));
  }
}

void require_all_shards(const std::map<std::uint64_t, std::string>& paths_by_index, std::uint64_t count) {
  std::vector<std::string> missing;
  for (std::uint64_t index = 0; index < count && missing.size() <= kMaxMissingListed; ++index) {
    if (paths_by_index.contains(index)) continue;
    missing.push_back(missing.size() < kMaxMissingListed ? fmt::format("{}/{}", index, count) : "and more");
  }
  if (!missing.empty()) throw InputError(fmt::format("missing shards: {}", fmt::join(missing, ", ")));
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == text.npos) throw InputError(fmt::format("'{}' is not of the form I/N", text));
  const std::uint64_t count = parse_whole(text.substr(slash + 1), 1, kMaxShards);
  return {parse_whole(text.substr(0, slash), 0, count - 1), count};
}

std::string shard_header(const std::string& header, const ShardLabel& label) {
  return fmt::format("{},{}\n", header, spell_label(label));
}

std::string shard_row(const std::string& row, std::uint64_t run) { return fmt::format("{},{}\n", row, run); }

std::string to_csv(const SweepTable& table) {
  std::string csv = table.header + '\n';
  for (const auto& [run, row] : table.rows) csv.append(row).push_back('\n');
  return csv;
}

std::string to_csv(const ShardFile& file) {
  std::string csv = shard_header(file.table.header, file.label);
  for (const auto& [run, row] : file.table.rows) csv += shard_row(row, run);
  return csv;
}

ShardFile read_shard(const std::string& path) {
  const auto source = load::read_text(path, kMaxShardBytes);
  ShardFile file;
  int line = 0;
  try {
    std::string_view rest = std::string_view(source->text).substr(0, source->text.rfind('\n') + 1);
    do {
      const std::string_view text = take_until('\n', rest);
      if (++line == 1 || !text.empty()) add_line(text, line == 1, file);
    } while (!rest.empty());
  } catch (const InputError& error) {
    throw InputError({source, line}, error.diagnostics().front().message);
  }
  return file;
}

std::optional<ShardFile> read_shard_if(const std::string& path, const ShardLabel& label) {
  if (!os::is_regular_file(path)) return std::nullopt;
  try {
    ShardFile file = read_shard(path);
    if (file.label == label) return file;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

SweepTable merge_shards(const std::vector<std::string>& paths) {
  std::optional<ShardFile> whole;
  std::map<std::uint64_t, std::string> paths_by_index;
  for (const std::string& path : paths) {
    ShardFile file = read_shard(path);
    if (!whole) whole = {file.label, {file.table.header}};
    require_same_sweep(file, path, *whole, paths.front());
    const Shard shard = file.label.shard;
    if (const auto [earlier, is_new] = paths_by_index.emplace(shard.index, path); !is_new) {
      throw InputError(
          fmt::format("shard {}/{} is repeated: '{}' and '{}'", shard.index, shard.count, earlier->second, path));
    }
    if (!file.complete()) {
      throw InputError(fmt::format("'{}' is unfinished or cut: it has {} of its {} runs", path, file.table.rows.size(),
                                   file.label.own_runs()));
    }
    whole->table.rows.merge(file.table.rows);
  }
  if (!whole) throw InputError("there is no shard to merge");
  require_all_shards(paths_by_index, whole->label.shard.count);
  return std::move(whole->table);
}

}  // namespace npcsim::cli
