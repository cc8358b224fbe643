// Decoding, names, CSV records and maps of rows.
#include <algorithm>
#include <random>

#include "load/csv.hpp"
#include "load/names.hpp"
#include "load/text_file.hpp"
#include "support.hpp"

namespace npcsim::load {
namespace {

std::string decoded(const std::string& bytes) { return decode_text("t", bytes)->text; }

std::string decoding_errors(const std::string& bytes) {
  return errors_of([&] { decoded(bytes); });
}

std::string map_errors(const std::string& text) {
  return errors_of([&] { map_of(text); });
}

TEST(Decoding, ReadsEveryWayOfSavingAlike) {
  for (const std::string& bytes :
       {std::string("café\nb\n"),
        std::string("\xEF\xBB\xBF"
                    "café\r\nb\r\n"),
        std::string("café\rb\r"), std::string("café\r\r\nb\r\r\n\x1A"), std::string("caf\xE9\nb\n"),
        as_utf16(u"\uFEFFcafé\r\nb\r\n"), as_utf16(u"\uFEFFcafé\nb\n", true), as_utf16(u"café\nb\n"),
        as_utf16(u"café\nb\n", true)}) {
    EXPECT_EQ(decoded(bytes), "café\nb\n");
  }
  EXPECT_EQ(decoded(as_utf16(u"\uFEFF🐺")), "🐺");
  EXPECT_EQ(decoded(std::string("\xFF\xFE\0\0\x3A\xF4\x01\0", 8)), "🐺");
  EXPECT_EQ(decoded(std::string("\0\0\xFE\xFF\0\0\xD8\x3D\0\0\xDC\x3A\0\x01\xF4\x3A\0\0\0z", 20)), "🐺🐺z");
  EXPECT_EQ(decoded("\x80 \x85 \x8C \x91\x92 \x93\x94 \x95 \x96\x97 \x99 \x9C"), "€ … Œ ‘’ “” • –— ™ œ");
}

TEST(Decoding, RefusesWhatItWouldHaveToGuess) {
  EXPECT_TRUE(says(decoding_errors("a\nb,\xF1\xEF\xE8\xF2"), "t:2:3: the text's encoding"));  // Windows-1251
  EXPECT_TRUE(says(decoding_errors("caf\x8E"), "t:1:4:"));                                    // Mac Roman
  EXPECT_TRUE(says(decoding_errors("é\n\xE9"), "t:2:1:"));
  EXPECT_TRUE(says(decoding_errors(as_utf16(u"\uFEFFab") + "c"), "cut short"));
  for (const char16_t half : {u'\xD83D', u'\xDC3A'}) {
    EXPECT_TRUE(says(decoding_errors(as_utf16(std::u16string(u"\uFEFFa\nb") + half + u"c")), "t:2:2: the UTF-16"));
    EXPECT_TRUE(says(decoding_errors(as_utf16(std::u16string(u"\uFEFFa\nb") + half)), "t:2:2: the UTF-16"));
  }
  EXPECT_TRUE(says(decoding_errors(std::string("\xFF\xFE\0\0\0\0\x11\0", 8)), "the UTF-32 text is damaged"));
  EXPECT_TRUE(says(decoding_errors("PK\x03\x04..."), "workbook"));
  EXPECT_TRUE(says(decoding_errors(std::string("\x7F"
                                               "ELF\0\0\0\xFF\0",
                                               9)),
                   "not text"));
}

TEST(Reading, NamesTheCause) {
  EXPECT_TRUE(says(errors_of([] { os::read_bytes(NPCSIM_SOURCE_DIR "/none"); }), "No such file"));
  EXPECT_TRUE(says(errors_of([] { os::read_bytes(NPCSIM_SOURCE_DIR); }), "directory"));
  EXPECT_TRUE(says(errors_of([] { os::read_bytes(NPCSIM_SOURCE_DIR "/CMakeLists.txt", 10); }), "limit of 10 bytes"));
  EXPECT_TRUE(says(errors_of([] { os::read_bytes("/dev/zero", kMebibyte); }), "limit of 1 MiB"));
}

TEST(Names, AreOneInAnyCaseAndAlphabet) {
  const std::map<std::string, std::string> cases{{"PLAYER SEEN", "player_seen"},
                                                 {" Player \u00A0 Seen\t", "player_seen"},
                                                 {"player-seen", "player_seen"},
                                                 {"ИГРОК ВИДЕН", "игрок_виден"},
                                                 {"ΦΟΒΟΣ", "φοβος"},
                                                 {"CAFE\u0301", "café"},
                                                 {"Straße", "straße"},
                                                 {"待機\u3000中", "待機_中"},
                                                 {"각", "각"},
                                                 {"", ""},
                                                 {"\xFF", "\xFF"}};
  for (const auto& [typed, name] : cases) {
    EXPECT_EQ(normalise_name(typed), name);
    EXPECT_EQ(normalise_name(name), name);
  }
}

TEST(Csv, ReadsBackAnyQuotedFields) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::string> fields(1 + random() % 4);
    std::string text;
    for (std::string& field : fields) {
      text += text.empty() ? " \"" : ", \"";
      for (auto left = random() % 6; left > 0; --left) {
        field += "a,\"\n "[random() % 5];
        text += field.back() == '"' ? "\"\"" : field.substr(field.size() - 1);
      }
      text += "\" ";
    }
    CsvReader reader(decode_text("t", text));
    CsvRecord record;
    ASSERT_TRUE(reader.next(record));
    ASSERT_EQ(record.size(), fields.size());
    for (std::size_t at = 0; at < fields.size(); ++at) EXPECT_EQ(record[at].text, fields[at]);
    EXPECT_FALSE(reader.next(record));
  }
}

TEST(TextMap, ReadsAlikeHoweverItWasSaved) {
  for (const std::string& text :
       {std::string(".#.\n..#"), std::string("\r\n\r\n.#.  \r\n..#\r\n\r\n"), as_utf16(u"\uFEFF  .#.\n  ..#\n"),
        std::string("type octile\nheight 2\nwidth 3\nmap\n.@G\nS.T\n"),
        std::string("width\t3\nheight 2\n\nmap\n\n.W.\n..O")}) {
    EXPECT_EQ(rows_of(map_of(text).walls), ".#./..#");
  }
}

TEST(TextMap, KeepsEveryCellAtAnyWidth) {
  std::mt19937 random(2);
  for (const int width : {1, 63, 64, 65, 129}) {
    std::string rows;
    for (int at = 1; at < 3 * (width + 1); ++at) rows += at % (width + 1) == 0 ? '/' : ".#"[random() % 2];
    std::string text = rows;
    std::replace(text.begin(), text.end(), '/', '\n');
    EXPECT_EQ(rows_of(map_of(text).walls), rows);
  }
}

TEST(TextMap, PointsAtTheFault) {
  EXPECT_TRUE(says(map_errors("\n...\n..\n..."), "m:3:3: this row has 2 cells, but the map is 3 wide"));
  EXPECT_TRUE(says(map_errors("...\n\n..."), "m:2:1: this row has 0 cells"));
  EXPECT_TRUE(says(map_errors("...\n.x."), "m:2:2: unknown character in a map: 'x'"));
  EXPECT_TRUE(says(map_errors("...\n.…"), "m:2:2: unknown character in a map: '…'"));
  EXPECT_TRUE(says(map_errors(" \n"), "no rows"));
  EXPECT_TRUE(says(map_errors("type octile\nheight 3\nwidth 2\nmap\n..\n.."), "m:6:3: the map is cut short"));
  EXPECT_TRUE(says(map_errors("type octile\nheight 1\nwidth 2\nmap\n..\n.."), "m:6:1: the map has more rows"));
  EXPECT_TRUE(says(map_errors("type octile\nheight 3"), "cut short"));
  EXPECT_TRUE(says(map_errors("type octile\nheight 16385"), "m:2:8: a map's side"));
  EXPECT_TRUE(says(map_errors(std::string(16'385, '.')), "limit of 16384"));
  EXPECT_TRUE(says(errors_of([] { map_of("..", "walls"); }), "only Tiled maps have layers"));
}

}  // namespace
}  // namespace npcsim::load
