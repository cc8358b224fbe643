// Seeds run with nothing logged or recorded. Being deterministic, the few that fail can be run again for that.
#include "verify/trial.hpp"

#include <fmt/core.h>

#include <mutex>

#include "replay/recording.hpp"
#include "replay/timeline.hpp"
#include "verify/active_states.hpp"
#include "verify/profile.hpp"
#include "verify/runs.hpp"

namespace npcsim::verify {
namespace {

// One seed, to its end or to its error: a failure does not stop it, since other promises may break later.
class Hearing {
 public:
  Hearing(const std::shared_ptr<const program::Program>& program, const sim::WorldOptions& options, Tick ticks)
      : seed_(options.seed) {
    try {
      world_.emplace(program, options);
      observe();
      while (world_->tick() < ticks) {
        world_->step();
        observe();
      }
    } catch (const RunError& error) {
      error_ = error;
    }
  }

  void add_to(Trial& trial) const {
    if (world_) trial.coverage.add(*world_);
    if (world_) trial.profile += world_->profile();
    if (error_) trial.errors.add(seed_, *error_);
    for (const auto& [number, failure] : first_failures_) trial.outcomes[number].failures.add(seed_, failure);
    const std::vector<ExpectationTally> tallies = judge_.tallies();
    for (std::size_t number = 0; number < tallies.size(); ++number) {
      ExpectationTally& sum = trial.outcomes[number].tally;
      sum.matched = sum.matched || tallies[number].matched;
      sum.decided += tallies[number].decided;
      sum.open += tallies[number].open;
    }
  }

 private:
  void observe() {
    for (const Failure& failure : judge_.observe(*world_)) first_failures_.try_emplace(failure.expectation, failure);
  }

  std::uint64_t seed_;
  std::optional<sim::World> world_;
  Judge judge_;
  std::map<std::size_t, Failure> first_failures_;
  std::optional<RunError> error_;
};

void note_tick(const sim::World& world, Evidence& evidence) {
  evidence.transitions.add_tick(world);
  for (const sim::Remark& remark : world.remarks()) {
    if (remark.refused_move.empty()) continue;
    const auto& [parameter, argument] = remark.seen.front();
    evidence.last_refused_move =
        RefusedMove{world.tick(), fmt::format("{}, with {} = {}", remark.refused_move, parameter, to_string(argument))};
  }
}

}  // namespace

Verdict Outcome::verdict() const {
  if (failures.count > 0) return Verdict::Failed;
  if (!tally.matched) return Verdict::Unmatched;
  if (tally.decided > 0) return Verdict::Passed;
  return tally.open > 0 ? Verdict::Undecided : Verdict::Untriggered;
}

Trial run_trial(const std::shared_ptr<const program::Program>& program, const TrialPlan& plan,
                FunctionRef<void(std::uint64_t)> seed_done) {
  Trial trial{.outcomes = std::vector<Outcome>(program->expectations.size())};
  std::uint64_t done = 0;
  std::mutex mutex;
  for_each_run(plan.last_seed - plan.first_seed + 1, plan.threads, [&](const RunSlot& slot) {
    const Hearing hearing(program,
                          {.seed = plan.first_seed + slot.number,
                           .threads = slot.threads,
                           .profile_clock = plan.profiled ? steady_nanoseconds : nullptr},
                          plan.ticks);
    const std::scoped_lock lock(mutex);
    hearing.add_to(trial);
    if (seed_done) seed_done(++done);
  });
  return trial;
}

Evidence gather_evidence(const load::Bundle& bundle, const std::shared_ptr<const program::Program>& program,
                         const Incident& incident, const Failure* failure, unsigned threads,
                         const std::string& record_path) {
  Evidence evidence{.transitions = replay::TransitionLog(incident.npc)};
  const replay::TimelineOptions options{
      .world = {.seed = incident.seed, .threads = threads, .log_transitions = true, .watched = incident.npc},
      .record_path = record_path};
  std::optional<replay::Timeline> timeline;
  try {
    timeline.emplace(bundle, program, options);
    timeline->watch({incident.npc});  // the option covers tick 0, and a timeline keeps its own list after that
    note_tick(timeline->world(), evidence);
    while (timeline->tick() < incident.tick) {
      timeline->step();
      note_tick(timeline->world(), evidence);
    }
    const sim::World& world = timeline->world();
    if (const auto index = world.find(incident.npc))
      evidence.state = spell_states(world, *index, &fsm::StateRow::full_name);
    evidence.unborn = world.save().births.size();
  } catch (const RunError&) {
    // The incident itself, which the recording is to end with.
    if (!timeline) return evidence;
  }
  if (failure != nullptr) {
    const replay::Breach breach{program->expectations[failure->expectation].name, describe_in_full(*program, *failure),
                                failure->npc};
    timeline->finish(&breach);
  } else {
    timeline->finish();
  }
  evidence.recorded = !record_path.empty();
  evidence.last_tick = timeline->last_tick();
  return evidence;
}

}  // namespace npcsim::verify
