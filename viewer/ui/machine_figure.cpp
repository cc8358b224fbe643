// Choosing what a figure shows, and measuring it for the layout.
#include "ui/machine_figure.hpp"

#include <map>
#include <set>

#include "ui/widgets.hpp"
#include "ui/words.hpp"

namespace npcsim::viewer {
namespace {

constexpr std::size_t kMostStates = 60;
constexpr std::size_t kMostArrows = 150;

struct Excerpt {
  std::set<std::uint32_t> states;  // rising, so each parent comes before its children
  std::vector<std::uint32_t> transitions;
  bool partial = false;
};

std::uint32_t target_of(const proto::Transition& transition) {
  return transition.has_to_state() ? transition.to_state() : transition.from_state();
}

std::uint32_t root_of(const proto::Scene& scene, std::uint32_t state) {
  while (scene.states(state).has_parent()) state = scene.states(state).parent();
  return state;
}

// Adds a state with its ancestors, if there is room. `states` holds the root already.
bool add_with_ancestors(const proto::Scene& scene, std::uint32_t state, std::set<std::uint32_t>& states) {
  std::vector<std::uint32_t> missing;
  for (; !states.contains(state); state = scene.states(state).parent()) {
    if (!scene.states(state).has_parent() || states.size() + missing.size() == kMostStates) return false;
    missing.push_back(state);
  }
  states.insert(missing.begin(), missing.end());
  return true;
}

// The whole machine, or with `near_only` the transitions into and out of `focus`.
Excerpt excerpt_of(const proto::Scene& scene, std::span<const std::uint32_t> focus, bool near_only) {
  const std::uint32_t machine = scene.states(focus[0]).machine();
  Excerpt excerpt = {.states = {root_of(scene, focus[0])}, .partial = near_only};
  for (const std::uint32_t state : focus) add_with_ancestors(scene, state, excerpt.states);
  const std::set<std::uint32_t> lineage = excerpt.states;
  for (int state = 0; state < scene.states_size() && !excerpt.partial; ++state) {
    if (scene.states(state).machine() == machine) excerpt.partial = !add_with_ancestors(scene, state, excerpt.states);
  }
  for (int number = 0; number < scene.transitions_size(); ++number) {
    const proto::Transition& transition = scene.transitions(number);
    if (scene.states(transition.from_state()).machine() != machine) continue;
    if (near_only && !lineage.contains(transition.from_state()) &&
        std::ranges::count(focus, target_of(transition)) == 0)
      continue;
    if (excerpt.transitions.size() < kMostArrows &&
        add_with_ancestors(scene, transition.from_state(), excerpt.states) &&
        add_with_ancestors(scene, target_of(transition), excerpt.states)) {
      excerpt.transitions.push_back(number);
    } else {
      excerpt.partial = true;
    }
  }
  return excerpt;
}

MachineFigure::Caption caption_of(const proto::Scene& scene, std::uint32_t number, Face face) {
  const proto::Transition& transition = scene.transitions(number);
  const std::string trigger = abridged(trigger_of(transition), 28);
  const std::size_t letters = face == Face::Tiny ? 14 : 24;
  std::string terms = transition.guard().empty() ? "" : "[" + abridged(transition.guard(), letters) + "]";
  if (!transition.score().empty())
    terms += (terms.empty() ? "score " : " score ") + abridged(transition.score(), letters);
  if (terms.empty()) return {number, trigger};
  return {number, transition.trigger() == proto::Transition::NEXT ? terms : trigger + " " + terms};
}

void add_transitions(const proto::Scene& scene, const Excerpt& excerpt, const std::map<std::uint32_t, int>& nodes,
                     MachineFigure& figure) {
  std::map<std::pair<int, int>, std::size_t> arrows;  // transitions between the same two states share one
  for (const std::uint32_t number : excerpt.transitions) {
    const proto::Transition& transition = scene.transitions(number);
    const int from = nodes.at(transition.from_state());
    const int to = nodes.at(target_of(transition));
    MachineFigure::Caption caption = caption_of(scene, number, figure.face);
    if (from == to) {
      caption.text = (transition.has_to_state() ? "↻ " : "• ") + caption.text;
      figure.node_captions[from].push_back(std::move(caption));
      continue;
    }
    const auto [arrow, added] = arrows.try_emplace({from, to}, arrows.size());
    if (added) {
      figure.diagram.arrows.push_back({from, to});
      figure.arrow_captions.emplace_back();
    }
    figure.arrow_captions[arrow->second].push_back(std::move(caption));
  }
}

Vec size_of(const std::vector<MachineFigure::Caption>& captions, const MachineFigure& figure) {
  double width = 0;
  for (const MachineFigure::Caption& caption : captions)
    width = std::max(width, text_size(caption.text, figure.face).x);
  return {width, static_cast<double>(captions.size()) * figure.line_height};
}

}  // namespace

MachineFigure make_figure(const proto::Scene& scene, std::span<const std::uint32_t> focus, Face face, int region_rows,
                          const std::string& widest_count) {
  Excerpt excerpt = excerpt_of(scene, focus, false);
  if (excerpt.partial) excerpt = excerpt_of(scene, focus, true);
  MachineFigure figure = {.face = face,
                          .line_height = font_size(face) + px(1),
                          .states = {excerpt.states.begin(), excerpt.states.end()},
                          .partial = excerpt.partial};
  std::map<std::uint32_t, int> nodes;
  for (const std::uint32_t state : figure.states) nodes.emplace(state, static_cast<int>(nodes.size()));
  figure.node_captions.resize(nodes.size());
  add_transitions(scene, excerpt, nodes, figure);

  const double line = figure.line_height;
  for (const auto& [number, node] : nodes) {
    const proto::State& state = scene.states(number);
    const Vec captions = size_of(figure.node_captions[node], figure);
    const double title = text_size(own_name(state), face).x + text_size(widest_count, face).x + 1.7 * line +
                         (state.parallel() ? text_size("parallel", face).x : 0);
    figure.diagram.nodes.push_back(
        {.parent = state.has_parent() ? nodes.at(state.parent()) : -1,
         .initial = state.has_initial() && nodes.contains(state.initial()) ? nodes.at(state.initial()) : -1,
         .heading = {std::max(title, captions.x) + line, captions.y + 2 * line},
         .rows = state.parallel() ? region_rows : 0});
  }
  for (std::size_t arrow = 0; arrow < figure.arrow_captions.size(); ++arrow) {
    figure.diagram.arrows[arrow].label_size = size_of(figure.arrow_captions[arrow], figure) + Vec{0, px(1)};
  }
  lay_out(figure.diagram, line * 0.7);
  return figure;
}

}  // namespace npcsim::viewer
