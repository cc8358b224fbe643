// npcsim diff: where two recordings part.
#include "replay/diff.hpp"
#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/progress.hpp"
#include "cli/report/formats.hpp"
#include "cli/report/transition_json.hpp"
#include "core/text.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

constexpr std::array<std::string_view, 2> kSides{"a", "b"};

std::string field_text(const replay::FieldValue& field) {
  if (const Value* value = std::get_if<Value>(&field)) return to_string(*value);
  const std::string* text = std::get_if<std::string>(&field);
  return text != nullptr ? printable(*text) : "(no such field)";
}

std::string field_json(const replay::FieldValue& field) {
  if (const Value* value = std::get_if<Value>(&field)) return json_value(*value);
  const std::string* text = std::get_if<std::string>(&field);
  return text != nullptr ? json_text(*text) : "null";
}

JsonObject& add_difference(const replay::Difference& difference, JsonObject& json) {
  return json.whole("tick", difference.tick)
      .raw("npc", json_value(Value::npc(difference.npc)))
      .text("field", difference.field)
      .raw("a", field_json(difference.a))
      .raw("b", field_json(difference.b));
}

std::string difference_text(const replay::Difference& difference) {
  const std::string npc = difference.npc == kNoNpc ? "" : fmt::format(", NPC {}", difference.npc);
  return fmt::format("tick {}{}, field {}\n  a: {}\n  b: {}\n", difference.tick, npc, printable(difference.field),
                     field_text(difference.a), field_text(difference.b));
}

std::string comparison_json(const replay::Comparison& comparison) {
  JsonObject json;
  json.boolean("equal", !comparison.first);
  if (!comparison.first) return json.str();
  add_difference(*comparison.first, json)
      .raw("a_transitions", transitions_json(comparison.before[0]))
      .raw("b_transitions", transitions_json(comparison.before[1]));
  if (JsonObject later; comparison.later) json.object("later", add_difference(*comparison.later, later));
  return json.str();
}

std::string comparison_text(const replay::Comparison& comparison) {
  std::string text = "first difference: " + difference_text(*comparison.first);
  if (comparison.later) text += "by the next checkpoint: " + difference_text(*comparison.later);
  for (std::size_t side = 0; side < kSides.size(); ++side) {
    const auto& transitions = comparison.before[side].transitions();
    if (transitions.empty() && comparison.first->npc == kNoNpc) continue;
    text += fmt::format("last transitions in {}:{}\n", kSides[side], transitions.empty() ? " none" : "");
    for (const auto& transition : transitions) text += fmt::format("  {}\n", printable(to_string(transition)));
  }
  return text;
}

class DiffCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Name the first tick, NPC and field in which two recordings differ");
    usage.positional("A", paths_[0], "A recording");
    usage.positional("B", paths_[1], "Another recording");
    declare_threads(usage, threads_);
    declare_json(usage, json_);
    usage.example("npcsim diff before.npcrec after.npcrec", "What did that edit change first?");
  }

  Exit run() override {
    const replay::RecordingPair recordings{open(paths_[0]), open(paths_[1])};
    const replay::Comparison comparison = compare(recordings);
    log_warnings(comparison.warnings);
    for (std::size_t side = 0; side < kSides.size(); ++side) {
      if (comparison.drift[side]) log_warning(describe(*comparison.drift[side], *recordings[side]));
    }
    if (json_) {
      os::standard_output().print("{}\n", comparison_json(comparison));
    } else if (comparison.first) {
      os::standard_output().write(comparison_text(comparison));
    } else {
      os::standard_output().print("equal at every tick from {} to {}\n",
                                  std::max(recordings[0]->first_tick(), recordings[1]->first_tick()),
                                  recordings[0]->last_tick());
    }
    return comparison.first ? Exit::CheckFailed : Exit::Ok;
  }

 private:
  static std::shared_ptr<const replay::Recording> open(const std::string& path) {
    auto recording = std::make_shared<const replay::Recording>(path);
    if (recording->ending() == replay::Ending::Damaged) throw InputError(recording->problem());
    if (!recording->problem().empty()) log_warning(recording->problem());
    return recording;
  }

  replay::Comparison compare(const replay::RecordingPair& recordings) const {
    Progress progress("ticks", std::min(recordings[0]->last_tick(), recordings[1]->last_tick()));
    return replay::compare(recordings, threads_, [&](Tick tick) { progress.update(tick); });
  }

  std::array<std::string, 2> paths_;
  unsigned threads_ = 1;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace npcsim::cli
