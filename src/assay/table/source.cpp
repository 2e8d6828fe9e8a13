#include "assay/table/source.h"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/memory_pool.h>
#include <arrow/result.h>
#include <arrow/util/compression.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assay/base/error.h"

namespace assay {
namespace {

constexpr size_t kCopyBytes = size_t{1} << 18;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

[[noreturn]] void refuse_with_errno(const std::string& what) {
  if (errno == ENOENT) throw Error("FILE_NOT_FOUND", "there is no such file", "Check the path.");
  throw Error("UNREADABLE_FILE", what + ": " + std::generic_category().message(errno),
              "Check the path, its permissions and the free disk space.");
}

template <class T>
T read_or_refuse(arrow::Result<T> result) {
  if (result.ok()) return result.MoveValueUnsafe();
  throw Error("DAMAGED_FILE", "the file is cut off or damaged: " + result.status().message(),
              "Copy or export it again.");
}

// The descriptor of a nameless temporary file with all that `read` gives.
template <class Read>
int spool(Read read) {
  const OpenFile copy(std::tmpfile(), std::fclose);
  if (!copy) refuse_with_errno("no temporary file could be made");
  std::string buffer(kCopyBytes, '\0');
  for (size_t size = read(buffer); size > 0; size = read(buffer)) {
    if (std::fwrite(buffer.data(), 1, size, copy.get()) != size || std::fflush(copy.get()) != 0) {
      refuse_with_errno("a temporary copy could not be written");
    }
  }
  return dup(fileno(copy.get()));
}

int spool_stream(std::FILE* stream) {
  return spool([&](std::span<char> buffer) -> size_t {
    if (std::feof(stream) != 0) return 0;
    const size_t size = std::fread(buffer.data(), 1, buffer.size(), stream);
    if (std::ferror(stream) != 0) refuse_with_errno("it cannot be read");
    return size;
  });
}

struct stat status_of(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) refuse_with_errno("it cannot be read");
  return status;
}

int64_t modified_at(const struct stat& status) {
  return status.st_mtim.tv_sec % 1'000'000'000 * 1'000'000'000 + status.st_mtim.tv_nsec;
}

std::shared_ptr<arrow::util::Codec> codec_for(std::string_view magic) {
  using arrow::util::Codec;
  if (magic.starts_with("\x1F\x8B")) return read_or_refuse(Codec::Create(arrow::Compression::GZIP));
  // The second is the frame of metadata that parallel zstd writes first.
  if (magic == "\x28\xB5\x2F\xFD" || magic == "\x50\x2A\x4D\x18") {
    return read_or_refuse(Codec::Create(arrow::Compression::ZSTD));
  }
  return nullptr;
}

}  // namespace

Source::Source(const std::string& path) {
  if (path == "-") {
    adopt(spool_stream(stdin));
    return;
  }
  const OpenFile stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) refuse_with_errno("it cannot be opened");
  const int descriptor = fileno(stream.get());
  adopt(S_ISREG(status_of(descriptor).st_mode) ? dup(descriptor) : spool_stream(stream.get()));
}

void Source::adopt(int descriptor) {
  if (descriptor < 0) refuse_with_errno("it cannot be opened");
  file_ = read_or_refuse(arrow::io::ReadableFile::Open(descriptor, arrow::system_memory_pool()));
  const struct stat status = status_of(descriptor);
  size_ = status.st_size;
  modified_ = modified_at(status);
}

std::string Source::bytes_at(size_t offset, size_t count) const {
  std::string bytes(std::min(count, size_ - std::min(offset, size_)), '\0');
  bytes.resize(read_or_refuse(file_->ReadAt(static_cast<int64_t>(offset),
                                            static_cast<int64_t>(bytes.size()), bytes.data())));
  return bytes;
}

std::string Source::sha256() const {
  Sha256 hash;
  for (size_t offset = 0; offset < size_; offset += kCopyBytes) {
    hash.add(bytes_at(offset, kCopyBytes));
  }
  return hash.finish();
}

Source Source::decompressed() const {
  ByteStream stream(*this);
  if (!stream.is_compressed()) return *this;
  Source copy;
  copy.adopt(spool([&](std::span<char> buffer) { return stream.read(buffer); }));
  return copy;
}

void Source::check_unchanged() const {
  const struct stat status = status_of(file_->file_descriptor());
  if (static_cast<size_t>(status.st_size) == size_ && modified_at(status) == modified_) return;
  throw Error("FILE_CHANGED", "the file changed while it was read",
              "Wait until it is written in full, then run again.");
}

ByteStream::ByteStream(const Source& source, Sha256* hash)
    : source_(source),
      hash_(hash),
      codec_(codec_for(source.bytes_at(0, 4))),
      stored_(read_or_refuse(arrow::io::RandomAccessFile::GetStream(
          source.file(), 0, static_cast<int64_t>(source.size())))),
      plain_(stored_) {
  if (!codec_) return;
  plain_ = read_or_refuse(
      arrow::io::CompressedInputStream::Make(codec_.get(), stored_, arrow::system_memory_pool()));
}

size_t ByteStream::read(std::span<char> buffer) {
  const size_t size =
      read_or_refuse(plain_->Read(static_cast<int64_t>(buffer.size()), buffer.data()));
  const size_t before = std::exchange(position_, read_or_refuse(stored_->Tell()));
  if (hash_ && codec_) hash_->add(source_.bytes_at(before, position_ - before));
  if (hash_ && !codec_) hash_->add({buffer.data(), size});
  return size;
}

double ByteStream::share_read() const {
  return static_cast<double>(position_ + 1) / static_cast<double>(source_.size() + 1);
}

}  // namespace assay
