#include "lang/code.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace npcsim::lang {

std::string Code::whole_text() const {
  std::string text = source.text;
  for (const InlinedText& part : inlined) text += '\n' + part.text->text;
  return text;
}

Location Code::locate(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(inlined, offset, {}, &InlinedText::first_offset);
  if (next == inlined.begin()) return source.locate(offset);
  const InlinedText& part = next[-1];
  const Location call = locate(part.called_at);
  Location where = part.text->locate(offset - part.first_offset);
  where.via = std::make_shared<const std::string>(
      fmt::format("in '{}', called at {}{}", part.function, to_string(call), call.via ? ", " + *call.via : ""));
  return where;
}

std::size_t Code::add_inlined(std::string function, std::shared_ptr<const SourceText> text, std::size_t called_at) {
  const std::size_t end =
      inlined.empty() ? source.text.size() : inlined.back().first_offset + inlined.back().text->text.size();
  inlined.push_back({end + 1, std::move(function), std::move(text), called_at});
  return end + 1;
}

}  // namespace npcsim::lang
