// Whatever happens to the world, the view or the connection, a client's picture is the server's world.
#include <gtest/gtest.h>

#include <random>

#include "net/rig.hpp"

namespace npcsim::net {
namespace {

bool in_area(const proto::Area& area, Cell cell) {
  return Area{area.x(), area.y(), static_cast<int>(area.width()), static_cast<int>(area.height())}.contains(cell);
}

void expect_same_npcs(const proto::Picture& picture, const proto::View& view, const sim::NpcColumns& npcs) {
  std::size_t in_view = 0;
  for (std::size_t at = 0; at < npcs.id.size(); ++at) {
    if (!in_area(view.area(), cell_of({npcs.x[at], npcs.y[at]}))) continue;
    ++in_view;
    if (picture.density()) continue;
    const proto::Dot* dot = picture.find(npcs.id[at]);
    ASSERT_NE(dot, nullptr) << "NPC " << npcs.id[at];
    ASSERT_EQ(dot->state, npcs.state[at]);
    ASSERT_NEAR(dot->x * picture.unit(), to_double(npcs.x[at]), picture.unit() / 2);
    ASSERT_NEAR(dot->y * picture.unit(), to_double(npcs.y[at]), picture.unit() / 2);
  }
  ASSERT_EQ(picture.snapshot().precision(), view.precision());
  ASSERT_EQ(picture.density().has_value(), in_view > view.max_npcs());
  ASSERT_EQ(picture.npcs().size(), picture.density() ? 0 : in_view);
}

void expect_same_density(const proto::Heat& heat, const sim::NpcColumns& npcs) {
  using Counts = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>;
  Counts expected;
  for (std::size_t at = 0; at < npcs.id.size(); ++at) {
    const Cell cell = cell_of({npcs.x[at], npcs.y[at]});
    const std::uint32_t column = static_cast<std::uint32_t>(cell.x - heat.x) / heat.bin_size;
    const std::uint32_t row = static_cast<std::uint32_t>(cell.y - heat.y) / heat.bin_size;
    if (column < heat.columns && row < heat.rows) ++expected[{npcs.state[at], row * heat.columns + column}];
  }
  Counts shown;
  for (const proto::Tally& tally : heat.tallies) shown[{tally.state, tally.bin}] = tally.count;
  ASSERT_EQ(shown, expected);
}

void expect_same_ground(const proto::Picture& picture, const sim::World& world) {
  for (std::int32_t y = 0; y < world.walls().height(); ++y) {
    for (std::int32_t x = 0; x < world.walls().width(); ++x) {
      const proto::Ground blocked = world.walls().open({x, y}) ? proto::Ground::Held : proto::Ground::Wall;
      ASSERT_EQ(picture.ground(x, y), world.open_cells().open({x, y}) ? proto::Ground::Open : blocked) << x << "," << y;
    }
  }
}

void expect_same_world(const proto::Picture& picture, const proto::View& view, const sim::World& world) {
  ASSERT_EQ(picture.snapshot().tick(), world.tick());
  ASSERT_TRUE(std::ranges::equal(picture.snapshot().population(), world.population()));
  expect_same_npcs(picture, view, world.npcs());
  if (picture.density()) expect_same_density(*picture.density(), world.npcs());
  expect_same_density(picture.minimap().value(), world.npcs());
  expect_same_ground(picture, world);
}

class Chaos {
 public:
  explicit Chaos(unsigned seed) : random_(seed) { scroll(); }

  void act() {
    switch (below(8)) {
      case 0: return scroll();
      case 1: return seek();
      case 2: return reload();
      case 3: watcher_.frozen = true; return;
      case 4: return command();
      default: return step();
    }
  }

  // Gives whether the picture was one of density.
  bool check() {
    watcher_.frozen = false;
    rig_.pass(120'000);
    expect_same_world(watcher_.picture, view_, rig_.timeline.world());
    return watcher_.picture.density().has_value();
  }

 private:
  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  void scroll() {
    view_.mutable_area()->set_x(static_cast<int>(below(40)) - 10);
    view_.mutable_area()->set_y(static_cast<int>(below(30)) - 10);
    view_.mutable_area()->set_width(below(60));
    view_.mutable_area()->set_height(below(50));
    if (!view_.has_precision() || below(3) == 0) view_.set_precision(below(17));
    view_.set_max_npcs(below(3) == 0 ? 5 : 1000);
    view_.set_density_bins(1 + below(40));
    view_.set_minimap_bins(8);
    proto::Request request;
    *request.mutable_view() = view_;
    watcher_.send(request);
  }

  void step() {
    proto::Request request;
    request.mutable_step()->set_ticks(1 + below(12));
    ASSERT_EQ(rig_.ask(driver_, request).error(), "");
    rig_.pass(below(60'000));
  }

  void seek() {
    proto::Request request;
    request.mutable_seek()->set_tick(below(rig_.timeline.last_tick() + 1));
    ASSERT_EQ(rig_.ask(driver_, request).error(), "");
  }

  // The added machine comes first, and so gives every state another number.
  void reload() {
    std::string text = kAnts;
    if (below(2) == 0) text.insert(text.find("[machine.ant]"), "[machine.aphid]\n");
    rig_.host.reload(load_scenario_text(text));
  }

  // Some of these are refused, which must change nothing.
  void command() {
    proto::Request request;
    proto::Command& command = *request.mutable_command();
    const std::uint32_t kind = below(3);
    if (kind == 0) {
      command.mutable_remove()->set_npc(below(rig_.timeline.world().next_id()));
    } else if (kind == 1) {
      command.mutable_spawn()->set_state("ant");
      command.mutable_spawn()->mutable_place()->set_x(below(400) / 10.0);
    } else {
      command.mutable_set_wall()->mutable_cell()->set_x(static_cast<int>(below(4)));
      command.mutable_set_wall()->set_wall(below(2) == 0);
    }
    rig_.ask(driver_, request);
  }

  std::mt19937 random_;
  Rig rig_;
  Peer& driver_ = rig_.join();
  Peer& watcher_ = rig_.join();
  proto::View view_;
};

TEST(ClientPicture, EqualsTheWorldWhateverIsSkippedSpawnedRemovedOrScrolled) {
  std::map<bool, int> checks_by_density;
  for (unsigned seed = 1; seed <= 12; ++seed) {
    Chaos chaos(seed);
    for (int round = 0; round < 30; ++round) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", round " << round);
      for (int act = 0; act <= round % 5; ++act) chaos.act();
      ++checks_by_density[chaos.check()];
      if (HasFailure()) return;
    }
  }
  EXPECT_GT(checks_by_density[true], 20);
  EXPECT_GT(checks_by_density[false], 100);
}

}  // namespace
}  // namespace npcsim::net
