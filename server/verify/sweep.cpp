// Each worker compiles a setting for itself, so that runs share nothing but the map.
#include "verify/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "core/text.hpp"
#include "sim/world.hpp"
#include "verify/runs.hpp"

namespace npcsim::verify {
namespace {

[[noreturn]] void refuse_too_many_runs() {
  throw InputError(fmt::format("a sweep has at most {} runs", kMaxSweepRuns));
}

std::vector<std::string_view> split_items(std::string_view list) {
  std::vector<std::string_view> items;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= list.size(); ++at) {
    if (at < list.size()) depth += static_cast<int>(list[at] == '(') - static_cast<int>(list[at] == ')');
    if (at < list.size() && (list[at] != ',' || depth > 0)) continue;
    std::string_view item = list.substr(start, at - start);
    while (item.starts_with(' ')) item.remove_prefix(1);
    while (item.ends_with(' ')) item.remove_suffix(1);
    items.push_back(item);
    start = at + 1;
  }
  return items;
}

std::optional<std::int32_t> range_end(std::string_view text) {
  std::int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

void add_range(std::string_view item, std::size_t dots, std::vector<std::string>& values) {
  const std::optional<std::int64_t> first = range_end(item.substr(0, dots));
  const std::optional<std::int64_t> last = range_end(item.substr(dots + 2));
  if (!first || !last || *last < *first) {
    throw InputError(fmt::format("'{}' is not a range of whole numbers, with the lower one first", item));
  }
  if (values.size() + static_cast<std::uint64_t>(*last - *first) >= kMaxSweepRuns) refuse_too_many_runs();
  for (std::int64_t value = *first; value <= *last; ++value) values.push_back(std::to_string(value));
}

RunResult run_to_end(const std::shared_ptr<const program::Program>& program, const sim::WorldOptions& options,
                     Tick ticks) {
  sim::World world(program, options);
  while (world.tick() < ticks) world.step();
  RunResult result{.hash = world.hash()};
  for (const program::Metric& metric : program->metrics) result.metrics.push_back(world.evaluate(metric.value));
  return result;
}

// Without the file's folder, so that shards agree wherever they ran.
std::string one_line(const InputError& error) {
  const Diagnostic& first = error.diagnostics().front();
  if (!first.where.file || first.where.line == 0) return first.message;
  const std::string& path = first.where.file->path;
  return fmt::format("{}:{}:{}: {}", path.substr(path.rfind('/') + 1), first.where.line, first.where.column,
                     first.message);
}

}  // namespace

Axis parse_axis(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == text.npos || equals == 0) throw InputError(fmt::format("'{}' is not of the form NAME=1,2,3", text));
  Axis axis{.param = text.substr(0, equals)};
  for (const std::string_view item : split_items(std::string_view(text).substr(equals + 1))) {
    if (item.empty()) throw InputError(fmt::format("'{}' has an empty value", text));
    if (const std::size_t dots = item.find(".."); dots != item.npos) {
      add_range(item, dots, axis.values);
    } else {
      axis.values.emplace_back(item);
    }
  }
  std::set<std::string_view> seen;
  for (const std::string& value : axis.values) {
    if (!seen.insert(value).second) throw InputError(fmt::format("'{}' has the value {} twice", text, value));
  }
  return axis;
}

Sweep::Sweep(load::Loaded loaded, std::vector<Axis> axes, std::uint64_t first_seed, std::uint64_t last_seed, Tick ticks)
    : loaded_(std::move(loaded)),
      axes_(std::move(axes)),
      first_seed_(first_seed),
      seeds_(last_seed - first_seed + 1),
      runs_(seeds_),
      ticks_(ticks) {
  for (const Axis& axis : axes_) runs_ *= runs_ > kMaxSweepRuns ? 1 : axis.values.size();
  if (runs_ > kMaxSweepRuns) refuse_too_many_runs();
  check_axes();
  require_a_setting_that_compiles();
}

void Sweep::check_axes() const {
  std::vector<std::string> params;
  params.reserve(loaded_.scenario.params.size());
  for (const program::Definition& param : loaded_.scenario.params) params.push_back(param.name.text);
  std::set<std::string_view> given;
  for (const auto& [name, value] : loaded_.bundle.request.settings) given.insert(name);
  for (const Axis& axis : axes_) {
    if (std::ranges::find(params, axis.param) == params.end()) {
      throw InputError(fmt::format("there is no param '{}' to vary{}", axis.param, suggestion(axis.param, params)));
    }
    if (!given.insert(axis.param).second) throw InputError(fmt::format("the param '{}' is given twice", axis.param));
  }
}

// One bad setting is a row that says so, but a scenario that is broken in all of them is plain bad input.
void Sweep::require_a_setting_that_compiles() {
  for (std::uint64_t run = 0;; run += seeds_) {
    try {
      const auto program = compile_for(run);
      const std::vector<Diagnostic>& warnings = program->scenario.warnings;
      compilers_warnings_.assign(warnings.begin() + std::ssize(loaded_.scenario.warnings), warnings.end());
      return;
    } catch (const InputError&) {
      if (run + seeds_ == runs_) throw;
    }
  }
}

std::vector<std::string> Sweep::metric_names() const {
  std::vector<std::string> names;
  names.reserve(loaded_.scenario.metrics.size());
  for (const program::Definition& metric : loaded_.scenario.metrics) names.push_back(metric.name.text);
  return names;
}

load::Settings Sweep::setting_of(std::uint64_t run) const {
  load::Settings setting;
  std::uint64_t stride = runs_;
  for (const Axis& axis : axes_) {
    stride /= axis.values.size();
    setting.emplace_back(axis.param, axis.values[run / stride % axis.values.size()]);
  }
  return setting;
}

std::uint64_t Sweep::fingerprint() const {
  std::uint64_t hash = combine(combine(first_seed_, seeds_), ticks_);
  const auto add = [&hash](std::string_view text) { hash = combine(hash, hash_text(text)); };
  std::uint64_t files = 0;
  for (const auto& [path, content] : loaded_.bundle.files) files += hash_text(content);
  hash = combine(hash, files);
  add(NPCSIM_RELEASE);
  add(loaded_.bundle.request.layer.value_or(""));
  for (const std::string& name : loaded_.bundle.request.walls) add("walls " + name);
  if (loaded_.bundle.request.level) add("level " + *loaded_.bundle.request.level);
  if (loaded_.bundle.request.rules) add(fmt::format("rules {}", *loaded_.bundle.request.rules));
  for (const auto& [name, value] : loaded_.bundle.request.settings) add(fmt::format("{}={}", name, value));
  for (const Axis& axis : axes_) {
    add("vary " + axis.param);
    for (const std::string& value : axis.values) add(value);
  }
  return hash;
}

std::shared_ptr<const program::Program> Sweep::compile_for(std::uint64_t run) const {
  load::Settings settings = loaded_.bundle.request.settings;
  for (auto& param : setting_of(run)) settings.push_back(std::move(param));
  return program::compile(load::with_settings(loaded_.scenario, settings));
}

void Sweep::run(std::span<const std::uint64_t> numbers, unsigned threads,
                FunctionRef<void(std::uint64_t, const RunResult&)> done) const {
  struct Compiled {
    std::uint64_t setting = 0;
    std::shared_ptr<const program::Program> program;
  };
  std::vector<Compiled> by_worker(threads);
  for_each_run(numbers.size(), threads, [&](const RunSlot& slot) {
    const std::uint64_t run = numbers[slot.number];
    Compiled& compiled = by_worker[slot.worker];
    RunResult result;
    try {
      if (!compiled.program || compiled.setting != run / seeds_) compiled = {run / seeds_, compile_for(run)};
      result = run_to_end(compiled.program, {.seed = seed_of(run), .threads = slot.threads}, ticks_);
    } catch (const InputError& error) {
      result.error = one_line(error);
    }
    done(run, result);
  });
}

}  // namespace npcsim::verify
