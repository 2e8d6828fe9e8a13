#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "assay/base/sha256.h"

namespace arrow::io {
class InputStream;
class ReadableFile;
}  // namespace arrow::io
namespace arrow::util {
class Codec;
}  // namespace arrow::util

namespace assay {

// An open file that can be read more than once. Standard input ("-") and pipes are first copied to
// a temporary file that has no name.
class Source {
 public:
  explicit Source(const std::string& path);

  const std::shared_ptr<arrow::io::ReadableFile>& file() const { return file_; }
  size_t size() const { return size_; }
  // Up to `count` bytes as stored.
  std::string bytes_at(size_t offset, size_t count) const;
  std::string sha256() const;
  // Itself, or a temporary copy if it is compressed.
  Source decompressed() const;
  // Throws Error if the file was written to since it was opened.
  void check_unchanged() const;

 private:
  Source() = default;
  void adopt(int descriptor);

  std::shared_ptr<arrow::io::ReadableFile> file_;
  size_t size_ = 0;
  int64_t modified_ = 0;
};

// One pass over a source's bytes, with gzip or zstd undone.
class ByteStream {
 public:
  // `hash`, if given, is fed the stored bytes as they are read.
  explicit ByteStream(const Source& source, Sha256* hash = nullptr);

  // Fills `buffer` unless the bytes end first.
  size_t read(std::span<char> buffer);
  bool is_compressed() const { return codec_ != nullptr; }
  // Of the stored bytes, from 0 to 1.
  double share_read() const;

 private:
  const Source& source_;
  Sha256* hash_;
  std::shared_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::io::InputStream> stored_;
  std::shared_ptr<arrow::io::InputStream> plain_;
  size_t position_ = 0;
};

}  // namespace assay
