// Mermaid's state diagrams. States go by number, so that users' names appear only in labels.
// Mermaid draws only one arrow from a state to itself, so loops share one. It loses or fails on the arrows of a state
// that has grandchildren, or an arrow to or from its own inside. Those leave an "any" box and reach an "enter" box.
#include <fmt/core.h>

#include <map>
#include <set>

#include "inspect/outline.hpp"

namespace npcsim::inspect {
namespace {

// What could be read as syntax, Markdown or HTML becomes an entity.
std::string mermaid_text(std::string_view text) {
  constexpr std::string_view kSpecial = "\"#$%&*:;<>[\\]`{|}~";
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    const bool opens_emphasis = byte == '_' && (at == 0 || text[at - 1] == ' ');
    const bool opens_direction = byte == ' ' && text.substr(0, at).ends_with("direction");
    if (opens_emphasis || opens_direction || kSpecial.find(byte) != std::string_view::npos) {
      escaped += fmt::format("#{};", static_cast<int>(byte));
    } else {
      escaped += byte;
    }
  }
  return escaped;
}

class MermaidWriter {
 public:
  explicit MermaidWriter(const fsm::Table& table) : table_(table) {}

  std::string write(const Outline& outline) {
    for (const Arrow& arrow : outline.arrows) {
      if (table_.holds(arrow.from, arrow.to)) with_inner_arrows_.insert(arrow.from);
      if (table_.holds(arrow.to, arrow.from)) with_inner_arrows_.insert(arrow.to);
    }
    for (const Arrow& arrow : outline.arrows) add_arrow(arrow);
    for (const StateBox& machine : outline.machines) write_box(machine, "  ");
    for (const auto& [state, label] : loops_) arrows_ += fmt::format("  s{0} --> s{0} : {1}\n", state, label);
    return "stateDiagram-v2\n" + boxes_ + arrows_ + styles_;
  }

 private:
  void add_arrow(const Arrow& arrow) {
    const std::string label = mermaid_text(arrow.label);
    if (arrow.from == arrow.to && table_.state(arrow.from).initial == kNoState) {
      std::string& labels = loops_[arrow.from];
      labels += labels.empty() ? label : "<br/>" + label;
      return;
    }
    const bool from_any = needs_stand_in(arrow.from);
    const bool to_entry = needs_stand_in(arrow.to);
    if (from_any) with_any_.insert(arrow.from);
    if (to_entry) with_entry_.insert(arrow.to);
    arrows_ += fmt::format("  {}{} --> {}{} : {}\n", from_any ? "any" : "s", arrow.from, to_entry ? "enter" : "s",
                           arrow.to, label);
  }

  bool needs_stand_in(StateId state) const {
    for (StateId inner = state + 1; inner < table_.state(state).end; ++inner) {
      if (table_.state(inner).parent != state || with_inner_arrows_.contains(state)) return true;
    }
    return false;
  }

  void write_box(const StateBox& box, const std::string& indent) {
    std::string notes;
    for (const std::string& note : box.notes) notes += "<br/>" + mermaid_text(note);
    if (box.children.empty()) {
      boxes_ += fmt::format("{}state \"{}{}\" as s{}\n", indent, mermaid_text(box.label), notes, box.id);
      styles_ += fmt::format("  classDef c{0} color:#000000,fill:#{1:06x}\n  class s{0} c{0}\n", box.id, box.fill);
      return;
    }
    const std::string inner = indent + "  ";
    boxes_ += fmt::format("{}state \"{}\" as s{} {{\n", indent, mermaid_text(box.label), box.id);
    if (with_any_.contains(box.id) || !notes.empty())
      boxes_ += fmt::format("{}state \"any{}\" as any{}\n", inner, notes, box.id);
    if (with_entry_.contains(box.id)) boxes_ += fmt::format("{}state \"enter\" as enter{}\n", inner, box.id);
    for (const StateBox& child : box.children) {
      if (box.parallel && child.id != box.initial) boxes_ += inner + "--\n";
      write_box(child, inner);
    }
    if (!box.parallel) boxes_ += fmt::format("{}[*] --> s{}\n", inner, box.initial);
    boxes_ += indent + "}\n";
  }

  const fsm::Table& table_;
  std::map<StateId, std::string> loops_;
  std::set<StateId> with_inner_arrows_;
  std::set<StateId> with_any_;
  std::set<StateId> with_entry_;
  std::string boxes_;
  std::string arrows_;
  std::string styles_;
};

}  // namespace

std::string draw_mermaid(const program::Program& program, const DiagramOptions& options) {
  return MermaidWriter(program.table()).write(make_outline(program, options));
}

}  // namespace npcsim::inspect
