// A timeline with all that the server derives from it for clients, kept in step through ticks, seeks and reloads.
// It only reads the world, so none of this can change a result.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "net/breakpoints.hpp"
#include "net/chart.hpp"
#include "net/ground.hpp"
#include "net/journal.hpp"
#include "net/log.hpp"
#include "net/mail.hpp"
#include "net/why_not.hpp"
#include "replay/timeline.hpp"

namespace npcsim::net {

class Run {
 public:
  // The timeline must log its transitions.
  Run(replay::Timeline& timeline, Log notify);

  // Gives the breakpoint that the tick hit. After a RunError the world shows the failed tick until `recover`.
  std::optional<Hit> step();
  // These throw InputError with the reason for a refusal.
  void recover();  // from a failed tick, to the one before
  void seek(Tick tick);
  void apply(proto::Command command, proto::Reply& reply);
  void reload(load::Bundle bundle, std::shared_ptr<const program::Program> program);

  void watch(std::vector<NpcId> npcs);
  void flush_recording();

  const replay::Timeline& timeline() const { return timeline_; }
  const sim::World& world() const { return timeline_.world(); }
  const Journal& journal() const { return journal_; }
  const WhyNotLog& why_not() const { return why_not_; }
  const Chart& chart() const { return chart_; }
  Breakpoints& breakpoints() { return breakpoints_; }

  // Rises with each change that a snapshot could show.
  std::uint64_t version() const { return version_; }
  // Whether a command or a reload has given this run a future of its own.
  bool changed() const { return changed_; }
  // The same objects for as long as the rules, and the map, stay the same.
  const Scenery& scenery();
  std::shared_ptr<const Frame> capture(float actual_speed);
  // Why the recording stopped, if it did.
  std::exception_ptr recording_error() const { return recording_error_; }

 private:
  void run_lead_up();
  void change(FunctionRef<void()> action);
  void survive_recording(FunctionRef<void()> action);
  void resolve_expression(proto::Value& value) const;
  void observe_tick();
  void catch_up();
  void adopt_program();

  replay::Timeline& timeline_;
  Log notify_;
  std::shared_ptr<const program::Program> program_;  // in whose numbers all below is kept
  std::uint64_t restores_;
  Tick sound_tick_;  // the world's, unless it has failed in the next

  Journal journal_;
  WhyNotLog why_not_;
  Chart chart_;
  GroundTracker ground_;
  Breakpoints breakpoints_;
  Scenery scenery_;
  std::vector<NpcId> watched_;

  std::uint64_t version_ = 1;
  bool changed_ = false;
  std::exception_ptr recording_error_;
};

}  // namespace npcsim::net
