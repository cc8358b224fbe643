// Graphviz cannot join clusters, so a state with children has nodes that stand for it:
// a dot by which it is entered, and an "any" box from which its own transitions leave.
#include <fmt/core.h>

#include "inspect/outline.hpp"

namespace npcsim::inspect {
namespace {

constexpr std::string_view kMissedColors = R"(, color="#c62828", fontcolor="#c62828")";

std::string dot_text(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') escaped += '\\';
    escaped += byte;
    if (byte == '&') escaped += "amp;";
  }
  return escaped;
}

std::string dot_label(std::string_view title, const std::vector<std::string>& notes) {
  std::string label = '"' + dot_text(title);
  // Graphviz limits a quoted string's length, but joins them with +.
  for (const std::string& note : notes) label += R"(\n" + ")" + dot_text(note);
  return label + '"';
}

class DotWriter {
 public:
  explicit DotWriter(const fsm::Table& table) : table_(table) {}

  std::string write(const Outline& outline) {
    text_ =
        "digraph machines {\n"
        "  graph [fontname=Helvetica, labeljust=l, style=rounded, color=\"#90a4ae\"]\n"
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica]\n"
        "  edge [fontname=Helvetica, fontsize=11]\n";
    for (const StateBox& machine : outline.machines) write_box(machine, "  ", false);
    for (const Arrow& arrow : outline.arrows) write_arrow(arrow);
    return text_ + "}\n";
  }

 private:
  bool has_children(StateId state) const { return table_.state(state).initial != kNoState; }

  void write_box(const StateBox& box, const std::string& indent, bool is_region) {
    const std::string_view colors = box.missed ? kMissedColors : "";
    if (box.children.empty()) {
      text_ += fmt::format("{}s{} [label={}, fillcolor=\"#{:06x}\"{}]\n", indent, box.id,
                           dot_label(box.label, box.notes), box.fill, colors);
      return;
    }
    const std::string inner = indent + "  ";
    text_ += fmt::format("{}subgraph cluster_{} {{\n", indent, box.id);
    text_ += fmt::format("{}graph [label={}, style=\"rounded{}\"{}]\n", inner, dot_label(box.label, {}),
                         is_region ? ",dashed" : "", colors);
    text_ += fmt::format("{}s{} [shape=point, width=0.12, fillcolor=black]\n", inner, box.id);
    if (box.has_arrows || !box.notes.empty()) {
      text_ +=
          fmt::format("{}any{} [label={}, style=\"rounded,dashed\"]\n", inner, box.id, dot_label("any", box.notes));
    }
    for (const StateBox& child : box.children) {
      write_box(child, inner, box.parallel);
      if (box.parallel || child.id == box.initial) text_ += fmt::format("{}s{} -> s{}\n", inner, box.id, child.id);
    }
    text_ += indent + "}\n";
  }

  void write_arrow(const Arrow& arrow) {
    text_ += fmt::format("  {}{} -> s{} [label={}", has_children(arrow.from) ? "any" : "s", arrow.from, arrow.to,
                         dot_label(" " + arrow.label + " ", {}));
    if (arrow.missed) text_ += fmt::format(", style=dashed{}", kMissedColors);
    text_ += "]\n";
  }

  const fsm::Table& table_;
  std::string text_;
};

}  // namespace

std::string draw_dot(const program::Program& program, const DiagramOptions& options) {
  return DotWriter(program.table()).write(make_outline(program, options));
}

}  // namespace npcsim::inspect
