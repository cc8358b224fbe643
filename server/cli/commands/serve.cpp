// npcsim serve: runs a scenario, or plays a recording, paced to the clock and streamed to clients.
// npcsim view: the same on a free port, for as long as a viewer of its own is open.
#include "cli/args/help.hpp"
#include "cli/args/network_options.hpp"
#include "cli/args/scenario_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/report/expected_hash.hpp"
#include "cli/report/summary.hpp"
#include "cli/report/trace.hpp"
#include "cli/viewer_process.hpp"
#include "net/server.hpp"
#include "os/open_files.hpp"
#include "os/output.hpp"
#include "replay/recording.hpp"

namespace npcsim::cli {
namespace {

// An error's later lines, such as its source line and caret, keep their shape.
void log_for_server(net::Level level, std::string_view text) {
  if (level == net::Level::Info) return log_info(text);
  if (level == net::Level::Warning) return log_warning(text);
  const std::size_t first_line_end = text.find('\n');
  log_error(text.substr(0, first_line_end));
  if (first_line_end != std::string_view::npos)
    write_standard_error(fmt::format("{}\n", text.substr(first_line_end + 1)));
}

class ServeCommand : public Command {
 public:
  explicit ServeCommand(bool with_viewer) : with_viewer_(with_viewer) {
    if (with_viewer) address_.port = 0;
  }

  void declare(Usage& usage) override {
    usage.summary(with_viewer_ ? "Serve a scenario or a recording, and open the viewer on it"
                               : "Run a scenario or play a recording in real time, for viewers and other clients");
    usage.positional("SCENARIO", source_, "A built-in's name, a .toml file, a .csv table, or a recording");
    usage.whole("--seed N", seed_, 0, UINT64_MAX, "Seed of every random draw (default: 1)");
    declare_ticks(usage, host_options_.last_tick);
    declare_scenario_options(usage, scenario_options_);
    declare_threads(usage, timeline_options_.world.threads);
    declare_json(usage, json_);
    usage.flag("--paused", host_options_.paused, "Start paused, until a client resumes or steps");
    usage.real("--speed X", host_options_.speed, net::kMinSpeed, net::kMaxSpeed,
               "Simulated seconds a second (default: 1)");
    usage.flag("--watch", watch_,
               with_viewer_ ? "Reload the scenario whenever a file is saved (the default, if it has files)"
                            : "Reload the scenario whenever one of its files is saved");
    usage.text("--record FILE", timeline_options_.record_path, "Record the run, with clients' commands and reloads");
    traces_.declare(usage);
    expected_hash_.declare(usage);
    usage.whole("--from TICK", first_tick_, 0, kLastTick, "Start a recording at this tick");
    usage.whole("--rewind-mb N", rewind_mb_, 0, 1'000'000, "Memory for going back in time (default: 256)");
    declare_access(usage);
    if (with_viewer_) return declare_viewer(usage);
    usage.example("npcsim serve tag", "Then watch it with npcsim-viewer");
    usage.example("npcsim serve village/scenario.toml --watch", "See each edit in the running world");
    usage.example("npcsim serve failure.npcrec --from 400 --paused", "Look at one moment of a recording");
    usage.example("npcsim serve monster --listen 0.0.0.0:7447 --token-file token", "For other machines");
  }

  Exit run() override {
    read_tokens();
    const std::string viewer_program = with_viewer_ ? find_viewer() : "";
    const std::optional<CompiledScenario> scenario = open_source();
    make_room_for_clients();
    // Before the recording is opened, so that a port in use costs no file.
    net::Server server(address_, access_, fmt::format("npcsim {}", release_number()), log_for_server);
    traces_.open();
    replay::Timeline timeline = start_timeline(scenario);
    if (!scenario) log_warnings(timeline.world().program()->scenario.warnings);
    os::defer_stop_signals();
    stop_waiting_for_log_reader();
    os::standard_output().print("listening on {}\n", proto::to_string(server.address()));
    os::standard_output().flush();

    if (with_viewer_) start_viewer(viewer_program, server.address());
    const std::exception_ptr recording_error = serve(server, timeline);
    const bool viewer_failed = viewer_ && viewer_->has_failed() && !os::stop_requested();
    viewer_.reset();
    timeline.finish();
    if (trace_error_) std::rethrow_exception(trace_error_);
    traces_.commit();
    flush_log();
    if (viewer_failed) throw InputError("the viewer ended with an error");
    print_summary(timeline.world(), json_);
    os::standard_output().flush();
    if (recording_error) std::rethrow_exception(recording_error);
    return expected_hash_.check(timeline.world());
  }

 private:
  void declare_viewer(Usage& usage) {
    usage.text("--viewer OPTION", viewer_options_, "Give this option to npcsim-viewer; may be repeated");
    usage.example("npcsim view village", "See each edit in the running world");
    usage.example("npcsim view failures/gate-seed1-tick185.npcrec", "Opens on the expectation that failed");
    usage.example("npcsim view tag --viewer=--select=catcher --viewer=--overlays=routes", "With the viewer's options");
  }

  void start_viewer(const std::string& program, const proto::Address& address) {
    viewer_options_.insert(viewer_options_.begin(), proto::to_string(address));
    const std::string& token_path = token_path_.empty() ? read_only_token_path_ : token_path_;
    if (!token_path.empty()) viewer_options_.push_back("--token-file=" + token_path);
    viewer_.emplace(program, viewer_options_);
  }

  void declare_access(Usage& usage) {
    usage.option(
        "--listen HOST:PORT", [this](const std::string& value) { address_ = read_address(value); },
        fmt::format("Where to listen; port 0 picks one (default: {})", proto::to_string(address_)));
    usage.text("--token-file FILE", token_path_, "Let in only clients that give the token in this file");
    usage.text("--read-only-token-file FILE", read_only_token_path_, "Let clients with this token watch, but no more");
    usage.flag("--read-only", access_.read_only, "Let every client only watch");
    usage.flag("--no-token", access_.open_to_network, "Listen beyond loopback without a token, open to anyone there");
    usage.whole("--max-clients N", access_.max_clients, 1, 10'000,
                fmt::format("The most clients at once (default: {})", net::kDefaultMaxClients));
  }

  void read_tokens() {
    access_.token = read_token(token_path_);
    access_.read_only_token = read_token(read_only_token_path_);
    if (access_.needs_token() && access_.open_to_network) throw InputError("--no-token contradicts a token file");
    if (access_.needs_token() && access_.token == access_.read_only_token) {
      throw InputError("the read-only token must differ from the other");
    }
    for (const std::string& path : {token_path_, read_only_token_path_}) {
      os::require_distinct_files({path, timeline_options_.record_path, traces_.trace_path(), traces_.transitions_path(),
                                  traces_.emits_path()});
    }
  }

  void make_room_for_clients() const {
    constexpr std::uint64_t kOwnFiles = 32;
    const std::uint64_t limit = os::raise_open_file_limit(access_.max_clients + net::kMaxStrangers + kOwnFiles);
    if (limit >= access_.max_clients + kOwnFiles) return;
    log_warning(fmt::format("the system allows only {} open files, too few for {} clients: raise `ulimit -Hn`", limit,
                            access_.max_clients));
  }

  // Nothing for a recording.
  std::optional<CompiledScenario> open_source() {
    if (replay::is_recording(source_)) {
      open_recording();
      return std::nullopt;
    }
    if (first_tick_) throw InputError("--from needs a recording");
    CompiledScenario scenario = load_scenario(source_, scenario_options_);
    require_safe_outputs(scenario.bundle, {timeline_options_.record_path, traces_.trace_path(),
                                           traces_.transitions_path(), traces_.emits_path()});
    const bool lacks_files = (watch_ || with_viewer_) && load::try_load(scenario.bundle.request).disk_paths.empty();
    if (watch_ && lacks_files) {
      throw InputError(
          fmt::format("a built-in has no files to watch: copy it with `npcsim init DIR --from {}`", source_));
    }
    watch_ |= with_viewer_ && !lacks_files;
    return scenario;
  }

  void open_recording() {
    if (seed_ || watch_ || to_request(source_, scenario_options_) != load::Request{source_}) {
      throw InputError("a recording brings its own scenario: --seed, --set, --watch and the map options do not apply");
    }
    os::require_distinct_files({source_, traces_.trace_path(), traces_.transitions_path(), traces_.emits_path()});
    host_options_.played = std::make_shared<const replay::Recording>(source_);
    if (!host_options_.played->problem().empty()) log_warning(host_options_.played->problem());
  }

  replay::Timeline start_timeline(const std::optional<CompiledScenario>& scenario) {
    timeline_options_.world.seed = seed_.value_or(kDefaultSeed);
    timeline_options_.world.log_transitions = true;
    timeline_options_.rewind_bytes = rewind_mb_ << 20;
    timeline_options_.shortcut_bytes = timeline_options_.rewind_bytes / 2;
    if (scenario) return {scenario->bundle, scenario->program, timeline_options_};

    // The server runs the ticks after the checkpoint itself, and answers meanwhile. A tick past the end is refused.
    const replay::Recording& played = *host_options_.played;
    const bool opens_on_failure = with_viewer_ && (played.breach() || played.ending() == replay::Ending::Failed);
    const Tick first = host_options_.first_tick = first_tick_.value_or(opens_on_failure ? played.last_tick() : 0);
    const replay::Recording::Checkpoint* nearest = played.checkpoint_before(first);
    const Tick start = first > played.last_tick() ? first : (nearest != nullptr ? nearest->tick : 0);
    return {host_options_.played, start, timeline_options_};
  }

  std::exception_ptr serve(net::Server& server, replay::Timeline& timeline) {
    host_options_.log = log_for_server;
    host_options_.observe = [this](const sim::World& world) { trace(world); };
    const auto watched = watch_ ? std::optional(to_request(source_, scenario_options_)) : std::nullopt;
    try {
      return server.run(timeline, host_options_, watched,
                        [this] { return trace_error_ || os::stop_requested() || (viewer_ && viewer_->has_ended()); });
    } catch (const RunError&) {
      timeline.finish();
      throw;
    }
  }

  // A file that cannot be written stops the server as a signal would, so that clients hear of it.
  void trace(const sim::World& world) {
    try {
      traces_.add_tick(world);
    } catch (const InputError&) {
      trace_error_ = std::current_exception();
    }
  }

  bool with_viewer_;
  std::vector<std::string> viewer_options_;
  std::optional<ViewerProcess> viewer_;

  std::string source_;
  ScenarioOptions scenario_options_;
  std::optional<std::uint64_t> seed_;
  std::optional<Tick> first_tick_;
  std::size_t rewind_mb_ = 256;
  bool watch_ = false;
  bool json_ = false;
  replay::TimelineOptions timeline_options_;
  net::HostOptions host_options_;
  Traces traces_;
  std::exception_ptr trace_error_;
  ExpectedHash expected_hash_;

  proto::Address address_;
  net::Access access_;
  std::string token_path_;
  std::string read_only_token_path_;
};

}  // namespace

std::unique_ptr<Command> make_serve_command() { return std::make_unique<ServeCommand>(false); }
std::unique_ptr<Command> make_view_command() { return std::make_unique<ServeCommand>(true); }

}  // namespace npcsim::cli
