// detour_crowd AGENTS DENSITY STEPS: Recast's DetourCrowd on open ground, each agent walking 30 cells on a random
// heading at 5 cells a second, in steps of 20 ms. Prints the nanoseconds of CPU time for one agent's step, and the
// headway as a share of free walking's.
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <ctime>
#include <numbers>
#include <random>
#include <string>
#include <vector>

namespace {

using Place = std::array<float, 3>;

constexpr float kRadius = 0.35F;
constexpr float kSpeed = 5;
constexpr float kStep = 0.02F;
constexpr float kWalk = 30;
constexpr float kMargin = 32;

// One square polygon.
bool make_ground(dtNavMesh& mesh, unsigned short side) {
  const std::array<unsigned short, 12> corners{0, 0, 0, 0, 0, side, side, 0, side, side, 0, 0};
  const std::array<unsigned short, 8> polygon{0, 1, 2, 3, 0x800F, 0x800F, 0x800F, 0x800F};
  const unsigned short flags = 1;
  const unsigned char area = 0;
  dtNavMeshCreateParams square{};
  square.verts = corners.data();
  square.vertCount = 4;
  square.polys = polygon.data();
  square.polyFlags = &flags;
  square.polyAreas = &area;
  square.polyCount = 1;
  square.nvp = 4;
  square.bmax[0] = square.bmax[2] = side;
  square.bmax[1] = square.cs = square.ch = square.walkableClimb = 1;
  square.walkableHeight = 2;
  square.walkableRadius = kRadius;
  unsigned char* bytes = nullptr;
  int size = 0;
  return dtCreateNavMeshData(&square, &bytes, &size) && dtStatusSucceed(mesh.init(bytes, size, DT_TILE_FREE_DATA));
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const int agents = std::stoi(arguments[1]);
  const auto field = static_cast<int>(std::lround(std::sqrt(agents / std::stod(arguments[2]))));
  const int steps = std::stoi(arguments[3]);
  dtNavMesh mesh;
  dtCrowd crowd;
  if (!make_ground(mesh, static_cast<unsigned short>(static_cast<float>(field) + 2 * kMargin)) ||
      !crowd.init(agents, kRadius, &mesh))
    return 1;

  // The library's default avoidance, with the ranges that its demo uses.
  dtCrowdAgentParams walker{};
  walker.radius = kRadius;
  walker.height = 2;
  walker.maxAcceleration = 50;
  walker.maxSpeed = kSpeed;
  walker.collisionQueryRange = 12 * kRadius;
  walker.pathOptimizationRange = 30 * kRadius;
  walker.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;

  std::mt19937 dice(1);
  std::uniform_real_distribution<float> turn(0, 2 * std::numbers::pi_v<float>);
  std::vector<Place> goals;
  int cells_left = field * field;
  for (int cell = 0; cell < field * field; ++cell) {
    if (std::uniform_int_distribution(0, --cells_left)(dice) >= agents - std::ssize(goals)) continue;
    const int row = cell / field;
    const Place start{kMargin + static_cast<float>(cell % field) + 0.5F, 0, kMargin + static_cast<float>(row) + 0.5F};
    const float heading = turn(dice);
    goals.push_back({start[0] + kWalk * std::cos(heading), 0, start[2] + kWalk * std::sin(heading)});
    const int agent = crowd.addAgent(start.data(), &walker);
    if (!crowd.requestMoveTarget(agent, mesh.getPolyRefBase(mesh.getTileAt(0, 0, 0)), goals.back().data())) return 1;
  }

  const std::clock_t began = std::clock();
  for (int step = 0; step < steps; ++step) crowd.update(kStep, nullptr);
  const double seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  double headway = 0;
  for (int agent = 0; const Place& goal : goals) {
    const float* place = crowd.getAgent(agent++)->npos;
    headway += kWalk - std::hypot(goal[0] - place[0], goal[2] - place[2]);
  }
  fmt::print("{:.0f} {:.3f}\n", seconds * 1e9 / agents / steps, headway / agents / (kSpeed * kStep) / steps);
}
