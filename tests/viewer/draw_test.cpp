// The camera, gliding, and the pixels that the map, markers and density picture leave.
#include <gtest/gtest.h>

#include <random>
#include <set>
#include <utility>

#include "draw/figures.hpp"
#include "draw/haze.hpp"
#include "draw/markers.hpp"
#include "draw/terrain.hpp"

namespace npcsim::viewer {
namespace {

constexpr Color kRed = 0xff0000;
constexpr Color kBlue = 0x0000ff;

struct Picture {
  Picture(int map_side, int pixels) {
    canvas.resize(pixels, pixels);
    canvas.fill(canvas.bounds(), 0);
    camera.frame(canvas.bounds(), {0, 0, map_side, map_side});
  }

  Color at(Vec place) const {
    const Vec pixel = camera.to_screen(place);
    return canvas.row(floor_int(pixel.y))[floor_int(pixel.x)];
  }

  Canvas canvas;
  Camera camera;
};

Terrain open_terrain(int side) {
  return {side, side, std::string(static_cast<std::size_t>((side + 7) / 8) * side, '\0')};
}

TEST(Camera, KeepsThePlaceUnderThePointerAllThroughAZoom) {
  Camera camera;
  camera.frame({100, 50, 900, 650}, {0, 0, 500, 500});
  const Vec pointer = {420, 300};
  const Vec place = camera.to_map(pointer);
  const double before = camera.zoom();
  camera.zoom_about(pointer, 8);
  for (int frame = 0; frame < 100; ++frame) {
    camera.advance(0.016);
    EXPECT_LT(length(camera.to_screen(place) - pointer), 0.5);
  }
  EXPECT_FALSE(camera.moving());
  EXPECT_DOUBLE_EQ(camera.zoom(), before * 8);
}

TEST(Camera, BringsAnyPlaceOnTheMapIntoView) {
  Camera camera;
  camera.frame({0, 0, 800, 600}, {0, 0, 300, 20});
  for (const double zoom : {1.0, 14.0, 400.0}) {
    for (const Vec place : {Vec{0.1, 0.1}, Vec{150, 10}, Vec{299.9, 19.9}}) {
      camera.zoom_to(zoom);
      camera.go_to(place);
      camera.arrive();
      EXPECT_TRUE(camera.viewport().contains(camera.to_screen(place))) << zoom << " " << place.x;
    }
  }
  camera.go_to({NAN, INFINITY});
  camera.arrive();
  EXPECT_FALSE(camera.cells_in_view().cut_to({0, 0, 300, 20}).empty());
}

TEST(Crowd, GlidesEvenlyWhenSnapshotsComeUnevenly) {
  constexpr double kCellsASecond = 10;
  Crowd crowd;
  std::mt19937 random(1);
  double last_x = 0;
  int next_snapshot = 0;
  for (int frame = 0; frame < 600; ++frame) {
    const double now = frame / 60.0;
    if (frame == next_snapshot) {
      const proto::Dot dot = {.id = 7, .x = round_int(now * kCellsASecond * 256)};
      crowd.update({&dot, 1}, 1.0 / 256, Passage::Onward, now);
      next_snapshot += 5 + static_cast<int>(random() % 3);
    }
    crowd.advance(now);
    const double step = crowd.place_of(7)->x - std::exchange(last_x, crowd.place_of(7)->x);
    if (frame > 60) {
      EXPECT_NEAR(step * 60, kCellsASecond, kCellsASecond / 3) << frame;
    }
  }
}

TEST(Crowd, DoesNotGlideAcrossASeek) {
  Crowd crowd;
  const proto::Dot before = {.id = 1, .x = 5};
  const proto::Dot after = {.id = 1, .x = 90};
  crowd.update({&before, 1}, 1, Passage::Onward, 1);
  crowd.update({&after, 1}, 1, Passage::Jump, 1.01);
  EXPECT_EQ(crowd.place_of(1)->x, 90);
  EXPECT_FALSE(crowd.place_of(2));
}

TEST(Crowd, DoesNotGlideAcrossATeleportThoughABulletGlides) {
  Crowd crowd;
  const std::vector<proto::Dot> before = {{.id = 1}, {.id = 2}};
  const std::vector<proto::Dot> after = {{.id = 1, .x = 1}, {.id = 2, .x = 300}};
  const std::vector<std::uint32_t> leapt = {1};
  crowd.update(before, 1, Passage::Onward, 1);
  crowd.update(after, 1, Passage::Onward, 1.02, leapt);
  EXPECT_EQ(crowd.place_of(1)->x, 1);
  EXPECT_EQ(crowd.place_of(2)->x, 0);
}

TEST(Crowd, TurnsTheShortWayRound) {
  Crowd crowd;
  const proto::Dot before = {.id = 1, .facing = proto::kFacingSteps - 20};
  const proto::Dot after = {.id = 1, .facing = 20};
  crowd.update({&before, 1}, 1, Passage::Onward, 1);
  crowd.update({&after, 1}, 1, Passage::Onward, 1.04);
  double last_y = -0.501;
  for (int step = 0; step < 10; ++step) {
    crowd.advance(1.04 + step * 0.01);
    const Vec ahead = direction_of(crowd.angle(*crowd.find(1)));
    EXPECT_GT(ahead.x, 0.86);
    EXPECT_GE(ahead.y, std::exchange(last_y, ahead.y));
  }
  EXPECT_NEAR(last_y, 0.5, 0.001);
}

TEST(Terrain, ShowsARiverOneCellWideAtAnyZoom) {
  for (const int pixels : {40, 97, 330}) {
    Terrain terrain(300, 300, std::vector<std::uint8_t>(90'000), {{kRed}, {kBlue, true, false}});
    Picture picture(300, pixels);
    const auto has_blue = [&] {
      terrain.draw(picture.canvas, picture.camera);
      const Color* row = picture.canvas.row(pixels / 2);
      return std::any_of(row, row + pixels, [](Color color) { return color != kRed && color != palette::kVoid; });
    };
    for (int y = 0; y < 300; ++y) terrain.set_terrain(217, y, 1);
    EXPECT_TRUE(has_blue()) << pixels;
    EXPECT_FALSE(terrain.is_wall(217, 0));
    for (int y = 0; y < 300; ++y) terrain.set_terrain(217, y, 0);
    EXPECT_FALSE(has_blue()) << pixels;
  }
}

TEST(Terrain, ShowsAWallOneCellThickAtAnyZoom) {
  for (const int pixels : {40, 97, 300, 1100}) {
    Terrain terrain = open_terrain(1000);
    for (int y = 0; y < 1000; ++y) terrain.set_wall(617, y, true);
    Picture picture(1000, pixels);
    const auto shades = [&] {
      terrain.draw(picture.canvas, picture.camera);
      const Color* row = picture.canvas.row(pixels / 2);
      return std::set<Color>(row, row + pixels).size();
    };
    EXPECT_EQ(shades(), 3) << pixels;  // void, floor and wall
    for (int y = 0; y < 1000; ++y) terrain.set_wall(617, y, false);
    EXPECT_EQ(shades(), 2) << pixels;
  }
}

TEST(Shapes, DifferEvenWhenSmall) {
  for (int one = 0; one < kShapeCount; ++one) {
    for (int other = 0; other < one; ++other) {
      const Mask a = make_mask(one, 4.5);
      const Mask b = make_mask(other, 4.5);
      int ink = 0;
      for (std::size_t pixel = 0; pixel < a.body.size(); ++pixel) ink += std::abs(a.body[pixel] - b.body[pixel]);
      EXPECT_GT(ink / 255, 5) << "shapes " << one << " and " << other;
    }
  }
}

TEST(Markers, PutTheRareStateOnTopAndLeaveOutHiddenOnes) {
  std::vector<Look> looks = {{.color = kBlue, .population = 99}, {.color = kRed, .population = 1}};
  std::vector<proto::Dot> dots;
  dots.reserve(100);
  for (std::uint32_t id = 0; id < 100; ++id) dots.push_back({id, 5, 5, id == 40 ? 1U : 0U});
  Crowd crowd;
  crowd.update(dots, 1, Passage::Jump, 0);
  Picture picture(10, 200);
  Markers markers;
  markers.draw(picture.canvas, picture.camera, crowd, looks, 6);
  EXPECT_EQ(picture.at({5, 5}), kRed);
  EXPECT_EQ(picture.at({7, 5}), 0);
  looks[1].hidden = true;
  markers.draw(picture.canvas, picture.camera, crowd, looks, 6);
  EXPECT_EQ(picture.at({5, 5}), kBlue);
}

TEST(Markers, ABodyCoversItsCircleAtAnySizeAndTakesClicksThere) {
  const std::vector<Look> looks = {{.color = kRed}};
  for (const double radius : {0.15, 0.35, 0.9, 4.0}) {
    const proto::Dot dot = {1, 5, 5, 0, static_cast<std::uint16_t>(radius * proto::kRadiusSteps), 30};
    Crowd crowd;
    crowd.update({&dot, 1}, 1, Passage::Jump, 0);
    Picture picture(10, 400);
    Markers().draw(picture.canvas, picture.camera, crowd, looks, 14);
    const double margin = 2 / picture.camera.zoom();
    for (int step = 0; step < 24; ++step) {
      const Vec inside = Vec{5, 5} + direction_of(step) * (radius - margin);
      const Vec outside = Vec{5, 5} + direction_of(step) * (radius + margin);
      EXPECT_NE(picture.at(inside), 0) << radius;
      EXPECT_EQ(picture.at(outside), 0) << radius;
      EXPECT_EQ(npc_at(picture.camera.to_screen(inside), 1, picture.camera, crowd, looks), 1);
      EXPECT_FALSE(npc_at(picture.camera.to_screen(outside), 1, picture.camera, crowd, looks));
    }
  }
}

TEST(Sprite, LooksAsItsFigureDoesAlsoWhereItIsCut) {
  const auto figure = [](Canvas& canvas, Vec corner) {
    draw_disc(canvas, corner + Vec{6.3, 6.6}, 5.5, kRed, kBlue, 2);
  };
  const Sprite sprite(13, [&](Canvas& canvas) { figure(canvas, {}); });
  for (int place = -14; place < 32; ++place) {
    std::array<Canvas, 2> canvases;
    for (Canvas& canvas : canvases) {
      canvas.resize(30, 30);
      canvas.fill(canvas.bounds(), 0x804020);
      canvas.set_clip({2, 3, 27, 28});
    }
    figure(canvases[0], {1.0 * place, 1.0 * place});
    sprite.lay_on(canvases[1], place, place);
    for (int at = 0; at < 900; ++at) {
      for (const int shift : {0, 8, 16}) {
        ASSERT_NEAR(canvases[0].row(0)[at] >> shift & 0xff, canvases[1].row(0)[at] >> shift & 0xff, 2) << place;
      }
    }
  }
}

TEST(Markers, AClickTakesTheNpcThatIsDrawnOnTop) {
  const std::vector<Look> looks = {{.population = 99}, {.population = 1}};
  const std::vector<proto::Dot> dots = {{1, 5, 5, 0}, {2, 5, 5, 1}, {3, 8, 5, 0}};
  Crowd crowd;
  crowd.update(dots, 1, Passage::Jump, 0);
  const Picture picture(10, 200);
  const auto click = [&](Vec place) {
    return npc_at(picture.camera.to_screen(place), 12, picture.camera, crowd, looks);
  };
  EXPECT_EQ(click({5.1, 5}), 2);
  EXPECT_EQ(click({7.8, 5}), 3);
  EXPECT_EQ(click({1, 1}), std::nullopt);
}

TEST(Haze, TintsEachBinByItsStatesAndNumber) {
  const std::vector<Look> looks = {{.color = kBlue, .population = 110}, {.color = kRed, .population = 5}};
  const std::vector<proto::Tally> tallies = {{0, 0, 100}, {0, 1, 10}, {1, 2, 5}};
  Haze haze;
  haze.update({.size = 8, .columns = 2, .rows = 2}, tallies, looks);
  Picture picture(16, 100);
  haze.draw(picture.canvas, picture.camera);
  EXPECT_EQ(picture.at({4, 4}) & ~kBlue, 0);
  EXPECT_GT(picture.at({4, 4}), picture.at({12, 4}));
  EXPECT_GT(picture.at({12, 4}), 0);
  EXPECT_GT(picture.at({4, 12}) & kRed, 0);
  EXPECT_EQ(picture.at({12, 12}), 0);
}

}  // namespace
}  // namespace npcsim::viewer
