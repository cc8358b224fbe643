// A layered layout, once for each parent, from the inside out. Children stand in columns. An arrow gets a slot in every
// column that it passes, and one at the side of each parent that it leaves or enters, so it never crosses a box.
#include "draw/diagram_layout.hpp"

#include <optional>
#include <utility>

#include "draw/columns.hpp"

namespace npcsim::viewer {
namespace {

constexpr int kNoNode = -1;

// An arrow as it is laid out, always from left to right.
struct Wire {
  int left = 0;  // nodes
  int right = 0;
  int owner = 0;  // the innermost node that holds both ends, or is one of them
  bool reversed = false;
  std::vector<int> slots;  // between the two nodes
  int label_slot = 0;
  double left_y = 0;  // where it meets the nodes
  double right_y = 0;
};

class DiagramLayout {
 public:
  DiagramLayout(Diagram& diagram, double gap)
      : nodes_(diagram.nodes),
        arrows_(diagram.arrows),
        gap_(gap),
        count_(static_cast<int>(nodes_.size())),
        column_(count_, 1),
        columns_(count_),
        slots_(count_) {
    for (const Diagram::Node& node : nodes_) holder_.push_back(node.parent);
    for (const Diagram::Arrow& arrow : arrows_) wires_.push_back({arrow.from, arrow.to, owner_of(arrow)});
  }

  void run() {
    for (int node = 0; node < count_; ++node) assign_columns(node);
    for (std::size_t wire = 0; wire < wires_.size(); ++wire) thread(wires_[wire], arrows_[wire].label_size);
    for (int node = count_ - 1; node >= 0; --node) arrange(node);
    for (int node = 0; node < count_; ++node) settle(node);
    for (int node = 0; node < count_; ++node) {
      spread_ends(node, &Wire::left, &Wire::left_y);
      spread_ends(node, &Wire::right, &Wire::right_y);
    }
    for (std::size_t wire = 0; wire < wires_.size(); ++wire) trace(wires_[wire], arrows_[wire]);
  }

 private:
  using Links = std::vector<std::pair<int, int>>;

  int owner_of(const Diagram::Arrow& arrow) const {
    int one = arrow.from;
    int other = arrow.to;
    while (one != other) {
      int& later = one > other ? one : other;
      later = holder_[later];
    }
    return one;
  }

  // The child of `parent` that is or holds `node`, or none if `node` is `parent`.
  int child_toward(int parent, int node) const {
    if (node == parent) return kNoNode;
    while (holder_[node] != parent) node = holder_[node];
    return node;
  }

  int columns_in(int parent) const { return static_cast<int>(columns_[parent].size()); }

  // The children in the order in which a search from the initial one reaches them.
  std::vector<int> reading_order(int parent, const Links& links) const {
    std::vector<int> order;
    const auto reach = [&](int node) {
      if (node != kNoNode && holder_[node] == parent && std::count(order.begin(), order.end(), node) == 0) {
        order.push_back(node);
      }
    };
    reach(nodes_[parent].initial);
    for (int node = parent + 1; nodes_[parent].rows > 0 && node < count_; ++node) reach(node);
    std::size_t next = 0;
    for (int node = parent + 1; node <= count_; ++node) {
      for (; next < order.size(); ++next) {
        for (const auto& [from, to] : links) reach(from == order[next] ? to : kNoNode);
      }
      if (node < count_) reach(node);
    }
    return order;
  }

  // Children take the odd columns, each to the right of all earlier ones that it is joined to. Labels go between.
  void assign_columns(int parent) {
    Links links;
    for (const Wire& wire : wires_) {
      if (wire.owner != parent || wire.left == parent || wire.right == parent) continue;
      links.emplace_back(child_toward(parent, wire.left), child_toward(parent, wire.right));
    }
    std::vector<bool> placed(count_);
    for (const int child : reading_order(parent, links)) {
      for (const auto& [from, to] : links) {
        const int other = from == child ? to : to == child ? from : kNoNode;
        if (other != kNoNode && placed[other]) column_[child] = std::max(column_[child], column_[other] + 2);
      }
      if (nodes_[parent].rows > 0 && columns_in(parent) > 0) {
        const int last = columns_in(parent) - 2;
        column_[child] =
            std::max(column_[child], std::ssize(columns_[parent][last]) < nodes_[parent].rows ? last : last + 2);
      }
      placed[child] = true;
      columns_[parent].resize(std::max(columns_in(parent), column_[child] + 2));
      columns_[parent][column_[child]].push_back(child);
    }
  }

  void add_slots(Wire& wire, int parent, int first_column, int end_column) {
    for (int column = first_column; column < end_column; ++column) {
      wire.slots.push_back(static_cast<int>(slots_.size()));
      columns_[parent][column].push_back(wire.slots.back());
      slots_.push_back({.margin = gap_ / 4});
      holder_.push_back(parent);
    }
  }

  void thread(Wire& wire, Vec label_size) {
    int left = child_toward(wire.owner, wire.left);
    int right = child_toward(wire.owner, wire.right);
    wire.reversed = left != kNoNode && right != kNoNode && column_[left] > column_[right];
    if (wire.reversed) {
      std::swap(left, right);
      std::swap(wire.left, wire.right);
    }
    for (int node = wire.left; left != kNoNode && node != left; node = holder_[node]) {
      add_slots(wire, holder_[node], column_[node] + 1, columns_in(holder_[node]));
    }
    const std::size_t first = wire.slots.size();
    add_slots(wire, wire.owner, left == kNoNode ? 0 : column_[left] + 1,
              right == kNoNode ? columns_in(wire.owner) : column_[right]);
    // The label stands by the arrow's tail, unless that is the owner's border.
    wire.label_slot = wire.reversed || left == kNoNode ? wire.slots.back() : wire.slots[first];
    slots_[wire.label_slot].size = label_size;
    for (int node = right; node != kNoNode && node != wire.right; node = child_toward(node, wire.right)) {
      add_slots(wire, node, 0, column_[child_toward(node, wire.right)]);
    }
  }

  // How far below a slot's top lines meet it: a node at its heading, and a label underneath.
  double anchor_of(int slot) const {
    if (slot >= count_) return slots_[slot].size.y;
    return (columns_[slot].empty() ? slots_[slot].size.y : nodes_[slot].heading.y) / 2;
  }

  // A slot at the side of a child counts, for the parent, as a place on that child.
  std::optional<std::pair<int, double>> seen_from(int parent, int slot) const {
    const int holder = holder_[slot];
    if (holder == parent) return std::pair(slot, anchor_of(slot));
    if (holder == kNoNode || holder_[holder] != parent) return std::nullopt;
    return std::pair(holder, slots_[slot].corner.y + anchor_of(slot));
  }

  void tie(int parent, int one_slot, int other_slot) {
    const auto one = seen_from(parent, one_slot);
    const auto other = seen_from(parent, other_slot);
    if (!one || !other || one->first == other->first) return;
    slots_[one->first].ties.push_back({other->first, one->second - other->second});
    slots_[other->first].ties.push_back({one->first, other->second - one->second});
  }

  // Sizes a node, whose children have their sizes, and places them relative to its corner.
  void arrange(int node) {
    Slot& slot = slots_[node];
    slot.margin = gap_ / 2;
    slot.size = nodes_[node].heading;
    if (columns_[node].empty()) {
      const auto ends = [&](int Wire::* end) {
        return std::count_if(wires_.begin(), wires_.end(), [&](const Wire& wire) { return wire.*end == node; });
      };
      slot.size.y = std::max(slot.size.y, std::max(ends(&Wire::left), ends(&Wire::right)) * gap_ * 0.8);
      return;
    }
    for (const Wire& wire : wires_) {
      int last = wire.left;
      for (const int next : wire.slots) tie(node, std::exchange(last, next), next);
      tie(node, last, wire.right);
    }
    const Vec content = stack_columns(columns_[node], slots_, {gap_, slot.size.y}, gap_ * 1.6);
    slot.size = {std::max(slot.size.x, content.x + 2 * gap_), slot.size.y + content.y + gap_};
  }

  void settle(int node) {
    const Vec corner = slots_[node].corner;
    nodes_[node].corner = corner;
    nodes_[node].size = slots_[node].size;
    for (const std::vector<int>& column : columns_[node]) {
      for (const int slot : column) {
        slots_[slot].corner = slots_[slot].corner + corner;
        slots_[slot].column_left += corner.x;
        slots_[slot].column_right += corner.x;
      }
    }
  }

  double line_y(int slot) const { return slots_[slot].corner.y + anchor_of(slot); }

  // The wires that meet one side of a node from outside share it evenly, in the order in which they come.
  void spread_ends(int node, int Wire::* end, double Wire::* end_y) {
    std::vector<Wire*> meeting;
    for (Wire& wire : wires_) {
      if (wire.*end != node) continue;
      wire.*end_y = line_y(end == &Wire::left ? wire.slots.front() : wire.slots.back());
      if (wire.owner != node) meeting.push_back(&wire);
    }
    std::stable_sort(meeting.begin(), meeting.end(),
                     [&](const Wire* a, const Wire* b) { return a->*end_y < b->*end_y; });
    const double share = 2 * anchor_of(node) / static_cast<double>(meeting.size() + 1);
    double y = slots_[node].corner.y;
    for (Wire* wire : meeting) wire->*end_y = y += share;
  }

  // At a parent's side the line stays level to the edge of that parent's own column, where there is room to bend.
  void pass(int slot, int owner, std::vector<Vec>& path) const {
    const int parent = holder_[slot];
    const Slot& holder = slots_[parent];
    const auto stands_in = [&](const std::vector<int>& column) {
      return std::count(column.begin(), column.end(), slot) > 0;
    };
    const double y = line_y(slot);
    if (parent != owner && stands_in(columns_[parent].front())) path.push_back({holder.column_left, y});
    path.push_back({slots_[slot].column_left, y});
    path.push_back({slots_[slot].column_right, y});
    if (!stands_in(columns_[parent].back())) return;
    path.push_back({parent == owner ? holder.corner.x + holder.size.x : holder.column_right, y});
  }

  void trace(const Wire& wire, Diagram::Arrow& arrow) const {
    const Slot& left = slots_[wire.left];
    const Slot& right = slots_[wire.right];
    arrow.path = {{left.corner.x, wire.left_y}};
    if (wire.left != wire.owner)
      arrow.path = {{left.corner.x + left.size.x, wire.left_y}, {left.column_right, wire.left_y}};
    for (const int slot : wire.slots) pass(slot, wire.owner, arrow.path);
    if (wire.right != wire.owner) {
      arrow.path.push_back({right.column_left, wire.right_y});
      arrow.path.push_back({right.corner.x, wire.right_y});
    }
    if (wire.reversed) std::reverse(arrow.path.begin(), arrow.path.end());
    arrow.label_corner = slots_[wire.label_slot].corner;
  }

  std::vector<Diagram::Node>& nodes_;
  std::vector<Diagram::Arrow>& arrows_;
  double gap_;
  int count_;
  std::vector<int> column_;       // of each node, within its parent
  std::vector<Columns> columns_;  // within each node
  std::vector<Slot> slots_;       // the nodes, then the wires' slots
  std::vector<int> holder_;       // the node that each slot stands in
  std::vector<Wire> wires_;
};

}  // namespace

void lay_out(Diagram& diagram, double gap) { DiagramLayout(diagram, gap).run(); }

}  // namespace npcsim::viewer
