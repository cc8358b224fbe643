#include "load/rows.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "load/spawn_sheet.hpp"

namespace npcsim::load {
namespace {

// Reads the keys of one row, going on after a mistake.
class RowFields {
 public:
  RowFields(const TomlValue& row, std::initializer_list<std::string_view> keys, Diagnostics& errors)
      : row_(row), errors_(errors) {
    step([&] { keys_known_ = check_keys(row, keys, errors); });
  }

  // A key that is missing beside an unknown one was probably misspelt, which is reported already.
  void require(std::string_view key) {
    if (row_.is_table() && row_.find(key) != nullptr) return;
    good_ = false;
    if (keys_known_) step([&] { row_.require(key); });
  }

  SourceText string(std::string_view key) {
    SourceText text;
    step([&] { text = row_.string_at(key); });
    return text;
  }

  SourceText name(std::string_view key) {
    SourceText text = string(key);
    if (text.empty() && text.where.file) step([&] { row_.require(key).refuse("a name"); });
    return text;
  }

  SourceText expression(std::string_view key) {
    SourceText text;
    step([&] { text = row_.expression_at(key); });
    return text;
  }

  template <class Step>
  void step(const Step& read) {
    good_ &= attempt(errors_, read);
  }

  void refuse(const Location& where, const std::string& message) {
    if (good_ && keys_known_) errors_.error(where, message);
    good_ = false;
  }

  template <class Row>
  std::optional<Row> result(Row row) const {
    return good_ ? std::optional(std::move(row)) : std::nullopt;
  }

 private:
  const TomlValue& row_;
  Diagnostics& errors_;
  bool keys_known_ = false;
  bool good_ = true;
};

void read_spawn_place(const TomlValue& row, program::Spawn& spawn) {
  const TomlValue* at = row.find("at");
  if (at == nullptr) return;
  spawn.place.where = at->text.where;
  if (at->kind == TomlKind::List) {
    spawn.cell = at->pair();
  } else if (at->kind == TomlKind::String && !at->text.empty()) {
    spawn.place = at->text;
  } else {
    at->refuse("a cell such as [3, 4], or the name of a place");
  }
}

}  // namespace

std::optional<program::Spawn> read_spawn(const TomlValue& row, Files& files, Diagnostics& errors) {
  RowFields fields(row, {"machine", "count", "state", "do", "at", "objects", "table", "distinct"}, errors);
  program::Spawn spawn{.where = row.text.where,
                       .machine = fields.name("machine"),
                       .count = fields.expression("count"),
                       .state = fields.name("state"),
                       .action = fields.string("do"),
                       .objects = fields.name("objects")};
  const SourceText table = fields.name("table");
  if (!table.empty()) {
    fields.step([&] {
      const auto file = files.read(Files::path_of(table), table.where, kMaxSpawnSheetBytes);
      spawn.table = std::make_shared<program::SpawnTable>(read_spawn_sheet(file));
    });
  }
  if (table.empty() || (spawn.table && !spawn.table->find("machine"))) fields.require("machine");
  fields.step([&] { spawn.distinct = row.find("distinct") != nullptr && row.require("distinct").boolean(); });
  fields.step([&] { read_spawn_place(row, spawn); });
  if (!spawn.objects.empty() && (!table.empty() || spawn.place.where.file)) {
    fields.refuse(spawn.objects.where,
                  "'objects' says where each NPC stands, so it goes with neither 'table' nor 'at'");
  }
  return fields.result(std::move(spawn));
}

std::optional<program::Input> read_input(const TomlValue& row, Diagnostics& errors) {
  RowFields fields(row, {"at", "to", "event", "value"}, errors);
  for (const char* key : {"at", "to", "event"}) fields.require(key);
  return fields.result(program::Input{.where = row.text.where,
                                      .at = fields.expression("at"),
                                      .to = fields.expression("to"),
                                      .event = fields.name("event"),
                                      .value = fields.expression("value")});
}

std::optional<program::Expect> read_expect(const TomlValue& row, Diagnostics& errors) {
  using program::ExpectKind;
  constexpr std::array<std::pair<std::string_view, ExpectKind>, 3> kKinds{
      {{"always", ExpectKind::Always}, {"never", ExpectKind::Never}, {"eventually", ExpectKind::Eventually}}};
  RowFields fields(row, {"name", "always", "never", "eventually", "within", "whenever", "for"}, errors);
  fields.require("name");
  program::Expect expect{.where = row.text.where,
                         .name = fields.name("name").text,
                         .within = fields.expression("within"),
                         .whenever = fields.expression("whenever"),
                         .subjects = fields.name("for")};
  for (const auto& [key, kind] : kKinds) {
    SourceText condition = fields.expression(key);
    if (condition.empty()) continue;
    if (!expect.condition.empty()) {
      fields.refuse(condition.where, "an expectation has only one of 'always', 'never' and 'eventually'");
    }
    expect.kind = kind;
    expect.condition = std::move(condition);
  }
  if (expect.condition.empty()) fields.refuse(expect.where, "an expectation needs 'always', 'never' or 'eventually'");
  const SourceText& deadline = expect.within.empty() ? expect.whenever : expect.within;
  if (expect.kind != ExpectKind::Eventually && !deadline.empty()) {
    fields.refuse(deadline.where, "'within' and 'whenever' go only with 'eventually'");
  }
  if (expect.kind == ExpectKind::Eventually && expect.within.empty()) {
    fields.refuse(expect.condition.where,
                  "'eventually' needs a deadline, such as within = \"10s\", or it could never fail");
  }
  return fields.result(std::move(expect));
}

program::Definition read_definition(const TomlValue& entry, Diagnostics& errors) {
  program::Definition definition{entry.key, {"0", entry.text.where}};
  attempt(errors, [&] { definition.value = entry.expression(); });
  return definition;
}

}  // namespace npcsim::load
