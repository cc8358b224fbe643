#include "load/wall_words.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "load/names.hpp"

namespace npcsim::load {
namespace {

// Each word has a space on both sides, and stands for its plural too.
constexpr std::string_view kSureWords =
    " collision collider collidable collideable collide colliding colision colisione colisión colisao colisão colisoe "
    "colisõe collisione collisioni kollision kollisionen solid blocked blocking blocker impassable impassible "
    "unpassable unwalkable nonwalkable nowalk ";
constexpr std::string_view kLikelyWords =
    " wall obstacle obstruction barrier boundary boundarie mur muro pared parede obstaculo obstáculo ";
constexpr std::string_view kWalkingWords = " walkable passable traversable walk ";
constexpr std::string_view kDenials = " no non not without ";
constexpr std::string_view kTrimmings =
    " decor decoration decorative deco detail shadow top overlay back background bg behind light torch torche "
    "camera ";
constexpr std::string_view kOverheadWords = " above overhead over roof canopy ceiling ";
constexpr std::string_view kFloorWords = " floor ground grass background bg base path road sand ladder ";
constexpr std::string_view kMarkerWords =
    " player spawn spawner spawnpoint start enemy npc exit trigger portal teleport warp checkpoint waypoint ";
constexpr std::string_view kFillers = " layer tile map mask object obj box boxe rect shape area zone ";

bool is_among(std::string_view list, std::string_view word) {
  const auto has = [&](std::string_view form) { return list.find(" " + std::string(form) + " ") != list.npos; };
  return has(word) || (word.ends_with('s') && has(word.substr(0, word.size() - 1)));
}

// "collisionlayer" is "collision".
std::string without_filler(const std::string& word) {
  for (std::size_t size = 4; size + 3 <= word.size(); ++size) {
    if (is_among(kFillers, std::string_view(word).substr(size))) return word.substr(0, size);
  }
  return word;
}

// Cut at anything but a letter, and before a capital that follows a small letter.
std::vector<std::string> words_in(std::string_view name) {
  constexpr std::size_t kLongestRead = 128;
  std::vector<std::string> words;
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) words.push_back(without_filler(normalise_name(word)));
    word.clear();
  };
  for (const char byte : name.substr(0, kLongestRead)) {
    const bool is_capital = byte >= 'A' && byte <= 'Z';
    const bool is_letter = is_capital || (byte >= 'a' && byte <= 'z') || (byte & 0x80) != 0;
    if (!is_letter || (is_capital && !word.empty() && word.back() >= 'a' && word.back() <= 'z')) end_word();
    if (is_letter) word += byte;
  }
  end_word();
  return words;
}

bool has_word(const std::vector<std::string>& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(list, word); });
}

WallLikeness likeness_of(const std::vector<std::string>& words) {
  if (has_word(words, kDenials)) return has_word(words, kWalkingWords) ? WallLikeness::Sure : WallLikeness::None;
  if (has_word(words, " camera ")) return WallLikeness::None;
  if (has_word(words, kSureWords)) return WallLikeness::Sure;
  const bool is_art = has_word(words, kTrimmings) || has_word(words, kOverheadWords);
  return has_word(words, kLikelyWords) && !is_art ? WallLikeness::Likely : WallLikeness::None;
}

}  // namespace

WallLikeness layer_likeness(std::string_view name) { return likeness_of(words_in(name)); }

bool names_wall_art(std::string_view name) {
  const std::vector<std::string> words = words_in(name);
  return has_word(words, kLikelyWords) && !has_word(words, kDenials) && likeness_of(words) == WallLikeness::None;
}

bool names_a_wall(std::string_view name) {
  std::vector<std::string> words = words_in(name);
  std::erase_if(words, [](const std::string& word) {
    return is_among(kFillers, word) || is_among(" left right top bottom north south east west line ", word);
  });
  const WallLikeness likeness = has_word(words, kMarkerWords) ? WallLikeness::None : likeness_of(words);
  return likeness == WallLikeness::Sure || (likeness == WallLikeness::Likely && is_among(kLikelyWords, words.back()));
}

bool names_a_floor(std::string_view name) { return has_word(words_in(name), kFloorWords); }

bool names_overhead(std::string_view name) {
  const std::vector<std::string> words = words_in(name);
  return has_word(words, kOverheadWords) && !has_word(words, kFloorWords);
}

bool names_a_marker(std::string_view name) { return has_word(words_in(name), kMarkerWords); }

Solidity solidity_of(std::string_view property, std::string_view value) {
  const std::string answer = normalise_name(value.substr(0, 8));
  // Many games only ask whether the property is there.
  const bool is_yes = answer == "true" || answer == "1" || answer == "yes" || answer.empty();
  if (!is_yes && answer != "false" && answer != "0" && answer != "no") return Solidity::Unsaid;
  std::vector<std::string> words = words_in(property.substr(property.rfind('.') + 1));
  if (words.size() == 2 && (words[0] == "is" || words[0] == "has" || words[0] == "can" || words[0] == "ge"))
    words.erase(words.begin());
  if (words.size() != 1) return Solidity::Unsaid;
  if (is_among(kWalkingWords, words[0])) return is_yes ? Solidity::Walkable : Solidity::Solid;
  if (!is_among(kSureWords, words[0]) && !is_among(" wall obstacle block ", words[0])) return Solidity::Unsaid;
  if (is_yes) return Solidity::Solid;
  return words[0] == "wall" ? Solidity::Unsaid : Solidity::NotSolid;
}

bool is_unclear_solidity(std::string_view property, std::string_view value) {
  if (solidity_of(property, value) != Solidity::Unsaid || is_among(" 0 false no none ", normalise_name(value)))
    return false;
  const std::vector<std::string> words = words_in(property);
  return has_word(words, kSureWords) || has_word(words, " impassability passability walkability solidity ");
}

}  // namespace npcsim::load
