#include "load/tiled/element.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "load/text_file.hpp"

namespace npcsim::load::tiled {
namespace {

double ordinary_number(const Element& element, std::string_view name, std::string_view digits) {
  constexpr double kLargest = 1e10;
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || std::isnan(value) || std::abs(value) > kLargest) {
    element.refuse(fmt::format("the {}'s '{}' must be a number of ordinary size, not '{}'", element.kind, name,
                               digits.substr(0, 40)));
  }
  return value;
}

}  // namespace

bool Element::has(std::string_view name) const {
  return std::any_of(attributes.begin(), attributes.end(), [&](const auto& entry) { return entry.first == name; });
}

std::string_view Element::text(std::string_view name) const {
  for (const auto& [key, value] : attributes) {
    if (key == name) return value;
  }
  return {};
}

double Element::number(std::string_view name, double otherwise) const {
  return has(name) ? ordinary_number(*this, name, trimmed(text(name))) : otherwise;
}

std::vector<double> Element::numbers_in(std::string_view list, std::string_view name) const {
  constexpr std::string_view kGaps = ", \t\n";
  std::vector<double> found;
  for (std::size_t start = list.find_first_not_of(kGaps); start != std::string_view::npos;) {
    const std::size_t end = list.find_first_of(kGaps, start);
    found.push_back(ordinary_number(*this, name, list.substr(start, end - start)));
    start = list.find_first_not_of(kGaps, end);
  }
  return found;
}

std::int64_t Element::whole(std::string_view name, std::int64_t lowest, std::int64_t highest) const {
  if (!has(name)) refuse(fmt::format("this {} has no '{}'", kind, name));
  const double value = number(name);
  const auto rounded = static_cast<std::int64_t>(value);
  if (static_cast<double>(rounded) != value || rounded < lowest || rounded > highest) {
    refuse(fmt::format("the {}'s '{}' must be a whole number from {} to the limit of {}, not {}", kind, name, lowest,
                       highest, value));
  }
  return rounded;
}

const Element* Element::child(std::string_view of_kind) const {
  for (const Element& inner : children) {
    if (inner.kind == of_kind) return &inner;
  }
  return nullptr;
}

void Element::refuse(const std::string& message) const { throw InputError(locate(file, offset), message); }

bool is_xml_or_json(const SourceFile& file) {
  const std::string_view text = trimmed(file.text);
  return text.starts_with('<') || text.starts_with('{');
}

Element parse(const std::shared_ptr<const SourceFile>& file) {
  if (trimmed(file->text).starts_with('{')) return parse_json(file);
  // An upper bound, known before the parser takes any memory.
  check_item_count(file,
                   static_cast<std::size_t>(std::ranges::count(file->text, '<') + std::ranges::count(file->text, '=')));
  return parse_xml(file);
}

void require_kind(Element& root, std::string_view kind) {
  // JSON from before Tiled 1.0 does not say what it is.
  if (root.kind.empty() && root.has("tilewidth")) root.kind = kind;
  if (root.kind != kind) {
    root.refuse(root.kind.empty() ? fmt::format("this is not a Tiled {}", kind)
                                  : fmt::format("this is not a Tiled {}, but a '{}'", kind, root.kind));
  }
}

void check_item_count(const std::shared_ptr<const SourceFile>& file, std::size_t items) {
  if (items > kMaxItems)
    throw InputError({file}, fmt::format("more than the limit of {} elements and attributes", kMaxItems));
}

void check_nesting(const std::shared_ptr<const SourceFile>& file, std::size_t offset, std::size_t nesting) {
  if (nesting > kMaxNesting) {
    throw InputError(locate(file, offset), fmt::format("elements nest past the limit of {}", kMaxNesting));
  }
}

}  // namespace npcsim::load::tiled
