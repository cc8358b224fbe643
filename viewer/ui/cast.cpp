// Ordering the states, and giving out shapes and colours.
#include "ui/cast.hpp"

#include <array>

namespace npcsim::viewer {
namespace {

// A colour that would vanish on the dark floor is made lighter.
Color visible(Color color) {
  constexpr unsigned kDarkest = 0x70;
  const unsigned brightest = std::max({color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff});
  return brightest < kDarkest ? blend(color, palette::kWhite, kDarkest - brightest) : color & palette::kWhite;
}

// Deals the shapes in turn, but passes over one that a state of a like colour has already.
class ShapeDealer {
 public:
  int deal(Color color) {
    int best = next_;
    for (int step = 1; step < kShapeCount; ++step) {
      const int shape = (next_ + step) % kShapeCount;
      if (contrast(shape, color) > contrast(best, color)) best = shape;
    }
    if (dealt_[best].size() < kMostRemembered) dealt_[best].push_back(color);
    next_ = (best + 1) % kShapeCount;
    return best;
  }

 private:
  static constexpr std::size_t kMostRemembered = 16;
  static constexpr int kPlainContrast = 128 * 128;

  // The squared distance to the nearest colour that has the shape, up to where any two are told apart.
  int contrast(int shape, Color color) const {
    int least = kPlainContrast;
    for (const Color other : dealt_[shape]) {
      int sum = 0;
      for (const int shift : {16, 8, 0}) {
        const int difference = static_cast<int>(color >> shift & 0xff) - static_cast<int>(other >> shift & 0xff);
        sum += difference * difference;
      }
      least = std::min(least, sum);
    }
    return least;
  }

  std::array<std::vector<Color>, kShapeCount> dealt_;
  int next_ = 0;
};

std::vector<Cast::Row> rows_of(const proto::Scene& scene) {
  std::vector<std::vector<std::uint32_t>> children(scene.states_size());
  std::vector<Cast::Row> waiting;
  for (std::uint32_t state = scene.states_size(); state-- > 0;) {
    if (scene.states(state).has_parent()) {
      children[scene.states(state).parent()].push_back(state);
    } else {
      waiting.push_back({state, state, 0});
    }
  }
  std::vector<Cast::Row> rows;
  while (!waiting.empty()) {
    const Cast::Row row = rows.emplace_back(waiting.back());
    waiting.pop_back();
    for (const std::uint32_t child : children[row.state]) waiting.push_back({child, row.root, row.depth + 1});
  }
  return rows;
}

std::vector<double> shares_of(const proto::Scene& scene) {
  std::vector<int> children(scene.states_size());
  for (const proto::State& state : scene.states()) {
    if (state.has_parent()) ++children[state.parent()];
  }
  std::vector<double> shares;
  shares.reserve(children.size());
  for (const proto::State& state : scene.states()) {
    const bool is_region = state.has_parent() && scene.states(state.parent()).parallel();
    shares.push_back((state.has_parent() ? shares[state.parent()] : 1) / (is_region ? children[state.parent()] : 1));
  }
  return shares;
}

}  // namespace

void Cast::learn(const proto::Scene& scene) {
  rows_ = rows_of(scene);
  shares_ = shares_of(scene);
  looks_.assign(scene.states_size(), {});
  ShapeDealer shapes;
  for (const Row& row : rows_) {
    const proto::State& state = scene.states(row.state);
    const Color color = visible(state.color());
    looks_[row.state] = {.color = color,
                         .shape = state.has_initial() ? 0 : shapes.deal(color),
                         .hidden = hidden_.contains(state.name())};
  }
  ++version_;
}

void Cast::count(const proto::Snapshot& snapshot) {
  npcs_ = 0;
  for (const Row& row : rows_) {
    looks_[row.state].population = snapshot.population(row.state);
    if (row.depth == 0) npcs_ += snapshot.population(row.state);
  }
}

void Cast::toggle_hidden(const proto::Scene& scene, std::uint32_t state) {
  const bool hide = !looks_[state].hidden;
  for (const Row& row : rows_) {
    if (!is_within(scene, row.state, state)) continue;
    looks_[row.state].hidden = hide;
    if (hide) {
      hidden_.insert(scene.states(row.state).name());
    } else {
      hidden_.erase(scene.states(row.state).name());
    }
  }
  ++version_;
}

bool is_within(const proto::Scene& scene, std::uint32_t state, std::uint32_t outer) {
  while (state > outer && scene.states(state).has_parent()) state = scene.states(state).parent();
  return state == outer;
}

}  // namespace npcsim::viewer
