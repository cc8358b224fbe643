// Places in users' files.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace npcsim {

struct SourceFile {
  std::string path;  // as messages show it
  std::string text;  // UTF-8 with LF line ends; may be empty if its lines are not worth showing
};

// Lines and columns count from 1, columns in characters; 0 means not known.
struct Location {
  std::shared_ptr<const SourceFile> file;
  int line = 0;
  int column = 0;
  // For text that is used away from where it is written: "inherited by 'archer' at ...". Errors add it to their cause.
  std::shared_ptr<const std::string> via = nullptr;
};

// "file:line:column", as far as it is known.
std::string to_string(const Location& where);

// A name or a piece of code, with where it was written. Empty text means that none was given.
struct SourceText {
  // From `offset` on, the text runs as written at `line` and `column`. Escapes in a quoted string need these.
  struct Anchor {
    std::size_t offset = 0;
    int line = 0;
    int column = 0;
  };

  std::string text;
  Location where;  // of the first character
  std::vector<Anchor> anchors;

  bool empty() const { return text.empty(); }
  Location locate(std::size_t offset) const;
};

}  // namespace npcsim
