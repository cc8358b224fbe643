// Which places are drawn, and under what label.
#include "ui/places.hpp"

#include <gtest/gtest.h>

namespace npcsim::viewer {
namespace {

proto::Place& put(proto::Place* place, const std::string& name, int x) {
  place->set_name(name);
  place->mutable_area()->set_x(x);
  place->mutable_area()->set_width(1);
  place->mutable_area()->set_height(1);
  return *place;
}

// The labels, in brackets where they are common.
std::string labels_of(const proto::Scene& scene) {
  Camera camera;
  camera.frame({0, 0, 800, 400}, {0, 0, 20, 10});
  camera.arrive();
  std::string text;
  for (const PlaceInView& each : places_in_view(scene, camera, 10))
    text += each.common ? "(" + std::string(each.label) + ")" : std::string(each.label) + ";";
  return text;
}

TEST(Places, AMarkThatNpcsSpawnOnIsLeftOut) {
  proto::Scene scene;
  put(scene.add_places(), "bed", 0).set_spawn_mark(true);
  put(scene.add_places(), "exit", 1);
  EXPECT_EQ(labels_of(scene), "exit;");
}

TEST(Places, ALabelIsCommonOnceFiveInViewHaveIt) {
  proto::Scene scene;
  put(scene.add_places(), "exit", 9);
  for (const int x : {0, 1, 2, 3, 500}) put(scene.add_places(), "a", x);
  EXPECT_EQ(labels_of(scene), "exit;a;a;a;a;");
  put(scene.add_places(), "a", 4);
  EXPECT_EQ(labels_of(scene), "exit;(a)(a)(a)(a)(a)");
}

TEST(Places, OneWithoutANameHasItsClassOrNoLabel) {
  proto::Scene scene;
  put(scene.add_places(), "hall", 0).set_kind("guard");
  put(scene.add_unnamed_places(), "area #1", 1).set_kind("den");
  put(scene.add_unnamed_places(), "area #2", 2);
  EXPECT_EQ(labels_of(scene), "hall;den;;");
}

}  // namespace
}  // namespace npcsim::viewer
