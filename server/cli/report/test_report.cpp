// No report holds a time or a host's name, so each is the same from run to run.
#include "cli/report/test_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/args/scenario_input.hpp"
#include "cli/report/profile_report.hpp"
#include "cli/report/transition_json.hpp"
#include "core/text.hpp"

namespace npcsim::cli {
namespace {

using Lines = std::vector<std::string>;

struct StatusNames {
  std::string_view text;
  std::string_view json;
  std::string_view junit;
};

StatusNames names_of(Status status) {
  constexpr std::array<StatusNames, 4> kNames{{{"ok", "passed", ""},
                                               {"undecided", "undecided", "skipped"},
                                               {"FAILED", "failed", "failure"},
                                               {"ERROR", "error", "error"}}};
  return kNames[static_cast<std::size_t>(status)];
}

std::size_t count_with(Status status, std::span<const TestReport> reports) {
  std::size_t count = 0;
  for (const TestReport& report : reports) {
    count += static_cast<std::size_t>(std::ranges::count(report.checks, status, &Check::status));
  }
  return count;
}

std::string spell(const verify::Incident& incident) {
  const std::string npc = incident.npc == kNoNpc ? "" : fmt::format(", NPC {}", incident.npc);
  return fmt::format("seed {}, tick {}{}", incident.seed, incident.tick, npc);
}

std::string with_place(const Location& where, const std::string& text) {
  return where.file ? fmt::format("{}: {}", to_string(where), text) : text;
}

std::string headline(const Check& check) {
  if (!check.finding || check.status == Status::Error) return with_place(check.where, check.message);
  const std::string& state = check.finding->evidence.state;
  return with_place(check.where, fmt::format("{}{}: {}", spell(check.finding->incident),
                                             state.empty() ? "" : " in " + state, check.message));
}

bool is_total(const sim::NamedValue& seen) {
  return seen.name.starts_with("count(") || seen.name.starts_with("sum(") || seen.name.starts_with("entered(");
}

Lines details(const Check& check) {
  Lines lines{headline(check)};
  if (!check.finding) return lines;
  const Finding& finding = *check.finding;
  if (!finding.values.empty()) lines.emplace_back("values:");
  for (const auto& [name, value] : finding.values) lines.push_back(fmt::format("  {} = {}", name, to_string(value)));
  if (finding.evidence.unborn > 0 && std::ranges::any_of(finding.values, is_total)) {
    lines.push_back(fmt::format(
        "note: totals lack {} spawned in this tick, who will enter at the next; to keep a variable in step with them, "
        "change it in the newcomer's `enter`",
        finding.evidence.unborn == 1 ? "the NPC" : fmt::format("the {} NPCs", finding.evidence.unborn)));
  }
  const auto& transitions = finding.evidence.transitions.transitions();
  lines.push_back(fmt::format("last transitions{}:{}", finding.incident.npc == kNoNpc ? " of any NPC" : "",
                              transitions.empty() ? " none" : ""));
  for (const auto& transition : transitions) lines.push_back("  " + to_string(transition));
  if (const auto& move = finding.evidence.last_refused_move)
    lines.push_back(fmt::format("last move that found no way: tick {}: {}", move->tick, move->call));
  if (check.incidents.size() > 1) lines.emplace_back("also:");
  for (const verify::Incident& other : std::span(check.incidents).subspan(1)) lines.push_back("  " + spell(other));
  if (check.failed_seeds > check.incidents.size()) {
    lines.push_back(fmt::format("  and {} more", check.failed_seeds - check.incidents.size()));
  }
  lines.push_back("reproduce: " + finding.reproduce);
  if (!finding.recording.empty()) {
    // The tick of an error was never finished, so the recording ends before it.
    const Tick last = std::min(finding.incident.tick, finding.evidence.last_tick);
    lines.push_back("view: npcsim view " + shell_word(finding.recording));
    lines.push_back(fmt::format("watch: npcsim serve {} --from {} --paused", shell_word(finding.recording), last));
    const NpcId npc = finding.incident.npc;
    lines.push_back("       npcsim-viewer" + (npc == kNoNpc ? "" : fmt::format(" --select {}", npc)));
  }
  return lines;
}

Lines coverage_lines(const verify::CoverageReport& coverage) {
  Lines lines{fmt::format("coverage {}%: {} of {} states, {} of {} transitions", coverage.percent(),
                          coverage.states_reached, coverage.states, coverage.transitions_reached,
                          coverage.transitions)};
  for (const verify::Gap& gap : coverage.gaps)
    lines.push_back("  " + with_place(gap.where, "never reached: " + gap.what));
  return lines;
}

std::string joined(const Lines& lines, std::string_view indent, std::string (*escape)(std::string_view)) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{}{}\n", indent, escape(line));
  return text;
}

JsonObject& add_place(const Location& where, JsonObject& json) {
  return where.file ? json.text("file", where.file->path).whole("line", where.line) : json;
}

JsonObject finding_json(const Finding& finding) {
  JsonObject values;
  for (const auto& [name, value] : finding.values) values.raw(name, json_value(value));
  JsonObject json;
  json.whole("seed", finding.incident.seed)
      .whole("tick", finding.incident.tick)
      .raw("npc", json_value(Value::npc(finding.incident.npc)))
      .object("values", values)
      .raw("transitions", transitions_json(finding.evidence.transitions))
      .text("reproduce", finding.reproduce);
  if (const auto& move = finding.evidence.last_refused_move)
    json.object("refused_move", JsonObject().whole("tick", move->tick).text("call", move->call));
  return finding.recording.empty() ? json : json.text("recording", finding.recording);
}

std::string check_json(const Check& check) {
  JsonObject json;
  add_place(check.where, json.text("name", check.name).text("status", names_of(check.status).json));
  if (!check.message.empty()) json.text("message", check.message);
  if (check.finding) json.whole("failed_seeds", check.failed_seeds).object("first", finding_json(*check.finding));
  return json.str();
}

JsonObject coverage_json(const verify::CoverageReport& coverage) {
  std::vector<std::string> gaps;
  for (const verify::Gap& gap : coverage.gaps) {
    JsonObject json;
    gaps.push_back(add_place(gap.where, json.text("what", gap.what)).str());
  }
  return JsonObject()
      .real("percent", coverage.percent())
      .whole("states", coverage.states)
      .whole("states_reached", coverage.states_reached)
      .whole("transitions", coverage.transitions)
      .whole("transitions_reached", coverage.transitions_reached)
      .raw("never_reached", json_array(gaps));
}

std::string junit_counts(std::span<const TestReport> reports) {
  std::size_t tests = 0;
  for (const TestReport& report : reports) tests += report.checks.size();
  return fmt::format(R"(tests="{}" failures="{}" errors="{}")", tests, count_with(Status::Failed, reports),
                     count_with(Status::Error, reports));
}

std::string without_dots(std::string name) {
  std::ranges::replace(name, '.', '_');
  return name;
}

// Jenkins takes all before the last dot as a package, so "levels/gate.toml" is "levels.gate".
std::string junit_class(const std::string& scenario) {
  if (const std::string folder = unspoken_folder_name(scenario); !folder.empty()) return without_dots(folder);
  std::filesystem::path path = std::filesystem::path(scenario).lexically_normal().relative_path();
  if (path.extension() == ".toml") path.replace_extension();
  std::string name;
  for (const std::filesystem::path& part : path) {
    if (!part.empty() && part != "..") name += (name.empty() ? "" : ".") + without_dots(part.string());
  }
  return name;
}

// The schema of Jenkins's xUnit plug-in allows a case no file or line. Those are in its message.
std::string junit_case(const TestReport& report, const Check& check) {
  std::string xml = fmt::format(R"(    <testcase classname="{}" name="{}" time="0")",
                                xml_text(junit_class(report.scenario)), xml_text(check.name));
  if (check.status == Status::Passed) return xml + "/>\n";
  return xml + fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n", names_of(check.status).junit,
                           xml_text(headline(check)), joined(details(check), "", xml_text));
}

}  // namespace

Status TestReport::status() const {
  Status worst = Status::Passed;
  for (const Check& check : checks) worst = std::max(worst, check.status);
  return worst;
}

std::string report_text(const TestReport& report) {
  const verify::TrialPlan& plan = report.plan;
  std::string text = fmt::format("{}: seeds {}..{}, {} ticks each\n", printable(report.scenario), plan.first_seed,
                                 plan.last_seed, plan.ticks);
  for (const Check& check : report.checks) {
    const std::string seeds =
        check.finding ? fmt::format(" ({} of {} seeds)", check.failed_seeds, plan.last_seed - plan.first_seed + 1) : "";
    text += fmt::format("  {:<9}  {}{}\n", names_of(check.status).text, printable(check.name), seeds);
    if (!check.message.empty()) text += joined(details(check), "    ", printable);
  }
  if (report.coverage) text += joined(coverage_lines(*report.coverage), "  ", printable);
  return report.profile ? text + profile_text(*report.profile) : text;
}

std::string totals_text(std::span<const TestReport> reports) {
  std::string text =
      fmt::format("{} passed, {} failed", count_with(Status::Passed, reports), count_with(Status::Failed, reports));
  if (const std::size_t count = count_with(Status::Undecided, reports)) text += fmt::format(", {} undecided", count);
  if (const std::size_t count = count_with(Status::Error, reports)) text += fmt::format(", {} in error", count);
  return text + '\n';
}

std::string reports_json(std::span<const TestReport> reports) {
  std::vector<std::string> scenarios;
  for (const TestReport& report : reports) {
    std::vector<std::string> checks;
    checks.reserve(report.checks.size());
    for (const Check& check : report.checks) checks.push_back(check_json(check));
    JsonObject json;
    json.text("scenario", report.scenario)
        .boolean("passed", report.status() < Status::Failed)
        .whole("first_seed", report.plan.first_seed)
        .whole("last_seed", report.plan.last_seed)
        .whole("ticks", report.plan.ticks)
        .raw("checks", json_array(checks));
    if (report.coverage) json.object("coverage", coverage_json(*report.coverage));
    if (report.profile) json.raw("profile", profile_json(*report.profile));
    scenarios.push_back(json.str());
  }
  const bool passed = count_with(Status::Failed, reports) + count_with(Status::Error, reports) == 0;
  return JsonObject().boolean("passed", passed).raw("scenarios", json_array(scenarios)).str() + '\n';
}

std::string reports_junit(std::span<const TestReport> reports) {
  std::string xml = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"npcsim\" {}>\n",
                                junit_counts(reports));
  for (const TestReport& report : reports) {
    xml += fmt::format("  <testsuite name=\"{}\" {} skipped=\"{}\" time=\"0\">\n", xml_text(report.scenario),
                       junit_counts({&report, 1}), count_with(Status::Undecided, {&report, 1}));
    for (const Check& check : report.checks) xml += junit_case(report, check);
    if (report.coverage) {
      xml += fmt::format("    <system-out>{}</system-out>\n", joined(coverage_lines(*report.coverage), "", xml_text));
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace npcsim::cli
