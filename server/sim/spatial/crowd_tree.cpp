#include "sim/spatial/crowd_tree.hpp"

#include <bit>
#include <span>

#include "core/hash.hpp"

namespace npcsim::sim {

void CrowdTree::forget() {
  built_.store(false, std::memory_order_relaxed);
  scans_.store(0, std::memory_order_relaxed);
}

bool CrowdTree::prepare(FunctionRef<void(std::vector<Member>&)> list_members) {
  constexpr std::uint32_t kScansWorthATree = 12;
  if (built_.load(std::memory_order_acquire)) return true;
  if (scans_.fetch_add(1, std::memory_order_relaxed) < kScansWorthATree) return false;
  const std::scoped_lock lock(building_);
  if (!built_.load(std::memory_order_relaxed)) {
    members_.clear();
    list_members(members_);
    nodes_.resize(2 * std::bit_ceil(members_.size() / kLeafSize + 1));
    split(1, 0, members_.size());
    built_.store(true, std::memory_order_release);
  }
  return true;
}

void CrowdTree::split(std::size_t node, std::size_t first, std::size_t count) {
  const std::span<Member> part(&members_[first], count);
  Group group{part[0].position, part[0].position, static_cast<std::uint32_t>(count), part[0].id};
  for (const Member& member : part) group.widen(member.position, member.position, member.id);
  nodes_[node] = group;
  if (count <= kLeafSize) return;

  // NPCs on one spot divide by id, which is what decides between them.
  const bool by_x = group.high.x - group.low.x >= group.high.y - group.low.y;
  const std::size_t half = count / 2;
  std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(half), {}, [by_x](const Member& member) {
    return pair_words(static_cast<std::uint32_t>(by_x ? member.position.x : member.position.y), member.id);
  });
  split(2 * node, first, half);
  split(2 * node + 1, first + half, count - half);
}

}  // namespace npcsim::sim
