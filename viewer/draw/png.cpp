// Encoding with stb, which Dear ImGui brings along, and replacing the file in one step.
#include "draw/png.hpp"

#include <stb_image_write.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <system_error>

namespace npcsim::viewer {
namespace {

std::string encode_png(const Canvas& canvas) {
  std::vector<unsigned char> channels;
  channels.reserve(std::size_t{3} * canvas.width() * canvas.height());
  for (const Color* pixel = canvas.row(0); pixel != canvas.row(canvas.height()); ++pixel) {
    for (const int shift : {16, 8, 0}) channels.push_back(static_cast<unsigned char>(*pixel >> shift));
  }
  std::string file;
  const auto append = [](void* to, void* bytes, int count) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
  };
  if (stbi_write_png_to_func(append, &file, canvas.width(), canvas.height(), 3, channels.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return file;
}

bool write_bytes(const std::string& path, const std::string& bytes) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return false;
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  return std::fclose(file) == 0 && written;
}

bool replace_file(const std::string& path, const std::string& bytes) {
  char resolved[PATH_MAX];
  const std::string target = realpath(path.c_str(), resolved) != nullptr ? resolved : path;  // a link stays a link
  const std::string draft = target + ".draft-" + std::to_string(getpid());
  if (write_bytes(draft, bytes) && std::rename(draft.c_str(), target.c_str()) == 0) return true;
  const int cause = errno;
  std::remove(draft.c_str());
  errno = cause;
  return false;
}

}  // namespace

void save_png(const Canvas& canvas, const std::string& path) {
  const std::string bytes = encode_png(canvas);
  struct stat existing{};
  const bool device_or_pipe = stat(path.c_str(), &existing) == 0 && !S_ISREG(existing.st_mode);
  if (device_or_pipe ? write_bytes(path, bytes) : replace_file(path, bytes)) return;
  throw std::system_error(errno, std::generic_category(), "cannot write '" + path + "'");
}

}  // namespace npcsim::viewer
