// What claims promise, on random machines. The test keeps its own book of who asked for what, and when.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/random_scenario.hpp"
#include "sim/support.hpp"

namespace npcsim::sim::test {
namespace {

constexpr int kLongestStay = 6;  // in ticks

// Guests with one to three regions, each of which claims a bed and may claim another while it holds that.
// Each claim N copies what it knows into the variables wantN, heldN and visitN.
class InnWriter {
 public:
  explicit InnWriter(Dice& dice) : dice_(dice) {}

  std::string write() {
    for (int region = dice_.below(3); region >= 0; --region) {
      const std::string path = fmt::format("up.r{}", region);
      states_ +=
          fmt::format("[machine.guest.{0}.idle]\nafter = {{ delay = 'random(0s, 100ms)', to = '{0}.busy' }}\n", path);
      add_claim(path + ".busy", path + ".idle", dice_.one_in(2));
    }
    const bool has_deaths = dice_.one_in(2);
    return fmt::format(R"toml(map.size = [8, 8]
      [functions]
      {}
      [machine.bed]
      capacity = "1 + id % {}"
      think = "if chance({}) then spawn(bed); despawn() end"
      [machine.guest]
      think_every = "20ms"
      vars = {{ {}unused = 0 }}
      think = "if chance({}) then spawn(guest); despawn() elseif chance({}) then raise(alarm) end"
      on.alarm = "up"
      [machine.guest.up]
      parallel = true
      {}
      [[spawn]]
      machine = "bed"
      count = {}
      [[spawn]]
      machine = "guest"
      count = 10)toml",
                       functions_, 1 + dice_.below(3), has_deaths ? "0.03" : "0", vars_, has_deaths ? "0.01" : "0",
                       dice_.pick({"0", "0.02"}), states_, 1 + dice_.below(4));
  }

  const std::vector<std::string>& claiming_states() const { return paths_; }

 private:
  void add_claim(const std::string& path, const std::string& afterwards, bool nests) {
    const std::size_t number = paths_.size();
    paths_.push_back(path);
    vars_ += fmt::format("want{0} = 'nil', held{0} = 'nil', visit{0} = 0, ", number);
    functions_ +=
        fmt::format("'choose{0}()' = 'if not want{0} or chance({1}) then want{0} = pick({2}) end return want{0}'\n",
                    number, dice_.pick({"0", "0", "0.05"}), dice_.pick({"bed", "bed", "bed where free(it)"}));
    states_ += fmt::format(R"toml([machine.guest.{1}]
      claim = "choose{0}()"
      enter = "want{0} = nil; held{0} = nil; visit{0} += 1"
      think = "held{0} = claimed"
      [machine.guest.{1}.waiting]
      next = {{ when = "claimed", to = "{1}.using" }}
      [machine.guest.{1}.using]
      after = {{ delay = "random(0s, {3} * 20ms)", to = "{2}" }}
      )toml",
                           number, path, afterwards, kLongestStay);
    if (nests) add_claim(path + ".using.more", afterwards, false);
  }

  Dice& dice_;
  std::string functions_;
  std::string vars_;
  std::string states_;
  std::vector<std::string> paths_;
};

class Innkeeper {
 public:
  Innkeeper(const World& world, const std::vector<std::string>& paths)
      : world_(world),
        table_(world.program()->table()),
        bed_(table_.find_state("bed").value_or(kNoState)),
        claims_(program::compile_question(*world.program(), {"claims(self)"}, bed_)),
        claimed_(program::compile_question(*world.program(), {"claimed"}, table_.find_state("guest"))) {
    for (const std::string& path : paths) states_.push_back(table_.find_state("guest." + path).value_or(kNoState));
  }

  void look() {
    const std::map<Asker, Request> before = std::exchange(requests_, {});
    std::vector<NpcReport> beds;
    for (const NpcId npc : world_.npcs().id) {
      NpcReport report = world_.report(npc).value_or(NpcReport{});
      if (report.state == bed_) {
        beds.push_back(std::move(report));
      } else {
        note_guest(report, before);
      }
    }
    for (const NpcReport& bed : beds) check_line(bed);
  }

  int overtakings_possible = 0;  // how often somebody waited while another held

 private:
  using Asker = std::pair<NpcId, std::size_t>;
  struct Request {
    Value bed;
    Value visit;
    Tick since = 0;
    bool holds = false;  // when it last thought
  };

  static Value variable(const NpcReport& report, const std::string& name) {
    return std::ranges::find(report.values, name, &NamedValue::name)->value;
  }

  void note_guest(const NpcReport& guest, const std::map<Asker, Request>& before) {
    const Value held = world_.evaluate(claimed_, guest.id);
    bool is_accounted_for = held.is_nil();
    for (std::size_t claim = 0; claim < states_.size(); ++claim) {
      if (std::ranges::none_of(guest.states, [&](StateId state) { return table_.holds(states_[claim], state); }))
        continue;
      const std::string number = std::to_string(claim);
      Request request{variable(guest, "want" + number), variable(guest, "visit" + number), world_.tick()};
      const auto old = before.find({guest.id, claim});
      if (old != before.end() && old->second.bed == request.bed && old->second.visit == request.visit) {
        request.since = old->second.since;
      }
      request.holds = variable(guest, "held" + number) == request.bed;
      is_accounted_for = is_accounted_for || held == request.bed;
      requests_[{guest.id, claim}] = request;
    }
    EXPECT_TRUE(is_accounted_for) << "NPC " << guest.id << " holds a claim past its state";
  }

  void check_line(const NpcReport& bed) {
    std::vector<Tick> holders;
    std::vector<Tick> waiters;
    for (const auto& [asker, request] : requests_) {
      if (request.bed == Value::npc(bed.id)) (request.holds ? holders : waiters).push_back(request.since);
    }
    EXPECT_EQ(world_.evaluate(claims_, bed.id).bits, to_fixed(std::ssize(holders) + std::ssize(waiters)))
        << "bed " << bed.id << " is claimed by others than the active states";
    EXPECT_LE(to_fixed(std::ssize(holders)), variable(bed, "capacity").bits) << "bed " << bed.id << " is overfull";
    if (waiters.empty()) return;
    const Tick longest_waiting = std::ranges::min(waiters);
    EXPECT_LE(world_.tick() - longest_waiting, 10 * states_.size() * (kLongestStay + 2)) << "a wait has no end";
    if (holders.empty()) return;
    ++overtakings_possible;
    EXPECT_LE(std::ranges::max(holders), longest_waiting) << "bed " << bed.id << " served a latecomer first";
  }

  const World& world_;
  const fsm::Table& table_;
  StateId bed_;
  lang::Code claims_;
  lang::Code claimed_;
  std::vector<StateId> states_;
  std::map<Asker, Request> requests_;
};

TEST(ClaimProperties, NoneOutlastsItsStateOverfillsABedOrJumpsTheLine) {
  int contested = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    InnWriter writer(dice);
    const std::string toml = writer.write();
    World world = world_of(toml, {.seed = seed});
    Innkeeper keeper(world, writer.claiming_states());
    while (world.tick() < 150) {
      world.step();
      keeper.look();
      ASSERT_FALSE(HasFailure()) << "seed " << seed << ", tick " << world.tick() << "\n" << toml;
    }
    contested += keeper.overtakings_possible;
  }
  EXPECT_GT(contested, 1000);
}

constexpr const char* kOneBed = R"toml(
  [machine.bed]
  [machine.guest]
  think_every = "20ms"
  vars = { turns = 0 }
  [machine.guest.waiting]
  claim = "nearest(bed)"
  next = { when = "claimed", to = "waiting", do = "turns += 1" }
  [[spawn]]
  machine = "guest"
  count = 4
  [[spawn]]
  machine = "bed")toml";

TEST(ClaimProperties, ThoseWhoAskAgainAtOnceStillTakeTurns) {
  World world = world_of(kOneBed);
  run_to(world, 200);
  EXPECT_EQ(ask(world, "lowest(guest, turns)"), "50");
  EXPECT_EQ(ask(world, "highest(guest, turns)"), "50");
}

TEST(ClaimProperties, NoIdIsLuckierThanAnother) {
  const auto program = program_of(kOneBed);
  std::map<std::string, int> wins;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    ++wins[ask(World(program, {.seed = seed}), "sum(guest where it.claimed, id)")];
  }
  for (const char* id : {"0", "1", "2", "3"}) EXPECT_NEAR(wins[id], 50, 20) << id;
}

TEST(Claims, LastThroughTheDoOfTheTransitionThatEndsThem) {
  for (const char* parallel : {"false", "true"}) {
    World world = world_of(fmt::format(R"toml(
      [machine.bed]
      [machine.m]
      parallel = {}
      vars = {{ in_do = "nil", claims_after = -1 }}
      [machine.m.legs.tired]
      claim = "nearest(bed)"
      next = {{ when = "claimed", to = "legs.rested", do = "in_do = claimed" }}
      [machine.m.legs.rested]
      think = "claims_after = claims(in_do)"
      [machine.m.arms]
      {}
      {})toml",
                                       parallel, spawn_at({1, 1}), spawn_at({2, 2}, "bed")));
    run_to(world, 20);
    EXPECT_EQ(ask(world, "in_do == nearest(bed) and claims_after == 0", 0), "true") << parallel;
  }
}

}  // namespace
}  // namespace npcsim::sim::test
