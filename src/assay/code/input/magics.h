#pragma once

// What Assay knows of IPython's magics.

#include <optional>
#include <string_view>

namespace assay::input {

struct MagicCall {
  std::string_view name;
  std::string_view arguments;
};

// Of "%name arguments" or "%%name arguments".
MagicCall split_magic(std::string_view statement);

// Of "pip install x" and the like: a magic without its %. Python that does anything is never one.
std::optional<MagicCall> split_automagic(std::string_view statement);

// For a magic that runs Python in the notebook's own scope, such as %timeit or %%capture: the
// statement on its own line, which may be empty.
std::optional<std::string_view> python_run_by(const MagicCall& magic);

// Whether a cell under this magic is known to hold no Python.
bool holds_no_python(const MagicCall& magic);

}  // namespace assay::input
