#include "ui/terrain_looks.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace npcsim::viewer {
namespace {

enum Family : std::uint8_t { StopsFeet, StopsSight, StopsBoth, Dear, Cheap, kFamilies };

constexpr std::array<std::array<Color, 4>, kFamilies> kFamilyShades = {{
    {0x1b4168, 0x1a5058, 0x2e3570, 0x2a5578},
    {0x23492c, 0x3f5222, 0x1c4a40, 0x35603a},
    {0x5a3a5e, 0x663a42, 0x4a4078, 0x6b4d66},
    {0x453426, 0x4b4823, 0x52302a, 0x5a4630},
    {0x5a5648, 0x4d434c, 0x47524f, 0x69624f},
}};

Family family_of(const proto::Terrain& terrain) {
  if (!terrain.walk()) return terrain.see() ? StopsFeet : StopsBoth;
  if (!terrain.see()) return StopsSight;
  return terrain.cost() > 1 ? Dear : Cheap;
}

}  // namespace

std::vector<TerrainLook> terrain_looks_of(const proto::Scene& scene) {
  std::vector<TerrainLook> looks = {{palette::kFloor}, {palette::kWall, true, true}};
  std::array<unsigned, kFamilies> given{};
  for (int id = 2; id < scene.terrains_size(); ++id) {
    const proto::Terrain& terrain = scene.terrains(id);
    const auto& shades = kFamilyShades[family_of(terrain)];
    const unsigned rank = given[family_of(terrain)]++;
    const auto lighter = static_cast<unsigned>(rank / shades.size() % 6 * 12);
    looks.push_back({blend(shades[rank % shades.size()], palette::kWhite, lighter), !terrain.walk(), !terrain.see()});
  }
  return looks;
}

std::string effect_of(const proto::Terrain& terrain) {
  if (!terrain.walk()) return terrain.see() ? "stops feet" : "stops feet and sight";
  std::string text = terrain.see() ? "" : "stops sight";
  const auto add = [&](const char* what, double amount) {
    text += fmt::format("{}{} {:.3g}", text.empty() ? "" : ", ", what, amount);
  };
  if (terrain.cost() != 1) add("cost", terrain.cost());
  if (std::abs(terrain.speed() * terrain.cost() - 1) > 0.001) add("speed", terrain.speed());
  return text;
}

}  // namespace npcsim::viewer
