#include "inspect/outline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "inspect/lua_scan.hpp"
#include "program/lineage.hpp"

namespace npcsim::inspect {
namespace {

// Its first line, cut after `longest` characters.
std::string shortened(std::string_view text, std::size_t longest) {
  std::string line;
  std::size_t characters = 0;
  bool line_ended = false;
  for (const char byte : text) {
    const bool is_space = byte == ' ' || byte == '\n' || byte == '\t';
    line_ended = line_ended || (byte == '\n' && !line.empty());
    if (is_space && (line.empty() || line.back() == ' ')) continue;
    if ((line_ended && !is_space) || (!continues_character(byte) && ++characters > longest))
      return printable(line) + "...";
    line += is_space ? ' ' : byte;
  }
  if (line.size() > 1 && line.back() == ' ') line.pop_back();
  return printable(line);
}

std::string name_label(std::string_view name) { return shortened(name, 200); }
std::string code_label(const lang::Code& code) { return shortened(code.source.text, 48); }

// `percent` of the way from white to `color`.
std::uint32_t tint(std::uint32_t color, std::uint32_t percent) {
  std::uint32_t mixed = 0;
  for (const int shift : {16, 8, 0}) mixed |= (255 - (255 - (color >> shift & 255)) * percent / 100) << shift;
  return mixed;
}

class Outliner {
 public:
  Outliner(const program::Program& program, const std::optional<Counts>& counts)
      : program_(program),
        table_(program.table()),
        counts_(counts),
        scripts_(scan_scripts(program.scenario)),
        bases_(program::base_states(program)) {
    if (counts) most_entered_ = std::max(most_entered_, std::ranges::max(counts->entered));
  }

  void add_machine(std::size_t machine, Outline& outline) const {
    outline.machines.push_back(make_box(table_.root(machine), outline.arrows));
  }

 private:
  StateBox make_box(StateId id, std::vector<Arrow>& arrows) const {
    const fsm::StateRow& row = table_.state(id);
    StateBox box{.id = id, .initial = row.initial, .fill = tint(program_.states[id].color, 35)};
    box.label = title_of(id);
    box.parallel = row.parallel;
    if (!program_.states[id].claim.empty()) box.notes.push_back("claim " + code_label(program_.states[id].claim));
    if (counts_) shade(box, counts_->entered[id]);
    add_transitions(box, arrows);
    if (program_.states[id].think_function) add_script_moves(box, arrows);
    for (StateId child = id + 1; child < row.end; child = table_.state(child).end) {
      box.children.push_back(make_box(child, arrows));
    }
    return box;
  }

  std::string title_of(StateId id) const {
    const fsm::StateRow& row = table_.state(id);
    std::string title = name_label(program_.scenario.machines[row.machine].state(row.key).name);
    if (StateId base = bases_[id]; base != kNoState) {
      while (row.parent != kNoState && bases_[base] != kNoState) base = bases_[base];
      title +=
          fmt::format(" ({} {})", row.parent == kNoState ? "extends" : "from", name_label(program_.machine_name(base)));
    }
    if (row.parallel) title += " (parallel)";
    if (program_.states[id].history) title += " (resumes)";
    return title;
  }

  // Greener with each doubling of the count.
  void shade(StateBox& box, std::uint64_t entries) const {
    box.label += fmt::format(" ×{}", entries);
    box.missed = entries == 0;
    const auto depth = static_cast<std::uint32_t>(15 + 55 * std::bit_width(entries) / std::bit_width(most_entered_));
    box.fill = box.missed ? tint(0xE8554C, 30) : tint(0x3FAE63, depth);
  }

  void add_transitions(StateBox& box, std::vector<Arrow>& arrows) const {
    const auto rows = table_.transitions();
    for (const fsm::TransitionRow& row : std::ranges::equal_range(rows, box.id, {}, &fsm::TransitionRow::source)) {
      const auto id = static_cast<TransitionId>(&row - rows.data());
      if (row.target == kNoState) {
        box.notes.push_back(label_of(id));
      } else {
        arrows.push_back({box.id, row.target, label_of(id), counts_ && counts_->taken[id] == 0});
        box.has_arrows = true;
      }
    }
  }

  void add_script_moves(StateBox& box, std::vector<Arrow>& arrows) const {
    const std::shared_ptr<const SourceFile>& file = program_.states[box.id].where.file;
    std::set<StateId> targets;
    for (const LuaLiteral& move : scripts_.states) {
      if (move.own_move_of != table_.state(box.id).path || move.where.file != file) continue;
      const std::optional<StateId> target = table_.find_state(program_.machine_name(box.id) + "." + move.text);
      if (!target || !targets.insert(*target).second) continue;
      arrows.push_back({box.id, *target, "script"});
      box.has_arrows = true;
    }
  }

  std::string trigger_of(TransitionId id) const {
    const fsm::TransitionRow& row = table_.transition(id);
    if (row.trigger == fsm::Trigger::Event) return name_label(program_.event_name(row.event));
    if (row.trigger == fsm::Trigger::Next) return "next";
    return (row.trigger == fsm::Trigger::After ? "after " : "every ") + code_label(program_.transitions[id].delay);
  }

  std::string label_of(TransitionId id) const {
    const program::TransitionCode& code = program_.transitions[id];
    std::string label = trigger_of(id);
    if (!code.guard.empty()) label += " [" + code_label(code.guard) + "]";
    if (!code.score.empty()) label += " score " + code_label(code.score);
    if (table_.transition(id).target == kNoState && !code.action.empty()) label += " / " + code_label(code.action);
    if (counts_) label += fmt::format(" ×{}", counts_->taken[id]);
    return label;
  }

  const program::Program& program_;
  const fsm::Table& table_;
  std::optional<Counts> counts_;
  LuaScan scripts_;
  std::vector<StateId> bases_;
  std::uint64_t most_entered_ = 1;
};

}  // namespace

Outline make_outline(const program::Program& program, const DiagramOptions& options) {
  Outline outline;
  if (program.machines.empty()) return outline;
  const Outliner outliner(program, options.counts);
  for (std::size_t machine = 0; machine < program.machines.size(); ++machine) {
    if (options.machine.value_or(machine) == machine) outliner.add_machine(machine, outline);
  }
  return outline;
}

}  // namespace npcsim::inspect
