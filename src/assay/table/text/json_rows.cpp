#include "assay/table/text/json_rows.h"

#include <fmt/core.h>

#include "assay/base/error.h"
#include "assay/base/text.h"
#include "assay/table/dictionary.h"
#include "assay/table/limits.h"
#include "assay/table/text/json_scanner.h"

namespace assay {
namespace {

class JsonSplitter final : public RowSplitter {
 public:
  std::string split(Block& block) override {
    std::string decoded;
    JsonScanner scanner(block.text, line_, decoded);
    fields_.clear();
    record_ends_.clear();
    size_t taken = 0;
    try {
      while (true) {
        const bool has_more = scanner.has_more();
        taken = scanner.position();
        line_ = scanner.line();
        if (!has_more) break;
        take_item(scanner);
      }
    } catch (const JsonScanner::OutOfText&) {
      if (block.is_last) refuse_cut_off(scanner.line());
    }
    if (block.is_last && place_ == Place::kInArray) refuse_cut_off(line_);
    if (block.is_last && rows_ == 1 && !has_plain_field_) refuse_one_object();
    lay_out(block);
    std::string rest = block.text.substr(taken);
    block.text += decoded;
    return rest;
  }

  std::span<const std::string> names() const override { return names_; }
  size_t line() const override { return line_; }

  Notes notes() const override {
    Notes notes;
    for (const std::string_view name : objects_.spellings()) {
      notes.add("The fields of nested objects became columns of their own, for {}.",
                std::string(name));
    }
    for (const std::string_view name : arrays_.spellings()) {
      notes.add("Arrays were kept whole, as text, in {}.", std::string(name));
    }
    return notes;
  }

  bool is_placeholder(size_t column) const override {
    const std::vector<std::string_view> objects = objects_.spellings();
    return std::ranges::find(objects, names_[column]) != objects.end();
  }

 private:
  enum class Place { kAtStart, kInLines, kInArray, kAfterArray };

  struct Field {
    size_t column;
    Cell cell;
  };

  // A record, or the punctuation of an array of them.
  void take_item(JsonScanner& scanner) {
    if (place_ == Place::kAfterArray) scanner.refuse("nothing after the array");
    if (place_ == Place::kAtStart) {
      place_ = scanner.take('[') ? Place::kInArray : Place::kInLines;
    } else if (place_ == Place::kInArray && scanner.take(']')) {
      place_ = Place::kAfterArray;
    } else if (!scanner.take(',')) {
      ++attempt_;
      next_column_ = 0;
      take_object(scanner, "", 0);
      record_ends_.push_back(fields_.size());
      ++rows_;
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
  void take_object(JsonScanner& scanner, const std::string& prefix, int depth) {
    if (depth > kDeepestNesting) scanner.refuse("objects nested less deeply");
    scanner.expect('{', "an object");
    if (scanner.take('}')) return;
    do {
      const Cell key = scanner.take_string();
      scanner.expect(':', "a colon");
      const char first = scanner.peek();
      name_.assign(prefix).append(scanner.view(key));
      if (first == '{') {
        if (depth == 0) objects_.code_of(name_);
        take_object(scanner, name_ + '.', depth + 1);
      } else if (first == '[') {
        arrays_.code_of(name_);
        add_field(scanner.take_array(), scanner.line());
      } else {
        add_field(first == '"' ? scanner.take_string() : scanner.take_word(), scanner.line());
        has_plain_field_ |= depth == 0;
      }
    } while (scanner.take(','));
    scanner.expect('}', "a comma or a closing brace");
  }

  void add_field(Cell cell, size_t line) {
    // Records mostly repeat the order of their fields.
    const bool is_next = next_column_ < names_.size() && names_[next_column_] == name_;
    const size_t column = is_next ? next_column_ : columns_.code_of(name_);
    if (column == names_.size()) {
      names_.push_back(name_);
      last_attempt_.push_back(0);
      check_table_size(0, names_.size());
    }
    if (std::exchange(last_attempt_[column], attempt_) == attempt_) {
      throw Error("DUPLICATE_COLUMN",
                  fmt::format("line {}: the field {} comes twice", line, quote(name_)),
                  "Give each field a name of its own.");
    }
    fields_.push_back({column, cell});
    next_column_ = column + 1;
  }

  void lay_out(Block& block) {
    constexpr size_t kFreeCells = size_t{1} << 24;
    constexpr size_t kMostCellsAField = 200;
    field_count_ += fields_.size();
    if (rows_ * names_.size() > kFreeCells + kMostCellsAField * field_count_) {
      throw Error("TABLE_TOO_LARGE",
                  fmt::format("by line {} the records have {} and share hardly any", line_,
                              count_of(names_.size(), "different field")),
                  "Use the same field names in every record, with ids as values, not as names.");
    }
    block.rows = record_ends_.size();
    block.columns = names_.size();
    block.cells.assign(block.rows * block.columns, {});
    for (size_t row = 0, i = 0; row < block.rows; ++row) {
      for (; i < record_ends_[row]; ++i) {
        block.cells[row * block.columns + fields_[i].column] = fields_[i].cell;
      }
    }
  }

  [[noreturn]] static void refuse_cut_off(size_t line) {
    throw Error("DAMAGED_FILE",
                fmt::format("the file is cut off: line {} ends inside the JSON", line),
                "Copy or export it again.");
  }

  [[noreturn]] static void refuse_one_object() {
    throw Error("BAD_JSON", "it holds one object of objects or arrays, not one object a row",
                "Write JSON Lines; in pandas, to_json(orient='records', lines=True).");
  }

  Place place_ = Place::kAtStart;
  size_t line_ = 1;
  size_t rows_ = 0;
  size_t field_count_ = 0;
  bool has_plain_field_ = false;
  std::vector<std::string> names_;
  Dictionary columns_;
  Dictionary objects_;
  Dictionary arrays_;

  // A record that a block cuts is attempted again with the next.
  size_t attempt_ = 0;
  std::vector<size_t> last_attempt_;  // One a column.
  size_t next_column_ = 0;
  std::string name_;
  std::vector<Field> fields_;
  std::vector<size_t> record_ends_;
};

}  // namespace

bool starts_as_json(std::string_view text) {
  text = trim(text);
  // So that a comment or a code fence above JSON is named as the fault.
  if (text.starts_with("//") || text.starts_with("```")) {
    text = trim(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  }
  if (take_prefix(text, "[")) text = trim(text);
  if (text == "]") return true;
  if (!take_prefix(text, "{")) return false;
  text = trim(text);
  return text.starts_with('"') || text.starts_with('}') || text.starts_with('\'');
}

std::unique_ptr<RowSplitter> json_splitter() { return std::make_unique<JsonSplitter>(); }

}  // namespace assay
