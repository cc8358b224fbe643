// Seeds × parameter values. Runs are numbered with the first param changing slowest and the seed fastest.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/function_ref.hpp"
#include "load/loader.hpp"
#include "program/program.hpp"

namespace npcsim::verify {

inline constexpr std::uint64_t kMaxSweepRuns = 10'000'000;

struct Axis {
  std::string param;
  std::vector<std::string> values;
};

// "NAME=1,2,3". An item may be a range of whole numbers, "1..5", and may hold commas inside brackets.
// Throws InputError.
Axis parse_axis(const std::string& text);

struct RunResult {
  std::uint64_t hash = 0;
  std::vector<Value> metrics;
  std::string error;  // empty if the run reached its end
};

class Sweep {
 public:
  // Throws InputError for an unknown or repeated param, and for too many runs.
  Sweep(load::Loaded loaded, std::vector<Axis> axes, std::uint64_t first_seed, std::uint64_t last_seed, Tick ticks);

  const load::Bundle& bundle() const { return loaded_.bundle; }
  // Those that the first sound setting adds to the loader's.
  const std::vector<Diagnostic>& compilers_warnings() const { return compilers_warnings_; }
  const std::vector<Axis>& axes() const { return axes_; }
  std::vector<std::string> metric_names() const;
  std::uint64_t runs() const { return runs_; }
  std::uint64_t seeds() const { return seeds_; }
  std::uint64_t seed_of(std::uint64_t run) const { return first_seed_ + run % seeds_; }
  // The varied params alone.
  load::Settings setting_of(std::uint64_t run) const;
  // Covers all that the results depend on, and not where the files lie.
  std::uint64_t fingerprint() const;

  // `done` is called from several threads at once, in no fixed order.
  void run(std::span<const std::uint64_t> numbers, unsigned threads,
           FunctionRef<void(std::uint64_t number, const RunResult&)> done) const;

 private:
  void check_axes() const;
  std::shared_ptr<const program::Program> compile_for(std::uint64_t run) const;
  void require_a_setting_that_compiles();

  load::Loaded loaded_;
  std::vector<Axis> axes_;
  std::uint64_t first_seed_;
  std::uint64_t seeds_;
  std::uint64_t runs_;
  Tick ticks_;
  std::vector<Diagnostic> compilers_warnings_;
};

}  // namespace npcsim::verify
