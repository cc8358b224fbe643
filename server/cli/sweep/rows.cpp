// Writes rows, and sums them up by setting.
#include "cli/sweep/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/args/usage.hpp"
#include "cli/report/formats.hpp"
#include "core/text.hpp"
#include "load/csv.hpp"

namespace npcsim::cli {
namespace {

constexpr std::size_t kColumnsAfterMetrics = 3;

// A negative number is not a formula.
std::string csv_param(const std::string& value) {
  const bool negative_number = value.starts_with('-') && parse_decimal(value.substr(1), 1);
  return negative_number ? value : csv_text(value);
}

std::string spell_sample(const verify::Sample& sample) {
  if (sample.size() == 0) return "-";
  const std::optional<double> margin = sample.margin();
  return fmt::format("{:.6g}", sample.mean()) + (margin ? fmt::format(" +/- {:.3g}", *margin) : "");
}

std::string sample_json(const verify::Sample& sample) {
  if (sample.size() == 0) return "null";
  const std::optional<double> margin = sample.margin();
  return JsonObject()
      .raw("mean", fmt::format("{}", sample.mean()))
      .raw("low", margin ? fmt::format("{}", sample.mean() - *margin) : "null")
      .raw("high", margin ? fmt::format("{}", sample.mean() + *margin) : "null")
      .str();
}

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column + 1 < row.size(); ++column)
      text += fmt::format("{:<{}}  ", row[column], widths[column]);
    text += row.back() + '\n';
  }
  return text;
}

}  // namespace

std::string sweep_header(const verify::Sweep& sweep) {
  std::set<std::string> taken{"seed", "hash", "status", "error"};
  std::string header = "seed";
  const auto add = [&](const std::string& name, const std::string& prefix_if_taken) {
    header += ',' + csv_text(taken.insert(name).second ? name : prefix_if_taken + name);
  };
  for (const verify::Axis& axis : sweep.axes()) add(axis.param, "param.");
  for (const std::string& metric : sweep.metric_names()) add(metric, "metric.");
  return header + ",hash,status,error";
}

std::string sweep_row(const verify::Sweep& sweep, std::uint64_t run, const verify::RunResult& result) {
  std::string row = std::to_string(sweep.seed_of(run));
  for (const auto& [name, value] : sweep.setting_of(run)) row += ',' + csv_param(value);
  if (!result.error.empty()) {
    return fmt::format("{}{},,error,{}", row, std::string(sweep.metric_names().size(), ','), csv_text(result.error));
  }
  for (const Value& metric : result.metrics) row += ',' + csv_number(metric);
  return fmt::format("{},{},ok,", row, format_hash(result.hash));
}

SweepStatistics::SweepStatistics(const verify::Sweep& sweep, const SweepTable& table)
    : metric_names_(sweep.metric_names()) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  const std::size_t first_metric = 1 + sweep.axes().size();
  std::optional<std::uint64_t> last_setting;
  load::CsvRecord fields;
  for (const auto& [run, row] : table.rows) {
    if (last_setting != run / sweep.seeds()) {
      groups_.push_back(
          {.setting = sweep.setting_of(run), .metrics = std::vector<verify::Sample>(metric_names_.size())});
    }
    last_setting = run / sweep.seeds();
    load::CsvReader(std::make_shared<SourceFile>(SourceFile{"a sweep's row", row})).next(fields);
    if (fields.size() != first_metric + metric_names_.size() + kColumnsAfterMetrics) {
      throw InputError(fmt::format("the row of run {} has been altered: {}", run, row));
    }
    Group& group = groups_.back();
    ++group.runs;
    if (fields[fields.size() - 2].text != "ok") {
      ++group.failed;
      ++failed_runs_;
      continue;
    }
    for (std::size_t metric = 0; metric < group.metrics.size(); ++metric) {
      group.metrics[metric].add(parse_real(fields[first_metric + metric].text, -kLargest, kLargest));
    }
  }
}

std::string SweepStatistics::text() const {
  if (groups_.empty()) return "no runs\n";
  std::vector<std::vector<std::string>> rows(1);
  for (const auto& [name, value] : groups_.front().setting) rows[0].push_back(printable(name));
  rows[0].insert(rows[0].end(), {"runs", "failed"});
  for (const std::string& name : metric_names_) rows[0].push_back(printable(name));
  for (const Group& group : groups_) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const auto& [name, value] : group.setting) row.push_back(printable(value));
    row.insert(row.end(), {std::to_string(group.runs), std::to_string(group.failed)});
    for (const verify::Sample& sample : group.metrics) row.push_back(spell_sample(sample));
  }
  return aligned(rows) + (metric_names_.empty() ? "" : "Each metric is a mean with its 95% confidence interval.\n");
}

std::string SweepStatistics::json() const {
  std::vector<std::string> settings;
  for (const Group& group : groups_) {
    JsonObject params;
    for (const auto& [name, value] : group.setting) params.text(name, value);
    JsonObject metrics;
    for (std::size_t at = 0; at < metric_names_.size(); ++at)
      metrics.raw(metric_names_[at], sample_json(group.metrics[at]));
    JsonObject json;
    json.object("params", params).whole("runs", group.runs).whole("failed", group.failed).object("metrics", metrics);
    settings.push_back(json.str());
  }
  return JsonObject().whole("failed", failed_runs_).raw("settings", json_array(settings)).str() + '\n';
}

}  // namespace npcsim::cli
