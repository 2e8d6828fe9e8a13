#include "assay/base/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>

#include <fmt/core.h>
#include <unistd.h>

#include "assay/base/error.h"
#include "assay/base/text.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void refuse_to_write(const std::string& path, int error) {
  throw Error("CANNOT_WRITE", fmt::format("Cannot write {}: {}.", quote(path),
                                          std::generic_category().message(error)));
}

// A device or a pipe cannot be replaced, only written to.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(fs::status(path, ignored));
}

fs::path resolve_links(const std::string& path) {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) refuse_to_write(path, error.value());
  return resolved;
}

// Zero, or the errno.
int write_bytes(const fs::path& path, const char* mode, std::string_view bytes, bool to_disk) {
  const OpenFile file(std::fopen(path.c_str(), mode));
  const bool written = file &&
                       std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fflush(file.get()) == 0 && (!to_disk || fsync(fileno(file.get())) == 0);
  return written ? 0 : errno;
}

}  // namespace

void require_writable(const std::string& path) {
  if (is_stream(path)) return;
  const fs::path target = resolve_links(path);
  std::error_code ignored;
  if (fs::is_directory(target, ignored)) refuse_to_write(path, EISDIR);
  if (access(target.parent_path().c_str(), W_OK) != 0) refuse_to_write(path, errno);
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) refuse_to_write(path, errno);
}

void write_file(const std::string& path, std::string_view bytes) {
  if (is_stream(path)) {
    if (const int error = write_bytes(path, "wb", bytes, false)) refuse_to_write(path, error);
    return;
  }
  require_writable(path);
  const fs::path target = resolve_links(path);
  const fs::path draft = target.parent_path() / fmt::format(".assay-{}-{}", getpid(), gettid());
  std::error_code error(write_bytes(draft, "wbx", bytes, true), std::generic_category());
  std::error_code absent;
  const fs::perms permissions = fs::status(target, absent).permissions();
  if (!error && !absent) fs::permissions(draft, permissions, error);
  if (!error) fs::rename(draft, target, error);
  if (!error) return;
  fs::remove(draft, absent);
  refuse_to_write(path, error.value());
}

std::string read_file(const std::string& path, size_t most_bytes, std::string_view what,
                      const std::string& code) {
  const OpenFile file(std::fopen(path.c_str(), "rb"));
  std::string bytes;
  std::array<char, 1 << 16> chunk{};
  while (file && bytes.size() <= most_bytes && std::feof(file.get()) == 0 &&
         std::ferror(file.get()) == 0) {
    bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw Error(code, fmt::format("Cannot read {} {}: {}.", what, quote(path),
                                  std::generic_category().message(errno)));
  }
  if (bytes.size() > most_bytes) {
    throw Error(code, fmt::format("{} is over {} MiB, too large for {}.", quote(path),
                                  most_bytes >> 20, what));
  }
  return bytes;
}

bool is_same_file(const std::string& first, const std::string& second) {
  std::error_code ignored;
  return fs::equivalent(first, second, ignored);
}

}  // namespace assay
