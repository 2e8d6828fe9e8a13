#pragma once

#include "assay/code/flow/heap.h"

namespace assay::code {

// One value for what may be either of two, as after a branch.
class Join {
 public:
  explicit Join(Heap& heap) : heap_(heap) {}

  // Either may be null, for a variable that is unbound.
  Value of(Value preferred, Value other);
  Content of(const Content& preferred, const Content& other);

  // Whether two could not be made one, so that the preferred was taken.
  bool lost_something() const { return lost_; }

 private:
  Content of_data(const Data& preferred, const Data& other);
  Content of_lists(const List& preferred, const List& other);
  Content of_dicts(const Dict& preferred, const Dict& other);

  Heap& heap_;
  int depth_ = 0;
  bool lost_ = false;
};

}  // namespace assay::code
