// What `test` found in one scenario, and its three forms: text, JSON and JUnit XML.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/report/formats.hpp"
#include "verify/profile.hpp"
#include "verify/trial.hpp"

namespace npcsim::cli {

// In rising order of weight. Undecided is not a failure.
enum class Status : std::uint8_t { Passed, Undecided, Failed, Error };

// The lowest seed in which something went wrong.
struct Finding {
  verify::Incident incident;
  verify::Evidence evidence;
  std::vector<sim::NamedValue> values;
  std::string reproduce;  // a command line
  std::string recording;  // empty if none was kept
};

// An expectation, or a demand on the whole scenario.
struct Check {
  std::string name;
  Location where;
  Status status = Status::Passed;
  std::string message;
  std::uint64_t failed_seeds = 0;
  std::vector<verify::Incident> incidents;  // of the lowest of those
  std::optional<Finding> finding;
};

struct TestReport {
  std::string scenario;  // as it was named on the command line
  verify::TrialPlan plan;
  std::vector<Check> checks;
  std::optional<verify::CoverageReport> coverage;  // none if it did not load
  std::optional<std::vector<verify::ProfileLine>> profile;

  Status status() const;
};

std::string report_text(const TestReport& report);
// One line for all scenarios.
std::string totals_text(std::span<const TestReport> reports);
std::string reports_json(std::span<const TestReport> reports);
std::string reports_junit(std::span<const TestReport> reports);

}  // namespace npcsim::cli
