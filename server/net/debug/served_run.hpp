// A timeline with all that the server derives from it for clients, kept in step through ticks, seeks and reloads.
// It only reads the world, so none of this can change a result.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "net/debug/breakpoints.hpp"
#include "net/debug/chart_samples.hpp"
#include "net/debug/emission_log.hpp"
#include "net/debug/journal.hpp"
#include "net/debug/leap_log.hpp"
#include "net/debug/plot_log.hpp"
#include "net/debug/why_not.hpp"
#include "net/link/mail.hpp"
#include "net/log.hpp"
#include "net/snapshot/ground.hpp"
#include "replay/timeline.hpp"

namespace npcsim::net {

class ServedRun {
 public:
  // The timeline must log its transitions.
  ServedRun(replay::Timeline& timeline, Log notify);

  // Gives the breakpoint that the tick hit. After a RunError the world shows the failed tick, until a seek.
  std::optional<Hit> step();
  Tick sound_tick() const { return sound_tick_; }

  // A seek, in parts. The first two throw InputError. `seek_on` gives whether it has arrived.
  void begin_seek(Tick tick);
  bool seek_on(Tick tick, FunctionRef<bool()> out_of_time);
  void end_seek();
  // Runs the ticks before this one, so that their transitions can be shown, unless that takes more than a moment.
  void run_lead_up(Tick tick, FunctionRef<Micros()> clock);

  // These three need a world that has not failed. They throw InputError with the reason for a refusal.
  void apply(proto::Command command, proto::Reply& reply);
  void reload(load::Bundle bundle, std::shared_ptr<const program::Program> program);
  // From the disk, keeping the params that were set.
  void reload_files();
  void load(std::string_view save);
  // For any other change of the timeline.
  void change(FunctionRef<void()> action);

  void watch(std::vector<NpcId> npcs);
  void flush_recording();

  const replay::Timeline& timeline() const { return timeline_; }
  const sim::World& world() const { return timeline_.world(); }
  const TransitionJournal& journal() const { return journal_; }
  const WhyNotLog& why_not() const { return why_not_; }
  const EmissionLog& emissions() const { return emissions_; }
  const ChartSamples& chart() const { return chart_; }
  const LeapLog& leaps() const { return leaps_; }
  PlotLog& plots() { return plots_; }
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
  void advance();
  void report_costly_breakpoints();
  std::size_t broadcast_events_with(const sim::Command& command) const;
  void begin_afresh();
  void survive_recording(FunctionRef<void()> action);
  void resolve_expression(const proto::Command& command, proto::Value& value) const;
  void observe_tick();
  void catch_up();
  void adopt_program();

  replay::Timeline& timeline_;
  Log notify_;
  std::shared_ptr<const program::Program> program_;  // the state and transition numbers below are this one's
  std::uint64_t restores_;
  std::uint64_t loads_ = timeline_.loads();
  Tick sound_tick_;  // the world's, unless it has failed in the next

  TransitionJournal journal_;
  WhyNotLog why_not_;
  EmissionLog emissions_;
  ChartSamples chart_;
  PlotLog plots_;
  LeapLog leaps_;
  GroundTracker ground_;
  Breakpoints breakpoints_;
  Scenery scenery_;
  std::vector<NpcId> watched_;

  std::uint64_t version_ = 1;
  std::size_t broadcast_events_ = 0;  // of the pending commands
  bool changed_ = false;
  std::exception_ptr recording_error_;
};

}  // namespace npcsim::net
