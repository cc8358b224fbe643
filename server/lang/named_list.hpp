// A list that can also be searched by name.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace npcsim::lang {

template <class Entry>
class NamedList {
 public:
  std::uint32_t add(Entry entry) {
    numbers_.emplace(entry.name, entries_.size());
    entries_.push_back(std::move(entry));
    return static_cast<std::uint32_t>(entries_.size() - 1);
  }
  std::optional<std::uint32_t> find(std::string_view name) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? std::nullopt : std::optional(found->second);
  }
  std::vector<std::string> names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const Entry& entry : entries_) all.push_back(entry.name);
    return all;
  }

  const Entry& operator[](std::size_t number) const { return entries_[number]; }
  // All but its name may change.
  Entry& edit(std::size_t number) { return entries_[number]; }
  std::size_t size() const { return entries_.size(); }
  auto begin() const { return entries_.begin(); }
  auto end() const { return entries_.end(); }

 private:
  std::vector<Entry> entries_;
  std::map<std::string, std::uint32_t, std::less<>> numbers_;
};

}  // namespace npcsim::lang
