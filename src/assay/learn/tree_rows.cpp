#include "assay/learn/tree_rows.h"

#include <algorithm>

namespace assay {
namespace {

// Selection sampling (Knuth's algorithm S): asked once for each of `left` items, it takes `wanted`.
struct Selection {
  uint32_t left;
  uint32_t wanted;

  bool takes_next(Random& random) {
    const bool taken = random.below(left--) < wanted;
    wanted -= taken ? 1 : 0;
    return taken;
  }
};

Selection select_share(size_t items, double share, uint32_t least) {
  return {static_cast<uint32_t>(items),
          std::max(static_cast<uint32_t>(share * static_cast<double>(items)), least)};
}

}  // namespace

TreeRows::TreeRows(const Labels& train, double held_out, double subsample, uint64_t seed)
    : subsample_(subsample), seed_(seed) {
  std::vector<Selection> by_class;
  for (const size_t size : train.class_sizes()) by_class.push_back(select_share(size, held_out, 0));
  Random random(seed, "held out");
  for (uint32_t row = 0; row < train.size(); ++row) {
    (by_class[train.classes[row]].takes_next(random) ? held_out_ : kept_).push_back(row);
  }
}

std::span<const uint32_t> TreeRows::of_tree(size_t tree) {
  if (subsample_ == 1) return kept_;
  Random random(seed_, "subsample", tree);
  Selection selection = select_share(kept_.size(), subsample_, 1);
  drawn_.resize(kept_.size());
  size_t count = 0;
  for (const uint32_t row : kept_) {
    drawn_[count] = row;
    count += selection.takes_next(random) ? 1 : 0;
  }
  return std::span(drawn_).first(count);
}

}  // namespace assay
