// A scenario's expectations, judged over a range of seeds. The result does not depend on the threads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "load/loader.hpp"
#include "replay/transition_log.hpp"
#include "verify/coverage.hpp"
#include "verify/judge.hpp"

namespace npcsim::verify {

struct TrialPlan {
  std::uint64_t first_seed = 1;
  std::uint64_t last_seed = 1;
  Tick ticks = 0;
  unsigned threads = 1;
  bool profiled = false;
};

// How many seeds had something happen, and what it was in the lowest few.
template <class Detail>
struct SeedList {
  static constexpr std::size_t kMaxListed = 10;

  std::uint64_t count = 0;
  std::map<std::uint64_t, Detail> lowest;

  void add(std::uint64_t seed, Detail detail) {
    ++count;
    lowest.emplace(seed, std::move(detail));
    if (lowest.size() > kMaxListed) lowest.erase(std::prev(lowest.end()));
  }
};

enum class Verdict : std::uint8_t {
  Passed,
  Failed,
  Unmatched,    // its `for` never found anyone
  Undecided,    // its deadlines were all still open at the end
  Untriggered,  // its `whenever` never became true, or those it was true of all despawned
};

struct Outcome {
  ExpectationTally tally;
  SeedList<Failure> failures;  // each seed's first

  Verdict verdict() const;
};

struct Trial {
  std::vector<Outcome> outcomes;  // by expectation
  SeedList<RunError> errors;
  Coverage coverage;
  sim::Profile profile;
};

// `seed_done` is called by one thread at a time, with the number done so far.
Trial run_trial(const std::shared_ptr<const program::Program>& program, const TrialPlan& plan,
                FunctionRef<void(std::uint64_t)> seed_done = {});

// A failure or an error, to be looked at more closely.
struct Incident {
  std::uint64_t seed = 0;
  Tick tick = 0;
  NpcId npc = kNoNpc;
};

// A move of that NPC for which there was no way.
struct RefusedMove {
  Tick tick = 0;
  std::string call;  // "go_to, with place = (9, 4)"
};

struct Evidence {
  std::string state;  // the NPC's, if there is one
  replay::TransitionLog transitions;
  std::optional<RefusedMove> last_refused_move;
  std::size_t unborn = 0;  // spawned in that tick, to enter at the next
  bool recorded = false;   // an error at tick 0 leaves nothing to record
  Tick last_tick = 0;      // that was run to its end
};

// Runs the seed again, as far as the incident. With a `record_path`, it keeps a recording that ends there,
// and tells of the `failure`, unless that is null.
Evidence gather_evidence(const load::Bundle& bundle, const std::shared_ptr<const program::Program>& program,
                         const Incident& incident, const Failure* failure, unsigned threads,
                         const std::string& record_path);

}  // namespace npcsim::verify
