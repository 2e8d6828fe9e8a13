// Arithmetic and comparisons.

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <re2/re2.h>

#include "assay/code/library/effects.h"

// NOLINTBEGIN(misc-no-recursion): the interpreter bounds the depth.
namespace assay::code {
namespace {

std::optional<double> arithmetic(std::string_view sign, double a, double b) {
  if (sign == "+") return a + b;
  if (sign == "-") return a - b;
  if (sign == "*") return a * b;
  if (sign == "/" && b != 0) return a / b;
  if (sign == "//" && b != 0) return std::floor(a / b);
  if (sign == "==" || sign == "is") return a == b;
  if (sign == "!=" || sign == "is not") return a != b;
  if (sign == "<") return a < b;
  if (sign == "<=") return a <= b;
  if (sign == ">") return a > b;
  if (sign == ">=") return a >= b;
  return std::nullopt;
}

Value of_numbers(Heap& heap, std::string_view sign, const Number& a, const Number& b) {
  if (a.value && b.value) {
    const auto value = arithmetic(sign, *a.value, *b.value);
    return heap.number(value && std::isfinite(*value) ? value : std::nullopt);
  }
  const bool scales = sign == "*" || sign == "/" || sign == "//";
  const std::optional<double> factor = a.length_of ? b.value : a.value;
  const bool is_share = sign == "*" && (a.length_of != nullptr || b.length_of != nullptr);
  return heap.make(Number{.is_scaled = scales || a.is_scaled || b.is_scaled,
                          .share = is_share ? factor : std::nullopt});
}

// `a is None`, `a == "x"` and `a in ["x", "y"]`, where what is known decides them.
std::optional<bool> sameness(Value left, Value right, bool within) {
  if (const auto* dict = as<Dict>(right);
      within && dict != nullptr && dict->exact && text_in(left)) {
    return std::ranges::any_of(
        dict->entries, [&](const auto& entry) { return text_in(entry.first) == text_in(left); });
  }
  if (within) {
    const auto options = is<List>(right) ? texts_in(right) : std::nullopt;
    const auto text = text_in(left);
    if (!options || !text) return std::nullopt;
    return std::ranges::count(*options, *text) != 0;
  }
  if (text_in(left) && text_in(right)) return text_in(left) == text_in(right);
  if (!is<None>(right)) return std::nullopt;
  const auto* data = as<Data>(left);
  if (data != nullptr && is_blank(*data)) return std::nullopt;
  return is<None>(left);
}

Print subject_of_test(Heap& heap, Value tested, const Data& data, bool& is_split_column) {
  const Marks columns = data.columns->rest.recodes;
  if (columns.empty()) return heap.print(tested);
  const std::string& name = columns.last()->name;
  is_split_column = names_a_split(name) || names_a_time(name);
  return print_of(name);
}

// A date such as 2023-06 counts as 20230601.
std::optional<double> threshold_in(const Object* value) {
  static const RE2 date(R"((\d{4})(?:-(\d\d)(?:-(\d\d))?)?)");
  std::array<std::string, 3> parts;
  const std::string text(text_in(value).value_or(""));
  if (!RE2::FullMatch(text, date, parts.data(), &parts[1], &parts[2])) return number_in(value);
  return std::stod(parts[0] + (parts[1].empty() ? "01" : parts[1]) +
                   (parts[2].empty() ? "01" : parts[2]));
}

// `a < b` and `a >= b` are the two sides of one cut.
std::optional<Side> comparison_side(Heap& heap, const Node& test, Value left, Value right) {
  std::string sign(test.text);
  if (!is<Data>(left) || (as<Data>(left)->is_summary() && is<Data>(right))) {
    std::swap(left, right);
    if (sign[0] == '<' || sign[0] == '>') sign[0] = sign[0] == '<' ? '>' : '<';
  }
  const auto* data = as<Data>(left);
  const bool is_equality = sign == "==" || sign == "!=";
  if (data == nullptr || (!is_equality && sign[0] != '<' && sign[0] != '>')) return std::nullopt;
  const bool is_random = data->shape == Data::Shape::kMadeUp && data->shuffled_at != nullptr;
  bool is_split_column = false;
  const Print subject = subject_of_test(heap, left, *data, is_split_column);
  const bool takes_equal_below = sign == "<=" || sign == ">";
  const Cut cut{.kind = is_random ? Cut::Kind::kDrawn : Cut::Kind::kFilter,
                .site = &test,
                .subject = subject,
                .ordered = !is_equality || is_split_column,
                .shuffled = is_random,
                .takes_equal = takes_equal_below,
                .varies = right->varies,
                .stop = {.value = is_equality ? std::nullopt : threshold_in(right)}};
  const Print key =
      mix(mix(subject, heap.print(right)), is_equality ? 2 : static_cast<Print>(takes_equal_below));
  return Side{heap.rows.cut(key, cut), sign == "!=" || sign[0] == '>' ? 1 : 0};
}

Side compound_side(Heap& heap, const Node& test, Value left, Value right) {
  const Cut& first = *mask_side(heap, left, test).cut;
  const Cut& second = *mask_side(heap, right, test).cut;
  const Cut cut{.kind = Cut::Kind::kFilter,
                .site = &test,
                .subject = second.ordered ? second.subject : first.subject,
                .ordered = first.ordered || second.ordered,
                .varies = first.varies | second.varies};
  return {heap.rows.cut(mix(mix(heap.print(left), heap.print(right)), print_of(test.text)), cut),
          0};
}

Value of_data(Interpreter& in, const Node& operation, Value left, Value right) {
  const std::string_view sign = operation.text;
  std::vector<Data> operands;
  for (Value operand : {left, right}) {
    if (is<Data>(operand)) operands.push_back(*as<Data>(operand));
  }
  if (sign == "+" && operands.size() == 2 && operands[0].is_list && operands[1].is_list) {
    Data both = concatenated(in, {{left, right}}, false, {operation, "+"});
    both.is_list = true;
    return in.heap.make(both);
  }
  if (sign == "-" && operands.size() == 2 && operands[0].is_list && operands[0].is_distinct) {
    return in.heap.make(drop_rows(in, operands[0], right, operation));
  }
  Data result = combined(in.heap, operands);
  // `y.cumsum() - y` leaves a row's own value out.
  const Mark* total = operands[0].columns->rest.marks.first(Mark::Kind::kEarlierRows);
  if (sign == "-" && operands.size() == 2 && total != nullptr && total->name == "cumsum") {
    result = without_origins(in.heap, result);
  }
  if (sign == "-" || sign == "==" || sign == "!=") {
    result.is_error |= compare_with_labels(in, operands, operation);
  }
  result.mask = comparison_side(in.heap, operation, left, right);
  if ((sign == "&" || sign == "|") && operands.size() == 2) {
    result.mask = compound_side(in.heap, operation, left, right);
  }
  const auto* tested = as<Data>(left);
  if (sign == "==" && tested != nullptr && tested->mask && number_in(right)) {
    result.mask = number_in(right) == 0 ? other_side(*tested->mask) : *tested->mask;
  }
  return in.heap.make(result);
}

Value of_lists(Interpreter& in, const Node& operation, Value left, Value right) {
  const std::string_view sign = operation.text;
  const auto* names = is<Names>(left) ? as<Names>(left) : as<Names>(right);
  if (names != nullptr) {
    return in.heap.make(
        without_names(in.heap, *names, sign == "-" && is<Names>(left) ? right : nullptr));
  }
  if (is<List>(left) && is<List>(right) && sign == "+") {
    Value sum = in.heap.make(left->content);
    in.call_method(sum, "extend", {.site = operation, .positional = {right}});
    return sum;
  }
  Value list = is<List>(left) ? left : right;
  const auto other = data_in(in.heap, list == left ? right : left);
  const auto own = data_in(in.heap, list);
  if (other && own) return in.heap.make(combined(in.heap, std::vector{*own, *other}));
  if (other && other->shape >= Data::Shape::kSummaryTable && !texts_in(list)) {
    return in.heap.make(derived(*other));
  }
  if (other && texts_in(list)) {
    return in.heap.make(
        Names{.marks = other->is_summary() ? other->columns->all_marks() : Marks()});
  }
  const Call repeat{operation, "*"};
  if (own && sign == "*" && own->shape == Data::Shape::kRows) {
    return in.heap.make(List{{in.heap.make(with_copies(in.heap, *own, own->rows, repeat))}, false});
  }
  return in.heap.make(List{as<List>(list)->items, false});
}

// A message or a path, not a column with a suffix.
bool makes_text(std::string_view sign, Value left, Value right) {
  if (sign == "%") return is<Text>(left);
  const auto is_cell = [](Value value) { return is<Data>(value) && !is_blank(*as<Data>(value)); };
  return (sign == "+" || sign == "/") && (is<Text>(left) || is<Text>(right)) && !is_cell(left) &&
         !is_cell(right);
}

Value unary(Interpreter& in, const Node& operation, Value operand) {
  if (operation.text == "not") {
    const auto truth = truth_of(operand);
    return in.heap.number(truth ? std::optional<double>(!*truth) : std::nullopt);
  }
  if (operation.text == "+") return operand;
  if (operation.text == "-") return negated(in.heap, operand);
  const std::optional<Data> data = data_in(in.heap, operand);
  if (!data) return is<Names>(operand) ? in.heap.make(Names{}) : in.heap.number(std::nullopt);
  Data result = derived(*data);
  if (operation.text == "~") result.mask = other_side(mask_side(in.heap, operand, operation));
  return in.heap.make(result);
}

}  // namespace

Value negated(Heap& heap, Value value) {
  if (const auto known = number_in(value)) return heap.number(0 - *known);
  Content content = Number{};
  if (const auto* number = as<Number>(value)) {
    Number opposite = *number;
    opposite.negated = !number->negated;
    content = opposite;
  } else if (const auto* data = as<Data>(value)) {
    Data opposite = derived(*data);
    opposite.negated = true;
    content = opposite;
  }
  Value result = heap.make(std::move(content));
  result->print = ~heap.print(value);
  return result;
}

Value joined_text(Heap& heap, std::span<const Value> pieces) {
  constexpr size_t kLongestName = 1000;
  std::string text;
  for (Value piece : pieces) {
    if (const auto words = text_in(piece)) {
      text += *words;
    } else if (const auto number = number_in(piece)) {
      text += fmt::format("{}", *number);
    } else {
      return heap.text(std::nullopt);
    }
  }
  return heap.text(text.size() > kLongestName ? std::nullopt : std::optional(heap.keep(text)));
}

Value apply_operator(Interpreter& in, const Node& operation, Value left, Value right) {
  if (right == nullptr) return unary(in, operation, left);
  const std::string_view sign = operation.text;
  if (is<Number>(left) && is<Number>(right)) {
    return of_numbers(in.heap, sign, *as<Number>(left), *as<Number>(right));
  }
  const bool is_membership = sign == "in" || sign == "not in";
  const bool is_negative = sign == "!=" || sign == "is not" || sign == "not in";
  if (is_membership || is_negative || sign == "==" || sign == "is") {
    if (const auto same = sameness(left, right, is_membership)) {
      return in.heap.number(*same != is_negative);
    }
    if (is_membership || sign.starts_with("is")) return in.heap.number(std::nullopt);
  }
  if (is<Text>(left) && is<Text>(right) && sign == "+") {
    return joined_text(in.heap, std::vector{left, right});
  }
  if (makes_text(sign, left, right)) return in.heap.text(std::nullopt);
  const auto is_list = [](Value value) { return is<List>(value) || is<Names>(value); };
  if (is_list(left) || is_list(right)) return of_lists(in, operation, left, right);
  if (is<Data>(left) || is<Data>(right)) return of_data(in, operation, left, right);
  return in.heap.number(std::nullopt);
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
