// Mermaid's state diagrams. States go by number, so that users' names appear only in labels.
#include <fmt/core.h>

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

void write_mermaid_box(const Box& box, const std::string& indent, std::string& text, std::string& styles) {
  std::string label = mermaid_text(box.label);
  if (box.children.empty()) {
    for (const std::string& note : box.notes) label += "<br/>" + mermaid_text(note);
    text += fmt::format("{}state \"{}\" as s{}\n", indent, label, box.id);
    styles += fmt::format("  classDef c{0} color:#000000,fill:#{1:06x}\n  class s{0} c{0}\n", box.id, box.fill);
    return;
  }
  text += fmt::format("{}state \"{}\" as s{} {{\n", indent, label, box.id);
  for (const Box& child : box.children) write_mermaid_box(child, indent + "  ", text, styles);
  text += fmt::format("{0}  [*] --> s{1}\n{0}}}\n", indent, box.initial);
  for (const std::string& note : box.notes)
    styles += fmt::format("  note right of s{} : {}\n", box.id, mermaid_text(note));
}

}  // namespace

std::string draw_mermaid(const program::Program& program, const DiagramOptions& options) {
  const Outline outline = make_outline(program, options);
  std::string text = "stateDiagram-v2\n";
  std::string styles;
  for (const Box& machine : outline.machines) write_mermaid_box(machine, "  ", text, styles);
  for (const Arrow& arrow : outline.arrows) {
    text += fmt::format("  s{} --> s{} : {}\n", arrow.from, arrow.to, mermaid_text(arrow.label));
  }
  return text + styles;
}

}  // namespace npcsim::inspect
