#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "assay/table/finish.h"
#include "assay/table/read.h"
#include "assay/table/typed/arrow_column.h"

namespace arrow {
class Schema;
}  // namespace arrow

namespace assay {

// A table gathered from one or more files with Arrow schemas, whose columns are matched by name.
class ArrowTable {
 public:
  // Starts a file. `rows` is zero if it is not known. Throws Error.
  void begin_file(const arrow::Schema& schema, size_t rows);
  // Whether the schema's field gives any column.
  bool is_wanted(size_t field) const { return !leaves_[field].empty(); }
  // Different fields may be added to at the same time.
  void add(size_t field, const std::shared_ptr<arrow::Array>& array);
  // Ends a file; `partition` is what the names of its folders say. Throws Error.
  void end_file(const arrow::Schema& schema, size_t rows,
                std::span<const std::pair<std::string, std::string>> partition);

  ReadColumns finish(const ReadOptions& options) &&;

 private:
  struct Leaf {
    ArrowColumn* column;
    std::vector<int> path;  // Through the structs of its field.
  };

  void add_leaves(const std::string& name, const arrow::DataType& type, std::vector<int> path,
                  size_t rows);
  ArrowColumn& column_named(const std::string& name);
  bool has_cells_for_file(const std::string& name) const;

  std::deque<ArrowColumn> columns_;
  std::unordered_map<std::string, ArrowColumn*> by_name_;
  std::vector<std::vector<Leaf>> leaves_;  // One list a field of the current file.
  size_t rows_ = 0;
  size_t files_ = 0;
  Notes notes_;
};

}  // namespace assay
