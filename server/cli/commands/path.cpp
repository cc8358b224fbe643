// `npcsim path`: shortest routes on a map, by the search that NPCs use.
#include <algorithm>
#include <charconv>
#include <chrono>
#include <numeric>
#include <optional>
#include <utility>

#include "cli/args/map_input.hpp"
#include "cli/command.hpp"
#include "cli/log.hpp"
#include "cli/report/formats.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "core/worker_pool.hpp"
#include "load/scen_file.hpp"
#include "nav/girth.hpp"
#include "nav/navigator.hpp"
#include "os/output.hpp"

namespace npcsim::cli {
namespace {

constexpr std::size_t kQueriesPerJob = 64;
constexpr std::size_t kQueriesPerBatch = 1024 * kQueriesPerJob;  // bounds the answers that wait to be printed

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Cell parse_cell(std::string_view text) {
  const auto whole = [&](std::string_view part) {
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(part.data(), part.data() + part.size(), value);
    if (error != std::errc{} || end != part.data() + part.size()) {
      throw InputError(fmt::format("expected a cell as X,Y in whole numbers, not '{}'", printable(text)));
    }
    return value;
  };
  const std::size_t comma = text.find(',');
  return {whole(text.substr(0, comma)), whole(comma == std::string_view::npos ? "" : text.substr(comma + 1))};
}

struct RouteAnswer {
  std::optional<double> length;
  std::vector<Point> waypoints;
};

// Answers queries on several threads, and adds up the time that they take on each.
class RouteSolver {
 public:
  RouteSolver(const nav::View& view, bool by_cost, unsigned threads, bool with_waypoints)
      : view_(view),
        by_cost_(by_cost),
        with_waypoints_(with_waypoints),
        pool_(threads),
        scratches_(threads),
        seconds_(threads) {}

  std::vector<RouteAnswer> solve(std::span<const load::RouteQuery> queries) {
    std::vector<RouteAnswer> answers(queries.size());
    pool_.run_shares(queries.size(), kQueriesPerJob, [&](WorkerPool::Share share) {
      const auto start = std::chrono::steady_clock::now();
      for (std::size_t i = share.begin; i < share.end; ++i) answer(queries[i], scratches_[share.worker], answers[i]);
      seconds_[share.worker] += seconds_since(start);
    });
    return answers;
  }

  double seconds() const { return std::accumulate(seconds_.begin(), seconds_.end(), 0.0); }

 private:
  void answer(const load::RouteQuery& query, nav::Scratch& scratch, RouteAnswer& result) const {
    if (!by_cost_) {
      result.length = view_.navigator().shortest_length(query.from, query.to, scratch);
    } else if (const auto cost = view_.open_cells().open(query.from) ? view_.route_cost(query.from, query.to, scratch)
                                                                     : std::nullopt) {
      result.length = to_double(*cost);
    }
    if (with_waypoints_ && result.length)
      view_.route(centre_of(query.from), centre_of(query.to), scratch, result.waypoints);
  }

  const nav::View& view_;
  bool by_cost_;  // otherwise all that can be walked on costs 1, and lengths are exact
  bool with_waypoints_;
  WorkerPool pool_;
  std::vector<nav::Scratch> scratches_;
  std::vector<double> seconds_;
};

std::string answer_text(const RouteAnswer& answer) {
  std::string text = answer.length ? fmt::format("{:.6f}", *answer.length) : "none";
  for (const Point point : answer.waypoints) text += fmt::format(" {},{}", cell_of(point).x, cell_of(point).y);
  return text;
}

std::string answer_json(const RouteAnswer& answer, bool with_waypoints) {
  JsonObject object;
  object.raw("length", answer.length ? fmt::format("{:.6f}", *answer.length) : "null");
  if (!with_waypoints) return object.str();
  std::vector<std::string> cells;
  cells.reserve(answer.waypoints.size());
  for (const Point point : answer.waypoints) {
    cells.push_back(fmt::format("[{}, {}]", cell_of(point).x, cell_of(point).y));
  }
  return object.raw("waypoints", json_array(cells)).str();
}

class PathCommand : public Command {
 public:
  void declare(Usage& usage) override {
    usage.summary("Print the cost of the cheapest route between cells, or 'none'");
    usage.positional("MAP", map_path_, "A scenario, rows of text, a Moving AI, Tiled or LDtk map, or a PNG");
    usage.text("--machine NAME", machine_, "Go by this machine's radius, and its own view of the terrain");
    usage.option("--from X,Y", [this](const std::string& text) { from_ = parse_cell(text); }, "The cell to start in");
    usage.option("--to X,Y", [this](const std::string& text) { to_ = parse_cell(text); }, "The cell to go to");
    usage.text("--scen FILE", scen_path_, "Answer each query of a Moving AI .scen file instead, and time them");
    usage.flag("--waypoints", with_waypoints_, "Also print the cells through which an NPC would walk straight");
    usage.text("--map FILE", reading_.map, "With a scenario: read this map by its settings");
    declare_map_reading(usage, reading_);
    declare_threads(usage, threads_);
    declare_json(usage, json_);
    declare_idle_options(usage, {"--seed N", "--ticks N"});
    usage.example("npcsim path castle.tmx --from 2,3 --to 40,17 --waypoints", "See which way an NPC would go");
    usage.example("npcsim path den520d.map --scen den520d.map.scen --threads 1", "Run a public benchmark");
  }

  Exit run() override {
    const std::vector<load::RouteQuery> queries = read_queries();
    const program::Scenario scenario = read_scenario();
    const std::optional<std::size_t> machine = find_machine(scenario);
    const bool has_own_terrain = machine && !scenario.settings[*machine].terrain.empty();
    const nav::TerrainTable traits = has_own_terrain ? scenario.settings[*machine].terrain : scenario.map->traits();
    const Fixed radius = machine ? radius_of(scenario, *machine) : 0;
    const auto start = std::chrono::steady_clock::now();
    nav::Ground ground(scenario.map->walls, scenario.map->cells, scenario.map->traits());
    const nav::ViewId id = ground.add_view(traits);
    if (nav::size_for(radius) <= 1) ground.prepare(id);
    const nav::View& view = nav::Girth(ground, id, radius).routing();
    const double preparation_seconds = seconds_since(start);

    const bool by_cost =
        std::ranges::any_of(traits, [](const auto& each) { return each.walk && each.cost != nav::kUnitCost; });
    RouteSolver solver(view, by_cost, threads_, with_waypoints_);
    const bool all_found = print_answers(solver, queries);
    if (scen_path_.empty()) return all_found ? Exit::Ok : Exit::CheckFailed;

    warn_of_other_map(queries, view.open_cells());
    write_standard_error(
        fmt::format("prepared in {:.3f} ms and {} bytes; {} queries, mean {:.3f} us\n", preparation_seconds * 1e3,
                    view.memory_bytes(), queries.size(),
                    solver.seconds() * 1e6 / static_cast<double>(std::max<std::size_t>(queries.size(), 1))));
    return Exit::Ok;
  }

 private:
  program::Scenario read_scenario() const {
    load::Loaded loaded =
        names_scenario(map_path_) ? load_uncompiled(map_path_, reading_) : load_bare_map(map_path_, reading_);
    log_walls_taken(loaded.scenario);
    return std::move(loaded.scenario);
  }

  static Fixed radius_of(const program::Scenario& scenario, std::size_t machine) {
    const auto key = scenario.settings[machine].fields.find("radius");
    if (key == scenario.settings[machine].fields.end()) return 0;
    return program::evaluate_constant(*program::compile(scenario), key->second).bits;
  }

  std::optional<std::size_t> find_machine(const program::Scenario& scenario) const {
    if (machine_.empty()) return std::nullopt;
    if (!names_scenario(map_path_)) throw InputError("--machine needs a scenario, and this is a bare map");
    std::vector<std::string> known;
    for (const fsm::Machine& machine : scenario.machines) {
      if (machine.name() == machine_) return known.size();
      known.push_back(machine.name());
    }
    throw InputError(fmt::format("--machine: there is no machine '{}'{}", machine_, suggestion(machine_, known)));
  }

  std::vector<load::RouteQuery> read_queries() const {
    if (scen_path_.empty() && from_ && to_) return {{*from_, *to_}};
    if (!scen_path_.empty() && !from_ && !to_) return load::load_scen(scen_path_);
    throw InputError("give either --from X,Y and --to X,Y, or --scen FILE");
  }

  // Tells whether every query has a route.
  bool print_answers(RouteSolver& solver, std::span<const load::RouteQuery> queries) const {
    bool all_found = true;
    for (std::size_t first = 0; first < queries.size(); first += kQueriesPerBatch) {
      for (const RouteAnswer& answer :
           solver.solve(queries.subspan(first, std::min(kQueriesPerBatch, queries.size() - first)))) {
        os::standard_output().print("{}\n", json_ ? answer_json(answer, with_waypoints_) : answer_text(answer));
        all_found = all_found && answer.length.has_value();
      }
    }
    os::standard_output().flush();
    return all_found;
  }

  void warn_of_other_map(std::span<const load::RouteQuery> queries, const nav::Grid& walls) const {
    for (const load::RouteQuery& query : queries) {
      if (query.map_size == Cell{walls.width(), walls.height()}) continue;
      return log_warning(fmt::format("{} is for a map of {} by {} cells, but {} has {} by {}", scen_path_,
                                     query.map_size.x, query.map_size.y, map_path_, walls.width(), walls.height()));
    }
  }

  std::string map_path_;
  std::string machine_;
  std::string scen_path_;
  ScenarioOptions reading_;
  std::optional<Cell> from_;
  std::optional<Cell> to_;
  unsigned threads_ = 1;
  bool with_waypoints_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_path_command() { return std::make_unique<PathCommand>(); }

}  // namespace npcsim::cli
