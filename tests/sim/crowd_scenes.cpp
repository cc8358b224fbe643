#include "sim/crowd_scenes.hpp"

#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <numbers>

namespace npcsim::sim::test {
namespace {

struct Spot {
  double x = 0;
  double y = 0;
};

constexpr const char* kCast = R"toml(
[machine.walker]
radius = 0.35
vars = { goal = "here", exit = "point(0, 0)", near = 0, done = false, prey = "nil" }
think = """
  if prey then goal = prey.here; go_to(prey) end
  done = arrived()
  local past = (x - goal.x) * exit.x + (y - goal.y) * exit.y
  if exit ~= point(0, 0) and (past >= -0.5 or done and distance(goal) < 6) then despawn() end"""
[machine.small]
extends = "walker"
radius = 0.3
[machine.large]
extends = "walker"
radius = 0.9
[machine.post]
extends = "walker"
radius = 0.48
pushable = false
)toml";

class Stagehand {
 public:
  Stagehand(int width, int height) : width_(width), rows_(static_cast<std::size_t>(height)) {
    for (std::string& row : rows_) row.assign(static_cast<std::size_t>(width), '#');
    paint(1, 1, width - 1, height - 1, '.');
  }

  // Up to, but without, the right and the bottom.
  Stagehand& paint(int left, int top, int right, int bottom, char cell = '#') {
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) rows_[static_cast<std::size_t>(y)][static_cast<std::size_t>(x)] = cell;
    }
    return *this;
  }

  // Each seed moves it a little.
  Stagehand& put(Spot start, const std::string& code = "", const std::string& machine = "walker") {
    const double play = machine == "post" ? 0 : 0.1;
    text_ += fmt::format(
        "[[spawn]]\nmachine = '{}'\nat = [{}, {}]\ndo = 'teleport(point({:.4f} + random() * {}, {:.4f} + random() * "
        "{})); {}'\n",
        machine, static_cast<int>(start.x), static_cast<int>(start.y), start.x - play / 2, play, start.y - play / 2,
        play, code);
    return *this;
  }

  Stagehand& block(Spot first, Cell size, const std::function<void(Stagehand&, Spot)>& add, double pitch = 1) {
    for (int column = 0; column < size.x; ++column) {
      for (int row = 0; row < size.y; ++row) add(*this, {first.x + column * pitch, first.y + row * pitch});
    }
    return *this;
  }

  // Each walks to the column `goal_x` and leaves there, and its mirror image comes the other way.
  Stagehand& both_ways(Spot first, Cell size, double goal_x, const std::string& machine = "walker", double pitch = 1,
                       const std::string& code = "") {
    const auto add = [&](Stagehand& stage, Spot start) {
      stage.put(start, code + leave_at({goal_x, start.y}, {1, 0}), machine);
      stage.put({width_ - start.x, start.y}, code + leave_at({width_ - goal_x, start.y}, {-1, 0}), machine);
    };
    return block(first, size, add, pitch);
  }

  Stagehand& write(const std::string& toml) {
    text_ += toml + "\n";
    return *this;
  }

  Scene as(std::string name, double aim_seconds, const std::string& top = "") const {
    std::string rows;
    for (const std::string& row : rows_) rows += row + "\n";
    return {std::move(name), aim_seconds,
            fmt::format("rules = 2\n{}\nmap.rows = '''\n{}'''{}{}", top, rows, kCast, text_)};
  }

  static std::string stop_at(Spot goal, double near) {
    return fmt::format("goal = point({:.4f}, {:.4f}); near = {}; go_to(goal)", goal.x, goal.y, near);
  }
  static std::string leave_at(Spot goal, Spot way) {
    return fmt::format("exit = point({}, {}); {}", way.x, way.y, stop_at(goal, 6));
  }

 private:
  int width_;
  std::vector<std::string> rows_;
  std::string text_;
};

auto all_with(const std::string& code, const std::string& machine = "walker") {
  return [=](Stagehand& stage, Spot start) { stage.put(start, code, machine); };
}

Scene circle() {
  Stagehand stage(100, 100);
  for (int number = 0; number < 250; ++number) {
    const double angle = number * 2 * std::numbers::pi / 250;
    const Spot out{40 * std::cos(angle), 40 * std::sin(angle)};
    stage.put({50 + out.x, 50 + out.y}, Stagehand::stop_at({50 - out.x, 50 - out.y}, 0.5));
  }
  return stage.as("circle", 29);
}

Scene crossing() {
  Stagehand stage(62, 62);
  stage.paint(0, 0, 26, 26).paint(36, 0, 62, 26).paint(0, 36, 26, 62).paint(36, 36, 62, 62);
  stage.both_ways({6.5, 27.5}, {8, 8}, 56.5).block({27.5, 6.5}, {8, 8}, [](Stagehand& same, Spot start) {
    same.put(start, Stagehand::leave_at({start.x, 56.5}, {0, 1}));
    same.put({start.x, 62 - start.y}, Stagehand::leave_at({start.x, 5.5}, {0, -1}));
  });
  return stage.as("cross", 25);
}

Stagehand two_way_door(int side, const std::string& code = "") {
  Stagehand stage(33, 17);
  const int top = 8 - side / 2;
  return stage.paint(16, 0, 17, 8)
      .paint(16, 9, 17, 17)
      .both_ways({13.5 - side, top + 0.5}, {side, side}, 29.5, "walker", 1, code);
}

Stagehand corridor(const std::string& code = "") {
  return Stagehand(62, 12).both_ways({6.5, 1.5}, {10, 10}, 56.5, "walker", 1, code);
}

std::vector<Scene> standard_scenes() {
  return {
      circle(),
      corridor().as("corridor", 27),
      crossing(),
      Stagehand(34, 22)
          .paint(21, 0, 22, 10)
          .paint(21, 12, 22, 22)
          .block({6.5, 1.5}, {10, 20}, all_with(Stagehand::leave_at({28.5, 11}, {1, 0})))
          .as("room", 33),
      two_way_door(5).as("door", 23),
      two_way_door(10).as("jam", 95),
      Stagehand(62, 14)
          .both_ways({10.5, 1.5}, {5, 12}, 56.5, "small")
          .both_ways({7.5, 2.5}, {1, 4}, 56.5, "large", 3)
          .as("mix", 19),
      Stagehand(100, 60).block({5.5, 10.5}, {25, 40}, all_with(Stagehand::stop_at({70.5, 30.5}, 18))).as("point", 17),
      Stagehand(42, 11)
          .put({5.5, 5.5}, Stagehand::stop_at({36.5, 5.5}, 0.5))
          .block({14.5, 1.45}, {15, 10}, all_with(""), 0.9)
          .as("stand", 9),
  };
}

Scene tunnel(const char* name, int width, double aim) {
  Stagehand stage(60, 15);
  return stage.paint(15, 0, 45, 7).paint(15, 7 + width, 45, 15).both_ways({7.5, 5.5}, {5, 5}, 56.5).as(name, aim);
}

Scene corners() {
  Stagehand stage(40, 24);
  stage.paint(12, 0, 14, 20).paint(17, 4, 19, 24).paint(22, 0, 24, 20).paint(26, 4, 28, 24);
  return stage.both_ways({3.5, 8.5}, {6, 6}, 37.5).as("corners", 60);
}

Scene chase(const char* name, const std::string& hero_code, double aim) {
  Stagehand stage(50, 30);
  stage.write("[machine.hero]\nextends = 'walker'\nspeed = 3").put({20.5, 15.5}, hero_code, "hero");
  return stage.block({3.5, 12.5}, {4, 6}, all_with("prey = nearest(hero); near = 4")).as(name, aim);
}

Scene parties() {
  Stagehand stage(60, 60);
  for (const Spot side : {Spot{1, 0}, Spot{-1, 0}, Spot{0, 1}, Spot{0, -1}}) {
    const Spot goal{30.5 + side.x * 16, 30.5 + side.y * 16};
    stage.block({26.5 - side.x * 20, 26.5 - side.y * 20}, {8, 8}, all_with(Stagehand::stop_at(goal, 10)));
  }
  return stage.as("parties", 20);
}

// A fence with no gap, whose one end meets the wall, and loose posts behind it.
Scene posts() {
  Stagehand stage(44, 24);
  stage.block({16.5, 1.5}, {1, 15}, all_with("", "post")).block({24.5, 4.5}, {3, 6}, all_with("", "post"), 3);
  return stage
      .block({4.5, 7.5}, {4, 6},
             [](Stagehand& same, Spot start) { same.put(start, Stagehand::leave_at({40.5, start.y}, {1, 0})); })
      .as("posts", 40);
}

Scene gate() {
  Stagehand stage(90, 60);
  stage.paint(45, 0, 48, 26).paint(45, 34, 48, 60);
  return stage
      .block(
          {5.5, 4.5}, {20, 25},
          [](Stagehand& same, Spot start) { same.put(start, Stagehand::stop_at({start.x + 58, start.y}, 1)); }, 1.2)
      .as("gate", 60);
}

Scene milling() {
  const std::string code = "goal = point(random(2, 58), random(2, 58)); near = 10; go_to(goal)";
  return Stagehand(60, 60).write("[[spawn]]\nmachine = 'walker'\ncount = 1200\ndo = '" + code + "'").as("milling", 35);
}

}  // namespace

std::vector<Scene> crowd_scenes() {
  const std::string heap = "[[spawn]]\nmachine = 'walker'\ncount = 200\ndo = 'teleport(cell(15, 15))'";
  std::vector<Scene> scenes = standard_scenes();
  scenes.insert(
      scenes.end(),
      {tunnel("tunnel", 1, 70), tunnel("passage", 2, 35), corners(), chase("ring", "", 8),
       chase("chase", Stagehand::stop_at({44.5, 8.5}, 3), 20), parties(), posts(), gate(), milling(),
       Stagehand(30, 16)
           .block({2.5, 3.5}, {5, 6}, all_with(Stagehand::stop_at({18.5, 8.5}, 4.5)))
           .put({15.5, 7.5}, Stagehand::stop_at({14.5, 7.5}, 4.5))
           .as("squad", 6),
       Stagehand(30, 30).write(heap).as("heap", 10), two_way_door(4, "speed = 0.5; ").as("slow", 170),
       corridor("speed = 60; ").as("fast", 4), corridor("speed = 2 + id % 7 * 3; ").as("speeds", 45),
       two_way_door(5).as("long ticks", 40, "tick = '250ms'"), two_way_door(4).as("short ticks", 20, "tick = '5ms'"),
       two_way_door(4, "pushable = false; ").as("unpushable", 20), two_way_door(4, "radius = 0.5; ").as("tight", 40),
       corridor("radius = 0.1; ").as("tiny", 15)});
  return scenes;
}

}  // namespace npcsim::sim::test
