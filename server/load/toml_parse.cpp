// The only file that sees toml++.
#define TOML_ENABLE_FORMATTERS 0
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "load/toml_scan.hpp"
#include "load/toml_value.hpp"

namespace npcsim::load {
namespace {

std::string plain_decimal(double number) {
  std::array<char, 400> digits{};
  const auto written = std::to_chars(digits.data(), digits.data() + digits.size(), number, std::chars_format::fixed);
  return {digits.data(), written.ptr};
}

Location location_of(const std::shared_ptr<const SourceFile>& file, const toml::source_region& region) {
  return {file, static_cast<int>(region.begin.line), static_cast<int>(region.begin.column)};
}

// toml++ names the rule that was broken; this says how to keep it.
std::string_view advice_on_syntax(std::string_view cause) {
  const auto says = [&](std::string_view part) { return cause.find(part) != std::string_view::npos; };
  if (says("cannot redefine")) {
    return cause.starts_with("table header") ? "; add its keys under its first [header]"
                                             : "; give it once, with several transitions as a list: [{ ... }, { ... }]";
  }
  if (says("control characters")) return R"(; close the quote on its line, or use """ round several lines)";
  if (says("expected a comment or whitespace") || says("expected comma or closing")) {
    return R"(; if this is code that holds "quotes", put 'single ones' round it)";
  }
  const bool is_bare_value = cause.starts_with("value:") || cause.starts_with("boolean:") ||
                             cause.starts_with("decimal integer:") || cause.starts_with("floating-point:");
  return is_bare_value && !says("representable") ? R"(; names, code and durations go in quotes, as in "2s")" : "";
}

class TomlConverter {
 public:
  explicit TomlConverter(const std::shared_ptr<const SourceFile>& file) : file_(file), strings_(scan_toml(file)) {}

  TomlValue convert(const toml::node& node, const SourceText& key) const {
    TomlValue value{.key = key, .text = {.where = location_of(file_, node.source())}};
    if (const toml::table* table = node.as_table()) {
      value.kind = table->is_inline() ? TomlKind::InlineTable : TomlKind::Table;
      value.items = convert_entries(*table);
    } else if (const toml::array* list = node.as_array()) {
      value.kind = TomlKind::List;
      value.items.reserve(list->size());
      // Cut short, since every item holds a copy for its messages.
      const SourceText name{key.text.size() <= kLongestCopiedKey ? key.text : "this list", key.where};
      for (const toml::node& item : *list) value.items.push_back(convert(item, name));
    } else {
      convert_scalar(node, value);
    }
    return value;
  }

 private:
  static constexpr std::size_t kLongestCopiedKey = 100;

  // toml++ keeps keys in alphabetical order.
  std::vector<TomlValue> convert_entries(const toml::table& table) const {
    std::vector<std::pair<const toml::key*, const toml::node*>> written;
    for (const auto& [key, node] : table) written.emplace_back(&key, &node);
    std::sort(written.begin(), written.end(),
              [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
    std::vector<TomlValue> entries;
    entries.reserve(written.size());
    for (const auto& [key, node] : written) {
      entries.push_back(convert(*node, {std::string(key->str()), location_of(file_, key->source())}));
    }
    return entries;
  }

  void convert_scalar(const toml::node& node, TomlValue& value) const {
    if (const auto* string = node.as_string()) {
      value.kind = TomlKind::String;
      value.text.text = string->get();
      place(value.text);
    } else if (const auto* integer = node.as_integer()) {
      value.kind = TomlKind::Integer;
      value.text.text = std::to_string(integer->get());
    } else if (const auto* decimal = node.as_floating_point()) {
      value.kind = std::isfinite(decimal->get()) ? TomlKind::Decimal : TomlKind::Unusable;
      value.text.text = plain_decimal(decimal->get());
      if (value.text.text.find_first_of(".n") == std::string::npos) value.text.text += ".0";
    } else if (const auto* boolean = node.as_boolean()) {
      value.kind = TomlKind::Boolean;
      value.text.text = boolean->get() ? "true" : "false";
    } else {
      value.kind = TomlKind::Unusable;
      value.text.text = "a date or a time";
    }
  }

  void place(SourceText& string) const {
    const auto quote = std::partition_point(strings_.begin(), strings_.end(), [&](const SourceText::Anchor& start) {
      return std::pair(start.line, start.column) < std::pair(string.where.line, string.where.column);
    });
    if (quote != strings_.end()) place_string(string, *quote);
  }

  std::shared_ptr<const SourceFile> file_;
  std::vector<SourceText::Anchor> strings_;
};

}  // namespace

TomlValue parse_toml(const std::shared_ptr<const SourceFile>& file) {
  const TomlConverter converter(file);
  try {
    return converter.convert(toml::parse(std::string_view(file->text)), {});
  } catch (const toml::parse_error& failure) {
    constexpr std::string_view kOpening = "Error while parsing ";
    std::string_view cause = failure.description();
    if (cause.starts_with(kOpening)) cause.remove_prefix(kOpening.size());
    throw InputError(location_of(file, failure.source()),
                     fmt::format("invalid TOML: {}{}", cause, advice_on_syntax(cause)));
  }
}

}  // namespace npcsim::load
