#include <algorithm>

#include "assay/code/flow/interpreter.h"
#include "assay/code/flow/join.h"
#include "assay/code/library/library.h"

// NOLINTBEGIN(misc-no-recursion): `evaluate` bounds the depth.
namespace assay::code {
namespace {

void spread_keywords(Value value, Call& call) {
  const auto* dict = as<Dict>(value);
  if (dict == nullptr || !dict->exact) {
    call.has_more = true;
    call.keywords.emplace_back("", value);
    return;
  }
  for (const auto& [key, item] : dict->entries) {
    call.keywords.emplace_back(text_in(key).value_or(""), item);
  }
}

std::string_view name_of_parameter(const Node& parameter) {
  return parameter.children.empty() || parameter.kind == Syntax::kKeyword ? parameter.text
                                                                          : parameter[0].text;
}

}  // namespace

Value Call::argument(size_t position, std::initializer_list<std::string_view> names) const {
  Value found = position < positional.size() ? positional[position] : nullptr;
  for (const auto& [given, value] : keywords) {
    if (found == nullptr && std::ranges::count(names, given) != 0) found = value;
  }
  return is<None>(found) ? nullptr : found;
}

std::vector<Value> Call::all_arguments() const {
  std::vector<Value> all = positional;
  for (const auto& keyword : keywords) all.push_back(keyword.second);
  return all;
}

Call Interpreter::arguments_of(const Node& node) {
  Call call{.site = node, .name = node[0].text};
  for (const Node* argument : std::span(node.children).subspan(1)) {
    const Variation varied = inputs_.varies;
    Value value = evaluate(*argument);
    if (value->varies && argument->kind == Syntax::kKeyword && names_a_run_option(argument->text)) {
      inputs_.varies = varied;
    }
    const auto* list = as<List>(value);
    if (argument->kind == Syntax::kKeyword) {
      call.keywords.emplace_back(argument->text, value);
    } else if (argument->kind == Syntax::kDoubleStar) {
      spread_keywords(value, call);
    } else if (argument->kind != Syntax::kStar) {
      call.positional.push_back(value);
    } else if (list != nullptr && list->exact) {
      call.positional.insert(call.positional.end(), list->items.begin(), list->items.end());
    } else {
      call.positional.push_back(value);
      call.has_more = true;
    }
  }
  call.print = inputs_.print;
  call.varies = inputs_.varies;
  return call;
}

Value Interpreter::evaluate_call(const Node& node) {
  const Node& function = node[0];
  if (function.kind != Syntax::kAttribute) {
    Value callee = evaluate(function);
    return call(callee, arguments_of(node));
  }
  inputs_.print = mix(inputs_.print, print_of(function.text));
  if (function[0].kind == Syntax::kCall && function[0][0].text == "super") {
    return call_super(function.text, arguments_of(node));
  }
  Value receiver = evaluate(function[0]);
  return call_method(receiver, function.text, arguments_of(node));
}

Value Interpreter::call(Value callee, const Call& call) {
  const Nested nested(depth_);
  if (is<Function>(callee)) return call_function(callee, nullptr, call);
  if (const auto* method = as<Method>(callee)) {
    if (method->function) return call_function(method->function, method->receiver, call);
    return call_method(method->receiver, method->name, call);
  }
  if (const auto* partial = as<Partial>(callee)) {
    Call whole = call;
    whole.positional.insert(whole.positional.begin(), partial->positional.begin(),
                            partial->positional.end());
    whole.keywords.insert(whole.keywords.end(), partial->keywords.begin(), partial->keywords.end());
    return this->call(partial->function, whole);
  }
  if (is<Estimator>(callee)) return call_estimator(*this, callee, call);
  if (const auto* symbol = as<Symbol>(callee)) return call_library(*this, symbol->path, call);
  if (const auto* space = as<Namespace>(callee)) {
    if (space->kind == Namespace::Kind::kClass) return instantiate(callee, call);
    return call_instance(callee, call);
  }
  return call_unknown(*this, call);
}

Value Interpreter::call_method(Value receiver, std::string_view name, Call call) {
  const Nested nested(depth_);
  call.name = name;
  if (const auto* symbol = as<Symbol>(receiver); symbol && !fits_its_receiver(name)) {
    return this->call(import_module(submodule(symbol->path, name)), call);
  }
  if (is<Namespace>(receiver)) {
    Value found = member(receiver, name);
    if (found == nullptr) return call_inherited(receiver, name, call);
    const bool is_a_model = (name == "fit" || name.starts_with("predict")) &&
                            member(receiver, "transform") == nullptr &&
                            as<Namespace>(receiver)->kind == Namespace::Kind::kInstance;
    return is_a_model ? call_own_model(receiver, found, call)
                      : this->call(bound(receiver, found), call);
  }
  call.positional.insert(call.positional.begin(), receiver);
  Value result = call_library_method(*this, call);
  return result == nullptr ? none_ : result;
}

void Interpreter::call_as_tuner(Value objective, const Node& site, Value items) {
  begin_loop();
  if (items == nullptr)
    call(objective, {.site = site, .has_more = true, .varies = present_variation()});
  for (Value item : items == nullptr ? std::vector<Value>() : items_of(items, site).items) {
    call(objective, {.site = site, .positional = {as_loop_variable(*this, item, true)}});
  }
  end_loop();
}

Value Interpreter::call_function(Value function, Value self, const Call& call) {
  const Function callee = *as<Function>(function);
  if (std::ranges::count(calls_, callee.node) != 0) return call_unknown(*this, call);
  called_.insert(callee.node);
  Scope* scope = heap.scope(callee.closure);
  scope->is_local = true;
  Call full = call;
  if (self != nullptr) full.positional.insert(full.positional.begin(), self);
  bind_parameters(callee, full, *scope);

  const Frame outer = std::exchange(frame_, {scope, &callee, self});
  const Inputs inputs = inputs_;
  calls_.push_back(callee.node);
  execute((*callee.node)[1]);
  calls_.pop_back();
  exit_ = Exit::kNone;
  inputs_ = {inputs.print};  // Whether its result varies is the body's to say.
  const Frame done = std::exchange(frame_, outer);
  if (done.yielded != nullptr) return done.yielded;
  return done.returned == nullptr ? none_ : done.returned;
}

void Interpreter::bind_parameters(const Function& function, const Call& call, Scope& scope) {
  const std::vector<const Node*>& parameters = (*function.node)[0].children;
  auto keywords = call.keywords;
  auto next = call.positional.begin();
  for (size_t at = 0; at < parameters.size(); ++at) {
    const Node& parameter = *parameters[at];
    const std::string_view name = name_of_parameter(parameter);
    const auto given = std::ranges::find(keywords, name, [](const auto& one) { return one.first; });
    Value value = nullptr;
    if (parameter.empty()) continue;
    if (parameter.kind == Syntax::kStar) {
      value = heap.make(List{{std::exchange(next, call.positional.end()), call.positional.end()},
                             !call.has_more});
    } else if (parameter.kind == Syntax::kDoubleStar) {
      Dict rest{.exact = !call.has_more};
      for (const auto& [key, item] : keywords) rest.entries.emplace_back(heap.text(key), item);
      value = heap.make(std::move(rest));
    } else if (next != call.positional.end()) {
      value = *next++;
    } else if (given != keywords.end()) {
      value = given->second;
      keywords.erase(given);
    } else {
      value = absent_argument(name, function.defaults[at], call);
    }
    heap.set_variable(scope, name, value);
  }
}

Value Interpreter::absent_argument(std::string_view name, Value fallback, const Call& call) {
  if (fallback != nullptr && !(call.has_more && (call.varies || is<None>(fallback)))) {
    return fallback;
  }
  Value value = unknown();
  value->varies = call.varies;
  std::get<Data>(value->content).called = part_named_by(name);
  return value;
}

void Interpreter::leave_with(Value value) {
  // Of several returns, a run that prefers later arms prefers the later one.
  Join join(heap);
  const bool later_first = frame_.returns <= preferred_arm_;
  frame_.returned = later_first ? join.of(value, frame_.returned) : join.of(frame_.returned, value);
  has_other_paths_ |= join.lost_something() && !later_first;
  ++frame_.returns;
  exit_ = Exit::kFunction;
}

void Interpreter::yield(const Node& node) {
  Value value = evaluate(node);
  if (frame_.yielded == nullptr) frame_.yielded = heap.make(List{});
  call_method(frame_.yielded, node.kind == Syntax::kStar ? "extend" : "append",
              {.site = node, .positional = {value}});
}

}  // namespace assay::code
// NOLINTEND(misc-no-recursion)
