#pragma once

#include <memory>
#include <string>

#include "assay/table/source.h"
#include "assay/table/text/rows.h"

namespace assay {

// One pass over a source as UTF-8, without a byte-order mark.
class TextStream {
 public:
  // An empty `encoding` means that it is UTF-8 already. Throws Error.
  TextStream(const Source& source, const std::string& encoding, Sha256* hash);

  // Replaces the block's text by the next stretch, which ends on a whole character.
  void read(Block& block);

 private:
  // Each keeps a character that the stretch cuts for the next one, and returns false if it had to
  // stop at bad bytes.
  bool check_utf8(std::string& text, bool must_be_whole);
  bool convert(std::string& text);

  ByteStream bytes_;
  size_t block_bytes_;
  std::shared_ptr<void> converter_;
  std::string cut_character_;
  bool at_start_ = true;
};

}  // namespace assay
